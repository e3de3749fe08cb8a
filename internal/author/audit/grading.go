package audit

import (
	"slices"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
)

// grade credits each of a run's answers as score does.
func (ru *run) grade() {
	m, found := ru.chooseMetric()
	if ru.metric = m; !found {
		return
	}
	type peerGroup struct {
		kind  release.AnswerKind
		group string
	}
	peers := map[peerGroup][]*item{}
	for _, it := range ru.task.items {
		in := peerGroup{it.form.Kind, ru.task.group(it)}
		peers[in] = append(peers[in], it)
	}
	for n, a := range ru.answers {
		credit, known := a.graded.Credit(m)
		if !known {
			continue
		}
		chance, known := a.graded.Chance(m)
		judged := a.form.InWords() && ru.JudgeOf(m) != ""
		if !known && !judged && a.form.Kind != release.Open {
			chance = a.elsewhere(m, peers[peerGroup{a.form.Kind, ru.task.group(a.item)}], n)
		}
		o := a.outcome(credit, chance)
		if m.Pool == release.GroupMean {
			if o.stratum, o.parent = a.Group(m.By), a.Group(m.Within); o.stratum == "" || m.Within != "" && o.parent == "" {
				continue
			}
		}
		ru.scores.outcomes = append(ru.scores.outcomes, o)
	}
}

// chooseMetric gives the first metric under which each answer has a credit of its own. That is the headline if it
// can be, but a judge's verdicts come before a comparison of words.
func (ru *run) chooseMetric() (m release.Metric, found bool) {
	var metrics []release.Metric
	if metric.NeedsJudge(ru.Metrics[0]) && ru.Metrics[0].Credit != release.JudgeScore {
		metrics = append(metrics, ru.Metrics[0])
	}
	for _, judge := range ru.Judges() {
		metrics = append(metrics, metric.JudgedBy(judge))
	}
	for _, m := range append(metrics, ru.Task.Metrics...) {
		if metric.IsCorpus(m) {
			continue
		}
		needsVerdict := func(a answer) bool {
			return metric.NeedsJudge(m) && a.graded.HasRubric || metric.JudgeOf(m) != "" && a.form.InWords()
		}
		hasVerdict := func(a answer) bool { _, known := a.graded.Credit(m); return known && needsVerdict(a) }
		if !slices.ContainsFunc(ru.answers, needsVerdict) || slices.ContainsFunc(ru.answers, hasVerdict) {
			return m, true
		}
	}
	return release.Metric{Key: string(release.RougeL), Credit: release.RougeL}, metric.IsCorpus(ru.Metrics[0])
}

// elsewhere is what an answer earns as one to like questions about other videos. That stands in for chance where no
// answer can be drawn at random, since any plausible caption, number or span earns something.
func (a answer) elsewhere(m release.Metric, peers []*item, n int) float64 {
	const tried = 8
	var sum, count float64
	reply := a.replies[0]
	for i := range min(tried, len(peers)) {
		if other := peers[(n+i*len(peers)/min(tried, len(peers))+1)%len(peers)]; other.video != a.video {
			sum, count = sum+other.earns(m, reply.Unshuffled(reply.Pred), other.Gold), count+1
		}
	}
	return sum / max(count, 1)
}

// hasChance is false where a judge's figure has no known level for answers that ignore the question.
func (ru *run) hasChance() bool {
	isFree := func(a answer) bool { return a.isPicked() || a.form.Kind == release.Caption }
	return ru.JudgeOf(ru.metric) == "" || ru.metric.Credit != release.JudgeScore && !slices.ContainsFunc(ru.answers, isFree)
}
