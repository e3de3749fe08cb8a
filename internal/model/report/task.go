package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/score"
)

// A task is all runs on one set of questions.
type task struct {
	runs []*run
	// conditions has the reference condition first.
	conditions []*condition
	columns    []column
	metrics    []measure

	tables    []*table
	ablations []*ablationTable
}

// A condition is one way of asking a task. Only models under the same condition share a table.
type condition struct {
	setting    string
	variations []string
	models     []*modelRuns
}

// modelRuns are the runs of one model under one condition: one run, or repeats that differ only in their seed.
type modelRuns struct {
	label   string
	repeats []*run
}

func (c *condition) String() string {
	words := filter(slices.Concat([]string{c.setting}, c.variations), func(w string) bool { return w != "" })
	return cmp.Or(strings.Join(words, ", "), "setting not recorded")
}

func (c *condition) runs() []*run {
	var runs []*run
	for _, e := range c.models {
		runs = append(runs, e.repeats...)
	}
	return runs
}

// split is the only one that the task's scored items are in, or else empty.
func (t *task) split() string {
	if splits := t.splits(); len(splits) == 1 {
		return splits[0]
	}
	return ""
}

// name tells the task from the same one on another split.
func (t *task) name() string { return t.runs[0].Task.Name + t.runs[0].splitSuffix() }

func (r *run) splitSuffix() string {
	if r.Split == "" {
		return ""
	}
	return " (split " + r.Split + ")"
}

func (t *task) benchmark() string {
	for _, r := range t.runs {
		if r.Title != "" {
			return r.Title
		}
	}
	return t.runs[0].Benchmark
}

func (t *task) String() string {
	first := t.runs[0]
	text := "Task " + first.Task.Name
	if first.Task.Title != "" {
		text += ": " + first.Task.Title
	}
	if split := t.split(); split != "" {
		text += " (split " + split + ")"
	}
	return text
}

func tasksOf(runs []*run) []*task {
	var tasks []*task
	for _, r := range runs {
		i := slices.IndexFunc(tasks, func(t *task) bool {
			return !slices.ContainsFunc(t.runs, func(o *run) bool {
				// To name a task's only split changes nothing, as the gold's digest shows.
				sameItems := o.Split == r.Split || o.HasGoldDigest() && o.Gold == r.Gold
				return !score.SameTask(o.Run, r.Run) || !sameItems
			})
		})
		if i < 0 {
			i, tasks = len(tasks), append(tasks, &task{})
		}
		tasks[i].runs = append(tasks[i].runs, r)
	}
	slices.SortStableFunc(tasks, func(a, b *task) int {
		return cmp.Or(strings.Compare(a.benchmark(), b.benchmark()),
			strings.Compare(a.runs[0].Task.Name, b.runs[0].Task.Name))
	})
	for _, t := range tasks {
		t.arrange()
	}
	return tasks
}

func (t *task) arrange() {
	columns := map[string]column{}
	var defaultSetting string
	for _, r := range t.runs {
		defaultSetting = cmp.Or(defaultSetting, r.Task.DefaultSetting)
		for _, c := range r.columns {
			columns[c.key] = c
		}
		r.condition = t.conditionOf(r)
		r.condition.add(r)
	}
	t.columns = slices.SortedFunc(maps.Values(columns), compareColumns)
	for i, c := range t.columns {
		t.columns[i].repeatsAll = t.repeatsAll(c)
	}
	t.metrics = t.measures()

	// The first condition is the reference of the others, so one that hides input is never preferred.
	distance := func(c *condition) int {
		switch r := c.models[0].repeats[0]; {
		case r.NoVideo && r.NoTranscript:
			return 4
		case r.hidesInput():
			return 3
		case r.hasEarlierDefaults():
			return 2
		case !slices.Equal(c.variations, defaultsOf(r.Run)) && len(c.variations) > 0,
			c.setting != cmp.Or(defaultSetting, t.runs[0].Setting):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(t.conditions, func(a, b *condition) int { return distance(a) - distance(b) })
	for _, c := range t.conditions {
		c.label()
	}
}

// variationsOf leaves out the seed of a shuffle, which makes a repeat and not another condition.
func variationsOf(r *prediction.Run) []string {
	c := r.Conditions
	if c.Shuffle = nil; r.Shuffle != nil {
		return append(c.Variations(), "shuffled")
	}
	return c.Variations()
}

func (t *task) conditionOf(r *run) *condition {
	variations := variationsOf(r.Run)
	// A benchmark's defaults and a build's stills and wording are not options of the run. They are named where they differ.
	var otherDefaults, otherStills, otherWording bool
	var wording string // of the first run that is worded like this one
	for _, o := range t.runs {
		sameChoices := o.Setting == r.Setting && slices.Equal(variationsOf(o.Run), variations)
		if !sameChoices || !prediction.BothHaveRequestDetails(o.Run, r.Run) {
			continue
		}
		if !slices.Equal(defaultsOf(o.Run), defaultsOf(r.Run)) {
			otherDefaults = true
			continue
		}
		otherStills = otherStills || o.Stills != r.Stills
		if r.pairing(o).Reworded {
			otherWording = true
		} else {
			wording = cmp.Or(wording, o.Wording)
		}
	}
	if defaults := defaultsOf(r.Run); otherDefaults && defaults == nil {
		variations = append(variations, "no-defaults")
	} else if otherDefaults {
		variations = append(variations, defaults...)
	}
	if otherStills {
		variations = append(variations, fmt.Sprint("stills-", r.Stills))
	}
	if otherWording {
		variations = append(variations, "wording-"+wording)
	}
	for _, c := range t.conditions {
		if c.setting == r.Setting && slices.Equal(c.variations, variations) {
			return c
		}
	}
	t.conditions = append(t.conditions, &condition{setting: r.Setting, variations: variations})
	return t.conditions[len(t.conditions)-1]
}

// sampling leaves out the seed.
func (r *run) sampling() []string {
	var params []string
	for _, name := range slices.Sorted(maps.Keys(r.Sampling)) {
		if name != "seed" {
			params = append(params, name+"="+string(r.Sampling[name]))
		}
	}
	return params
}

// identifiers distinguish models that have the same name.
func (r *run) identifiers() []string {
	if r.Endpoint == "" {
		return r.sampling()
	}
	return append(r.sampling(), r.Endpoint)
}

func (r *run) sameModel(other *run) bool {
	return r.Model == other.Model && slices.Equal(r.identifiers(), other.identifiers())
}

func (r *run) seeds() string {
	seeds := string(r.Sampling["seed"])
	if r.Shuffle != nil {
		seeds += fmt.Sprint(" shuffle ", *r.Shuffle)
	}
	return seeds
}

func (c *condition) add(r *run) {
	for _, e := range c.models {
		sameSeeds := func(o *run) bool { return o.seeds() == r.seeds() }
		if e.repeats[0].sameModel(r) && !slices.ContainsFunc(e.repeats, sameSeeds) {
			e.repeats = append(e.repeats, r)
			return
		}
	}
	c.models = append(c.models, &modelRuns{repeats: []*run{r}})
}

// label names each row by its model, and by whatever else distinguishes it from the others.
func (c *condition) label() {
	for _, e := range c.models {
		first := e.repeats[0]
		if first.Model == "" {
			e.label = first.file
			continue
		}
		var more []string
		duplicate := false
		for _, other := range c.models {
			if o := other.repeats[0]; other != e && o.Model == first.Model {
				duplicate = duplicate || o.sameModel(first)
				more = append(more, slices.DeleteFunc(first.identifiers(), func(t string) bool {
					return slices.Contains(o.identifiers(), t)
				})...)
			}
		}
		slices.Sort(more)
		if more = slices.Compact(more); duplicate {
			more = append(more, first.file)
		}
		if e.label = first.Model; len(more) > 0 {
			e.label += " (" + strings.Join(more, ", ") + ")"
		}
	}
}
