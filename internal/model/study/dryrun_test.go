package study

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

var totalRow = regexp.MustCompile(`total +\d+ runs +(\d+) +(\d+)`)

func TestADryRunCountsWhatTheRunThenSends(t *testing.T) {
	dir := filepath.Dir(modeltest.Build(t, 160, 90)) // with its release and uploads
	model := modeltest.Answering(t, func(standin.Message) string { return "A" })
	study := func(build string) string {
		return testenv.WriteFile(t, filepath.Join(dir, "study.yaml"), fmt.Sprintf(`
release: release
out: fresh
build: {offline: true, %s}
models: [{model: m, base-url: %q}]
runs: [{task: [2, 3]}, {task: 1, setting: joint, frames: 3}]
`, build, model.URL))
	}
	moveAnOption := func() {
		path := filepath.Join(dir, "release/data/task2_keyframe.jsonl")
		testenv.WriteFile(t, path, strings.Replace(testenv.ReadFile(t, path), "17.4,", "17.9,", 1))
	}
	if err := os.Mkdir(filepath.Join(dir, "empty"), 0o777); err != nil {
		t.Fatal(err)
	}
	_, _ = Run(t.Context(), study("media: empty"), Options{}) // every clip is missing

	for _, step := range []struct {
		build    string
		edit     func()
		requests int
		says     string
	}{
		{"frames: 4", nil, 16, ""},
		{"frames: 8", nil, 6, "would redo the stills of 2 clips"}, // two options lie on the old context stills
		{"frames: 8", moveAnOption, 1, "need stills at different times"},
		{"still-quality: 50", nil, 12, "`still-quality` 50"},
		{"png: true", nil, 12, "`png`"},
		{"png: true, crf: 40, reencode: true", nil, 4, "would redo the video of 2 clips"},
		{"png: true, crf: 40, reencode: true, offset: demoKitchen=1", nil, 8, "a different `offset`"},
		{"max-height: 60", nil, 16, "`max-height` 60"},
		{"max-height: 60", nil, 0, ""},
	} {
		if step.edit != nil {
			step.edit()
		}
		path := study("media: uploads, " + step.build)
		var listed strings.Builder
		if _, err := Run(t.Context(), path, Options{DryRun: true, Output: &listed}); err != nil {
			t.Fatal(err)
		}
		got, err := Run(t.Context(), path, Options{})
		if err != nil || got.Answered != step.requests {
			t.Fatalf("%s: got %+v, %v; want %d requests", step.build, got, err, step.requests)
		}
		total := totalRow.FindStringSubmatch(listed.String())
		if total[1] != strconv.Itoa(got.Earlier) || total[2] != strconv.Itoa(got.Answered) ||
			!strings.Contains(listed.String(), step.says) || strings.Contains(listed.String(), "removed") {
			t.Errorf("%s: the run gave %+v, and the dry run\n%s", step.build, got, &listed)
		}
	}

	var listed strings.Builder
	if _, err := Run(t.Context(), study("media: nowhere"), Options{DryRun: true, Output: &listed}); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, listed.String(), "The study would stop here: `media`")
}
