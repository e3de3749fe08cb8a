// Package candidates writes the Task 2 and 3 files of a release in PIVOTSBench's format, from its
// Task 1 records.
package candidates

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/audit"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/pivots"
	"github.com/benchcut/benchcut/validate"
)

// Options say what to make, and where.
type Options struct {
	pivots.CandidateOptions
	Dir   string
	Force bool // replace files that hold something else
}

// Write makes both files or, if the release at path has errors or a file is in the way, neither.
// It tells w what it wrote and skipped.
func Write(w io.Writer, path string, opts Options) error {
	if err := output.Local(opts.Dir); err != nil {
		return err
	}
	if info, err := os.Stat(opts.Dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; give %s the folder to write the two tasks' files into", opts.Dir, option.Out)
	}
	scores, err := pivots.ReadScores(path)
	if err != nil {
		return err
	}
	if report := validate.Release(scores); report.Errors > 0 {
		return refusal(report)
	}
	files, err := pivots.Candidates(scores, opts.CandidateOptions)
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := checkFree(filepath.Join(opts.Dir, file.Name), file.Data); err != nil && !opts.Force {
			return err
		}
	}
	for _, file := range files {
		target := filepath.Join(opts.Dir, file.Name)
		if err := replace(w, target, file.Data); err != nil {
			return err
		}
		shortcut, err := shortcut(file, opts.Balanced)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(w, summary(target, file)+shortcut); err != nil {
			return err
		}
	}
	return nil
}

// The options that messages name.
const (
	forceOption    option.Name = "force"
	balancedOption option.Name = "balanced"
)

// shortcuts describes those of audit's checks that the paper's rules leave open.
var shortcuts = map[string]string{
	"middle-time":    "always picking the middle time",
	"commonest-cues": "always picking the commonest cues",
}

// shortcut says what a model that ignores the video would score on a task's items.
func shortcut(file pivots.TaskFile, balanced bool) (line string, err error) {
	if file.Items == 0 {
		return "", nil
	}
	report, err := audit.Run(context.Background(), file.Release, audit.Options{})
	if err != nil {
		return "", err
	}
	for _, check := range report.Checks {
		if words := shortcuts[check.Name]; words != "" {
			line += fmt.Sprintf("        %s scores %.1f%%, and chance %.1f%%", words, check.Score, check.Chance)
			if check.Flagged && !balanced {
				line += fmt.Sprintf("; %s removes that shortcut", balancedOption)
			}
			line += "\n"
		}
	}
	return line, nil
}

func refusal(report *validate.Report) error {
	const mostShown = 10
	errs := slices.DeleteFunc(report.Findings, func(f release.Finding) bool { return f.Severity != release.Error })
	text := "nothing was written, because the Task 1 records have errors; fix them first"
	for _, f := range errs[:min(len(errs), mostShown)] {
		text += "\n  " + f.String()
	}
	if len(errs) > mostShown {
		text += fmt.Sprintf("\n  and %d more; 'benchcut validate' lists them", len(errs)-mostShown)
	}
	return errors.New(text)
}

// replace keeps a copy of a file that is not as this command wrote it.
func replace(w io.Writer, path string, data []byte) error {
	kind := output.Kind{Name: "file of items", Log: w}
	err := kind.WriteBytes(path, data)
	if _, refused := errors.AsType[*output.Refusal](err); !refused {
		return err
	}
	if err := kind.Keep(path); err != nil {
		return err
	}
	return kind.WriteBytes(path, data)
}

// checkFree fails where writing data to path would lose something. It is stricter than an
// output.Kind, since even unedited items may be those that models have already answered.
func checkFree(path string, data []byte) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if info.Mode().IsRegular() && info.Size() == int64(len(data)) {
		if old, err := os.ReadFile(path); err != nil || bytes.Equal(old, data) {
			return err
		}
	}
	return fmt.Errorf("%s holds other items, so nothing was written; give %s to replace it, or another folder to %s",
		path, forceOption, option.Out)
}

func summary(path string, file pivots.TaskFile) string {
	skipped := 0
	var reasons strings.Builder
	commonestFirst := func(a, b string) int {
		return cmp.Or(len(file.Skipped[b])-len(file.Skipped[a]), cmp.Compare(a, b))
	}
	for _, reason := range slices.SortedFunc(maps.Keys(file.Skipped), commonestFirst) {
		places := file.Skipped[reason]
		skipped += len(places)
		fmt.Fprintf(&reasons, "%7d skipped: %s (first at %s)\n", len(places), reason, places[0])
	}
	return fmt.Sprintf("%s: items for %d of %d scores\n%s", path, file.Items, file.Items+skipped, &reasons)
}
