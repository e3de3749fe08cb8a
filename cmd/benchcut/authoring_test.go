package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestRecordsPageWordForWord(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	said := finish(t, 0, shellScript(t, dir, strings.Join(shellBlocks(t, "reference/records.md"), "")))
	testenv.Contains(t, said.stdout, "items for 3 of 12 scores", "items for 2 of 12 scores", "Fleiss's kappa", "0 errors, 0 warnings in 1 clip, 17 items")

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
