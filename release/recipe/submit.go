package recipe

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// usualSubmissions are the shapes of a task whose recipe states none.
var usualSubmissions = []setting{
	{formatJSON, newProgram("submission", `map({key: .id, value: .answer}) | from_entries`, release.Position{}, nil)},
	{formatCSV, newProgram("submission", `["item_id", "answer"], (.[] | [.id, .answer])`, release.Position{}, nil)},
}

// Submit writes the task's first shape of submission.
func (b *benchmark) Submit(w io.Writer, task string, answers map[string][]string) error {
	data, err := b.Submission("", task, answers)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

func (b *benchmark) HasSubmission(task string) bool {
	_, spec := b.task(task)
	return spec != nil && spec.submission != nil
}

// Submission takes the first shape for a name whose extension names no format.
func (b *benchmark) Submission(name, taskName string, answers map[string][]string) ([]byte, error) {
	task, spec := b.task(taskName)
	if spec == nil {
		return nil, fmt.Errorf("%s has no task %q", b.recipe.Title, taskName)
	}
	shapes, format := spec.submission, formatByName(filepath.Base(name))
	if shapes == nil {
		shapes = usualSubmissions
	}
	i := slices.IndexFunc(shapes, func(s setting) bool { return s.name == format || format == "" })
	if i < 0 && format == formatJSONL && shapes[0].name == formatJSON {
		i = 0 // on one line, it is JSON Lines too
	}
	if i < 0 {
		var formats []string
		for _, s := range shapes {
			formats = append(formats, "."+s.name)
		}
		return nil, fmt.Errorf("%s takes a submission as %s, and not as %s; name the file so",
			b.recipe.Title, strings.Join(formats, " or "), filepath.Ext(name))
	}
	var entries []any
	for _, item := range b.items {
		if answer, asked := answers[item.ID]; asked && item.Task == taskName {
			entries = append(entries, b.entryOf(task, item, answer))
		}
	}
	return writeSubmission(shapes[i], entries, format == formatJSONL)
}

// answerValue is an answer as the usual submission has it. Options are positions from 0, and no answer is null.
func answerValue(form metric.Form, answer []string) any {
	if form.Kind != release.Letters || len(answer) == 0 {
		return form.Encode(answer)
	}
	positions := make([]int, len(answer))
	for i, letter := range answer {
		positions[i] = choice.Index(letter, form.Options)
	}
	if form.Max == 1 {
		return positions[0]
	}
	return positions
}

// entryOf is what a submission's program knows of one item.
func (b *benchmark) entryOf(task release.Task, item release.Item, answer []string) map[string]any {
	form := metric.FormOf(task, item)
	entry, _ := itemInput(item, form.Answer)
	entry["id"], entry["answer"] = item.ID, jqValue(answerValue(form, answer))
	entry["gold"], entry["letter"] = jqValue(form.EncodeGold(item.Gold)), nil
	if form.HasOptions() && len(answer) > 0 && choice.Index(answer[0], form.Options) >= 0 {
		entry["letter"] = answer[0]
	}
	entry["spans"] = jqValue(metric.Form{Answer: *answerTypes["spans"]}.Encode(spanTexts(metric.SpansOf(answer))))
	entry["clip"], entry["labels"], entry["notes"] = item.ClipID, nil, notesOf(item)
	if clip := b.findClip(item.ClipID); clip != nil && clip.Labels != nil {
		entry["labels"] = jqValue(clip.Labels)
	}
	return entry
}

// jqValue gives a value the types that jq takes.
func jqValue(value any) any {
	data, _ := json.Marshal(value) // answers and labels are plain values
	converted, _ := records.Record{Data: data}.Value()
	return converted
}

func writeSubmission(shape setting, entries []any, oneLine bool) ([]byte, error) {
	var out bytes.Buffer
	rows, values := csv.NewWriter(&out), 0
	size := len(encode(entries))
	err := sandboxed(func(s *sandbox) error {
		s.startRow(0, size)
		if len(entries) > 0 {
			if err := checkKeys(s, shape.prompt, entries[0].(map[string]any), true); err != nil {
				return err
			}
		}
		return s.each(shape.prompt, entries, nil, func(value any) error {
			values++
			switch cells, isList := value.([]any); {
			case remainingBytes(value, maxValue+memoryPerByte*size-out.Len(), records.MaxDepth) < 0:
				return s.exceeded(shape.prompt, "the submission is far larger than its answers")
			case shape.name == formatCSV && !isList:
				return shape.prompt.unexpected(value, "a list of cells for each row")
			case shape.name == formatCSV:
				defer rows.Flush()
				return rows.Write(csvCells(cells))
			case shape.name == formatJSON && values > 1:
				return shape.prompt.errorf("it gives several values, and a JSON file has one; [ ] makes a list of them")
			case shape.name == formatJSON && !oneLine:
				_ = json.Indent(&out, encode(value), "", "  ") // it is valid
			default:
				out.Write(encode(value))
			}
			return out.WriteByte('\n')
		})
	})
	if err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// csvCells keeps a model's words from becoming a spreadsheet's formula.
func csvCells(values []any) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		text, isText := textOf(value)
		switch _, isString := value.(string); {
		case isString:
			text = records.AsText(text)
		case !isText && value != nil:
			text = string(encode(value))
		}
		cells[i] = text
	}
	return cells
}
