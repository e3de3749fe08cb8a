package prediction

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

func answered(id, text string) *Record {
	run := &Run{Coverage: &Coverage{Items: 2}, Task: Task{
		Answer: release.Answer{Kind: release.Letters, Min: 1}, Metrics: []release.Metric{{Credit: release.Exact, Pool: release.Mean}},
	}}
	r := &Record{ItemID: id, Gold: []string{"A"}, Run: run, Item: Item{Options: 4, Slots: 1, Shown: "DCAB"}}
	r.Answer(chat.Reply{Text: text})
	return r
}

// eval cuts a torn line off, so whatever else is wrong with a last line must be an error.
func TestOnlyTheStartOfALineIsTorn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "p.jsonl")
	first, second := string(answered("a", "A").Append(nil)), string(answered("b", "答案：\"B\"\n").Append(nil))
	for n := 1; n < len(second)-1; n++ {
		file, err := Read(testenv.WriteFile(t, path, first+second[:n]), nil)
		if err != nil || file.Torn != 2 || len(file.Sets[0].Records) != 1 {
			t.Fatalf("cut after %q: %+v, %v", second[:n], file, err)
		}
	}
	for _, ending := range []string{"\r", "", ","} {
		if file, err := Read(testenv.WriteFile(t, path, strings.ReplaceAll(first+second, "\n", ending)), nil); err == nil {
			t.Errorf("lines that end in %q: %+v", ending, file)
		}
	}
}

func TestShuffledAnswerInTheReleasesLetters(t *testing.T) {
	r := answered("a", "A and C")
	if got := r.AsShown([]string{"D", "A"}); !slices.Equal(got, r.Pred) {
		t.Errorf("D and A are shown as %v", got)
	}
	if got := r.Unshuffled(r.Pred); !slices.Equal(got, []string{"A", "D"}) {
		t.Errorf("the first and third of DCAB are %v", got)
	}
}

// Rewriting a file for what its lines never recorded would touch every user's predictions at each upgrade.
func TestWhatAnOlderLineLacksAgrees(t *testing.T) {
	current := func() *Record {
		r := answered("a", "A")
		r.Sources.Question = "0a0a0a"
		r.Run.Wording, r.Run.Stills, r.Run.Endpoint = "0badcafe", 8, "http://a"
		r.Run.Gold, r.Run.NeedTranscript, r.Run.Lock, r.Run.Title = "0c0c", true, "0123", "Quiz"
		return r
	}
	older, now := answered("a", "A"), current()
	if older.IsOutdated(now) || !older.Run.same(now.Run) || !older.Run.AskedAt("http://b") ||
		older.Run.WordingDiffers(now.Run) || older.Run.StillsDiffer(now.Run) {
		t.Error("an older line differs in what it does not record")
	}
	for name, edit := range map[string]func(*Record){
		"question":        func(r *Record) { r.Sources.Question = "0b0b0b" },
		"wording":         func(r *Record) { r.Run.Wording = "0badf00d" },
		"stills":          func(r *Record) { r.Run.Stills = 0 },
		"need-transcript": func(r *Record) { r.Run.NeedTranscript = false },
		"lock":            func(r *Record) { r.Run.Lock = "4567" },
	} {
		stored := current()
		if edit(stored); !stored.IsOutdated(now) {
			t.Errorf("a line that records another %s is not outdated", name)
		}
	}
	if now.Run.AskedAt("http://b") {
		t.Error("a run that records its endpoint passes for one at another")
	}
}
