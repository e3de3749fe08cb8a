package scout

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/media"
)

// A scan is all that one decode of a video gives. It is kept in the cache, so that a rerun decodes
// only what is new.
type scan struct {
	Stamp  string // tells this footage from other footage under the same name
	Length time.Duration
	Spans  []*Span
	Notes  []string
}

// scanVersion changes whenever the same footage would give another scan.
const scanVersion = "scout 2"

const (
	thumbnailsPerSpan = 4
	loopWindow        = 40 * time.Second // in which a cycle must show three times
)

func (s *scout) scanAll(ctx context.Context) error {
	meter := progress.New(s.Log, "videos", len(s.videos))
	defer meter.Close()
	s.meter.Store(meter)
	var group errgroup.Group
	group.SetLimit(cmp.Or(s.Jobs, (runtime.NumCPU()+1)/2))
	for _, v := range s.videos {
		group.Go(func() error {
			defer meter.Begin(v.String())()
			if v.failure == nil {
				v.failure = s.scanCached(ctx, v)
			}
			outcome := plural.Count(len(v.Spans), "span")
			if v.failure != nil {
				outcome = "failed"
			}
			if ctx.Err() == nil {
				meter.Step(progress.Plain(v.String()) + ": " + outcome)
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (s *scout) scanCached(ctx context.Context, v *video) error {
	in, err := s.input(ctx, v)
	if err != nil {
		return err
	}
	defer in.release()
	stamp, err := contentID(v, in)
	if err != nil {
		return err
	}
	key := fmt.Sprintln(scanVersion, stamp, s.Length, s.Allow)
	// The cache only saves time, so a run goes on without it.
	var entry *cache.Entry
	if c, err := cache.New(s.Network.CacheDir, s.Network.CacheLimit); err == nil {
		if entry, err = c.Acquire(ctx, "survey of "+v.youTubeID+v.path); err == nil {
			defer entry.Release()
		}
	}
	if entry == nil || !v.load(entry.Path(key)) {
		if v.scan, err = s.decode(ctx, in); err != nil {
			return err
		}
		if v.Stamp = stamp; entry != nil {
			_ = entry.Make(key, v.store)
		}
	}
	if in.note != "" {
		v.Notes = append(v.Notes, in.note)
	}
	return nil
}

func contentID(v *video, in input) (string, error) {
	digest := sha256.New()
	// The cache names a downloaded file after its upload's version.
	fmt.Fprintln(digest, in.Video, in.Audio)
	if v.path != "" {
		info, err := os.Stat(v.path)
		if err != nil {
			return "", err
		}
		fmt.Fprintln(digest, info.Size(), info.ModTime().UnixNano())
	}
	if in.words != nil {
		for _, u := range in.words.Utterances() {
			fmt.Fprintln(digest, u.Start, u.End, u.Text)
		}
	}
	return fmt.Sprintf("%x", digest.Sum(nil)), nil
}

func (s *scan) load(path string) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, s) == nil
}

func (s *scan) store(path string) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

// decode runs the detectors over a video, and chooses its spans.
func (s *scout) decode(ctx context.Context, in input) (scan, error) {
	source, err := s.ff.Open(ctx, in.Input)
	if err != nil {
		return scan{}, err
	}
	defer source.Close()
	dir, err := os.MkdirTemp("", "benchcut-scout-")
	if err != nil {
		return scan{}, err
	}
	defer os.RemoveAll(dir)
	var sequence frames.HashSequence
	step := (s.Length / (2 * thumbnailsPerSpan)).Truncate(time.Millisecond)
	found, err := source.Detect(ctx, media.DetectOptions{OnFrame: sequence.Add, ThumbnailDir: dir, ThumbnailStep: step})
	if err != nil {
		return scan{}, err
	}
	t := newTimeline(source.Length, found, in.words, s.Allow)
	result := scan{Length: source.Length, Spans: t.choose(s.Length)}
	if len(result.Spans) == 0 {
		result.Notes = append(result.Notes, t.explainNoSpans(s.Length))
	}
	for _, span := range result.Spans {
		span.Hashes = sequence.Cut(span.Start, span.End)
		from := max(0, min(span.Start, source.Length-loopWindow))
		span.Loops = sequence.Cut(from, from+loopWindow).Loops()
		if in.words != nil {
			span.Words = strings.Join(strings.Fields(string(in.words.Cut(span.Start, span.End).Text())), " ")
		}
		for _, at := range frames.Uniform(span.End-span.Start, thumbnailsPerSpan) {
			// One is missing only where the video could not be decoded.
			name := fmt.Sprintf("%d.jpg", (span.Start+at+step/2)/step)
			if thumbnail, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
				span.Thumbnails = append(span.Thumbnails, thumbnail)
			}
		}
	}
	return result, nil
}
