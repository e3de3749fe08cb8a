// Package resolve finds which references still work, and whether each upload is long enough for
// its spans, without downloading video.
package resolve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/build/schedule"
	"github.com/benchcut/benchcut/internal/build/source"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// lookUpsAtOnce hides the latency; the pace sets the rate.
const lookUpsAtOnce = 4

// Options configure Run.
type Options struct {
	Network fetch.Options
	// Trims is the user's file. With none here or in a release, they are downloaded once a clip needs one.
	Trims string
	Media []string // folders of the videos that a release names by file
	Log   io.Writer
}

// Link is the release that stands for an id or URL alone. It needs the video to reach the link's time.
func Link(ref fetch.Reference) *release.Release {
	return &release.Release{Clips: []release.Clip{{
		ID: ref.String(), YouTubeID: ref.YouTubeID, URL: ref.URL,
		Start: ref.Start, End: release.NoEnd, EndIsLimit: true,
	}}}
}

// An upload is a video to look up, and the clips that wait for the answer.
type upload struct {
	ref     fetch.Reference
	pending []pending
}

type pending struct {
	clip   *release.Clip
	finder *source.Finder // of its release
	place  int            // in the report
}

// Run looks up each upload of the releases once. The report keeps the order of their clips.
func Run(ctx context.Context, releases []*release.Release, o Options) (*Report, error) {
	var meter *progress.Meter
	o.Network.Log = func(line string) { meter.Printf("%s", line) }
	client := fetch.New(o.Network)
	report := &Report{Clips: []Result{}, Statuses: map[manifest.Status]int{}}
	uploads, err := report.plan(ctx, releases, source.Options{Media: o.Media, Trims: o.Trims, Client: client})
	if err != nil {
		return nil, err
	}

	meter = progress.New(cmp.Or(o.Log, io.Discard), "videos", len(uploads))
	defer meter.Close()
	onYouTube := slices.DeleteFunc(slices.Clone(uploads), func(u *upload) bool { return u.ref.YouTubeID == "" })
	source.AnnouncePace(meter, client, len(onYouTube))
	err = schedule.Each(ctx, len(uploads), lookUpsAtOnce, func(ctx context.Context, i int) error {
		defer meter.Begin(uploads[i].ref.String())()
		defer meter.Step("")
		return report.lookUp(ctx, client, uploads[i])
	})
	if err != nil {
		return nil, err
	}
	for _, result := range report.Clips {
		report.Statuses[result.Status]++
	}
	return report, nil
}

// plan settles the clips that need no network, and lists the uploads of the others.
func (r *Report) plan(ctx context.Context, releases []*release.Release, opts source.Options) ([]*upload, error) {
	var uploads []*upload
	byRef := map[fetch.Reference]*upload{}
	for _, rel := range releases {
		finder, err := source.NewFinder(ctx, rel, opts)
		if err != nil {
			return nil, err
		}
		for i := range rel.Clips {
			clip := &rel.Clips[i]
			result := Result{ID: clip.ID, Status: manifest.OK, File: finder.NamedFile(clip)}
			ref := fetch.Reference{YouTubeID: clip.YouTubeID, URL: clip.URL}
			switch {
			case result.File != "":
			case !source.HasReference(clip):
				result = unreferenced(clip, finder.Unreachable(clip))
			default:
				if byRef[ref] == nil {
					byRef[ref] = &upload{ref: ref}
					uploads = append(uploads, byRef[ref])
				}
				byRef[ref].pending = append(byRef[ref].pending, pending{clip, finder, len(r.Clips)})
			}
			r.Clips = append(r.Clips, result)
		}
	}
	return uploads, nil
}

func (r *Report) lookUp(ctx context.Context, client *fetch.Client, u *upload) error {
	info, err := client.Resolve(ctx, u.ref)
	failure, explained := errors.AsType[*fetch.Error](err)
	if err != nil && !explained {
		return err
	}
	for _, w := range u.pending {
		result := &r.Clips[w.place]
		if explained {
			*result = Result{Status: manifest.Status(failure.Kind), Reason: failure.Reason, Next: failure.Next}
		} else {
			*result = checkSpan(w.clip, info, w.finder)
		}
		result.ID, result.Reference = w.clip.ID, u.ref.String()
	}
	return nil
}

// unreferenced words why for a user who is not building yet.
func unreferenced(clip *release.Clip, why *miss.Error) Result {
	r := Result{ID: clip.ID, Status: why.Status, Reason: manifest.Respell(why.Reason)}
	switch {
	case clip.LocalFile != "":
		r.Next = manifest.Respell(why.Next)
	case !clip.Withheld:
		r.Reason = "the release gives no YouTube id or URL for it"
		r.Next = fmt.Sprint("build it from your own copy, with ", option.Media)
	}
	return r
}

// checkSpan compares a clip's span with the length of an upload that works. It calls a clip short only
// where that is certain, and notes where only a build can tell.
func checkSpan(clip *release.Clip, info *fetch.Info, finder *source.Finder) Result {
	r := Result{
		Status: manifest.OK, Title: info.Title, Length: release.Seconds(info.Length),
		Stream: info.Stream, Captions: info.Captions,
	}
	// With no trim known, the least that the span needs can still prove the upload short.
	var trim time.Duration
	var noTrim error
	if clip.FromExcerpt {
		trim, noTrim = finder.Trim(clip.YouTubeID)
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
		r.Status = manifest.Short
		r.Reason = fmt.Sprintf("the upload is %s s long, and the span needs %s s", r.Length, r.Needed)
		r.Next = fmt.Sprintf("check the span; if the upload has been shortened, "+
			"build with a full copy in a %s folder, or with %s", option.Media, option.Name("clamp"))
	case noTrim != nil:
		set := release.Excerpts()
		r.Note = fmt.Sprintf("its trim is not known, so the upload may be too short; pass %s's %s with %s",
			set.Dataset, set.TrimsFile, option.Trims)
		if _, cause, failed := strings.Cut(miss.Of(noTrim).Reason, "; "); failed {
			r.Note += " (" + cause + ")"
		}
	case needed > 0 && info.Length-info.Slack < least:
		r.Note = "its length is known only to the second, which is too close to the span's end to tell"
	}
	return r
}
