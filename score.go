package benchcut

import (
	"context"
	"encoding/json"
	"io"

	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// ScoreOptions say how to score. The zero value scores every item by the benchmark's own metrics.
type ScoreOptions = score.Options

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
	result, err := score.Files(ctx, files, opts)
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

// Submit writes the file in which rel's benchmark takes one run's answers. It returns how many of
// the questions that such a file is for have an answer, and how many there are. With a nil rel, it
// takes the release that the run was graded by.
func (s *Scores) Submit(rel *release.Release, path string) (answered, wanted int, err error) {
	return s.result.Submit(rel, path)
}
