package metric

import (
	"math/bits"
	"slices"

	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// An aggregation makes one score of many items' credits. Each is a mean of means: its strata have equal weights,
// and so do the units of a stratum.
type aggregation interface {
	strata(items []*Item, m release.Metric) []stratum
	// bounds gives the figure over a whole task if every unscored item were wrong, and
	// if every one were right. It is false where the task has no unit.
	bounds(m release.Metric, items []*Item, whole Totals) (low, high float64, known bool)
}

var aggregations = map[release.Pool]aggregation{
	release.Mean:        mean{},
	release.GroupMean:   macroAverage{},
	release.Consistency: groupConsistency{},
}

type stratum struct {
	name, parent string
	units        []unit
}

// A unit is a single item, or a group whose items must all be right. Its credit is the product of its
// items' credits.
type unit struct {
	name  string
	items []*Item
}

func (u unit) first() *Item { return u.items[0] }

func (u unit) credit(credit func(*Item) float64) float64 {
	product := 1.0
	for _, it := range u.items {
		product *= credit(it)
	}
	return product
}

// version changes when that of any of the unit's items does.
func (u unit) version() (v stat.Version) {
	for _, it := range u.items {
		for i, part := range it.Version {
			v[i] = bits.RotateLeft32(v[i], 5) ^ part
		}
	}
	return v
}

// Totals count a whole task's items, and its groups of each kind.
type Totals struct {
	Items  int
	Groups map[string]int
}

// Sample gives the credit of each unit under a metric. The items are of one run, and sorted by id.
func Sample(m release.Metric, items []*Item) stat.Sample {
	if IsCorpus(m) {
		return corpusSample(m, items)
	}
	return sampleOf(strataOf(m, items), func(int) func(*Item) float64 { return creditFunc(m) }).WithScale(scaleOf(m))
}

// Bounds gives the figure over a whole task if every unscored item were wrong, and if
// every one were right. It is nil where the task has no unit, or the unscored items' weights are not known.
func Bounds(m release.Metric, items []*Item, whole Totals) *[2]stat.Percent {
	if IsCorpus(m) {
		return nil
	}
	low, high, known := aggregations[m.Pool].bounds(m, graded(m, items), whole)
	if !known {
		return nil
	}
	return &[2]stat.Percent{scaleOf(m).Of(low), scaleOf(m).Of(high)}
}

func strataOf(m release.Metric, items []*Item) []stratum {
	strata := aggregations[m.Pool].strata(graded(m, items), m)
	return slices.DeleteFunc(strata, func(s stratum) bool { return len(s.units) == 0 })
}

// sampleOf takes the credit that the items of each stratum get.
func sampleOf(strata []stratum, creditIn func(stratum int) func(*Item) float64) stat.Sample {
	size := 0
	for _, s := range strata {
		size += len(s.units)
	}
	observations := make([]stat.Observation, 0, size)
	for i, s := range strata {
		credit := creditIn(i)
		for _, u := range s.units {
			observations = append(observations, stat.Observation{
				Stratum: s.name, Parent: s.parent, Unit: u.name, Cluster: u.first().Clip,
				Value: u.credit(credit), Version: u.version(),
			})
		}
	}
	return stat.NewSample(observations)
}

func creditFunc(m release.Metric) func(*Item) float64 {
	score := scorerOf(m)
	return func(it *Item) float64 {
		if it.isJudged(m) {
			return it.verdicts[m.Credit]
		}
		return it.minCredit(score, nil)
	}
}

// scaleOf is the range of a metric's figures.
func scaleOf(m release.Metric) stat.Scale {
	if m.Credit == release.JudgeScore {
		return stat.Scale{Low: stat.Percent(m.Scale[0]), High: stat.Percent(m.Scale[1])}
	}
	return stat.Scale{}
}

// mean is the mean over items.
type mean struct{}

func (mean) strata(items []*Item, _ release.Metric) []stratum {
	return []stratum{{units: unitPerItem(items)}}
}

func (mean) bounds(m release.Metric, items []*Item, whole Totals) (low, high float64, known bool) {
	low, high = boundsOfMean(m, items, whole.Items)
	return low, high, true
}

func unitPerItem(items []*Item) []unit {
	units := make([]unit, len(items))
	for i, it := range items {
		units[i] = unit{it.ID, items[i : i+1]}
	}
	return units
}

// boundsOfMean bounds a mean over size items, of which only some are known.
func boundsOfMean(m release.Metric, known []*Item, size int) (low, high float64) {
	var sum float64
	credit := creditFunc(m)
	for _, it := range known {
		sum += credit(it)
	}
	size = max(size, len(known), 1)
	return sum / float64(size), (sum + float64(size-len(known))) / float64(size)
}

// macroAverage is the unweighted mean of the groups' means. Where it is nested, the groups within one
// outer group count as one.
type macroAverage struct{}

func (macroAverage) strata(items []*Item, m release.Metric) []stratum {
	var strata []stratum
	for _, outer := range outerGroups(items, m) {
		for _, g := range GroupBy(outer.Items, m.By) {
			strata = append(strata, stratum{g.Name, outer.Name, unitPerItem(g.Items)})
		}
	}
	return strata
}

// outerGroups has all items in one group where the mean is not nested.
func outerGroups(items []*Item, m release.Metric) []*Members {
	if m.Within == "" {
		return []*Members{{Items: items}}
	}
	return GroupBy(items, m.Within)
}

func (a macroAverage) bounds(m release.Metric, items []*Item, whole Totals) (low, high float64, known bool) {
	ofGroup := func(g *Members) (low, high float64) { return boundsOfMean(m, g.Items, g.Size) }
	if m.Within == "" {
		return boundsOverGroups(m.By, items, whole, ofGroup)
	}
	// A group with no item here could be within any outer one, and one that is within several has no one size.
	if n := len(GroupBy(items, m.By)); n < whole.Groups[m.By] || n != len(a.strata(items, m)) {
		return 0, 0, false
	}
	return boundsOverGroups(m.Within, items, whole, func(outer *Members) (low, high float64) {
		low, high, _ = boundsOverGroups(m.By, outer.Items, Totals{}, ofGroup)
		return low, high
	})
}

// groupConsistency is the share of complete groups in which every item is right.
type groupConsistency struct{}

func (groupConsistency) strata(items []*Item, m release.Metric) []stratum {
	var units []unit
	for _, g := range GroupBy(items, m.By) {
		if g.complete() {
			units = append(units, unit{g.Name, g.Items})
		}
	}
	return []stratum{{units: units}}
}

func (groupConsistency) bounds(m release.Metric, items []*Item, whole Totals) (low, high float64, known bool) {
	return boundsOverGroups(m.By, items, whole, func(g *Members) (low, high float64) {
		soFar := unit{items: g.Items}.credit(creditFunc(m))
		if g.complete() {
			return soFar, soFar
		}
		return 0, soFar
	})
}

func boundsOverGroups(
	by string, items []*Item, whole Totals, boundsOf func(*Members) (low, high float64),
) (low, high float64, known bool) {
	groups := GroupBy(items, by)
	total := max(whole.Groups[by], len(groups))
	if total == 0 {
		return 0, 0, false
	}
	high = float64(total - len(groups)) // of a group with no item here, nothing is known
	for _, g := range groups {
		least, most := boundsOf(g)
		low, high = low+least, high+most
	}
	return low / float64(total), high / float64(total), true
}
