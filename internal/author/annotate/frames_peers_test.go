//go:build peers

package annotate_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// One span starts so far into a frame that the frame is shortened, and the other before the first frame.
func TestMarkedFrameIsTheBuiltFrameAtOddStarts(t *testing.T) {
	proveFrames(t, browsertest.Start(t, 1280, 620), "slow", "late")
}

func TestAFrameThatChromiumSkipsIsDecodedByThePage(t *testing.T) {
	dir := t.TempDir()
	// Every second frame starts a millisecond after the one before.
	source := testenv.Video{Seconds: 8, Rate: "25", Options: testenv.H264 + " -fps_mode passthrough -enc_time_base:v 1/90000 " +
		"-video_track_timescale 90000 -vf settb=1/90000,setpts='floor(N/2)*7200+mod(N,2)*90'"}
	source.Make(t, filepath.Join(dir, "source.mp4"))
	list := testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), "video_id,file,start_sec,end_sec\nclose,source.mp4,1.01,7.9\n")
	build := annotatetest.Build(t, list, benchcut.BuildOptions{Frames: 2})
	inClip := testenv.ClipNumbers(t, filepath.Join(build.Dir, build.Lock.Clip("close").Video.Path))
	server, _ := rate(t, person(t, build, "ana"), annotate.RateOptions{})
	page := browsertest.Start(t, 1280, 620)
	page.Visit(server.URL + "#close")
	page.Want(browsertest.Texts("h1"), "close")
	for _, frame := range []int{80, 160} { // long ones, too far apart to be decoded already
		page.Value(fmt.Sprintf(`player.pauseAt(player.frames.timeOf(%d))`, frame))
		if got := shownFrame(page); got != inClip[frame] {
			t.Errorf("frame %d of the clip is shown as %d, want %d", frame, got, inClip[frame])
		}
	}
}
