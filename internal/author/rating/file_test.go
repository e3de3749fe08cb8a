package rating

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

const power = label.Key("score/1/2/P")

type answers = map[label.Key]*label.Answer

func header() Header {
	return Header{Rater: "ana", Labels: label.Header{Kind: label.Pivots, Rubric: label.Pivots.DefaultRubric()}}
}

// draft has one score, of 1.
func draft() *label.Clip {
	byModel := label.Provenance{Status: label.ModelLabelled, Step: label.Step{Model: "writer", Prompt: "abc"}}
	return &label.Clip{
		ID: "desk", Video: label.Video{File: "desk.mp4", End: release.Seconds(30 * time.Second)},
		Cast: []label.Person{{Name: "man", Provenance: byModel}, {Name: "girl", Provenance: byModel}},
		Pairs: []label.Pair{{Subject: "man", Target: "girl", Scores: map[string]*label.Score{
			"P": {Value: new(1), Cues: []string{"A"}, Provenance: byModel},
		}}},
	}
}

func score(value int) *label.Answer { return new(label.Score{Value: &value}.Answer()) }

func open(t *testing.T, path string) *Writer {
	t.Helper()
	w, err := Open(path, header())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func save(t *testing.T, w *Writer, clip *label.Clip, given answers) {
	t.Helper()
	if err := w.Save(Change{Clip: clip.ID, Draft: clip, Answers: given}); err != nil {
		t.Fatal(err)
	}
}

// written is a closed file of three lines, in which the score was set to 2 and then to -1.
func written(t *testing.T) (path, text string) {
	t.Helper()
	w := open(t, filepath.Join(t.TempDir(), "ana.jsonl"))
	save(t, w, draft(), answers{power: score(2)})
	save(t, w, draft(), answers{power: score(-1)})
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return w.Path, testenv.ReadFile(t, w.Path)
}

func wantAnswers(t *testing.T, path string, want label.Sheet) *File {
	t.Helper()
	f, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	if got := f.Clips["desk"].Answers; !reflect.DeepEqual(got, want) {
		t.Errorf("the file has %v, want %v", got, want)
	}
	return f
}

func TestASecondSessionAppendsToTheFile(t *testing.T) {
	path, before := written(t)
	if f := wantAnswers(t, path, label.Sheet{power: *score(-1)}); !reflect.DeepEqual(&f.Clips["desk"].Draft, draft()) {
		t.Errorf("the draft is read as %+v", f.Clips["desk"].Draft)
	}
	evidence := label.Score{Value: new(0), At: new(release.Seconds(1500 * time.Millisecond)), Rationale: "a < b"}.Answer()
	save(t, open(t, path), draft(), answers{power: nil, "score/2/1/V": &evidence})
	wantAnswers(t, path, label.Sheet{"score/2/1/V": evidence})

	const line = `{"clip":"desk","answers":{"score/1/2/P":null,` +
		`"score/2/1/V":{"score":{"value":0,"at_sec":1.5,"rationale":"a < b"}}}}` + "\n"
	if got := testenv.ReadFile(t, path); got != before+line || strings.Count(got, `"draft"`) != 1 {
		t.Errorf("the file is:\n%s", got)
	}
}

func TestATornLastLineIsIgnoredAndThenReplaced(t *testing.T) {
	path, text := written(t)
	last := strings.LastIndex(text, `{"clip"`)
	for _, end := range []int{last + 1, last + 20, len(text) - 2} {
		testenv.WriteFile(t, path, text[:end])
		wantAnswers(t, path, label.Sheet{power: *score(2)})
		w := open(t, path)
		save(t, w, draft(), answers{power: score(-1)})
		if err := w.Close(); err != nil || testenv.ReadFile(t, path) != text {
			t.Errorf("cut at byte %d and saved again, the file is %s: %v", end, testenv.ReadFile(t, path), err)
		}
	}
}

func TestATornHeaderStartsTheFileAgain(t *testing.T) {
	path, text := written(t)
	testenv.WriteFile(t, path, text[:30])
	save(t, open(t, path), draft(), answers{power: score(2)})
	if f := wantAnswers(t, path, label.Sheet{power: *score(2)}); f.Rater != "ana" || !IsFile(path) {
		t.Errorf("the header is %+v", f.Header)
	}
}

func TestADamagedFileIsRefusedAndLeftAsItIs(t *testing.T) {
	path, text := written(t)
	lines := strings.SplitAfter(text, "\n")
	replaced := func(old, changed string) string { return strings.Replace(text, old, changed, 1) }
	for want, damaged := range map[string]string{
		":1: not a ratings file":                      lines[1] + lines[2],
		":1: the file has format 2":                   replaced(`"ratings_format":1`, `"ratings_format":2`),
		":1: the header has no rubric":                replaced(`"rubric"`, `"other"`),
		":1: the scale runs from 5 to 2":              replaced(`"min":-2`, `"min":5`),
		":2: the line is not about a clip":            lines[0] + lines[2],
		":2: not valid JSON":                          lines[0] + lines[1][:40] + "\n" + lines[2],
		"on P: the score is 7":                        replaced(`"score":1`, `"score":7`),
		"on P: the score is missing":                  replaced(`"score":1`, `"score":null`),
		`:2: the answer to "score/1/2/Q" is not a la`: replaced(string(power), "score/1/2/Q"),
	} {
		_, err := Open(testenv.WriteFile(t, path, damaged), header())
		testenv.Contains(t, fmt.Sprint(err), want)
		if testenv.ReadFile(t, path) != damaged {
			t.Errorf("%s: the file was changed", want)
		}
	}
}

func TestAnAnswerOfTheWrongFormIsNotSaved(t *testing.T) {
	path, text := written(t)
	w := open(t, path)
	for key, answer := range (answers{
		power: {Name: "a name"}, "score/1/1/P": score(1), "score/1/2/Q": score(1), "person/1/2": {Name: "boy"},
		"clip/desk": {Rejected: true}, "chain/c1": {Chain: &label.Chain{ID: "c1"}}, "nothing": {Rejected: true},
	}) {
		err := w.Save(Change{Clip: "desk", Answers: answers{key: answer, "person/1": {Name: "tall man"}}})
		if !errors.Is(err, ErrBadAnswer) {
			t.Errorf("%s gives %v", key, err)
		}
	}
	if testenv.ReadFile(t, path) != text || len(w.Clips["desk"].Answers) != 1 {
		t.Errorf("the answers are %v, and the file:\n%s", w.Clips["desk"].Answers, testenv.ReadFile(t, path))
	}
	// An answer is saved as it is typed, so one that is only incomplete is stored.
	incomplete := label.Score{Rationale: "She lo"}.Answer()
	save(t, w, draft(), answers{power: &incomplete})
	wantAnswers(t, path, label.Sheet{power: incomplete})
}

func TestAFileIsResumedOnlyForTheSameWork(t *testing.T) {
	path, text := written(t)
	for want, change := range map[string]func(*Header){
		`holds the work of "ana"`:          func(h *Header) { h.Rater = "ben" },
		"both ratings and an adjudication": func(h *Header) { h.Adjudicates = true },
		"another pipeline":                 func(h *Header) { h.Labels = label.Header{Kind: label.Chains} },
		"or rubric":                        func(h *Header) { h.Labels.Rubric.Scale.Max = 3 },
		"give the same options":            func(h *Header) { h.Plan.Seed = 7 },
	} {
		other := header()
		change(&other)
		_, err := Open(path, other)
		testenv.Contains(t, fmt.Sprint(err), want)
	}
	if testenv.ReadFile(t, path) != text {
		t.Error("the file was changed")
	}
}

func TestAFileHasOneWriterAtATime(t *testing.T) {
	path, _ := written(t)
	first := open(t, path)
	if _, err := Open(path, header()); !errors.Is(err, runner.ErrBusy) {
		t.Fatalf("a second writer gets %v", err)
	}
	save(t, first, draft(), answers{power: score(0)})
	wantAnswers(t, path, label.Sheet{power: *score(0)}) // reading needs no lock
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	save(t, open(t, path), draft(), answers{"person/1": {Name: "tall man"}})
	if err := first.Save(Change{Clip: "desk", Answers: answers{power: score(2)}}); !errors.Is(err, os.ErrClosed) {
		t.Errorf("the closed writer gets %v", err)
	}
	wantAnswers(t, path, label.Sheet{power: *score(0), "person/1": {Name: "tall man"}})
}

func TestAClipWhoseDraftChangedStartsAgainWithItsNextAnswer(t *testing.T) {
	path, _ := written(t)
	w, redrafted := open(t, path), draft()
	restart := func() []string {
		return w.Restart([]string{"desk", "other"}, func(stored label.Clip) bool { return Compatible(stored, *redrafted) })
	}
	if notes := restart(); notes != nil {
		t.Errorf("the same draft gives %q", notes)
	}
	redrafted.Pairs[0].Scores["P"].Value = new(-2)
	testenv.Contains(t, fmt.Sprint(restart()), `"desk" has changed`)
	wantAnswers(t, path, label.Sheet{power: *score(-1)})

	save(t, w, redrafted, answers{"person/1": {Name: "tall man"}})
	f := wantAnswers(t, path, label.Sheet{"person/1": {Name: "tall man"}})
	if !reflect.DeepEqual(&f.Clips["desk"].Draft, redrafted) {
		t.Errorf("the draft is %+v", f.Clips["desk"].Draft)
	}
}
