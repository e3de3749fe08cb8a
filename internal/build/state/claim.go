package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/filelock"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// Runs keep out of each other's way with file locks. Each holds runs/I-of-N.lock while it lives,
// and holds gate.lock while it starts.
const (
	gateName   = manifest.StateDir + "/gate.lock"
	lockSuffix = ".lock"
	// lockWait outlasts a check by IsRunning, which holds a run's lock for an instant.
	lockWait = 500 * time.Millisecond
)

// Claim makes this process the only one that builds a shard of f, until Close. It calls prepare
// while no other run is starting.
func (f *Folder) Claim(ctx context.Context, shard Shard, prepare func() error) error {
	if err := f.root.MkdirAll(runsDir, 0o777); err != nil {
		return miss.Writing(err)
	}
	gate, err := f.waitFor(ctx, gateName)
	if err != nil {
		return err
	}
	defer gate.Release()

	others, err := Runs(f.Dir)
	if err != nil {
		return err
	}
	for _, other := range others {
		if other.Of() == shard.Of() && other.Index != shard.Index {
			continue
		}
		if err := f.clearRun(ctx, other); err != nil {
			return err
		}
	}
	if err := f.checkLink(shard.dir()); err != nil {
		return err
	}
	if f.claim, err = f.waitFor(ctx, shard.lock()); err != nil {
		return err
	}
	f.shard, f.temp = shard, f.path(shard.temp())
	if err := f.root.MkdirAll(shard.temp(), 0o777); err != nil {
		return miss.Writing(err)
	}
	return prepare()
}

// clearRun removes what an earlier run left, or fails if it is still running.
func (f *Folder) clearRun(ctx context.Context, run Shard) error {
	patience, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	held, err := f.waitFor(patience, run.lock())
	switch timedOut := errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil; {
	case timedOut && IsRunning(f.Dir, run):
		return f.busy(run)
	case timedOut: // the time went by on a busy machine
		return f.clearRun(ctx, run)
	case err != nil:
		return err
	}
	held.Release()
	return miss.Writing(errors.Join(f.root.RemoveAll(run.dir()), f.root.Remove(run.lock())))
}

func (f *Folder) busy(run Shard) error {
	who := "another build"
	if run.Of() > 1 {
		who = "shard " + run.String() + " of another build"
	}
	return fmt.Errorf("%s is running in %s; wait for it to end ('benchcut status' shows how far it is), "+
		"or give another folder with %s", who, f.Dir, option.Out)
}

func (f *Folder) waitFor(ctx context.Context, name string) (*filelock.Lock, error) {
	if err := f.checkLink(name); err != nil {
		return nil, err
	}
	held, err := filelock.Wait(ctx, f.path(name))
	return held, miss.Writing(err)
}

// IsRunning reports whether a run in the build out is alive.
func IsRunning(out string, run Shard) bool { return filelock.IsHeld(filepath.Join(out, run.lock())) }

// Runs finds the runs, running or ended, that have started since the lock was last merged.
func Runs(out string) ([]Shard, error) {
	entries, err := os.ReadDir(filepath.Join(out, runsDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var runs []Shard
	for _, entry := range entries {
		var run Shard
		name, isLock := strings.CutSuffix(entry.Name(), lockSuffix)
		if isLock && run.Set(strings.Replace(name, "-of-", "/", 1)) == nil {
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, func(a, b Shard) int { return a.Index - b.Index })
	return runs, nil
}
