package rating

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/records"
)

// kindsOf lists the kinds of label that each pipeline has. The last is the Asked one.
var kindsOf = map[label.Kind][]Kind{
	label.Pivots:      {OfClip, OfPerson, OfScore},
	label.Chains:      {OfClip, OfChain, OfQuestion},
	label.Motivations: {OfClip, OfBehaviour},
}

// Asked is the kind of label that a pipeline's benchmark asks a model about.
func Asked(pipeline label.Kind) Kind {
	kinds := kindsOf[pipeline]
	return kinds[len(kinds)-1]
}

// CheckForm refuses an answer that the page cannot have made: one that is not of its key's kind.
func CheckForm(h label.Header, key Key, a Answer) error {
	fits := a.Rejected
	switch key.Kind() {
	case OfClip:
		fits = key == WholeClip
	case OfPerson:
		fits = !strings.Contains(key.ID(), "/")
	case OfScore:
		subject, target, dimension := key.Pair()
		inRubric := h.Rubric != nil && slices.Contains(h.Rubric.Keys(), dimension)
		fits = (fits || a.Score != nil) && subject != target && inRubric
	case OfChain:
		fits = fits || a.Chain != nil && a.Chain.ID == key.ID()
	case OfQuestion:
		fits = fits || a.Question != nil && a.Question.ID == key.ID()
	case OfBehaviour:
		fits = fits || a.Behaviour != nil && a.Behaviour.ID == key.ID()
	}
	if !fits || !slices.Contains(kindsOf[h.Kind], key.Kind()) {
		return fmt.Errorf("the answer to %s is no label of the %s pipeline", records.Quote(string(key)), h.Kind)
	}
	return nil
}

// Fault says what keeps one of the sheet's labels out of a release. clip gives the video and story.
func (s Sheet) Fault(h label.Header, clip label.Clip, key Key) error {
	answer := s[key]
	switch {
	case key == WholeClip && answer.Rejected && strings.TrimSpace(answer.Reason) == "":
		return errors.New("say why the clip is rejected")
	case !s.Stands(key):
		return nil
	}
	switch key.Kind() {
	case OfPerson:
		return s.nameFault(key)
	case OfScore:
		if answer.Score.Value == nil {
			return errors.New("choose a score")
		}
		return answer.Score.label().Check(h.Rubric, clip.Video.Length())
	case OfChain:
		return answer.Chain.Check()
	case OfQuestion:
		if answer.Question.Answer == Unchosen {
			return errors.New("choose the right option")
		}
		clip.Chains = []label.Chain{*s[OfChain.Key(answer.Question.Chain)].Chain}
		return clip.CheckQuestion(*answer.Question)
	case OfBehaviour:
		return clip.CheckBehaviour(*answer.Behaviour)
	}
	return nil
}

func (s Sheet) nameFault(key Key) error {
	name := s[key].Name
	for other, answer := range s {
		if other != key && other.Kind() == OfPerson && !answer.Rejected && label.SameText(answer.Name, name) {
			return label.CheckCast([]string{name, name})
		}
	}
	return label.CheckCast([]string{name})
}
