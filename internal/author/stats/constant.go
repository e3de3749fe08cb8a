package stats

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// A Constant is the best that a model can do on one metric without looking at any item.
type Constant struct {
	Metric string  `json:"metric"`
	Score  float64 `json:"score"` // a percentage, to two decimals, as in a benchmark's report
	// Answer is the reply to every item. Where By is set, each group has its own in ByGroup.
	Answer  string        `json:"answer,omitempty"`
	By      string        `json:"by,omitempty"`
	ByGroup []GroupAnswer `json:"by_group,omitempty"`
}

// A GroupAnswer is the reply to every item of one group.
type GroupAnswer struct {
	Name   string `json:"name"`
	Answer string `json:"answer"`
}

// weights gives each gold answer its share of a metric.
type weights map[string]float64

func (g golds) weights() weights {
	scored := -g[""]
	for _, n := range g {
		scored += n
	}
	w := weights{}
	for gold, n := range g {
		if gold != "" {
			w[gold] = float64(n) / float64(scored)
		}
	}
	return w
}

func (c *counter) constants() (all []Constant) {
	for _, m := range c.Metrics {
		switch m.Pool {
		case release.Mean:
			answer, score := c.best(m.Credit, c.all.weights())
			all = append(all, Constant{Metric: m.Key, Score: percent(score), Answer: answer})
		case release.GroupMean:
			all = append(all, c.groupConstants(m)...)
		}
	}
	return all
}

// groupConstants gives the best reply for each group, and then the best single one.
func (c *counter) groupConstants(m release.Metric) []Constant {
	each, pooled, sum := Constant{Metric: m.Key, By: m.By}, weights{}, 0.0
	g := c.groupings[m.By]
	for _, name := range g.names {
		w := g.golds[name].weights()
		if len(w) == 0 {
			continue
		}
		answer, score := c.best(m.Credit, w)
		each.ByGroup, sum = append(each.ByGroup, GroupAnswer{name, answer}), sum+score
		for gold, weight := range w {
			pooled[gold] += weight
		}
	}
	if len(each.ByGroup) == 0 {
		return nil
	}
	groups := float64(len(each.ByGroup))
	each.Score = percent(sum / groups)
	answer, score := c.best(m.Credit, pooled)
	return []Constant{each, {Metric: m.Key, Score: percent(score / groups), Answer: answer}}
}

// best finds the reply that earns the most. Ties go to the first in the alphabet.
func (c *counter) best(credit release.Credit, w weights) (answer string, score float64) {
	sorted := slices.Sorted(maps.Keys(w))
	if credit == release.Exact {
		answer = slices.MaxFunc(sorted, func(a, b string) int { return cmp.Compare(w[a], w[b]) })
		return answer, w[answer]
	}
	// Among replies of one length, either credit is a sum over the reply's letters, so the best
	// reply is the letters that earn the most, and no set needs to be tried.
	for length := max(1, c.Answer.Min); length <= min(c.options, cmp.Or(c.Answer.Max, c.options)); length++ {
		earns := map[string]float64{}
		for _, gold := range sorted {
			letters := parts(gold)
			share := 1 / float64(len(letters))
			if credit == release.F1 {
				share = 2 / float64(len(letters)+length)
			}
			for _, letter := range letters {
				earns[letter] += w[gold] * share
			}
		}
		letters := c.answers()
		slices.SortStableFunc(letters, func(a, b string) int { return cmp.Compare(earns[b], earns[a]) })
		sum := 0.0
		for _, letter := range letters[:length] {
			sum += earns[letter]
		}
		if sum > score {
			answer, score = strings.Join(slices.Sorted(slices.Values(letters[:length])), ","), sum
		}
	}
	return answer, score
}

func percent(share float64) float64 { return math.Round(share*10000) / 100 }
