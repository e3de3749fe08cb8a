// Package audit looks for shortcuts: ways to answer a benchmark's questions without doing what it
// means to measure.
package audit

import (
	"context"
	"slices"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// Options add what a release alone cannot show.
type Options struct {
	Split       string          // audit the items of this split alone; empty means all
	Build       *manifest.Build // for the checks of transcripts and footage; may be nil
	Predictions []*score.Run    // graded by the release
}

// A Report is what every check found.
type Report struct {
	Benchmark string   `json:"benchmark"`
	Title     string   `json:"title"`
	Items     int      `json:"items"` // those with a gold answer
	Flagged   int      `json:"flagged"`
	Unsolved  int      `json:"items_that_no_shortcut_solves"`
	Checks    []*Check `json:"checks"`
	// Notes say what could not be checked.
	Notes []string `json:"notes,omitempty"`

	tasks []*task
}

// A Check is one shortcut or fault, tried on one task. Its figures are percentages.
type Check struct {
	Name string `json:"name"`
	Task string `json:"task"`
	Run  string `json:"run,omitempty"` // the predictions that it is about
	Figure
	Flagged bool   `json:"flagged"`
	Message string `json:"message"`
	Advice  string `json:"advice"`
	// Splits has the figure within each split, where there are several.
	Splits []SplitFigure `json:"splits,omitempty"`
	// Items are those that the shortcut solves, or that have the fault.
	// The checks of videos and footage list clips.
	Items []string `json:"items"`
	Pairs []Pair   `json:"pairs,omitempty"`

	kind   kind
	pValue float64 // of its lead over chance
}

// A Figure is what a shortcut scores on some items.
type Figure struct {
	N        int            `json:"n"`
	Score    stat.Percent   `json:"score"`
	Chance   stat.Percent   `json:"chance"`
	Interval *stat.Interval `json:"interval"` // nil where all is from one clip
}

// A SplitFigure is a Figure within one split.
type SplitFigure struct {
	Split string `json:"split"`
	Figure
}

// A kind says when a check is flagged, and what follows for its items.
type kind int

const (
	shortcut kind = iota // flagged when it beats chance; its items count as solved
	tendency             // flagged when it beats chance; it solves nothing
	fault                // flagged when any item has it
	untested             // never flagged, since chance is not known
)

// Run applies every check that the release and the options allow.
func Run(ctx context.Context, rel *release.Release, opts Options) (*Report, error) {
	tasks, err := readTasks(rel, opts.Split)
	if err != nil {
		return nil, err
	}
	r := &Report{Benchmark: rel.Kind, Title: rel.Title, Checks: []*Check{}, tasks: tasks}
	for _, t := range tasks {
		r.Items += len(t.items)
	}
	if r.Items == 0 {
		r.Notes = append(r.Notes, "The release has no question with a gold answer, so only its clips are checked.")
	}
	var built *builtClips
	if opts.Build != nil {
		if built, err = r.readBuild(rel, opts.Build); err != nil {
			return nil, err
		}
	}
	for _, scored := range opts.Predictions {
		if err := r.addRun(scored); err != nil {
			return nil, option.Errorf("%s %s: %w", option.Name("predictions"), scored.Name, err)
		}
	}
	for _, t := range tasks {
		if built != nil {
			t.takeLengths(built)
		}
		r.add(t.ofOptions(t.guessChecks()...)...)
		r.add(t.ofOptions(t.learnedChecks()...)...)
		r.add(t.commonestChecks()...)
		r.add(t.spanChecks()...)
		r.add(t.repeatedQuestions())
		if built != nil {
			alike, err := t.lookAlikeOptions(ctx, built)
			if err != nil {
				return nil, err
			}
			r.add(t.ofOptions(t.answerInTranscript(built.spoken))[0], alike)
		}
		for _, ru := range t.runs {
			r.add(ru.ablationCheck(), ru.positionBias())
		}
		r.add(t.likelyLabelErrors())
	}
	r.add(sharedVideos(rel), sharedQuestions(rel))
	if built != nil {
		r.add(sameFootage(rel, built.entries))
	}
	r.flag()
	r.Unsolved = len(r.unsolved())
	return r, nil
}

// add leaves out the checks that had nothing to work on, which are nil.
func (r *Report) add(checks ...*Check) {
	r.Checks = append(r.Checks, slices.DeleteFunc(checks, func(c *Check) bool { return c == nil })...)
}
