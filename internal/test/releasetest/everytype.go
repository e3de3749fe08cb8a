package releasetest

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// everyTypeRecipe asks each row in every task, so the tasks share their ids. Only pick is asked unless named.
const everyTypeRecipe = `name: types
files: {main: {path: rows.jsonl}}
clip: {file: .video, until: 4, split: .split}
split: val
show: {frames: 2, audio: true, system: Be brief.}
item:
  id: .id
  question: .question
  options: .options
  answer: .right
  groups: '{area, kind}'
tasks:
  pick:
    item: {type: choice}
    metrics:
      nested: {mean_over: [area, kind]}
      accuracy:
  several:
    optional: true
    item: {type: choices, answer: '[.right, 2]'}
  labelled:
    optional: true
    item:
      type: choice
      question: '"\(.question)\nOption 1: \(.options[0])\nOption 2: \(.options[1])"'
      options: in_question
  yes_no:
    optional: true
    item: {type: yes_no, answer: .right == 0}
    metrics:
      all_right: {all_right_in: kind}
  number:
    optional: true
    item: {type: number, answer: '[.size, .size + 100]'}
    metrics:
      relative: {score: relative_accuracy}
  judged:
    optional: true
    item: {type: text, answer: '[.word, "thing"]', notes: '{why}'}
    judge:
      prompt: '"Is \(.reply) as good as \(.answers[0])? \(.notes.why)"'
      scale: [0, 5]
  caption:
    optional: true
    item: {type: caption, question: '"Describe the video."', answer: .captions}
  span:
    optional: true
    item: {type: span, answer: .spans}
  spans:
    optional: true
    item: {type: spans, answer: .spans}
  grounded:
    optional: true
    item: {type: choice_with_span, spans: .spans}
  grounded_all:
    optional: true
    item: {type: choice_with_spans, spans: .spans}
    metrics:
      both: {score: set_iou, at_least: [0.1, 0.5], with_choice: true}
  mixed:
    optional: true
    item:
      type: '{k0: "choice", k1: "number", k2: "span"}[.kind]'
      answer: '{k0: .right, k1: .size, k2: .spans}[.kind]'
    metrics:
      overall: {score: relative_accuracy, mean_over: kind}
`

// EveryType writes a release with a task of each answer type. Each has the items q0 to q5 in the split val, and q6
// to q8 in test. Their videos, v0.mp4 to v8.mp4, are left to EveryTypeVideos.
func EveryType(t testing.TB) string {
	t.Helper()
	var rows []Object
	for n, animal := range []string{"ant", "bee", "cat", "dog", "elk", "fox", "gnu", "hen", "yak"} {
		start := float64(100+7*n) / 100
		rows = append(rows, Object{
			"id": fmt.Sprint("q", n), "video": fmt.Sprintf("v%d.mp4", n), "split": []string{"val", "test"}[n/6],
			"area": fmt.Sprint("a", min(n%3, 1)), "kind": fmt.Sprint("k", n%3),
			"question": fmt.Sprintf("What happens in scene %d?", n), "options": []string{"it runs", "it sits", "it eats"},
			"right": n % 2, "size": 20.5 + float64(n), "word": animal + "s", "why": "One sees " + animal + "s.",
			"captions": []string{"A small " + animal + " walks across the yard.", "Somebody feeds the " + animal + "."},
			"spans":    [][]float64{{start, 2.25}, {3, 3.75}},
		})
	}
	return Write(t, map[string]string{"benchcut-recipe.yaml": everyTypeRecipe, "rows.jsonl": Lines(t, rows...)})
}

// EveryTypeVideos writes the videos of an EveryType release, with sound and 10 numbered frames a second.
func EveryTypeVideos(t testing.TB, root string) {
	t.Helper()
	video := testenv.Video{Seconds: 4, Rate: "10", Width: 160, Height: 90}.Make(t, filepath.Join(root, "v0.mp4"))
	for n := 1; n < 9; n++ {
		testenv.WriteFile(t, filepath.Join(root, fmt.Sprintf("v%d.mp4", n)), testenv.ReadFile(t, video))
	}
}
