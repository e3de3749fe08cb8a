package annotate_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestARulingHoldsUntilTheRatersDecideAnew(t *testing.T) {
	const valence = label.Key("score/1/2/V")
	build := buildClips(t)
	files, cy := disagree(t, build), person(t, build, "cy")
	adjudicate := func(work func(annotatetest.Client)) {
		session, err := annotate.Adjudicate(cy, files, merge.Majority)
		if err != nil {
			t.Fatal(err)
		}
		work(annotatetest.Serve(t, session))
		if err := session.Close(); err != nil {
			t.Fatal(err)
		}
	}
	want := func(when string, key label.Key, value int) {
		in, err := merge.Read(append(slices.Clone(files), cy.Out))
		if err != nil {
			t.Fatal(err)
		}
		if got := in.Decide("first", merge.Majority).Sheet[key]; got.Score == nil || *got.Score.Value != value {
			t.Errorf("%s, %s is %s, want %d", when, key, got, value)
		}
	}
	adjudicate(func(page annotatetest.Client) { page.Save("first", label.Sheet{power: score(-1), valence: score(-2)}) })
	want("in dispute", power, -1)
	want("overruled", valence, -2)

	agrees := `{"clip":"first","answers":{"score/1/2/P":{"score":{"value":0}}}}` + "\n"
	testenv.WriteFile(t, files[1], testenv.ReadFile(t, files[1])+agrees)
	want("once the raters agree", power, 0)
	want("with the raters unchanged", valence, -2)

	adjudicate(func(page annotatetest.Client) {
		view := page.View("first")
		earlier := view.Votes[power][len(view.Votes[power])-1]
		if len(view.Answers) != 1 || view.Disputed == nil || earlier.Answer.String() != score(-1).String() {
			t.Errorf("the adjudicator sees the rulings %v, and the answers %v", view.Answers, view.Votes[power])
		}
		page.Save("first", label.Sheet{power: earlier.Answer})
	})
	want("ruled again", power, -1)
}

func TestARejectedStorysPicturesLeaveTheRelease(t *testing.T) {
	build := buildClips(t)
	drafts := annotatetest.DraftsOf(t, label.Motivations, build)
	ana := person(t, build, "ana")
	page, _ := rate(t, ana, annotate.RateOptions{Drafts: drafts})
	page.Save("first", label.Sheet{label.WholeClip: {Rejected: true, Reason: "no consent"}})
	for _, recorded := range []bool{true, false} {
		out, _ := mergeFiles(t, drafts)
		if !recorded {
			for _, folder := range []string{".", "data", "data/images"} {
				if err := os.Remove(filepath.Join(out, folder, output.LedgerName)); err != nil {
					t.Fatal(err)
				}
			}
		}
		in, err := merge.Read([]string{drafts, ana.Out})
		if err == nil {
			_, err = in.Write(t.Context(), merge.Options{Out: out, Rule: merge.Majority})
		}
		images, _ := filepath.Glob(filepath.Join(out, "data", "images", "story*"))
		if err != nil || len(images) != 2 {
			t.Errorf("the pictures are %s: %v", strings.Join(images, ", "), err)
		}
	}
}
