package r3

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
	"github.com/benchcut/benchcut/release/internal/pyliteral"
	"github.com/benchcut/benchcut/release/recipe"
)

// A mapping becomes this recipe for each table of questions, with the table's columns for its fields.
const questionsRecipe = `
item:
  question: .question
  options: .options | frompython
  answer: .answer
  answer_is: `

// A row is what the recipe made of a question's row, and what R3's own rules need besides.
type row struct {
	item *release.Item // nil if its options cannot be read
	err  error         // why it gives no question

	id, videoName, kind, answer, provenance string

	video  video
	groups []release.Group
}

// A rowReader reads one table of questions.
type rowReader struct {
	columns
	form  answerForm
	types map[string]string // the mapping's
}

func (rr rowReader) read(table *recipe.Table) ([]*row, error) {
	by := recipe.TableRecipe{
		Text: questionsRecipe + rr.form.inRecipe(), Columns: rr.columns, AnswersAdvice: answersAdvice,
	}
	var rows []*row
	items, findings, err := by.Read(table, func(yield func(recipe.Row) bool) {
		for cells, err := range table.Rows(rr.columns) {
			if err != nil {
				rows = append(rows, &row{err: err})
				continue
			}
			rows = append(rows, rr.readOwn(cells))
			// The recipe gets bad rows too, since their answers also show the form of the others.
			cells.Fields["question"] = cmp.Or(cells.Text("question"), "?")
			cells.Fields["answer"] = rr.form.forRecipe(cells.Text("answer"))
			cells.Pos.Line = len(rows) // several rows of JSON can share a line
			if !yield(cells) {
				return
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for i := range items {
		rows[items[i].Pos.Line-1].item = &items[i]
	}
	for _, finding := range findings {
		if finding.Line == 0 {
			continue // R3 has its own rule for a table's positions
		}
		// The recipe's words for a bad answer are about its program, so check gives others.
		if row := rows[finding.Line-1]; row.item == nil || finding.Rule != records.RuleBadValue {
			finding.Position = row.video.pos
			row.err = cmp.Or(row.err, error(&records.Error{Finding: finding}))
		}
	}
	return rows, nil
}

// readOwn reads the fields that the recipe does not.
func (rr rowReader) readOwn(cells recipe.Row) *row {
	kind := cells.Text("type")
	r := &row{
		id: cells.Text("id"), videoName: stem(cells.Text("video")), kind: cmp.Or(rr.types[kind], typeOf(kind)),
		answer: cells.Text("answer"), provenance: cells.Text("provenance"),
	}
	var videoErr error
	r.video, videoErr = rr.video(cells)
	r.video.asked = cells.Pos
	r.err = cmp.Or(rr.readGroups(r, cells), rr.require(cells), videoErr)
	return r
}

func (rr rowReader) require(cells recipe.Row) error {
	for _, field := range []string{"id", "video", "question", "answer"} {
		if cells.Text(field) == "" {
			return rr.bad(cells.Pos, field, "found nothing, expected the %s as a text or a number", field)
		}
	}
	if _, isNumber := choice.WholeNumber(cells.Text("answer")); isNumber && rr.form == "" {
		return rr.bad(cells.Pos, "answer", "found %s, and a number may count from 0 or from 1; set "+
			answersAdvice+", or %q", cells.Text("answer"), "index0", "index1")
	}
	return nil
}

// readGroups qualifies the groups' names, because a release may number its chains within a video, and
// its subchains within a chain.
func (rr rowReader) readGroups(r *row, cells recipe.Row) (err error) {
	chain := r.videoName
	if id := cells.Text("chain"); id != "" {
		chain += "/" + id
		r.groups = append(r.groups, release.Group{By: byChain, Name: chain})
	}
	value, text := cells.Fields["subchains"], cells.Text("subchains")
	var ids []string
	if text == "" || !strings.ContainsAny(text[:1], "[(") || !strings.ContainsAny(text[len(text)-1:], "])") {
		ids = strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(",;|", c) })
	} else if value, err = pyliteral.Parse(text); err != nil {
		return rr.bad(cells.Pos, "subchains", "found %s, expected a list of ids: %v", records.Quote(text), err)
	}
	list, _ := value.([]any)
	for _, id := range list {
		ids = append(ids, recipe.CellText(id))
	}
	for _, id := range ids {
		if id = strings.TrimSpace(id); id != "" {
			r.groups = withGroup(r.groups, release.Group{By: bySubchain, Name: chain + "/" + id})
		}
	}
	return nil
}

func withGroup(groups []release.Group, group release.Group) []release.Group {
	if slices.Contains(groups, group) {
		return groups
	}
	return append(groups, group)
}

// check says why a row gives no question. Unlike a recipe, R3 drops one with an empty option or a bad answer.
func (rr rowReader) check(r *row) error {
	if r.err != nil {
		return r.err
	}
	if i := slices.Index(r.item.Options, release.Option{}); i >= 0 {
		return rr.bad(r.video.pos, "options", "option %s is empty", release.Letter(i))
	}
	// A recipe takes 1.0 for the text 1, and R3 takes a text only as it is written.
	_, isNumber := choice.WholeNumber(r.answer)
	inexact := rr.form == "text" && isNumber && !slices.Contains(r.item.Options, release.Option{Text: r.answer})
	if r.item.Gold == nil || inexact {
		return rr.bad(r.video.pos, "answer", "found %s, expected %s",
			records.Quote(r.answer), rr.form.expected(len(r.item.Options)))
	}
	return nil
}

// The types of question.
const (
	typeEvent = "EU"
	typeMind  = "MSE"
	typeWhy   = "CW"
	typeHow   = "CH/W"
)

var typeSpellings = map[string]string{
	"eu": typeEvent, "eventunderstanding": typeEvent,
	"mse": typeMind, "mentalstateestimation": typeMind,
	"cw": typeWhy, "causalwhy": typeWhy,
	"chw": typeHow, "causalhowwhat": typeHow,
}

func typeOf(text string) string {
	return cmp.Or(typeSpellings[nonLetters.ReplaceAllString(strings.ToLower(text), "")], text)
}
