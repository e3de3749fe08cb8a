package media

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// sharedDir holds the sources that several tests read.
var sharedDir string

func TestMain(m *testing.M) {
	var err error
	if sharedDir, err = os.MkdirTemp("", "benchcut-media-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(sharedDir)
	m.Run()
}

var madeSources sync.Map // of *sync.Once, by kind

// sourceOfKind is seven seconds of one of kinds. It is made once, so tests must not change it.
func sourceOfKind(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(sharedDir, name)
	once, _ := madeSources.LoadOrStore(name, new(sync.Once))
	once.(*sync.Once).Do(func() {
		video := kinds[name].video
		video.Seconds = 7
		video.Make(t, path)
	})
	return path
}

var truths sync.Map // by kind

// truthOfKind is what examine says of sourceOfKind.
func truthOfKind(t testing.TB, name string) truth {
	t.Helper()
	if tr, found := truths.Load(name); found {
		return tr.(truth)
	}
	tr := examine(t, sourceOfKind(t, name))
	truths.Store(name, tr)
	return tr
}

func runningInFull(t *testing.T) bool { return strings.HasPrefix(t.Name(), "TestFull") }

// firstOf is the first n of a test's cases, or all of them when TestFullEveryCase runs it. Each case
// starts ffmpeg several times, and that is most of what the tests cost.
func firstOf[T any](t *testing.T, n int, cases ...T) []T {
	if runningInFull(t) {
		return cases
	}
	return cases[:n]
}

// someOf is firstOf for cases that have names.
func someOf[T any](t *testing.T, cases map[string]T, names ...string) map[string]T {
	t.Helper()
	if !runningInFull(t) {
		maps.DeleteFunc(cases, func(name string, _ T) bool { return !slices.Contains(names, name) })
	}
	if len(cases) < len(names) {
		t.Fatalf("not all of %q are cases", names)
	}
	return cases
}

func find(t testing.TB) *FFmpeg {
	t.Helper()
	ff, err := Find()
	if err != nil {
		t.Fatal(err)
	}
	return ff
}

// countingRuns returns the source with an ffmpeg that logs its runs, and a function that counts those
// which had a word among their arguments.
func countingRuns(t *testing.T, source *Source) (*Source, func(word string) int) {
	t.Helper()
	dir := t.TempDir()
	log, script := testenv.WriteFile(t, filepath.Join(dir, "log"), ""), filepath.Join(dir, "ffmpeg")
	// Another test's child could inherit the script while it is open here, and keep it from being run.
	text := fmt.Sprintf("#!/bin/sh\necho \"$*\" >>'%s'\nexec '%s' \"$@\"\n", log, source.ff.ffmpeg)
	testenv.Run(t, "install", testenv.WriteFile(t, script+".txt", text), script)
	counted := *source
	counted.ff = &FFmpeg{ffmpeg: script, ffprobe: source.ff.ffprobe}
	return &counted, func(word string) (runs int) {
		for line := range strings.Lines(testenv.ReadFile(t, log)) {
			if strings.Contains(line, word) {
				runs++
			}
		}
		return runs
	}
}
