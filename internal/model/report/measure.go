package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// A measure is a metric together with the model whose verdicts it counts. Two judges' figures never share a table.
type measure struct {
	release.Metric
	judge string
}

func measuresOf(run *score.Run) (measures []measure) {
	for _, m := range run.Metrics {
		measures = append(measures, measure{m, run.JudgeOf(m)})
	}
	return measures
}

// lacksJudge reports whether the metric is a judge's to give, and none has.
func (m measure) lacksJudge() bool { return metric.NeedsJudge(m.Metric) && m.judge == "" }

func (m measure) cell(column string) cellKey { return cellKey{m.Key, m.judge, column} }

// label is the metric's key, with its scale unless that is percent.
func (m measure) label() string {
	switch m.Credit {
	case release.JudgeScore:
		return fmt.Sprintf("%s from %d to %d", m.Key, m.Scale[0], m.Scale[1])
	case release.CIDErD:
		return m.Key + " times 100"
	}
	return m.Key
}

func (m measure) String() string {
	switch {
	case metric.JudgeOf(m.Metric) != "":
		return "accuracy as judged by the model " + m.judge
	case m.judge != "":
		return m.label() + " as judged by the model " + m.judge
	}
	return m.label()
}

// decimals are those of an interval's ends, and of a plot's figures.
func (m measure) decimals() int {
	if m.Credit == release.JudgeScore {
		return 2
	}
	return 1
}

// bracket writes an interval. verb is that of each end, with * for its decimals.
func (m measure) bracket(verb string, ends *stat.Interval) string {
	return fmt.Sprintf("["+verb+", "+verb+"]", m.decimals(), ends[0], m.decimals(), ends[1])
}

// isPlain reports whether a metric only compares letters or words, so that its key says enough.
func (m measure) isPlain() bool {
	matches := slices.Contains([]release.Credit{release.Exact, release.Overlap, release.F1}, m.Credit)
	return matches && m.AtLeast == "" && m.Within == "" || metric.JudgeOf(m.Metric) != ""
}

var creditNames = map[release.Credit]string{
	release.Exact: "exact match", release.Overlap: "recall", release.F1: "F1",
	release.RelativeAccuracy: "relative accuracy over the tolerances from 5% to 50%",
	release.Rounded:          "match to two decimals",
	release.IoU:              "IoU of the first span",
	release.IoP:              "IoP (the overlap over the predicted length) of the first span",
	release.SetIoU:           "IoU of all the spans together",
	release.AveragePrecision: "average precision of the ranked spans",
	release.RougeL:           "ROUGE-L",
	release.Judge:            "accuracy by a judge's verdicts",
	release.JudgeScore:       "score that a judge gave",
}

// definition says what the figure is, for a methods paragraph.
func (m measure) definition() string {
	name, thresholds := creditNames[m.Credit], list(strings.Split(string(m.AtLeast), ","))
	text := "the mean " + name
	switch {
	case m.Credit == release.BLEU4:
		return "BLEU-4 over all of a column's captions together, with a variance by the delta method"
	case m.Credit == release.CIDErD:
		return "100 times CIDEr-D, with the document frequencies of a column's own references"
	case m.Credit == release.JudgeScore:
		text += fmt.Sprintf(", from %d to %d", m.Scale[0], m.Scale[1])
	case m.Credit == release.AveragePrecision:
		text += " at an IoU of " + cmp.Or(thresholds, "0.5 to 0.95 in steps of 0.05")
	case strings.Contains(string(m.AtLeast), ","):
		text = "the mean share of the thresholds " + thresholds + " that the " + name + " reaches"
	case m.AtLeast == "0":
		text = "the share of items where the " + name + " is above 0"
	case m.AtLeast != "":
		text = "the share of items where the " + name + " is at least " + thresholds
	}
	if m.NeedsChoice {
		text += ", with no credit unless the option is right"
	}
	switch {
	case m.Pool == release.Consistency:
		return "the share of " + m.By + " groups in which every item has full credit by " + text
	case m.Within != "":
		return text + ", averaged over each " + m.By + " within a " + m.Within + " and then over each " + m.Within
	case m.Pool == release.GroupMean:
		return text + ", averaged over each " + m.By
	}
	return text
}

// measures lists a task's measures, with those of one metric together. One that lacks its judge is kept only if no
// judge has given the metric for any run.
func (t *task) measures() (measures []measure) {
	var all []measure
	for _, r := range t.runs {
		for _, m := range r.metrics {
			all = appendNew(all, m)
		}
	}
	for _, own := range distinct(all, func(m measure) release.Metric { return m.Metric }) {
		alike := filter(all, func(m measure) bool { return m.Metric == own })
		if len(alike) > 1 {
			alike = slices.DeleteFunc(alike, measure.lacksJudge)
		}
		measures = append(measures, alike...)
	}
	return measures
}

// isRepeat reports whether a judge's accuracy is, for every run, the same as a figure of the task's own.
func (t *task) isRepeat(m measure) bool {
	isSame := func(own measure) bool {
		return own.Credit == release.Judge && own.Pool == release.Mean && own.judge == m.judge
	}
	return metric.JudgeOf(m.Metric) != "" && !slices.ContainsFunc(t.runs, func(r *run) bool {
		return slices.Contains(r.metrics, m) && !slices.ContainsFunc(r.metrics, isSame)
	})
}

// absence says why a model has no figure for one of the task's own judged metrics. It is empty where the model has
// one, from this judge or another.
func (e *modelRuns) absence(m measure) string {
	switch judges := distinct(e.repeats, func(r *run) string { return r.judge }); {
	case !metric.NeedsJudge(m.Metric):
		return ""
	case slices.ContainsFunc(e.repeats, func(r *run) bool { return r.awaitsJudge }):
		return "the task is graded by a judge, and none has given its verdicts"
	case len(judges) > 1:
		return "its seeds were graded by different judges, " + list(judges)
	}
	return ""
}
