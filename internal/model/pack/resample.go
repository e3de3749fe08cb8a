package pack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/media"
)

// Resampled describes what a clip was resampled to.
type Resampled struct {
	FPS      decimal `json:"fps" parquet:"fps"`
	Width    int64   `json:"width" parquet:"width"`
	Height   int64   `json:"height" parquet:"height"`
	Frames   int64   `json:"frames" parquet:"frames"`
	Duration decimal `json:"duration" parquet:"duration"` // in seconds
}

// resamples reports whether a dataset's clips are to be encoded anew.
func (o Options) resamples() bool { return o.FPS > 0 || o.MaxSide > 0 || o.clipOption() != "" }

func (o Options) scaling() media.Scaling {
	return media.Scaling{ShortSide: o.ShortSide, MaxSide: o.MaxSide, Crop: o.Crop}
}

// checkResampling refuses, before any work, a clip that the options do not fit.
func (o Options) checkResampling(entry *manifest.Entry) error {
	video := entry.Footage()
	if _, _, err := o.scaling().Size(video.Width, video.Height); errors.Is(err, media.ErrCropTooLarge) {
		return cropOption.Errorf("clip %s: %v; %s %d scales every clip to fit", entry.ID, err, shortSideOption, o.Crop)
	} else if err != nil {
		return fmt.Errorf("clip %s: %w", entry.ID, err)
	}
	frames := video.Frames
	if o.FPS > 0 {
		frames = media.CountAtRate(inputs.Length(entry), o.FPS)
	}
	if o.AsFrames && frames > config.FrameLimit {
		return asFramesOption.Errorf("clip %s would have %d frames, and %s writes at most %d of a clip; give a lower %s",
			entry.ID, frames, asFramesOption, config.FrameLimit, config.FPS)
	}
	return nil
}

// eachResampled hands add each clip's small copy, in order. It works ahead on all cores, and keeps the copies
// in dir meanwhile. A clip whose source is at fault goes to skip.
func eachResampled(
	ctx context.Context, b *manifest.Build, opts Options, dir string, samples []clipSample,
	add func(clipSample) error, skip func(clipSample, error),
) error {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer os.RemoveAll(dir)
	defer running.Wait()
	defer cancel()

	type made struct {
		clipSample
		err error
	}
	var ahead []chan made
	var length time.Duration // of the clips ahead
	cache, cores := inputs.NewCache(b), runtime.GOMAXPROCS(0)
	// Long clips gain nothing from waiting together, and their copies would pile up on the disk.
	hasRoom := func() bool {
		return len(ahead) <= cores || len(ahead) < (cores+2)*media.ResampleBatch && length < time.Duration(cores)*time.Hour/2
	}
	for len(samples) > 0 || len(ahead) > 0 {
		for ; len(samples) > 0 && hasRoom(); samples = samples[1:] {
			s, done := samples[0], make(chan made, 1)
			ahead, length = append(ahead, done), length+s.entry.Length()
			running.Go(func() {
				err := s.resample(ctx, cache, opts, filepath.Join(dir, s.Key))
				done <- made{s, err}
			})
		}
		s := <-ahead[0]
		var err error
		switch {
		case s.err == nil:
			err = add(s.clipSample)
		case media.IsSourceFault(s.err):
			skip(s.clipSample, s.err)
		default:
			err = fmt.Errorf("clip %s: %w", s.ClipID, s.err)
		}
		if err := cmp.Or(err, os.RemoveAll(filepath.Join(dir, s.Key))); err != nil {
			return err
		}
		ahead, length = ahead[1:], length-s.entry.Length()
	}
	return nil
}

// resample makes a copy in dir, which becomes the sample's media.
func (s *clipSample) resample(ctx context.Context, cache *inputs.Cache, opts Options, dir string) error {
	job := media.ResampleJob{
		FPS: opts.FPS, Scaling: opts.scaling(), Mute: opts.NoAudio, JPEG: opts.AsFrames, Path: dir, TempDir: dir,
	}
	if !job.JPEG {
		job.Path = filepath.Join(dir, "copy.mp4")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	made, err := cache.Resample(ctx, s.entry, job)
	if err != nil {
		return err
	}
	s.Resampled = &Resampled{
		FPS: decimal(made.FPS), Width: int64(made.Width), Height: int64(made.Height), Frames: int64(made.Frames),
		Duration: decimal(made.Length.Round(time.Microsecond).Seconds()),
	}
	s.media = nil
	add := func(suffix, path string) error {
		file, err := fileAt(path)
		s.media = append(s.media, member{suffix: suffix, file: file})
		return err
	}
	if !job.JPEG {
		return add("mp4", job.Path)
	}
	for i, path := range made.JPEGs {
		if err := add(frameSuffix(i), path); err != nil {
			return err
		}
	}
	return nil
}

// frameSuffix sorts in the frames' order, up to config.FrameLimit of them.
func frameSuffix(i int) string { return fmt.Sprintf("%04d.jpg", i) }

// describeCopies says, for a card, what the clips were resampled to.
func describeCopies(copies []*Resampled) string {
	text := "\nThe clips are resampled. Each sample's metadata has its own figures.\n\n| Field | Value |\n|---|---|\n"
	for _, field := range []struct {
		name  string
		value func(*Resampled) decimal
	}{
		{"fps", func(c *Resampled) decimal { return c.FPS }},
		{"width", func(c *Resampled) decimal { return decimal(c.Width) }},
		{"height", func(c *Resampled) decimal { return decimal(c.Height) }},
		{"frames", func(c *Resampled) decimal { return decimal(c.Frames) }},
		{"duration", func(c *Resampled) decimal { return c.Duration }},
	} {
		order := func(a, b *Resampled) int { return cmp.Compare(field.value(a), field.value(b)) }
		ends := []string{
			fmt.Sprint(field.value(slices.MinFunc(copies, order))), fmt.Sprint(field.value(slices.MaxFunc(copies, order))),
		}
		text += fmt.Sprintf("| %s | %s |\n", field.name, strings.Join(slices.Compact(ends), " to "))
	}
	return text
}

// fileAt describes a file outside the build, so that it is read as the build's are.
func fileAt(path string) (*manifest.File, error) {
	file, err := state.HashFile(path)
	return new(file.From(func(w io.Writer) error {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		_, err = io.Copy(w, f)
		return err
	})), err
}
