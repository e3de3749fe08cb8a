package metric

import (
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// Chance is the expected score of uniformly random valid answers. It is nil for judges, and where answers
// cannot be drawn, as words, numbers and spans cannot.
func Chance(m release.Metric, items []*Item) *stat.Percent {
	type shape struct {
		form     Form
		gold     string
		attempts int
	}
	known, hasChance := map[shape]float64{}, true
	chance := func(it *Item) float64 {
		if hasChance = hasChance && !it.isJudged(m); !hasChance {
			return 0
		}
		s := shape{it.Form, it.attempts[0].gold.show(it.Form), len(it.attempts)}
		credit, found := known[s]
		if !found {
			credit, found = it.Chance(m)
			known[s], hasChance = credit, hasChance && found
		}
		return credit
	}
	mean := sampleOf(strataOf(m, items), func(int) func(*Item) float64 { return chance }).Mean()
	if !hasChance {
		return nil
	}
	return mean
}

// A Constant is the best baseline that gives every item the same answer.
type Constant struct {
	// Answers has the answer of each group that the figure is a mean over, or else just one.
	Answers []GroupAnswer
	Sample  stat.Sample
}

// A GroupAnswer is the answer to every item of one group.
type GroupAnswer struct {
	Name   string `json:"name"`
	Answer string `json:"answer"`
}

// String gives "B", or with several groups "P=1 V=0".
func (c *Constant) String() string {
	if len(c.Answers) == 1 {
		return c.Answers[0].Answer
	}
	var each []string
	for _, a := range c.Answers {
		each = append(each, a.Name+"="+a.Answer)
	}
	return strings.Join(each, " ")
}

// BestConstant gives each group of a mean over groups its own answer. It is nil where there is none.
func BestConstant(m release.Metric, items []*Item) *Constant {
	strata := strataOf(m, items)
	if !hasConstant(m, strata) {
		return nil
	}
	c, answers := new(Constant), make([]value, len(strata))
	for i := range strata {
		var shown string
		answers[i], shown = bestAnswer(scorerOf(m), strata[i:i+1])
		c.Answers = append(c.Answers, GroupAnswer{strata[i].name, shown})
	}
	c.Sample = sampleOf(strata, func(i int) func(*Item) float64 { return constantCredit(scorerOf(m), answers[i]) })
	return c
}

// BestSingleConstant is BestConstant with one answer for all groups.
func BestSingleConstant(m release.Metric, items []*Item) *Constant {
	strata := strataOf(m, items)
	if !hasConstant(m, strata) || isMixed(strata) {
		return nil
	}
	answer, shown := bestAnswer(scorerOf(m), strata)
	return &Constant{
		Answers: []GroupAnswer{{Answer: shown}},
		Sample:  sampleOf(strata, func(int) func(*Item) float64 { return constantCredit(scorerOf(m), answer) }),
	}
}

func hasConstant(m release.Metric, strata []stratum) bool {
	if len(strata) == 0 || JudgeOf(m) != "" || NeedsJudge(m) || IsCorpus(m) {
		return false
	}
	for i := range strata {
		if isMixed(strata[i:i+1]) || strata[i].units[0].first().Form.Kind == release.Caption {
			return false
		}
	}
	// Over several rotations, the letters that earn the most no longer make the best set.
	rotated := slices.ContainsFunc(strata[0].units, func(u unit) bool { return len(u.first().attempts) > 1 })
	return !rotated || m.Credit == release.Exact || m.Pool == release.Consistency
}

// isMixed reports whether some strata have items of several answer types, to which no one answer can be given.
func isMixed(strata []stratum) bool {
	kind := strata[0].units[0].first().Form.Kind
	for _, s := range strata {
		for _, u := range s.units {
			if slices.ContainsFunc(u.items, func(it *Item) bool { return it.Form.Kind != kind }) {
				return true
			}
		}
	}
	return false
}

func constantCredit(score scorer, answer value) func(*Item) float64 {
	return func(it *Item) float64 { return it.minCredit(score, answer) }
}

// A weightedUnit is a unit, and its weight in a figure relative to the others.
type weightedUnit struct {
	unit
	weight float64
}

// bestAnswer finds the answer that earns the most in some strata. Of equally good ones it takes the first.
func bestAnswer(score scorer, strata []stratum) (best value, shown string) {
	var units []weightedUnit
	form := strata[0].units[0].first().Form
	for _, s := range strata {
		for _, u := range s.units {
			units = append(units, weightedUnit{u, float64(len(strata[0].units)) / float64(len(s.units))})
			form.Options = max(form.Options, u.first().Form.Options)
		}
	}
	most := -1.0
	for _, candidate := range form.kind().constants(form, score, units) {
		var sum float64
		credit := constantCredit(score, candidate)
		for _, u := range units {
			sum += u.weight * u.credit(credit)
		}
		if sum > most+1e-9 {
			best, most = candidate, sum
		}
	}
	return best, best.show(form)
}
