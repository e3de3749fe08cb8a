package merge_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/validate"
)

const power = label.Key("score/1/2/P")

// A study is one drafted clip, and the files of those who rated it.
type study struct {
	t      *testing.T
	drafts string
	set    *label.Set
	draft  label.Sheet
	files  []string
}

func newStudy(t *testing.T, kind label.Kind) *study {
	video := label.Video{Source: "youtube", YouTubeID: "demoKitchen", End: release.Seconds(30 * time.Second)}
	s := &study{t: t, drafts: annotatetest.Drafts(t, kind, "", label.Clip{ID: "kitchen", Video: video})}
	var err error
	if s.set, err = label.Read(s.drafts); err != nil {
		t.Fatal(err)
	}
	s.draft = label.NewDraft(s.set.Clips[0]).Sheet
	return s
}

func (s *study) write(header rating.Header, blind bool, answers label.Sheet) {
	header.Format, header.Labels = rating.Format, s.set.Header
	change := rating.Change{Clip: "kitchen", Draft: &s.set.Clips[0], Blind: blind, Answers: map[label.Key]*label.Answer{}}
	for key, answer := range answers {
		change.Answers[key] = &answer
	}
	first, _ := json.Marshal(header)
	second, _ := json.Marshal(change)
	path := filepath.Join(s.t.TempDir(), "ratings.jsonl")
	s.files = append(s.files, testenv.WriteFile(s.t, path, fmt.Sprintf("%s\n%s\n", first, second)))
}

// rate adds a rater for each sheet, who accepts the drafts that it says nothing of.
func (s *study) rate(sheets ...label.Sheet) *study {
	for _, sheet := range sheets {
		s.write(rating.Header{Rater: fmt.Sprint("Secret Name ", len(s.files))}, false, s.draft.With(sheet))
	}
	return s
}

func (s *study) read() *merge.Input {
	s.t.Helper()
	in, err := merge.Read(s.files)
	if err != nil {
		s.t.Fatal(err)
	}
	return in
}

// merge also gives the release's items by id, and all the text of its files.
func (s *study) merge() (result *merge.Result, items map[string]release.Item, text string) {
	s.t.Helper()
	out := filepath.Join(s.t.TempDir(), "bench")
	result, err := s.read().Write(s.t.Context(), merge.Options{Out: out, Rule: merge.Majority})
	if err != nil {
		s.t.Fatal(err)
	}
	if !result.Written {
		return result, nil, ""
	}
	rel, err := benchmarks.Open(out, release.Options{})
	if err != nil {
		s.t.Fatal(err)
	}
	if findings := validate.Release(rel).Findings; len(findings) > 0 {
		s.t.Errorf("the release has findings: %v", findings)
	}
	if stored, err := merge.ReadSummary(out); err != nil || !reflect.DeepEqual(stored, result.Summary) {
		s.t.Errorf("the release's summary is %+v, want %+v: %v", stored, result.Summary, err)
	}
	items = map[string]release.Item{}
	for item := range rel.Items() {
		items[item.ID] = item
	}
	for _, file := range rel.Files {
		text += testenv.ReadFile(s.t, file.Path)
	}
	return result, items, text + testenv.ReadFile(s.t, filepath.Join(out, merge.SummaryFile))
}

func score(value int) label.Answer { return label.Score{Value: &value}.Answer() }

var rejected = label.Answer{Rejected: true, Reason: "a caption gives it away"}

func TestRules(t *testing.T) {
	const none, dispute = 8, 9
	for _, c := range []struct {
		votes            []int
		majority, median int
	}{
		{[]int{2}, 2, 2},
		{[]int{0, 0, 2}, 0, 0},
		{[]int{-2, 0, 2}, dispute, 0},
		{[]int{0, 1}, dispute, dispute},
		{[]int{-1, 0, 0, 2}, dispute, 0},
		{[]int{2, 2, none}, 2, 2},
		{[]int{2, 1, none}, dispute, dispute},
		{[]int{2, none}, dispute, dispute},
		{[]int{2, none, none}, none, none},
	} {
		s := newStudy(t, label.Pivots)
		for _, vote := range c.votes {
			if vote == none {
				s.rate(label.Sheet{power: rejected})
			} else {
				s.rate(label.Sheet{power: score(vote)})
			}
		}
		for rule, want := range map[merge.Rule]int{merge.Majority: c.majority, merge.Median: c.median} {
			o, got := s.read().Decide("kitchen", rule), none
			if slices.Equal(o.Disputed, []label.Key{power}) {
				got = dispute
			} else if o.Sheet.Has(power) {
				got = *o.Sheet[power].Score.Value
			}
			if got != want {
				t.Errorf("%v by %s gives %d, want %d", c.votes, rule, got, want)
			}
		}
	}
}

func TestADisputeIsLeftOutUntilItIsAdjudicated(t *testing.T) {
	const valence, prefix = label.Key("score/1/2/V"), "kitchen__woman_in_white__man_in_apron__"
	marked := score(2)
	marked.Score.At, marked.Score.Rationale = new(release.Seconds(3317*time.Millisecond)), "She laughs."
	s := newStudy(t, label.Pivots).rate(
		label.Sheet{power: score(0), valence: score(2)}, label.Sheet{power: score(2), valence: marked}, nil)

	result, items, _ := s.merge()
	if len(result.Disputes) != 1 || len(items[prefix+"P"].Gold) != 0 {
		t.Fatalf("the disputes are %v, and the gold %v", result.Disputes, items[prefix+"P"].Gold)
	}
	testenv.Contains(t, result.Disputes[0].String(), "woman in white towards man in apron, on P", ": 0", ": 1", ": 2")
	if v := items[prefix+"V"]; !slices.Equal(v.Gold, []string{"2"}) || !slices.Equal(v.Evidence, []time.Duration{3317e6}) {
		t.Errorf("V is %v at %v, want 2 at the marked frame", v.Gold, v.Evidence)
	}

	s.write(rating.Header{Rater: "Secret Judge", Adjudicates: true}, false, label.Sheet{power: score(-2)})
	result, items, text := s.merge()
	if len(result.Disputes) != 0 || !slices.Equal(items[prefix+"P"].Gold, []string{"-2"}) || result.Adjudicated != 1 {
		t.Errorf("the disputes are %v, and the gold %v", result.Disputes, items[prefix+"P"].Gold)
	}
	if want := map[label.Status]int{label.Confirmed: 10, label.Changed: 2}; !reflect.DeepEqual(result.Labels, want) {
		t.Errorf("the labels are %v, want %v", result.Labels, want)
	}
	if want := (merge.Drafts{Checked: 12, Changed: 2, ChangedShare: 16.67}); *result.Drafts != want {
		t.Errorf("the drafts are %+v, want %+v", result.Drafts, want)
	}
	// All three agree on 10 of 12 scores, and 32 of their 36 ratings are the draft's.
	if overall := result.Agreement[6]; *overall.Exact != 83.33 || *result.Assisted.Exact != 88.89 || result.Blind != nil {
		t.Errorf("the figures are:\n%s", result)
	}
	testenv.Contains(t, text, "person-changed", "person-confirmed", "rater-1, rater-2, rater-3, adjudicator-1", "stand-in")
	if strings.Contains(text, "Secret") {
		t.Error("the release names a person")
	}

	slices.Reverse(s.files)
	if _, _, again := s.merge(); again != text {
		t.Error("the order of the files changes the release")
	}
}

func TestBlindRatingsAreComparedWithTheDraftApart(t *testing.T) {
	s := newStudy(t, label.Pivots).rate(nil)
	s.write(rating.Header{Rater: "b"}, true, label.Sheet{power: score(1), "score/1/2/I": score(0), "score/2/1/I": score(-1)})
	if r, _, _ := s.merge(); *r.Blind.Exact != 66.67 || r.Blind.Compared != 3 || *r.Assisted.Exact != 100 {
		t.Errorf("the figures are:\n%s", r)
	}
}

func TestPeopleAreMatchedAcrossRaters(t *testing.T) {
	adds := func(id, name string) label.Sheet {
		return label.Sheet{
			"person/1": {Name: "chef"}, label.OfPerson.Key(id): {Name: name}, label.OfScore.Key(id, "1", "P"): score(-2),
		}
	}
	s := newStudy(t, label.Pivots).rate(adds("wa", "Boy in red"), adds("wb", "boy  in red"), label.Sheet{"person/wc": {Name: "dog"}})
	result, items, text := s.merge()
	if got := items["kitchen__boy_in_red__chef__P"].Gold; !slices.Equal(got, []string{"-2"}) || result.Labels[label.Written] != 1 {
		t.Errorf("the added person's score is %v, of %v", got, result.Labels)
	}
	if len(result.Disputes) != 1 || result.Disputes[0].About != `the person "dog"` || strings.Contains(text, "woman in white") {
		t.Errorf("the disputes are %v, and the release:\n%s", result.Disputes, text)
	}
}

func TestNoScoreIsAVoteWhereThereWasNoDraftToo(t *testing.T) {
	const added = label.Key("score/w/1/P")
	gives := func(answer label.Answer) label.Sheet { return label.Sheet{"person/w": {Name: "boy"}, added: answer} }
	o := newStudy(t, label.Pivots).rate(gives(score(1)), gives(rejected), gives(rejected)).read().Decide("kitchen", merge.Majority)
	if !o.Sheet["score/+boy/1/P"].Rejected {
		t.Errorf("two of three gave no score, and the outcome is %v", o.Sheet["score/+boy/1/P"])
	}
}

func TestRejectingAClip(t *testing.T) {
	no := label.Sheet{label.WholeClip: rejected}
	if r, _, _ := newStudy(t, label.Pivots).rate(no, no, nil).merge(); r.ClipsRejected != 1 || r.Written || r.Disputed > 0 {
		t.Errorf("two of three give %+v", r)
	}
	if r, items, _ := newStudy(t, label.Pivots).rate(no, nil, nil).merge(); r.ClipsRejected != 0 || len(items) != 12 {
		t.Errorf("one of three gives %+v", r)
	}
	s := newStudy(t, label.Pivots).rate(no, nil)
	if r, _, _ := s.merge(); r.Written || len(r.Disputes) != 1 || !strings.Contains(r.Disputes[0].String(), rejected.Reason) {
		t.Errorf("one of two gives %+v", r)
	}
	s.write(rating.Header{Rater: "judge", Adjudicates: true}, false, label.Sheet{label.WholeClip: {}})
	if _, items, _ := s.merge(); len(items) != 12 {
		t.Errorf("a clip that the adjudicator kept has %d items", len(items))
	}
}

func TestQuestions(t *testing.T) {
	choose := func(s *study, option int) label.Answer {
		answer := s.draft["question/q1"].Unanswered("question/q1")
		answer.Question.Answer = option
		return answer
	}
	s := newStudy(t, label.Chains)
	s.rate(label.Sheet{"question/q1": choose(s, 2)}, label.Sheet{"question/q1": choose(s, 2), "question/q2": rejected})
	s.rate(label.Sheet{"question/q2": rejected})
	result, items, _ := s.merge()
	for _, item := range items {
		if len(items) != 1 || item.Options[item.Gold[0][0]-'A'].Text != "It is a gift" || result.Labels[label.Changed] != 1 {
			t.Errorf("the items are %+v", items)
		}
	}

	s = newStudy(t, label.Chains)
	s.write(rating.Header{Rater: "a"}, true, label.Sheet{"question/q1": choose(s, 1), "question/q2": s.draft["question/q2"].Unanswered("question/q2")})
	result, _, _ = s.merge()
	if want := map[label.Status]int{label.Confirmed: 1}; !reflect.DeepEqual(result.Labels, want) {
		t.Errorf("a blind answer like the draft's and an unfinished one give %v", result.Labels)
	}
	testenv.Contains(t, strings.Join(result.Notes, "\n"), "1 answer")

	if result, _, _ = newStudy(t, label.Chains).rate(label.Sheet{"chain/c1": rejected}).merge(); result.Written {
		t.Error("the questions of a rejected chain were released")
	}

	// Nobody answers q1, which is about the subchain that goes.
	s = newStudy(t, label.Chains)
	chain := *s.draft["chain/c1"].Chain
	chain.Nodes, chain.Subchains = chain.Nodes[:2], chain.Subchains[:1]
	s.write(rating.Header{Rater: "a"}, false, label.Sheet{"chain/c1": {Chain: &chain}})
	s.files = append(s.files, s.drafts)
	if result, items, _ = s.merge(); len(result.Disputes) != 1 || result.Disputes[0].Label != "question/q1" || len(items) != 1 {
		t.Errorf("the disputes are %v", result.Disputes)
	}
}

func TestEachMotiveHasAVoteOfItsOwn(t *testing.T) {
	s := newStudy(t, label.Motivations)
	for _, ticks := range [][]int{{0, 1}, {0, 2}, {1, 3}} {
		answer := s.draft["behaviour/bA"].Unanswered("behaviour/bA")
		answer.Behaviour.Reiss[1].Applies = true
		for _, i := range ticks {
			answer.Behaviour.Maslow[i].Applies = true
		}
		s.rate(label.Sheet{"behaviour/bA": answer})
	}
	o := s.read().Decide("kitchen", merge.Majority)
	for i, motive := range o.Sheet["behaviour/bA"].Behaviour.Maslow {
		if motive.Applies != (i < 2) || len(o.Disputed) > 0 {
			t.Errorf("%s applies: %v; the disputes are %v", motive.Need, motive.Applies, o.Disputed)
		}
	}
	if o = s.rate(nil).read().Decide("kitchen", merge.Majority); !slices.Equal(o.Disputed, []label.Key{"behaviour/bA"}) {
		t.Errorf("two ticks of four give the disputes %v", o.Disputed)
	}
}

func TestDraftsAloneAreModelLabelled(t *testing.T) {
	for kind, want := range map[label.Kind]int{label.Pivots: 12, label.Chains: 2} {
		s := newStudy(t, kind)
		s.files = []string{s.drafts}
		result, items, text := s.merge()
		if len(items) != want || result.Labels[label.ModelLabelled] != want || strings.Contains(text, "person-") {
			t.Errorf("%s: %d items, of %v", kind, len(items), result.Labels)
		}
	}
}

func TestFilesThatDoNotBelongTogether(t *testing.T) {
	s := newStudy(t, label.Pivots).rate(nil)
	own := testenv.ReadFile(t, s.files[0])
	other := strings.ReplaceAll(own, "Secret Name", "Other")
	for content, want := range map[string]string{
		own: "two votes",
		strings.ReplaceAll(other, "he follows", "he leaves"):  "different drafts",
		strings.ReplaceAll(other, "Power", "Might"):           "different rubrics",
		testenv.ReadFile(t, newStudy(t, label.Chains).drafts): "merge them separately",
		other + own: "b.jsonl:3: the line is not about a clip",
		strings.Replace(other, `"ratings_format":1`, `"ratings_format":2`, 1): "upgrade",
		other + `{"clip":"kitchen","answers":{"score/1/2/P":{}}}` + "\n":      "b.jsonl:3: the answer to",
	} {
		path := testenv.WriteFile(t, filepath.Join(t.TempDir(), "b.jsonl"), content)
		if _, err := merge.Read([]string{s.files[0], path}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}

	out := filepath.Dir(testenv.WriteFile(t, filepath.Join(t.TempDir(), "notes.txt"), "mine"))
	_, err := s.read().Write(t.Context(), merge.Options{Out: out, Rule: merge.Majority})
	if entries, _ := os.ReadDir(out); err == nil || len(entries) != 1 {
		t.Errorf("merging into someone's folder gives %v", err)
	}
}
