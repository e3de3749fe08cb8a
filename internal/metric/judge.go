package metric

import (
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// judgedCredit is followed by the name of the model whose verdicts give the credit.
const judgedCredit = "judge:"

// JudgedBy is the metric that counts a model's verdicts.
func JudgedBy(model string) release.Metric {
	return release.Metric{Key: "judged_by_" + model, Credit: release.Credit(judgedCredit + model), Pool: release.Mean}
}

// JudgeOf names the model whose verdicts a metric counts. For any other metric it is empty.
func JudgeOf(m release.Metric) string {
	if model, judged := strings.CutPrefix(string(m.Credit), judgedCredit); judged {
		return model
	}
	return ""
}

// NeedsJudge reports whether a metric counts the verdicts or the scores of its task's own judge.
func NeedsJudge(m release.Metric) bool {
	return m.Credit == release.Judge || m.Credit == release.JudgeScore
}

// SetVerdict notes the credit, from 0 to 1, that a judge gave the item under a metric.
func (it *Item) SetVerdict(m release.Metric, credit float64) {
	if it.verdicts == nil {
		it.verdicts = map[release.Credit]float64{}
	}
	it.verdicts[m.Credit] = credit
}

// isJudged reports whether the item's credit under a metric is a judge's to give.
func (it *Item) isJudged(m release.Metric) bool {
	return it.HasRubric && NeedsJudge(m) || JudgeOf(m) != "" && (it.HasRubric || it.Form.InWords())
}

// graded leaves out the items that a judge has given no verdict on. If it has given none at all, the items that need
// no judge go too, since they would pass for the whole task.
func graded(m release.Metric, items []*Item) []*Item {
	if JudgeOf(m) == "" && !NeedsJudge(m) {
		return items
	}
	kept := slices.DeleteFunc(slices.Clone(items), func(it *Item) bool {
		_, given := it.verdicts[m.Credit]
		return it.isJudged(m) && !given
	})
	if len(kept) < len(items) && !slices.ContainsFunc(kept, func(it *Item) bool { return it.isJudged(m) }) {
		return nil
	}
	return kept
}
