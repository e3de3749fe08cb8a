package main

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestAuthoringPageWordForWord(t *testing.T) {
	script := `benchcut() { "$0" "$@"; }` + "\n"
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(testenv.ReadFile(t, "../../docs/authoring.md"), -1) {
		script += block[1]
	}
	dir, shell := t.TempDir(), command(t)
	shell.Args = []string{"sh", "-ec", script, shell.Path}
	shell.Path, shell.Dir = testenv.Tool(t, "sh"), dir
	testenv.Contains(t, finish(t, 0, shell).stdout, "items for 3 of 12 scores", "items for 2 of 12 scores", "Fleiss's kappa", "0 errors, 0 warnings in 1 clip, 17 items")

	bench, media, out := filepath.Join(dir, "my-bench"), filepath.Join(dir, "media"), filepath.Join(dir, "out")
	testenv.Video{Seconds: 36, Rate: "10"}.Make(t, filepath.Join(media, "exampleDesk.mp4"))
	runBenchcut(t, 0, "build", bench, "-o", out, "--media", media, "--offline")
	options := 0
	for line := range strings.Lines(testenv.ReadFile(t, filepath.Join(bench, "data/task2_keyframe.jsonl"))) {
		for _, at := range decodeJSON[struct {
			Options []float64 `json:"options_sec"`
		}](t, line).Options {
			tenths := int(math.Round(10 * at))
			still := filepath.Join(out, "frames/desk", fmt.Sprintf("%06d.jpg", 100*tenths))
			if options++; testenv.StillNumber(t, still) != 50+tenths {
				t.Errorf("%s is not frame %d", still, 50+tenths)
			}
		}
	}
	if options != 15 {
		t.Errorf("%d options, want 15", options)
	}
}

func TestCandidatesReplacesFilesOnlyWhenAsked(t *testing.T) {
	args := []string{"candidates", "../../data/demo", "-o", t.TempDir()}
	runBenchcut(t, 0, args...)
	runBenchcut(t, 0, args...) // the same bytes lose nothing
	args = append(args, "--seed", "1")
	testenv.Contains(t, runBenchcut(t, exitFailed, args...).stderr, "--force")
	runBenchcut(t, 0, append(args, "--force")...)
}
