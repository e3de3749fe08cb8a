//go:build peers

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/testenv"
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
	deadline := time.Now().Add(30 * time.Second)
	for got := -1; got != want; got = numbered.Read(tab.Picture(".screen")) {
		if time.Now().After(deadline) {
			t.Fatalf("the player shows frame %d, want %d", got, want)
		}
	}
}

func TestReviewInChromium(t *testing.T) {
	built := buildToReview(t)
	reviewPage(t, built)
	out := built + " moved"
	if err := os.Rename(built, out); err != nil {
		t.Fatal(err)
	}
	texts := browsertest.Texts
	open := func(t *testing.T, clip string) *browsertest.Tab {
		tab := browsertest.Start(t, 1280, 900)
		tab.Open(filepath.Join(out, "review.html"), clip)
		return tab
	}

	t.Run("overview, filters, search and keys", func(t *testing.T) {
		tab := open(t, "")
		tab.Want(texts("h1"), "2 of 3 clips built")
		testenv.Contains(t, tab.Value(texts(".card")), "withheld", lockedClip(t, out, "garden_withheld").Reason, "look-alike", "blank-evidence", "no-transcript")

		for _, c := range []struct{ filter, keys, want string }{
			{"#status", "with", "garden_withheld"},
			{"#status", "built", "kitchen_0_30s|workshop_5_35s"},
			{"#warning", "blank", "workshop_5_35s"},
			{"#search", "SAFFRON mind", "kitchen_0_30s"},
			{"#search", "corrections nod", "kitchen_0_30s"},
			{"#search", "saffron garden", ""},
		} {
			tab.Open(filepath.Join(out, "review.html"), "")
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
		tab.Want(`document.title`, "PIVOTSBench · benchcut review")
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
		out := b.make(t)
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
	out := t.TempDir()
	runBenchcut(t, 1, "build", testenv.WriteFile(t, filepath.Join(t.TempDir(), "clips.csv"), list.String()), "-o", out, "--offline")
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
