package benchcut_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/test/hubtest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

func TestAReleaseOnTheHubIsBuiltOnlyAtThePinnedCommit(t *testing.T) {
	h, ctx, out := hubtest.New(t).Use(t), t.Context(), t.TempDir()
	files := map[string]string{
		"clips.csv": "video_id,file,start_sec,end_sec\na,talk.mp4,0,1\n",
		"talk.mp4":  testenv.ReadFile(t, testenv.Video{Seconds: 1}.Make(t, filepath.Join(t.TempDir(), "talk.mp4"))),
	}
	first := h.Commit("lab/set", "main", files)
	build := func(reading release.Options, network *fetch.Options) (*benchcut.BuildSummary, error) {
		rel, err := benchcut.Open(ctx, "hf://datasets/lab/set/clips.csv", reading)
		testenv.OK(t, err)
		return benchcut.Build(ctx, rel, benchcut.BuildOptions{Out: out, Network: network})
	}
	if summary, err := build(release.Options{}, nil); err != nil || !summary.Failed() || h.Sent()["talk.mp4"] > 0 {
		t.Errorf("without a network, the build gave %+v, %v", summary, err)
	}

	h.Commit("lab/set", "main", files)
	_, err := build(release.Options{}, new(fetch.Options))
	testenv.Contains(t, fmt.Sprint(err), "has pinned hf://datasets/lab/set at the commit "+first)
	if summary, err := build(release.Options{Build: out}, new(fetch.Options)); err != nil || summary.Built != 1 {
		t.Errorf("the build gave %+v, %v", summary, err)
	}
}
