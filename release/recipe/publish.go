package recipe

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
	"github.com/benchcut/benchcut/release/internal/jsonfile"
)

// A publishedRow is a clip and at most one item, as a recipe made them.
type publishedRow struct {
	Clip    string           `json:"clip"`
	YouTube string           `json:"youtube,omitempty"`
	URL     string           `json:"url,omitempty"`
	File    string           `json:"file,omitempty"`
	Start   release.Seconds  `json:"start"`
	End     *release.Seconds `json:"end,omitempty"`
	Until   *release.Seconds `json:"until,omitempty"`
	Split   string           `json:"split,omitempty"`
	Labels  json.RawMessage  `json:"labels,omitempty"`
	Caption []string         `json:"caption,omitempty"`

	Subtitles      []string        `json:"subtitles,omitempty"`
	SubtitleOffset release.Seconds `json:"subtitle_offset,omitzero"`
	FrameRate      float64         `json:"frame_rate,omitempty"`
	OnlyAsked      bool            `json:"only_asked,omitempty"`

	Task         string              `json:"task,omitempty"`
	Type         string              `json:"type,omitempty"`
	OptionLabels []string            `json:"option_labels,omitempty"`
	Spans        [][2]float64        `json:"spans,omitempty"`
	ID           string              `json:"id,omitempty"`
	Question     string              `json:"question,omitempty"`
	Options      []string            `json:"options,omitempty"`
	Answer       any                 `json:"answer,omitempty"`
	Groups       map[string][]string `json:"groups,omitempty"`
	Notes        map[string][]string `json:"notes,omitempty"`
}

// WithoutGold cannot tell which of the dataset's own fields give an answer away, so it writes what
// the recipe made of them, and a recipe that reads that. Of a withheld item it writes only what a
// model is asked, and of its clip only where that comes from.
func (b *benchmark) WithoutGold(_ []release.File, splits []string) ([]release.File, error) {
	items, withheld, err := b.publicItems(splits)
	if err != nil {
		return nil, err
	}
	clips, err := b.publicClips(splits, withheld)
	if err != nil {
		return nil, err
	}
	rows := make(map[string]publishedRow, len(clips))
	for i := range clips {
		rows[clips[i].ID] = publishedClip(&clips[i])
	}
	var flat []publishedRow
	written := map[[2]string]bool{} // by clip and split
	for _, item := range items {
		row, known := rows[item.ClipID]
		if !known {
			return nil, fmt.Errorf("%s: item %s has no video; fix the errors that validate reports first",
				item.Pos, item.ID)
		}
		b.addToRow(&row, item)
		flat, written[[2]string{row.Clip, row.Split}], written[[2]string{row.Clip}] = append(flat, row), true, true
	}
	for _, clip := range clips {
		row, clipSplits := rows[clip.ID], clip.Splits
		if len(clipSplits) == 0 {
			clipSplits = []string{""}
		}
		for _, row.Split = range clipSplits {
			if !written[[2]string{row.Clip, row.Split}] {
				flat = append(flat, row)
			}
		}
	}
	text, err := jsonfile.Lines(flat)
	if err != nil {
		return nil, err
	}
	recipe := b.publishedText(clips, items, withheld)
	return []release.File{{Name: publishedName, Text: string(text)}, {Name: storedName, Text: recipe}}, nil
}

func (b *benchmark) WithOwnCaptions(has func(release.Clip) bool) release.Rewriter {
	changed := *b
	changed.clips = slices.Clone(b.clips)
	for i, clip := range changed.clips {
		if has(clip) {
			changed.clips[i].Subtitles, changed.clips[i].SubtitleOffset = nil, 0
		}
	}
	return &changed
}

// publicItems gives the items as they are published, and those that are withheld as they were.
func (b *benchmark) publicItems(splits []string) (items, withheld []release.Item, err error) {
	isWithheld := func(item release.Item) bool {
		return slices.ContainsFunc(item.Groups, func(g release.Group) bool {
			return g.By == bySplit && slices.Contains(splits, g.Name)
		})
	}
	withheld = slices.DeleteFunc(slices.Clone(b.items), func(item release.Item) bool { return !isWithheld(item) })
	asked, err := b.promptGroups(withheld)
	items = slices.Clone(b.items)
	for i, item := range items {
		if isWithheld(item) {
			items[i] = release.Item{
				ID: item.ID, Task: item.Task, ClipID: item.ClipID, Question: item.Question, Options: item.Options,
				Labels: item.Labels, Answer: item.Answer, Groups: groupsOf(item, asked), Pos: item.Pos,
			}
		}
	}
	return items, withheld, err
}

func groupsOf(item release.Item, kinds []string) []release.Group {
	return slices.DeleteFunc(slices.Clone(item.Groups), func(g release.Group) bool {
		return !slices.Contains(kinds, g.By)
	})
}

// promptGroups lists the split, and the kinds of group without which the items' prompts would differ.
func (b *benchmark) promptGroups(items []release.Item) ([]string, error) {
	if len(items) == 0 {
		return []string{bySplit}, nil
	}
	promptsWith := func(kinds []string) (parts [][]release.Part, err error) {
		reduced := slices.Clone(items)
		for i, item := range items {
			reduced[i].Groups = groupsOf(item, kinds)
		}
		for _, task := range b.tasks {
			own := slices.DeleteFunc(slices.Clone(reduced), func(item release.Item) bool { return item.Task != task.Name })
			for _, setting := range task.Settings {
				prompts, err := b.Prompts(task.Name, setting, own)
				if err != nil {
					return nil, err
				}
				for _, prompt := range prompts {
					parts = append(parts, prompt.Parts)
				}
			}
		}
		return parts, nil
	}
	var kinds []string
	for _, task := range b.tasks {
		kinds = append(kinds, task.Breakdowns...)
	}
	whole, err := promptsWith(kinds)
	if err != nil {
		return nil, err
	}
	for _, kind := range distinct(slices.Clone(kinds)) {
		fewer := slices.DeleteFunc(slices.Clone(kinds), func(other string) bool { return other == kind })
		if parts, err := promptsWith(fewer); err == nil && reflect.DeepEqual(parts, whole) {
			kinds = fewer
		}
	}
	return append(kinds, bySplit), nil
}

func publishedClip(clip *release.Clip) publishedRow {
	row := publishedRow{
		Clip: clip.ID, YouTube: clip.YouTubeID, URL: clip.URL, File: clip.LocalFile, Start: release.Seconds(clip.Start),
		Subtitles: clip.Subtitles, SubtitleOffset: release.Seconds(clip.SubtitleOffset), FrameRate: clip.FrameRate,
		OnlyAsked: clip.OnlyAsked, Labels: clip.Labels, Caption: clip.Captions,
	}
	if !clip.EndIsLimit {
		row.End = new(release.Seconds(clip.End))
	} else if clip.End != release.NoEnd {
		row.Until = new(release.Seconds(clip.End))
	}
	return row
}

func (b *benchmark) addToRow(row *publishedRow, item release.Item) {
	task, spec := b.task(item.Task)
	form := metric.FormOf(task, item)
	if spec.name != "" {
		row.Task, row.Type = task.Name, typeName(form.Answer)
	}
	row.OptionLabels, row.Spans = item.Labels, release.SpanPairs(item.Spans)
	row.ID, row.Question, row.Groups, row.Notes = item.ID, item.Question, map[string][]string{}, map[string][]string{}
	for _, option := range item.Options {
		row.Options = append(row.Options, option.Text)
	}
	for _, group := range item.Groups {
		row.Groups[group.By] = append(row.Groups[group.By], group.Name)
	}
	if splits := row.Groups[bySplit]; len(splits) > 0 {
		if row.Split = splits[0]; len(splits) == 1 && item.Groups[len(item.Groups)-1].By == bySplit {
			delete(row.Groups, bySplit) // it is read back from the clip's, as the last group again
		}
	}
	for _, note := range item.Notes {
		row.Notes[note.Label] = append(row.Notes[note.Label], note.Text)
	}
	switch {
	case len(item.Gold) == 0:
	case item.Options == nil:
		row.Answer = form.EncodeGold(item.Gold)
	case form.Kind == release.Grounded: // its spans are the row's
		row.Answer = choice.Index(item.Gold[0], len(item.Options))
	default:
		row.Answer = answerValue(form, item.Gold)
	}
}
