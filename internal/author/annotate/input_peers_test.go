//go:build peers

package annotate_test

import (
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// beside opens the same page in a second tab.
func (d desk) beside(page annotatetest.Client) desk {
	other := desk{d.Another(1280, 620), d.t, d.build}
	other.Visit(page.URL)
	other.Want(texts("h1"), "first")
	return other
}

// saved waits until nothing is left to send, and gives a clip's answers as the server has them.
func (d desk) saved(page annotatetest.Client, clip string) label.Sheet {
	d.t.Helper()
	d.Want(texts("#saved"), "Saved")
	return page.View(clip).Answers
}

func (d desk) wantAnswers(page annotatetest.Client, first, second int) {
	d.t.Helper()
	if a, b := d.saved(page, "first"), d.saved(page, "second"); len(a) != first || len(b) != second {
		d.t.Errorf("want %d and %d answers, got %v and %v", first, second, a, b)
	}
}

func (d desk) staleTab() {
	page, _ := d.open(label.Pivots, annotate.RateOptions{})
	d.Type("\r\r")
	d.saved(page, "first")
	d.stale(page)
	other := d.beside(page)
	other.Type("5")
	want := other.saved(page, "first")[power].String()

	d.Type("e")
	d.TypeSlowly(" So she")
	d.Want(texts("#message")+`.includes("another tab")`, "true")
	d.TypeSlowly(" has a rank, or rules.\r")
	d.look("conflict")
	testenv.Contains(d.t, d.Value(texts("#message")), "another tab", "follows. So she has a rank, or rules.")
	d.wantAnswers(page, 3, 0)
	if got := d.saved(page, "first")[power].String(); got != want {
		d.t.Errorf("the other tab saved %s, which is now %s", want, got)
	}
	d.Type("n")
	d.Want(texts("h1, #dismiss"), "second|Dismiss")
	d.Type(kb.Escape)
	d.Want(texts("#message"), "")
}

func (d desk) tabThenType() {
	page, _ := d.open(label.Chains, annotate.RateOptions{})
	d.Type("e\tbadly\r" + kb.ArrowDown + "e\t")
	d.TypeSlowly(", a rare\t, Xa")
	d.Click(`[data-key="C"]`)
	d.Type("x\r")
	answers := d.saved(page, "first")
	nodes, q := answers["chain/c1"].Chain.Nodes, answers["question/q1"].Question
	if nodes[0].Kind != label.Event || nodes[1].Text != "He thinks that it is ruinedbadly" {
		d.t.Errorf("the nodes are %v", nodes)
	}
	if q.Options[0].Text != "It is hot, a rare" || q.Options[1].Text != "He fears for his job, Xax" || q.Answer != 2 {
		d.t.Errorf("the question is %+v", q)
	}
	d.wantAnswers(page, 2, 0)

	page, _ = d.open(label.Pivots, annotate.RateOptions{})
	d.Type("e\ta rare x") // past the last field, onto the buttons
	d.Want(texts("#message"), "No text field is open. Press Esc to stop typing: “a rare x”")
	d.wantAnswers(page, 0, 0)
}

func (d desk) leadingSpace() {
	page, _ := d.open(label.Chains, annotate.RateOptions{})
	d.Type("e\t and\t\t ran\r" + kb.ArrowDown + "e?\t and more\r") // on a menu, on “Remove n2”, on option A
	answers := d.saved(page, "first")
	nodes, q := answers["chain/c1"].Chain.Nodes, answers["question/q1"].Question
	if len(nodes) != 4 || !strings.HasSuffix(nodes[1].Text, " and") || !strings.HasSuffix(nodes[2].Text, " ran") {
		d.t.Errorf("the nodes are %v", nodes)
	}
	if q.Answer != 1 || q.Options[0].Text != "It is hot and more" {
		d.t.Errorf("the question is %+v", q)
	}
	d.Type("e\t\r")
	if q := d.saved(page, "first")["question/q1"].Question; q.Answer != 0 {
		d.t.Errorf("Enter on option A gives %+v", q)
	}

	page, _ = d.open(label.Pivots, annotate.RateOptions{})
	d.Type("\r\re")
	d.ShiftTab()
	d.Type(" and more\t a") // on a cue, and on “Go on”
	d.Want(texts("#message"), "No text field is open. Press Esc to stop typing: “ a”")
	want := page.View("first").Offered[power]
	want.Score.Rationale += " and more"
	if got := d.saved(page, "first")[power]; got.String() != want.String() {
		d.t.Errorf("the score is %s, want %s", got, want)
	}
	d.Type(kb.Escape + "rToo\t dark\r")
	if got := d.saved(page, "first")[label.WholeClip].Reason; got != "Too dark" {
		d.t.Errorf("the reason is %q", got)
	}
}

func (d desk) reason() {
	for kind, key := range map[label.Kind]label.Key{
		label.Pivots: "person/1", label.Chains: "chain/c1", label.Motivations: "behaviour/bA",
	} {
		page, _ := d.open(kind, annotate.RateOptions{})
		for _, reject := range []func(){func() { d.Type("x") }, func() { d.Click(`[data-key="x"]`) }} {
			reject()
			d.Type("bad wording\r")
			if answers := d.saved(page, "first"); len(answers) != 1 || answers[key].Reason != "bad wording" {
				d.t.Errorf("%s: the answers are %v", kind, answers)
			}
			d.Type("x")
			d.wantAnswers(page, 0, 0)
		}
	}
	d.Type("x")
	d.Want(`document.activeElement.dispatchEvent(
		new KeyboardEvent("keydown", {key: "x", repeat: true, bubbles: true, cancelable: true}))`, "false")
	d.Want(texts("#saved"), "Saved")
}

func (d desk) reloadWhileTyping() {
	page, _ := d.open(label.Chains, annotate.RateOptions{})
	d.Type(kb.ArrowDown + "e\t\t and")
	d.saved(page, "first")
	d.Leave("location.reload()")
	d.wantHeading("Question 1")
	d.Type(" rare\r")
	if answers := d.saved(page, "first"); len(answers) != 1 || answers["question/q1"].Question.Options[0].Text != "It is hot and rare" {
		d.t.Errorf("the answers are %v", answers)
	}
	d.Leave("location.reload()")
	d.wantHeading("Chain 1")
	d.Want("typing", "false")
}

func (d desk) openAnswers() {
	dir := d.t.TempDir()
	testenv.Video{Seconds: 1, Rate: "5"}.Make(d.t, filepath.Join(dir, "take.mp4"))
	data := testenv.WriteFile(d.t, filepath.Join(dir, "data.csv"),
		"id,video,question,answer\na,take,What?,stone\nb,take,Who?,boy\nc,take,Where?,ice\n")
	recipe := testenv.WriteFile(d.t, filepath.Join(d.t.TempDir(), "r.yaml"), "name: sports\nfiles:\n  main: {path: data.csv}\n"+
		"clip:\n  file: .video\nitem:\n  id: .id\n  question: .question\n  answer: .answer\n")
	build := annotatetest.BuildWith(d.t, data, release.Options{Recipe: recipe}, benchcut.BuildOptions{Frames: 1})
	session, err := annotate.Baseline(person(d.t, build, "dee"), request.Options{})
	if err != nil {
		d.t.Fatal(err)
	}
	page := annotatetest.Serve(d.t, session)
	d.Visit(page.URL)
	d.wantHeading("Answer")
	d.TypeSlowly("a pun\r\runsure, no one")
	d.Want("view.number", "2")
	d.TypeSlowly("\rup on")
	d.Want("[view.number, labelOf(selected).reply]", "3,up on")
	d.saved(page, "3")
	d.Leave("location.reload()")
	d.wantHeading("Answer")
	d.TypeSlowly(" ice\r")
	d.Want(texts("#count"), "3 of 3 finished")
	for number, want := range map[string]string{"1": "a pun", "2": "unsure, no one", "3": "up on ice"} {
		if got := d.saved(page, number)["item/1"].Reply[0]; got != want {
			d.t.Errorf("answer %s is %q, want %q", number, got, want)
		}
	}
}

func (d desk) doubleClicks() {
	page, _ := d.open(label.Pivots, annotate.RateOptions{})
	d.DoubleClick(`[data-key="Enter"]`)
	d.wantAnswers(page, 1, 0)
	d.DoubleClick(`[data-key="a"]`)
	d.Want(texts("h1"), "second")
	d.wantAnswers(page, 14, 0)

	const rejectAt = `document.querySelector('[data-key="x"]').getBoundingClientRect().left`
	was := d.Value(rejectAt)
	d.DoubleClick(`[data-key="a"]`)
	d.Want(texts("#count"), "2 of 2 finished")
	d.Want(rejectAt, was)

	d.DoubleClick(`[data-key="i"]`)
	d.Type("a rider\r")
	d.wantAnswers(page, 14, 15)
	d.Want("labelOf(selected).name", "a rider")
}

func (d desk) playingWhileTyping() {
	page, _ := d.open(label.Pivots, annotate.RateOptions{})
	d.Type("\r\re Once")
	d.Click(".controls button")
	d.Type(" and a")
	d.Click(".screen")
	d.Type(" half.")
	d.Want(`document.querySelector("textarea").value`, "She points at the pan, and he follows. Once and a half.")
	d.wantAnswers(page, 3, 0)
}
