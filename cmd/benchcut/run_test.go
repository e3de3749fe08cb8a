package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

const studyOpening = "release: release\nout: out\nbuild: {media: uploads, offline: true}\n"

func TestStudy(t *testing.T) {
	t.Parallel()
	out := modeltest.Build(t, 160, 90) // its release and uploads lie beside it
	path := filepath.Join(filepath.Dir(out), "study.yaml")
	write := func(rest string, models ...*modeltest.Endpoint) {
		text := studyOpening + "models:\n"
		for i, e := range models {
			text += fmt.Sprintf("  - {model: m%d, base-url: %q, concurrency: 1, retries: 0, price: {input: 0, output: 1000000}}\n", i, e.URL)
		}
		testenv.WriteFile(t, path, text+rest)
	}
	sixOnes := func(standin.Message) string { return "###[1,1,1,1,1,1]###" }
	const runs = "runs:\n  - {task: 1, setting: joint, no-video: [false, true], max-tokens: 1, seed: [1, 2]}\n"
	first, second := modeltest.Answering(t, sixOnes), modeltest.Answering(t, sixOnes)
	wantCalls := func(e *modeltest.Endpoint, want int) {
		t.Helper()
		if got := len(e.Calls()); got != want {
			t.Fatalf("%d requests so far, want %d", got, want)
		}
	}

	write(runs, first)
	listed := strings.Join(strings.Fields(runBenchcut(t, 0, "run", path, "--dry-run").stdout), " ")
	testenv.Contains(t, listed, "m0 1 joint+seed-2 0 4 32 ", "total 4 runs 0 16 64 ", " 16.00 ")
	wantCalls(first, 0)

	// A reply is one token, and so costs 1.
	testenv.Contains(t, runBenchcut(t, 1, "run", path, "--max-cost", "3.5").stderr, "max-cost is 3.5")
	wantCalls(first, 3)
	write(runs+"max-requests: 2\n", first)
	testenv.Contains(t, runBenchcut(t, 1, "run", path).stderr, "max-requests is 2")
	wantCalls(first, 5)
	write(runs, first)
	testenv.Contains(t, runBenchcut(t, 0, "run", path).stdout, "| m0 ", " ± 0.00", "joint, no-video")
	wantCalls(first, 16)

	// The first request to the broken endpoint ends only when the other endpoint has had all of its own.
	finished := make(chan struct{})
	healthy := modeltest.Serve(t, func(c modeltest.Call, w http.ResponseWriter) {
		if modeltest.Reply(w, sixOnes(c.Message)); c.Number == 15 {
			close(finished)
		}
	})
	broken := modeltest.Serve(t, func(_ modeltest.Call, w http.ResponseWriter) {
		select {
		case <-finished:
		case <-t.Context().Done():
		}
		w.WriteHeader(http.StatusUnauthorized)
	})
	write(runs, first, broken, healthy, second)
	testenv.Contains(t, runBenchcut(t, 1, "run", path).stderr, "m1: ")
	wantCalls(first, 16)
	wantCalls(healthy, 16)
	var clips []bool
	for _, call := range second.Calls() {
		clips = append(clips, strings.Contains(call.Text, "Chef"))
	}
	if len(clips) != 16 || len(slices.Compact(clips)) != 2 {
		t.Errorf("the requests about one clip did not go out together: %v", clips)
	}
	for _, ext := range []string{".md", ".csv", ".tex", ".html"} {
		testenv.Contains(t, testenv.ReadFile(t, filepath.Join(out, "report", "report"+ext)), "m3")
	}

	files, _ := filepath.Glob(filepath.Join(out, "predictions", "m0*.jsonl"))
	testenv.Contains(t, runBenchcut(t, 0, append([]string{"report", "--by", "source,dimension"}, files...)...).stdout,
		"| youtube: P", "garden_withheld (withheld)")
	testenv.Contains(t, runBenchcut(t, exitUsage, "report", files[0], "-o", files[0]).stderr, "would replace")
}
