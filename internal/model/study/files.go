package study

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/resume"
	"github.com/benchcut/benchcut/internal/sys/scrub"
)

var notInName = regexp.MustCompile(`[^A-Za-z0-9.+_-]+`)

func safeName(text string, most int) string {
	text = strings.TrimLeft(notInName.ReplaceAllString(text, "_"), ".-")
	return text[:min(len(text), most)]
}

// stem is how the names of all files of the run's model and task begin.
func (r *run) stem() string {
	return fmt.Sprintf("%s.task-%s.", safeName(r.identity.Model, 60), safeName(r.identity.Task.Name, 30))
}

// name notes the name of a run's file, and reports whether no earlier run is the same. The name
// depends on the run alone, so that it stays when models and runs are added. It leaves out the
// endpoint, so that a server which has moved is noticed, and not asked everything again.
func (p *planner) name(r *run) (isNew bool) {
	name := fmt.Sprintf("%s%s.%.3x", r.stem(), safeName(r.condition(), 80), sha256.Sum256([]byte(r.identity.String())))
	for _, earlier := range p.named[name] {
		if earlier.endpoint == r.endpoint {
			earlier.absorb(r)
			return false
		}
	}
	p.named[name] = append(p.named[name], r)
	return true
}

// absorb makes r do what a later mention of the same run asks for beyond it.
func (r *run) absorb(later *run) {
	o, more := &r.options, later.options
	if o.Limit != 0 && (more.Limit == 0 || more.Limit > o.Limit) {
		o.Limit = more.Limit
	}
	o.AskRefused, o.AskAgain = o.AskRefused || more.AskRefused, o.AskAgain || more.AskAgain
	o.EndpointMoved = o.EndpointMoved || more.EndpointMoved
	for _, j := range later.judges {
		if !slices.ContainsFunc(r.judges, func(known *judge.Judge) bool { return known.Model == j.Model }) {
			r.judges = append(slices.Clip(r.judges), j)
		}
	}
}

// assignFiles gives each of one run's endpoints a file. One has the plain name, and the others add a
// digest of their endpoint. Each keeps the file that it has, in whatever order the study lists them.
func (p *planner) assignFiles(name string, runs []*run) error {
	plain := filepath.Join(p.out, predictionsDir, name+".jsonl")
	if _, secrets := scrub.Params(runs[0].options.Sampling); secrets != nil {
		plain = runs[0].storedWithSecret(plain)
	}
	stored := prediction.FirstRun(plain)
	var owner *run
	for _, r := range runs {
		r.output = r.outputBeside(plain)
		if _, err := os.Stat(r.output); err != nil && (owner == nil || stored != nil && stored.Endpoint == r.endpoint) {
			owner = r
		}
	}
	if owner != nil {
		owner.output = plain
	}
	for _, r := range runs {
		if r.options.EndpointMoved && !r.hasOwnFile() {
			if err := r.takeOver(plain, runs); err != nil {
				return err
			}
		}
	}
	return nil
}

// hasOwnFile reports whether the run's file was begun at the run's endpoint.
func (r *run) hasOwnFile() bool {
	stored := prediction.FirstRun(r.output)
	return stored != nil && stored.AskedAt(r.endpoint)
}

// takeOver gives a run whose server has moved the one file that none of runs is still asked at.
func (r *run) takeOver(plain string, runs []*run) error {
	dir, name := filepath.Split(plain)
	names, _ := fs.Glob(os.DirFS(dir), strings.TrimSuffix(name, ".jsonl")+".??????.jsonl") // as in storedWithSecret
	var free, described []string
	for _, name := range append(names, name) {
		path := filepath.Join(dir, name)
		stored := prediction.FirstRun(path)
		if stored != nil && !slices.ContainsFunc(runs, func(other *run) bool { return stored.Endpoint == other.endpoint }) {
			free, described = append(free, path), append(described, fmt.Sprintf("%s (%s)", path, stored.Endpoint))
		}
	}
	moved := slices.DeleteFunc(slices.Clone(runs), func(other *run) bool {
		return !other.options.EndpointMoved || other.hasOwnFile()
	})
	switch {
	case len(free) == 0:
		return nil
	case len(free) > 1 || len(moved) > 1:
		return errorAt(r.line, "it is unclear which server has moved: %s; keep one model with %s in the study, "+
			"and move the other servers' files out of that folder",
			strings.Join(described, " or "), string(resume.EndpointMoved))
	}
	for _, other := range runs {
		if other.output == free[0] { // a new endpoint had taken the plain name
			other.output = other.outputBeside(plain)
		}
	}
	r.output = free[0]
	return nil
}

// outputBeside is the name of the run's file where another endpoint has the plain one.
func (r *run) outputBeside(plain string) string {
	return fmt.Sprintf("%s.%.3x.jsonl", strings.TrimSuffix(plain, ".jsonl"), sha256.Sum256([]byte(r.endpoint)))
}

// storedWithSecret finds the run's file from when a credential was part of a run, and so of its name.
func (r *run) storedWithSecret(plain string) string {
	dir, name := filepath.Split(plain)
	anyDigest := name[:len(name)-len("123456.jsonl")] + "??????.jsonl"
	names, _ := fs.Glob(os.DirFS(dir), anyDigest) // safeName leaves nothing that a pattern reads
	if slices.Contains(names, name) {
		return plain
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if stored := prediction.FirstRun(path); stored != nil && stored.String() == r.identity.String() {
			return path
		}
	}
	return plain
}

// hasAnswers reports whether the run's file holds anything to report.
func (r *run) hasAnswers() bool {
	info, err := os.Stat(r.output)
	return r.refusal == nil && err == nil && info.Size() > 0
}
