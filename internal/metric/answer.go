// Package metric grades answers for every command. An answer type says how an answer is asked for, read and
// stored. A scorer gives one answer its credit, and an aggregation makes a figure of many.
package metric

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/metric/reply"
	"github.com/benchcut/benchcut/release"
)

// A Form is how one item is answered. Its methods need a Kind that Check accepts.
type Form struct {
	release.Answer
	Options int // how many letters there are to choose from
}

// FormOf is how an item of a task is answered.
func FormOf(task release.Task, item release.Item) Form {
	return Form{Answer: task.AnswerOf(item), Options: len(item.Options)}
}

// An answerType is one kind of answer. Outside this package an answer is a list of texts, as
// release.Item.Gold is.
type answerType interface {
	// check refuses a task's bounds that no answer could meet.
	check(release.Answer) error
	instruction(Form) string
	// valid reports whether an answer has the form, though it may still lack a part.
	valid(f Form, answer []string) bool
	// encode gives an answer as the benchmarks' own toolkits store it, and decode reads that.
	encode(f Form, answer []string, isGold bool) any
	decode(stored json.RawMessage) ([]string, error)
	// choices lists the letters or ratings that an answer is made of, if they can be listed.
	choices(Form) []string
	parse(f Form, answer []string) value
	// chance is the expected credit of the worst of some uniformly random valid answers. It is
	// false where answers cannot be drawn.
	chance(f Form, score scorer, gold value, attempts int) (float64, bool)
	// constants are answers of which one earns the most if it is given to all the units. The form has
	// as many options as any of them.
	constants(f Form, score scorer, units []weightedUnit) []value
}

var answerTypes = map[release.AnswerKind]answerType{
	release.Letters:  letters{},
	release.Rating:   rating{},
	release.Open:     text{},
	release.YesNo:    yesNo{},
	release.Number:   number{},
	release.Caption:  description{},
	release.Spans:    spans{},
	release.Grounded: grounded{},
}

// A value is an answer as scorers compare it.
type value interface {
	// show gives the answer in one spelling, which is empty for no answer.
	show(Form) string
	// overlap rates how the answer overlaps the gold. Where the gold has alternatives, the best counts.
	overlap(gold value, rate func(overlap) float64) float64
}

func (f Form) kind() answerType { return answerTypes[f.Kind] }

// Check refuses a task that this program cannot grade.
func Check(answer release.Answer, metrics []release.Metric) error {
	unknown := func(what any) error {
		return fmt.Errorf("it is scored by %q, which this benchcut does not know; use a newer one", what)
	}
	kind := answerTypes[answer.Kind]
	if kind == nil && answer.Kind != release.Mixed {
		return unknown(answer.Kind)
	}
	for _, m := range metrics {
		if scorers[m.Credit] == nil && !IsCorpus(m) {
			return unknown(m.Credit)
		}
		if _, ok := m.AtLeast.Values(); !ok {
			return unknown(m.AtLeast)
		}
		if m.Credit == release.JudgeScore && m.Scale[0] >= m.Scale[1] {
			return fmt.Errorf("its judge's scale, from %d to %d, has no range", m.Scale[0], m.Scale[1])
		}
		if aggregations[m.Pool] == nil {
			return unknown(m.Pool)
		}
	}
	if kind == nil {
		return nil // each item has a form of its own
	}
	return kind.check(answer)
}

// Instruction tells a model how to reply.
func (f Form) Instruction() string { return f.kind().instruction(f) }

// Read finds the answers in a reply to some items, or returns nil if it is unparsed. A reply that
// was cut off by the token limit counts only where its answer is visibly finished.
func (f Form) Read(said string, items int, cutOff bool) [][]string {
	reader := reply.Form{Answer: f.Answer, Options: f.Options, Items: items}
	if cutOff {
		return reader.ReadCutOff(said)
	}
	return reader.Read(said)
}

// ReadNamed is Read for one item whose options have labels of their own. A reply may give such a label, or
// an option's text.
func (f Form) ReadNamed(said string, labels, texts []string, cutOff bool) [][]string {
	reader := reply.Form{Answer: f.Answer, Options: f.Options, Items: 1, Labels: labels, Texts: texts}
	if cutOff {
		return reader.ReadCutOff(said)
	}
	return reader.Read(said)
}

// NeedsTexts reports whether a reply that quotes one of the options, as "B. Not sure" does, could pass for a refusal
// unless ReadNamed is given their texts.
func (f Form) NeedsTexts(options []release.Option) bool {
	return f.Kind == release.Letters && f.Max == 1 &&
		slices.ContainsFunc(options, func(o release.Option) bool { return reply.IsDismissive(o.Text) })
}

// HasOptions reports whether an answer names an option.
func (f Form) HasOptions() bool { return f.Kind == release.Letters || f.Kind == release.Grounded }

// HasSpans reports whether an answer has one span or more.
func (f Form) HasSpans() bool { return f.Kind == release.Spans || f.Kind == release.Grounded }

// InWords reports whether an answer is the model's own words, which a judge can grade.
func (f Form) InWords() bool { return f.Kind == release.Open || f.Kind == release.Caption }

// Valid reports whether an answer has the form. It may name fewer letters than are asked for.
func (f Form) Valid(answer []string) bool { return len(answer) > 0 && f.kind().valid(f, answer) }

// Encode gives a model's answer as it is stored, and nil for none.
func (f Form) Encode(answer []string) any { return f.encode(answer, false) }

// EncodeGold is Encode for the right answer.
func (f Form) EncodeGold(gold []string) any { return f.encode(gold, true) }

func (f Form) encode(answer []string, isGold bool) any {
	if len(answer) == 0 {
		return nil
	}
	return f.kind().encode(f, answer, isGold)
}

// Decode reads what Encode or EncodeGold gave, also as other tools spell it.
func (f Form) Decode(stored json.RawMessage) ([]string, error) {
	if len(stored) == 0 {
		return nil, nil
	}
	return f.kind().decode(stored)
}

// Choices lists the letters or ratings that an answer is made of. An open answer has none.
func (f Form) Choices() []string { return f.kind().choices(f) }

// Show spells answers that are graded as equal in the same way. It is empty for no answer.
func (f Form) Show(answer []string) string { return f.kind().parse(f, answer).show(f) }

// Credit is what an answer earns against the gold, from 0 to 1.
func (f Form) Credit(credit release.Credit, answer, gold []string) float64 {
	return scorers[credit](f.kind().parse(f, answer), f.kind().parse(f, gold))
}
