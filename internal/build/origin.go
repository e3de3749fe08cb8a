package build

import (
	"context"
	"fmt"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build/match"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// The values of manifest.Source.OffsetFrom.
const (
	offsetFromTrim  = "trim"
	offsetFromFlag  = "flag"
	offsetFromMatch = "match"
)

const (
	// longestCut is the most that a dataset's 60 s cut measures.
	longestCut = 61 * time.Second
	// clipExcess is how much longer than its span a finished clip may be: other tools add a frame
	// or two. One that is longer still may start at an earlier keyframe.
	clipExcess = 250 * time.Millisecond
)

// An origin is the source that was chosen for a clip.
type origin struct {
	manifest.Source
	tried    []string // as in record
	video    *media.Source
	captions func() captions
	release  func() // may be nil
}

func (o *origin) close() {
	if o.release != nil {
		o.release()
	}
}

// choose opens the first source that has the clip. Even with an error, o tells what was tried.
func (b *builder) choose(ctx context.Context, t *task, shared *sources) (o *origin, err error) {
	o = &origin{}
	var unfit *miss
	for _, file := range t.files {
		o.Source = manifest.Source{Kind: file.kind, Name: file.name, YouTubeID: t.clip.YouTubeID}
		o.tried = append(o.tried, file.stamp())
		if err := file.check(); err != nil {
			return o, &miss{Status: manifest.Failed, Reason: err.Error(), Next: "if the file is yours, name its folder with --siq2"}
		}
		if o.video, err = shared.open(ctx, file.path()); err != nil {
			return o, err
		}
		if why := b.passOver(t.clip, file, o.video.Length); why != nil {
			if unfit == nil {
				unfit = why
				unfit.Source = new(o.Source)
			}
			continue
		}
		o.captions = func() captions { return localCaptions(file, t.clip) }
		return o, b.placeLocal(o, t.clip)
	}

	o.Source = manifest.Source{}
	why := b.unreachable(t.clip)
	switch {
	case why == nil:
		return o, b.fetch(ctx, o, t.clip)
	case unfit != nil:
		return o, unfit
	}
	return o, why
}

// passOver says why a file of this length is not what its name suggests, or is nil.
func (b *builder) passOver(clip *release.Clip, file candidate, length time.Duration) *miss {
	because := func(status manifest.Status, next, format string, args ...any) *miss {
		return &miss{Status: status, Next: next, Reason: fmt.Sprintf("%s is %.3f s long, ", file.name, length.Seconds()) + fmt.Sprintf(format, args...)}
	}
	span := clip.End - clip.Start
	_, given := b.offset(clip)
	const nextClip = "replace it with the exact clip, or give --media the whole upload as <youtube_id>.mp4"
	switch file.kind {
	case manifest.FromClip:
		// Under an upload's name, or with a later start, a short file need not be this clip at all.
		mayEndEarly := clip.EndIsLimit && clip.Start == 0 && stem(file.name) != clip.YouTubeID
		if length > span+clipExcess {
			return because(manifest.Failed, nextClip, "so it is not the finished clip of %s s", release.Seconds(span))
		}
		if length < span-media.MaxShortfall && !mayEndEarly {
			return because(manifest.Short, nextClip, "and the clip is %s s", release.Seconds(span))
		}
	case manifest.FromCut:
		if file.shelf.doubtful && length > longestCut {
			return because(manifest.Failed, "give it to --siq2 if it is one", "so it is no 60 s cut")
		}
	case manifest.FromUpload:
		if !clip.FromCut && !given && file.shelf.home != "" && length <= longestCut && b.trims.local[clip.YouTubeID] != 0 {
			return because(manifest.Missing, "give --media the whole upload, or say where the file starts with --offset ID=SECONDS (0 if it is whole)",
				"and lies among a dataset's 60 s cuts, while the span counts from the start of the upload")
		}
	}
	return nil
}

// placeLocal sets the offset of a local file.
func (b *builder) placeLocal(o *origin, clip *release.Clip) error {
	switch o.Kind {
	case manifest.FromClip:
		o.Offset = release.Seconds(-clip.Start)
		return nil
	case manifest.FromCut:
		return nil
	}
	if err := b.placeUpload(o, clip); err != nil {
		return err
	}
	if o.OffsetFrom == offsetFromTrim && o.Offset != 0 && o.video.Length <= longestCut {
		return &miss{
			Status: manifest.Failed,
			Reason: fmt.Sprintf("%s is %.3f s long, so it may be the dataset's 60 s cut already, to which the trim of %s s must not be added", o.Name, o.video.Length.Seconds(), o.Offset),
			Next:   fmt.Sprintf("if it is the cut, give its folder to --siq2; if it is the whole upload, add --offset %s=%s", clip.YouTubeID, o.Offset),
		}
	}
	return nil
}

// placeUpload sets the offset of a whole upload.
func (b *builder) placeUpload(o *origin, clip *release.Clip) error {
	if offset, given := b.offset(clip); given {
		o.Offset, o.OffsetFrom = release.Seconds(offset), offsetFromFlag
		if clip.Start+offset < 0 {
			return &miss{Status: manifest.Failed, Next: "correct --offset",
				Reason: fmt.Sprintf("with an offset of %s s, the span starts before the video does", o.Offset)}
		}
	} else if clip.FromCut {
		trim, err := b.trims.of(clip.YouTubeID)
		if err != nil {
			return err
		}
		o.Offset, o.OffsetFrom = release.Seconds(trim), offsetFromTrim
	}
	return nil
}

// fetch gets the clip's span from the network.
func (b *builder) fetch(ctx context.Context, o *origin, clip *release.Clip) error {
	o.Source = manifest.Source{Kind: manifest.FromYouTube, YouTubeID: clip.YouTubeID}
	if clip.YouTubeID == "" {
		o.Kind = manifest.FromURL
	}
	if err := b.placeUpload(o, clip); err != nil {
		return err
	}
	start, end := clip.Start, clip.End
	if authors := b.sought(clip); authors != nil {
		start, end = min(start, authors.Start.Duration())-match.Reach, max(end, authors.End.Duration())+match.Reach
	}
	offset := o.Offset.Duration()
	fetched, err := b.client.Fetch(ctx, fetch.Reference{YouTubeID: clip.YouTubeID, URL: clip.URL}, max(0, start+offset), end+offset)
	if err != nil {
		return err
	}
	o.Stream, o.release = fetched.Stream, fetched.Release
	o.captions = func() captions {
		return captions{words: fetched.Transcript, missing: fetched.NoTranscript, retry: fetched.TranscriptMayCome}
	}
	// Each clip opens the files anew, since they hold only the spans that have been fetched so far.
	if o.video, err = b.open(ctx, media.Input{Picture: fetched.Picture, Sound: fetched.Sound}); err != nil {
		return err
	}
	o.release = func() { o.video.Close(); fetched.Release() }
	return nil
}

// seek moves the offset to where the authors' clip is found.
func (o *origin) seek(ctx context.Context, authors *manifest.Entry) error {
	stated := authors.Start.Duration()
	start, err := match.Find(ctx, o.video, authors, stated+o.Offset.Duration())
	if err != nil {
		return err
	}
	o.Offset, o.OffsetFrom = release.Seconds(start-stated), offsetFromMatch
	return nil
}
