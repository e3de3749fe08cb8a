package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/version"
	"github.com/benchcut/benchcut/release"
)

// provenance is what a run's lines record about how their replies were produced, each value once.
type provenance struct {
	versions, ffmpegs, servedBy, fingerprints []string
	showsClips                                bool // some request has a part of the build
	unrecordedFFmpeg                          bool // some request showed a clip, and names no ffmpeg
}

func provenanceOf(run *score.Run) (r provenance) {
	const mostKept = 20 // a service can give each of its machines a fingerprint
	add := func(list *[]string, values ...string) {
		for _, value := range values {
			if value != "" && len(*list) < mostKept {
				*list = appendNew(*list, value)
			}
		}
	}
	for _, replies := range run.Replies {
		for _, line := range replies {
			add(&r.versions, line.Run.Version)
			add(&r.ffmpegs, line.FFmpeg...)
			add(&r.servedBy, line.ServedBy)
			add(&r.fingerprints, line.Fingerprint)
			r.showsClips = r.showsClips || !run.NoVideo || line.Sources.Video+line.Sources.Transcript != ""
			r.unrecordedFFmpeg = r.unrecordedFFmpeg || len(line.FFmpeg) == 0 && (!run.NoVideo || run.WithAudio)
		}
	}
	return r
}

// methods is the paragraph that lets a reader repeat the results on one benchmark. All of it comes
// from the runs themselves, so that it stays true when the build has moved on.
func (r *Report) methods(benchmark string) string {
	tasks := filter(r.tasks, func(t *task) bool { return t.benchmark() == benchmark })
	var runs []*run
	for _, t := range tasks {
		runs = append(runs, t.runs...)
	}
	sentences := slices.Concat(
		softwareSentences(benchmark, runs), modelSentences(runs), promptSentences(tasks), missingClips(runs))
	for _, t := range tasks {
		sentences = slices.Concat(sentences, []string{t.grading()}, t.metricSentences(), t.missingItems(r.reader.Subset))
	}
	return strings.Join(append(sentences, statisticsSentences(tasks, runs)...), " ")
}

func softwareSentences(benchmark string, runs []*run) []string {
	text := fmt.Sprintf("We scored %s with benchcut %s", benchmark, version.String())
	versions := sortedUnion(runs, func(r *run) []string { return r.provenance.versions })
	if len(versions) > 0 && !slices.Equal(versions, []string{version.String()}) {
		text += "; the models were queried with benchcut " + list(versions)
	}
	sentences := []string{strings.TrimSpace(text) + "."}
	if locks := distinct(runs, func(r *run) string { return r.Lock }); len(locks) > 0 {
		sentences = append(sentences, "The SHA-256 of the build's lock begins with "+list(locks)+".")
	}
	if n := len(filter(runs, func(r *run) bool { return r.Lock == "" })); n > 0 {
		sentences = append(sentences,
			fmt.Sprintf("No lock is recorded for %d of %s.", n, plural.Count(len(runs), "run")))
	}
	ffmpegs := sortedUnion(runs, func(r *run) []string { return r.provenance.ffmpegs })
	switch unrecorded := slices.ContainsFunc(runs, func(r *run) bool { return r.provenance.unrecordedFFmpeg }); {
	case len(ffmpegs) > 0 && unrecorded:
		sentences = append(sentences, "Where it is recorded, clips and frames were made with ffmpeg "+list(ffmpegs)+".")
	case len(ffmpegs) > 0:
		sentences = append(sentences, "Clips and frames were made with ffmpeg "+list(ffmpegs)+".")
	case unrecorded:
		sentences = append(sentences, "The version of ffmpeg is not recorded.")
	}
	return sentences
}

func modelName(r *run) string { return r.Model }

func runsOfModel(runs []*run, model string) []*run {
	return filter(runs, func(r *run) bool { return r.Model == model })
}

func modelSentences(runs []*run) []string {
	var sentences []string
	queried := filter(runs, func(r *run) bool { return !r.ImportedWithoutPack() })
	if names := distinct(queried, modelWithSampling); len(names) > 0 {
		sentences = append(sentences,
			"We evaluated "+list(names)+"; sampling parameters that are not stated were left at the server's defaults.")
	}
	if names := distinct(filter(queried, func(r *run) bool { return r.Imported }), modelName); len(names) > 0 {
		sentences = append(sentences,
			"The requests to "+list(names)+" were sent as a batch, whose replies were imported.")
	}
	sentences = append(sentences, seeds(runs)...)
	if names := distinct(filter(runs, (*run).ImportedWithoutPack), modelName); len(names) > 0 {
		sentences = append(sentences,
			"The replies of "+list(names)+" were imported, and their frames, prompts and sampling are not recorded.")
	}
	return append(sentences, serverVersions(runs)...)
}

func modelWithSampling(r *run) string {
	if sampling := r.sampling(); r.Model != "" && len(sampling) > 0 {
		return r.Model + " (" + strings.Join(sampling, ", ") + ")"
	}
	return r.Model
}

// seeds names the models only where they had different ones.
func seeds(runs []*run) []string {
	var lists, each []string
	for _, model := range distinct(runs, modelName) {
		text := list(distinct(runsOfModel(runs, model), func(r *run) string { return strings.TrimSpace(r.seeds()) }))
		if lists = append(lists, text); text != "" {
			each = append(each, text+" for "+model)
		}
	}
	if each == nil {
		return nil
	} else if len(slices.Compact(lists)) == 1 {
		each = lists[:1]
	}
	return []string{"The seeds were " + strings.Join(each, "; ") + "."}
}

// serverVersions gives each model's version as its server reported it, where that adds to the model's name.
func serverVersions(runs []*run) []string {
	const mostNamed = 3 // the rest are not counted, since a run keeps only some
	var each []string
	for _, model := range distinct(runs, modelName) {
		own := runsOfModel(runs, model)
		names := sortedUnion(own, func(r *run) []string { return r.provenance.servedBy })
		if len(names) == 0 {
			continue
		}
		prints := sortedUnion(own, func(r *run) []string { return r.provenance.fingerprints })
		fingerprint := "system fingerprint " + list(prints)
		if len(prints) > mostNamed {
			fingerprint = "system fingerprints " + list(append(prints[:mostNamed], "others"))
		}
		switch renamed := !slices.Equal(names, []string{model}); {
		case renamed && len(prints) > 0:
			each = append(each, model+" as "+list(names)+" ("+fingerprint+")")
		case renamed:
			each = append(each, model+" as "+list(names))
		case len(prints) > 0:
			each = append(each, model+" with the "+fingerprint)
		}
	}
	if each == nil {
		return nil
	}
	return []string{"The servers reported " + strings.Join(each, "; ") + "."}
}

func promptSentences(tasks []*task) []string {
	var sentences []string
	digests := false
	for _, t := range tasks {
		var ways []string
		for _, c := range t.conditions {
			if recorded := filter(c.runs(), (*run).HasRequestDetails); len(recorded) > 0 {
				wordings := distinct(recorded, func(r *run) string { return r.Wording })
				ways = append(ways, fmt.Sprintf("%s (%s; prompts %s)", c, inputsOf(recorded[0].Run), list(wordings)))
			}
		}
		if digests = digests || ways != nil; ways != nil {
			sentences = append(sentences,
				fmt.Sprintf("Task %s was evaluated as %s.", t.name(), strings.Join(ways, "; ")))
		} else {
			sentences = append(sentences, "The frames and prompts of task "+t.name()+" are not recorded.")
		}
		sentences = append(sentences, t.wordingSentences()...)
	}
	if digests {
		sentences = append(sentences, "Prompts are identified by a hash of their text.")
	}
	return sentences
}

// wordingSentences say whose words a task's prompts were, under each condition where they differ.
func (t *task) wordingSentences() (sentences []string) {
	for _, source := range distinct(t.runs, (*run).WordingSource) {
		text := "The wording of task " + t.name() + " was " + source
		if alike := filter(t.runs, func(r *run) bool { return r.WordingSource() == source }); len(alike) < len(t.runs) {
			text = "Under " + strings.Join(distinct(alike, func(r *run) string { return r.condition.String() }), "; ") +
				", the wording of task " + t.name() + " was " + source
		}
		sentences = append(sentences, text+".")
	}
	return sentences
}

// metricSentences define the metrics whose keys do not say enough, and name the task's judges.
func (t *task) metricSentences() (sentences []string) {
	var definitions []string
	for _, m := range filter(t.metrics, func(m measure) bool { return !m.isPlain() }) {
		definitions = appendNew(definitions, m.Key+" is "+m.definition())
	}
	if definitions == nil {
		return nil
	}
	text := "In task " + t.name() + ", " + strings.Join(definitions, "; ") + "."
	if t.runs[0].Task.Answer.Kind == release.Mixed {
		text += " An item of another answer type than a metric's is scored by exact match."
	}
	sentences = append(sentences, text)
	own := filter(t.metrics, func(m measure) bool { return metric.NeedsJudge(m.Metric) })
	if judges := distinct(own, func(m measure) string { return m.judge }); judges != nil {
		sentences = append(sentences, "Its answers in words were judged by a model ("+list(judges)+
			") under the recipe's prompt, with no human review.")
	}
	if n := len(filter(t.runs, func(r *run) bool { return r.awaitsJudge })); n > 0 && len(own) > 0 {
		sentences = append(sentences, fmt.Sprintf("No judge has graded %d of its %s.", n, plural.Count(len(t.runs), "run")))
	}
	return sentences
}

// grading names the splits and the gold that a task was scored on.
func (t *task) grading() string {
	text := "Task " + t.runs[0].Task.Name + " was scored"
	if splits := t.splits(); len(splits) == 1 {
		text += " on the split " + splits[0]
	} else if len(splits) > 1 {
		text += " on the splits " + list(splits) + " together"
	}
	digests := distinct(t.runs, func(r *run) string { return r.Gold })
	if len(digests) == 0 {
		return text + " against the gold answers stored in the predictions, whose digest is not recorded."
	}
	text += " against the gold whose digest is " + list(digests)
	if n := len(filter(t.runs, func(r *run) bool { return !r.HasGoldDigest() })); n > 0 {
		text += fmt.Sprintf("; it is not recorded for %s", plural.Count(n, "run"))
	}
	return text + "."
}

// splits are those that the task's scored items are in.
func (t *task) splits() []string {
	if chosen := t.runs[0].Split; chosen != "" {
		return []string{chosen}
	}
	return sortedUnion(t.runs, func(r *run) []string { return r.splits })
}

func statisticsSentences(tasks []*task, runs []*run) []string {
	sentences := []string{"Unparsable replies count as wrong, and failed requests are excluded."}
	if read := filter(runs, func(r *run) bool { return r.reading != nil }); len(read) > 0 {
		sentences[0] = "A model read the answers from unparsable replies (" +
			list(readingsOf(read)) + "), with no human review. " +
			"Other unparsable replies count as wrong, and failed requests are excluded."
	}
	if slices.ContainsFunc(runs, func(r *run) bool { return r.Circular }) {
		sentences = append(sentences,
			"Under circular evaluation, an item is correct only if it is correct in every rotation of its options.")
	}
	var judges []string
	for _, t := range tasks {
		for _, m := range t.metrics {
			if metric.JudgeOf(m.Metric) != "" && !t.isRepeat(m) {
				judges = appendNew(judges, m.judge)
			}
		}
	}
	slices.Sort(judges)
	if len(judges) > 0 {
		sentences = append(sentences,
			"Open answers were also judged by a model ("+list(judges)+"), with no human review.")
	}
	return append(sentences, stat.IntervalMethod,
		"Differences are paired on the items that both runs were asked in the same form, and tested at the 5% level "+
			"with Holm's correction over all comparisons in a table column; their intervals are not corrected.")
}
