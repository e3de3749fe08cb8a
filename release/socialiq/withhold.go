package socialiq

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// WithoutGold writes the rows of these splits with only the keys that the published test split has.
func (b *benchmark) WithoutGold(files []release.File, splits []string) ([]release.File, error) {
	files = slices.Clone(files)
	for i, file := range files {
		for _, s := range b.splits {
			if file.Name != questionFile("", s.name).Name || !slices.Contains(splits, s.name) {
				continue
			}
			var text strings.Builder
			for _, q := range s.questions {
				if err := json.NewEncoder(&text).Encode(q.questionText); err != nil {
					return nil, err
				}
			}
			files[i] = release.File{Name: file.Name, Text: text.String()}
		}
	}
	return files, nil
}

// Fields are those of the published rows and lists.
func (*benchmark) Fields(file string) []string {
	switch {
	case file == subsetsName:
		return []string{"subsets"}
	case strings.HasPrefix(file, "qa/"):
		return strings.Fields("qid q vid_name ts a0 a1 a2 a3 answer_idx ans_corr idx_types")
	}
	return nil
}
