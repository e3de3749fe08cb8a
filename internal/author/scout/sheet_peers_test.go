//go:build peers

package scout

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestSheetSavesTheListWithoutTheStruckRows(t *testing.T) {
	o := options(t, putRecording(t, filepath.Join(t.TempDir(), `a "talk", <b>.mp4`)))
	result := run(t, o)
	tab := browsertest.Start(t, 1400, 800)
	tab.Open(result.Sheet, "")
	tab.Want(`[...document.images].filter(i => i.naturalWidth === 240).length`, "12")
	tab.Click("label:nth-child(2) img")
	tab.Want(browsertest.Texts("output"), "2 of 3 kept")
	tab.Value(`URL.createObjectURL = blob => { window.saved = blob; return "#"; }, ""`)
	tab.Click("button")
	lines := strings.SplitAfter(testenv.ReadFile(t, o.Out), "\n")
	if got, want := browsertest.Await[string](tab, "window.saved.text()"), lines[0]+lines[1]+lines[3]; got != want {
		t.Errorf("saved %q, want %q", got, want)
	}
}
