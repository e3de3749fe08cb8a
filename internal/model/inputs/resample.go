package inputs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/media"
)

const videoFile = "video.mp4"

// videoCRF keeps a small video's frames about as sharp as a usual JPEG.
const videoCRF = 22

// ErrTooLarge means that a small video is still over its limit.
var ErrTooLarge = errors.New("too large")

// Resample makes a small copy of a clip that has Footage, and does not keep it. It sets the job's source and span.
// Copies that are asked for at once share runs of ffmpeg.
func (c *Cache) Resample(
	ctx context.Context, entry *manifest.Entry, job media.ResampleJob,
) (result *media.ResampleResult, err error) {
	t, err := c.tools()
	if err != nil {
		return nil, err
	}
	job.MaxHeight, job.Mute = entry.Options.MaxHeight, job.Mute || !entry.Footage().Sound
	err = c.sources.use(ctx, entry, func(f *footage) (err error) {
		t.indexing <- struct{}{}
		job.From, err = f.video(ctx, t.FFmpeg)
		if <-t.indexing; err != nil {
			return err
		}
		if job.Start, _, err = spanIn(job.From, f.inPlace, entry); err != nil {
			return err
		}
		if job.End = job.Start + Length(entry); job.FPS == 0 && !f.inPlace {
			job.Start, job.End = 0, job.From.Length // all of the clip's frames, at their own times
		}
		result, err = t.resampler.Resample(ctx, job)
		return err
	})
	return result, err
}

// A SmallVideo is a clip at a lower rate or size, with its sound.
type SmallVideo struct {
	FPS       float64 // 0 for every frame
	MaxFrames int     // lowers the rate for a clip that would have more; 0 for no limit
	MaxSide   int     // 0 for no limit
}

// Rate is the frames a second of a clip's small video, or 0 for the clip's own.
func (v SmallVideo) Rate(entry *manifest.Entry) float64 {
	if length := Length(entry); v.MaxFrames > 0 && media.CountAtRate(length, v.FPS) > v.MaxFrames {
		return math.Floor(1e6*float64(v.MaxFrames)/length.Seconds()) / 1e6
	}
	return v.FPS
}

// Frames is how many frames a clip's small video has. The zero SmallVideo stands for the clip itself.
func (v SmallVideo) Frames(entry *manifest.Entry) int {
	if v.FPS == 0 {
		return entry.Footage().Frames
	}
	return media.CountAtRate(Length(entry), v.Rate(entry))
}

// ID changes when the frames or the sound of a clip's small video do. Requests' digests have it, so how it is
// made must not change.
func (v SmallVideo) ID(entry *manifest.Entry) string {
	return fmt.Sprintf("%s %v %d %d %t", entry.FootageID(), v.Rate(entry), v.Frames(entry), v.MaxSide, entry.Footage().Sound)
}

func (v SmallVideo) dir(entry *manifest.Entry) string {
	return fmt.Sprintf("%s/video-%.6x", cache.InputsOf(entry.FootageID()), sha256.Sum256([]byte(v.ID(entry))))
}

// Video gives a small video of a clip that has Footage, as MP4. One of over maxBytes is ErrTooLarge.
func (c *Cache) Video(ctx context.Context, entry *manifest.Entry, v SmallVideo, maxBytes int64) (*manifest.File, error) {
	dir := v.dir(entry)
	files, err := c.files(ctx, entry, order{dir: dir, lock: dir, make: func(*tools) (map[string][]blob, error) {
		data, err := c.encodeVideo(ctx, entry, v, maxBytes)
		return map[string][]blob{dir: {{videoFile, data}}}, err
	}})
	if err != nil {
		return nil, err
	}
	return &files[0], nil
}

// VideoPath is where Video keeps its file.
func (c *Cache) VideoPath(entry *manifest.Entry, v SmallVideo) string {
	return c.shelf.locate(v.dir(entry), videoFile)[0]
}

func (c *Cache) encodeVideo(ctx context.Context, entry *manifest.Entry, v SmallVideo, maxBytes int64) ([]byte, error) {
	temp, err := os.MkdirTemp("", "benchcut-video-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp)
	job := media.ResampleJob{
		FPS: v.Rate(entry), Scaling: media.Scaling{MaxSide: v.MaxSide}, CRF: videoCRF, SpeechAudio: true,
		Path: filepath.Join(temp, videoFile), TempDir: temp,
	}
	if _, err := c.Resample(ctx, entry, job); err != nil {
		return nil, err
	}
	if info, err := os.Stat(job.Path); err == nil && info.Size() > maxBytes {
		return nil, fmt.Errorf("its video has %d MiB, which is %w", info.Size()>>20, ErrTooLarge)
	}
	return os.ReadFile(job.Path)
}
