package build

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/release"
)

// Select gives the clips that Tasks, Splits, Labels and Limit leave. It refuses options that do not fit the
// release.
func (o *Options) Select(rel *release.Release) ([]release.Clip, error) {
	if err := o.check(rel); err != nil {
		return nil, err
	}
	selected, err := o.selectClips(rel)
	clips := make([]release.Clip, len(selected))
	for n, i := range selected {
		clips[n] = rel.Clips[i]
	}
	return clips, err
}

// selectClips lists the indexes of the clips that the tasks, the splits, the labels and the limit leave.
func (o *Options) selectClips(rel *release.Release) (selected []int, err error) {
	if err := checkSplits(rel, o.Splits); err != nil {
		return nil, err
	}
	inTasks, err := askedBy(rel, o.Tasks)
	if err != nil {
		return nil, err
	}
	filter := newLabelFilter(o.Labels)
	inSplits := func(split string) bool { return slices.Contains(o.Splits, split) }
	for i := range rel.Clips {
		clip := &rel.Clips[i]
		if inTasks(clip) && filter.keeps(clip) && (len(o.Splits) == 0 || slices.ContainsFunc(clip.Splits, inSplits)) {
			selected = append(selected, i)
		}
	}
	for _, term := range filter {
		if !term.met {
			return nil, term.noMatchError(rel)
		}
	}
	if len(selected) == 0 && len(o.Labels) > 0 {
		return nil, option.Errorf("no clip has all of the labels given to %s", optionLabel)
	}
	if len(selected) == 0 && len(o.Tasks) > 0 {
		return nil, option.Errorf("no clip is in both the chosen %s and %s", option.Task, option.Split)
	}
	// The clips that are there only for questions are counted apart, so that they displace none of a dataset's own.
	taken := map[bool]int{}
	return slices.DeleteFunc(selected, func(i int) bool {
		taken[rel.Clips[i].OnlyAsked]++
		return o.Limit > 0 && taken[rel.Clips[i].OnlyAsked] > o.Limit
	}), nil
}

// noTask stands among tasks for the dataset's own clips.
const noTask = "none"

// askedBy tells the clips that some tasks ask about. With no task, it takes all.
func askedBy(rel *release.Release, tasks []string) (func(*release.Clip) bool, error) {
	if len(tasks) == 0 {
		return func(*release.Clip) bool { return true }, nil
	}
	known := []string{noTask}
	for _, task := range rel.Tasks() {
		known = append(known, task.Name)
	}
	for _, name := range tasks {
		if !slices.Contains(known, name) {
			return nil, option.Task.Errorf("this release has no task %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	asked := map[string]bool{}
	for item := range rel.Items() {
		asked[item.ClipID] = asked[item.ClipID] || slices.Contains(tasks, item.Task)
	}
	own := slices.Contains(tasks, noTask)
	return func(clip *release.Clip) bool { return asked[clip.ID] || own && !clip.OnlyAsked }, nil
}

func checkSplits(rel *release.Release, wanted []string) error {
	splits := map[string]bool{}
	for i := range rel.Clips {
		for _, split := range rel.Clips[i].Splits {
			splits[split] = true
		}
	}
	for _, split := range wanted {
		if len(splits) == 0 {
			return option.Errorf("this release has no splits; leave %s out", option.Split)
		}
		if !splits[split] {
			return option.Split.Errorf("this release has no split %q; it has %s%s",
				split, someOf(splits), rel.OtherFilesAdvice())
		}
	}
	return nil
}

// A labelTerm is one condition of a filter.
type labelTerm struct {
	text        string // as given; it may also be a value that has "=" in it
	name, value string // name is empty for any label
	met         bool   // by some clip
}

// A labelFilter keeps a clip that meets a term of each name. Its terms are sorted by name.
type labelFilter []*labelTerm

func newLabelFilter(texts []string) (filter labelFilter) {
	for _, text := range texts {
		term := &labelTerm{text: text, value: text}
		if name, value, named := strings.Cut(text, "="); named {
			term.name, term.value = name, value
		}
		filter = append(filter, term)
	}
	slices.SortStableFunc(filter, func(a, b *labelTerm) int { return strings.Compare(a.name, b.name) })
	return filter
}

func (f labelFilter) keeps(clip *release.Clip) bool {
	if len(f) == 0 {
		return true
	}
	labels, met := clip.LabelTexts(), map[string]bool{}
	for _, term := range f {
		if term.fits(labels) {
			term.met, met[term.name] = true, true
		}
	}
	return !slices.ContainsFunc(f, func(term *labelTerm) bool { return !met[term.name] })
}

func (t *labelTerm) fits(labels map[string][]string) bool {
	for name, values := range labels {
		if slices.Contains(values, t.text) || name == t.name && slices.Contains(values, t.value) {
			return true
		}
	}
	return false
}

// noMatchError refuses a term that no clip has met, and says what there is.
func (t *labelTerm) noMatchError(rel *release.Release) error {
	names, values, alike := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for i := range rel.Clips {
		for name, texts := range rel.Clips[i].LabelTexts() {
			names[name] = true
			if t.name != "" && name != t.name {
				continue
			}
			for _, text := range texts {
				values[text] = true
				if strings.Contains(strings.ToLower(text), strings.ToLower(t.value)) {
					alike[text] = true
				}
			}
		}
	}
	switch {
	case len(names) == 0:
		return option.Errorf("this release has no labels; leave %s out", optionLabel)
	case len(values) == 0:
		return option.Errorf("%s %s: this release has no label %q; it has %s",
			optionLabel, t.text, t.name, someOf(names))
	case len(alike) > 0:
		values = alike
	}
	return option.Errorf("%s %s: no clip has that value; some have %s", optionLabel, t.text, someOf(values))
}

func someOf(set map[string]bool) string {
	return progress.Plain(plural.List(slices.Sorted(maps.Keys(set)), 10))
}
