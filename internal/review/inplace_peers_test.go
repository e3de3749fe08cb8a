//go:build peers

package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestThePlayerKeepsToASourcesSpan(t *testing.T) {
	const vp9 = "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -pix_fmt yuv420p -c:a libopus"
	const late = " -fps_mode passthrough -vf setpts=PTS+0.1/TB"
	sources := map[string]struct {
		file, options string
		inFirefox     bool
	}{
		"plain":      {"a #1 100%.mp4", testenv.H264, true},
		"webm":       {"d.webm", vp9, true},
		"fragmented": {"b.mp4", testenv.H264 + " -movflags +dash+global_sidx", false},
		"copied":     {"c.mp4", testenv.H264, false},
		"late":       {"late.mp4", testenv.H264 + late, false},
		"late-webm":  {"late.webm", vp9 + late, false},
		"matroska":   {"e.mkv", testenv.H264, false},
	}
	rows := []string{"old,old.avi,2.01,4.5", "offset,offset.mp4,2.01,4.5"}
	for id, s := range sources {
		rows = append(rows, id+","+s.file+",2.01,4.5")
	}
	root := releasetest.Spans(t, rows...)
	generate := func(file, options string) {
		testenv.Video{Seconds: 7, Rate: "30000/1001", Options: options}.Make(t, filepath.Join(root, file))
	}
	generate("old.avi", "-c:v mpeg4 -q:v 2 -an")
	generate("offset.mp4", testenv.H264+" -output_ts_offset 1")
	for _, s := range sources {
		generate(s.file, s.options)
	}
	// A copy that starts between two keyframes has frames that its edit list hides.
	testenv.FFmpeg(t, "-ss", "0.52", "-i", filepath.Join(root, "c.mp4"), "-c", "copy", filepath.Join(root, "cut.mp4"))
	testenv.OK(t, os.Rename(filepath.Join(root, "cut.mp4"), filepath.Join(root, "c.mp4")))
	testenv.WriteFile(t, filepath.Join(root, "d.vtt"), "WEBVTT\n\n00:03.000 --> 00:04.000\nMind the saffron.\n")
	build := annotatetest.InPlace(t, root)
	clips, path := shownClips(t, build), filepath.Join(build.Dir, "review.html")
	testenv.Contains(t, clips["offset"].NoVideo, "do not start at 0")

	for id := range sources {
		if c := clips[id]; c.Video == nil || len(c.Stills) != 3 {
			t.Fatalf("%s is shown as %+v; the lock has %+v", id, c, build.Lock.Clip(id))
		}
	}

	tab := browsertest.Start(t, 1280, 900)
	for browser, page := range map[string]browsertest.Page{"Chromium": tab, "Firefox": browsertest.StartFirefox(t)} {
		for id, source := range sources {
			want := func(where string, frame int) {
				t.Helper()
				deadline := time.Now().Add(12 * time.Second)
				for page.Value(`player.covered && player.screen.dataset.frame == player.frame`) != "true" && time.Now().Before(deadline) {
					time.Sleep(50 * time.Millisecond)
				}
				if got := numbered.Read(page.Picture(".screen")); got != frame {
					t.Errorf("%s shows frame %d of %s %s, want %d: %s", browser, got, id, where, frame, page.Value(`player.screen.textContent`))
				}
			}
			// The frames that a model is shown tell the number of every other.
			stills := clips[id].Stills
			page.Visit(browsertest.FileURL(path, id))
			page.Want(browsertest.Texts("h1"), id)
			if browser == "Firefox" && !source.inFirefox {
				page.Want(`[Boolean(player.media), document.body.innerText.includes("Chrome and Edge play it")]`, "false,true")
				continue
			}
			var before int
			_, err := fmt.Sscan(page.Value(fmt.Sprintf("player.frames.at(%s)", stills[0].At)), &before)
			testenv.OK(t, err)
			first := testenv.StillNumber(t, filepath.Join(build.Dir, stills[0].Path)) - before
			want("at first", first)
			page.Type(",")
			want("before its start", first)
			page.Type(".")
			want("after a step", first+1)
			for _, still := range stills {
				page.Type("]")
				want("at a mark", testenv.StillNumber(t, filepath.Join(build.Dir, still.Path)))
			}
			page.Type(" ")
			page.Want(`[player.playing, player.time]`, "false,2.49")
			page.Type(".")
			want("at its end", first+build.Lock.Clip(id).InPlace.Frames-1)
		}
	}
	for _, id := range []string{"", "old", "webm"} {
		tab.Open(path, id)
		tab.Want(`[...document.images].every((image) => image.complete) && (player?.covered || !player?.media)`, "true")
		tab.Want(brokenImages, "0")
		tab.Screenshot("review in place " + id)
	}
	tab.Want(browsertest.Texts(".line span"), "Mind the saffron.")
}
