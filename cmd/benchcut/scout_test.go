package main

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestScoutsListIsBuiltAsItIs(t *testing.T) {
	dir := t.TempDir()
	testenv.Video{Seconds: 6, Rate: "10"}.Make(t, filepath.Join(dir, "-day 1.mp4"))
	list, out := filepath.Join(dir, "clips.csv"), filepath.Join(dir, "out")
	testenv.Contains(t, runBenchcut(t, exitFailed, "scout", dir, "-o", list).stdout, "lower --length", "nothing was written")
	testenv.Contains(t, runBenchcut(t, 0, "scout", dir, "-o", list, "--length", "6").stdout, "1 clip from 1 video", "clips.html")
	runBenchcut(t, 0, "build", list, "-o", out, "--offline")
	if got := testenv.ClipNumbers(t, filepath.Join(out, "videos", "day_1_00000.mp4")); !slices.Equal(got, testenv.Sequence(0, 59)) {
		t.Errorf("the clip has frames %v", got)
	}
	for says, args := range map[string][]string{
		"not a file, a folder": {filepath.Join(dir, "absent.mp4"), "-o", list},
		"clips.csv":            {dir, "-o", out},
		"is an address":        {dir, "-o", "s3://bucket/clips.csv"},
		"--allow":              {dir, "-o", list, "--allow", "grey"},
		"--model":              {dir, "-o", list, "--rules", list},
	} {
		testenv.Contains(t, runBenchcut(t, exitUsage, append([]string{"scout"}, args...)...).stderr, says)
	}
}
