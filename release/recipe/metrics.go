package recipe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/choice"
	"github.com/benchcut/benchcut/release/internal/jsonfile"
)

type metricDocument struct {
	Score      release.Credit   `json:"score,omitempty"`
	AtLeast    jsonfile.Strings `json:"at_least,omitempty"`
	WithChoice bool             `json:"with_choice,omitempty"`
	MeanOver   jsonfile.Strings `json:"mean_over,omitempty"` // the outer kind of group first
	AllRightIn string           `json:"all_right_in,omitempty"`
}

// A metricSpec is one entry of a recipe's metrics.
type metricSpec struct {
	metricDocument
	key  string
	path string // in the recipe
	pos  release.Position
}

func (b *builder) metrics(written map[string]*metricDocument, prefix string) (all []metricSpec) {
	for _, key := range inOrder(b, prefix, written) {
		all = append(all, metricSpec{*cmp.Or(written[key], new(metricDocument)), key, prefix + key, b.at(prefix + key)})
	}
	return all
}

// groups are the kinds of group that the metric is pooled by.
func (s metricSpec) groups() []string {
	if s.AllRightIn != "" {
		return []string{s.AllRightIn}
	}
	return s.MeanOver
}

// pooled is m with the spec's way of pooling.
func (s metricSpec) pooled(m release.Metric) release.Metric {
	switch groups := s.groups(); {
	case s.AllRightIn != "":
		m.Pool, m.By = release.Consistency, s.AllRightIn
	case len(groups) == 2:
		m.Pool, m.Within, m.By = release.GroupMean, groups[0], groups[1]
	case len(groups) == 1:
		m.Pool, m.Within, m.By = release.GroupMean, "", groups[0]
	}
	return m
}

func meanOf(key string, credit release.Credit, atLeast release.Thresholds) release.Metric {
	return release.Metric{Key: key, Credit: credit, Pool: release.Mean, AtLeast: atLeast}
}

// usualMetrics are those of a task whose recipe names none.
func usualMetrics(form release.Answer, judge *judgeSpec) (metrics []release.Metric) {
	if judge != nil {
		metrics = append(metrics, meanOf("judge_accuracy", release.Judge, ""))
	}
	if judge != nil && judge.scale != [2]int{} && form.Kind != release.Mixed {
		metrics = append(metrics, meanOf("judge_score", release.JudgeScore, ""))
		metrics[1].Scale = judge.scale
	}
	recall := func(threshold release.Thresholds) release.Metric {
		return meanOf("r1_"+string(threshold), release.IoU, threshold)
	}
	switch typeName(form) {
	case "choices":
		return append(metrics, choice.Accuracy, meanOf("f1", release.F1, ""))
	case "text":
		return append(metrics, meanOf("exact_match", release.Exact, ""), meanOf("f1", release.F1, ""))
	case "number":
		return append(metrics, choice.Accuracy, meanOf("relative_accuracy", release.RelativeAccuracy, ""))
	case "caption":
		return append(metrics, meanOf("cider", release.CIDErD, ""), meanOf("bleu_4", release.BLEU4, ""),
			meanOf("rouge_l", release.RougeL, ""))
	case "span":
		return append(metrics, recall("0.5"), recall("0.3"), recall("0.7"), meanOf("miou", release.IoU, ""))
	case "spans":
		return append(metrics, recall("0.5"), recall("0.7"), meanOf("map", release.AveragePrecision, ""))
	case "choice_with_span", "choice_with_spans":
		both := meanOf("acc_gqa", release.IoP, "0.5")
		both.NeedsChoice = true
		return append(metrics, both, meanOf("miop", release.IoP, ""), meanOf("miou", release.IoU, ""), choice.Accuracy)
	}
	return append(metrics, choice.Accuracy)
}

// scoreNeeds has the kinds of answer that a score is for. Exact is for all.
var scoreNeeds = map[release.Credit][]release.AnswerKind{
	release.Overlap: {release.Letters, release.Open}, release.F1: {release.Letters, release.Open},
	release.RelativeAccuracy: {release.Number}, release.Rounded: {release.Number},
	release.IoU: {release.Spans, release.Grounded}, release.IoP: {release.Spans, release.Grounded},
	release.SetIoU: {release.Spans, release.Grounded}, release.AveragePrecision: {release.Spans, release.Grounded},
	release.BLEU4: {release.Caption}, release.RougeL: {release.Caption}, release.CIDErD: {release.Caption},
	release.Judge: {release.Open, release.Caption}, release.JudgeScore: {release.Open, release.Caption},
}

// addMetrics gives a task its metrics. kinds are those of its items' answers.
func (t *taskSpec) addMetrics(task *release.Task, kinds []release.AnswerKind) error {
	for _, spec := range t.metrics {
		thresholds := release.Thresholds(strings.Join(spec.AtLeast, ","))
		m := spec.pooled(meanOf(spec.key, cmp.Or(spec.Score, release.Exact), thresholds))
		if m.NeedsChoice = spec.WithChoice; m.Credit == release.JudgeScore && t.judge != nil {
			m.Scale = t.judge.scale
		}
		if err := t.checkMetric(spec, m, task, kinds); err != nil {
			return err
		}
		task.Metrics = append(task.Metrics, m)
	}
	if t.metrics == nil {
		judge := t.judge
		if !slices.Contains(kinds, release.Open) && !slices.Contains(kinds, release.Caption) {
			judge = nil
		}
		task.Metrics = usualMetrics(task.Answer, judge)
	}
	if groups := t.meanOver.groups(); groups != nil {
		mean := t.meanOver.pooled(task.Metrics[0])
		mean.Key = "mean_over_" + groups[0]
		task.Metrics = slices.Insert(task.Metrics, 0, mean)
		return t.checkMetric(t.meanOver, mean, task, kinds)
	}
	return nil
}

// checkMetric refuses a metric that would silently measure something else than it says.
func (t *taskSpec) checkMetric(spec metricSpec, m release.Metric, task *release.Task, kinds []release.AnswerKind) error {
	fault := func(format string, args ...any) error {
		return records.Errorf(spec.pos, ruleRecipe, spec.path, format, args...)
	}
	for _, by := range spec.groups() {
		if !slices.Contains(task.Breakdowns, by) {
			return fault("no item of task %s has the key %s in its groups", task.Name, records.Quote(by))
		}
	}
	needs := scoreNeeds[m.Credit]
	fitting := slices.DeleteFunc(slices.Clone(kinds), func(kind release.AnswerKind) bool {
		return needs != nil && !slices.Contains(needs, kind)
	})
	_, areShares := m.AtLeast.Values()
	isWhole := metric.IsCorpus(m) || metric.NeedsJudge(m)
	switch {
	case len(fitting) == 0 && len(kinds) > 0 && !t.mayLackKinds():
		return fault("%s does not score the answers of task %s; set item.type, or choose another score", m.Credit, task.Name)
	case len(fitting) < len(kinds) && (metric.IsCorpus(m) || m.Credit == release.JudgeScore):
		return fault("%s scores only some of the answer types in task %s; give those items a task of their own",
			m.Credit, task.Name)
	case !areShares:
		return fault("at_least is %s, expected numbers from 0 to 1", m.AtLeast)
	case m.Credit == release.Exact && m.AtLeast != "":
		return fault("at_least needs a score that can lie between 0 and 1, such as `score: iou`")
	case isWhole && (m.AtLeast != "" || m.NeedsChoice):
		return fault("%s takes neither at_least nor with_choice", m.Credit)
	case metric.IsCorpus(m) && m.Pool != release.Mean:
		return fault("%s is a figure of all the captions together, so it is not pooled by groups", m.Credit)
	case m.NeedsChoice && !slices.Contains(kinds, release.Grounded):
		return fault("with_choice needs the type choice_with_span or choice_with_spans")
	case metric.NeedsJudge(m) && t.judge == nil:
		return fault("%s needs a judge; give the recipe judge.prompt", m.Credit)
	case m.Credit == release.JudgeScore && m.Scale[0] >= m.Scale[1]:
		return fault("judge_score needs judge.scale, such as [0, 5]")
	}
	return nil
}

// mayLackKinds reports whether the items' types differ, so that part of the release may have none of one type.
func (t *taskSpec) mayLackKinds() bool { return t.item.typeProgram != nil }
