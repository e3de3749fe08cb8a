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
				if err := json.NewEncoder(&text).Encode(q.wording); err != nil {
					return nil, err
				}
			}
			files[i] = release.File{Name: file.Name, Text: text.String()}
		}
	}
	return files, nil
}
