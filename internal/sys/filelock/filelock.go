// Package filelock keeps processes out of each other's way with locks that the system frees when
// their holder dies.
//
// Where a file system has no locks, as on some clusters, every lock is granted.
package filelock

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// ErrHeld says that another holder has the lock.
var ErrHeld = errors.New("the file is locked by another process")

const poll = 20 * time.Millisecond

// A Lock is held until Release.
type Lock struct{ file *flock.Flock }

// Try takes the exclusive lock at path, whose folder must exist, or returns ErrHeld.
func Try(path string) (*Lock, error) { return take(path, (*flock.Flock).TryLock) }

// Wait is Try, waiting for the lock until ctx ends.
func Wait(ctx context.Context, path string) (*Lock, error) {
	return take(path, func(f *flock.Flock) (bool, error) { return f.TryLockContext(ctx, poll) })
}

// WaitShared is Wait for a lock that others may share, and that keeps an exclusive one off.
func WaitShared(ctx context.Context, path string) (*Lock, error) {
	return take(path, func(f *flock.Flock) (bool, error) { return f.TryRLockContext(ctx, poll) })
}

func take(path string, lock func(*flock.Flock) (bool, error)) (*Lock, error) {
	for {
		// NFS grants an exclusive lock only on a file that is open for writing.
		file := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
		locked, err := lock(file)
		switch {
		case errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK):
			return &Lock{file}, nil
		case err != nil:
			return nil, err
		case !locked:
			return nil, ErrHeld
		case isCurrent(file):
			return &Lock{file}, nil
		}
		// The file was removed before it was locked, so this lock would keep nobody out.
		if err := file.Close(); err != nil {
			return nil, err
		}
	}
}

// isCurrent reports whether a held lock is still the file of that name.
func isCurrent(file *flock.Flock) bool {
	held, heldErr := file.Stat()
	named, namedErr := os.Stat(file.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

// IsHeld reports whether someone has the exclusive lock at path. It holds the lock for an instant.
func IsHeld(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// Release frees the lock, and may be called again. The file stays, for whoever has it open.
func (l *Lock) Release() {
	_ = l.file.Close() // at worst the lock lasts as long as this process
}
