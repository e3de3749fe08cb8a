package cut

import (
	"context"
	"errors"
	"time"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// cutAudio cuts the audio of clips from any sources, with as few runs of ffmpeg as can be.
func (c *Cutter) cutAudio(ctx context.Context, works []*Work) {
	c.runAudio(ctx, works)
	// Of some files, only a decode tells the length, and so whether a span is to be clamped.
	var again []*Work
	for _, w := range works {
		if short, is := errors.AsType[*media.ShortError](w.Err); is && w.From.Length == 0 {
			if w.From.Length = short.Length; c.spanOf(w).clamped {
				again = append(again, w)
			}
		}
	}
	c.runAudio(ctx, again)
}

func (c *Cutter) runAudio(ctx context.Context, works []*Work) {
	if len(works) == 0 {
		return
	}
	jobs := make([]media.AudioJob, len(works))
	var length time.Duration
	for i, w := range works {
		s := c.spanOf(w)
		jobs[i] = media.AudioJob{
			From: w.From.Audio, Start: s.start, End: s.end, EndIsLimit: s.endIsLimit,
			FLAC: c.Audio.FLAC, Rate: c.Audio.Rate, Channels: c.Audio.Channels,
			Path: w.Stage.Temp(), TempDir: w.Stage.Dir,
		}
		length += max(s.length, 0)
	}
	var outcomes []media.AudioOutcome
	stopped := c.Cores.Decode(ctx, len(works), length, func(ctx context.Context, _ int) error {
		outcomes = c.FFmpeg.CutAudioSpans(ctx, jobs)
		return ctx.Err()
	})
	for i, w := range works {
		switch {
		case stopped != nil && (outcomes == nil || outcomes[i].Err != nil):
			w.Err = stopped
		case outcomes[i].Err != nil:
			w.Err = outcomes[i].Err
		default:
			w.Err = c.recordAudio(w, jobs[i].Path, outcomes[i].Result)
		}
	}
}

// recordAudio puts the audio file in its clip's record.
func (c *Cutter) recordAudio(w *Work, path string, result *media.AudioResult) (err error) {
	built := w.Next.Built
	if built.Fingerprint == nil && built.InPlace == nil { // else the video has settled these
		w.Next.Length, built.Clamped = result.Length, c.spanOf(w).clamped
	}
	built.Audio = &manifest.Audio{
		Rate: result.Rate, Channels: result.Channels, Samples: result.Samples, Length: release.Seconds(result.Length),
	}
	ext := ".wav"
	if c.Audio.FLAC {
		ext = ".flac"
	}
	built.Audio.File, err = w.Stage.Take(state.AudioDir+"/"+w.Clip.ID+ext, path)
	return err
}
