package source

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build/match"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// closeBy is the longest gap between two spans that is fetched with them. A stream's pieces are
// about that long, so the gap mostly comes along in any case.
const closeBy = 5 * time.Second

// wanted is a stretch of an upload that some origins need.
type wanted struct {
	ref        fetch.Reference
	start, end time.Duration
	origins    []*Origin
	clips      []*release.Clip
}

func (f *Finder) want(o *Origin, clip *release.Clip) wanted {
	start, end := clip.Start, clip.End
	if authors := f.Sought(clip); authors != nil {
		start = min(start, authors.Start.Duration()) - match.Reach
		end = max(end, authors.End.Duration()) + match.Reach
	}
	offset := o.Offset.Duration()
	return wanted{
		ref:   fetch.Reference{YouTubeID: clip.YouTubeID, URL: clip.URL},
		start: max(0, start+offset), end: end + offset,
		origins: []*Origin{o}, clips: []*release.Clip{clip},
	}
}

// join makes one of the stretches that overlap or nearly do, so that their clips share a source
// and its decoding.
func join(all []wanted) (joined []wanted) {
	slices.SortStableFunc(all, func(a, b wanted) int {
		return cmp.Or(cmp.Compare(a.ref.String(), b.ref.String()), cmp.Compare(a.start, b.start))
	})
	for _, w := range all {
		if n := len(joined); n > 0 && joined[n-1].ref == w.ref && w.start <= joined[n-1].end+closeBy {
			last := &joined[n-1]
			last.end = max(last.end, w.end)
			last.origins, last.clips = append(last.origins, w.origins...), append(last.clips, w.clips...)
			continue
		}
		joined = append(joined, w)
	}
	return joined
}

// fetch gets the stretches from the network, and completes their origins.
func (f *Finder) fetch(ctx context.Context, all []wanted) (done func()) {
	get := f.opts.Client.Fetch
	if f.opts.SoundOnly {
		get = f.opts.Client.FetchSound
	}
	var releases []func()
	for _, w := range join(all) {
		// Each stretch opens the files anew, since they hold only what has been fetched so far.
		var opened Opened
		fetched, err := get(ctx, w.ref, w.start, w.end)
		if err == nil {
			opened, err = f.open(ctx, media.Input{Picture: fetched.Picture, Sound: fetched.Sound})
			releases = append(releases, opened.close, fetched.Release)
		}
		for i, o := range w.origins {
			if o.Opened, o.Err = opened, err; fetched == nil {
				continue
			}
			o.Stream, o.PoorStream = fetched.Stream, fetched.PoorStream
			o.Captions = func() Captions {
				return Captions{
					Words: fetched.Transcript, Start: o.Start(w.clips[i]),
					Missing: fetched.NoTranscript, Retry: fetched.TranscriptMayCome,
				}
			}
		}
	}
	return func() {
		for _, release := range releases {
			release()
		}
	}
}

// AnnouncePace says how long so many look-ups will take at YouTube's pace, where that is worth saying.
func AnnouncePace(meter *progress.Meter, client *fetch.Client, videos int) {
	if videos == 0 {
		return
	}
	if wait := client.Expect(videos); wait > 0 {
		meter.Printf("%d videos come from YouTube. At a pace that it tolerates (%s), expect at least %s.",
			videos, option.Name("pace"), progress.About(wait))
	}
}
