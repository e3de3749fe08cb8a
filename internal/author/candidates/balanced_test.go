package candidates

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/audit"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/pivots"
)

// skewed is a release of 900 scores whose raters favour the first cues, each decay times as much as
// the one before.
func skewed(t *testing.T, decay float64, evidence func(*rand.Rand) float64) string {
	t.Helper()
	random := rand.New(rand.NewPCG(3, 4))
	var records strings.Builder
	for clip := range 150 {
		var ratings []string
		for range 6 {
			cues := ""
			for wanted := 2 + random.IntN(5)/4; len(cues) < wanted; {
				place := 0
				for random.Float64() < decay {
					place++
				}
				if cue := release.Letter(place % 10); !strings.Contains(cues, cue) {
					cues += cue
				}
			}
			ratings = append(ratings, rated(evidence(random), cues))
		}
		line := record(fmt.Sprint("c", clip), 30, ratings...)
		records.WriteString(strings.Replace(line, "-abcDEF1234", fmt.Sprintf("v%010d", clip), 1))
	}
	return releasetest.Write(t, map[string]string{task1: records.String()})
}

func anywhere(random *rand.Rand) float64 { return float64(random.IntN(30000)) / 1000 }

func flagged(t *testing.T, dir string) (names []string) {
	t.Helper()
	report, err := audit.Run(t.Context(), releasetest.Open(t, pivots.Adapter, dir, release.Options{}), audit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, check := range report.Checks {
		if check.Flagged && check.Task != "1" {
			names = append(names, check.Name)
		}
	}
	return names
}

// ranksInTime counts how often the evidence is first, second and so on among its options.
func ranksInTime(t *testing.T, dir string) (ranks [5]int) {
	t.Helper()
	for item := range releasetest.Open(t, pivots.Adapter, dir, release.Options{}).Items() {
		if item.Task == "2" {
			earlier := slices.DeleteFunc(item.Options, func(o release.Option) bool { return o.At >= item.Evidence[0] })
			ranks[len(earlier)]++
		}
	}
	return ranks
}

func TestAuditFlagsThePapersRulesAndNotTheBalancedOnes(t *testing.T) {
	for _, decay := range []float64{0.65, 0.85} {
		dir := skewed(t, decay, anywhere)
		said := complete(t, dir, pivots.CandidateOptions{})
		testenv.Contains(t, said, "always picking the middle time scores", "the commonest cues scores",
			"`balanced` removes")
		if found := flagged(t, dir); !slices.Contains(found, "middle-time") || !slices.Contains(found,
			"commonest-cues") {
			t.Errorf("by the paper's rules, audit flags only %v", found)
		}
		said += complete(t, dir, pivots.CandidateOptions{Balanced: true})
		t.Log(said)
		if found := flagged(t, dir); len(found) > 0 {
			t.Errorf("balanced, audit flags %v", found)
		}
		if ranks := ranksInTime(t, dir); ranks != [5]int{180, 180, 180, 180, 180} {
			t.Errorf("the evidence is first to last %v times", ranks)
		}
		if rules := rulesBroken(t, dir); !slices.Equal(rules, []string{"one-direction"}) {
			t.Errorf("the items break %v", rules)
		}
		// Only a cue that is right in more than two items of five costs items.
		if n := len(lines(t, dir, task3)); (n == 900) != (decay == 0.85) {
			t.Errorf("with a decay of %v, %d scores have an item of task 3", decay, n)
		}
	}
}

func TestEvidenceThatCanOnlyComeFirstIsThinned(t *testing.T) {
	dir := skewed(t, 0.9, func(random *rand.Rand) float64 { return anywhere(random) * float64(random.IntN(2)) })
	testenv.Contains(t, complete(t, dir, pivots.CandidateOptions{Balanced: true}),
		"skipped: too many evidence frames are at the start or end")
	if ranks := ranksInTime(t, dir); slices.Max(ranks[:])-slices.Min(ranks[:]) > 1 || ranks[0] < 95 {
		t.Errorf("the evidence is first to last %v times", ranks)
	}
}
