package media

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// ErrNoAudio means that a file has no audio track.
var ErrNoAudio = errors.New("has no audio track")

// A AudioFile is the default audio track of a file, with or without video. Its time counts from the
// file's start of playback. Several goroutines may cut from it at once.
type AudioFile struct {
	Length time.Duration // by the file's index, or 0 where it has none

	ff *FFmpeg
	*stream
}

// OpenAudio indexes a file's audio. The error wraps ErrNoSound where it has none.
func (f *FFmpeg) OpenAudio(ctx context.Context, path string) (*AudioFile, error) {
	s := &Source{ff: f}
	if err := s.open(ctx, path, "an audio or video file", false); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	audio := &AudioFile{ff: f, stream: s.audio, Length: max(s.audio.clock.At(s.audio.end), 0)}
	if audio.track != nil {
		audio.Length = audio.track.Length()
	}
	return audio, nil
}

// Close releases the file.
func (s *AudioFile) Close() error { return s.file.Close() }

// WAV does a job that names no file, and returns its audio as a 16-bit WAV file.
func (s *AudioFile) WAV(ctx context.Context, job AudioJob) ([]byte, error) {
	dir, err := makeWorkDir("")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	job.From, job.Path = s, filepath.Join(dir, "sound.wav")
	if err := s.ff.CutAudioSpans(ctx, []AudioJob{job})[0].Err; err != nil {
		return nil, err
	}
	return os.ReadFile(job.Path)
}

// aacPreroll is more than the two packets that a decoder needs before its samples are right.
const aacPreroll = mp4index.AudioMargin - resampleMargin

// writePackets writes the AAC packets that cover [from, to) to a file, and returns the time at which
// that file starts. ffmpeg then has no index to read, and a partly downloaded file needs no other bytes.
func (s *AudioFile) writePackets(path string, from, to time.Duration) (starts time.Duration, err error) {
	packets, err := s.track.Samples(from-aacPreroll, to)
	if err != nil {
		return 0, err
	}
	t := &track{kind: "audio", timescale: s.track.Timescale, entry: s.track.Entry}
	for i, p := range packets {
		if i > 0 && s.clock.At(p.PTS) >= to {
			break
		}
		t.samples = append(t.samples, sample{from: s.file, Range: p.Range, duration: p.Duration, key: true})
	}
	if len(t.samples) == 0 {
		return 0, &ShortError{Start: from, End: to, Length: s.Length}
	}
	return s.clock.At(packets[0].PTS), writeMovieFile(path, t)
}
