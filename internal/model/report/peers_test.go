//go:build peers

package report

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestLaTeXCompiles(t *testing.T) {
	paths := []string{predictions(t, hostile, tenths(5), clips, nil), predictions(t, "[b]", tenths(5), 70, nil)}
	for i := range 9 { // their pairs need several tables
		paths = append(paths, predictions(t, fmt.Sprint("model-", i), tenths(i), clips, nil))
	}
	paths = append(paths, predictions(t, "model-8", tenths(2), clips, func(r *prediction.Run) { r.NoVideo = true }))
	source := text(t, made(t, sourceAndDimension, paths...), LaTeX)
	t.Chdir(t.TempDir())
	testenv.WriteFile(t, "report.tex", source)
	testenv.WriteFile(t, "paper.tex", `\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}
\begin{document}Before.\input{report}\typeout{The paper goes on}\end{document}`)
	for name, want := range map[string]string{"report": "Output written", "paper": "The paper goes on"} {
		log := string(testenv.Run(t, "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", name))
		if testenv.Contains(t, log, want); strings.Contains(log, "Float too large") {
			t.Errorf("a table of %s does not fit its page", name)
		}
	}
}

func TestPageInABrowser(t *testing.T) {
	build, err := manifest.Open(modeltest.Build(t, 160, 90))
	if err != nil {
		t.Fatal(err)
	}
	const markup = `</script><img src=x onerror="document.title='taken'">`
	server := modeltest.Answering(t, func(m standin.Message) string {
		if len(m.Frames) == 13 {
			return markup + " ###B###"
		}
		return "###1###"
	})
	dir := t.TempDir()
	var paths []string
	for i, asked := range []request.Options{{Task: "1"}, {Task: "1", NoVideo: true}, {Task: "2", Circular: true}} {
		asked.Model = markup
		plan, err := request.PlanOne(build, asked)
		if paths = append(paths, filepath.Join(dir, fmt.Sprint(i, ".jsonl"))); err == nil {
			_, err = eval.Run(t.Context(), eval.Job{Plan: plan, Output: paths[i]}, eval.Options{BaseURL: server.URL})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	r := made(t, Options{Out: filepath.Join(dir, "report.html"), By: []string{"dimension"}}, paths...)
	tab := browsertest.Start(t, 1200, 900)
	tab.Open(testenv.WriteFile(t, filepath.Join(dir, "report.html"), text(t, r, HTML)), "")

	tab.Want(`document.querySelectorAll("#task-0 svg.plot").length`, "3")
	tab.Want(`document.querySelector("#task-0 tbody th").innerText`, markup)
	// The model always says 1, so all 24 answers are in that column of the matrix.
	tab.Want(`[...document.querySelector(".matrix").rows].slice(1).reduce((n, row) => n + Number(row.cells[4].innerText), 0)`, "24")
	testenv.Contains(t, tab.Value(browsertest.Texts("#methods p")), "garden_withheld (withheld)")

	tab.Click(`#task-0 button[data-column="dimension=P"]`)
	tab.Want(browsertest.Texts("#count"), "4 of 4 items")
	tab.Click(".item:nth-child(2) summary")
	tab.Want(browsertest.Texts(".item[open] summary span"), "right|kitchen_0_30s__chef__apprentice__P|answer 1|gold 1")
	tab.Want(`[...document.querySelectorAll(".saw img")].filter((image) => image.naturalWidth === 160).length`, "8")
	testenv.Contains(t, tab.Value(browsertest.Texts(".saw pre")), modeltest.Speech)
	if got := numbered.Read(tab.Picture(".saw a:nth-of-type(2) img")); got != 66 {
		t.Errorf("the second still shows frame %d, want 66", got)
	}
	tab.Value(`document.getElementById("filter").focus()`)
	tab.Type("u")
	tab.Want(browsertest.Texts("#count"), "0 of 4 items")
	tab.Click("#close")

	tab.Click(`#task-1 button[data-column="all"]`)
	tab.Want(browsertest.Texts("#count"), "6 of 6 items")
	tab.Click(".item summary")
	tab.Want(`document.querySelectorAll(".said").length`, "5")
	tab.Want(`document.querySelector(".said").innerText`, markup+" ###B###")
	tab.Want(`document.title.startsWith("Results on")`, "true")
}
