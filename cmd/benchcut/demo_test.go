package main

import (
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestDemo(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "my demo")
	in := func(name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }
	// Five of the six evidence frames are the middle one of their options.
	testenv.Contains(t, runBenchcut(t, 0, "demo", dir).stdout, "2 ok (2 built now), 1 withheld", in("out/review.html"), "a stand-in model's", " 83.33 ")
	if got := testenv.StillNumber(t, in("out/frames/workshop_5_35s/016200.jpg")); got != 636 {
		t.Errorf("16.2 s after 5 s is frame 636, and the still shows %d", got)
	}
	testenv.Contains(t, testenv.ReadFile(t, in("requests/batch-00000-of-00001.jsonl")), `What is said:\nDad said this wheel`)
	testenv.Contains(t, runBenchcut(t, 0, "demo", dir).stdout, "6 answered earlier", " 83.33 ", "| best constant")
	testenv.Contains(t, testenv.ReadFile(t, in("out/report/report.csv")), ",2,,stand-in,separate,,all,accuracy,model,,83.33,")

	testenv.Contains(t, runBenchcut(t, 1, "demo", in("out")).stderr, "name a new or empty folder")
	without := command(t, "demo", t.TempDir())
	without.Env = append(without.Env, "PATH="+t.TempDir())
	testenv.Contains(t, finish(t, exitUsage, without).stderr, "install ffmpeg")
}
