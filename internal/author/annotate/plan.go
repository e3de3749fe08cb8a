package annotate

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// checkPlan also puts the plan in the one form that all raters get, however they typed it.
func checkPlan(plan *rating.Plan, rater string) error {
	names := make([]string, len(plan.Raters))
	for i, name := range plan.Raters {
		names[i] = strings.ToLower(strings.TrimSpace(name))
	}
	slices.Sort(names)
	plan.Raters = names
	switch n := len(names); {
	case !(plan.Blind >= 0 && plan.Blind <= 1):
		return option.Errorf("%s is %v, expected a share from 0 to 1", blindOption, plan.Blind)
	case (n == 0) != (plan.PerClip == 0):
		return option.Errorf("work is split with both %s and %s", ratersOption, perClipOption)
	case n == 0:
		return nil
	case plan.PerClip < 1 || plan.PerClip > n:
		return option.Errorf("%s is %d, expected 1 to the %d of %s", perClipOption, plan.PerClip, n, ratersOption)
	case names[0] == "" || len(slices.Compact(slices.Clone(names))) < n:
		return option.Errorf("%s must name each rater once", ratersOption)
	case !slices.Contains(names, strings.ToLower(rater)):
		return option.Errorf("%s is %q, who is not among %s", raterOption, rater, ratersOption)
	}
	return nil
}

func describePlan(plan rating.Plan) string {
	text := fmt.Sprintf("%s %v %s %d", blindOption, plan.Blind, seedOption, plan.Seed)
	if plan.PerClip > 0 {
		text += fmt.Sprintf(" %s %s %s %d", ratersOption, strings.Join(plan.Raters, ","), perClipOption, plan.PerClip)
	}
	return text
}

// assign deals the clips out, in an order that the seed decides, to each rater in turn and the
// next few. The first of that order are blind, so that every rater gets their share of those.
func assign(plan rating.Plan, rater string, ids []string) (mine, blind map[string]bool) {
	lots := map[string]string{}
	for _, id := range ids {
		lot := sha256.Sum256(fmt.Append(nil, plan.Seed, " ", id))
		lots[id] = string(lot[:])
	}
	byLot := func(a, b string) int { return strings.Compare(lots[a], lots[b]) }
	shuffled := slices.SortedFunc(slices.Values(ids), byLot)
	seat, seats := slices.Index(plan.Raters, strings.ToLower(rater)), len(plan.Raters)
	mine, blind = map[string]bool{}, map[string]bool{}
	for i, id := range shuffled {
		mine[id] = seats == 0 || (i+seat)%seats < plan.PerClip
		blind[id] = i < int(math.Round(plan.Blind*float64(len(ids))))
	}
	return mine, blind
}
