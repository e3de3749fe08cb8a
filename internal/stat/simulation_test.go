package stat

import (
	"cmp"
	"flag"
	"math"
	"slices"
	"testing"
)

var (
	seed  = flag.Uint64("seed", 1, "the simulation's seed")
	every = flag.Bool("every", false, "simulate every scenario, and the bootstrap's coverage where it is narrower")
)

const leastCoverage = 0.92

var (
	clipCounts   = []int{2, 3, 5, 10, 20, 50, 100, 200}
	itemCounts   = []int{1, 3, 6, 24, unequal}
	scores       = []float64{0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97, 0.99}
	highScores   = []float64{0.5, 0.9, 0.97, 0.99}
	correlations = []correlation{independent, icc10, icc50, logitNormal, total, halfLost, fewLost}
	rivals       = []*rival{
		equal, even, weaker, opposite, ceiling, concordant, concordantWeak, concordantClips, failing,
	}
	alone = []*rival{nil}
)

// grid crosses its arguments, in one stratum with right or wrong answers.
func grid(clips, items []int, scores []float64, correlations []correlation, rivals []*rival) (all []scenario) {
	for _, rival := range rivals {
		for _, m := range clips {
			for _, k := range items {
				for _, score := range scores {
					for i, c := range correlations {
						if k != 1 || i == 0 { // a lone item has nothing to be correlated with
							all = append(all, scenario{m, k, score, c, pooled, binary, rival})
						}
					}
				}
			}
		}
	}
	return all
}

// varied gives each scenario in some other layouts, and with each kind of partial credit.
func varied(plain []scenario, layouts ...layout) (all []scenario) {
	for _, s := range plain {
		for _, l := range layouts {
			all = append(all, scenario{s.clips, s.items, s.score, s.correlation, l, binary, s.rival})
		}
		for _, c := range []credit{halves, continuous} {
			all = append(all, scenario{s.clips, s.items, s.score, s.correlation, pooled, c, s.rival})
		}
	}
	return all
}

// some keeps one scenario in n, which the seed picks, unless every one is asked for.
func some(n int, all []scenario) []scenario {
	return slices.DeleteFunc(all, func(s scenario) bool { return !*every && s.random(^*seed).IntN(n) != 0 })
}

type result struct {
	scenario
	figure float64
}

func byFigure(a, b result) int { return cmp.Compare(a.figure, b.figure) }

func (i *Interval) holds(x Percent) bool { return i[0] <= x && x <= i[1] }

// coverage stops once it is 2.3 standard errors above the least, so that the trials go to close cases.
func (s scenario) coverage() float64 {
	next := s.trials(s.random(*seed))
	for n, held := 1.0, 0.0; ; n++ {
		if t := next(); s.interval(t).holds(t.truth) {
			held++
		}
		if n == 10000 || n >= 100 && held/n > leastCoverage+2.3*math.Sqrt(leastCoverage*(1-leastCoverage)/n) {
			return held / n
		}
	}
}

func checkCoverage(t *testing.T, scenarios []scenario) {
	var results []result
	for _, s := range scenarios {
		results = append(results, result{s, s.coverage()})
	}
	slices.SortStableFunc(results, byFigure)
	t.Logf("%d scenarios, of which the lowest:", len(results))
	for i, r := range results {
		if r.figure < leastCoverage {
			t.Errorf("only %.1f%%: %v", 100*r.figure, r.scenario)
		} else if i < 5 {
			t.Logf("%.1f%%: %v", 100*r.figure, r.scenario)
		}
	}
}

var (
	allLayouts       = []layout{dimensions, sources, byClip, loneClip, clipPairs, unitPairs}
	someItems        = []int{1, 6, unequal}
	someCorrelations = []correlation{independent, icc50, total, halfLost}
)

func TestCoverageOfScores(t *testing.T) {
	checkCoverage(t, some(2, grid(clipCounts, itemCounts, scores, correlations, alone)))
}

func TestCoverageOfScoresWithStrataOrPartialCredit(t *testing.T) {
	checkCoverage(t, some(6, varied(grid(clipCounts, someItems, highScores, someCorrelations, alone), allLayouts...)))
}

func TestCoverageOfDifferences(t *testing.T) {
	checkCoverage(t, some(16, grid(clipCounts, itemCounts, highScores, correlations, rivals)))
}

func TestCoverageOfDifferencesWithStrataOrPartialCredit(t *testing.T) {
	rivals := []*rival{equal, weaker, concordantWeak}
	plain := grid(clipCounts, someItems, []float64{0.5, 0.97}, someCorrelations, rivals)
	checkCoverage(t, some(16, varied(plain, allLayouts...)))
}

// rejections is the share of trials with a p-value below 0.05.
func (s scenario) rejections(trials int) float64 {
	next, rejected := s.trials(s.random(*seed)), 0
	for range trials {
		if next().Test().P < 0.05 {
			rejected++
		}
	}
	return float64(rejected) / float64(trials)
}

// The worst rate is near 6%, and 10,000 trials measure it to within half a point.
func TestFalseAlarms(t *testing.T) {
	rivals := []*rival{equal, concordant}
	plain := grid([]int{5, 20, 50, 200}, []int{1, 6}, []float64{0.5, 0.9}, someCorrelations, rivals)
	var worst result
	for _, s := range some(40, append(plain, varied(plain, allLayouts...)...)) {
		rate := s.rejections(1000)
		if rate > 0.05 {
			rate = s.rejections(10000)
		}
		if rate > worst.figure {
			worst = result{s, rate}
		}
	}
	t.Logf("at most %.1f%%: %v", 100*worst.figure, worst.scenario)
	if worst.figure > 0.07 {
		t.Error("that is too many false alarms")
	}
}

// The allowance for unseen clips costs power, which is set against a clustered t test's without it.
func TestPower(t *testing.T) {
	const trials = 2000
	behind := &rival{name: "rival at 60%", score: func(float64) float64 { return 0.6 }}
	for _, c := range []struct {
		clips, items int
		kept         float64
	}{{20, 1, 0.75}, {20, 6, 0.4}, {30, 6, 0.85}, {50, 1, 0.95}, {50, 6, 0.95}} {
		s := scenario{c.clips, c.items, 0.75, icc10, pooled, binary, behind}
		next, plain := s.trials(s.random(*seed)), 0.0
		for range trials {
			tr := next()
			if sp, _ := estimateError(tr.First, &tr.Second); math.Abs(sp.mean) > sp.margin() {
				plain += 1.0 / trials
			}
		}
		power := s.rejections(trials)
		t.Logf("%.0f%%, and the t test alone %.0f%%: %v", 100*power, 100*plain, s)
		if power < c.kept*plain {
			t.Errorf("less than %.0f%% of the power is kept", 100*c.kept)
		}
	}
}
