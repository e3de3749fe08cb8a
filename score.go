package benchcut

import (
	"context"
	"encoding/json"
	"io"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// ScoreOptions say how to score. The zero value scores every item by the benchmark's own metrics.
type ScoreOptions struct {
	// Release grades the replies. Without it, Build's own release does, or else that of the build
	// which a file was asked of. A file that has none at hand is graded by the gold in its lines.
	Release *release.Release
	Build   *BuildFolder

	Gold     string // a pack's gold.jsonl, where the files are a batch's results
	Subset   string // a file that lists the only items to score
	Seed     uint64 // has no effect, since no interval is drawn at random
	Reparse  bool   // read the raw replies again, instead of trusting each line's pred
	Circular bool   // refuse a run that was not asked under every rotation of its options
	// Judge, if it names a model, is asked about the open answers on which it has no stored verdict.
	Judge JudgeOptions
}

// Scores are those of all runs in some files.
type Scores struct {
	Runs     []RunScores
	Warnings []string

	result *score.Result
}

// RunScores are one model's on one task, under one set of conditions.
type RunScores struct {
	File, Benchmark, Task, Setting, Model string
	Variations                            []string // such as "no-video"

	Items    int            // that were scored
	Unparsed int            // of those; they count as wrong
	LeftOut  map[string]int // the task's other items, by reason; nil where the file does not tell

	Figures []Figure // the headline first
	Groups  map[release.Group][]Figure
}

// A Figure is one metric over some items, in percent.
type Figure struct {
	Metric string
	N      int // the items, or for consistency the complete groups
	// Each of these is nil where there is none: no item, one clip only, or an open answer's chance.
	Value        *float64
	Interval     *[2]float64 // 95%
	Chance       *float64
	BestConstant *float64
}

// Score scores predictions files: those of Evaluate, or of a benchmark's own toolkit.
func Score(ctx context.Context, files []string, opts ScoreOptions) (*Scores, error) {
	options := score.Options{
		Release: opts.Release, Build: opts.Build, Gold: opts.Gold, Reparse: opts.Reparse, Circular: opts.Circular,
		Recognize: benchmarks.Recognize,
	}
	var err error
	if opts.Subset != "" {
		if options.Subset, err = score.ReadSubset(opts.Subset); err != nil {
			return nil, err
		}
	}
	if j := opts.Judge; j.Model != "" {
		if options.Judge, err = judge.New(j.Model,
			chat.Environment{BaseURL: j.BaseURL, KeyName: j.APIKeyEnv}); err != nil {
			return nil, err
		}
		options.Judge.Progress = j.Progress
	}
	result, err := score.Files(ctx, files, options)
	if err != nil {
		return nil, err
	}
	scores := &Scores{Warnings: result.Warnings, result: result}
	for _, report := range result.Reports {
		scores.Runs = append(scores.Runs, runScoresOf(report))
	}
	return scores, nil
}

func runScoresOf(r *score.Report) RunScores {
	run := RunScores{
		File: r.File, Benchmark: r.Benchmark, Task: r.Task, Setting: r.Setting, Model: r.Model,
		Variations: r.Variations(),
		Items:      r.Items, Unparsed: r.Unparsed, Figures: figuresOf(r.Figures), Groups: map[release.Group][]Figure{},
	}
	if r.Coverage != nil {
		run.LeftOut = r.Coverage.LeftOut
	}
	for _, b := range r.Breakdowns {
		run.Groups[b.Group] = figuresOf(b.Figures)
	}
	return run
}

func figuresOf(from []score.Figure) []Figure {
	figures := make([]Figure, len(from))
	for i, f := range from {
		figures[i] = Figure{
			Metric: f.Key, N: f.N,
			Value: rounded(f.Value), Chance: rounded(f.Chance), BestConstant: rounded(f.BestConstant),
		}
		if f.Interval != nil {
			figures[i].Interval = &[2]float64{f.Interval[0].Round(2), f.Interval[1].Round(2)}
		}
	}
	return figures
}

func rounded(p *stat.Percent) *float64 {
	if p == nil {
		return nil
	}
	return new(p.Round(2))
}

// Print writes the scores, and the comparisons between runs, as `benchcut score` does.
func (s *Scores) Print(w io.Writer) error { return s.result.Print(w) }

// MarshalJSON gives the JSON of `benchcut score`, which has all that Print shows.
func (s *Scores) MarshalJSON() ([]byte, error) { return json.Marshal(s.result) }

// Submit writes the file in which rel's benchmark takes one run's answers to the items whose gold it
// keeps back. It returns how many of those have an answer, and how many there are. With a nil rel, it
// takes the release that the run was graded by.
func (s *Scores) Submit(rel *release.Release, path string) (answered, wanted int, err error) {
	return s.result.Submit(rel, path)
}
