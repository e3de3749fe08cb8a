package replay

import (
	"encoding/json"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// imported gives the predictions file of some replies, by item id, to a task of the release at a path.
// The release has to be recognised as the recipe's, with no option.
func imported(t *testing.T, path, recipe, task string, replies map[string]string) string {
	t.Helper()
	rel, err := benchcut.Open(t.Context(), path, release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if rel.Kind != recipe {
		t.Fatalf("%s is recognised as %s, want %s", path, rel.Kind, recipe)
	}
	var lines []byte
	for _, id := range slices.Sorted(maps.Keys(replies)) {
		line, _ := json.Marshal(map[string]string{"item_id": id, "reply": replies[id]})
		lines = append(append(lines, line...), '\n')
	}
	dir := t.TempDir()
	out := filepath.Join(dir, "predictions.jsonl")
	_, err = benchcut.Import(t.Context(), []string{testenv.WriteFile(t, filepath.Join(dir, "replies.jsonl"), string(lines))},
		benchcut.ImportOptions{Release: rel, ReleasePath: path, Task: task, Model: "replayed", Out: out})
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// A report is what `score --json` gives for one run.
type report struct {
	Items      int `json:"n_items"`
	Unparsed   int
	Split      string
	Figures    figures
	Breakdowns []struct {
		By, Name string
		Figures  figures
	}
}

type figure struct {
	Key      string
	N        int
	Value    *float64
	Interval *[2]float64
	OverRead *struct {
		N     int
		Value float64
	} `json:"over_read"`
}

type figures []figure

func scored(t *testing.T, predictions string, opts benchcut.ScoreOptions) (r report) {
	t.Helper()
	scores, err := benchcut.Score(t.Context(), []string{predictions}, opts)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(scores)
	if err := json.Unmarshal(text, &r); err != nil {
		t.Fatal(err)
	}
	return r
}

// in gives the figures of one group.
func (r report) in(t *testing.T, by, name string) figures {
	t.Helper()
	for _, row := range r.Breakdowns {
		if row.By == by && row.Name == name {
			return row.Figures
		}
	}
	t.Fatalf("there is no group %s %s", by, name)
	return nil
}

func (all figures) find(t *testing.T, key string) figure {
	t.Helper()
	i := slices.IndexFunc(all, func(f figure) bool { return f.Key == key })
	if i < 0 || all[i].Value == nil {
		t.Fatalf("there is no figure %s", key)
	}
	return all[i]
}

// want fails unless a figure is the official one to the two decimals that we print, and lies in its interval.
func (all figures) want(t *testing.T, key string, official float64) {
	t.Helper()
	f := all.find(t, key)
	if math.Abs(*f.Value-official) > 0.005+1e-9 {
		t.Errorf("%s is %v, and the official figure %v", key, *f.Value, official)
	}
	if f.Interval != nil && (f.Interval[0] > *f.Value || f.Interval[1] < *f.Value) {
		t.Errorf("%s is %v, outside its interval %v", key, *f.Value, *f.Interval)
	}
}
