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
)

// maxGap is the longest gap between two spans that is downloaded with them. A stream's pieces are
// about that long, so the gap mostly comes along in any case.
const maxGap = 5 * time.Second

// A remoteSpan is a span of an upload that some origins need.
type remoteSpan struct {
	ref        fetch.Reference
	start, end time.Duration
	origins    []*Origin
}

func (f *Finder) spanFor(o *Origin) remoteSpan {
	start, end := o.Clip.Start, o.Clip.End
	if authors := f.MatchTarget(o.Clip); authors != nil {
		start = min(start, authors.Start.Duration()) - match.Reach
		end = max(end, authors.End.Duration()) + match.Reach
	}
	offset := o.Offset.Duration()
	ref := fetch.Reference{YouTubeID: o.Clip.YouTubeID, URL: o.Clip.URL}
	return remoteSpan{ref: ref, start: max(0, start+offset), end: end + offset, origins: []*Origin{o}}
}

// mergeSpans joins the spans that overlap or nearly do, so that their clips share a source
// and its decoding.
func mergeSpans(all []remoteSpan) (joined []remoteSpan) {
	slices.SortStableFunc(all, func(a, b remoteSpan) int {
		return cmp.Or(cmp.Compare(a.ref.String(), b.ref.String()), cmp.Compare(a.start, b.start))
	})
	for _, w := range all {
		if n := len(joined); n > 0 && joined[n-1].ref == w.ref && w.start <= joined[n-1].end+maxGap {
			last := &joined[n-1]
			last.end = max(last.end, w.end)
			last.origins = append(last.origins, w.origins...)
			continue
		}
		joined = append(joined, w)
	}
	return joined
}

// download gets the spans from the network, and completes their origins.
func (f *Finder) download(ctx context.Context, all []remoteSpan) (done func()) {
	get := f.opts.Client.Fetch
	if f.opts.AudioOnly {
		get = f.opts.Client.FetchAudio
	}
	var sources []Opened
	for _, w := range mergeSpans(all) {
		// Each span opens the files anew, since they hold only what has been downloaded so far.
		var opened Opened
		fetched, err := get(ctx, w.ref, w.start, w.end)
		if err == nil {
			opened, err = f.open(ctx, media.Input{Video: fetched.Video, Audio: fetched.Audio}, fetched.Release)
			sources = append(sources, opened)
		}
		for _, o := range w.origins {
			if o.Opened, o.Err = opened, err; fetched == nil {
				continue
			}
			o.Stream, o.PoorStream = fetched.Stream, fetched.PoorStream
			o.Captions = func() Captions {
				return Captions{
					Transcript: fetched.Transcript, Start: o.Start(),
					Missing: fetched.NoTranscript, Retry: fetched.TranscriptMayCome,
				}
			}
		}
	}
	return func() {
		for _, opened := range sources {
			opened.close()
		}
	}
}

// AnnouncePace says how long so many look-ups will take at YouTube's pace, where that is worth saying.
func AnnouncePace(meter *progress.Meter, client *fetch.Client, videos int) {
	if videos > 0 && client.MinWait(videos) > 0 {
		meter.Printf("%d videos come from YouTube. At the rate that it allows (%s), they will take at least %s.",
			videos, option.Name("pace"), progress.About(client.MinWait(videos)))
	}
}
