// Package onevideo cuts a clip or takes stills from one video, outside any release.
package onevideo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/media"
)

// Endless is an end that no video reaches.
const Endless = 10000 * time.Hour

// A Video is one source outside any release.
type Video struct {
	quality cut.Quality
	ffmpeg  *media.FFmpeg
	path    string
	ref     fetch.Reference
	client  *fetch.Client
}

// Find reads source as a file or else, with a network, as a YouTube id or a URL. It opens
// nothing yet.
func Find(source string, quality cut.Quality, network *fetch.Options) (v *Video, err error) {
	v = &Video{quality: quality}
	if v.ffmpeg, err = media.Find(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(source); err == nil {
		v.path = source
		return v, nil
	}
	v.ref, err = fetch.ParseReference(source)
	switch {
	case err != nil && strings.Contains(source, "://"):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("there is no file %q, and it is not a YouTube id or a URL either", source)
	case network == nil:
		return nil, fmt.Errorf("%s is not a file, and %s keeps the network off", v.ref, option.Offline)
	}
	network.MaxHeight = quality.MaxHeight
	v.client = fetch.New(*network)
	return v, nil
}

// LinkStart is the time that a YouTube link names with t=, or 0.
func (v *Video) LinkStart() time.Duration { return v.ref.Start }

// with opens the video for as long as use runs. Of a remote one, only [start, end) can be read.
func (v *Video) with(ctx context.Context, start, end time.Duration, use func(*media.Source) error) error {
	in := media.Input{Video: v.path}
	if v.client != nil {
		fetched, err := v.client.Fetch(ctx, v.ref, start, end)
		if why, ok := errors.AsType[*fetch.Error](err); ok {
			return fmt.Errorf("%s: %s: %w", v.ref, why.Kind, err)
		}
		if err != nil {
			return err
		}
		defer fetched.Release()
		in = media.Input{Video: fetched.Video, Audio: fetched.Audio}
	}
	source, err := v.ffmpeg.Open(ctx, in)
	if err != nil {
		return err
	}
	defer source.Close()
	return use(source)
}

// Cut writes the clip of [start, end) to path.
func (v *Video) Cut(ctx context.Context, start, end time.Duration, path string) (result *media.Result, err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		example := filepath.Join(path, "clip.mp4")
		return nil, option.Errorf("%s %s is not a file; name the clip, such as %s", option.Out, path, example)
	}
	if v.path != "" && state.SameFile(v.path, path) {
		const format = "%s %s is the source itself, which would be lost; give the clip another name"
		return nil, option.Errorf(format, option.Out, path)
	}
	err = v.with(ctx, start, end, func(source *media.Source) error {
		return output.Kind{Name: "clip"}.Make(path, func(temp string) (err error) {
			job := v.quality.Job(start, end)
			job.Clip = temp
			result, err = source.Cut(ctx, job)
			return err
		})
	})
	return result, explainShort(err)
}

func explainShort(err error) error {
	if errors.As(err, new(*media.ShortError)) {
		return fmt.Errorf("short: %w; give an earlier %s or %s", err, option.Name("start"), option.Name("end"))
	}
	return err
}

// Taken is the result of Stills.
type Taken struct {
	Paths   []string        // in time order
	Outside []time.Duration // the moments that the video does not have
	Length  time.Duration   // the video's
}

// farApart is the gap between two stills that is not worth downloading.
const farApart = 20 * time.Second

// Stills writes the frames at those of moments that the video has, to dir.
func (v *Video) Stills(ctx context.Context, moments []time.Duration, dir string) (*Taken, error) {
	taken := &Taken{}
	for moments = cut.Distinct(moments); len(moments) > 0; {
		n := 1
		for n < len(moments) && moments[n]-moments[n-1] <= farApart {
			n++
		}
		start, end := around(moments[:n])
		err := v.with(ctx, start, end, func(source *media.Source) error {
			return v.take(ctx, source, moments[:n], dir, taken)
		})
		if err != nil {
			return nil, err
		}
		moments = moments[n:]
	}
	return taken, nil
}

// Uniform writes n evenly spaced stills of [start, end) to dir. end may be Endless.
func (v *Video) Uniform(ctx context.Context, n int, start, end time.Duration, dir string) (*Taken, error) {
	taken := &Taken{}
	err := v.with(ctx, start, end, func(source *media.Source) error {
		if end == Endless {
			end = max(start, source.Length)
		}
		if start >= source.Length || end > source.Length+media.MaxShortfall {
			return &media.ShortError{Start: start, End: end, Length: source.Length}
		}
		moments := cut.Distinct(frames.Uniform(end-start, n))
		for i := range moments {
			moments[i] = min(start+moments[i], source.Length)
		}
		return v.take(ctx, source, slices.Compact(moments), dir, taken)
	})
	return taken, explainShort(err)
}

// around is a span that holds sorted moments, even one at the video's very end.
func around(moments []time.Duration) (start, end time.Duration) {
	const margin = time.Millisecond
	return max(0, moments[0]-margin), max(0, moments[len(moments)-1]) + margin
}

func (v *Video) take(
	ctx context.Context, source *media.Source, moments []time.Duration, dir string, taken *Taken,
) error {
	var inside []time.Duration
	for _, at := range moments {
		if at < 0 || at > source.Length {
			taken.Outside = append(taken.Outside, at)
		} else {
			inside = append(inside, at)
		}
	}
	if taken.Length = source.Length; len(inside) == 0 {
		return nil
	}
	job := v.quality.Job(around(inside))
	job.EndIsLimit = true
	paths := frames.Names(inside, v.quality.Stills.Ext())
	for i, at := range inside {
		job.Stills = append(job.Stills, at-job.Start)
		paths[i] = filepath.Join(dir, paths[i])
	}
	taken.Paths = append(taken.Paths, paths...)
	// The record lies above the folder, since programs take all that is in that for stills.
	kind := output.Kind{Name: "still"}
	if filepath.IsLocal(filepath.Base(dir)) {
		kind.LedgerDir = filepath.Dir(filepath.Clean(dir))
	}
	wait := cut.OnStills(ctx, &job, func(i int, still media.Still) error {
		return kind.Write(paths[i], func(w io.Writer) error { return v.quality.Stills.Encode(w, still.Image) })
	})
	_, err := source.Cut(ctx, job)
	return wait(err)
}
