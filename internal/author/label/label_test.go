package label

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/pivots"
	"github.com/benchcut/benchcut/validate"
)

func checked() *Set {
	drafted := Step{Model: "writer", Stage: "scores", Prompt: "abc"}
	return &Set{Header: Header{Format: Format, Kind: Pivots, Rubric: pivots.DefaultRubric()}, Clips: []Clip{{
		ID:    "desk",
		Video: Video{URL: "https://example.org/desk.mp4", End: release.Seconds(30 * time.Second)},
		Cast:  []Person{{Name: "tall man"}, {Name: "girl <b>"}},
		Pairs: []Pair{{Subject: "tall man", Target: "girl <b>", Scores: map[string]*Score{
			"P": {Value: new(2), At: new(release.Seconds(time.Second)), Cues: []string{"A"}, Provenance: Provenance{
				Status: Changed, Step: drafted, Raters: []string{"r1", "r2"},
			}},
			"V": {Value: new(-1), Cues: []string{}, Provenance: Provenance{Status: ModelLabelled, Step: drafted}},
		}}},
	}}}
}

func TestDraftsAreReadAsWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "drafts.jsonl")
	var written strings.Builder
	if err := checked().Encode(&written, nil); err != nil {
		t.Fatal(err)
	}
	text := written.String()
	set, err := Read(testenv.WriteFile(t, path, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n\r\n")))
	if err != nil || !reflect.DeepEqual(set, checked()) {
		t.Errorf("got %+v, %v", set, err)
	}
	_, clip, _ := strings.Cut(text, "\n")
	for want, changed := range map[string]string{
		"is empty":                        "",
		":1: not a drafts file":           clip,
		"upgrade benchcut":                strings.Replace(text, `"format":1`, `"format":2`, 1),
		`:3: clip "desk" is on line 2`:    text + clip,
		"on P: the score is 3":            strings.Replace(text, `"score":2`, `"score":3`, 1),
		"the score is missing":            strings.Replace(text, `"score":2`, `"score":null`, 1),
		"30 s is outside the clip":        strings.Replace(text, `"timestamp_sec":1`, `"timestamp_sec":30`, 1),
		`"short man" is not in the cast`:  strings.Replace(text, `"subject":"tall`, `"subject":"short`, 1),
		`:2: not valid JSON: it ends too`: text[:len(text)-9],
	} {
		if _, err := Read(testenv.WriteFile(t, path, changed)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEachScoreOfAReleaseHasItsOwnProvenance(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "desk-bench")
	if notes, err := checked().Release(t.Context(), Folder{Dir: dir}); err != nil || notes != nil {
		t.Fatal(notes, err)
	}
	rel := releasetest.Open(t, pivots.Adapter, dir, release.Options{})
	if found := validate.Release(rel).Findings; len(found) > 0 || rel.Title != "desk-bench" || rel.Clips[0].URL == "" {
		t.Errorf("%s has %v and %+v", rel.Title, found, rel.Clips)
	}
	var got []string
	for item := range rel.Items() {
		if len(item.Gold) > 0 {
			got = append(got, item.Gold[0]+" "+item.Notes[len(item.Notes)-1].Text)
		}
	}
	if !slices.Equal(got, []string{
		"2 person-changed; drafted by writer (stage scores, prompt abc); rated by r1, r2",
		"-1 model-labelled; drafted by writer (stage scores, prompt abc)",
	}) {
		t.Errorf("got %q", got)
	}
}

func TestAReleaseThatWouldNameOtherFramesIsNotWritten(t *testing.T) {
	set, dir := checked(), t.TempDir()
	set.Clips[0].Video.FromCut = true
	if _, err := set.Release(t.Context(), Folder{Dir: dir}); err == nil || !strings.Contains(err.Error(), "a dataset's excerpt") {
		t.Errorf("got %v", err)
	}
	set.Clips[0].Video = Video{File: "desk.mp4", End: set.Clips[0].Video.End}
	notes, err := set.Release(t.Context(), Folder{Dir: dir})
	if err != nil || len(notes) != 1 || !strings.Contains(notes[0], "1 video of your own could not be linked") {
		t.Errorf("got %q, %v", notes, err)
	}
	set.Clips[0].Video.Footage = testenv.WriteFile(t, filepath.Join(t.TempDir(), "desk.mp4"), "what was labelled")
	testenv.WriteFile(t, filepath.Join(dir, "desk.mp4"), "another")
	if _, err := set.Release(t.Context(), Folder{Dir: dir}); err == nil || !strings.Contains(err.Error(), "is a different video") {
		t.Errorf("got %v", err)
	}
}

func TestBalancerKeepsPositionsEven(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, counts := make(balancer, 8), make([]int, 8)
		for i, right := range rapid.SliceOfN(rapid.SliceOfN(rapid.Bool(), 8, 8), 1, 20).Draw(t, "questions") {
			order := p.order(release.Letter(i), right, [][]int{{0, 1, 2, 3, 4, 5, 6, 7}})
			for position, option := range order {
				if right[option] {
					counts[position]++
				}
			}
			if slices.Sort(order); len(slices.Compact(order)) != 8 || slices.Max(counts)-slices.Min(counts) > 1 {
				t.Fatalf("the options are %v, and the positions right %v times", order, counts)
			}
		}
	})
}

func TestPlacingKeepsWhatOptionsReferTo(t *testing.T) {
	options := []Option{{Text: "tea"}, {Text: "milk"}, {Text: "soup"}, {Text: "Both A and B"}, {Text: "None of the above"}}
	set := Set{Clips: []Clip{{ID: "a"}}}
	for i := range 20 {
		q := Question{Text: release.Letter(i), Options: options, Answer: i % OptionCount}
		set.Clips[0].Questions = append(set.Clips[0].Questions, q)
	}
	set.BalanceAnswers(nil)
	swapped := false
	for i, q := range set.Clips[0].Questions {
		swapped = swapped || q.Options[0] != options[0]
		if !slices.Equal(q.Options[2:], options[2:]) || q.Options[q.Answer] != options[i%OptionCount] {
			t.Errorf("got %v with the answer %d", q.Options, q.Answer)
		}
	}
	if !swapped {
		t.Error("A and B never changed places")
	}
}

func TestShotBounds(t *testing.T) {
	seconds := func(values ...float64) (times []time.Duration) {
		for _, v := range values {
			times = append(times, time.Duration(v*float64(time.Second)))
		}
		return times
	}
	if got := shotBounds(seconds(0.2, 4, 4.5, 6, 30), 26*time.Second); !slices.Equal(got[:3],
		seconds(0, 4, 6)) || len(got) != 6 {
		t.Errorf("flashes and a long shot give %v", got)
	}
	var many []float64
	for i := range 99 {
		many = append(many, 2*float64(i+1))
	}
	if got := shotBounds(seconds(many...),
		200*time.Second); len(got) != maxPictures+1 || got[maxPictures] != 200*time.Second {
		t.Errorf("a hundred shots give %v", got)
	}
}
