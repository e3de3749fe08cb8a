package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/version"
)

// methods is the paragraph that lets a reader repeat the results on one benchmark.
func (r *Report) methods(benchmark string) string {
	tasks := slices.DeleteFunc(slices.Clone(r.tasks), func(t *task) bool { return t.benchmark() != benchmark })
	var runs []*run
	for _, t := range tasks {
		runs = append(runs, t.runs...)
	}
	sentences := slices.Concat(r.provenance(benchmark, runs), asking(tasks, runs), r.missing(tasks), r.statistics(runs))
	return strings.Join(sentences, " ")
}

func (r *Report) provenance(benchmark string, runs []*run) []string {
	text := fmt.Sprintf("We scored %s with benchcut %s", benchmark, version.String())
	versions := distinct(runs, func(r *run) string { return r.Version })
	if len(versions) > 0 && !slices.Equal(versions, []string{version.String()}) {
		text += "; the models were asked with benchcut " + list(versions)
	}
	sentences := []string{strings.TrimSpace(text) + "."}
	if locks := distinct(runs, func(r *run) string { return r.Lock }); len(locks) > 0 {
		sentences = append(sentences, "The SHA-256 of the build's lock begins with "+list(locks)+".")
	}
	if n := countFunc(runs, func(r *run) bool { return r.Lock == "" }); n > 0 {
		sentences = append(sentences,
			fmt.Sprintf("No lock is recorded for %d of %s.", n, plural.Count(len(runs), "run")))
	}
	return sentences
}

func asking(tasks []*task, runs []*run) []string {
	var sentences []string
	models := distinct(runs, func(r *run) string {
		if sampling := r.sampling(); r.Model != "" && len(sampling) > 0 {
			return r.Model + " (" + strings.Join(sampling, ", ") + ")"
		}
		return r.Model
	})
	if len(models) > 0 {
		sentences = append(sentences, "We asked "+list(models)+"; sampling that is not stated was left to the server.")
	}
	if seeds := distinct(runs, func(r *run) string { return strings.TrimSpace(r.seeds()) }); len(seeds) > 0 {
		sentences = append(sentences, "The seeds were "+list(seeds)+".")
	}
	for _, t := range tasks {
		var ways []string
		for _, c := range t.conditions {
			if run := c.entrants[0].repeats[0]; run.Wording != "" {
				ways = append(ways, fmt.Sprintf("%s (%s; prompts %s)", c, inputs(run.Run), run.Wording))
			}
		}
		if ways != nil {
			sentences = append(sentences,
				fmt.Sprintf("Task %s was asked as %s.", t.runs[0].Task.Name, strings.Join(ways, "; ")))
		} else {
			sentences = append(sentences, "The frames and prompts of task "+t.runs[0].Task.Name+" are not recorded.")
		}
	}
	if slices.ContainsFunc(runs, func(r *run) bool { return r.Wording != "" }) {
		sentences = append(sentences, "Prompts are named by a digest of their text.")
	}
	return sentences
}

func inputs(r *prediction.Run) string {
	var text string
	switch {
	case r.NoVideo:
		text = "no frames"
	case r.WithVideo:
		text = "the clip as video"
	case r.FPS > 0 && r.MaxFrames > 0:
		text = fmt.Sprintf("%g frames a second, at most %d", r.FPS, r.MaxFrames)
	case r.FPS > 0:
		text = fmt.Sprintf("%g frames a second", r.FPS)
	case r.Frames > 0 || r.Stills > 0:
		text = plural.Count(cmp.Or(r.Frames, r.Stills), "evenly spaced frame")
	default:
		text = "only the item's own images"
	}
	if r.WithAudio {
		text += ", with sound"
	}
	return text
}

// missing names the clips that the build lacks or, without a build, counts their items.
func (r *Report) missing(tasks []*task) []string {
	var sentences []string
	if b := r.opts.Build; b != nil && b.Release.Kind == tasks[0].runs[0].Benchmark {
		sentences = append(sentences, missingClips(b))
	}
	if subset := r.opts.Score.Subset; subset != nil {
		return append(sentences, "Only a subset of the items was scored.")
	}
	for _, t := range tasks {
		c := t.conditions[0].entrants[0].repeats[0].Coverage
		switch name := t.runs[0].Task.Name; {
		case c == nil:
			sentences = append(sentences, "It is not recorded which items of task "+name+" were left out.")
		case len(c.LeftOut) > 0:
			sentences = append(sentences, fmt.Sprintf("Of the %d items of task %s, some could not be asked (%s).",
				c.Items, name, prediction.Tally(c.LeftOut)))
		default:
			sentences = append(sentences, fmt.Sprintf("All %d items of task %s could be asked.", c.Items, name))
		}
	}
	return sentences
}

func missingClips(b *manifest.Build) string {
	const mostNamed = 12 // of one status
	lacking, count := map[string][]string{}, 0
	for _, clip := range b.Release.Clips {
		status := "not built"
		if entry := b.Lock.Clip(clip.ID); entry != nil {
			status = string(entry.Status)
		}
		if status != string(manifest.OK) {
			lacking[status], count = append(lacking[status], clip.ID), count+1
		}
	}
	if count == 0 {
		return fmt.Sprintf("No clip of the %d was missing.", len(b.Release.Clips))
	}
	var parts []string
	for _, status := range slices.Sorted(maps.Keys(lacking)) {
		ids := lacking[status]
		if len(ids) > mostNamed {
			ids = append(ids[:mostNamed], fmt.Sprint(len(ids)-mostNamed, " more"))
		}
		parts = append(parts, list(ids)+" ("+status+")")
	}
	return fmt.Sprintf("The build lacked %d of %s: %s.",
		count, plural.Count(len(b.Release.Clips), "clip"), strings.Join(parts, "; "))
}

func (r *Report) statistics(runs []*run) []string {
	sentences := []string{"A reply from which no answer could be read counts as wrong, and a request that failed is left out."}
	if slices.ContainsFunc(runs, func(r *run) bool { return r.Circular }) {
		sentences = append(sentences,
			"Under circular evaluation, an item is right only in every rotation of its options.")
	}
	var judges []string
	for _, r := range runs {
		judges = append(judges, distinct(r.metrics, score.JudgeOf)...)
	}
	if judges = slices.Compact(slices.Sorted(slices.Values(judges))); len(judges) > 0 {
		sentences = append(sentences, "Open answers were also judged by a model ("+list(judges)+"), and by no person.")
	}
	return append(sentences,
		fmt.Sprintf("Intervals of scores are 95%% percentile bootstraps of %d draws of whole clips (seed %d).",
			score.Resamples, r.opts.Score.Seed),
		"Differences are paired on common items and tested with a t test clustered by clip, at the 5% level after "+
			"Holm's correction for all comparisons in a column of a table; their intervals are not corrected.")
}
