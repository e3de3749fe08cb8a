//go:build peers

package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

const (
	listedClips = ".row b"
	playerState = `document.querySelector("video")`
	// brokenImages counts those that have been asked for and show nothing.
	brokenImages = `[...document.images].filter((image) => image.complete && !image.naturalWidth).length + document.querySelectorAll(".lost").length`
	sideScroll   = `[document.documentElement, document.querySelector("main")].some((node) => node.scrollWidth > node.clientWidth)`
)

// wantFrame waits until the player shows the frame with that number.
func wantFrame(t *testing.T, tab *browsertest.Tab, want int) {
	t.Helper()
	deadline := time.Now().Add(90 * time.Second)
	for got := -1; got != want; got = numbered.Read(tab.Picture(".screen")) {
		if time.Now().After(deadline) {
			t.Fatalf("the player shows frame %d, want %d", got, want)
		}
	}
}

func TestReviewInChromium(t *testing.T) {
	build := buildToReview(t)
	built := build.Dir
	reviewPage(t, built)
	out := built + " moved"
	if err := os.Rename(built, out); err != nil {
		t.Fatal(err)
	}
	texts := browsertest.Texts
	browser := browsertest.Start(t, 1280, 900)
	open := func(t *testing.T, clip string) *browsertest.Tab {
		tab := browser.For(t)
		tab.Resize(1280, 900)
		tab.Open(filepath.Join(out, "review.html"), clip)
		return tab
	}

	t.Run("overview, filters, search and keys", func(t *testing.T) {
		tab := open(t, "")
		tab.Want(texts("h1"), "2 of 3 clips built")
		testenv.Contains(t, tab.Value(texts(".card")), "withheld", build.Lock.Clip("garden_withheld").Reason, "look-alike", "blank-evidence", "no-transcript")

		for _, c := range []struct{ filter, keys, want string }{
			{"#status", "with", "garden_withheld"},
			{"#status", "built", "kitchen_0_30s|workshop_5_35s"},
			{"#warning", "blank", "workshop_5_35s"},
			{"#search", "SAFFRON mind", "kitchen_0_30s"},
			{"#search", "corrections nod", "kitchen_0_30s"},
			{"#search", "doesn’t", "kitchen_0_30s"},
			{"#search", "saffron garden", ""},
			// These are benchcut's words about every clip, and no clip's own.
			{"#search", "rationale", ""},
			{"#search", "frames", ""},
		} {
			tab.Value("setFilters({})")
			tab.Value("focusMain()") // or a menu would add these keys to the last ones
			tab.Value(fmt.Sprintf("document.querySelector(%q).focus()", c.filter))
			tab.Type(c.keys)
			tab.Want(texts(listedClips), c.want)
		}
		tab.Click("#clear")
		tab.Want(texts("#count"), "3 clips")

		for _, c := range [][2]string{{"jj", "kitchen_0_30s"}, {"jjj", "workshop_5_35s"}, {"kk", "garden_withheld"}, {"o", "2 of 3 clips built"}, {"/saffron\r", "kitchen_0_30s"}} {
			tab.Type(c[0])
			tab.Want(texts("h1"), c[1])
		}
		tab.Value("history.back()")
		tab.Want(texts("h1"), "2 of 3 clips built")
		tab.Click("#clear")
		tab.Screenshot("review overview")
	})

	t.Run("filters last", func(t *testing.T) {
		tab := open(t, "")
		for filter, keys := range map[string]string{"#status": "built", "#warning": "blank"} {
			tab.Value(fmt.Sprintf("document.querySelector(%q).focus()", filter))
			tab.Type(keys)
		}
		other := browsertest.FileURL(testenv.WriteFile(t, filepath.Join(t.TempDir(), "other.html"), "other"), "")
		for _, way := range [][]string{{"location.reload()"}, {fmt.Sprintf("location = %q", other), "history.back()"}} {
			for _, script := range way {
				tab.Leave(script)
			}
			tab.Want(texts(listedClips), "workshop_5_35s")
			tab.Want(`[$("status").value, $("warning").value]`, "ok,blank-evidence")
		}
		tab.Click("#clear")
	})

	t.Run("the address and the title name the clip", func(t *testing.T) {
		tab := open(t, "nowhere")
		tab.Want(texts("[role=alert]"), "This build has no clip called “nowhere”.")
		tab.Screenshot("review unknown")
		tab.Type("jj")
		tab.Want(`document.title.split(" · ")[0]`, "kitchen_0_30s")
		tab.Click(".candidates figcaption button")
		tab.Screenshot("review enlarged")
		tab.Click("#zoom button")
		tab.Want(`$("zoom").open`, "false")
		tab.Click(".candidates figcaption button")
		tab.Value("history.back()")
		tab.Want(texts("h1, #zoom"), "garden_withheld")
	})

	t.Run("the keyboard reaches the questions", func(t *testing.T) {
		tab := open(t, "")
		tab.Click(".row:nth-child(2)")
		tab.Want(texts("h1"), "kitchen_0_30s")
		tab.Screenshot("review clip")
		tab.Type(kb.PageDown)
		tab.Want(`$("main").scrollTop > 200`, "true")
		tab.Value(`document.querySelector(".strip .shot").focus()`)
		for range 25 {
			tab.ShiftTab()
			tab.Want(`document.activeElement.getBoundingClientRect().top >= player.node.getBoundingClientRect().bottom`, "true")
		}
		if roles := tab.Unnamed(); len(roles) > 0 {
			t.Errorf("a screen reader has no name for %v", roles)
		}
	})

	t.Run("a moment is shown paused, and the nearest mark is meant", func(t *testing.T) {
		tab := open(t, "kitchen_0_30s")
		tab.Type("a")
		for _, show := range []func(){func() { tab.Click(".answer .link") }, func() { tab.Type("]") }} {
			tab.Type(" ")
			tab.Want(playerState+".paused", "false")
			show()
			tab.Want(playerState+".paused", "true")
			still := tab.Value("player.clip.stills.find((still) => still.at == player.time).path")
			wantFrame(t, tab, testenv.StillNumber(t, filepath.Join(out, still)))
		}
		tab.Value(`player.timeline.setMarks([{at: 10, role: "context"}, {at: 10.2, role: "evidence"}, {at: 10.4, role: "distractor"}])`)
		for role, frame := range map[string]int{"context": 50, "evidence": 51, "distractor": 52} {
			tab.Click(".mark." + role)
			wantFrame(t, tab, frame)
		}
	})

	t.Run("seeking shows the very frame", func(t *testing.T) {
		tab := open(t, "kitchen_0_30s")
		tab.Want(playerState+".readyState", "4")
		tab.Click(`.mark[title="evidence at 18 s"]`)
		wantFrame(t, tab, 90)
		tab.Click(`.mark[title="distractor at 2.4 s"]`)
		wantFrame(t, tab, 12)
		tab.Type(kb.ArrowRight)
		wantFrame(t, tab, 17)
		tab.ClickAt(".track", 20.9/30)
		wantFrame(t, tab, 104)
		tab.Want(texts(".line.now span"), "Is 1 < 2, chef?")
		tab.Click(".line")
		wantFrame(t, tab, 5)
		tab.Click(".strip .shot")
		tab.Want(`[document.querySelector("main").scrollTop > 900, scrollY, Math.round(document.querySelector(".player").getBoundingClientRect().top)]`, "true,0,0")
		wantFrame(t, tab, 16)
		tab.Click(".candidates figure:nth-child(4) .shot")
		wantFrame(t, tab, 112)
		tab.Type("]")
		wantFrame(t, tab, 115)
		tab.Type(" ")
		tab.Want(playerState+".currentTime > 23.2", "true")
		tab.Want(brokenImages, "0")
	})

	t.Run("answers wait until asked for, and stay text", func(t *testing.T) {
		tab := open(t, "kitchen_0_30s")
		const candidates = `[...document.querySelector(".candidates").children]`
		const marked = candidates + `.map((node) => getComputedStyle(node.firstChild).outlineStyle)`
		tab.Want(candidates+`.map((node) => node.querySelector("img").alt)`, "A · 17.4 s,B · 12.4 s,C · 2.4 s,D · 22.4 s,E · 7.4 s")
		tab.Want("new Set("+candidates+".map((node) => node.offsetTop)).size", "1")
		tab.Want(texts(".answer"), "")
		tab.Want(marked, "none,none,none,none,none")
		tab.Click(".candidates figcaption button")
		tab.Type(kb.ArrowLeft + kb.ArrowRight + kb.ArrowRight)
		if got := numbered.Read(tab.Picture("#zoom img")); got != 12 {
			t.Errorf("candidate C, enlarged, shows frame %d, want 12", got)
		}
		tab.Type(kb.Escape)
		tab.Click(".reveal")
		tab.Want(texts(".answer dd:first-of-type"), "B")
		tab.Want(marked, "none,solid,none,none,none")

		tab.Type("a")
		testenv.Contains(t, tab.Value(texts(".answer dd")), markupRationale, "The chef stands over the board")
		tab.Want(`document.querySelectorAll(".answer img, .answer b").length`, "0")
		tab.Want(`document.title`, "kitchen_0_30s · "+build.Release.Title+" · benchcut review")
		tab.Type("a")
		tab.Want(texts(".answer"), "")

		for _, width := range []int64{1280, 830, 360} {
			tab.Resize(width, 800)
			tab.Type("a")
			tab.Want(sideScroll, "false")
		}
	})
}

func TestReviewOfEveryBenchmarkInChromium(t *testing.T) {
	tab := browsertest.Start(t, 1280, 900)
	for name, b := range benchmarkBuilds {
		out := b.make(t).Dir
		reviewPage(t, out)
		tab.Open(filepath.Join(out, "review.html"), b.clip)
		tab.Want(browsertest.Texts("h1"), b.clip)
		testenv.Contains(t, tab.Value(browsertest.Texts("main")), b.shows...)
		if tab.Value("document.images.length") == "0" {
			t.Errorf("%s: the page has no picture", name)
		}
		tab.Want(brokenImages, "0")
		tab.Type("a")
		tab.Want(`[...document.querySelectorAll(".item")].every((item) => item.querySelector(".gold") && item.querySelector(".answer").checkVisibility())`, "true")
	}
}

func TestReviewOfThousandsOfClipsDrawsOnlyThoseInView(t *testing.T) {
	var list strings.Builder
	list.WriteString("video_id,youtube_id,start_sec,end_sec\n")
	for i := range 3000 {
		fmt.Fprintf(&list, "clip%04d,upload%05d,0,30\n", i, i)
	}
	out := annotatetest.Build(t, testenv.WriteFile(t, filepath.Join(t.TempDir(), "clips.csv"), list.String()), benchcut.BuildOptions{}).Dir
	reviewPage(t, out)

	tab := browsertest.Start(t, 1280, 900)
	tab.Open(filepath.Join(out, "review.html"), "clip2998")
	tab.Want(browsertest.Texts(".row[aria-current] b"), "clip2998")
	tab.Type("j")
	tab.Want(browsertest.Texts("h1"), "clip2999")
	tab.Type("o")
	tab.Want(`document.querySelectorAll("body *:not(script)").length < 400`, "true")
	tab.Type("/upload01234")
	tab.Want(browsertest.Texts(listedClips), "clip1234")
}

func TestReviewOfAnyDatasetInChromium(t *testing.T) {
	dir, tab, texts := t.TempDir(), browsertest.Start(t, 1280, 900), browsertest.Texts
	testenv.Video{Seconds: 3, Rate: "25"}.Make(t, filepath.Join(dir, "take.mp4"))
	data := testenv.WriteFile(t, filepath.Join(dir, "data.csv"), "video,sport,question,answer\ntake,curling,What slides?,a stone\n")
	const clips = "name: sports\nfiles:\n  main: {path: data.csv, format: csv}\n" +
		"clip:\n  id: .video\n  file: .video\n  labels: '{sport: .sport}'\n"
	const questions = "item:\n  id: .video\n  question: .question\n  answer: .answer\n"
	open := func(recipe string, opts benchcut.BuildOptions) {
		read := release.Options{Recipe: testenv.WriteFile(t, filepath.Join(t.TempDir(), "sports.yaml"), recipe)}
		out := annotatetest.BuildWith(t, data, read, opts).Dir
		reviewPage(t, out)
		tab.Open(filepath.Join(out, "review.html"), "take")
		tab.Want(texts(".labels > *"), "sport|curling")
		tab.Want(texts(".clock")+`.endsWith("/ 3 s")`, "true")
	}

	open(clips+questions, benchcut.BuildOptions{Frames: 2})
	testenv.Contains(t, tab.Value(texts("main")), "the whole video", "What slides?", "Show answer")
	tab.Type("a]]")
	tab.Want(texts(".answer dd, .scale"), "a stone")
	wantFrame(t, tab, 50)
	tab.Screenshot("review open answer")

	open(clips, benchcut.BuildOptions{Audio: &benchcut.AudioFormat{}})
	tab.Type(" ")
	tab.Want(`document.querySelector("audio").currentTime > 0.2`, "true")
	tab.Type("/curling")
	tab.Want(texts(".row .label"), "curling")
	tab.Screenshot("review sound only")
}
