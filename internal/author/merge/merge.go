// Package merge makes one release of several people's ratings, or of drafts alone.
package merge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/validate"
)

// RuleOption is the option that chooses the Rule.
const RuleOption option.Name = "rule"

// Check refuses a rule that there is not.
func (r Rule) Check() error {
	if r != Majority && r != Median {
		return option.Errorf("%s is %q, expected %s or %s", RuleOption, string(r), Majority, Median)
	}
	return nil
}

// Options say how to merge, and where to.
type Options struct {
	Out  string
	Rule Rule
	Name string // the benchmark's, in place of the drafts'
}

// A Result is what a merge made, and what it left open.
type Result struct {
	*Summary
	Disputes []Dispute `json:"disputes"`
	Notes    []string  `json:"notes,omitempty"`
	// Written is false where no label was left for a release.
	Written bool `json:"written"`
}

// Write writes the release, without the labels that are in dispute.
func (in *Input) Write(ctx context.Context, opts Options) (*Result, error) {
	if err := cmp.Or(opts.Rule.Check(), in.checkOut(opts.Out)); err != nil {
		return nil, err
	}
	set, result := in.merge(opts.Rule)
	if len(set.Clips) == 0 {
		return result, nil
	}
	set.Name = cmp.Or(opts.Name, set.Name)
	notes, err := set.WriteRelease(ctx, opts.Out)
	if err != nil {
		return nil, err
	}
	result.Notes, result.Written = slices.Concat(result.Notes, notes, validationNotes(opts.Out)), true
	summary, err := json.MarshalIndent(result.Summary, "", "  ")
	if err != nil {
		return nil, err
	}
	return result, atomicfile.WriteBytes(filepath.Join(opts.Out, SummaryFile), append(summary, '\n'))
}

// checkOut keeps a merge from writing over anything but a merge of the same pipeline.
func (in *Input) checkOut(dir string) error {
	entries, _ := os.ReadDir(dir)  // a folder that cannot be read fails when it is written
	earlier, _ := ReadSummary(dir) // one that is damaged is as good as none
	if len(entries) > 0 && (earlier == nil || earlier.Pipeline != in.Header.Kind) {
		return option.Errorf("%s has files, and they are no earlier merge of %s labels; give %s a new folder",
			dir, in.Header.Kind, option.Out)
	}
	return nil
}

// validationNotes tells of what validate finds in the folder as it now is, with whatever files were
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
	return []string{fmt.Sprintf("'benchcut validate' has %s in the release, such as %s",
		plural.Count(len(findings), "finding"), findings[0])}
}

func (in *Input) merge(rule Rule) (*label.Set, *Result) {
	set, result, figures := &label.Set{Header: in.Header}, &Result{Disputes: []Dispute{}}, newTally(in, rule)
	unfinished, understaffed := 0, 0
	for _, id := range in.Clips() {
		o := in.Decide(id, rule)
		unfinished += o.Unfinished
		if o.Raters > 0 && o.Raters < in.ratersPerClip() {
			understaffed++
		}
		if o.Sheet[rating.WholeClip].Rejected {
			figures.ClipsRejected++
			continue
		}
		result.Disputes = append(result.Disputes, o.disputes()...)
		provenance := o.provenance()
		clip := o.Draft.Assemble(o.Sheet, provenance)
		released := !clip.Empty() && !slices.Contains(o.Disputed, rating.WholeClip)
		if released {
			set.Clips = append(set.Clips, clip)
		}
		maps.DeleteFunc(provenance, func(key rating.Key, _ label.Provenance) bool {
			return !released || !o.Sheet.Stands(key)
		})
		figures.add(o, provenance)
	}
	result.Summary = figures.finish()
	result.Clips, result.Disputed = len(set.Clips), len(result.Disputes)
	if unfinished > 0 {
		result.Notes = append(result.Notes,
			fmt.Sprintf("left out %s that the annotation page shows as unfinished", plural.Count(unfinished, "answer")))
	}
	if understaffed > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("fewer than %d raters have worked on %s",
			in.ratersPerClip(), plural.Count(understaffed, "clip")))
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

// Print writes the summary and the disputes for a person.
func (r *Result) Print(w io.Writer) error {
	text := r.String()
	if len(r.Disputes) > 0 {
		text += "\nIn dispute:\n"
	}
	lines := make([]string, len(r.Disputes))
	for i, dispute := range r.Disputes {
		lines[i] = fmt.Sprintf("  %s\n", dispute)
	}
	_, err := io.WriteString(w, text+strings.Join(lines, ""))
	return err
}
