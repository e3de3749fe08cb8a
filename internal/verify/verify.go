// Package verify holds a build against its own lock, and against the lock of another build.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// Run checks the build in out. against is the authors' lock, or their build, or empty. Clips with
// bad files are marked for the next build to redo. Progress and advice go to log.
func Run(ctx context.Context, out, against string, log io.Writer) (*Report, error) {
	ours, err := manifest.ReadLock(filepath.Join(out, manifest.LockName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s, so it is no build; name the folder that 'benchcut build -o' wrote", out, manifest.LockName)
	} else if err != nil {
		return nil, err
	}
	report := &Report{Passed: true, Counts: map[Verdict]int{}, Unchecked: []Unchecked{}, against: "the build's own lock"}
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

	report.Clips = make([]Clip, len(ids))
	meter := progress.New(log, "clips", len(ids))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, id := range ids {
		group.Go(func() (err error) {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			defer meter.Step("")
			report.Clips[i], err = judge(ctx, out, id, ours, authors)
			return err
		})
	}
	err = group.Wait()
	meter.Close()
	if err != nil {
		return nil, err
	}
	report.conclude(out, log)
	return report, nil
}

func readAuthors(path string) (*manifest.Lock, error) {
	authors, err := manifest.ReadLock(path)
	if err == nil && !slices.ContainsFunc(authors.Clips, func(e manifest.Entry) bool { return e.Status == manifest.OK }) {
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
	return strings.TrimSuffix(fmt.Sprintf("not built (%s): %s", entry.Status, entry.Reason), ": ")
}

func judge(ctx context.Context, out, id string, ours, authors *manifest.Lock) (Clip, error) {
	entry := ours.Clip(id)
	switch {
	case entry == nil:
		return Clip{ID: id, Verdict: Missing, Reason: "not in this build"}, nil
	case entry.Status != manifest.OK:
		return Clip{ID: id, Verdict: Missing, Reason: notBuilt(entry)}, nil
	}
	clip := checkFiles(out, entry)
	if authors == nil || !clip.passes() {
		return clip, nil
	}
	clip, err := compare(ctx, out, entry, authors.Clip(id))
	clip.ID = id
	return clip, err
}

func (r *Report) conclude(out string, log io.Writer) {
	var redo []string
	for _, verdict := range verdicts {
		r.Counts[verdict] = 0
	}
	for _, clip := range r.Clips {
		r.Counts[clip.Verdict]++
		r.Passed = r.Passed && clip.passes()
		if len(clip.Files) > 0 {
			redo = append(redo, clip.ID)
		}
	}
	if len(redo) > 0 {
		// A build that cannot be written to can still be judged.
		if err := manifest.NoteDamage(out, redo); err != nil {
			fmt.Fprintf(log, "The bad files could not be marked (%v); delete them, and 'benchcut build' makes them again.\n", err)
		} else {
			fmt.Fprintf(log, "Run the same 'benchcut build' again to redo the bad files of %s.\n", plural.Count(len(redo), "clip"))
		}
	}
	if r.Counts[Shifted]+r.Counts[Different] > 0 {
		fmt.Fprintf(log, "'benchcut build --match %s' looks for the authors' clips around the stated spans.\n", r.against)
	}
}
