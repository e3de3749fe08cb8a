package media

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// maxAtRate bounds the frames of one span at a rate: nine hours at 30 a second.
const maxAtRate = 1_000_000

// A ResampleJob asks for a small copy of a span, as an MP4 file or as JPEG files.
type ResampleJob struct {
	From *Source
	// The span may reach a little past the source's ends, where its first or last frame stands in.
	Start, End time.Duration
	// FPS makes frame k the one that is on screen at AtRate's k-th time from Start, and shows it for
	// 1/FPS seconds. With 0, every frame is kept, at its own time.
	FPS float64
	Scaling

	// Path is the MP4 file to write. It holds a checked copy only if the job succeeds, so give a temporary name.
	Path string
	JPEG bool // Path is an empty folder, for the frames

	CRF  int  // x264's quality, as at 25 frames a second; 0 means the default
	Mute bool // leave the audio out
	// SpeechAudio encodes the audio in one channel at 16 kHz, in a fifth of the usual bytes.
	SpeechAudio bool

	TempDir string // for working files; empty means the system's
}

// A ResampleResult describes what a ResampleJob made.
type ResampleResult struct {
	Frames        int
	Width, Height int
	FPS           float64       // the job's, or else the frames' mean rate
	Length        time.Duration // until the last frame leaves the screen
	Sound         bool
	JPEGs         []string // a path for each frame; a repeated frame's is repeated
}

// CountAtRate is how many frames a span of some length has at a rate.
func CountAtRate(length time.Duration, fps float64) int {
	return max(1, int(math.Ceil(length.Seconds()*fps-1e-6)))
}

// AtRate gives the times of those frames, up to a million of them.
func AtRate(length time.Duration, fps float64) []time.Duration {
	times := make([]time.Duration, min(CountAtRate(length, fps), maxAtRate))
	for i := range times {
		// Rounding up to a millisecond keeps a time from falling just before the frame that begins at it.
		times[i] = time.Duration(math.Ceil(float64(i)*1000/fps-1e-6)) * time.Millisecond
	}
	return times
}

// A resampling does one ResampleJob. Its cutter has the source's span, and the size before any crop.
type resampling struct {
	*cutter
	asked    ResampleJob
	timeline *span // the copy's frames, and when they are shown
	rate     ratio // the timeline's usual one
	segments []*segment

	ctx        context.Context // its cause is the first failure
	fail       context.CancelCauseFunc
	unfinished sync.WaitGroup // of segments
}

func newResampling(ctx context.Context, job ResampleJob) (*resampling, error) {
	c := &resampling{asked: job, cutter: job.From.newCutter(Job{})}
	c.speechAudio = job.SpeechAudio
	var err error
	if c.width, c.height, err = job.beforeCrop(c.format.size(job.MaxHeight)); err != nil {
		return nil, err
	}
	if c.span, err = c.locateAsked(0); err != nil {
		return nil, err
	}
	picks, err := c.pickFrames()
	if err != nil {
		return nil, err
	}
	c.rate, c.segments = c.timeline.frameRate(), c.divide(picks)
	if c.dir, err = makeWorkDir(job.TempDir); err != nil {
		return nil, err
	}
	c.ctx, c.fail = context.WithCancelCause(ctx)
	return c, nil
}

func (c *resampling) locateAsked(leadIn time.Duration) (*span, error) {
	job := c.asked
	sp, err := c.locate(max(job.Start, 0), job.End, true, leadIn)
	// A clip's length is rounded twice: when it is cut, and when its start is moved to a frame's.
	if err == nil && sp.end < job.End-2*MaxShortfall {
		return nil, &ShortError{Start: job.Start, End: job.End, Length: sp.end}
	}
	return sp, err
}

// pickFrames sets the timeline, and gives the place among the span's frames of each frame of the copy.
func (c *resampling) pickFrames() (picks []int, err error) {
	job := c.asked
	if job.FPS == 0 {
		c.timeline = c.span
		for i := range c.span.frames {
			picks = append(picks, i)
		}
		return picks, nil
	}
	const million = 1_000_000
	switch {
	case !(job.FPS >= 1e-5 && job.FPS <= 1000):
		return nil, fmt.Errorf("a rate of %v frames a second is out of range", job.FPS)
	case CountAtRate(job.End-job.Start, job.FPS) > maxAtRate:
		return nil, fmt.Errorf("at %v frames a second it has more than %d, which is the limit", job.FPS, maxAtRate)
	}
	rate := big.NewRat(int64(math.Round(job.FPS*million)), million)
	even := &span{clock: mp4index.Clock{Timescale: rate.Num().Int64()}}
	for i, at := range AtRate(job.End-job.Start, job.FPS) {
		picks = append(picks, c.span.onScreen(c.span.frames, job.Start+at))
		even.frames, even.packets = append(even.frames, i), append(even.packets, mp4index.Sample{PTS: even.lastEnds})
		even.lastEnds += rate.Denom().Int64()
	}
	even.end = even.clock.At(even.lastEnds)
	c.timeline = even
	return picks, nil
}

func (c *resampling) takeAudio() (err error) {
	zero, end := c.asked.Start, c.asked.End
	if c.asked.FPS == 0 {
		zero, end = c.span.bounds()
	}
	c.audioTrack, err = c.cutAudio(c.ctx, zero, end)
	return err
}

// assemble joins the encoded segments.
func (c *resampling) assemble() (*ResampleResult, error) {
	zero, end := c.timeline.bounds()
	result := &ResampleResult{
		Frames: len(c.timeline.frames), Width: cmp.Or(c.asked.Crop, c.width), Height: cmp.Or(c.asked.Crop, c.height),
		FPS: c.asked.FPS, Length: end - zero, Sound: c.audioTrack != nil,
	}
	if result.FPS == 0 {
		result.FPS = c.span.meanRate()
	}
	var err error
	if c.asked.JPEG {
		result.JPEGs, err = c.listJPEGs()
	} else {
		err = c.writeMP4(result.Width, result.Height)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// meanRate is the frames a second, to three decimals. It leaves out the first and the last frame where it can,
// since a clip may have cut them short.
func (sp *span) meanRate() float64 {
	count, shown := len(sp.frames), sp.clock.At(sp.lastEnds)-sp.timeOf(sp.frames[0])
	if count > 2 {
		count, shown = count-2, sp.timeOf(sp.frames[count-1])-sp.timeOf(sp.frames[1])
	}
	return math.Round(1000*float64(count)/max(shown, tolerance).Seconds()) / 1000
}

func (c *resampling) listJPEGs() (paths []string, err error) {
	for _, s := range c.segments {
		distinct := slices.Compact(slices.Clone(s.picks))
		for _, pick := range s.picks {
			n, _ := slices.BinarySearch(distinct, pick)
			path := filepath.Join(c.asked.Path, fmt.Sprintf(s.name()+"-%d.jpg", n))
			if _, err := os.Stat(path); err != nil {
				return nil, errors.Join(errWrongFrames, err)
			}
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func (c *resampling) writeMP4(width, height int) error {
	var parts []part
	for _, s := range c.segments {
		encoded, err := c.openPackets(s.path())
		if err != nil {
			return err
		}
		if len(encoded.packets) != len(s.picks) || encoded.config() == nil {
			return fmt.Errorf("the encoder made %d frames instead of %d", len(encoded.packets), len(s.picks))
		}
		parts = append(parts, part{encoded, 0, len(s.picks), s.picks})
	}
	small := cutter{span: c.timeline, width: width, height: height}
	video, err := small.joinParts(parts, small.sampleEntry(parts[:1]))
	if err != nil {
		return err
	}
	tracks := []*track{video}
	if c.audioTrack != nil {
		tracks = append(tracks, c.audioTrack)
	}
	if err := writeMovieFile(c.asked.Path, tracks...); err != nil {
		return err
	}
	return checkClip(c.asked.Path, c.timeline, c.audioTrack != nil)
}
