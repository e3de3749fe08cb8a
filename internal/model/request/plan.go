// Package request makes what a model is sent about each item, out of a build's files. pack and
// eval both use it, so they ask alike. It decodes no video and no image.
package request

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// Options say what to ask, and whom.
type Options struct {
	Task    string // empty for every task that the other options fit
	Setting string // empty for each task's default
	Split   string // empty for all

	NoVideo        bool
	NoTranscript   bool
	NeedTranscript bool // leave out items whose transcript is missing, instead of saying so to the model
	Redact         *Redactor
	Shuffle        *uint64 // a seed

	Model    string
	Sampling map[string]json.RawMessage // further members of a request's body
}

// A ChoiceError says that an option does not fit the benchmark.
type ChoiceError struct{ error }

// Choicef makes a ChoiceError.
func Choicef(format string, args ...any) error { return ChoiceError{fmt.Errorf(format, args...)} }

// A Plan is the requests of one task that a build can fill in.
type Plan struct {
	Run   *prediction.Run
	Build *manifest.Build
	// LeftOut counts, by reason, the items that would be asked if the build had their files.
	LeftOut map[string]int
	Notes   []string // what else the user should know

	opts    Options
	prompts []release.Prompt
	groups  map[groupKey]prediction.Group
	shown   map[string]string // by item: the order of its shuffled options
}

// Plans plans each chosen task. skipped says why the options did not fit the other tasks.
func Plans(b *manifest.Build, opts Options) (plans []*Plan, skipped []string, err error) {
	tasks := b.Release.Tasks()
	if len(tasks) == 0 {
		return nil, nil, fmt.Errorf("%s has clips but no questions to ask; build a benchmark's release instead", b.Dir)
	}
	if opts.Task != "" {
		i := slices.IndexFunc(tasks, func(t release.Task) bool { return strings.EqualFold(t.Name, opts.Task) })
		if i < 0 {
			return nil, nil, Choicef("there is no task %q; --task is one of %s", opts.Task, taskNames(tasks))
		}
		tasks = tasks[i : i+1]
	}
	for _, task := range tasks {
		plan, err := newPlan(b, task, opts)
		switch {
		case errors.As(err, new(ChoiceError)):
			skipped = append(skipped, err.Error())
		case err != nil:
			return nil, nil, fmt.Errorf("task %s: %w", task.Name, err)
		default:
			plans = append(plans, plan)
		}
	}
	if len(plans) == 0 {
		return nil, nil, Choicef("%s", strings.Join(skipped, "; "))
	}
	return plans, skipped, nil
}

// One is the only plan of several tasks' plans, for a command that asks one task at a time.
func One(plans []*Plan) (*Plan, error) {
	if len(plans) > 1 {
		return nil, Choicef("choose a task with --task: %s", taskNames(plans[0].Build.Release.Tasks()))
	}
	return plans[0], nil
}

func taskNames(tasks []release.Task) string {
	var names []string
	for _, task := range tasks {
		names = append(names, fmt.Sprintf("%s (%s)", task.Name, task.Title))
	}
	return strings.Join(names, ", ")
}

func newPlan(b *manifest.Build, task release.Task, opts Options) (*Plan, error) {
	setting := cmp.Or(opts.Setting, task.Settings[0])
	if !slices.Contains(task.Settings, setting) {
		return nil, Choicef("task %s has no setting %q, only %s", task.Name, setting, strings.Join(task.Settings, ", "))
	}
	p := &Plan{Build: b, LeftOut: map[string]int{}, opts: opts, shown: map[string]string{}}
	p.Run = &prediction.Run{
		Benchmark: b.Release.Kind, Task: prediction.TaskOf(task), Model: opts.Model, Sampling: opts.Sampling,
		Conditions: prediction.Conditions{
			Setting: setting, Split: opts.Split, NoVideo: opts.NoVideo, NoTranscript: opts.NoTranscript,
			Redact: opts.Redact.digest(), Shuffle: opts.Shuffle,
		},
	}
	items, err := p.choose(task)
	if err != nil {
		return nil, err
	}
	p.survey(items)
	prompts, err := b.Release.Prompts(task.Name, setting, items)
	if err != nil {
		return nil, err
	}
	if err := p.checkAblations(prompts); err != nil {
		return nil, err
	}
	p.admit(task, prompts)
	return p, nil
}

// choose gives the task's items in the chosen split, with their options in the order to be shown.
func (p *Plan) choose(task release.Task) ([]release.Item, error) {
	var items []release.Item
	var others []string
	seen := map[string]bool{}
	for item := range p.Build.Release.Items() {
		if item.Task != task.Name {
			continue
		}
		if splits := p.splitsOf(item); p.opts.Split != "" && !slices.Contains(splits, p.opts.Split) {
			others = append(others, splits...)
			continue
		}
		if seen[item.ID] {
			return nil, fmt.Errorf("%s:%d: the id %q names two items, whose answers could not be told apart; `benchcut validate` lists all such faults", item.Pos.File, item.Pos.Line, item.ID)
		}
		seen[item.ID] = true
		if p.opts.Shuffle != nil {
			p.shown[item.ID] = shuffle(&item, *p.opts.Shuffle)
		}
		items = append(items, item)
	}
	slices.Sort(others)
	switch {
	case len(items) == 0 && len(others) > 0:
		return nil, Choicef("task %s has no split %q, only %s", task.Name, p.opts.Split, strings.Join(slices.Compact(others), ", "))
	case len(items) == 0 && p.opts.Split != "":
		return nil, Choicef("task %s has no splits", task.Name)
	case len(items) == 0:
		return nil, Choicef("the release has no item of task %s", task.Name)
	case p.opts.Shuffle != nil && task.Answer.Kind != release.Letters:
		return nil, Choicef("task %s has no options to shuffle", task.Name)
	}
	return items, nil
}

// splitsOf trusts an item's own word first, since splits can share a clip.
func (p *Plan) splitsOf(item release.Item) []string {
	for _, group := range item.Groups {
		if group.By == "split" {
			return []string{group.Name}
		}
	}
	return p.clip(item.ClipID).Splits
}

func (p *Plan) clip(id string) release.Clip {
	clips := p.Build.Release.Clips
	if i, found := slices.BinarySearchFunc(clips, id, func(c release.Clip, id string) int { return strings.Compare(c.ID, id) }); found {
		return clips[i]
	}
	return release.Clip{ID: id}
}

// checkAblations refuses an option that would change nothing, or leave no question: a result
// would then bear a label that is untrue.
func (p *Plan) checkAblations(prompts []release.Prompt) error {
	has := func(kinds ...release.PartKind) bool {
		return slices.ContainsFunc(prompts, func(prompt release.Prompt) bool { return shows(prompt, kinds...) })
	}
	words := has(release.Transcript, release.TimedTranscript, release.AssetText)
	name := fmt.Sprintf("task %s, setting %s,", p.Run.Task.Name, p.Run.Setting)
	switch {
	case p.opts.NoVideo && has(release.Still):
		return Choicef("task %s asks about particular stills, so --no-video does not apply", p.Run.Task.Name)
	case p.opts.NoVideo && !has(release.Context, release.AssetImage):
		return Choicef("%s shows no images, so --no-video does not apply", name)
	case p.opts.NoTranscript && !words:
		return Choicef("%s shows no transcript, so --no-transcript does not apply", name)
	case p.opts.Redact != nil && !words:
		return Choicef("%s shows no transcript, so --redact does not apply", name)
	}
	return nil
}

func shows(prompt release.Prompt, kinds ...release.PartKind) bool {
	return slices.ContainsFunc(prompt.Parts, func(part release.Part) bool { return slices.Contains(kinds, part.Kind) })
}

// admit keeps the prompts that the build can fill in, and counts the items of the others.
func (p *Plan) admit(task release.Task, prompts []release.Prompt) {
	var speechless, miscounted int
	for _, prompt := range prompts {
		entry := p.Build.Lock.Clip(prompt.ClipID)
		lack := p.lacks(prompt, entry)
		wanted := 0
		for _, item := range prompt.Items {
			if p.wants(item) {
				wanted++
			}
			if lack != "" && len(item.Gold) > 0 {
				p.Run.Coverage.LeftOut[lack]++
			}
		}
		if wanted == 0 {
			continue
		}
		if lack != "" {
			p.LeftOut[lack] += wanted
			continue
		}
		p.prompts = append(p.prompts, prompt)
		if p.missesTranscript(prompt, entry) {
			speechless += wanted
		}
		if n := len(contextStills(entry)); task.ContextStills > 0 && n != task.ContextStills && shows(prompt, release.Context) {
			miscounted = n
		}
	}
	if speechless > 0 {
		p.note("task %s: the build has no transcript for %s; the model is told so, unless --need-transcript leaves such items out", task.Name, plural.Count(speechless, "item"))
	}
	if miscounted > 0 {
		p.note("task %s: its prompt says that %d context stills follow, and the build has %d; `benchcut build --frames %[2]d` makes them agree", task.Name, task.ContextStills, miscounted)
	}
	if n := p.Run.Coverage.NoGold; n > 0 && !p.wants(release.Item{}) {
		p.note("task %s: %s without a gold answer will not be scored", task.Name, plural.Count(n, "item"))
	}
}

// wants reports whether an item's answer has a use: to be scored, or to be submitted.
func (p *Plan) wants(item release.Item) bool {
	_, submits := p.Build.Release.Benchmark.(release.Submitter)
	return submits || len(item.Gold) > 0
}

// lacks names what keeps a prompt from being filled in, if anything does.
func (p *Plan) lacks(prompt release.Prompt, entry *manifest.Entry) string {
	switch {
	case entry == nil:
		return "not_built"
	case entry.Status != manifest.OK:
		return string(entry.Status)
	case p.opts.NeedTranscript && p.missesTranscript(prompt, entry):
		return "no_transcript"
	}
	for _, part := range prompt.Parts {
		if part.Kind != release.Text && !isTranscript(part) && !p.drops(part) && len(filesOf(part, entry)) == 0 {
			return "file_not_built"
		}
	}
	return ""
}

func (p *Plan) missesTranscript(prompt release.Prompt, entry *manifest.Entry) bool {
	return slices.ContainsFunc(prompt.Parts, func(part release.Part) bool {
		return isTranscript(part) && !p.drops(part) && len(filesOf(part, entry)) == 0
	})
}

func (p *Plan) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// Len is the number of requests.
func (p *Plan) Len() int { return len(p.prompts) }

// Summary counts the requests, and the items that are left out.
func (p *Plan) Summary() string {
	text := fmt.Sprintf("task %s, setting %s: %s", p.Run.Task.Name, p.Run.Setting, plural.Count(p.Len(), "request"))
	if len(p.LeftOut) > 0 {
		text += "; items left out: " + prediction.Tally(p.LeftOut)
	}
	return text
}
