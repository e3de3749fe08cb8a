package filelock

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

func TestALockKeepsOthersOutUntilReleased(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	first, err := Try(path)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Try(path); !errors.Is(err, ErrHeld) || !IsHeld(path) {
		t.Errorf("a second lock: %v, want ErrHeld", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*poll)
	defer cancel()
	if _, err := WaitShared(ctx, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a shared lock: %v, want it to wait", err)
	}

	time.AfterFunc(poll, first.Release)
	for range 2 {
		shared, err := WaitShared(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		defer shared.Release()
	}
	if _, err := Try(path); !errors.Is(err, ErrHeld) {
		t.Errorf("an exclusive lock beside shared ones: %v, want ErrHeld", err)
	}
}

func TestALockOnARemovedFileIsTakenAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	removed := false
	held, err := take(path, func(f *flock.Flock) (bool, error) {
		locked, err := f.TryLock()
		if !removed {
			removed, err = true, errors.Join(err, os.Remove(path))
		}
		return locked, err
	})
	if err != nil {
		t.Fatal(err)
	}
	defer held.Release()
	if _, err := Try(path); !errors.Is(err, ErrHeld) {
		t.Errorf("a second lock: %v, want ErrHeld", err)
	}
}
