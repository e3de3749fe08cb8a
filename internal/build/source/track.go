package source

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// TrackStamp is the stamp of captions that are in the source itself, and so change only with it.
const TrackStamp = "track"

// offerTrack gives a local origin that has no caption file the means to read its source's subtitles.
func (s *Session) offerTrack(ctx context.Context, c Candidate, o *Origin) Captions {
	none := s.localCaptions(ctx, c, o)
	if none.Stamp != "" || none.Transcript != nil || c.frames != nil {
		return none
	}
	offer := none
	offer.Track = func() Captions {
		words, err := s.tracks.Get(c.path().location(), func() (*transcript.Transcript, error) {
			return s.readTrack(ctx, c, o.path)
		})
		switch {
		case errors.As(err, new(media.SubtitlesError)):
			return Captions{Missing: miss.Portable(err.Error(), nil) + "; put a caption file beside the video"}
		case err != nil:
			cause := miss.Portable(err.Error(), []string{c.Dir()})
			return Captions{Missing: "its subtitle tracks could not be read: " + cause, Retry: true}
		case words == nil:
			return none
		}
		// A track keeps its own file's time, whatever the release says of its files of subtitles.
		return Captions{Transcript: words, Start: o.Start(), Stamp: TrackStamp}
	}
	return offer
}

// readTrack gives nil for a file with no subtitles. local is where the file is, if it is open.
func (f *Finder) readTrack(ctx context.Context, c Candidate, local string) (*transcript.Transcript, error) {
	if local == "" {
		paths, release, err := openAll(ctx, []storePath{c.path()})
		if err != nil {
			return nil, err
		}
		defer release()
		local = paths[0]
	}
	var subs *media.Subtitles
	err := f.opts.Timeout.Indexing(ctx, local, func(ctx context.Context) (err error) {
		subs, err = f.opts.FFmpeg.Subtitles(ctx, local)
		return err
	})
	if err != nil || subs == nil {
		return nil, err
	}
	words, err := transcript.Parse(subs.SRT)
	if err != nil {
		return nil, media.SubtitlesError(fmt.Sprintf("subtitle track %d: %v", subs.Track, err))
	}
	words = words.Cut(subs.Zero, subs.Zero+release.NoEnd)
	words.Name = fmt.Sprintf("subtitle track %d", subs.Track)
	return words, nil
}

// TrackIsUnread reports whether a clip that has no transcript should have its local source searched for subtitles:
// where the last try failed or, with retry, where it was built by a release that read no tracks.
func TrackIsUnread(files []Candidate, old *state.Record, retry bool) bool {
	words := old.Built.Transcript
	if words == nil || words.Text != nil || old.Captions != "" {
		return false
	}
	const earlierReason = "no captions lie beside the video"
	isEarlier := strings.HasPrefix(words.Missing, earlierReason+";") || strings.HasSuffix(words.Missing, earlierReason)
	if !old.RetryCaptions && (!retry || !isEarlier) {
		return false
	}
	_, isThere := BuiltFrom(files, old)
	return isThere
}
