package inputs

import (
	"context"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/media"
)

// AudioRate is the rate of the mono, 16-bit WAV that models are sent. Speech and omni models
// resample to it anyway.
const AudioRate = 16_000

const audioFolder, audioFile = "sound", "sound.wav"

// AudioSize is about the size of what Cache.Audio gives.
func AudioSize(entry *manifest.Entry) int64 { return int64(Length(entry).Seconds() * AudioRate * 2) }

// Audio gives the audio of a clip that has a SoundID, as WAV.
func (c *Cache) Audio(ctx context.Context, entry *manifest.Entry) (*manifest.File, error) {
	dir := audioDir(entry)
	files, err := c.files(ctx, entry, order{dir: dir, lock: dir, make: func(t *tools) (map[string][]blob, error) {
		if err := t.listening.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer t.listening.Release(1)
		wav, err := c.decodeAudio(ctx, t.FFmpeg, entry)
		return map[string][]blob{dir: {{audioFile, wav}}}, err
	}})
	if err != nil {
		return nil, err
	}
	return &files[0], nil
}

func audioDir(entry *manifest.Entry) string {
	return cache.InputsOf(entry.SoundID()) + "/" + audioFolder
}

// AudioPath is where Audio keeps its file.
func (c *Cache) AudioPath(entry *manifest.Entry) string {
	return c.shelf.locate(audioDir(entry), audioFile)[0]
}

// ReadAudio is Cache.Audio for a caller that needs it only once, and keeps nothing.
func ReadAudio(ctx context.Context, build *manifest.Build, entry *manifest.Entry) ([]byte, error) {
	ff, err := media.Find()
	if err != nil {
		return nil, err
	}
	return NewCache(build).decodeAudio(ctx, ff, entry)
}

func (c *Cache) decodeAudio(ctx context.Context, ff *media.FFmpeg, entry *manifest.Entry) (wav []byte, err error) {
	decode := func(f *footage) error {
		audio, err := ff.OpenAudio(ctx, f.path)
		if err != nil {
			return err
		}
		defer audio.Close()
		job := media.AudioJob{Rate: AudioRate, Channels: 1}
		if f.inPlace {
			job.Start, job.End, job.EndIsLimit = entry.SourceStart(), entry.SourceStart()+entry.Length(), true
		}
		wav, err = audio.WAV(ctx, job)
		return err
	}
	if entry.Audio != nil {
		err = c.sources.useBuilt(entry.Audio.File, decode)
	} else {
		err = c.sources.use(ctx, entry, decode)
	}
	return wav, err
}
