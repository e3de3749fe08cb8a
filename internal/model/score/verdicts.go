package score

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// judgeRuns gives the runs of open answers their verdicts, after it has asked the reader's judge for those they lack.
func (r *Reader) judgeRuns(ctx context.Context, path string, runs []*Run) error {
	runs = slices.DeleteFunc(slices.Clone(runs), func(run *Run) bool { return run.Task.Answer.Kind != release.Open })
	switch {
	case len(runs) == 0 && r.Judge != nil:
		return option.Errorf("%s has no open answers, so %s does not apply", path, config.Judge)
	case len(runs) == 0:
		return nil
	case r.Judge != nil:
		var answers []*prediction.Record
		for _, run := range runs {
			for _, replies := range run.Replies {
				answers = append(answers, replies[0])
			}
		}
		if err := r.Judge.Ask(ctx, path, answers); err != nil {
			return err
		}
	}
	verdicts, latest, err := judge.Read(path)
	if r.Judges != nil {
		maps.DeleteFunc(verdicts, func(model string, _ map[string]judge.Verdict) bool {
			return !slices.Contains(r.Judges[path], model)
		})
	}
	for _, run := range runs {
		run.latestJudge = latest
		for _, model := range slices.Sorted(maps.Keys(verdicts)) {
			run.addVerdicts(model, verdicts[model], judge.Path(path))
		}
	}
	return err
}

// addVerdicts gives the run a judge's metric, if any of its verdicts is on one of the run's answers.
func (r *Run) addVerdicts(model string, verdicts map[string]judge.Verdict, path string) {
	var judged, pending int
	var unreadable []string
	var example string
	for i, item := range r.Items {
		switch verdict, given := verdicts[judge.Digest(r.Replies[i][0])]; {
		case verdict.Correct != nil:
			judged++
			item.SetVerdict(model, *verdict.Correct)
		case given:
			unreadable, example = append(unreadable, item.ID), cmp.Or(example, verdict.Raw)
		case r.Replies[i].Unparsed(): // where there is no answer, there is no need of a judge
			item.SetVerdict(model, false)
		default:
			pending++
		}
	}
	outcome := "which its score leaves out"
	if judged > 0 {
		r.Metrics = append(r.Metrics, metric.JudgedBy(model))
	} else {
		outcome = "so it has no score"
	}
	if pending > 0 {
		r.warn("%s: %s has given no verdict on %s, %s; %s asks it again",
			r.Name, model, plural.Count(pending, "answer"), outcome, config.Judge)
	}
	if n := len(unreadable); n > 0 {
		r.warn("%s: the verdict of %s on %s cannot be read, %s: %s. For example, it said %s. "+
			"To ask again, remove the lines of %s whose correct is null",
			r.Name, model, plural.Count(n, "answer"), outcome, release.Printable(plural.List(unreadable, 10)),
			records.Quote(example), path)
	}
}

// Judges names the models whose verdicts are among the run's metrics, the one that was asked last first.
func (r *Run) Judges() []string {
	var models []string
	for _, m := range r.Metrics {
		if model := metric.JudgeOf(m); model != "" && model == r.latestJudge {
			models = slices.Insert(models, 0, model)
		} else if model != "" {
			models = append(models, model)
		}
	}
	return models
}
