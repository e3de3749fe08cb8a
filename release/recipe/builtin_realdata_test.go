//go:build realdata

package recipe_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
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
		if rel.Kind == "videomme" { // the index leaves out video 490, whose id the recipe mends
			d.Excerpt.Videos, d.Excerpt.Spans, odd["not_a_youtube_id"] = d.Excerpt.Videos+1, d.Excerpt.Spans+1, 0
		}
		// The index counts neither optional tasks nor the clips that only they need.
		var clips, items int
		for _, clip := range rel.Clips {
			if !clip.OnlyAsked {
				clips++
			}
		}
		for item := range rel.Items() {
			if slices.ContainsFunc(rel.Tasks(), func(task release.Task) bool { return task.Name == item.Task && !task.Optional }) {
				items++
			}
		}
		got := [...]int{len(videos), clips, items, rules["equal-options"], rules["ambiguous-answer"], report.Errors}
		want := [...]int{
			d.Excerpt.Videos, d.Excerpt.Spans, d.Excerpt.Questions, odd["equal_options"], ambiguous, ambiguous + odd["not_a_youtube_id"],
		}
		if got != want {
			t.Errorf("%s: videos, clips, items, equal options, ambiguous answers and errors are %v, want %v", d.Name, got, want)
		}
	}
	// The counts of these are held in internal/test/replay.
	others, _ := filepath.Glob(filepath.Join(dir, "..", "benchmarks", "*", "*"))
	for _, path := range others {
		if rel, err := benchmarks.Open(path, release.Options{}); err == nil {
			used[rel.Kind] = true
		}
	}
	for _, name := range recipe.Names() {
		if used[name] == (name == "perception-test") { // of which no real file is at hand, as the manual says
			t.Errorf("an excerpt was recognised as %s: %v", name, used[name])
		}
	}
}
