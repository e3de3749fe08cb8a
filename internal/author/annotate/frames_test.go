//go:build peers || full

package annotate_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/review"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// numberedSources are by the clip that is cut from each. All spans but the last start in mid-frame.
var numberedSources = map[string]struct {
	video testenv.Video
	span  string
}{
	"pal":  {testenv.Video{Seconds: 5, Rate: "25"}, "1.03,4.5"},
	"ntsc": {testenv.Video{Seconds: 5, Rate: "30000/1001"}, "1.02,4.5"},
	// 30 frames a second, then 10, then 15.
	"variable": {testenv.Video{Seconds: 5, Options: testenv.H264 + " -fps_mode passthrough " +
		"-vf select='lt(n,50)+between(n,50,95)*not(mod(n,3))+gt(n,95)*not(mod(n,2))'"}, "1.025,4.5"},
	// Its first frame starts so long before the span that it is shortened.
	"slow": {testenv.Video{Seconds: 5, Rate: "5"}, "1.13,4.5"},
	// The picture starts more than a frame after the sound.
	"late": {testenv.Video{Seconds: 5, Options: testenv.H264 + " -fps_mode passthrough -enc_time_base:v 1/3000 " +
		"-vf settb=1/3000,setpts=PTS+120"}, "0,3.5"},
}

// moves lead, from the drafted evidence of each of the first pair's scores, to the frame to mark.
var moves = []string{
	"", kb.ArrowLeft + kb.ArrowLeft, ",,,", kb.ArrowRight + ".", strings.Repeat(kb.ArrowRight, 4), " ",
}

// shownFrame is the number that is on the player's screen, once it has come to rest.
func shownFrame(page browsertest.Page) int {
	page.Want(`player.screen.dataset.frame == player.frame && player.covered ||
		[location.hash, player.frame, player.screen.dataset.frame, player.media.seeking, player.media.readyState,
			player.media.currentTime, player.media.error?.message]`, "true")
	page.Value(`void requestAnimationFrame(() => requestAnimationFrame(() => (window.painted = true)), window.painted = false)`)
	page.Want("painted", "true")
	return numbered.Read(page.Picture(".screen"))
}

// proveFrames marks frames in the annotation page, and holds the stills of the merged release's
// build, and then the review page, to what was on screen.
func proveFrames(t *testing.T, page browsertest.Page, names ...string) {
	dir, list := t.TempDir(), "video_id,file,start_sec,end_sec\n"
	for _, name := range names {
		source := numberedSources[name]
		source.video.Make(t, filepath.Join(dir, name+"-source.mp4"))
		list += fmt.Sprintf("%s,%[1]s-source.mp4,%s\n", name, source.span)
	}
	build := annotatetest.Build(t, testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), list), benchcut.BuildOptions{Frames: 2})
	if late := build.Lock.Clip("late"); late != nil && late.Video.Zero.String() != "0.04" {
		t.Errorf("the late picture starts at %s s", late.Video.Zero)
	}
	ana := person(t, build, "ana")
	server, _ := rate(t, ana, annotate.RateOptions{Drafts: annotatetest.DraftsOf(t, label.Pivots, build)})
	seen := map[string][]int{}
	for _, name := range names {
		page.Visit(server.URL + "#" + name)
		seen[name] = markFrames(t, page, name, testenv.ClipNumbers(t, filepath.Join(build.Dir, build.Lock.Clip(name).Video.Path)))
	}

	bench, _ := mergeFiles(t, ana.Out)
	rebuilt := annotatetest.Build(t, bench, benchcut.BuildOptions{Frames: 2})
	reviewPage, err := review.Write(t.Context(), rebuilt.Dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, numbers := range seen {
		answers, stills := server.View(name).Answers, rebuilt.Lock.Clip(name).Stills
		for i, dimension := range server.About().Rubric.Keys() {
			at := *answers[label.OfScore.Key("1", "2", dimension)].Score.At
			still := stills[slices.IndexFunc(stills, func(s manifest.Still) bool { return s.At == at })]
			if got := testenv.StillNumber(t, filepath.Join(rebuilt.Dir, still.Path)); got != numbers[i] {
				t.Errorf("%s: the rater marked frame %d, and the still at %s s is frame %d", name, numbers[i], at, got)
			}
		}
		page.Visit(browsertest.FileURL(reviewPage, name))
		for _, still := range stills {
			page.Type("]")
			if got, want := shownFrame(page), testenv.StillNumber(t, filepath.Join(rebuilt.Dir, still.Path)); got != want {
				t.Errorf("%s: the review page shows frame %d at %s s, where the still is frame %d", name, got, still.At, want)
			}
		}
	}
}

// markFrames makes the moves, and gives the number that was on screen at each mark. inClip are the
// numbers of the clip's frames.
func markFrames(t *testing.T, page browsertest.Page, name string, inClip []int) (seen []int) {
	page.Want(browsertest.Texts("h1"), name)
	page.Type("\r\r") // the cast
	for i, keys := range moves {
		if i == len(moves)/2 { // the first half come from the video element or the decoder, as it happens
			page.Want(`player.neighbours.pictures.has(player.frame)`, "true")
		}
		if page.Type(keys); keys == " " {
			page.Want("player.media.currentTime > 1.8", "true")
		}
		page.Type("m")
		seen = append(seen, shownFrame(page))
		if want := fmt.Sprint(slices.Index(inClip, seen[i])); page.Value("player.frame") != want {
			t.Errorf("%s: the page counts frame %s, and shows frame %s of the clip", name, page.Value("player.frame"), want)
		}
		page.Type("\r")
	}
	if seen[1] != inClip[0] || seen[4] != inClip[len(inClip)-1] {
		t.Errorf("%s: the marks %v miss an end of the clip, which has the frames %v", name, seen, inClip)
	}
	page.Want(browsertest.Texts("#saved"), "Saved")
	return seen
}
