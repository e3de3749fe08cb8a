package recipe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// Submit writes one JSON object that has, by item id, the chosen option's position from 0, or an
// open answer's text. An unreadable reply is null.
func (b *benchmark) Submit(w io.Writer, task string, answers map[string][]string) error {
	submitted := map[string]any{}
	for _, item := range b.items {
		if answer, asked := answers[item.ID]; asked && item.Task == task {
			submitted[item.ID] = nil
			if len(answer) > 0 {
				submitted[item.ID] = answerValue(item, answer[0])
			}
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(submitted)
}

func answerValue(item release.Item, answer string) any {
	if item.Options == nil {
		return answer
	}
	return choice.Index(answer, len(item.Options))
}

// A flatRow is a clip and at most one item, as a recipe made them.
type flatRow struct {
	Clip    string           `json:"clip"`
	YouTube string           `json:"youtube,omitempty"`
	URL     string           `json:"url,omitempty"`
	File    string           `json:"file,omitempty"`
	Start   release.Seconds  `json:"start"`
	End     *release.Seconds `json:"end,omitempty"`
	Split   string           `json:"split,omitempty"`
	Labels  json.RawMessage  `json:"labels,omitempty"`
	Caption []string         `json:"caption,omitempty"`

	ID       string              `json:"id,omitempty"`
	Question string              `json:"question,omitempty"`
	Options  []string            `json:"options,omitempty"`
	Answer   any                 `json:"answer,omitempty"`
	Groups   map[string][]string `json:"groups,omitempty"`
	Notes    map[string][]string `json:"notes,omitempty"`
}

const (
	flatName   = "questions.jsonl"
	flatRecipe = `files:
  main: {path: questions.jsonl}
clip:
  id: .clip
  youtube: .youtube
  url: .url
  file: .file
  start: .start
  end: .end // empty
  split: .split
  labels: .labels
  caption: .caption
item:
  id: .id
  question: .question // empty
  options: .options // empty
  answer: .answer
  groups: .groups
  notes: .notes
`
)

// WithoutGold cannot tell which of the dataset's own fields give an answer away, so it writes what
// the recipe made of them, and a recipe that reads that. The labels, captions and notes that go
// with a withheld answer are left out too.
func (b *benchmark) WithoutGold(_ []release.File, splits []string) ([]release.File, error) {
	rows := make(map[string]flatRow, len(b.clips))
	for i := range b.clips {
		rows[b.clips[i].ID] = flatClip(&b.clips[i], splits)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	asked := map[string]bool{}
	for _, item := range b.items {
		row, known := rows[item.ClipID]
		if !known {
			return nil, fmt.Errorf("%s: item %s has no video; mend what validate finds first", item.Pos, item.ID)
		}
		asked[item.ClipID] = true
		row.addItem(item, splits)
		if err := encoder.Encode(row); err != nil {
			return nil, err
		}
	}
	for _, clip := range b.clips {
		if asked[clip.ID] {
			continue
		}
		if err := encoder.Encode(rows[clip.ID]); err != nil {
			return nil, err
		}
	}
	return []release.File{{Name: flatName, Text: text.String()}, {Name: KeptName, Text: b.recipe.flatText()}}, nil
}

func flatClip(clip *release.Clip, withheld []string) flatRow {
	row := flatRow{
		Clip: clip.ID, YouTube: clip.YouTubeID, URL: clip.URL, File: clip.LocalFile, Start: release.Seconds(clip.Start),
	}
	if !clip.EndIsLimit {
		row.End = new(release.Seconds(clip.End))
	}
	if len(clip.Splits) > 0 {
		row.Split = clip.Splits[0]
	}
	if !slices.ContainsFunc(clip.Splits, func(split string) bool { return slices.Contains(withheld, split) }) {
		row.Labels, row.Caption = clip.Labels, clip.Captions
	}
	return row
}

func (row *flatRow) addItem(item release.Item, withheld []string) {
	row.ID, row.Question, row.Groups, row.Notes = item.ID, item.Question, map[string][]string{}, map[string][]string{}
	for _, option := range item.Options {
		row.Options = append(row.Options, option.Text)
	}
	for _, group := range item.Groups {
		row.Groups[group.By] = append(row.Groups[group.By], group.Name)
	}
	splits := row.Groups[bySplit]
	if len(splits) > 0 {
		row.Split = splits[0]
	}
	if slices.ContainsFunc(splits, func(split string) bool { return slices.Contains(withheld, split) }) {
		row.Labels, row.Caption = nil, nil
		return
	}
	for _, note := range item.Notes {
		row.Notes[note.Label] = append(row.Notes[note.Label], note.Text)
	}
	switch {
	case len(item.Gold) == 0:
	case item.Options == nil:
		row.Answer = item.Gold
	default:
		row.Answer = answerValue(item, item.Gold[0])
	}
}

// flatText is a recipe for flat rows that has r's name, prompts and scoring.
func (r *Recipe) flatText() string {
	var text strings.Builder
	write := func(key, value string) {
		if value != "" {
			fmt.Fprintf(&text, "%s: %s\n", key, encode(value)) // a string of JSON is one of YAML
		}
	}
	write("name", r.Name)
	write("title", r.Title)
	write("licence", r.Licence)
	write("citation", r.Citation)
	write("mean_over", r.meanOver)
	text.WriteString(flatRecipe)
	if len(r.prompts) > 0 {
		text.WriteString("prompts:\n")
	}
	for _, s := range r.prompts {
		write("  "+s.name, s.prompt.text)
	}
	return text.String()
}
