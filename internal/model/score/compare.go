package score

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// A Comparison is a paired comparison of two runs of one task, on the items that both were asked in the same form.
type Comparison struct {
	Task   string `json:"task"`
	First  string `json:"first"`
	Second string `json:"second"`
	Items  int    `json:"n_common"`
	// Mismatched counts those that both answered, but with a different request or gold answer.
	Mismatched  int          `json:"n_unlike"`
	Differences []Difference `json:"differences"`
	// Unlike lists the conditions that only the first run has, and those that only the second has.
	Unlike [2][]string `json:"unlike"`
}

// A Difference is the second run's score minus the first's.
type Difference struct {
	Key      string         `json:"key"`
	First    stat.Percent   `json:"first"`
	Second   stat.Percent   `json:"second"`
	Value    stat.Percent   `json:"difference"`
	Interval *stat.Interval `json:"interval"`
	P        float64        `json:"p"`
}

// perItem counts each item once, whatever a task's own metrics are.
var perItem = release.Metric{Credit: release.Exact, Pool: release.Mean}

// ItemSample has an outcome for each of the run's items, for PairingOf.
func (r *Run) ItemSample() stat.Sample { return metric.Sample(perItem, r.Items) }

// compare also warns of differences between two runs that their options do not show.
func compare(first, second *Run) (c Comparison, warnings []string) {
	ofFirst, ofSecond := first.ItemSample(), second.ItemSample()
	pairing := PairingOf(first.Run, second.Run, ofFirst, ofSecond)
	common := pairing.Pair(ofFirst, ofSecond)
	c = Comparison{
		Task: first.Task.Name, First: first.Name, Second: second.Name, Items: common.First.Len(),
		Mismatched: common.Mismatched, Unlike: distinguishing(first.Run, second.Run, pairing),
		Differences: []Difference{},
	}
	if readers := [2]string{first.reader(), second.reader()}; readers[0] != readers[1] {
		for i, model := range readers {
			if model != "" {
				c.Unlike[i] = append(c.Unlike[i], "unparsed replies read by "+model)
			}
		}
	}
	if c.First == c.Second {
		c.First, c.Second = first.String(), second.String()
	}
	for _, m := range first.Metrics {
		if !slices.Contains(second.Metrics, m) {
			continue
		}
		if a, b := first.JudgeOf(m), second.JudgeOf(m); a != b {
			if a != "" && b != "" {
				warnings = append(warnings, fmt.Sprintf("%s is not compared, since %s was judged by %s and %s by %s",
					m.Key, first.Name, a, second.Name, b))
			}
			continue
		}
		paired := pairing.Pair(metric.Sample(m, second.Items), metric.Sample(m, first.Items))
		if test := paired.Test(); test != nil {
			c.Differences = append(c.Differences, Difference{
				Key: m.Key, First: *paired.Second.Mean(), Second: *paired.First.Mean(),
				Value: test.Value, Interval: test.Interval, P: test.P,
			})
		}
	}
	if first.Stills != second.Stills && first.Stills > 0 && second.Stills > 0 {
		warnings = append(warnings, fmt.Sprintf("%s saw %d stills of a clip and %s saw %d, so they are not comparable",
			first.Name, first.Stills, second.Name, second.Stills))
	}
	if pairing.Reworded {
		warnings = append(warnings, fmt.Sprintf(
			"the prompts of %s and %s are worded differently, so they are not comparable", first.Name, second.Name))
	}
	return c, warnings
}

// distinguishing lists the conditions that only one of two runs has, so that nobody credits the model with a
// difference that comes from the frames or the prompt.
func distinguishing(first, second *prediction.Run, pairing Pairing) [2][]string {
	if first.WordingDiffers(second) && !pairing.Reworded && first.Setting == second.Setting {
		second = new(*second)
		second.Wording = first.Wording // only some questions were added or edited
	}
	without := func(text, other string) []string {
		shared := strings.Split(other, ", ")
		return slices.DeleteFunc(strings.Split(text, ", "), func(w string) bool { return slices.Contains(shared, w) })
	}
	ofFirst, ofSecond := prediction.Identities(first, second)
	return [2][]string{without(ofFirst, ofSecond), without(ofSecond, ofFirst)}
}
