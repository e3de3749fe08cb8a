package score

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// judgeRuns gives runs their stored verdicts and readings, after it has asked the reader's judge for those they lack.
func (r *Reader) judgeRuns(ctx context.Context, path string, runs []*Run) error {
	if r.Judge != nil {
		var cases []judge.Case
		for _, run := range runs {
			cases = append(cases, run.cases()...)
		}
		if len(cases) > 0 {
			if err := r.Judge.Ask(ctx, path, cases); err != nil {
				return err
			}
		}
	}
	verdicts, latest, err := judge.Read(path)
	if r.Judge != nil {
		latest = r.Judge.Model
	}
	var models []string // the one that was asked last first
	for _, model := range slices.Sorted(maps.Keys(verdicts)) {
		switch {
		case r.Judges != nil && !slices.Contains(r.Judges[path], model):
		case model == latest:
			models = slices.Insert(models, 0, model)
		default:
			models = append(models, model)
		}
	}
	for _, run := range runs {
		for _, model := range models {
			if run.addReadings(model, verdicts[model]) {
				break
			}
		}
		for _, model := range models {
			run.addVerdicts(model, verdicts[model], judge.Path(path))
		}
		run.finishJudging()
	}
	return err
}

// cases are what a judge can say of the run: a verdict on each answer in words, and a reading of each unparsed reply.
func (r *Run) cases() (cases []judge.Case) {
	unshown := 0
	for _, replies := range append(slices.Clip(r.Replies), r.withheld) { // those are read for a submission
		for _, line := range replies {
			switch {
			case judge.Grades(line) && len(line.Pred) > 0 && len(line.Gold) > 0:
				cases = append(cases, judge.Grading(line))
			case !judge.Reads(line):
			case r.Key == nil:
				unshown++
			default:
				item, _ := r.Key.Item(line.ItemID)
				cases = append(cases, judge.Reading(line, item))
			}
		}
	}
	if unshown > 0 {
		r.warn("%s: the judge cannot read its %d unparsed replies without their questions; name them with %s or %s",
			r.Name, unshown, buildOption, releaseOption)
	}
	return cases
}

// addVerdicts gives the run a judge's metric, if any of its verdicts is on one of the run's answers. The first
// judge that was asked about them also gives the task's own judged figures, or leaves it without any.
func (r *Run) addVerdicts(model string, verdicts map[string]judge.Verdict, path string) {
	metrics := r.ownJudged()
	isScore := func(m release.Metric) bool { return m.Credit == release.JudgeScore }
	onlyScores := len(metrics) > 0 && !slices.ContainsFunc(metrics, func(m release.Metric) bool { return !isScore(m) })
	if r.ownJudge != "" {
		metrics = nil
	}
	if !onlyScores {
		metrics = append(metrics, metric.JudgedBy(model))
	}
	pending, judged := 0, map[release.Credit]bool{} // the latter, by the credit that some verdict gives
	var unreadable []string
	var example string
	var unanswered []*metric.Item // where there is no answer, there is no need of a judge
	for i, item := range r.Items {
		line := r.Replies[i][0]
		if !judge.Grades(line) {
			continue
		}
		switch verdict, given := verdicts[judge.Digest(line)]; {
		case given:
			r.ownJudge = cmp.Or(r.ownJudge, model)
			if !setCredits(item, metrics, verdict, judged) {
				unreadable, example = append(unreadable, item.ID), cmp.Or(example, verdict.Raw)
			}
		case r.Replies[i].Unparsed():
			unanswered = append(unanswered, item)
		default:
			pending++
		}
	}
	outcome := "so it has no score"
	if len(judged) > 0 {
		outcome, r.judges = "which its score leaves out", append(r.judges, model)
	}
	for _, m := range metrics {
		if !judged[m.Credit] {
			continue // the empty answers alone would make its figure
		}
		for _, item := range unanswered {
			item.SetVerdict(m, 0)
		}
		if metric.JudgeOf(m) != "" {
			r.Metrics = append(r.Metrics, m)
		}
	}
	if pending > 0 {
		r.warn("%s: %s has given no verdict on %s, %s; %s asks it again",
			r.Name, model, plural.Count(pending, "answer"), outcome, config.Judge)
	}
	if n := len(unreadable); n > 0 {
		r.warn("%s: the verdict of %s on %s cannot be read, %s: %s. For example, it said %s. "+
			"To ask again, remove those items' lines from %s",
			r.Name, model, plural.Count(n, "answer"), outcome, release.Printable(plural.List(unreadable, 10)),
			records.Quote(example), path)
	}
}

// setCredits gives an item what a verdict says under each metric, and notes in given the credits that it gave. It
// reports whether those are all.
func setCredits(item *metric.Item, metrics []release.Metric, verdict judge.Verdict, given map[release.Credit]bool) bool {
	all := true
	for _, m := range metrics {
		switch isScore := m.Credit == release.JudgeScore; {
		case isScore && verdict.Score != nil && m.Scale[0] <= *verdict.Score && *verdict.Score <= m.Scale[1]:
			item.SetVerdict(m, float64(*verdict.Score-m.Scale[0])/float64(m.Scale[1]-m.Scale[0]))
		case isScore || verdict.Correct == nil:
			all = false
			continue
		case *verdict.Correct:
			item.SetVerdict(m, 1)
		default:
			item.SetVerdict(m, 0)
		}
		given[m.Credit] = true
	}
	return all
}

// ownJudged lists the task's own metrics that need a judge.
func (r *Run) ownJudged() []release.Metric {
	return slices.DeleteFunc(slices.Clone(r.Task.Metrics), func(m release.Metric) bool { return !metric.NeedsJudge(m) })
}

// finishJudging puts the judges' metrics in the order of their names. Where no judge gave the task's own figures, it
// warns, unless none was needed.
func (r *Run) finishJudging() {
	slices.SortFunc(r.Metrics[len(r.Task.Metrics):], func(a, b release.Metric) int { return cmp.Compare(a.Key, b.Key) })
	own := r.ownJudged()
	if len(own) == 0 || r.ownJudge != "" {
		return
	}
	if slices.ContainsFunc(r.Items, func(it *metric.Item) bool { return it.HasRubric && it.IsRead() }) {
		r.warn("%s has no figure for %s, since task %s is graded by a judge; name one with %s",
			r.Name, strings.Join(keysOf(own), " or "), r.Task.Name, config.Judge)
		return
	}
	for _, m := range own { // every answer in words is empty, which needs no judge
		for _, item := range r.Items {
			item.SetVerdict(m, 0)
		}
	}
}

// Judges names the models whose verdicts are among the run's metrics, the one that was asked last first.
func (r *Run) Judges() []string { return r.judges }

// JudgeOf names the model whose verdicts one of the run's metrics counts. It is empty where there is none.
func (r *Run) JudgeOf(m release.Metric) string {
	if metric.NeedsJudge(m) {
		return r.ownJudge
	}
	return metric.JudgeOf(m)
}

func (r *Run) keysJudgedBy(model string) []string {
	return keysOf(slices.DeleteFunc(slices.Clone(r.Metrics), func(m release.Metric) bool { return r.JudgeOf(m) != model }))
}

func keysOf(metrics []release.Metric) (keys []string) {
	for _, m := range metrics {
		keys = append(keys, m.Key)
	}
	return keys
}
