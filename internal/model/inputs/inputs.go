// Package inputs takes frames and audio for models from a build's clips, or from the sources that it reads in
// place. It keeps them, so that any number of runs cost one decode.
package inputs

import (
	"context"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/memo"
	"github.com/benchcut/benchcut/media"
)

// A Cache makes and keeps what is taken from one build's clips. It is safe for concurrent use,
// and for use by several processes.
type Cache struct {
	build   *manifest.Build
	shelf   *shelf
	sources *sources
	tools   func() (*tools, error)

	keyframes memo.Map[string, []time.Duration] // of a clip's video, by its hash
	builtBy   memo.Map[string, []string]        // the versions of ffmpeg, by a clip's id
	failures  sync.Map                          // why a folder could not be made

	mu       sync.Mutex
	expected map[string]map[string]Chooser // by a clip's id, then by the chooser's name
}

// tools are what a Cache needs only once something is to be made.
type tools struct {
	*media.FFmpeg
	extractor *media.Extractor
	resampler *media.Resampler
	indexing  chan struct{}       // keeps many resamplings from starting an ffprobe each
	listening *semaphore.Weighted // bounds the decodes of audio, each of which is held in memory
	version   func() string       // empty for an ffmpeg that does not tell
}

// NewCache makes a cache. It touches no file yet.
func NewCache(build *manifest.Build) *Cache {
	return &Cache{
		build: build, shelf: newShelf(build.Dir), sources: newSources(build), tools: sync.OnceValues(findTools),
		expected: map[string]map[string]Chooser{},
	}
}

func findTools() (*tools, error) {
	ff, err := media.Find()
	if err != nil {
		return nil, err
	}
	version := sync.OnceValue(func() string {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		version, _ := ff.ShortVersion(ctx)
		return version
	})
	go version() // so that the first frames do not wait for it
	cores := runtime.GOMAXPROCS(0)
	return &tools{
		FFmpeg: ff, extractor: ff.NewExtractor(), resampler: ff.NewResampler(), version: version,
		indexing: make(chan struct{}, cores), listening: semaphore.NewWeighted(int64(cores)),
	}, nil
}

// Length is how long a clip is: its span, unless the video ended before that.
func Length(entry *manifest.Entry) time.Duration {
	const rounding = 150 * time.Millisecond // what a whole clip may lack at its ends
	span, actual := (entry.End - entry.Start).Duration(), entry.Length()
	if span <= 0 || actual < span-rounding {
		return actual
	}
	return span
}
