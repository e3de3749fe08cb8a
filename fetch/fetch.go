package fetch

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"github.com/benchcut/benchcut/internal/format/mp4index"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/sys/cache"
)

// A Source is a span of a video, on disk. Its files have the upload's own times, but may hold
// nothing outside the span.
type Source struct {
	Video string // a path; empty from FetchAudio
	Audio string // a path, where the audio is a stream of its own
	// Stream names YouTube's streams, such as "itag 136 h264 1280x720 + itag 140 aac". It is empty
	// for a URL.
	Stream string
	// PoorStream says why the video is likely worse than the upload's, or is empty. Another
	// run, above all with Options.Thorough, may be offered a better one.
	PoorStream string
	Captions

	// Release lets the cache evict the files. Until then no process does. It may be called twice.
	Release func()
}

// A wantedSpan is what a caller wants of a video.
type wantedSpan struct {
	start, end time.Duration
	audioOnly  bool
}

// Fetch downloads what a cut of [start, end) needs. A span past the video's end is no error: the
// files then tell its true length. So the span from 0 to release.NoEnd is the whole video. No byte
// is downloaded twice, however spans overlap. The error is an *Error, the context's, or that of
// Options.Validate.
func (c *Client) Fetch(ctx context.Context, ref Reference, start, end time.Duration) (*Source, error) {
	return c.fetch(ctx, ref, wantedSpan{start: start, end: end})
}

// FetchAudio is Fetch for the audio alone, which is in the file Source.Sound. Of a video without
// audio, that file has none either.
func (c *Client) FetchAudio(ctx context.Context, ref Reference, start, end time.Duration) (*Source, error) {
	return c.fetch(ctx, ref, wantedSpan{start: start, end: end, audioOnly: true})
}

func (c *Client) fetch(ctx context.Context, ref Reference, n wantedSpan) (*Source, error) {
	n.end = min(n.end, math.MaxInt64/2) // margins are added to it
	var source *Source
	err := c.withUpload(ctx, ref, func(u *upload) error {
		entry, err := c.cache.Acquire(ctx, u.ref.YouTubeID+u.ref.URL)
		if err != nil {
			return err
		}
		err = c.withListing(ctx, u, func(l *listing) (err error) {
			source, err = c.fetchListed(ctx, u, entry, l, n)
			return err
		})
		if err != nil {
			entry.Release()
			return err
		}
		entry.Share()
		source.Release = sync.OnceFunc(entry.Release)
		return nil
	})
	return source, err
}

func (c *Client) fetchListed(
	ctx context.Context, u *upload, entry *cache.Entry, l *listing, n wantedSpan,
) (*Source, error) {
	formats := l.formats
	if n.audioOnly {
		formats = formats[len(formats)-1:]
	}
	var paths [2]string
	var failures [2]error
	var group sync.WaitGroup
	for i, f := range formats {
		t := c.newTransfer(u, entry, f)
		group.Go(func() { paths[i], failures[i] = t.span(ctx, n) })
	}
	group.Wait()
	if err := cmp.Or(failures[0], failures[1]); err != nil {
		return nil, err
	}
	captions := c.captions(ctx, u, entry, l)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	source := &Source{
		Video: paths[0], Audio: paths[1], Stream: streamName(formats), PoorStream: l.poor, Captions: captions,
	}
	if n.audioOnly {
		source.Video, source.Audio, source.PoorStream = "", paths[0], ""
	}
	return source, nil
}

// Info is what can be learnt of a video without downloading it.
type Info struct {
	Title string
	// Length is 0 where only a download would tell. The true length is within Slack of it: YouTube
	// may give whole seconds.
	Length, Slack time.Duration
	Stream        string // as in Source
	Captions      string // the track that would be tried first: "uploaded", "automatic" or empty
}

// Resolve finds whether a reference still works. Of a URL's file it reads the index; of YouTube's
// streams, nothing. Its errors are those of Fetch.
func (c *Client) Resolve(ctx context.Context, ref Reference) (*Info, error) {
	var info *Info
	err := c.withUpload(ctx, ref, func(u *upload) error {
		return c.withListing(ctx, u, func(l *listing) (err error) {
			info = &Info{Title: printable(l.title), Length: l.length, Slack: l.slack, Stream: streamName(l.formats)}
			if len(l.tracks) > 0 {
				info.Captions = (&transcript.Transcript{Automatic: l.tracks[0].automatic}).Track()
			}
			if exact := l.formats[0].length; exact > 0 {
				info.Length, info.Slack = exact, 0
			}
			if u.ref.URL != "" {
				info.Length, err = c.indexedLength(ctx, u, l.formats[0])
			}
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return info, nil
}

func (c *Client) indexedLength(ctx context.Context, u *upload, f *format) (length time.Duration, err error) {
	entry, err := c.cache.Acquire(ctx, u.ref.URL)
	if err != nil {
		return 0, err
	}
	defer entry.Release()
	err = c.newTransfer(u, entry, f).withIndex(ctx, func(movie *mp4index.Movie, err error) error {
		if err == nil && movie.Video != nil {
			length = movie.Video.Length()
		}
		return err
	})
	if errors.Is(err, mp4index.ErrNoIndex) || errors.Is(err, errNoRanges) {
		return 0, nil
	}
	return length, err
}
