//go:build peers

package annotate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

var texts = browsertest.Texts

// A desk is a browser the size of a small laptop's, and a build to work on.
type desk struct {
	*browsertest.Tab
	t     *testing.T
	build *manifest.Build
}

func TestPageInChromium(t *testing.T) {
	tab, build := browsertest.Start(t, 1280, 620), buildClips(t)
	for name, test := range map[string]func(desk){
		"scores": desk.scores, "from nothing": desk.fromNothing, "chains": desk.chains, "motivations": desk.motivations,
		"blind": desk.blind, "adjudication": desk.adjudication, "baseline": desk.baseline,
		"typing in a stale tab": desk.staleTab, "tab, then type": desk.tabThenType, "open answers": desk.openAnswers,
		"double clicks": desk.doubleClicks, "restoring": desk.restoring, "undo in two tabs": desk.undoInTwoTabs,
		"outage": desk.outage, "player after an outage": desk.playerAfterOutage, "node ids": desk.nodeIDs,
		"turning a score": desk.turning, "story so far": desk.storySoFar, "empty clip": desk.emptyClip,
		"a space is text": desk.leadingSpace, "reason for a rejection": desk.reason, "turning a rationale": desk.turningRationale,
		"undo under another tab's work": desk.undoUnderDependants, "answer to a removed label": desk.removedBase,
		"reload while typing": desk.reloadWhileTyping, "conflict in another clip": desk.conflictElsewhere,
		"a redraft under an open tab": desk.redrafted, "playing while typing": desk.playingWhileTyping,
		"hidden behaviours":               desk.hiddenBehaviours,
		"marked frame is the built frame": func(d desk) { proveFrames(d.t, d.Tab, "pal", "ntsc", "variable") },
	} {
		t.Run(name, func(t *testing.T) { test(desk{tab.For(t), t, build}) })
	}
}

// open starts ana's session, on drafts of a kind unless that is empty.
func (d desk) open(kind label.Kind, opts annotate.RateOptions) (page annotatetest.Client, out string) {
	if kind != "" {
		opts.Drafts = annotatetest.DraftsOf(d.t, kind, d.build)
	}
	ana := person(d.t, d.build, "ana")
	page, _ = rate(d.t, ana, opts)
	d.Visit(page.URL)
	d.Want(texts("h1"), "first")
	return page, ana.Out
}

// look waits until all is saved, and checks what must hold in every state.
func (d desk) look(state string) {
	d.t.Helper()
	d.Want(texts("#saved"), "Saved")
	d.Screenshot(state)
	if roles := d.Unnamed(); len(roles) > 0 {
		d.t.Errorf("%s: a screen reader has no name for %v", state, roles)
	}
	d.Want(`[document.body.scrollWidth > innerWidth, document.body.scrollHeight > innerHeight, document.title == "ran"]`, "false,false,false")
}

func (d desk) wantHeading(heading string) {
	d.t.Helper()
	d.Want(texts("#heading"), heading)
}

func (d desk) scores() {
	page, out := d.open(label.Pivots, annotate.RateOptions{})
	d.Type("e" + strings.Repeat(kb.Backspace, 5) + "yellow\r\r\r")
	d.wantHeading("Power: woman in yellow → man in apron")
	d.Type("5AE..me Twice.\r")
	d.look("scores")
	d.Want(`[".screen", ".line", "#labels", ".scale", "textarea"].every((part) =>
		document.querySelector(part).getBoundingClientRect().bottom < $("actions").getBoundingClientRect().bottom)`, "true")
	const want = `{"score":{"value":2,"at_sec":0.45,"cues":["A","G"],"rationale":"She points at the pan, and he follows. Twice."}}`
	if got := page.View("first").Answers[power].String(); got != want {
		d.t.Errorf("the score is %s, want %s", got, want)
	}

	d.Type("u")
	d.Want(`document.querySelector("textarea").value`, "She points at the pan, and he follows.")
	d.Type("\rx\r\r" + strings.Repeat(kb.ArrowDown, 4))
	d.Want(`document.querySelector("textarea").value`, annotatetest.Markup)
	d.Want(`ready?.player.media.readyState >= 2 && ready.view.id`, "second")
	d.Type("a")
	d.Want(texts("h1, #count"), "second|1 of 2 finished")
	d.Leave("location.reload()")
	d.Want(texts("h1"), "second")
	d.Visit(page.URL)
	d.Want("document.title", "second · Kitchens · benchcut annotate")

	d.Type("r")
	d.Type("A caption tells.")
	d.look("rejecting")
	d.Type("\r")
	d.Want(texts("#complete"), "Everything is finished and saved. You can close this tab.")
	d.look("finished")
	d.Type("?")
	d.look("keys")
	d.Type(kb.Escape + "g1\r")
	d.Want(texts("h1"), "first")
	d.Type("u")
	d.Want(texts("h1, #count"), "second|1 of 2 finished")
	d.ExpectFailures(page.URL + "api/clip?id=third")
	d.Visit(page.URL + "#third")
	d.Want(texts("#message, h1"), `second|The clip cannot be opened: this list has no clip called "third".`)

	if _, result := mergeFiles(d.t, out); *result.Drafts != (merge.Drafts{Checked: 12, Changed: 1, Rejected: 1, ChangedShare: 8.33}) {
		d.t.Errorf("the merge gives %s", result)
	}
}

func (d desk) fromNothing() {
	_, out := d.open("", annotate.RateOptions{})
	d.look("empty")
	d.Type("ichef\riboy\riboy\r")
	d.Want(texts("#fault"), `Not finished: two people of the cast are called "boy".`)
	d.look("three people")
	d.Type("x")
	d.wantHeading("Power: chef → boy")
	d.Type(strings.Repeat("4\r", 12))
	d.Want(texts("h1"), "second")
	if _, result := mergeFiles(d.t, out); result.Labels[label.Written] != 12 {
		d.t.Errorf("the merge gives %s", result)
	}

	_, out = d.open("", annotate.RateOptions{Pipeline: label.Chains})
	d.Type("cIt smokes\t\t\tIt is ruined\riWhat happens?\t\tone\t\ttwo\t\tthree\t\tfour\t\tfive\r")
	d.Want(texts("#fault"), "Not finished: choose the right option.")
	d.Type("C\r")
	d.Want(texts("h1"), "second")
	if _, result := mergeFiles(d.t, out); result.Labels[label.Written] != 1 {
		d.t.Errorf("the merge gives %s", result)
	}

	_, out = d.open("", annotate.RateOptions{Pipeline: label.Motivations})
	d.Type("iboy\t\truns\rAI\r")
	d.Want(texts("h1"), "second")
	if _, result := mergeFiles(d.t, out); result.Labels[label.Written] != 1 {
		d.t.Errorf("the merge gives %s", result)
	}
}

func (d desk) chains() {
	page, _ := d.open(label.Chains, annotate.RateOptions{})
	d.Want(`[".node", ".graph path"].map((part) => document.querySelectorAll(part).length)`, "4,3")
	d.Click(`[aria-label="Causes of s1"] button:last-child`)
	d.Want(texts("#fault")+`.includes("cycle")`, "true")
	d.Type("u")
	d.look("chain")
	d.Type("\rCe Really?\r")
	d.Want(texts(".node.lit small"), "n2 · belief|n3 · desire|n4 · event")
	d.look("question")
	d.Type("\rx")
	d.look("rejected question")
	answers := page.View("first").Answers
	if q := answers["question/q1"].Question; q.Answer != 2 || !strings.HasSuffix(q.Text, "pan? Really?") || !answers["question/q2"].Rejected {
		d.t.Errorf("the answers are %v", answers)
	}
}

func (d desk) motivations() {
	page, _ := d.open(label.Motivations, annotate.RateOptions{})
	d.Type("AX")
	d.look("behaviour")
	if story := d.Value(texts("#story")); !strings.Contains(story, "smokes") || strings.Contains(story, "eats") {
		d.t.Errorf("the story so far is %q", story)
	}
	d.Type("\r")
	d.Want("player.frame", "15")
	if b := page.View("first").Answers["behaviour/bA"].Behaviour; !b.Maslow[0].Applies || !b.Maslow[1].Applies || !b.Reiss[15].Applies {
		d.t.Errorf("the behaviour is %+v", b)
	}

	media := d.t.TempDir()
	releasetest.SSID(d.t, media)
	stories := releasetest.Multivation(d.t, releasetest.Stories())
	page, _ = rate(d.t, person(d.t, annotatetest.Build(d.t, stories, benchcut.BuildOptions{Media: []string{media}}), "ana"),
		annotate.RateOptions{Pipeline: label.Motivations})
	d.Visit(page.URL + "#7")
	d.Want(texts("#story")+`.includes("Kite scene 2.") && document.images[0].naturalWidth > 0`, "true")
	d.Type("i")
	d.look("story")
	d.Want("document.images.length", "1")
}

func (d desk) blind() {
	d.open(label.Pivots, annotate.RateOptions{Plan: rating.Plan{Blind: 1}})
	d.Type("a\r\r")
	d.wantHeading("Power: woman in white → man in apron")
	d.Want(`document.querySelectorAll("[aria-pressed=true], .mark").length + document.querySelector("textarea").value`, "0")
	d.look("blind")

	d.open(label.Chains, annotate.RateOptions{Plan: rating.Plan{Blind: 1}})
	d.Want(`document.querySelectorAll("[aria-pressed=true], .graph").length`, "0")
	d.look("blind question")
	d.Type("B\rA\r")
	d.Want(texts("h1"), "second")
}

func (d desk) adjudication() {
	files, cy := disagree(d.t, d.build), person(d.t, d.build, "cy")
	session, err := annotate.Adjudicate(cy, files, merge.Majority)
	if err != nil {
		d.t.Fatal(err)
	}
	d.Visit(annotatetest.Serve(d.t, session).URL)
	d.wantHeading("Power: woman in white → man in apron")
	d.Want(texts(".vote b")+`.split("|").sort()`, "+1,+2,0")
	d.look("adjudication")
	d.Type("ttt\r")
	d.Want(texts("#count"), "1 of 1 finished")
	if _, result := mergeFiles(d.t, append(files, cy.Out)...); result.Disputed != 0 || result.Labels[label.Confirmed] != 24 {
		d.t.Errorf("taking the draft gives %s", result)
	}
}

func (d desk) baseline() {
	dee := person(d.t, demoBuild(d.t), "dee")
	session, err := annotate.Baseline(person(d.t, dee.Build, "eve"), request.Options{Task: "2"})
	if err != nil {
		d.t.Fatal(err)
	}
	d.Visit(annotatetest.Serve(d.t, session).URL)
	d.Want(texts("figcaption")+`.split("|", 6)`, "Option A,Option B,Option C,Option D,Option E,Context 1")
	d.look("key frames")

	session, err = annotate.Baseline(dee, request.Options{Task: "3"})
	if err != nil {
		d.t.Fatal(err)
	}
	d.Visit(annotatetest.Serve(d.t, session).URL)
	d.wantHeading("Answer")
	d.Want(texts("figcaption"), "")
	d.Type("A\r")
	d.Want(texts("#fault"), "Not finished: choose 2 options.")
	d.Type("CB")
	d.Want(`[...document.images].every((image) => image.naturalWidth) && document.images.length > 0`, "true")
	d.look("baseline")
	d.Type("\r")
	d.Want("view.number", "2")
	file, err := prediction.Read(dee.Out, nil)
	if err != nil {
		d.t.Fatal(err)
	}
	if answer := file.Sets[0].Records[0]; fmt.Sprint(answer.Unshuffled(answer.Pred)) != "[B C]" {
		d.t.Errorf("the predictions are %s", testenv.ReadFile(d.t, dee.Out))
	}
}

func demoBuild(t *testing.T) *manifest.Build {
	bench, media := filepath.Join(t.TempDir(), "demo"), t.TempDir()
	if err := os.CopyFS(bench, data.Demo()); err != nil {
		t.Fatal(err)
	}
	testenv.Video{Seconds: 30, Rate: "2"}.Make(t, filepath.Join(media, "demoKitchen.mp4"))
	return annotatetest.Build(t, bench, benchcut.BuildOptions{Frames: 8, NoClips: true, Media: []string{media}})
}
