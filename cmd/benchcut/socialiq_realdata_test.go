//go:build realdata

package main

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/validate"
)

// The counts in these tests were taken from the files with Python's json module.
func realSocialIQ(t *testing.T) string {
	return testenv.Folder(t, "BENCHCUT_SHARED", "data", "socialiq2")
}

func TestRealSocialIQPassesWithItsFlawsCounted(test *testing.T) {
	t := newTrial(test, realSocialIQ(test))
	var report validate.Report
	if err := json.Unmarshal([]byte(t.run(0, "validate", t.release, "--json").stdout), &report); err != nil {
		t.Fatal(err)
	}
	flaws := map[string]int{}
	for _, finding := range report.Findings {
		flaws[finding.Rule]++
	}
	want := map[string]int{"repeated-qid": 14, "equal-options": 42, "no-trim": 20, "split-overlap": 669}
	if !maps.Equal(flaws, want) || report.Clips != 945 || report.Items != 6906 || report.Unscored != 1321 {
		t.Errorf("got %v in %d clips and %d items, %d of them unlabelled", flaws, report.Clips, report.Items, report.Unscored)
	}
	t.want(0, `{"tasks": [{"items": 4849}, {"items": 736, "answers": [{"n": 173}, {"n": 188}, {"n": 190}, {"n": 185}]},
		{"items": 1321, "items_without_gold": 1321}]}`, "stats", t.release)
}

func TestEveryRealSocialIQRowIsItsOwnItem(t *testing.T) {
	rel, err := benchmarks.Open(realSocialIQ(t), release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	lines, ids := map[string][]string{}, map[string]bool{}
	for item := range rel.Items() {
		if lines[item.Task] == nil {
			lines[item.Task] = strings.Split(testenv.ReadFile(t, filepath.Join(rel.Root, "qa", "qa_"+item.Task+".json")), "\n")
		}
		var row struct {
			Q      string
			Video  string `json:"vid_name"`
			Answer string `json:"ans_corr"`
		}
		if err := json.Unmarshal([]byte(lines[item.Task][item.Pos.Line-1]), &row); err != nil {
			t.Fatal(err)
		}
		var gold string
		for _, letter := range item.Gold {
			gold += item.Options[letter[0]-'A'].Text
		}
		if item.Question != strings.TrimSpace(row.Q) || item.ClipID != row.Video || gold != strings.TrimSpace(row.Answer) {
			t.Fatalf("%s is %+v, and was read as %+v", item.Pos, row, item)
		}
		ids[item.Task+"/"+item.ID] = true
	}
	if len(ids) != 6906 {
		t.Errorf("got %d distinct ids", len(ids))
	}
}

func TestRealSocialIQIsCutAtItsTrims(test *testing.T) {
	t := newTrial(test, realSocialIQ(test))
	const id = "4qEJTg4Gc-g" // its trim is 40.01 s
	uploads := t.TempDir()
	testenv.Video{Seconds: 102, Rate: "5"}.Make(t, filepath.Join(uploads, id+".mp4"))
	t.want(exitFailed, `{"clips": 115, "statuses": {"ok": 1, "missing": 114}}`,
		"build", t.release, "-o", t.out, "--split", "val", "--media", uploads, "--offline", "--frames", "1")
	t.wantFrames("videos/"+id+".mp4", 200, 500)
	predictions, _ := t.eval(map[string]string{"Question": "A"}, "--task", "val")
	t.want(0, `{"n_clips": 1, "coverage": {"items": 736, "finished": true}}`, "score", predictions)
}
