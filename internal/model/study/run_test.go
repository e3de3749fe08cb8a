package study

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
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
