package socialiq

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
)

const optionCount = 4

// A submitted row has exactly these fields, by the challenge's rules.
type submitted struct {
	questionText
	Answer *int `json:"answer_idx"`
}

// Submit writes a split's rows with the model's answer_idx. A row with no answer keeps its place,
// with null: a guess would look like the model's answer.
func (b *benchmark) Submit(w io.Writer, task string, answers map[string][]string) error {
	s := b.split(task)
	if s == nil {
		return fmt.Errorf("the release has no split %q", task)
	}
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	for _, q := range s.questions {
		row := submitted{questionText: q.questionText}
		if letters := answers[q.id]; len(letters) == 1 {
			index := choice.Index(letters[0], len(q.options()))
			if index < 0 {
				return fmt.Errorf("%s has no option %q", q.id, letters[0])
			}
			row.Answer = &index
		}
		if err := enc.Encode(row); err != nil {
			return err
		}
	}
	return nil
}

// ReadSubmission reads what Submit wrote. A qid can stand for several questions, so a row is found
// by its text too.
func (b *benchmark) ReadSubmission(file release.File, task string) ([]release.Submitted, error) {
	s := b.split(task)
	if s == nil {
		return nil, fmt.Errorf("the release has no split %q", task)
	}
	byQID := map[string][]*question{}
	for i := range s.questions {
		q := &s.questions[i]
		byQID[q.QID] = append(byQID[q.QID], q)
	}
	var answers []release.Submitted
	taken := map[*question]bool{}
	for record, err := range records.Named(file.Path).As(file.Name).Rows() {
		var keys map[string]json.RawMessage
		if err == nil {
			err = record.Decode(&keys)
		}
		if answers == nil && (keys["qid"] == nil || keys["q"] == nil) {
			return nil, release.ErrNoSubmission
		}
		var row questionText
		if err == nil {
			err = record.Decode(&row)
		}
		if err != nil {
			return nil, err
		}
		letters, err := choice.Submitted(keys["answer_idx"], optionCount)
		if err != nil {
			return nil, records.BadValue(record.Pos, "answer_idx", err)
		}
		answer := release.Submitted{ItemID: row.QID, Changed: byQID[row.QID] != nil, Pos: record.Pos}
		if q := row.match(byQID[row.QID], taken); q != nil {
			answer.ItemID, answer.Answer, answer.Changed, taken[q] = q.id, letters, false, true
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

// match finds the question that has a row's text. Of several alike, it is the first that has no row yet.
func (row questionText) match(questions []*question, taken map[*question]bool) (found *question) {
	texts := func(w questionText) []string { return []string{w.Video, w.Text, w.A0, w.A1, w.A2, w.A3} }
	same := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	for _, q := range questions {
		if slices.EqualFunc(texts(q.questionText), texts(row), same) && (found == nil || taken[found]) {
			found = q
		}
	}
	return found
}
