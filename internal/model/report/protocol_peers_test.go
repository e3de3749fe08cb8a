//go:build peers

package report

import (
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestProtocolsInABrowserAndInLaTeX(t *testing.T) {
	b, dir := bench{t, modeltest.AnswerTypes(t)}, t.TempDir()
	own := of("span", "own")
	own.System = "Be brief."
	r := made(t, Options{Out: filepath.Join(dir, "report.html")}, append(b.judgedRuns(),
		b.ask(of("caption", "m"), captions...),
		b.ask(of("grounded", "m"), "B, 3 - 4", "B", "A, 3 - 4", "B, 3 - 4"),
		b.ask(of("labelled", "m"), "Caption B", "Caption B", "Caption B", "Caption A"),
		b.ask(of("span", "m"), spanReplies...), b.ask(own, spanReplies...),
		b.ask(of("spans", "m"), "[[6, 8], [0, 2]]", "[[1, 3]]", "[[4, 5]]", "[[4, 5]]"))...)
	tab, texts := browsertest.Start(t, 1400, 900), browsertest.Texts
	tab.Open(filepath.Join(dir, "report.html"), "task-2")
	tab.Want(`[...document.querySelectorAll('#task-2 svg[aria-label^="judge_score"] > text')].map((tick) => tick.textContent)`,
		"0,1,2,3,4,5")
	tab.Screenshot("report judged")
	open := func(section, metric string) {
		tab.Value(`document.getElementById("panel").close()`)
		tab.Click("#task-" + section + ` button[data-metric="` + metric + `"]`)
		tab.Want(`document.querySelectorAll(".item").length`, "4")
	}
	const firsts = ".item summary > span:first-child"

	open("0", "cider")
	tab.Want(texts(firsts), "q0|q1|q2|q3")
	tab.Want(`[...filter.options].map((option) => option.disabled)`, "false,true,true,false")
	tab.Click(".item summary")
	tab.Want(texts(".references"), "a cook stirs the soup\na cook stirs the soup slowly")

	open("1", "acc_gqa")
	tab.Want(texts(".item summary > .pred"), "answer B, 3–4 s|answer B|answer A, 3–4 s|answer B, 3–4 s")
	tab.Want(`document.querySelectorAll("rect.pred").length`, "3")

	open("2", "judge_score")
	tab.Want(texts(firsts), "5 of 5|5 of 5|5 of 5|2 of 5")

	open("3", "accuracy")
	tab.Want(texts(".item:last-child summary span"), "wrong|q3|answer Caption A|gold Caption B")

	open("4", "miou")
	tab.Want(texts(firsts), "right|0.5 of 1|wrong|wrong")
	tab.Want(`[...document.querySelectorAll(".item:nth-child(n+2) rect.pred, .item:first-child rect.gold")]
		.map((bar) => bar.getAttribute("x") + "+" + bar.getAttribute("width"))`, "22.5%+40%,22.5%+20%,70%+30%")
	tab.Click(".item:nth-child(2) summary")
	tab.Want(texts(".saw .system pre"), "Watch <b>closely</b>.")
	tab.Screenshot("report span")

	open(`4 article:last-of-type`, "miou")
	tab.Click(".item summary")
	tab.Want(texts(".saw .system pre"), "(The run had a system message of its own, whose text is not stored.)")

	open("5", "map")
	tab.Want(`[...document.querySelectorAll(".item:first-child rect")].map((bar) => bar.classList.value)`, "gold,gold,pred later,pred")

	t.Chdir(dir)
	testenv.WriteFile(t, "report.tex", text(t, r, LaTeX))
	testenv.Contains(t, string(testenv.Run(t, "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "report")), "Output written")
}
