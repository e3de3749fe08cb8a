package source

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/sys/memo"
	"github.com/benchcut/benchcut/media"
)

// Opened is a source that can be cut. Where only the audio is wanted it has Audio, and else Video.
type Opened struct {
	Video  *media.Source
	Audio  *media.AudioFile
	Length time.Duration // 0 for audio whose length only a decode would tell

	// Hash gives the size and hash of a local file, which it reads once.
	Hash func() (manifest.File, error)

	path    string // on the local disk
	release func() // lets the store or the cache remove the file
}

func (o Opened) close() {
	if o.Video != nil {
		_ = o.Video.Close() // it was only read
	}
	if o.Audio != nil {
		_ = o.Audio.Close()
	}
	if o.release != nil {
		o.release()
	}
}

// A Session opens the sources of some clips, each local file once. It is safe for concurrent use.
type Session struct {
	*Finder

	mu    sync.Mutex
	files map[string]openFile

	tracks memo.Map[string, *transcript.Transcript] // the files' own subtitles
}

type openFile struct {
	Opened
	err error
}

// NewSession starts a session. Close ends it.
func (f *Finder) NewSession() *Session { return &Session{Finder: f, files: map[string]openFile{}} }

// Close closes the local files.
func (s *Session) Close() {
	for _, file := range s.files {
		file.close()
	}
}

func (s *Session) openFile(ctx context.Context, p storePath) (Opened, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	file, known := s.files[p.location()]
	if !known {
		var local *store.File
		if local, file.err = s.fetch(ctx, p); file.err == nil {
			file.Opened, file.err = s.open(ctx, media.Input{Video: local.Path}, local.Release)
			if a := p.archive(); a != nil && file.err != nil && ctx.Err() == nil { // a tar has no checksum to tell
				a.Forget(p.name)
			}
			file.Hash = sync.OnceValues(func() (manifest.File, error) { return state.HashFile(local.Path) })
		}
		s.files[p.location()] = file
	}
	return file.Opened, file.err
}

// open indexes a file. Even after an error, the result must be closed.
func (f *Finder) open(ctx context.Context, in media.Input, release func()) (o Opened, err error) {
	o.path, o.release = cmp.Or(in.Video, in.Audio), release
	err = f.opts.Timeout.Indexing(ctx, o.path, func(ctx context.Context) (err error) {
		if f.opts.AudioOnly {
			if o.Audio, err = f.opts.FFmpeg.OpenAudio(ctx, o.path); err == nil {
				o.Length = o.Audio.Length
			}
			return err
		}
		if o.Video, err = f.opts.FFmpeg.Open(ctx, in); err == nil {
			o.Length = o.Video.Length
		}
		return err
	})
	return o, err
}

// measure decodes a source's audio, to learn its length.
func (f *Finder) measure(ctx context.Context, o Opened) (length time.Duration, err error) {
	dir, err := os.MkdirTemp("", "benchcut-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	job := media.AudioJob{
		From: o.Audio, Rate: media.SketchRate, Channels: 1, Path: filepath.Join(dir, "all"), TempDir: dir,
	}
	err = f.opts.Timeout.Indexing(ctx, o.path, func(ctx context.Context) error {
		outcome := f.opts.FFmpeg.CutAudioSpans(ctx, []media.AudioJob{job})[0]
		if outcome.Err == nil {
			length = outcome.Result.Length
		}
		return outcome.Err
	})
	return length, err
}
