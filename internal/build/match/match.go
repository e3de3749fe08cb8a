// Package match looks in a video for the clip that an authors' lock describes.
package match

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
)

const (
	// Reach is how far Find looks before the stated span's start and after its end.
	Reach = 90 * time.Second
	// near is searched first, since most drift is an intro that was added or removed.
	near = 12 * time.Second
	// A source may lack this much of a clip's start, and of its end, as any build may.
	startSlack, endSlack = 50 * time.Millisecond, 150 * time.Millisecond
	// piece bounds the frames in memory at once.
	piece = 2 * time.Minute
)

// ErrNoMatch means that the authors' clip was not found, or not in one place only.
var ErrNoMatch = errors.New("no confident match")

// Source is what is needed of a *media.Source.
type Source interface {
	Scan(ctx context.Context, start, end time.Duration) (*media.Sketch, error)
}

// Find returns the time in source at which the authors' clip starts, looking around stated. The
// error wraps ErrNoMatch unless the source could not be read.
func Find(ctx context.Context, source Source, authors *manifest.Entry, stated time.Duration) (time.Duration, error) {
	if authors == nil || authors.Status != manifest.OK {
		return 0, fmt.Errorf("%w: the authors' lock does not have this clip", ErrNoMatch)
	}
	if err := authors.Fingerprint.Check(); err != nil {
		return 0, fmt.Errorf("%w: in the authors' lock, %w", ErrNoMatch, err)
	}
	var doubt string
	length := authors.Fingerprint.Length()
	for _, reach := range []time.Duration{near, Reach} {
		from := max(stated-reach, 0)
		trace, err := Trace(ctx, source, from, stated+length+reach)
		if errors.As(err, new(*media.ShortError)) {
			doubt = "the source ends before the span"
			continue
		}
		if err != nil {
			return 0, err
		}
		// It is the trace's ends that bound the search.
		search := frames.Search{Expected: stated - from, Reach: 2 * reach, Whole: true}
		m, err := authors.Fingerprint.Locate(trace, search)
		before, after := -m.Start, m.Start+length-trace.Length()
		switch {
		case err != nil:
			return 0, err
		case m.Ambiguous:
			return 0, fmt.Errorf("%w: %s", ErrNoMatch, m.Doubt)
		case !m.Found:
			doubt = "at the stated span " + m.Doubt
		case before > startSlack:
			doubt = fmt.Sprintf("the clip is there but for its first %.2f s", before.Seconds())
		case after > endSlack:
			doubt = fmt.Sprintf("the clip is there but for its last %.2f s", after.Seconds())
		default:
			return max(from+m.Start, 0), nil
		}
	}
	return 0, fmt.Errorf("%w within %.0f s: %s", ErrNoMatch, Reach.Seconds(), doubt)
}

// Trace decodes every frame from start to end, or to the source's end if that is earlier.
func Trace(ctx context.Context, source Source, start, end time.Duration) (*frames.Trace, error) {
	var trace frames.Trace
	for from := start; from < end; from += piece {
		sketch, err := source.Scan(ctx, from, min(from+piece, end))
		if from > start && errors.As(err, new(*media.ShortError)) {
			break
		}
		if err != nil {
			return nil, err
		}
		trace.Add(sketch)
		if sketch.Length < piece {
			break
		}
	}
	return &trace, nil
}
