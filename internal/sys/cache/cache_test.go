package cache

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line can still choose another

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// store puts size bytes under key, and returns the entry still held.
func store(t *testing.T, c *Cache, key string, size int) *Entry {
	entry := must(c.Acquire(t.Context(), key))
	file := must(entry.Sparse("stream", 1<<20))
	if err := errors.Join(file.Put(100, make([]byte, size)), file.Close()); err != nil {
		t.Error(err)
	}
	entry.Share()
	return entry
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestGapIsExactlyWhatWasNotPut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const size = 40
		draw := func() Extent {
			start := rapid.Int64Range(0, size-1).Draw(t, "start")
			return Extent{start, rapid.Int64Range(start+1, size).Draw(t, "end")}
		}
		var file Sparse
		var held [size]bool
		for range rapid.IntRange(0, 6).Draw(t, "puts") {
			e := draw()
			file.held = file.held.with(e)
			copy(held[e.Start:e.End], slices.Repeat([]bool{true}, size))
		}
		want := draw()
		got, lacking := file.Gap(want)
		for want.Start < want.End && held[want.Start] {
			want.Start++
		}
		if next := slices.Index(held[want.Start:want.End], true); next >= 0 {
			want.End = want.Start + int64(next)
		}
		if lacking != (want.Start < want.End) || lacking && got != want {
			t.Fatalf("got %v, %v; want %v of %v", got, lacking, want, held)
		}
	})
}

func TestDamagedFilesAreFetchedAgain(t *testing.T) {
	for name, damage := range map[string]func(*Sparse) error{
		"nothing":        func(*Sparse) error { return nil },
		"file removed":   func(s *Sparse) error { return os.Remove(s.Path) },
		"file truncated": func(s *Sparse) error { return os.Truncate(s.Path, 150) },
		"list truncated": func(s *Sparse) error { return os.Truncate(s.list, 5) },
	} {
		entry := store(t, must(New(t.TempDir(), 0)), "video", 100)
		file := must(entry.Sparse("stream", 1<<20))
		if err := errors.Join(file.Close(), damage(file)); err != nil {
			t.Fatal(err)
		}
		for range 2 { // the first opening makes the file anew
			file = must(entry.Sparse("stream", 1<<20))
			if _, lacking := file.Gap(Extent{100, 200}); lacking != (name != "nothing") {
				t.Errorf("%s: lacking is %v", name, lacking)
			}
			file.Close()
		}
		entry.Release()
	}
}

func TestLeastRecentlyUsedGoesFirst(t *testing.T) {
	c := must(New(t.TempDir(), 3500))
	var dirs []string
	for i, key := range []string{"a", "b", "c", "a", "d"} {
		entry := store(t, c, key, 1000)
		used := time.Now().Add(time.Duration(i-10) * time.Minute) // a disk's clock may be coarse
		if err := os.Chtimes(entry.dir, used, used); err != nil {
			t.Fatal(err)
		}
		entry.Release()
		dirs = append(dirs, entry.dir)
	}
	if usage := must(c.Usage()); usage != (Usage{3, 3000}) || exists(dirs[1]) {
		t.Errorf("%v; b is there: %v", usage, exists(dirs[1]))
	}
}

func TestClearingSparesWhatIsInUseAndWhatIsNotOurs(t *testing.T) {
	c := must(New(t.TempDir(), 0))
	store(t, c, "idle", 10).Release()
	busy := store(t, c, "busy", 20)
	defer busy.Release()
	theirs := testenv.WriteFile(t, filepath.Join(c.Dir, uploadsDir, "holiday", "video.mp4"), "theirs")
	removed, left, err := must(New(c.Dir, 0)).Shrink(0)
	if err != nil || removed != (Usage{1, 10}) || left != (Usage{1, 20}) || !exists(theirs) {
		t.Errorf("removed %v, left %v, %v", removed, left, err)
	}
}

func TestOneWriterAtATime(t *testing.T) {
	c := must(New(t.TempDir(), 0))
	writer := must(c.Acquire(t.Context(), "video"))
	defer writer.Release()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := c.Acquire(ctx, "video"); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a second writer got %v", err)
	}
	must(c.Acquire(t.Context(), "VIDEO")).Release()
	writer.Share()
	must(c.Acquire(t.Context(), "video")).Release()
}

// Locks belong to open files, so caches of one process exclude each other as processes do.
func TestEvictionNeverTakesAFileFromItsReader(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			c := must(New(dir, 1))
			for i := range 15 {
				entry := store(t, c, fmt.Sprint(i%2), 10)
				if _, _, err := c.Shrink(0); err != nil || !exists(entry.Path("stream")+sparseSuffix) {
					t.Errorf("the file is gone while it is held, or: %v", err)
				}
				entry.Release()
			}
		})
	}
	group.Wait()
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]int64{"0": 0, "512": 512, "500MB": 5e8, "20 g": 2e10, "1.5GiB": 3 << 29, "999999999999999T": 1 << 62} {
		if got, err := ParseSize(text); err != nil || got != want {
			t.Errorf("%q: %d, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-1", "1,5GB", "lots", "1e9"} {
		if got, err := ParseSize(text); err == nil {
			t.Errorf("%q was read as %d", text, got)
		}
	}
	for size, want := range map[int64]string{0: "0 B", 999: "999 B", 1500: "1.5 kB", 999_999: "1 MB", 1e10: "10 GB"} {
		if got := FormatSize(size); got != want {
			t.Errorf("%d: %s", size, got)
		}
	}
}
