package draft

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/drafttest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// threeOfFive has drafted three of five clips.
func threeOfFive(t *testing.T, pipeline string) *trial {
	tr := newTrial(t, pipeline, drafttest.Good)
	tr.build, tr.Limit = drafttest.Crowd(t, tr.build, 5), 3
	tr.run()
	tr.endpoint.Take()
	tr.Limit = 0
	return tr
}

func (t *trial) lines() []string { return slices.Collect(strings.Lines(testenv.ReadFile(t, t.Out))) }

// edit replaces a text in a line of the drafts, counted from 0, and gives the line.
func (t *trial) edit(line int, old, changed string) string {
	lines := t.lines()
	testenv.Contains(t, lines[line], old)
	lines[line] = strings.Replace(lines[line], old, changed, 1)
	testenv.WriteFile(t, t.Out, strings.Join(lines, ""))
	return lines[line]
}

// dropRecords leaves the drafts as a release that kept no record wrote them.
func (t *trial) dropRecords() {
	set, past := t.drafts(), time.Now().Add(-time.Minute)
	set.History = label.History{}
	for i := range set.Clips {
		set.Clips[i].Video.Seen = nil
	}
	annotatetest.Write(t, t.Out, set)
	for _, err := range []error{
		os.Remove(filepath.Join(filepath.Dir(t.Out), output.LedgerName)),
		os.Chtimes(JournalPath(t.Out), past, past),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func (t *trial) wantBatches(want string) {
	t.Helper()
	if got := strings.ReplaceAll(fmt.Sprint(t.drafts().History.Batches), "clip000", ""); got != want {
		t.Errorf("the batches are %s, want %s", got, want)
	}
}

func TestMoreClipsAreAddedToCorrectedDrafts(t *testing.T) {
	for _, recorded := range []bool{true, false} {
		tr, batches := threeOfFive(t, "pivots"), "[[0 1 2] [3 4]]"
		if !recorded {
			tr.dropRecords()
			batches = "[[0 2] [3 4]]"
		}
		tr.edit(0, `"pipeline":"pivots"`, `"pipeline":"pivots","name":"Mine"`)
		corrected := tr.edit(1, `"What shows T."`, `"I saw it.", "note":"sure"`)
		tr.edit(2, tr.lines()[2], "")
		for _, calls := range []map[string]int{{"cast": 2, "scores": 4}, {"scores": 6}} {
			s := tr.run()
			tr.wantCalls(calls)
			if got := fmt.Sprint(s.Corrected, s.Removed, s.Drafted); got != "[clip0000] [clip0001] 4" ||
				tr.lines()[1] != corrected || len(tr.lines()) != 5 || tr.drafts().Name != "Mine" {
				t.Errorf("recorded %v: got %s, and %.300q", recorded, got, tr.lines())
			}
			tr.wantBatches(batches)
			tr.reword("Judge how", "Judge how, with care,")
		}
	}
}

func TestUnrecordedDraftsOfOtherPromptsAreKeptAside(t *testing.T) {
	tr := threeOfFive(t, "pivots")
	tr.dropRecords()
	tr.edit(1, "What shows T.", "I saw it.")
	before := testenv.ReadFile(t, tr.Out)
	tr.reword("Judge how", "Weigh how")
	if s := tr.run(); s.Drafted != 5 || testenv.ReadFile(t, tr.Out+".bak") != before {
		t.Errorf("got %+v", s)
	}
}

func TestEarlierLinesAndBatchesLast(t *testing.T) {
	tr := threeOfFive(t, "chains")
	tr.edit(1, tr.lines()[1], "") // the others' options would be placed anew
	before := tr.lines()
	if s := tr.run(); len(s.Corrected) > 0 || !slices.Equal(tr.lines()[1:3], before[1:]) {
		t.Errorf("the earlier lines have changed: %+v", s)
	}
	if err := os.Remove(tr.Out); err != nil {
		t.Fatal(err)
	}
	tr.run()
	tr.wantBatches("[[0 1 2] [3 4]]")
}

func TestACorrectionMadeDuringARunIsKept(t *testing.T) {
	tr := threeOfFive(t, "pivots")
	tr.Limit = 4
	tr.serve(spoil("cast", func(_ drafttest.Call, good string) string {
		tr.edit(1, "What shows T.", "I saw it.")
		return good
	}))
	tr.run()
	testenv.Contains(t, tr.lines()[1], "I saw it.")
}

func TestCorrectionsThatCannotBeKeptAreRefusedBeforeAnyCall(t *testing.T) {
	for want, change := range map[string]func(*trial){
		"drafts.jsonl:3":             func(tr *trial) { tr.edit(2, "{", "") },
		"rubric was changed by hand": func(tr *trial) { tr.edit(0, `"Power"`, `"Might"`) },
		"its span or the rubric": func(tr *trial) {
			tr.edit(1, "What shows T.", "I saw it.")
			tr.Pipeline.Rubric.Dimensions[0].Name = "Might"
		},
		"a rubric of your own": func(tr *trial) {
			tr.Pipeline.Rubric.Dimensions[0].Name = "Might"
			tr.run()
			tr.endpoint.Take()
			tr.Pipeline.Rubric = label.Pivots.DefaultRubric()
		},
		"is an address": func(tr *trial) { tr.Out = "s3://bucket/drafts.jsonl" },
	} {
		tr := threeOfFive(t, "pivots")
		path := tr.Out
		change(tr)
		before := testenv.ReadFile(t, path)
		if _, err := Run(t.Context(), tr.build, tr.Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if tr.wantCalls(nil); testenv.ReadFile(t, path) != before {
			t.Errorf("%s: the file was changed", want)
		}
	}
}

func TestDraftsOfAnEarlierReleaseGainTheirRecords(t *testing.T) {
	for _, corrected := range []bool{false, true} {
		tr := newTrial(t, "pivots", drafttest.Good)
		tr.run()
		if tr.dropRecords(); corrected {
			tr.edit(1, "What shows T.", "I saw it.")
		}
		for range 2 {
			s, set := tr.run(), tr.drafts()
			if (len(s.Corrected) > 0) != corrected || (tr.byHand() != "") != corrected || (set.Clips[0].Video.Seen == nil) != corrected {
				t.Errorf("corrected %v: got %v and %q, on %+v", corrected, s.Corrected, tr.byHand(), set.Clips[0].Video)
			}
		}
	}
}

func TestARunWithoutANameKeepsTheFilesAndNamesChangedDrafts(t *testing.T) {
	tr := newTrial(t, "pivots", drafttest.Good)
	for _, step := range [][2]string{{"Kitchen", "Kitchen"}, {"", "Kitchen"}, {"", "Kitchen"}, {"Shop", "Shop"}} {
		tr.Pipeline.Name = step[0]
		if s := tr.run(); tr.drafts().Name != step[1] || s.Changed != nil {
			t.Errorf("after the name %q, the file has %q, and %v changed", step[0], tr.drafts().Name, s.Changed)
		}
	}
	tr.Drafter.Name = "another"
	if s := tr.run(); len(s.Changed) != s.Clips {
		t.Errorf("another model changed %v of %d clips", s.Changed, s.Clips)
	}
}

func TestTheFirstFingerprintOfReplacedFootageIsKept(t *testing.T) {
	tr := newTrial(t, "pivots", drafttest.Good)
	tr.run()
	first := tr.drafts().Clips[0]
	for range 2 {
		entry := tr.build.Lock.Clip(first.ID)
		entry.Start, entry.End, entry.Fingerprint = entry.Start+1e9, entry.End+1e9, nil
		tr.run()
		if got := tr.drafts().History.FirstFootage; len(got) != 1 || !reflect.DeepEqual(got[first.ID], first.Video.Seen) {
			t.Fatalf("the drafts keep %v", got)
		}
	}
}
