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

var totalRow = regexp.MustCompile(`total +\d+ runs? +(\d+) +(\d+)`)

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
		{"frames: 4", nil, 16, "would try again 2 clips that failed"},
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
	if _, err := Run(t.Context(), study("media: empty"), Options{DryRun: true, Output: &listed}); err != nil ||
		totalRow.FindStringSubmatch(listed.String())[2] != "0" {
		t.Errorf("with no source to build again from, got %v and\n%s", err, &listed)
	}
	if _, err := Run(t.Context(), study("media: nowhere"), Options{DryRun: true, Output: &listed}); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, listed.String(), "The study would stop here: `media`")
}

func TestADryRunFollowsAudioAndNewSources(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "quiz.csv"), "yt,q,a\nabcdefghijk,Colour?,red\n")
	testenv.WriteFile(t, filepath.Join(dir, "quiz.yaml"),
		"name: quiz\nfiles: {main: {path: quiz.csv}}\nclip: {youtube: .yt, start: 0, end: 1}\nitem: {question: .q, answer: .a}\n")
	for name, pitch := range map[string]string{"first": "300", "second": "700"} {
		testenv.WriteFile(t, filepath.Join(dir, name, "notes.txt"), "")
		testenv.FFmpeg(t, "-f", "lavfi", "-i", "testsrc=s=160x90:r=5", "-f", "lavfi", "-i", "sine="+pitch, "-t", "2",
			"-pix_fmt", "yuv420p", filepath.Join(dir, name, "abcdefghijk.mp4"))
	}
	model := modeltest.Answering(t, func(standin.Message) string { return "red" })
	for _, build := range []string{
		"media: first", "media: [second, first]", "media: second, audio-only: true",
		"media: second, audio-only: true, sample-rate: 8000",
	} {
		path := testenv.WriteFile(t, filepath.Join(dir, "study.yaml"), fmt.Sprintf(`
release: quiz.csv
out: out
build: {recipe: quiz.yaml, offline: true, %s}
models: [{model: m, base-url: %q, no-video: true, with-audio: true}]
`, build, model.URL))
		var listed strings.Builder
		_, dryErr := Run(t.Context(), path, Options{DryRun: true, Output: &listed})
		got, err := Run(t.Context(), path, Options{})
		if err != nil || dryErr != nil || got.Answered != 1 || !strings.Contains(strings.Join(strings.Fields(listed.String()), " "), "1 run 0 1 ") {
			t.Errorf("%s: the run gave %+v, %v, and the dry run %v\n%s", build, got, err, dryErr, &listed)
		}
	}
}
