package study

import (
	"cmp"
	"context"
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
	releaseKey     = "release"
	outKey         = "out"
	buildKey       = "build"
	modelsKey      = "models"
	runsKey        = "runs"
	reportKey      = "report"
	judgePricesKey = "judge-prices"
	priceKey       = "price" // of a model
	tagsKey        = "tags"  // of a model
	forKey         = "for"   // of a run: the names or tags of the only models that it asks

	// These are options of the command too.
	maxRequestsKey = "max-requests"
	maxCostKey     = "max-cost"
)

var topKeys = []string{
	releaseKey, outKey, buildKey, modelsKey, runsKey, reportKey, maxRequestsKey, maxCostKey, judgePricesKey,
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
func loadStudy(ctx context.Context, path string, opts Options) (*study, error) {
	l := &loader{study: &study{Options: opts, path: path}, dir: filepath.Dir(path)}
	root, err := fileFormat.Read(records.Named(path))
	if err != nil {
		return nil, err
	}
	if err := l.load(ctx, root); err != nil {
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

func (l *loader) load(ctx context.Context, root *yamlfile.Node) error {
	if root.Kind != yamlfile.Mapping {
		return errorAt(root.Line, "a study has the keys %s", strings.Join(topKeys, ", "))
	}
	for _, m := range root.Members {
		if !slices.Contains(topKeys, m.Key) {
			l.ok(unknownKey(m, topKeys))
		}
	}
	requests := l.number(root, maxRequestsKey, "a whole number from 1; leave it out for no limit", func(n float64) bool {
		return n >= 1 && n == math.Trunc(n) && n <= math.MaxInt32
	})
	cost := l.number(root, maxCostKey, "a number above 0; leave it out for no limit", func(n float64) bool { return n > 0 })
	l.MaxRequests, l.MaxCost = cmp.Or(l.MaxRequests, int(requests)), cmp.Or(l.MaxCost, cost)
	l.out = l.pathOf(root, outKey, "the folder to build in")
	l.loadRelease(ctx, root)
	l.report, _, _ = section(l, root, reportKey, report.Declare)
	if _, err := score.NewReader(l.report.Score); err != nil { // the subset
		l.ok(errorAt(root.Member(reportKey).Line, "%s", err))
	}

	models, entries := l.models(root), l.entries(root)
	if l.release != nil {
		l.ok(l.plan(models, entries))
		l.checkGroupings(root)
	}
	l.loadJudgePrices(root)
	return errors.Join(l.problems...)
}

// checkGroupings finds a misspelt column now, and not when every request is paid for.
func (l *loader) checkGroupings(root *yamlfile.Node) {
	var kinds []string
	for _, task := range l.release.Tasks() {
		kinds = append(kinds, task.Breakdowns...)
		for _, metric := range task.Metrics {
			kinds = append(kinds, metric.By, metric.Within)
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

func (l *loader) loadRelease(ctx context.Context, root *yamlfile.Node) {
	path := l.pathOf(root, releaseKey, "the benchmark's folder or file")
	config, keys, ok := section(l, root, buildKey, func(s *option.Set, c *buildConfig) {
		declareBuild(s, c)
		c.build.Out, c.build.Progress = l.out, l.Progress
	})
	if !ok || path == "" {
		return
	}
	if l.Offline {
		config.build.Network = nil
	}
	config.reading.Build, config.reading.Offline = l.out, config.build.Network == nil
	rel, err := load.Release(ctx, path, config.reading, l.Progress)
	if err == nil && len(rel.Tasks()) == 0 {
		err = fmt.Errorf("%s has clips but no questions to ask", path)
	}
	if err == nil {
		err = rel.CheckAnswers()
	}
	if err == nil {
		_, err = config.build.Select(rel)
	}
	if err != nil {
		l.ok(blame(err, keys, root.Member(releaseKey).Line))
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
func (l *loader) number(n *yamlfile.Node, key, wanted string, valid func(float64) bool) float64 {
	m := n.Member(key)
	if m == nil {
		return 0
	}
	value, err := strconv.ParseFloat(m.Value.Text, 64)
	if m.Value.Kind != yamlfile.Scalar || err != nil || math.IsInf(value, 0) || !valid(value) {
		l.ok(errorAt(m.Line, "%s takes %s", key, wanted))
		return 1
	}
	return value
}

// section gives the options of a command that a study runs once, and the keys that set them.
func section[T any](
	l *loader, root *yamlfile.Node, key string, declare func(*option.Set, *T),
) (value T, keys []keyValue, ok bool) {
	combinations, line := [][]keyValue{nil}, 0
	if m := root.Member(key); m != nil && m.Value.Kind != yamlfile.Null {
		var err error
		if combinations, err = expand(m.Value, declared(declare), l.dir); !l.ok(err) {
			return value, nil, false
		}
		line = m.Line
	}
	keys = combinations[0]
	if i := slices.IndexFunc(keys, func(k keyValue) bool { return k.hasAlternatives }); i >= 0 {
		return value, nil, l.ok(errorAt(keys[i].line, "%s lists alternatives, but a study has only one %s",
			option.Key(keys[i].key), key))
	}
	value, err := resolve(declare, keys, line)
	return value, keys, l.ok(err)
}
