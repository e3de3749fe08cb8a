package benchcut_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

func TestBuildOpenAndVerify(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	testenv.Video{Seconds: 2, Width: 64, Height: 60}.Make(t, filepath.Join(dir, "talk.mp4"))
	list := testenv.WriteFile(t, filepath.Join(dir, "clips.csv"),
		"video_id,file,youtube_id,start_sec,end_sec\na,talk.mp4,,1,2\nb,,-talk_00001,0,1\n")
	rel, err := benchcut.Open(ctx, list, release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := benchcut.Build(ctx, rel, benchcut.BuildOptions{}); !errors.As(err, new(*benchcut.OptionError)) {
		t.Errorf("a build with no folder gave %v", err)
	}

	out := filepath.Join(dir, "out")
	for _, wrong := range []benchcut.BuildOptions{
		{Quality: benchcut.Quality{CRF: 99}}, {Audio: &benchcut.AudioFormat{Rate: 5}}, {Frames: -1}, {Jobs: -1}, {Timeout: -1},
	} {
		wrong.Out = out
		if _, err := benchcut.Build(ctx, rel, wrong); !errors.As(err, new(*benchcut.OptionError)) {
			t.Errorf("%+v gave %v", wrong, err)
		}
	}
	summary, err := benchcut.Build(ctx, rel, benchcut.BuildOptions{Out: out, Frames: 1})
	if err != nil || summary.Built != 1 {
		t.Fatalf("the build gave %+v, %v", summary, err)
	}
	built, err := benchcut.OpenBuild(ctx, out)
	if err != nil {
		t.Fatal(err)
	}
	if got := testenv.StillNumber(t, filepath.Join(out, built.Lock.Clip("a").Stills[0].Path)); got != 45 {
		t.Errorf("the still shows frame %d, want 45", got)
	}
	// Neither a program's summary nor the lock spells a flag.
	testenv.Contains(t, summary.Misses[0].Next, "`media`")
	testenv.Contains(t, built.Lock.Clip("b").Next, "`media`")

	report, err := benchcut.Verify(ctx, out, benchcut.VerifyOptions{Quick: true})
	if err != nil || !report.Passed || report.Counts["identical"] != 1 {
		t.Errorf("verify gave %+v, %v", report, err)
	}
}
