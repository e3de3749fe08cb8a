// Package merge makes one release of several people's ratings, or of drafts alone.
package merge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/validate"
)

// Options say how to merge, and where to.
type Options struct {
	Out  string
	Rule Rule
	Name string // the benchmark's, in place of the drafts'
	// Build is the folder that stories' pictures are taken from, in place of the one that was labelled.
	Build string
}

// A Result is what a merge made, and what it left open.
type Result struct {
	*Summary
	Disputes []Dispute `json:"disputes"`
	// LeftOut has all else that the files hold and the release lacks, except single rejected labels.
	LeftOut []Omission `json:"left_out"`
	Notes   []string   `json:"notes,omitempty"`
	// Written is false where no label was left for a release.
	Written bool `json:"written"`

	rejected map[string]bool // by clip
}

// Write writes the release, without the labels that are in dispute. Where no label is left, it
// removes the folder's earlier release.
func (in *Input) Write(ctx context.Context, opts Options) (*Result, error) {
	if err := cmp.Or(opts.Rule.Check(), output.Local(opts.Out)); err != nil {
		return nil, err
	}
	folder := label.Folder{Dir: opts.Out, Build: in.build, Summary: SummaryFile, Known: in.known}
	buildErr := in.buildErr
	if opts.Build != "" {
		if folder.Build, buildErr = manifest.Open(opts.Build); buildErr != nil {
			return nil, option.Errorf("%s: %w", option.Name("build"), buildErr)
		}
	}
	replaces, err := in.checkOut(folder)
	if err != nil {
		return nil, err
	}
	set, result := in.merge(opts.Rule)
	if result.Written = len(set.Clips) > 0; !result.Written && !replaces {
		return result, nil
	}
	summary, err := json.MarshalIndent(result.Summary, "", "  ")
	if err != nil {
		return nil, err
	}
	set.Name = cmp.Or(opts.Name, set.Name)
	summary = append(summary, '\n')
	folder.SummaryText, folder.Rejected = summary, result.rejected
	notes, err := set.Release(ctx, folder)
	switch {
	case errors.Is(err, label.ErrNoBuild):
		return nil, option.Errorf("%w; if it has moved, give it with %s: %w", err, option.Name("build"), buildErr)
	case err != nil:
		return nil, err
	case result.Written:
		notes = append(notes, validationNotes(opts.Out)...)
	default:
		notes = append(notes, fmt.Sprintf("no label is left, so the earlier release in %s is removed", opts.Out))
	}
	// Only a folder that held a release has such files. They are not merge's to change.
	for _, name := range set.Kind.DerivedFiles(opts.Out) {
		notes = append(notes, fmt.Sprintf("%s was made from the earlier release, and may hold labels left out since; "+
			"run 'benchcut candidates' again with %s, or remove it", filepath.Join(opts.Out, name),
			option.Name("force")))
	}
	result.Notes = append(result.Notes, notes...)
	return result, nil
}

// checkOut keeps a merge out of any folder but an empty one, or one with a merge of the same pipeline.
func (in *Input) checkOut(folder label.Folder) (replaces bool, err error) {
	entries, _ := os.ReadDir(folder.Dir)  // a folder that cannot be read fails when it is written
	earlier, _ := ReadSummary(folder.Dir) // one that is damaged is as good as none
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.Name() == output.LedgerName })
	switch {
	case len(entries) == 0:
		return false, nil
	case earlier != nil && earlier.Pipeline == in.Header.Kind, earlier == nil && folder.HoldsRelease():
		return true, nil
	}
	return false, option.Errorf("%s is not empty, and holds no earlier merge of %s labels; give %s a new folder",
		folder.Dir, in.Header.Kind, option.Out)
}

// validationNotes reports what validate finds in the folder as it now is, with whatever files were
// made from an earlier merge.
func validationNotes(dir string) []string {
	rel, err := benchmarks.Open(dir, release.Options{})
	if err != nil {
		return []string{err.Error()}
	}
	findings := validate.Release(rel).Findings
	if len(findings) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("'benchcut validate' reports %s in the release, such as %s",
		plural.Count(len(findings), "finding"), findings[0])}
}

func (in *Input) merge(rule Rule) (*label.Set, *Result) {
	set, figures := &label.Set{Header: in.Header}, newTally(in, rule)
	result := &Result{Disputes: []Dispute{}, LeftOut: []Omission{}, rejected: map[string]bool{}}
	unfinished, underRated := 0, 0
	for _, id := range in.Clips() {
		o := in.Decide(id, rule)
		if o.Raters > 0 && o.Raters < in.ratersPerClip() {
			underRated++
		}
		figures.addRatings(o)
		result.Notes = append(result.Notes, slices.Concat(o.supersededNotes(), o.overruledCorrections())...)
		result.LeftOut = append(result.LeftOut, o.onOtherDrafts...)
		if o.Sheet[label.WholeClip].Rejected {
			figures.ClipsRejected++
			result.rejected[id] = true
			figures.Adjudicated += min(1, len(o.rulings[label.WholeClip]))
			result.LeftOut = append(result.LeftOut, Omission{Clip: id, Why: o.whyRejected()})
			continue
		}
		for _, answers := range o.unfinished {
			unfinished += len(answers)
		}
		figures.Adjudicated += len(o.rulings)
		result.Disputes = append(result.Disputes, o.disputes()...)
		if slices.Contains(o.Disputed, label.WholeClip) {
			continue
		}
		sheet, omissions := o.releasable(in.drafted[id])
		result.LeftOut = append(result.LeftOut, omissions...)
		figures.addDrafts(o, sheet)
		provenance := map[label.Key]label.Provenance{}
		for key := range sheet {
			if sheet.Keeps(key) {
				provenance[key] = o.provenance(key)
			}
		}
		if clip := o.Draft.Assemble(sheet, provenance); !clip.Empty() {
			set.Clips = append(set.Clips, clip)
			figures.addReleased(provenance)
			if why := o.whyRejected(); why != "" {
				result.Notes = append(result.Notes,
					release.Printable(fmt.Sprintf("%s is released, though not everyone kept it (%s)", id, why)))
			}
		} else if len(o.Disputed) == 0 {
			figures.ClipsEmpty++
			result.LeftOut = append(result.LeftOut, Omission{Clip: id, Why: o.whyEmpty()})
		}
	}
	result.Summary = figures.finish()
	result.Clips, result.Disputed = len(set.Clips), len(result.Disputes)
	if unfinished > 0 {
		result.Notes = append(result.Notes,
			fmt.Sprintf("left out %s that the annotation page shows as unfinished", plural.Count(unfinished, "answer")))
	}
	if underRated > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("fewer than %d raters have worked on %s",
			in.ratersPerClip(), plural.Count(underRated, "clip")))
	}
	return set, result
}

// ratersPerClip is how many raters each clip was meant to get.
func (in *Input) ratersPerClip() int {
	if len(in.Raters) == 0 {
		return 0
	}
	return cmp.Or(in.Raters[0].Plan.PerClip, len(in.Raters))
}

// Print writes the summary, the omissions and the disputes for a person.
func (r *Result) Print(w io.Writer) error {
	_, err := io.WriteString(w, r.String()+listing("Left out", r.LeftOut)+listing("In dispute", r.Disputes))
	return err
}

func listing[T fmt.Stringer](title string, entries []T) string {
	if len(entries) == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\n%s:\n", title)
	for _, entry := range entries {
		fmt.Fprintf(&text, "  %s\n", entry)
	}
	return text.String()
}
