package merge_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// corrected has drafts in whose file a person has turned one of the model's 12 scores.
func corrected(t *testing.T) *study {
	s := newStudy(t, label.Pivots)
	clip := &s.set.Clips[0]
	s.set.History.Drafted = label.Drafted{
		Clips: map[string]string{clip.ID: "-"}, Labels: map[string]label.Digests{clip.ID: clip.Digests()},
	}
	clip.Pairs[0].Scores["P"].Value = new(-2)
	annotatetest.Write(t, s.drafts, s.set)
	s.draft = label.NewDraft(*clip).Sheet
	return s
}

func TestADraftCorrectedByHandIsReleasedAsChanged(t *testing.T) {
	s := corrected(t)
	s.files = []string{s.drafts}
	result, _, text := s.merge()
	if want := map[label.Status]int{label.Changed: 1, label.ModelLabelled: 11}; !maps.Equal(result.Labels, want) {
		t.Errorf("got %v, want %v", result.Labels, want)
	}
	testenv.Contains(t, text, "person-changed; drafted by stand-in")
}

// The raters' files hold the draft as an earlier release did, with no mark on the correction.
func TestRatersWhoKeepACorrectionDoNotConfirmTheModel(t *testing.T) {
	s := corrected(t).rate(nil, nil)
	s.files = append(s.files, s.drafts)
	for range 2 {
		result, _, _ := s.merge()
		if want := map[label.Status]int{label.Changed: 1, label.Confirmed: 11}; !maps.Equal(result.Labels, want) {
			t.Errorf("got %v, want %v", result.Labels, want)
		}
		if result.Drafts.Checked != 11 || result.Assisted.Compared != 22 {
			t.Errorf("the model's drafts count as %+v, with %d ratings", result.Drafts, result.Assisted.Compared)
		}
		slices.Reverse(s.files)
	}
}

func TestACorrectionMadeBetweenTwoRatersIsMerged(t *testing.T) {
	s, later := newStudy(t, label.Pivots).rate(nil, nil), corrected(t)
	var err error
	if s.set, err = label.Read(later.drafts); err != nil {
		t.Fatal(err)
	}
	s.draft = later.draft
	result, _, _ := s.rate(nil).merge()
	if want := map[label.Status]int{label.Confirmed: 12}; !maps.Equal(result.Labels, want) || len(result.LeftOut) > 0 {
		t.Errorf("where most kept the model's score, got %v without %v", result.Labels, result.LeftOut)
	}
	if testenv.Contains(t, strings.Join(result.Notes, "\n"), "in the drafts is not used"); result.Drafts.Checked != 12 {
		t.Errorf("the drafts count as %+v", result.Drafts)
	}
	if result, _, _ = s.rate(nil, nil).merge(); result.Labels[label.Changed] != 1 {
		t.Errorf("where most kept the correction, got %v", result.Labels)
	}
}

func TestAnOutvotedRejectionIsNamed(t *testing.T) {
	result, _, text := newStudy(t, label.Pivots).rate(nil, nil, label.Sheet{label.WholeClip: rejected}).merge()
	testenv.Contains(t, strings.Join(result.Notes, "\n"), "kitchen is released, though", rejected.Reason)
	if strings.Contains(text, rejected.Reason) {
		t.Error("the release has the reason")
	}
}
