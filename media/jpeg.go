package media

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	ffmpeg "github.com/u2takey/ffmpeg-go"
	"golang.org/x/sync/errgroup"
)

// A JPEGJob asks for the frames that are on screen at some times.
type JPEGJob struct {
	Times   []time.Duration // from the source's start up to its length, in any order
	MaxSide int             // scale a frame with a longer side down to this; 0 means no limit
	// MaxHeight scales a taller frame down first, as in a Job.
	MaxHeight int

	threads int // it changes no result. 0 means every core
}

// JPEGs returns a JPEG file for each of the job's times, in their order.
func (s *Source) JPEGs(ctx context.Context, job JPEGJob) ([][]byte, error) {
	times := make([]time.Duration, len(job.Times))
	for i, at := range job.Times {
		if at < 0 || at > s.Length+MaxShortfall {
			return nil, fmt.Errorf("there is no frame at %.3f s: the video is %.3f s long",
				at.Seconds(), s.Length.Seconds())
		}
		times[i] = min(at, s.Length)
	}
	if len(times) == 0 {
		return nil, nil
	}
	dir, err := makeWorkDir("")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	names, err := s.writeJPEGs(ctx, dir, job, slices.Compact(slices.Sorted(slices.Values(times))))
	if err != nil {
		return nil, err
	}
	frames := make([][]byte, len(times))
	for i, at := range times {
		if frames[i], err = os.ReadFile(filepath.Join(dir, names[at])); err != nil {
			return nil, err
		}
	}
	return frames, nil
}

// writeJPEGs writes the frames at times, which ascend, into dir. ffmpeg compresses them, several times as fast
// as package image/jpeg, but only after they have been checked and given their colours as stills are.
func (s *Source) writeJPEGs(
	ctx context.Context, dir string, job JPEGJob, times []time.Duration,
) (names map[time.Duration]string, err error) {
	width, height := s.format.sizeWithin(job.MaxHeight, job.MaxSide)

	// Frames arrive from several decoders, and the n-th to arrive becomes the file n.jpg.
	names = map[time.Duration]string{}
	var arriving sync.Mutex
	raw, toCompressor := io.Pipe()
	compress := func(still Still) error {
		arriving.Lock()
		defer arriving.Unlock()
		names[still.At] = fmt.Sprint(len(names), ".jpg")
		_, err := toCompressor.Write(slices.Concat(still.Image.Y, still.Image.Cb, still.Image.Cr))
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	context.AfterFunc(ctx, func() { _ = raw.Close() })
	group.Go(func() error {
		cmd := s.ff.compressor(dir, width, height)
		cmd.stdin = raw
		return cmd.run(ctx, nil)
	})
	group.Go(func() error {
		stills := Job{Whole: true, Stills: times, OnStill: compress, Threads: job.threads, TempDir: dir}
		if err := s.decodeInParallel(ctx, stills, width, height); err != nil {
			return err
		}
		return toCompressor.Close()
	})
	return names, group.Wait()
}

// decodeInParallel shares a job's stills among decoders, since several with a thread each do less work
// than one with several threads.
func (s *Source) decodeInParallel(ctx context.Context, job Job, width, height int) error {
	const minStillsPerDecoder = 8
	threads, count := cmp.Or(job.Threads, runtime.GOMAXPROCS(0)), len(job.Stills)
	decoders := min(threads, (count+minStillsPerDecoder-1)/minStillsPerDecoder)
	shares, err := s.partitionStills(job, decoders)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, stills := range shares {
		c := s.newCutter(job)
		c.job.Stills, c.job.Threads = stills, threads/len(shares)
		c.width, c.height = width, height
		group.Go(func() error {
			_, err := c.cut(ctx)
			return err
		})
	}
	return group.Wait()
}

// partitionStills divides a job's stills, which ascend, into at most n runs that take about as long to
// decode. A still's work is the frames since its keyframe, or since the still before it.
func (s *Source) partitionStills(job Job, n int) ([][]time.Duration, error) {
	if n == 1 {
		return [][]time.Duration{job.Stills}, nil
	}
	whole := s.newCutter(job).job
	sp, err := s.locate(whole.Start, whole.End, whole.EndIsLimit, 0)
	if err != nil {
		return nil, err
	}
	work, total, previous := make([]int, len(job.Stills)), 0, 0
	for i, at := range job.Stills {
		frame := sp.frameAt(at)
		work[i] = 1 + max(0, frame-max(sp.keyFor(frame), previous))
		total, previous = total+work[i], frame
	}
	shares, done := make([][]time.Duration, n), 0
	for i, at := range job.Stills {
		share := (done + work[i]/2) * n / total
		shares[share], done = append(shares[share], at), done+work[i]
	}
	return slices.DeleteFunc(shares, func(share []time.Duration) bool { return len(share) == 0 }), nil
}

// compressor makes the files 0.jpg, 1.jpg and so on in dir, of raw frames that have JPEG's colours.
func (f *FFmpeg) compressor(dir string, width, height int) command {
	const scale = "2" // about libjpeg's quality 90
	raw := ffmpeg.Input("pipe:0", ffmpeg.KwArgs{
		"f": "rawvideo", "pix_fmt": "yuvj420p", "s": fmt.Sprintf("%dx%d", width, height), "probesize": "32",
	})
	return f.transcode(dir, raw.Output("%d.jpg", ffmpeg.KwArgs{
		"c:v": "mjpeg", "q:v": scale, "qmin": scale, "qmax": scale, "threads": "1", "flags": "+bitexact",
		"fps_mode": "passthrough", "start_number": "0",
	}))
}
