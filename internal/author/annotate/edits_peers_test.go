//go:build peers

package annotate_test

import (
	"strings"

	"github.com/chromedp/chromedp/kb"

	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// reload shows that something lasts without this tab's memory.
func (d desk) reload(page annotatetest.Client) {
	d.t.Helper()
	d.saved(page, "first")
	d.Visit(page.URL + "#first")
	d.Want(texts("h1"), "first")
}

func (d desk) restoring() {
	page, out := d.open(label.Chains, annotate.RateOptions{})
	d.Type("\rCe Really?\r")
	edited := d.saved(page, "first")["question/q1"].String()
	d.Type("xUnclear\r")
	d.reload(page)
	d.Type(kb.ArrowUp + "x")
	if got := d.saved(page, "first")["question/q1"].String(); got != edited {
		d.t.Errorf("the question was %s, and is restored as %s", edited, got)
	}

	d.Type("cIt smokes\tIt is ruined\riWhat?\tone\ttwo\tthree\t-5\t5\rC")
	added := d.saved(page, "first")
	d.Type(kb.ArrowUp + "x\r")
	d.reload(page)
	if _, result := mergeFiles(d.t, out); result.Labels[label.Written] != 0 {
		d.t.Errorf("with the added chain rejected, the merge gives %s", result)
	}
	d.Click("#labels .rejected")
	d.Type("x")
	for key, answer := range d.saved(page, "first") {
		if answer.String() != added[key].String() {
			d.t.Errorf("%s was %s, and is %s", key, added[key], answer)
		}
	}
	d.Want(texts("#labels .given"), "Graph|3 EU")
}

func (d desk) undoInTwoTabs() {
	page, _ := d.open(label.Pivots, annotate.RateOptions{})
	other := d.beside(page)
	d.Type("a")
	d.Want(texts("h1"), "second")
	other.reload(page)
	other.Type("e, left\r")
	other.saved(page, "first")
	browsertest.Await[bool](d.Tab, "refresh().then(() => true)") // as when the tab gets the focus
	d.Type("u")
	d.Want(texts("#message"), "Undo skipped 1 label that another tab has changed since.")
	if answers := d.saved(page, "first"); len(answers) != 1 || answers["person/1"].Name != "woman in white, left" {
		d.t.Errorf("the answers are %v", answers)
	}
}

// stale makes this tab one that never loses the focus, and so does not see another's changes.
func (d desk) stale(page annotatetest.Client) {
	d.ExpectFailures(page.URL + "api/save")
	d.Value(`removeEventListener("focus", refresh)`)
}

func (d desk) undoUnderDependants() {
	for _, c := range []struct {
		kind                   label.Kind
		add, pick, work, named string
	}{
		{label.Chains, "c", "#labels .group:last-child button", "iWhy?\r", "Chain 2"},
		{label.Chains, "c", "#labels .group:last-child button", "iWhy?\rx\r", "Chain 2"},
		{label.Pivots, "i", "#labels .group:last-child button", "5", "(no name)"},
	} {
		page, _ := d.open(c.kind, annotate.RateOptions{})
		d.stale(page)
		d.Type(c.add + kb.Escape)
		d.saved(page, "first")
		other := d.beside(page)
		other.Click(c.pick)
		other.Type(c.work)
		other.wantAnswers(page, 2, 0)
		d.Type("u")
		d.Want(texts("#message"), "Your change to “"+c.named+"” in first was not saved: "+
			"another tab has added answers that depend on it. The page shows what is saved.")
		d.wantAnswers(page, 2, 0)
		d.Want("Object.keys(view.answers).length", "2")
	}
}

func (d desk) removedBase() {
	page, _ := d.open(label.Pivots, annotate.RateOptions{})
	d.Type("i" + kb.Escape)
	d.saved(page, "first")
	other := d.beside(page)
	other.stale(page)
	d.Type("u")
	d.wantAnswers(page, 0, 0)
	other.Click("#labels .group:last-child button")
	other.Type("5")
	other.Want(texts("#message")+`.includes("another tab has removed the person")`, "true")
	other.wantAnswers(page, 0, 0)
}

func (d desk) conflictElsewhere() {
	start, page, stop := d.openStoppable()
	d.stale(page)
	d.Type("\r\r")
	d.saved(page, "first")
	d.Want("ready?.view.id", "second")
	page.Save("first", label.Sheet{power: score(0)}) // as another tab would
	stop()
	d.Type("5n")
	d.Want(texts("h1"), "second")
	start()
	d.Want(texts("#message"), "Your change to “Power: woman in white → man in apron” in first was not saved: "+
		"another tab has changed this label. The page shows what is saved.")
}

func (d desk) nodeIDs() {
	page, _ := d.open(label.Chains, annotate.RateOptions{})
	d.Click(`[aria-label="Remove n1"]`)
	d.Type("NA rare event\rS")
	chain := d.saved(page, "first")["chain/c1"].Chain
	if node := chain.Nodes[3]; node.ID != "n5" || node.Text != "A rare event" || chain.Subchains[1].ID != "s3" {
		d.t.Errorf("the chain is %+v", chain)
	}
}

func (d desk) turning() {
	page, _ := d.open(label.Pivots, annotate.RateOptions{})
	d.Type("\r\r")
	for _, step := range [][2]string{
		{"1", `{"score":{"value":-2}}`},
		{"4", page.View("first").Offered[power].String()},
		{"Ae" + strings.Repeat(kb.Backspace, 38) + "He leads.\r2", `{"score":{"value":-1,"cues":["A"],"rationale":"He leads."}}`},
		{"3", `{"score":{"value":0,"cues":["A"],"rationale":"He leads."}}`},
	} {
		d.Type(step[0])
		if got := d.saved(page, "first")[power].String(); got != step[1] {
			d.t.Errorf("after %q, the score is %s, want %s", step[0], got, step[1])
		}
	}
}

func (d desk) turningRationale() {
	for _, edit := range []string{strings.Repeat(kb.ArrowLeft, 12) + "s", " and I agree", strings.Repeat(kb.Backspace, 17)} {
		page, _ := d.open(label.Pivots, annotate.RateOptions{})
		d.Type("\r\re" + edit + "\r")
		edited := d.saved(page, "first")[power].String()
		d.reload(page)
		d.Type(kb.ArrowUp + "1")
		d.Want(texts("#message"), "The rationale for +1 is removed. Undo brings it back.")
		if got := d.saved(page, "first")[power].String(); got != score(-2).String() {
			d.t.Errorf("%s is turned into %s", edited, got)
		}
		d.Type("u")
		if got := d.saved(page, "first")[power].String(); got != edited {
			d.t.Errorf("%s comes back as %s", edited, got)
		}
	}
	d.Type("1eHe leads.\r5")
	d.Want(texts("#message"), "Your rationale was written for −2. Check that it fits +2.")
	d.Want("labelOf(selected).score.rationale", "He leads.")
	d.Want(texts("#saved"), "Saved")
}

func (d desk) storySoFar() {
	drafts := annotatetest.DraftsOf(d.t, label.Motivations, d.build)
	testenv.WriteFile(d.t, drafts, strings.NewReplacer(
		`"man in apron","behaviour":"eats`, `"inspector","behaviour":"eats`, `"at_sec":0.5`, `"at_sec":0.75`,
		`"at_sec":1.5`, `"at_sec":2.25`).Replace(testenv.ReadFile(d.t, drafts)))
	page, _ := rate(d.t, person(d.t, d.build, "ana"), annotate.RateOptions{Drafts: drafts})
	d.Visit(page.URL)
	d.Want(texts(".line span"), "Mind the saffron.")
	const tells = `/inspector|eats|meant to smoke/.test(document.body.outerHTML)`
	d.Want(tells, "false")
	d.Type(kb.ArrowRight + kb.ArrowRight + "...")
	d.Want("player.frame", "14")
	d.Type(kb.ArrowLeft + " ")
	d.Want("[player.playing, player.frame]", "false,14")
	d.Type("x\r")
	d.Want(tells, "false")
	d.Type("xrBlurred\r")
	d.Want(texts("h1"), "second")
	d.Type("p")
	d.Want(texts("h1, #heading"), "first|The whole clip")
	d.Want(tells, "false")
	d.Type("r" + kb.ArrowDown + strings.Repeat(kb.ArrowRight, 3))
	d.Want("["+tells+", player.frame]", "true,29")
}

func (d desk) emptyClip() {
	page, _ := d.open(label.Pivots, annotate.RateOptions{})
	d.Type("\rx\r\r")
	d.Want(texts("h1, #count, #message"), "first|0 of 2 finished|This clip has no labels left. Add one, or reject the clip.")
	d.Type("rOnly one person\r")
	d.Want(texts("h1, #count"), "second|1 of 2 finished")
	d.saved(page, "first")
}

func (d desk) hiddenBehaviours() {
	page, _ := d.open(label.Motivations, annotate.RateOptions{})
	d.Type("a")
	d.wantHeading("man in apron: eats the rest")
	d.wantAnswers(page, 1, 0)
}
