// Package inputs takes frames and audio from a build's clips for models, and keeps them in the
// build, so that any number of runs cost one decode.
package inputs

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
)

// AudioRate is the rate of the mono, 16-bit WAV that models are sent. Speech and omni models
// resample to it anyway.
const AudioRate = 16_000

// Length is how long a clip is: its span, unless the video ended before that.
func Length(entry *manifest.Entry) time.Duration {
	const rounding = 150 * time.Millisecond // what a whole clip may lack at its ends
	span, actual := (entry.End - entry.Start).Duration(), entry.Length()
	if span <= 0 || actual < span-rounding {
		return actual
	}
	return span
}

// AudioSource is the file that holds a clip's audio, or nil.
func AudioSource(entry *manifest.Entry) *manifest.File {
	switch {
	case entry.Audio != nil:
		return &entry.Audio.File
	case entry.Video != nil && entry.Video.Sound:
		return &entry.Video.File
	}
	return nil
}

// AudioSize is about the size of what Cache.Sound gives.
func AudioSize(entry *manifest.Entry) int64 { return int64(Length(entry).Seconds() * AudioRate * 2) }

// Frames gives the clip's frame at each moment as JPEG, no larger than maxSide unless that is 0.
func (c *Cache) Frames(
	ctx context.Context, entry *manifest.Entry, moments []time.Duration, maxSide int,
) ([]manifest.File, error) {
	choice := sha256.New()
	fmt.Fprintln(choice, maxSide)
	for _, at := range moments {
		fmt.Fprintln(choice, int64(at))
	}
	name := fmt.Sprintf("frames-%.6x", choice.Sum(nil))
	return c.files(ctx, entry.Video.File, name, func(ff *media.FFmpeg, clip string, keep storeFunc) error {
		source, err := ff.Open(ctx, media.Input{Video: clip})
		if err != nil {
			return err
		}
		defer source.Close()
		timestamps, err := source.FrameTimes()
		if err != nil {
			return err
		}
		zero, _ := entry.Zero(timestamps) // where the lock does not tell, it is within 50 ms of 0
		times := slices.Clone(moments)
		for i := range times {
			times[i] = max(0, min(times[i]-zero+time.Microsecond, source.Length))
		}
		frames, err := source.JPEGs(ctx, media.JPEGJob{Times: times, MaxSide: maxSide})
		for i := 0; i < len(frames) && err == nil; i++ {
			err = keep(fmt.Sprintf("%06d.jpg", moments[i].Milliseconds()), frames[i])
		}
		return err
	})
}

// Audio gives the audio of a clip that has a SoundSource, as WAV.
func (c *Cache) Audio(ctx context.Context, entry *manifest.Entry) (*manifest.File, error) {
	files, err := c.files(ctx, *AudioSource(entry), "sound", func(ff *media.FFmpeg, clip string, keep storeFunc) error {
		wav, err := decodeAudio(ctx, ff, clip)
		if err != nil {
			return err
		}
		return keep("sound.wav", wav)
	})
	if err != nil {
		return nil, err
	}
	return &files[0], nil
}

// ReadAudio is Cache.Sound for a caller that needs it only once, and keeps nothing.
func ReadAudio(ctx context.Context, build *manifest.Build, entry *manifest.Entry) ([]byte, error) {
	ff, clip, err := open(build, *AudioSource(entry))
	if err != nil {
		return nil, err
	}
	return decodeAudio(ctx, ff, clip)
}

func decodeAudio(ctx context.Context, ff *media.FFmpeg, clip string) ([]byte, error) {
	audio, err := ff.OpenAudio(ctx, clip)
	if err != nil {
		return nil, err
	}
	defer audio.Close()
	return audio.WAV(ctx, AudioRate, 1)
}

// open finds ffmpeg, and the path of a file that is still what the lock says.
func open(build *manifest.Build, file manifest.File) (ff *media.FFmpeg, path string, err error) {
	if err := build.Copy(io.Discard, file); err != nil {
		return nil, "", err
	}
	if ff, err = media.Find(); err != nil {
		return nil, "", err
	}
	path, err = filepath.Abs(filepath.Join(build.Dir, filepath.FromSlash(file.Path)))
	return ff, path, err
}
