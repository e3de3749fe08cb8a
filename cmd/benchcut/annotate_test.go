package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// startAnnotate runs annotate until the test stops it.
func startAnnotate(t *testing.T, args ...string) (annotatetest.Client, *exec.Cmd) {
	t.Helper()
	var stderr strings.Builder
	cmd := command(t, append([]string{"annotate"}, args...)...)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("annotate printed no address: %v\n%s", cmd.Wait(), &stderr)
	}
	return annotatetest.Client{T: t, URL: strings.TrimSpace(address)}, cmd
}

func TestRateKillAdjudicateMergeAndScore(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	testenv.Video{Seconds: 3, Rate: "5"}.Make(t, in("take.mp4"))
	list := testenv.WriteFile(t, in("clips.csv"), "video_id,file,start_sec,end_sec\nfirst,take.mp4,0,3\n")
	build := annotatetest.Build(t, list, benchcut.BuildOptions{Frames: 2})
	drafts := annotatetest.DraftsOf(t, label.Pivots, build)
	work := func(stop os.Signal, answer func(annotate.View) label.Sheet, args ...string) {
		page, cmd := startAnnotate(t, args...)
		page.AnswerAll(answer)
		if err := cmd.Process.Signal(stop); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); (err == nil) != (stop == os.Interrupt) {
			t.Errorf("annotate ends on %v with %v", stop, err)
		}
	}
	power := func(value int) func(annotate.View) label.Sheet {
		return func(view annotate.View) label.Sheet {
			return view.Offered.With(label.Sheet{"score/1/2/P": label.Score{Value: &value}.Answer()})
		}
	}
	work(os.Kill, power(0), build.Dir, "--drafts", drafts, "--rater", "ana", "-o", in("ana.jsonl"))
	work(os.Interrupt, power(2), build.Dir, "--drafts", drafts, "--rater", "ben", "-o", in("ben.jsonl"))

	merge := []string{"merge", "-o", in("bench"), in("ana.jsonl"), in("ben.jsonl")}
	disputed := runBenchcut(t, exitFailed, merge...)
	testenv.Contains(t, disputed.stdout, "11 scores in 1 clip", "In dispute:", "on P", "Fleiss's kappa")
	testenv.Contains(t, disputed.stderr, "--adjudicate", " is ana")
	work(os.Kill, power(2), build.Dir, "--adjudicate", in("ana.jsonl"), in("ben.jsonl"), "--rater", "cy", "-o", in("cy.jsonl"))
	testenv.Contains(t, runBenchcut(t, 0, append(merge, in("cy.jsonl"))...).stdout, "11 person-confirmed, 1 person-changed")
	runBenchcut(t, 0, "validate", in("bench"), "--strict")

	out := annotatetest.Build(t, in("bench"), benchcut.BuildOptions{Frames: 2, NoClips: true}).Dir
	alwaysOne := func(annotate.View) label.Sheet { return label.Sheet{"item/1": {Reply: []string{"1"}}} }
	work(os.Kill, alwaysOne, out, "--baseline", "--rater", "dee", "-o", in("dee.jsonl"))
	testenv.Contains(t, runBenchcut(t, 0, "score", in("dee.jsonl")).stdout, "human:dee", "41.") // 5 of 12

	if printed, want := runBenchcut(t, 0, "review", out).stdout, filepath.Join(out, "review.html")+"\n"; printed != want {
		t.Errorf("review printed %q, want %q", printed, want)
	}
}

func TestAnnotateRefusesWrongCalls(t *testing.T) {
	for flags, want := range map[string]string{
		"--listen 0.0.0.0:8765":        "ssh -L",
		"--task 2":                     "--task needs --baseline",
		"--no-audio":                   "--no-audio needs --baseline",
		"--baseline --drafts d.jsonl":  "drafts",
		"--adjudicate":                 "at least 2",
		"--drafts d --pipeline chains": "pipeline",
	} {
		args := append([]string{"annotate", t.TempDir(), "--rater", "ana", "-o", "unused"}, strings.Fields(flags)...)
		testenv.Contains(t, runBenchcut(t, exitUsage, args...).stderr, want)
	}
}

func TestReviewNeedsABuild(t *testing.T) {
	testenv.Contains(t, runBenchcut(t, exitFailed, "review", t.TempDir()).stderr, "no build", "benchcut build")
}
