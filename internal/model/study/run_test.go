package study

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestARunStopsAtItsLimitAndTheNextGoesOn(t *testing.T) {
	out := modeltest.Build(t, 160, 90) // its release and uploads lie beside it
	model := modeltest.Answering(t, func(standin.Message) string { return "A" })
	// A reply is one token, and so costs 1.
	path := testenv.WriteFile(t, filepath.Join(filepath.Dir(out), "study.yaml"), opening+fmt.Sprintf(`
models: [{model: m, base-url: %q, concurrency: 1, max-tokens: 1, price: {input: 0, output: 1000000}}]
runs: [{task: 2}]
max-requests: 1
`, model.URL))
	for _, step := range []struct {
		opts              Options
		answered, earlier int
		limit             string
	}{
		{Options{}, 1, 0, "max-requests is 1"},
		{Options{MaxRequests: 100, MaxCost: 2.5}, 2, 1, "max-cost is 2.5"},
		{Options{MaxRequests: 100}, 3, 3, ""},
		{Options{}, 0, 6, ""},
	} {
		var tables strings.Builder
		step.opts.Output = &tables
		got, err := Run(t.Context(), path, step.opts)
		if (err == nil) != (step.limit == "") || !strings.Contains(fmt.Sprint(err), step.limit) {
			t.Fatalf("got the error %v, want %q", err, step.limit)
		}
		if got.Answered != step.answered || got.Earlier != step.earlier || got.Cost != float64(step.answered) {
			t.Errorf("got %+v, want %+v", got, step)
		}
		if lines := strings.Count(testenv.ReadFile(t, got.Predictions[0]), "\n"); lines != len(model.Calls()) {
			t.Errorf("%d lines for %d requests", lines, len(model.Calls()))
		}
		testenv.Contains(t, tables.String(), "| m ")
		testenv.Contains(t, testenv.ReadFile(t, got.Reports[0]), "| m ")
	}
	if _, err := Run(t.Context(), path, Options{MaxCost: -1}); option.AtFault(err) == nil {
		t.Errorf("a negative limit gave %v", err)
	}
}

func TestRunsShareTheReplyToAnEqualRequest(t *testing.T) {
	out := modeltest.Build(t, 160, 90)
	model := modeltest.Answering(t, func(standin.Message) string { return "###[1,1,1,1,1,1]###" })
	// The build has 8 stills, so both runs show the same frames.
	path := testenv.WriteFile(t, filepath.Join(filepath.Dir(out), "study.yaml"), opening+fmt.Sprintf(`
models: [{model: m, base-url: %q}]
runs: [{task: 1, setting: joint, frames: [null, 8]}]
`, model.URL))
	got, err := Run(t.Context(), path, Options{})
	if err != nil || len(model.Calls()) != 4 || len(got.Predictions) != 2 {
		t.Fatalf("%d requests, %+v, %v", len(model.Calls()), got, err)
	}
	for _, file := range got.Predictions {
		if lines := strings.Count(testenv.ReadFile(t, file), "\n"); lines != 24 {
			t.Errorf("%s has %d lines, want one for each of the 24 items", file, lines)
		}
	}
}

func TestEveryMentionOfARunCounts(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "open.csv"), "id,video,q,a\n1,v.mp4,Colour?,red\n2,v.mp4,Shape?,round\n")
	testenv.WriteFile(t, filepath.Join(dir, "open.yaml"),
		"name: open\nfiles: {main: {path: open.csv}}\nclip: {file: .video}\nitem: {id: .id, question: .q, answer: .a}\n")
	testenv.Video{Seconds: 1}.Make(t, filepath.Join(dir, "v.mp4"))
	var broken atomic.Bool
	server := modeltest.Serve(t, func(c modeltest.Call, w http.ResponseWriter) {
		if strings.Contains(c.Body, `"model":"j2"`) && broken.Load() {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		modeltest.Reply(w, "Correct")
	})
	path := testenv.WriteFile(t, filepath.Join(dir, "study.yaml"), fmt.Sprintf(`
release: open.csv
out: out
build: {recipe: open.yaml, offline: true, frames: 1}
models: [{model: m, base-url: %q}]
runs: [{limit: 1}, {judge: [j1, j2], judge-base-url: %[1]q}]
`, server.URL))

	broken.Store(true)
	got, err := Run(t.Context(), path, Options{})
	testenv.Contains(t, fmt.Sprint(err), "2 of the requests to the judge failed")
	if got.Answered != 2 || len(got.Predictions) != 1 {
		t.Fatalf("got %+v, want both items in one file", got)
	}
	broken.Store(false)
	if got, err = Run(t.Context(), path, Options{}); err != nil || got.Answered != 0 {
		t.Fatalf("got %+v, %v", got, err)
	}
	testenv.Contains(t, testenv.ReadFile(t, got.Reports[1]), "judged_by_j1", "judged_by_j2")

	broken.Store(true)
	build, err := manifest.Open(filepath.Join(dir, "out"))
	if err != nil {
		t.Fatal(err)
	}
	alone := eval.Options{Out: filepath.Join(dir, "m.jsonl"), BaseURL: server.URL}
	alone.Model, alone.Judge = "m", config.JudgeOptions{Model: "j2", BaseURL: server.URL}
	if result, err := eval.Task(t.Context(), build, alone); err != nil || result.FailedVerdicts != 2 {
		t.Errorf("eval gave %+v, %v", result, err)
	}
}
