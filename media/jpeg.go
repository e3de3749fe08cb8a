package media

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image/jpeg"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// A JPEGJob asks for the frames that are on screen at some times.
type JPEGJob struct {
	Times   []time.Duration // from the source's start up to its length, in any order
	MaxSide int             // scale a picture with a longer side down to this; 0 means no limit
	Quality int             // from 1 to 100; 0 means 90

	Threads int    // it changes no result. 0 means every core
	TempDir string // for working files; empty means the system's
}

// A JPEG is one frame, as a player shows it.
type JPEG struct {
	At            time.Duration // as asked for
	SourceTime    time.Duration // the frame's own timestamp
	Width, Height int
	Data          []byte
}

const defaultJPEGQuality = 90

// JPEGs returns a frame for each of the job's times, in their order.
func (s *Source) JPEGs(ctx context.Context, job JPEGJob) ([]JPEG, error) {
	times := make([]time.Duration, len(job.Times))
	for i, at := range job.Times {
		if at < 0 || at > s.Length+MaxShortfall {
			return nil, fmt.Errorf("there is no frame at %.3f s: the video is %.3f s long", at.Seconds(), s.Length.Seconds())
		}
		times[i] = min(at, s.Length)
	}
	slices.Sort(times)
	times = slices.Compact(times)

	// Several decoders with a thread each do less work than one with several threads.
	taken := make([]JPEG, len(times))
	threads := cmp.Or(job.Threads, runtime.GOMAXPROCS(0))
	const leastWorthADecoder = 8 // frames
	decoders := min(threads, (len(times)+leastWorthADecoder-1)/leastWorthADecoder)
	group, ctx := errgroup.WithContext(ctx)
	for i := range decoders {
		from, to := i*len(times)/decoders, (i+1)*len(times)/decoders
		group.Go(func() error { return s.takeJPEGs(ctx, job, threads/decoders, times[from:to], taken[from:to]) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	frames := make([]JPEG, len(job.Times))
	for i, at := range job.Times {
		found, _ := slices.BinarySearch(times, min(at, s.Length))
		frames[i] = taken[found]
		frames[i].At = at
	}
	return frames, nil
}

// takeJPEGs fills taken with the frames at times, which ascend.
func (s *Source) takeJPEGs(ctx context.Context, job JPEGJob, threads int, times []time.Duration, taken []JPEG) error {
	c := s.newCutter(Job{Whole: true, Stills: times, Threads: threads, TempDir: job.TempDir})
	c.width, c.height = s.picture.sizeWithin(job.MaxSide)
	c.job.OnStill = func(still Still) error {
		var data bytes.Buffer
		err := jpeg.Encode(&data, still.Image, &jpeg.Options{Quality: cmp.Or(job.Quality, defaultJPEGQuality)})
		taken[0] = JPEG{SourceTime: still.SourceTime, Width: c.width, Height: c.height, Data: data.Bytes()}
		taken = taken[1:]
		return err
	}
	_, err := c.cut(ctx)
	return err
}
