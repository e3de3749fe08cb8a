// Package request makes what a model is sent about each item, out of a build's files. pack and
// eval both use it, so they ask alike.
package request

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/scrub"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/recipe"
)

// A Plan is the requests of one task that a build can fill in.
type Plan struct {
	Run   *prediction.Run
	Key   *gold.Key
	Build *manifest.Build // nil in a plan of Unbuilt
	// LeftOut counts, by reason, the items that would be asked if the build had their files.
	LeftOut map[string]int
	Notes   []string // what else the user should know

	chosen   Options        // by the user
	opts     Options        // those, over the task's defaults
	wording  *recipe.Prompt // in place of the benchmark's; may be nil
	redactor *Redactor
	cache    *inputs.Cache
	prompts  []prompt
	growing  *Growing // has the entries, where the build is under way
	// transcripts counts the requests that are to show a transcript, and those that have one.
	transcripts struct{ wanted, found int }
}

// A prompt is one request before the build's files fill it in.
type prompt struct {
	release.Prompt
	rotation int
	orders   map[string]order // by item, where the options are not in the release's order
}

// Plans plans each chosen task. skipped says why the options did not fit the other tasks.
func Plans(b *manifest.Build, opts Options) (plans []*Plan, skipped []string, err error) {
	if len(b.Release.Tasks()) == 0 {
		return nil, nil, fmt.Errorf("%s has clips but no questions to ask; build a benchmark's release instead", b.Dir)
	}
	tasks, err := chooseTasks(b.Release, opts)
	if err != nil {
		return nil, nil, err
	}
	shared := Plan{Build: b, chosen: opts, cache: inputs.NewCache(b)}
	if opts.Redact || opts.RedactList != "" {
		if shared.redactor, err = NewRedactor(opts.RedactList); err != nil {
			return nil, nil, err
		}
	}
	lockDigest, err := b.LockDigest()
	if err != nil {
		return nil, nil, err
	}
	var atFault []option.Name
	for _, task := range tasks {
		plan := shared
		switch err := plan.make(task, len(tasks) > 1); {
		case errors.As(err, new(*option.Error)):
			skipped, atFault = append(skipped, err.Error()), append(atFault, option.AtFault(err)...)
		case err != nil:
			return nil, nil, fmt.Errorf("task %s: %w", task.Name, err)
		default:
			plan.Run.Lock = lockDigest
			plans = append(plans, &plan)
		}
	}
	if len(plans) == 0 {
		return nil, nil, &option.Error{Options: atFault, Err: errors.New(strings.Join(skipped, "; "))}
	}
	if opts.WithVideo && !slices.ContainsFunc(plans, func(p *Plan) bool { return p.Run.WithVideo && p.Len() > 0 }) {
		return nil, nil, fmt.Errorf(
			"%s holds no clip that %s can send; build it again with its clips, of at most %d MiB each%s",
			b.Dir, config.WithVideo, maxMedia>>20, smallerAdvice(opts))
	}
	return plans, skipped, nil
}

func chooseTasks(rel *release.Release, opts Options) ([]release.Task, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	if opts.Task == "" {
		return gold.UsualTasks(rel), nil
	}
	task, err := gold.FindTask(rel, opts.Task)
	return []release.Task{task}, err
}

// PlanOne plans the one task that the options choose. Its notes say why others were left out.
func PlanOne(b *manifest.Build, opts Options) (*Plan, error) {
	plans, skipped, err := Plans(b, opts)
	if err != nil {
		return nil, err
	}
	if len(plans) > 1 {
		return nil, option.Errorf("choose a task with %s: %s", option.Task, gold.TaskNames(b.Release.Tasks()))
	}
	for _, why := range skipped {
		plans[0].note("left out: %s", why)
	}
	return plans[0], nil
}

// make plans one task, which may be one among several.
func (p *Plan) make(task release.Task, among bool) error {
	plain, err := p.loadPrompts(p.Build.Release, task)
	if err != nil {
		return err
	}
	if among && p.opts.WithVideo && !anyShows(plain, release.Context) && anyShows(plain, release.Still) {
		p.chosen.WithVideo, p.opts.WithVideo, p.Run.WithVideo = false, false, false
		p.note("task %s asks about particular stills alone, so its requests have no video", task.Name)
	}
	if err := p.checkAblations(plain); err != nil {
		return err
	}
	prompts, err := p.reordered(plain)
	if err != nil {
		return err
	}
	return p.keepAskable(task, prompts)
}

// loadPrompts sets the plan's Key and Run, and gives the prompts with their options in the release's order.
func (p *Plan) loadPrompts(rel *release.Release, task release.Task) (plain []release.Prompt, err error) {
	p.chosen.Split = cmp.Or(p.chosen.Split, task.Split)
	p.opts = p.chosen.Over(task.Inputs)
	// A run that asks for a default is the same as one that does not.
	if p.chosen.FrameSampling == cmp.Or(task.Inputs.Sampling, release.Inner) {
		p.chosen.FrameSampling = ""
	}
	p.chosen.WithAudio = p.chosen.WithAudio && (!task.Inputs.Audio || p.chosen.WithVideo)
	p.chosen.Timestamps = p.chosen.Timestamps && !task.Inputs.Timestamps
	setting := cmp.Or(p.opts.Setting, task.Settings[0])
	if !slices.Contains(task.Settings, setting) {
		return nil, config.Setting.Errorf("task %s has no setting %q, only %s", task.Name, setting,
			strings.Join(task.Settings, ", "))
	}
	switch p.Key, err = gold.KeyOf(rel, task, p.opts.Split); {
	case errors.As(err, new(*option.Error)):
		return nil, option.Split.Errorf("%w", err)
	case err != nil:
		return nil, err
	case p.opts.Shuffle != nil && !slices.ContainsFunc(p.Key.Items, hasOptions):
		return nil, config.Shuffle.Errorf("task %s has no options to shuffle", task.Name)
	case p.opts.Circular && !slices.ContainsFunc(p.Key.Items, hasOptions):
		return nil, config.Circular.Errorf("task %s has no options to rotate", task.Name)
	}
	if err := p.chooseWording(setting); err != nil {
		return nil, err
	}
	if plain, err = p.word(setting, p.Key.Items); err != nil {
		return nil, err
	}
	p.Run = &prediction.Run{
		Model: p.opts.Model, Conditions: conditions(p.chosen, setting, p.redactor),
		Wording: wordingDigest(plain, task.Inputs), NeedTranscript: p.opts.NeedTranscript,
		Inputs: task.Inputs, PromptProgram: p.opts.Prompt,
	}
	if p.wording == nil {
		p.Run.WordedBy = task.Wording
	}
	p.Run.Sampling, _ = scrub.Params(p.opts.Sampling)
	p.Key.FillRun(p.Run)
	return plain, nil
}

// Unbuilt plans a task's requests from a release alone, whether or not their clips can be had. It is
// for replies that another program got: the plan gives each request's ID and Records, and no message.
// Without a split in opts it plans all, since those replies need not be to the task's default.
func Unbuilt(rel *release.Release, opts Options) (*Plan, error) {
	task, err := gold.FindTask(rel, opts.Task)
	if err != nil {
		return nil, err
	}
	task.Split = ""
	p := &Plan{chosen: opts}
	plain, err := p.loadPrompts(rel, task)
	if err == nil {
		p.prompts, err = p.reordered(plain)
	}
	return p, err
}

func hasOptions(item release.Item) bool { return len(item.Options) > 0 }

func showsWords(prompt release.Prompt) bool { return slices.ContainsFunc(prompt.Parts, isTranscript) }

func anyShows(prompts []release.Prompt, kinds ...release.PartKind) bool {
	return slices.ContainsFunc(prompts, func(prompt release.Prompt) bool { return shows(prompt, kinds...) })
}

func shows(prompt release.Prompt, kinds ...release.PartKind) bool {
	return slices.ContainsFunc(prompt.Parts, func(part release.Part) bool { return slices.Contains(kinds, part.Kind) })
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
		text += "; items left out: " + prediction.FormatCounts(p.LeftOut)
	}
	return text
}
