// Package layout makes, from a build, the folder that a benchmark's own tools read.
package layout

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/benchcut/benchcut/internal/build/schedule"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// dirName is the folder of a build that holds the layout.
const dirName = "layout"

// maxFailures is how many clips may fail before the cause is taken to be a common one, such as a
// full disk.
const maxFailures = 10

// Write brings the layout of the build in out up to date, and sums it up for people. The caller must
// hold the build.
func Write(ctx context.Context, out string, log io.Writer) (summary string, err error) {
	b, err := manifest.Open(out)
	if err != nil {
		return "", err
	}
	plan, has := b.Release.Benchmark.(release.Layouter)
	if !has {
		return "", fmt.Errorf("%s has no layout of its own", b.Release.Title)
	}
	w := writer{
		build: b, plan: plan, dir: filepath.Join(out, dirName),
		work: filepath.Join(out, manifest.StateDir, dirName), outputs: state.Outputs(out, log),
	}
	if w.ffmpeg, err = media.Find(); err != nil {
		return "", err
	}
	clips := slices.DeleteFunc(slices.Clone(b.Release.Clips), func(c release.Clip) bool {
		return b.Lock.Clip(c.ID) == nil
	})
	outcomes := make([]outcome, len(clips))
	meter := progress.New(log, "clips laid out", len(clips))
	w.removeTempFiles()
	var failures atomic.Int32
	err = schedule.Each(ctx, len(clips), runtime.GOMAXPROCS(0), func(ctx context.Context, i int) error {
		if failures.Load() < maxFailures {
			if outcomes[i] = w.update(ctx, clips[i]); outcomes[i].err != nil {
				failures.Add(1)
			}
			meter.Step("")
		}
		return nil
	})
	meter.Close()
	if err != nil {
		return "", err
	}

	whole := map[string]bool{}
	var partial []string
	var errs []error
	for i, o := range outcomes {
		switch id := clips[i].ID; {
		case o.err != nil:
			errs = append(errs, fmt.Errorf("laying out %s: %w", id, o.err))
		case o.lacks != "":
			partial = append(partial, id+": "+o.lacks)
		case o.built:
			whole[id] = true
		}
	}
	summary = fmt.Sprintf("%s holds %d clips in the benchmark's own layout.\n", w.dir, len(whole))
	if len(partial) > 0 {
		summary += fmt.Sprintf("%d more lack a file, so its lists leave them out: %s\n",
			len(partial), progress.Plain(plural.List(partial, 10)))
	}
	return summary, errors.Join(append(errs, w.writeLists(whole))...)
}

type writer struct {
	build     *manifest.Build
	plan      release.Layouter
	ffmpeg    *media.FFmpeg
	dir, work string
	outputs   output.Kind
}

// removeTempFiles removes what a killed run left, which the benchmark's code would take for a clip's file.
func (w *writer) removeTempFiles() {
	_ = filepath.WalkDir(w.dir, func(path string, _ fs.DirEntry, _ error) error {
		if left, _ := filepath.Match(atomicfile.TempPattern, filepath.Base(path)); left {
			_ = os.Remove(path) // a folder that cannot be written fails below
		}
		return nil
	})
}

// writeLists writes the release's own files and the lists of what is there.
func (w *writer) writeLists(whole map[string]bool) error {
	files, err := w.plan.Indexes(func(id string) bool { return whole[id] })
	if err != nil {
		return err
	}
	for _, file := range w.build.Release.Files {
		if files[file.Name], err = os.ReadFile(file.Path); err != nil {
			return err
		}
	}
	for name, data := range files {
		if err := w.outputs.WriteBytes(w.path(name), data); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) path(name string) string { return filepath.Join(w.dir, filepath.FromSlash(name)) }
