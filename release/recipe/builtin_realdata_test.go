//go:build realdata

package recipe_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/release/recipe"
	"github.com/benchcut/benchcut/validate"
)

func TestRealExcerptsGiveTheCountsOfTheirIndex(t *testing.T) {
	dir := testenv.Folder(t, "BENCHCUT_SHARED", "data", "datasets")
	var index struct {
		Datasets []struct {
			Name, File string
			Excerpt    struct {
				Videos, Spans, Questions int
				OddRows                  map[string]int `json:"odd_rows"`
			}
		}
	}
	if err := json.Unmarshal([]byte(testenv.ReadFile(t, filepath.Join(dir, "index.json"))), &index); err != nil {
		t.Fatal(err)
	}
	used := map[string]bool{}
	for _, d := range index.Datasets {
		rel, err := benchmarks.Open(filepath.Join(dir, d.Name, d.File), release.Options{})
		if err != nil {
			t.Errorf("%s: %v", d.Name, err)
			continue
		}
		used[rel.Kind] = true
		videos, rules := map[string]bool{}, map[string]int{}
		for _, clip := range rel.Clips {
			videos[clip.YouTubeID+clip.LocalFile] = true
		}
		report := validate.Release(rel)
		for _, finding := range report.Findings {
			rules[finding.Rule]++
		}
		odd := d.Excerpt.OddRows
		ambiguous := odd["answer_matches_two"] + odd["answer_equals_a_wrong_option"]
		got := [...]int{len(videos), report.Clips, report.Items, rules["equal-options"], rules["ambiguous-answer"], report.Errors}
		want := [...]int{
			d.Excerpt.Videos, d.Excerpt.Spans, d.Excerpt.Questions, odd["equal_options"], ambiguous, ambiguous + odd["not_a_youtube_id"],
		}
		if got != want {
			t.Errorf("%s: videos, clips, items, equal options, ambiguous answers and errors are %v, want %v", d.Name, got, want)
		}
	}
	for _, name := range recipe.Names() {
		if !used[name] {
			t.Errorf("no excerpt was recognised as %s", name)
		}
	}
}
