package study

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/yamlfile"
	"github.com/benchcut/benchcut/internal/load"
	"github.com/benchcut/benchcut/internal/model/report"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/release"
)

var fileFormat = yamlfile.Format{Name: "a study", MaxBytes: 64 << 10, NoTags: true}

// The keys that are no options of build, eval or report.
const (
	releaseKey = "release"
	outKey     = "out"
	buildKey   = "build"
	modelsKey  = "models"
	runsKey    = "runs"
	reportKey  = "report"
	priceKey   = "price" // of a model
	tagsKey    = "tags"  // of a model
	forKey     = "for"   // of a run: the names or tags of the only models that it asks

	// These are options of the command too.
	maxRequestsKey = "max-requests"
	maxCostKey     = "max-cost"
)

var topKeys = []string{
	releaseKey, outKey, buildKey, modelsKey, runsKey, reportKey, maxRequestsKey, maxCostKey,
}

// A buildConfig is what the build section says: how to read the release, and how to build it.
type buildConfig struct {
	reading release.Options
	build   build.Options
}

func declareBuild(s *option.Set, c *buildConfig) {
	build.Declare(s, &c.build)
	load.Declare(s, &c.reading)
}

// loadStudy reads a study and checks all of it against its release, before any work. Its error names
// every problem with its line.
func loadStudy(path string, opts Options) (*study, error) {
	l := &loader{study: &study{Options: opts, path: path}, dir: filepath.Dir(path)}
	root, err := fileFormat.Read(records.Named(path))
	if err != nil {
		return nil, err
	}
	if err := l.load(root); err != nil {
		return nil, errors.New(strings.Join(l.describe(err), "\n"))
	}
	return l.study, nil
}

type loader struct {
	*study
	dir      string
	problems []error
}

// ok notes a problem, so that checking goes on.
func (l *loader) ok(err error) bool {
	if err != nil {
		l.problems = append(l.problems, err)
	}
	return err == nil
}

func (l *loader) load(root *yamlfile.Node) error {
	if root.Kind != yamlfile.Mapping {
		return errorAt(root.Line, "a study has the keys %s", strings.Join(topKeys, ", "))
	}
	for _, m := range root.Members {
		if !slices.Contains(topKeys, m.Key) {
			l.ok(unknownKey(m, topKeys))
		}
	}
	requests, cost := l.number(root, maxRequestsKey), l.number(root, maxCostKey)
	if requests != math.Trunc(requests) || requests > math.MaxInt32 {
		l.ok(errorAt(root.Member(maxRequestsKey).Line, "%s takes a whole number", maxRequestsKey))
	}
	for _, key := range []string{maxRequestsKey, maxCostKey} {
		if m := root.Member(key); m != nil && l.number(root, key) == 0 {
			l.ok(errorAt(m.Line, "%s must be above 0; leave it out for no limit", key))
		}
	}
	l.MaxRequests, l.MaxCost = cmp.Or(l.MaxRequests, int(requests)), cmp.Or(l.MaxCost, cost)
	l.out = l.pathOf(root, outKey, "the folder to build in")
	l.loadRelease(root)
	l.report, _ = section(l, root, reportKey, report.Declare)
	if _, err := score.NewReader(l.report.Score); err != nil { // the subset
		l.ok(errorAt(root.Member(reportKey).Line, "%s", err))
	}

	models, entries := l.models(root), l.entries(root)
	if l.release != nil {
		l.ok(l.plan(models, entries))
		l.checkGroupings(root)
	}
	return errors.Join(l.problems...)
}

// checkGroupings finds a misspelt column now, and not when every request is paid for.
func (l *loader) checkGroupings(root *yamlfile.Node) {
	var kinds []string
	for _, task := range l.release.Tasks() {
		kinds = append(kinds, task.Breakdowns...)
		for _, metric := range task.Metrics {
			kinds = append(kinds, metric.By)
		}
	}
	kinds = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(kinds))), func(kind string) bool {
		return kind == ""
	})
	for _, by := range l.report.By {
		if !slices.Contains(kinds, by) {
			l.ok(errorAt(root.Member(reportKey).Line, "no task has the grouping %q; the groupings are: %s",
				by, strings.Join(kinds, ", ")))
		}
	}
}

func (l *loader) loadRelease(root *yamlfile.Node) {
	path := l.pathOf(root, releaseKey, "the benchmark's folder or file")
	config, ok := section(l, root, buildKey, func(s *option.Set, c *buildConfig) {
		declareBuild(s, c)
		c.build.Out, c.build.Progress = l.out, l.Progress
	})
	if !ok || path == "" {
		return
	}
	rel, err := load.Release(path, config.reading, l.Progress)
	if err == nil && len(rel.Tasks()) == 0 {
		err = fmt.Errorf("%s has clips but no questions to ask", path)
	}
	if err == nil {
		err = rel.CheckAnswers()
	}
	if err != nil {
		l.ok(errorAt(root.Member(releaseKey).Line, "%s", err))
		return
	}
	l.release, l.build = rel, config.build
}

func (l *loader) pathOf(root *yamlfile.Node, key, what string) string {
	m := root.Member(key)
	switch {
	case m == nil:
		l.ok(errorAt(0, "the key %s is missing: name %s", key, what))
	case m.Value.Kind != yamlfile.Scalar || m.Value.Text == "":
		l.ok(errorAt(m.Line, "%s takes one path: %s", key, what))
	case key == outKey && output.Local(m.Value.Text) != nil:
		l.ok(errorAt(m.Line, "%s", output.Local(m.Value.Text)))
	default:
		return pathFrom(l.dir, m.Value.Text)
	}
	return ""
}

// number is 0 for a key that is not there.
func (l *loader) number(n *yamlfile.Node, key string) float64 {
	m := n.Member(key)
	if m == nil {
		return 0
	}
	value, err := strconv.ParseFloat(m.Value.Text, 64)
	if m.Value.Kind != yamlfile.Scalar || err != nil || !(value >= 0 && value <= math.MaxFloat64) {
		l.ok(errorAt(m.Line, "%s takes a number from 0, such as 2.5", key))
		return 1
	}
	return value
}

// section gives the options of a command that a study runs once.
func section[T any](l *loader, root *yamlfile.Node, key string, declare func(*option.Set, *T)) (value T, ok bool) {
	combinations, line := [][]keyValue{nil}, 0
	if m := root.Member(key); m != nil && m.Value.Kind != yamlfile.Null {
		var err error
		if combinations, err = expand(m.Value, declared(declare), l.dir); !l.ok(err) {
			return value, false
		}
		if line = m.Line; len(combinations) > 1 {
			return value, l.ok(errorAt(line, "a study has one %s, so only a key that can be repeated takes a list", key))
		}
	}
	value, err := resolve(declare, combinations[0], line)
	return value, l.ok(err)
}
