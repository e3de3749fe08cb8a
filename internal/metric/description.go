package metric

import (
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric/caption"
)

// description is the answer type of a caption. Its gold lists the reference captions.
type description struct{ text }

func (description) instruction(Form) string { return "Reply with one sentence and nothing else." }

func (description) parse(_ Form, answer []string) value {
	parsed := make(captions, len(answer))
	for i, sentence := range answer {
		parsed[i] = caption.Tokenize(sentence)
	}
	return parsed
}

func (description) constants(Form, scorer, []weightedUnit) []value { return nil }

// captions are texts as the caption metrics split them: the one that a model wrote, or each reference.
type captions [][]string

func (c captions) words() []string { return slices.Concat(c...) }

func (c captions) show(Form) string { return strings.Join(c.words(), " ") }

func (c captions) overlap(gold value, rate func(overlap) float64) float64 {
	return phrases(c).overlap(phrases(gold.(captions)), rate)
}

func rougeL(answer, gold captions) float64 { return caption.RougeL(answer.words(), gold) }
