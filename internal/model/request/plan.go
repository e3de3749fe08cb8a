// Package request makes what a model is sent about each item, out of a build's files. pack and
// eval both use it, so they ask alike.
package request

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// A Plan is the requests of one task that a build can fill in.
type Plan struct {
	Run   *prediction.Run
	Build *manifest.Build
	// LeftOut counts, by reason, the items that would be asked if the build had their files.
	LeftOut map[string]int
	Notes   []string // what else the user should know

	opts     Options
	redactor *Redactor
	cache    *inputs.Cache
	prompts  []prompt
	groups   map[groupKey]prediction.Group
}

// A prompt is one request before the build's files fill it in.
type prompt struct {
	release.Prompt
	rotation int
	shown    map[string]string // by item: the order of its options, where that is not the release's
}

// Plans plans each chosen task. skipped says why the options did not fit the other tasks.
func Plans(b *manifest.Build, opts Options) (plans []*Plan, skipped []string, err error) {
	tasks, err := chooseTasks(b, opts)
	if err != nil {
		return nil, nil, err
	}
	shared := Plan{Build: b, opts: opts, cache: inputs.NewCache(b)}
	if opts.Redact || opts.RedactList != "" {
		if shared.redactor, err = NewRedactor(opts.RedactList); err != nil {
			return nil, nil, err
		}
	}
	lock, err := os.ReadFile(filepath.Join(b.Dir, manifest.LockName))
	if err != nil {
		return nil, nil, err
	}
	lockDigest := fmt.Sprintf("%.8x", sha256.Sum256(lock))
	for _, task := range tasks {
		plan := shared
		switch err := plan.make(task, len(tasks) > 1); {
		case errors.As(err, new(*option.Error)):
			skipped = append(skipped, err.Error())
		case err != nil:
			return nil, nil, fmt.Errorf("task %s: %w", task.Name, err)
		default:
			plan.Run.Lock = lockDigest
			plans = append(plans, &plan)
		}
	}
	if len(plans) == 0 {
		return nil, nil, option.Errorf("%s", strings.Join(skipped, "; "))
	}
	if opts.WithVideo && !slices.ContainsFunc(plans, func(p *Plan) bool { return p.Run.WithVideo && p.Len() > 0 }) {
		return nil, nil, fmt.Errorf(
			"%s holds no clip that %s can send; build it again with its clips, of at most %d MiB each",
			b.Dir, withVideo, maxMedia>>20)
	}
	return plans, skipped, nil
}

func chooseTasks(b *manifest.Build, opts Options) ([]release.Task, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	tasks := b.Release.Tasks()
	if len(tasks) == 0 {
		return nil, fmt.Errorf("%s has clips but no questions to ask; build a benchmark's release instead", b.Dir)
	}
	if opts.Task == "" {
		return tasks, nil
	}
	i := slices.IndexFunc(tasks, func(t release.Task) bool { return strings.EqualFold(t.Name, opts.Task) })
	if i < 0 {
		return nil, option.Errorf("there is no task %q; %s is one of %s", opts.Task, option.Task, taskNames(tasks))
	}
	return tasks[i : i+1], nil
}

// One is the only plan of several tasks' plans, for a command that asks one task at a time.
func One(plans []*Plan) (*Plan, error) {
	if len(plans) > 1 {
		return nil, option.Errorf("choose a task with %s: %s", option.Task, taskNames(plans[0].Build.Release.Tasks()))
	}
	return plans[0], nil
}

// PlanOne plans the one task that the options choose. Its notes also tell why others were passed over.
func PlanOne(b *manifest.Build, opts Options) (*Plan, error) {
	plans, skipped, err := Plans(b, opts)
	if err != nil {
		return nil, err
	}
	for _, why := range skipped {
		plans[0].note("left out: %s", why)
	}
	return One(plans)
}

func taskNames(tasks []release.Task) string {
	var names []string
	for _, task := range tasks {
		names = append(names, fmt.Sprintf("%s (%s)", task.Name, task.Title))
	}
	return strings.Join(names, ", ")
}

// make plans one task, which may be one among several.
func (p *Plan) make(task release.Task, among bool) error {
	setting := cmp.Or(p.opts.Setting, task.Settings[0])
	if !slices.Contains(task.Settings, setting) {
		return option.Errorf("task %s has no setting %q, only %s", task.Name, setting,
			strings.Join(task.Settings, ", "))
	}
	items, err := p.choose(task)
	if err != nil {
		return err
	}
	plain, err := p.Build.Release.Prompts(task.Name, setting, items)
	if err != nil {
		return err
	}
	if among && p.opts.WithVideo && !anyShows(plain, release.Context) && anyShows(plain, release.Still) {
		p.opts.WithVideo = false
		p.note("task %s asks about particular stills alone, so its requests have no video", task.Name)
	}
	p.Run = &prediction.Run{
		Benchmark: p.Build.Release.Kind, Title: p.Build.Release.Title, Task: prediction.TaskOf(task),
		Model: p.opts.Model, Sampling: p.opts.Sampling, Conditions: p.opts.conditions(setting, p.redactor),
		Wording: wording(plain),
	}
	if err := p.checkAblations(plain); err != nil {
		return err
	}
	prompts, err := p.reordered(items, plain)
	if err != nil {
		return err
	}
	p.survey(items)
	return p.admit(task, prompts)
}

// wording is a digest of all that prompts say and show, apart from a build's files.
func wording(prompts []release.Prompt) string {
	hash := sha256.New()
	for _, prompt := range prompts {
		for _, part := range prompt.Parts {
			fmt.Fprintln(hash, partNames[part.Kind], int64(part.At), len(part.Before), len(part.Text), len(part.After))
			fmt.Fprint(hash, part.Before, part.Text, part.After)
		}
	}
	return fmt.Sprintf("%.4x", hash.Sum(nil))
}

// partNames keep stored digests from depending on the order of constants.
var partNames = map[release.PartKind]string{
	release.Text: "text", release.Transcript: "transcript", release.TimedTranscript: "timed transcript",
	release.Still: "still", release.Context: "context", release.AssetText: "asset text",
	release.AssetImage: "asset image",
}

// choose gives the task's items in the chosen split.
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
			return nil, fmt.Errorf("%s:%d: the id %q names two items, whose answers could not be told apart; "+
				"`benchcut validate` lists all such faults", item.Pos.File, item.Pos.Line, item.ID)
		}
		seen[item.ID] = true
		items = append(items, item)
	}
	slices.Sort(others)
	switch {
	case len(items) == 0 && len(others) > 0:
		return nil, option.Errorf("task %s has no split %q, only %s", task.Name, p.opts.Split,
			strings.Join(slices.Compact(others), ", "))
	case len(items) == 0 && p.opts.Split != "":
		return nil, option.Errorf("task %s has no splits", task.Name)
	case len(items) == 0:
		return nil, option.Errorf("the release has no item of task %s", task.Name)
	case p.opts.Shuffle != nil && task.Answer.Kind != release.Letters:
		return nil, option.Errorf("task %s has no options to shuffle", task.Name)
	case p.opts.Circular && task.Answer.Kind != release.Letters:
		return nil, option.Errorf("task %s has no options to rotate", task.Name)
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
	byID := func(c release.Clip, id string) int { return strings.Compare(c.ID, id) }
	if i, found := slices.BinarySearchFunc(clips, id, byID); found {
		return clips[i]
	}
	return release.Clip{ID: id}
}

// checkAblations refuses an option that would change nothing, or leave no question: a result
// would then bear a label that is untrue.
func (p *Plan) checkAblations(prompts []release.Prompt) error {
	has := func(kinds ...release.PartKind) bool { return anyShows(prompts, kinds...) }
	refuse := func(lacking string, name option.Name) error {
		return option.Errorf("task %s, setting %s, shows no %s, so %s does not apply",
			p.Run.Task.Name, p.Run.Setting, lacking, name)
	}
	words := has(release.Transcript, release.TimedTranscript, release.AssetText)
	images := has(release.Still, release.AssetImage) || has(release.Context) && !p.opts.WithVideo
	switch o := p.opts; {
	case o.NoVideo && has(release.Still):
		return option.Errorf("task %s asks about particular stills, so %s does not apply", p.Run.Task.Name, noVideo)
	case o.NoVideo && !images:
		return refuse("images", noVideo)
	case o.Detail != "" && (o.NoVideo || !images):
		return refuse("images", detail)
	case o.NoTranscript && !words:
		return refuse("transcript", noTranscript)
	case p.redactor != nil && !words:
		return refuse("transcript", redact)
	case o.framing() != "" && !has(release.Context):
		return refuse("frames of the whole clip", o.framing())
	case o.WithVideo && !has(release.Context):
		return refuse("frames of the whole clip", withVideo)
	case o.WithAudio && has(release.AssetText, release.AssetImage):
		return refuse("clip", withAudio)
	}
	return nil
}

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
		text += "; items left out: " + prediction.Tally(p.LeftOut)
	}
	return text
}
