package report

import (
	"slices"
	"sync"

	"github.com/benchcut/benchcut/internal/stat"
)

// significance is the level of every test, after its correction.
const significance = 0.05

// A pair is the first row minus the second, on the items that both were asked in the same form.
type pair struct {
	first, second *row
	// By column: the test, or nil where no item matches, and the number of items that do not match.
	tests      []*stat.Test
	mismatched []int
}

func (p *pair) test() {
	p.tests, p.mismatched = make([]*stat.Test, len(p.first.figures)), make([]int, len(p.first.figures))
	pairing := p.first.run().pairing(p.second.run())
	for i, f := range p.first.figures {
		if other := p.second.figures[i]; f != nil && other != nil {
			paired := pairing.Pair(f.outcomes, other.outcomes)
			p.tests[i], p.mismatched[i] = paired.Test(), paired.Mismatched
		}
	}
}

func testAll(pairs []pair, columns int) {
	var tests sync.WaitGroup
	for i := range pairs {
		tests.Go(pairs[i].test)
	}
	tests.Wait()
	applyHolm(pairs, columns)
}

// applyHolm replaces the p-values of each column with Holm's adjusted ones, which controls the column's
// family-wise error rate.
func applyHolm(pairs []pair, columns int) {
	for column := range columns {
		var tests []*stat.Test
		for _, p := range pairs {
			tests = append(tests, p.tests[column])
		}
		stat.Holm(tests)
	}
}

// compare tests all pairs of rows and marks the best. It runs before the baselines are added.
func (t *table) compare() {
	rows := filter(t.rows, func(r *row) bool { return r.absence == "" })
	for i, first := range rows {
		for _, second := range rows[i+1:] {
			t.pairs = append(t.pairs, pair{first: first, second: second})
		}
	}
	testAll(t.pairs, len(t.columns))
	for column := range t.columns {
		t.markBest(column)
	}
}

func (t *table) markBest(column int) {
	beatenBy := map[*row][]*row{}
	compared := false
	for _, p := range t.pairs {
		compared = compared || p.tests[column] != nil
		switch test := p.tests[column]; {
		case test == nil || test.P >= significance:
		case test.Value > 0:
			beatenBy[p.second] = append(beatenBy[p.second], p.first)
		default:
			beatenBy[p.first] = append(beatenBy[p.first], p.second)
		}
	}
	// The highest figure is not the best if it is over easier items, and loses on the common ones.
	var best *row
	for _, r := range t.rows {
		f := r.figures[column]
		if f != nil && beatenBy[r] == nil && (best == nil || f.value > best.figures[column].value) {
			best = r
		}
	}
	for _, r := range t.rows {
		if f := r.figures[column]; f != nil && compared && best != nil {
			f.best = !slices.Contains(beatenBy[r], best)
		}
	}
}

// An ablationTable compares each model's other conditions with its reference condition.
type ablationTable struct {
	metric  measure
	columns []column
	pairs   []pair
}

// ablationsOf takes a metric's tables, the reference condition's first. A model's reference is the
// first that it has a row in.
func ablationsOf(tables []*table) *ablationTable {
	a := &ablationTable{}
	var references []*row
	others := map[*row][]*row{}
	for _, t := range tables {
		a.metric, a.columns = t.metric, t.columns
		earlier := references
		for _, r := range t.rows {
			if r.kind != modelRow || r.run().Model == "" || r.absence != "" {
				continue
			}
			// Any difference in the endpoint or the sampling would be confounded with the condition.
			if i := slices.IndexFunc(earlier, func(o *row) bool { return o.run().sameModel(r.run()) }); i >= 0 {
				others[earlier[i]] = append(others[earlier[i]], r)
			} else {
				references = append(references, r)
			}
		}
	}
	for _, reference := range references {
		for _, r := range others[reference] {
			a.pairs = append(a.pairs, pair{first: r, second: reference})
		}
	}
	if len(a.pairs) == 0 {
		return nil
	}
	testAll(a.pairs, len(a.columns))
	return a
}
