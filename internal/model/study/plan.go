package study

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/scrub"
	"github.com/benchcut/benchcut/release"
)

// The folders of OUT that a study writes.
const (
	predictionsDir = "predictions"
	reportDir      = "report"
)

// A run is one model on one task under one set of conditions.
type run struct {
	options  eval.Options
	endpoint string // the base URL
	judges   []*judge.Judge
	identity prediction.Run
	line     int
	output   string
	price    *price

	// What a survey found.
	left    eval.Estimate  // what is yet to be sent
	leftOut map[string]int // the items that the build cannot ask, by reason
	refusal error          // why the run is not asked, or nil
	// shared counts further requests that an earlier run sends. A run waits for those of an earlier turn.
	shared, turn int

	// What became of it while the build was under way.
	failed  *sync.Map // the ids of its requests
	stopped bool      // its model can be asked no more
}

// job plans the run's requests. They are not kept, since a study can have millions.
func (r *run) job(b *manifest.Build, cache *inputs.Cache) (eval.Job, error) {
	plans, _, err := request.Plans(b, r.options.RequestOptions)
	if err != nil {
		return eval.Job{}, err
	}
	plans[0].Share(cache)
	return eval.Job{Plan: plans[0], Output: r.output, Others: r.others(), Tried: r.failed}, nil
}

// others lists the other files of this model and task, also of runs that the study no longer has.
func (r *run) others() []string {
	dir := filepath.Dir(r.output)
	entries, _ := os.ReadDir(dir) // there is none before the first run
	var paths []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), r.stem()) && filepath.Ext(path) == ".jsonl" && path != r.output {
			paths = append(paths, path)
		}
	}
	return paths
}

func (r *run) condition() string {
	words := append([]string{r.identity.Setting}, r.identity.Variations()...)
	if r.identity.Split != "" {
		words = append(words, "split-"+r.identity.Split)
	}
	if seed := r.identity.Sampling["seed"]; seed != nil {
		words = append(words, "seed-"+string(seed))
	}
	return strings.Join(words, "+")
}

// plan makes the runs, and checks each against the release.
func (l *loader) plan(models, entries []entry) error {
	if len(models)*len(entries) > maxRuns {
		return errorAt(0, "%d models on %d runs each are more than the %d that a study may have",
			len(models), len(entries), maxRuns)
	}
	if len(models) == 0 {
		models = []entry{{}} // none could be read, and the runs are still to be checked
	}
	preview, remove, err := previewOf(l.release, l.build)
	if err != nil {
		return err
	}
	defer remove()
	p := &planner{loader: l, preview: preview, tasks: map[string]checked{}, named: map[string][]*run{}}
	var names []string
	for _, model := range models {
		names = append(names, model.names...)
		for _, e := range entries {
			if e.names == nil || slices.ContainsFunc(e.names, func(name string) bool {
				return slices.Contains(model.names, name)
			}) {
				l.ok(p.add(model, e))
			}
		}
	}
	for _, e := range entries {
		unknown := slices.DeleteFunc(slices.Clone(e.names), func(name string) bool { return slices.Contains(names, name) })
		text := "no model has the name or tag " + strings.Join(unknown, " or ")
		switch {
		case len(unknown) == 0:
		case len(unknown) < len(e.names):
			l.warn(e.line, text)
		case len(l.runs) == 0 && l.problems == nil:
			return errorAt(e.line, "%s, and no run is for any of the models", text)
		default:
			l.warn(e.line, text+", so this run is left out")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.named)) {
		l.ok(p.assignFiles(name, p.named[name]))
	}
	if len(l.runs) == 0 && l.problems == nil {
		return errorAt(0, "no run is for any of the models")
	}
	l.narrowBuild()
	return nil
}

// narrowBuild keeps a study from cutting a dataset's own clips where its tasks ask about others, such as whole videos.
func (l *loader) narrowBuild() {
	if l.build.Tasks != nil || !slices.ContainsFunc(l.release.Clips, func(c release.Clip) bool { return c.OnlyAsked }) {
		return
	}
	for _, r := range l.runs {
		if !slices.Contains(l.build.Tasks, r.identity.Task.Name) {
			l.build.Tasks = append(l.build.Tasks, r.identity.Task.Name)
		}
	}
}

func (s *study) warn(line int, text string) {
	if text = s.at(line) + text; !slices.Contains(s.warnings, text) {
		s.warnings = append(s.warnings, text)
	}
}

type planner struct {
	*loader
	preview *manifest.Build
	tasks   map[string]checked // by the options, whatever the model
	named   map[string][]*run  // by a file's name, the same run at each of its endpoints
}

// checked is what some options ask of each task that they fit.
type checked struct {
	runs    []prediction.Run
	skipped []string
	err     error
}

// resolveRun gives what the runs of some keys share, whatever their task.
func (p *planner) resolveRun(keys []keyValue, line int) (r run, missingKey, err error) {
	if r.options, err = resolve(eval.Declare, keys, line); err != nil {
		return r, nil, err
	}
	endpoint, err := r.options.Endpoint(p.release.Kind)
	j, judgeErr := judge.New(r.options.Judge)
	if err = cmp.Or(err, judgeErr); err != nil {
		return r, nil, blame(err, keys, line)
	}
	if j != nil {
		r.judges = []*judge.Judge{j}
	}
	r.endpoint = endpoint.URL.String()
	return r, endpoint.Check(), nil
}

func (p *planner) add(model, e entry) error {
	keys, line := slices.Concat(model.keys, e.keys), max(e.line, model.line)
	own, missingKey, err := p.resolveRun(keys, e.line)
	if err != nil {
		// The model's own problems are found apart, so that they are put at its line.
		if _, _, alone := p.resolveRun(model.keys, model.line); alone != nil {
			return alone
		}
		return err
	}
	switch {
	case missingKey == nil || own.options.Model == "":
	case p.DryRun:
		p.warn(model.line, missingKey.Error())
	default:
		p.ok(errorAt(model.line, "%s", missingKey))
	}
	c := p.check(own.options.RequestOptions)
	if c.err != nil {
		return blame(c.err, keys, line)
	}
	for _, why := range c.skipped {
		p.warn(line, "left out: "+why)
	}
	for _, identity := range c.runs {
		r := new(own)
		r.identity, r.line, r.price, r.failed = identity, line, model.price, new(sync.Map)
		r.options.Task, r.options.WithVideo = identity.Task.Name, identity.WithVideo
		r.identity.Model = own.options.Model
		r.identity.Sampling, _ = scrub.Params(own.options.Sampling)
		if p.name(r) {
			p.runs = append(p.runs, r)
		}
	}
	if own.judges != nil && !p.DryRun && own.judges[0].Endpoint.Check() != nil {
		return errorAt(line, "the judge: %s", own.judges[0].Endpoint.Check())
	}
	return nil
}

func (p *planner) check(options request.Options) checked {
	options.Model, options.Sampling = "", nil
	key, _ := json.Marshal(options) // it is made to be
	c, known := p.tasks[string(key)]
	if !known {
		var plans []*request.Plan
		plans, c.skipped, c.err = request.Plans(p.preview, options)
		for _, plan := range plans {
			c.runs = append(c.runs, *plan.Run)
			if lack := p.neverBuilt(options.Over(plan.Run.Inputs)); lack != nil {
				c.err = lack
			}
		}
		p.tasks[string(key)] = c
	}
	return c
}

// neverBuilt refuses a run that needs what the study's build leaves out.
func (p *planner) neverBuilt(o request.Options) error {
	switch b := p.build; {
	case b.NoClips && o.SendsClip():
		return option.Errorf("the build has %s, so %s has nothing to send without %s or %s",
			option.Name("no-clips"), config.WithVideo, config.FPS, config.MaxSide)
	case b.NoSound && o.WithAudio:
		return option.Errorf("the build has %s, so %s has nothing to send", option.Name("no-sound"), config.WithAudio)
	}
	return nil
}
