// Package verify checks a build against its own lock, and against the lock of another build.
package verify

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/build/schedule"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/media"
)

// Options are those that the root package publishes.
type Options struct {
	Against  string // the authors' lock, or their build, or empty
	Quick    bool   // decode no clip to look for damage
	Progress io.Writer
}

// A verifier is one run.
type verifier struct {
	out           string
	ours, authors *manifest.Lock // the authors' may be nil
	ffmpeg        *media.FFmpeg  // nil where clips are not decoded
	sources       *state.Sources
}

// Run checks the build in out. It leaves the next build a note of the clips with bad files.
func Run(ctx context.Context, out string, opts Options) (*Report, error) {
	against, log := opts.Against, cmp.Or(opts.Progress, io.Discard)
	ours, err := manifest.ReadBuildLock(out)
	if err != nil {
		return nil, err
	}
	report := &Report{
		Passed: true, Counts: map[Verdict]int{}, Unchecked: []Unchecked{}, against: ownLock,
	}
	var authors *manifest.Lock
	if against != "" {
		if info, err := os.Stat(against); err == nil && info.IsDir() {
			against = filepath.Join(against, manifest.LockName)
		}
		if authors, err = readAuthors(against); err != nil {
			return nil, err
		}
		report.against = against
	}
	ids := report.plan(ours, authors)
	v := &verifier{out: out, ours: ours, authors: authors, sources: state.SourcesOf(out)}
	v.sources.Distrust = true
	v.sources.Announce(ctx, ours.Clips)
	if !opts.Quick {
		if v.ffmpeg, err = media.Find(); err != nil {
			fmt.Fprintf(log, "Clips are not decoded to look for damage, because %v.\n", err)
		}
	}

	report.Clips = make([]Clip, len(ids))
	meter := progress.New(log, "clips", len(ids))
	err = schedule.Each(ctx, len(ids), runtime.GOMAXPROCS(0), func(ctx context.Context, i int) (err error) {
		defer meter.Step("")
		report.Clips[i], err = v.verifyClip(ctx, ids[i])
		report.Clips[i].ID = ids[i]
		return err
	})
	meter.Close()
	if err != nil {
		return nil, err
	}
	report.conclude(out, log)
	report.advise(authors, log)
	return report, nil
}

func readAuthors(path string) (*manifest.Lock, error) {
	authors, err := manifest.ReadLock(path)
	isBuilt := func(e manifest.Entry) bool { return e.Status == manifest.OK }
	if err == nil && !slices.ContainsFunc(authors.Clips, isBuilt) {
		err = fmt.Errorf("%s has no built clip, so there is nothing to verify against", path)
	}
	return authors, err
}

// plan returns the ids of the clips that the lock in question says were built, and lists the others.
func (r *Report) plan(ours, authors *manifest.Lock) []string {
	var ids []string
	for _, entry := range cmp.Or(authors, ours).Clips {
		if entry.Status == manifest.OK {
			ids = append(ids, entry.ID)
		} else {
			r.Unchecked = append(r.Unchecked, Unchecked{entry.ID, notBuilt(&entry)})
		}
	}
	for _, entry := range ours.Clips {
		if authors != nil && authors.Clip(entry.ID) == nil {
			r.Unchecked = append(r.Unchecked, Unchecked{entry.ID, "not in the authors' lock"})
		}
	}
	slices.SortFunc(r.Unchecked, func(a, b Unchecked) int { return strings.Compare(a.ID, b.ID) })
	return ids
}

func notBuilt(entry *manifest.Entry) string {
	return strings.TrimSuffix(fmt.Sprintf("not built (%s): %s", entry.Status, manifest.Respell(entry.Reason)), ": ")
}

func (v *verifier) verifyClip(ctx context.Context, id string) (Clip, error) {
	entry := v.ours.Clip(id)
	switch {
	case entry == nil:
		return Clip{Verdict: Missing, Reason: "not in this build"}, nil
	case entry.Status != manifest.OK:
		return Clip{Verdict: Missing, Reason: notBuilt(entry)}, nil
	}
	clip, err := v.checkOwn(ctx, entry)
	if err != nil || !clip.passes() || v.authors == nil {
		return clip, err
	}
	compared, err := v.compare(ctx, entry, v.authors.Clip(id))
	compared.Source, compared.Reason = clip.Source, joinReasons(compared.Reason, clip.Reason)
	return compared, err
}

func (r *Report) conclude(out string, log io.Writer) {
	var redo, changed []string
	for _, verdict := range verdicts {
		r.Counts[verdict] = 0
	}
	for _, clip := range r.Clips {
		r.Counts[clip.Verdict]++
		r.Passed = r.Passed && clip.passes()
		if len(clip.Files) > 0 {
			redo = append(redo, clip.ID)
		}
		if clip.Source == fileAltered {
			changed = append(changed, clip.ID)
		}
	}
	if len(changed) > 0 {
		if err := state.NoteChangedSources(out, changed); err != nil {
			const format = "The changed sources could not be noted (%v); give them a new modification time, " +
				"or other commands may take them for the old ones.\n"
			fmt.Fprintf(log, format, err)
		}
	}
	if len(redo) > 0 {
		// A build that cannot be written to can still be verified.
		if err := state.NoteDamage(out, redo); err != nil {
			const format = "The bad files could not be noted (%v); delete them, and the next build makes them again.\n"
			fmt.Fprintf(log, format, err)
		} else {
			fmt.Fprintf(log, "Run the same 'benchcut build' again to redo the bad files of %s.\n",
				plural.Count(len(redo), "clip"))
		}
	}
}

func (r *Report) advise(authors *manifest.Lock, log io.Writer) {
	canBeSought := func(c Clip) bool {
		return (c.Verdict == Shifted || c.Verdict == Different) && !authors.Clip(c.ID).OnlyInPlace()
	}
	if slices.ContainsFunc(r.Clips, canBeSought) {
		fmt.Fprintf(log, "'benchcut build %s %s' looks for the authors' clips around the stated spans.\n",
			option.Name("match"), r.against)
	}
}
