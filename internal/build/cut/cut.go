package cut

import (
	"cmp"
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/internal/build/schedule"
	"github.com/benchcut/benchcut/internal/build/source"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// A Cutter makes the files of one release's clips. It is safe for concurrent use.
type Cutter struct {
	Options
	Aliases Aliases
	FFmpeg  *media.FFmpeg
	Cores   *schedule.Cores
	Timeout schedule.Timeout
	// Version gives FFmpeg's, or nothing. It is called only once something is made.
	Version func() string
}

// Work is one clip on its way through a Cutter.
type Work struct {
	source.Request
	Old   *state.Record // as Inspect gave it
	Stale Parts         // those of Old that are absent, damaged or not as now asked
	From  *source.Origin
	// MatchTarget is the authors' clip that is to be looked for, if any.
	MatchTarget *manifest.Entry
	Stage       *state.Stage

	// Next is the clip's record once its files are staged, unless there is an Err.
	Next *state.Record
	Err  error

	wanted, redo Parts
}

// Make stages those parts of each clip that are stale or that its source changes. It calls done
// for each as it ends, from several goroutines, and returns done's first error.
func (c *Cutter) Make(ctx context.Context, batch []*Work, done func(*Work) error) error {
	group, ctx := errgroup.WithContext(ctx)
	finish := func(works ...*Work) {
		for _, w := range works {
			group.Go(func() error {
				if w.Err == nil && w.redo&w.wanted&InPlace != 0 {
					w.Err = c.describeInPlace(ctx, w)
				}
				if w.Err == nil {
					w.Err = c.stageTranscript(w)
					w.Next.Built.Options = c.Recorded(w.wanted, w.Next.Built)
					c.recordFFmpegVersion(w)
				}
				return done(w)
			})
		}
	}

	var begun sync.WaitGroup
	for _, w := range batch {
		begun.Go(func() { w.Err = c.begin(ctx, w) })
	}
	begun.Wait()

	var audios, videos []*Work
	for _, w := range batch {
		switch toMake := w.redo & w.wanted; {
		case w.Err != nil || toMake&(VideoAndStills|Audio) == 0:
			finish(w)
		case toMake&Audio != 0:
			audios = append(audios, w)
		default:
			videos = append(videos, w)
		}
	}
	for _, works := range c.groupByDecode(videos) {
		group.Go(func() error {
			c.cutVideos(ctx, works)
			finish(works...)
			return nil
		})
	}
	c.cutAudio(ctx, audios)
	finish(audios...)
	return group.Wait()
}

// recordFFmpegVersion records which ffmpeg made the parts that are new.
func (c *Cutter) recordFFmpegVersion(w *Work) {
	by := &w.Next.FFmpeg
	for part, version := range map[Parts]*string{Video: &by.Video, Stills: &by.Stills, Audio: &by.Audio} {
		switch {
		case w.redo&part == 0:
		case w.wanted&part != 0:
			*version = c.Version()
		default:
			*version = ""
		}
	}
}

// begin settles where a clip lies in its source, and starts its next record.
func (c *Cutter) begin(ctx context.Context, w *Work) error {
	if w.From.Err != nil {
		return w.From.Err
	}
	if w.MatchTarget != nil && !w.From.Unopened {
		length := min(w.Clip.End-w.Clip.Start, w.From.Length)
		locate := func(ctx context.Context, _ int) error { return w.From.Locate(ctx, w.MatchTarget) }
		if err := c.Cores.Decode(ctx, 1, length, locate); err != nil {
			return err
		}
	}
	c.carryOver(w)
	return nil
}

// carryOver starts a clip's next record with what still holds of the old, and notes what does not.
func (c *Cutter) carryOver(w *Work) {
	clip, from := w.Clip, w.From
	w.wanted = c.Wanted(clip, w.Old.Built, from.Name != "")
	if w.Stale == Everything || !sameSource(w.Old, from) {
		w.Next = &state.Record{Built: &manifest.Entry{
			ID: clip.ID, Status: manifest.OK, Start: release.Seconds(clip.Start), End: release.Seconds(clip.End),
			Source: &from.Source,
		}}
		w.drop(Everything)
	} else {
		w.Next = new(*w.Old)
		w.Next.Built, w.Next.Miss, w.Next.Attempt = new(*w.Old.Built), nil, ""
		w.drop(w.Stale)
		// The stream that is named is the video's, if the clip has one.
		built := w.Next.Built
		if built.InPlace == nil && !from.Unopened {
			w.drop(InPlace)
		}
		if built.Source.Stream != from.Stream && (c.Audio == nil || built.Fingerprint == nil) {
			built.Source = &from.Source
			w.drop(VideoAndStills)
		}
	}
	if c.NoClips { // a video that was dropped is not made again
		w.wanted = c.Wanted(clip, w.Next.Built, from.Name != "")
	}
	if w.Next.Tried = from.Tried; w.Next.SourcePath != from.Path {
		w.Next.SourcePath, w.Next.Out = from.Path, ""
	}
	if c.Audio == nil {
		w.Next.PoorStream = from.PoorStream
	}
}

// drop takes parts out of the next record. Those that are wanted are made anew.
func (w *Work) drop(parts Parts) {
	w.redo |= parts
	built := w.Next.Built
	if parts&Video != 0 {
		built.Video, w.Next.Decoded = nil, false
	}
	if parts&Stills != 0 {
		built.Stills, built.Sheet, w.Next.Thumbnails = nil, nil, nil
	}
	if parts&Audio != 0 {
		built.Audio = nil
	}
	if parts&Transcript != 0 {
		built.Transcript = nil
	}
	if parts&InPlace != 0 {
		built.InPlace = nil
	}
}

// sameSource reports whether old was built from this place in this file or upload.
func sameSource(old *state.Record, from *source.Origin) bool {
	was, now := *old.Built.Source, from.Source
	was.Stream, now.Stream = "", ""
	sameFile := from.Name == "" || old.LastTried() == "" || old.LastTried() == from.Tried[len(from.Tried)-1]
	return was == now && sameFile
}

// A span is where a clip lies in its source.
type span struct {
	start, end time.Duration
	endIsLimit bool
	clamped    bool // the source ends before the clip should
	length     time.Duration
}

func (c *Cutter) spanOf(w *Work) span {
	s := span{start: w.From.Start(), endIsLimit: w.Clip.EndIsLimit, length: w.Clip.End - w.Clip.Start}
	s.end = s.start + s.length
	has := cmp.Or(w.From.Length, s.end) // the length of audio may be unknown
	if c.Clamp && !s.endIsLimit && s.start < has && s.end > has+media.MaxShortfall {
		s.endIsLimit, s.clamped = true, true
	}
	if s.endIsLimit {
		s.length = min(s.end, has) - s.start
	}
	return s
}
