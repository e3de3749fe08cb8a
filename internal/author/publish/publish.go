// Package publish writes the folder that an author uploads: a release that others can build from,
// with what they need to check, load and cite it.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/author/audit"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/author/stats"
	"github.com/benchcut/benchcut/internal/format/hubcache"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/validate"
)

const (
	footageDir = "videos"

	optionWithhold option.Name = "withhold-gold"
	optionReveal   option.Name = "reveal-gold"
	optionFootage  option.Name = "with-footage"
)

// Options say what to publish, and where.
type Options struct {
	Dir   string
	Build *manifest.Build
	About string // the author's file; empty means AboutName in the release's folder
	// WithholdGold names the splits whose answers stay with the author.
	WithholdGold []string
	// RevealGold names the splits whose answers Dir withholds, and is now to have.
	RevealGold []string
	// WithFootage includes the clips, and their captions, that come from the author's own files.
	WithFootage bool
}

// A Summary says what was written.
type Summary struct {
	Dir          string
	Files        int
	Clips, Items int
	Notes        []string
}

// A publication is the folder that is being written, and what its card says.
type publication struct {
	Options
	*stage
	about   *about
	release *release.Release // as read back from the folder
	// needsKind says that the folder's format cannot be detected, so users must name it.
	needsKind bool
	built     map[string]*manifest.Entry
	tasks     []release.Task // the author's, which have the metrics over groups that are withheld
	footage   int            // clips included
	tables    []table
	notices   []string // the names of the licence, attribution and changelog
	secrets   secrets

	stats      *stats.Stats
	audit      *audit.Report
	provenance []release.Count
	edited     []string       // the files that have changed since merge wrote them
	labelling  *merge.Summary // nil unless merge wrote the release
	notes      []string
}

// Write publishes a release, or else changes nothing in opts.Dir.
func Write(ctx context.Context, rel *release.Release, opts Options) (*Summary, error) {
	if err := checkTarget(opts.Dir); err != nil {
		return nil, err
	}
	removeStaleStages(opts.Dir)
	p := &publication{Options: opts, secrets: secretsOf(rel.Root, opts.Build.Dir)}
	if opts.About == "" && hubcache.InSnapshot(rel.Root) && !records.In(rel.Root, AboutName).Exists() {
		return nil, option.Errorf("the release has no %s, and none is written into Hugging Face's cache; "+
			"name a file for it with %s", AboutName, option.Name("about"))
	}
	var err error
	p.about, err = readAbout(cmp.Or(opts.About, filepath.Join(rel.Root, AboutName)))
	if err := errors.Join(checkValid(rel), err); err != nil {
		return nil, err
	}
	rel = new(*rel)
	benchmarks.Rename(rel, string(p.about.Name))
	p.tasks = rel.Tasks()
	if err := p.checkFootage(rel); err != nil {
		return nil, err
	}
	if p.built, err = opts.Build.EntriesOf(rel); err != nil {
		return nil, option.Errorf("%s: %w", option.Name("build"), err)
	}
	if p.stage, err = newStage(opts.Dir); err != nil {
		return nil, err
	}
	defer p.discard()

	for _, step := range []func(*release.Release) error{p.writeAnnotations, p.checkPrivateRecords, p.writeNotices} {
		if err := step(rel); err != nil {
			return nil, err
		}
	}
	if err := p.checkRevealsNothing(); err != nil {
		return nil, err
	}
	if err := p.measure(ctx, rel); err != nil {
		return nil, err
	}
	for _, step := range []func() error{
		p.writeLock, p.writeSchemas, p.writePrompts, p.writeFootage, p.writeTables, p.writeLabelling,
		p.writeDocuments, p.checkPrivateFiles, ctx.Err,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if err := p.checkReadsBack(); err != nil {
		return nil, err
	}
	withheld := withheldIn(p.target)
	kept, gone, err := p.commit()
	if err == nil {
		err = p.recordWithheld(withheld)
	}
	if err != nil {
		return nil, err
	}
	if len(gone) > 0 {
		p.note("Removed %s that the earlier publication had: %s.", plural.Count(len(gone), "file"), listOf(gone))
	}
	if kept != "" {
		p.note("%s had files that were edited or came from another publication. They were moved to %s.", opts.Dir, kept)
	}
	return &Summary{Dir: opts.Dir, Files: len(p.sums), Clips: len(p.release.Clips), Items: p.stats.Items, Notes: p.notes}, nil
}

func checkValid(rel *release.Release) error {
	report := validate.Release(rel)
	for _, f := range report.Findings {
		if f.Severity == release.Error {
			return fmt.Errorf("nothing was published: `benchcut validate` finds %s; the first is %s",
				plural.Count(report.Errors, "error"), f)
		}
	}
	return nil
}

func (p *publication) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

// measure works on the published release, so that no figure reveals a withheld answer.
func (p *publication) measure(ctx context.Context, rel *release.Release) (err error) {
	if p.labelling, err = merge.ReadSummary(rel.Root); err != nil {
		return err
	}
	for _, file := range rel.Files {
		if label.IsEdited(file.Path) {
			p.edited = append(p.edited, file.Name)
		}
	}
	if len(p.edited) > 0 {
		p.note("These files were edited after the merge, and the dataset card says so: %s.", listOf(p.edited))
	}
	p.stats, p.provenance = stats.Of(p.release), countProvenance(p.release)
	if p.audit, err = audit.Run(ctx, p.release, audit.Options{Build: p.Build}); err != nil {
		return err
	}
	if p.audit.Flagged > 0 {
		p.note("The audit flags %s, and the dataset card says so.", plural.Count(p.audit.Flagged, "check"))
	}
	if !*p.about.Synthetic && hasModelDrafts(p.provenance) {
		return errors.New("nothing was published: " + AboutName + " says synthetic_data: false, " +
			"but a model drafted labels of this release; set it to true")
	}
	return nil
}

// Print writes the summary for the author.
func (s *Summary) Print(w io.Writer) {
	for _, note := range s.Notes {
		fmt.Fprintln(w, release.Printable(note))
	}
	fmt.Fprintf(w, "%s holds %s for %s and %s. Nothing was uploaded.\n",
		s.Dir, plural.Count(s.Files, "file"), plural.Count(s.Clips, "clip"), plural.Count(s.Items, "item"))
}
