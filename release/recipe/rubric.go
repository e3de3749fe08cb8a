package recipe

import (
	"cmp"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

type judgeDocument struct {
	Prompt records.ID   `json:"prompt"`
	Scale  []records.ID `json:"scale,omitempty"`
	Picks  records.ID   `json:"picks,omitempty"`
}

// A judgeSpec is a recipe's own judge.
type judgeSpec struct {
	written       *judgeDocument
	prompt, picks *program
	scale         [2]int
}

func (b *builder) judge(doc *judgeDocument, prefix string) (*judgeSpec, error) {
	if doc == nil {
		return nil, nil //nolint:nilnil // most tasks have none
	}
	j := &judgeSpec{written: doc}
	j.prompt, j.picks = b.add(prefix+"prompt", doc.Prompt, nil), b.add(prefix+"picks", doc.Picks, nil)
	if len(doc.Scale) == 2 {
		j.scale = [2]int{wholeNumber(doc.Scale[0]), wholeNumber(doc.Scale[1])}
		if j.scale[0] >= j.scale[1] {
			return nil, records.Errorf(b.at(prefix+"scale"), ruleRecipe, prefix+"scale",
				"found %v, expected the lowest score first, as in [0, 5]", j.scale)
		}
	}
	return j, nil
}

// replyMark stands for the answer to grade while a judge's prompt is made, which is before there is any.
const replyMark = "\x00reply\x00"

// addRubrics words the judge's prompt for each item that is answered in words, and has gold.
func (rd *itemReader) addRubrics() error {
	if rd.task.judge == nil {
		return nil
	}
	isFirst := true
	return sandboxed(func(s *sandbox) (err error) {
		for i := range rd.items.items {
			if item := &rd.items.items[i]; len(item.Gold) > 0 && (metric.Form{Answer: *item.Answer}).InWords() {
				if item.Rubric, err = rd.task.judge.rubric(s, *item, isFirst); err != nil {
					return atRow(item.Pos, err)
				}
				isFirst = false
			}
		}
		return nil
	})
}

func (j *judgeSpec) rubric(s *sandbox, item release.Item, check bool) (*release.Rubric, error) {
	input, size := itemInput(item, *item.Answer)
	for _, note := range item.Notes {
		size += len(note.Text)
	}
	input["answers"], input["notes"], input["reply"] = anyList(item.Gold), notesOf(item), replyMark
	s.startRow(item.Pos.Line, size)
	if check {
		if err := cmp.Or(checkKeys(s, j.prompt, input, false), checkKeys(s, j.picks, input, false)); err != nil {
			return nil, err
		}
	}
	value, _, err := s.one(j.prompt, input, nil)
	if err != nil {
		return nil, err
	}
	text, _ := value.(string)
	text = strings.ReplaceAll(text, string(encode(replyMark)), replyMark) // as tojson writes it
	if err := checkInterpolated(j.prompt, input, text); err != nil {
		return nil, err
	}
	rubric := &release.Rubric{Prompt: strings.Split(text, replyMark), Scale: j.scale}
	if len(rubric.Prompt) < 2 {
		return nil, j.prompt.unexpected(value, `a text that has \(.reply) in it, as it is`)
	}
	if j.picks == nil {
		return rubric, nil
	}
	if value, _, err = s.one(j.picks, input, nil); err != nil {
		return nil, err
	}
	if rubric.Right, _ = textOf(value); choice.Index(rubric.Right, choice.MaxOptions) < 0 {
		return nil, j.picks.unexpected(value, "the letter of the option that the judge should pick")
	}
	return rubric, nil
}

// notesOf gives an item's notes by their labels, as a program sees them.
func notesOf(item release.Item) map[string]any {
	notes := map[string]any{}
	for _, note := range item.Notes {
		notes[note.Label] = note.Text
	}
	return notes
}
