package merge_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

const powerItem = "kitchen__woman_in_white__man_in_apron__P"

var judge = rating.Header{Rater: "judge", Adjudicates: true}

func printed(t *testing.T, r *merge.Result) string {
	var text strings.Builder
	if err := r.Print(&text); err != nil {
		t.Fatal(err)
	}
	return text.String() + strings.Join(r.Notes, "\n")
}

func provenanceOf(item release.Item) string {
	for _, note := range item.Notes {
		if note.Label == release.ProvenanceNote {
			return note.Text
		}
	}
	return ""
}

func TestBlindScoresArePersonWritten(t *testing.T) {
	r, items, _ := releasedStudy(t).merge()
	if want := map[label.Status]int{label.Confirmed: 11, label.Changed: 1, label.Written: 12}; !reflect.DeepEqual(r.Labels, want) {
		t.Errorf("the labels are %v, want %v", r.Labels, want)
	}
	if want := (merge.Drafts{Checked: 12, Changed: 1, ChangedShare: 8.33}); *r.Drafts != want {
		t.Errorf("the drafts are %+v, want %+v", r.Drafts, want)
	}
	if got := provenanceOf(items["second__woman_in_white__man_in_apron__P"]); got != "person-written; rated by rater-1, rater-2" {
		t.Errorf("a blind score that equals the draft's is %q", got)
	}
}

func TestARulingOnABlindScoreIsTheModelsOnlyIfItTakesTheDraft(t *testing.T) {
	draft := newStudy(t, label.Pivots).draft[power]
	for want, ruling := range map[label.Status]label.Answer{label.Written: score(1), label.Confirmed: draft} {
		s := newStudy(t, label.Pivots)
		s.write(rating.Header{Rater: "a"}, true, label.Sheet{power: score(0)})
		s.write(rating.Header{Rater: "b"}, true, label.Sheet{power: score(2)})
		s.write(judge, false, label.Sheet{power: ruling})
		if r, _, text := s.merge(); r.Labels[want] != 1 || strings.Contains(text, "he follows") != (want == label.Confirmed) {
			t.Errorf("the labels are %v, want one %s", r.Labels, want)
		}
	}
}

func TestBlindQuestionsCreditTheModelButAreNoCheckedDrafts(t *testing.T) {
	s := newStudy(t, label.Chains)
	answer := s.draft["question/q1"].Unanswered("question/q1")
	answer.Question.Answer = 0
	s.write(rating.Header{Rater: "a"}, true, label.Sheet{"question/q1": answer})
	if r, _, _ := s.merge(); r.Labels[label.Changed] != 1 || r.Drafts != nil {
		t.Errorf("the merge gives:\n%s", r)
	}
}

func TestNoRulingChangesAgreement(t *testing.T) {
	no := label.Sheet{label.WholeClip: rejected}
	for _, ruling := range []label.Sheet{no, {power: score(2)}, {"person/1": rejected}} {
		s := newStudy(t, label.Pivots).rate(nil, label.Sheet{power: score(2)})
		before, _, _ := s.merge()
		s.write(judge, false, ruling)
		after, _, _ := s.merge()
		if len(before.Agreement) == 0 || !reflect.DeepEqual(before.Agreement, after.Agreement) ||
			!reflect.DeepEqual(before.Assisted, after.Assisted) {
			t.Errorf("the ruling %v turns\n%s\ninto\n%s", ruling, before, after)
		}
	}
}

func TestARulingGivesWayToRatersWhoAgree(t *testing.T) {
	s := newStudy(t, label.Pivots).rate(nil, nil)
	s.write(judge, false, label.Sheet{power: score(-2)})
	r, items, _ := s.merge()
	if !slices.Equal(items[powerItem].Gold, []string{"1"}) || r.Adjudicated != 0 || strings.Contains(provenanceOf(items[powerItem]), "adjud") {
		t.Errorf("the gold is %v, of:\n%s", items[powerItem].Gold, r)
	}
	testenv.Contains(t, printed(t, r), "kitchen: the ruling on woman in white towards man in apron, on P is not used")

	s = newStudy(t, label.Pivots).rate(nil, nil)
	s.write(judge, false, label.Sheet{label.WholeClip: rejected})
	if r, _, _ = s.merge(); r.ClipsRejected != 1 {
		t.Error("a clip that the adjudicator alone rejected is back")
	}
}

func TestARulingOfAValueAloneKeepsItsBackersEvidence(t *testing.T) {
	marked := score(2)
	marked.Score.At, marked.Score.Cues = new(release.Seconds(3*time.Second)), []string{"G"}
	for value, want := range map[int][]time.Duration{2: {3 * time.Second}, 1: {250 * time.Millisecond}, 0: nil, -2: nil} {
		s := newStudy(t, label.Pivots).rate(label.Sheet{power: score(0)}, label.Sheet{power: marked})
		s.write(judge, false, label.Sheet{power: score(value)})
		_, items, _ := s.merge()
		cues := s.read().Decide("kitchen", merge.Majority).Sheet[power].Score.Cues
		if got := items[powerItem].Evidence; !slices.Equal(got, want) || (len(cues) > 0) != (want != nil) {
			t.Errorf("a ruling of %d has the frame %v and the cues %v, want %v", value, got, cues, want)
		}
	}
}

func TestUncheckedDraftsNeedAFileOfDrafts(t *testing.T) {
	for checked, answers := range []label.Sheet{{}, {power: score(2)}} {
		s := newStudy(t, label.Pivots)
		s.write(rating.Header{Rater: "a"}, false, answers)
		r, _, text := s.merge()
		if strings.Contains(text, string(label.ModelLabelled)) || r.Clips != checked || len(r.LeftOut) != checked {
			t.Errorf("%d answers give:\n%s", checked, printed(t, r))
		}
		s.files = append(s.files, s.drafts)
		if r, _, _ = s.merge(); r.Labels[label.ModelLabelled] != 12-checked {
			t.Errorf("with the drafts, the labels are %v", r.Labels)
		}
	}
}

func TestAnUnfinishedCorrectionDoesNotReleaseTheDraft(t *testing.T) {
	correct := func(s *study) label.Sheet {
		answer := s.draft["question/q1"].Unanswered("question/q1")
		answer.Question.Answer, answer.Question.Options[0].Text = 0, ""
		return label.Sheet{"question/q1": answer}
	}
	for accepting, want := range []struct {
		items int
		says  string
	}{{1, "question q1 (rater-1's answer is unfinished)"}, {1, ": unfinished)"}, {2, "left out 1 answer"}} {
		s := newStudy(t, label.Chains)
		s.rate(correct(s)).rate(make([]label.Sheet, accepting)...)
		s.files = append(s.files, s.drafts)
		r, items, _ := s.merge()
		if len(items) != want.items {
			t.Errorf("beside %d who accept it, the release has %d questions", accepting, len(items))
		}
		testenv.Contains(t, printed(t, r), want.says)
	}

	s := newStudy(t, label.Chains).rate(nil)
	s.rate(label.Sheet{"question/q1": rejected})
	s.write(judge, false, correct(s))
	if r, items, _ := s.merge(); len(items) != 1 || r.Disputed != 1 {
		t.Errorf("an unfinished ruling gives:\n%s", printed(t, r))
	}
}

func TestAStruckScoreIsNotConfirmed(t *testing.T) {
	r, items, _ := newStudy(t, label.Pivots).rate(label.Sheet{power: rejected}).merge()
	if got := provenanceOf(items[powerItem]); got != "" || r.Labels[label.Confirmed] != 11 || r.Drafts.Rejected != 1 {
		t.Errorf("its provenance is %q, in:\n%s", got, r)
	}
	gone := label.Sheet{"person/2": rejected}
	r, _, _ = newStudy(t, label.Pivots).rate(gone, gone, nil).merge()
	if want := (merge.Drafts{Checked: 12, Rejected: 12}); *r.Drafts != want {
		t.Errorf("the scores of a person who is removed count as %+v, want %+v", r.Drafts, want)
	}
}

func TestEveryClipThatIsLeftOutIsNamed(t *testing.T) {
	r, _, _ := newStudy(t, label.Pivots).rate(label.Sheet{"person/2": rejected}).merge()
	testenv.Contains(t, printed(t, r), "1 clip left out with no label",
		`kitchen: the whole clip (no score is left without the person "man in apron")`)
	r, _, _ = releasedStudy(t).merge()
	testenv.Contains(t, printed(t, r), "third: the whole clip (rater-2: rejected, no consent; adjudicator-1: rejected")
}
