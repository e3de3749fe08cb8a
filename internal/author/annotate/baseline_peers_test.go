//go:build peers

package annotate_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/modeltest"
)

const fieldText = `document.querySelector("textarea").value`

func TestAnswerTypesInChromium(t *testing.T) {
	tab, build := browsertest.Start(t, 1280, 620), modeltest.AnswerTypes(t)
	for name, test := range map[string]func(desk){
		"typed span": desk.typedSpan, "marked spans": desk.markedSpans, "choice with span": desk.choiceWithSpan,
		"mixed": desk.mixed, "one key or a sentence": desk.simpleAnswers,
	} {
		t.Run(name, func(t *testing.T) { test(desk{tab.For(t), t, build}) })
	}
}

func (d desk) take(opts request.Options) annotatetest.Client {
	page, _ := baseline(d.t, person(d.t, d.build, "dee"), opts)
	d.Visit(page.URL)
	d.wantHeading("Answer")
	return page
}

func (d desk) wantReply(page annotatetest.Client, number, want string) {
	d.t.Helper()
	if got := strings.Join(d.saved(page, number)[onlyItem].Reply, "|"); got != want {
		d.t.Errorf("answer %s is %q, want %q", number, got, want)
	}
}

func (d desk) typedSpan() {
	page := d.take(request.Options{Task: "span"})
	d.Want(texts(".system"), "System message\nWatch <b>closely</b>.")
	d.Want(texts("figcaption > span"), "[1.667 s]|[5 s]|[8.333 s]")
	d.Want(`[document.querySelector("audio").duration > 9, [...document.images].every((i) => i.naturalWidth)]`, "true,true")
	d.Type("5 - 3\r")
	d.Want(texts("#fault, #saved"), "Not saved|Not saved: a span must end after it starts.")
	d.Screenshot("span refused")
	d.Type(kb.Escape + "n")
	d.Want(texts("#unsaved"), "What you typed for question 1 cannot be read, and is not saved.")
	d.Type(kb.Escape + "p")
	d.Want("[view.number, "+fieldText+"]", "1,5 - 3")
	d.Type(kb.Backspace + "0:07.50\r")
	d.Want("view.number", "2")
	d.wantReply(page, "1", "5-7.5")

	d.Click(`[aria-label="Start at 1.667 s"]`)
	d.Click(`[aria-label="End at 8.333 s"]`)
	d.Want(fieldText, "1.667 - 8.333")
	d.wantReply(page, "2", "1.667-8.333")
	d.look("span")
}

func (d desk) markedSpans() {
	page := d.take(request.Options{Task: "spans", WithVideo: true})
	mark := func(moves, frame, key string) {
		d.Type(moves)
		d.Want(`[player.screen.dataset.frame, player.covered]`, frame+",true")
		d.Type(key)
	}
	mark(kb.ArrowRight, "5", "s")
	mark(kb.ArrowRight+".", "11", "f")
	if got := numbered.Read(d.Picture(".screen")); got != 11 {
		d.t.Errorf("the player shows frame %d, want 11", got)
	}
	mark(".", "12", "s")
	d.Want(fieldText, "1.1 - 2.3, 2.5 - ")
	mark("..", "14", "f")
	d.wantReply(page, "1", "1.1-2.3|2.5-2.9")
	d.Want(`document.querySelectorAll(".mark").length`, "0")
	d.look("marked spans")
	d.Type("u")
	d.wantReply(page, "1", "1.1-2.3")
}

func (d desk) choiceWithSpan() {
	page := d.take(request.Options{Task: "grounded"})
	d.Type("B\r")
	d.Want(texts("#fault"), "Not finished: give the span that shows it.")
	d.Type("e2 to 4\rA")
	d.wantReply(page, "1", "A|2-4")
	d.look("choice with span")
	d.Type("\r")
	d.Want("view.number", "2")
}

func (d desk) mixed() {
	page := d.take(request.Options{Task: "mixed"})
	d.Type("1,5\r")
	d.Want(texts("#fault")+`.endsWith("as in 1250.5. The saved answer is 1.")`, "true")
	d.Type(kb.Backspace + kb.Backspace + ".50\r")
	d.Want("view.number", "2")
	d.Type("-3\r")
	d.Want("[view.number, typing]", "3,false")
	d.Type("B\r")
	d.Want("view.number", "4")
	for number, want := range map[string]string{"1": "1.5", "2": "-3", "3": "B"} {
		d.wantReply(page, number, want)
	}
}

func (d desk) simpleAnswers() {
	for task, c := range map[string]struct{ keys, reply, chip string }{
		"yes_no": {"2", "no", "no"}, "labelled": {"B", "B", "Caption B"}, "choices": {"AC", "A|C", "A, C"},
		"caption": {"Soup, 1-2 pans.", "Soup, 1-2 pans.", "Answer"},
	} {
		page := d.take(request.Options{Task: task})
		d.Type(c.keys)
		d.wantReply(page, "1", c.reply)
		d.Want(texts("#labels button"), c.chip)
		d.look(task)
	}
}
