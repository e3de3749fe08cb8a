// Package resolve finds which references still work, and whether each upload is long enough for
// its spans, without downloading video.
package resolve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/format/trims"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// lookUpsAtOnce hides the latency; the pace sets the rate.
const lookUpsAtOnce = 4

// Options configure Run.
type Options struct {
	Network fetch.Options
	// Trims are the user's. If nil, Social-IQ's are downloaded once a clip needs one.
	Trims trims.Table
	Log   io.Writer
}

// Link is the clip that stands for an id or URL alone. It needs the video to reach the link's time.
func Link(ref fetch.Reference) release.Clip {
	return release.Clip{ID: ref.String(), YouTubeID: ref.YouTubeID, URL: ref.URL, Start: ref.Start, End: release.NoEnd, EndIsLimit: true}
}

// Run looks up each upload of clips once. The report keeps their order.
func Run(ctx context.Context, clips []release.Clip, o Options) (*Report, error) {
	report := &Report{Clips: make([]Result, len(clips)), Statuses: map[manifest.Status]int{}}
	var uploads []fetch.Reference
	clipsOf, onYouTube := map[fetch.Reference][]int{}, 0
	for i, clip := range clips {
		ref := fetch.Reference{YouTubeID: clip.YouTubeID, URL: clip.URL}
		if ref == (fetch.Reference{}) {
			report.Clips[i] = unreferenced(clip)
			continue
		}
		if clipsOf[ref] == nil {
			if uploads = append(uploads, ref); ref.YouTubeID != "" {
				onYouTube++
			}
		}
		clipsOf[ref] = append(clipsOf[ref], i)
	}

	meter := progress.New(o.Log, "videos", len(uploads))
	defer meter.Close()
	o.Network.Log = func(line string) { meter.Printf("%s", line) }
	client := fetch.New(o.Network)
	if wait := client.Expect(onYouTube); wait > 0 {
		meter.Printf("%d videos are on YouTube. At a pace that it tolerates (--pace), expect at least %s.", onYouTube, progress.About(wait))
	}
	allTrims := sync.OnceValue(func() trims.Table {
		if o.Trims != nil {
			return o.Trims
		}
		table, err := client.Trims(ctx)
		if err != nil && ctx.Err() == nil {
			meter.Printf("%v", err)
		}
		return table
	})

	group, running := errgroup.WithContext(ctx)
	group.SetLimit(lookUpsAtOnce)
	for _, ref := range uploads {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			defer meter.Begin(ref.String())()
			info, err := client.Resolve(running, ref)
			failure, explained := errors.AsType[*fetch.Error](err)
			if err != nil && !explained {
				return err
			}
			for _, i := range clipsOf[ref] {
				result := &report.Clips[i]
				if explained {
					*result = Result{Status: manifest.Status(failure.Kind), Reason: failure.Reason, Next: failure.Next}
				} else {
					*result = judge(clips[i], info, allTrims)
				}
				result.ID, result.Reference = clips[i].ID, ref.String()
			}
			meter.Step("")
			return nil
		})
	}
	if err := errors.Join(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	for _, result := range report.Clips {
		report.Statuses[result.Status]++
	}
	return report, nil
}

func unreferenced(clip release.Clip) Result {
	if clip.Withheld {
		return Result{ID: clip.ID, Status: manifest.Withheld, Reason: "the authors withhold its video's id"}
	}
	return Result{ID: clip.ID, Status: manifest.Missing, Reason: "the release gives no YouTube id or URL for it",
		Next: "build it from your own copy, with --media"}
}

// judge holds a clip's span against the length of an upload that works. It calls a clip short only
// where that is certain, and notes where only a build can tell.
func judge(clip release.Clip, info *fetch.Info, allTrims func() trims.Table) Result {
	r := Result{Status: manifest.OK, Title: info.Title, Length: release.Seconds(info.Length), Stream: info.Stream, Captions: info.Captions}
	// With no trim known, the least that the span needs can still prove the upload short.
	trim, trimKnown := time.Duration(0), true
	if clip.FromCut {
		trim, trimKnown = allTrims()[clip.YouTubeID]
	}
	needed, least := clip.End+trim, clip.End+trim-media.MaxShortfall
	if clip.EndIsLimit {
		needed, least = clip.Start+trim, clip.Start+trim+time.Millisecond
	}
	r.Needed = release.Seconds(needed)
	switch {
	case info.Length == 0:
		if needed > 0 {
			r.Note = "its length is not known without a download"
		}
	case info.Length+info.Slack < least:
		r.Status, r.Next = manifest.Short, "check the span; if the upload has been shortened, build with a full copy in a --media folder"
		r.Reason = fmt.Sprintf("the upload is %s s long, and the span needs %s s", r.Length, r.Needed)
	case !trimKnown:
		r.Note = "its trim is not known, so the upload may be too short; pass Social-IQ's trims.json with --trims"
	case needed > 0 && info.Length-info.Slack < least:
		r.Note = "its length is known only to the second, which is too close to the span's end to tell"
	}
	return r
}
