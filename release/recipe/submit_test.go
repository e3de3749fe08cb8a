package recipe_test

import (
	"testing"

	"github.com/benchcut/benchcut/release"
)

func TestASubmissionSeesAnItemsNotes(t *testing.T) {
	text := questions + "  notes: '{theirs: .n}'\nsubmission:\n  jsonl: '.[] | [.id, .notes.theirs]'\n"
	rel := mustRead(t, text, files{"a.jsonl": `{"v": "x", "q": "Q", "n": 17}` + "\n" + `{"v": "x", "q": "R"}`})
	got, err := rel.Benchmark.(release.ShapedSubmitter).Submission("s.jsonl", "qa", map[string][]string{"a_1": nil, "a_2": nil})
	if err != nil || string(got) != "[\"a_1\",\"17\"]\n[\"a_2\",null]\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
