//go:build peers

package review_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/browsertest"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestEveryAnswerTypeInChromium(t *testing.T) {
	out := modeltest.AnswerTypes(t).Dir
	reviewPage(t, out)
	tab := browsertest.Start(t, 1280, 800)
	tab.Open(filepath.Join(out, "review.html"), "c0")
	tab.Want(`document.querySelectorAll(".item").length`, "10")
	tab.Want(browsertest.Texts(".answer"), "")
	tab.Type("a")
	tab.Want(browsertest.Texts(".options .gold b"), "B|Caption B|A|C")
	answers := strings.Join(strings.Fields(tab.Value(browsertest.Texts(".answer"))), " ")
	testenv.Contains(t, answers,
		"Answer B 2.25 s to 6.25 s|", "|Answer Caption B Evidence 2.25 s to 6.25 s 7 s to 9 s|", "|Answer A, C|",
		"|Answer 2.25 s to 6.25 s|", "|Answer 1 s to 3 s 6 s to 8 s|", "|Answer yes|", "|Answer 12.5|",
		"|References a cook stirs the soup a cook stirs the soup slowly|")
	tab.Want(`document.querySelector(".extent i").style.cssText`, "left: 22.5%; width: 40%;")
	tab.Click(".span button:last-child")
	tab.Screenshot("answer types")
	wantFrame(t, tab, 31)
}
