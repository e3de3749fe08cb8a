package draft

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/test/drafttest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestEachStageOfChainsDropsWhatItShould(t *testing.T) {
	rightLetter := regexp.MustCompile(`([A-E])\. The right one`)
	tr := newTrial(t, "chains", func(c drafttest.Call) drafttest.Response {
		r := drafttest.Good(c)
		switch c.Stage {
		case "correct":
			r.Text = strings.Replace(r.Text, `"keep"}}`, `"redundant"}}`, 1)
		case "questions":
			if strings.Contains(c.Text, "Ask why") {
				r.Text = strings.Replace(r.Text, "What is", "Why is", 1)
			}
		case "verify":
			r.Text = strings.Replace(r.Text, `"supported"`, `"unsupported"`, 1)
			r.Text = strings.Replace(r.Text, `"c1_s1_how":{"confidence":0.9`, `"c1_s1_how":{"confidence":0.3`, 1)
		case "filter":
			if r.Text = "I cannot tell."; strings.Contains(c.Text, "Why is") {
				r.Text = `{"answer":"` + rightLetter.FindStringSubmatch(c.Text)[1] + `"}`
			}
		}
		return r
	})
	tr.Texts = t.TempDir()
	testenv.WriteFile(t, filepath.Join(tr.Texts, "kitchen.txt"), "She has waited for him all day.")
	tr.Reviewer, tr.Filter = Model{"viewer", tr.Drafter.Client}, Model{"strong", tr.Drafter.Client}
	s := tr.run()
	tr.wantCount(s, "correct", 1, 1)
	tr.wantCount(s, "questions", 7, 0)
	tr.wantCount(s, "verify", 5, 2)
	tr.wantCount(s, "filter", 3, 2)
	for _, call := range tr.endpoint.Take() {
		model := map[string]string{"verify": "viewer", "filter": "strong"}[call.Stage]
		if model == "" {
			model = "writer"
			testenv.Contains(t, call.Text, "She has waited for him all day.", "[8 to 10 s] Who is at the door?")
		}
		if call.Model != model || (len(call.Images) == 4) == (model == "writer") {
			t.Errorf("stage %s asked %s with %d images", call.Stage, call.Model, len(call.Images))
		}
	}
	var kept []string
	for _, q := range tr.drafts().Clips[0].Questions {
		kept = append(kept, q.ID+" "+string(q.Type))
		if p := q.Provenance; p.Model != "writer" || p.Reviews[0].Model != "viewer" || *q.Confidence != 0.9 {
			t.Errorf("got %+v", q)
		}
	}
	if !slices.Equal(kept, []string{"c1_n2 MSE", "c1_n3 EU", "c1_s2_how CH/W"}) {
		t.Errorf("kept %q", kept)
	}
}

func TestCodeSpreadsTheRightOptionsEvenly(t *testing.T) {
	tr := newTrial(t, "chains", drafttest.Good)
	tr.build = drafttest.Crowd(t, tr.build, 5)
	tr.run()
	var right [label.OptionCount]int
	for _, clip := range tr.drafts().Clips {
		for _, q := range clip.Questions {
			right[q.Answer]++
			kinds := map[string]int{}
			for _, option := range q.Options {
				kinds[option.Distractor]++
			}
			if q.Options[q.Answer].Text != "The right one" || kinds[label.Absent] != 2 || kinds[label.NotCause] != 2 {
				t.Fatalf("got %+v", q)
			}
		}
	}
	if right != [...]int{14, 14, 14, 14, 14} {
		t.Errorf("the positions are right %v times", right)
	}
}

func TestAClipWithNoTextIsSetAsideUnasked(t *testing.T) {
	tr := newTrial(t, "chains", drafttest.Good)
	tr.build.Lock.Clips[0].Transcript = nil
	tr.wantCount(tr.run(), "align", 0, 1)
	tr.wantCalls(nil)
}
