package releasetest

import (
	"strings"
	"testing"
)

const spansRecipe = `name: spans
files: {main: {path: rows.csv}}
clip: {id: .id, file: .file, start: .start, end: .end}
show: {frames: 3, sampling: centres}
item: {id: .id, type: choice, question: '"What happens in \(.id)?"', options: '["it runs", "it sits"]', answer: '0'}
`

// Spans writes a recipe's release with a clip and a question for each row, which is "id,file,start,end". A run shows
// three frames, at the middles of equal parts. The videos are left to the caller.
func Spans(t testing.TB, rows ...string) string {
	t.Helper()
	return Write(t, map[string]string{
		"benchcut-recipe.yaml": spansRecipe, "rows.csv": "id,file,start,end\n" + strings.Join(rows, "\n") + "\n",
	})
}
