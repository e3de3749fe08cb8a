package media

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// A cutter does one Job.
type cutter struct {
	*Source
	job           Job
	dir           string
	width, height int
	dense         bool // sketch every frame
	speechAudio   bool // as in a ResampleJob

	span       *span
	stills     []time.Duration // those not yet handed on, ascending
	audioTrack *track          // the span's audio, or nil
	opened     []*os.File

	// Each attempt sets the rest anew.
	offset  int           // where the span's packets begin among the decoder's
	source  *packetSource // the span's packets, or nil where only ffmpeg can get at them
	plan    plan
	sampled []int
	result  *Result
	// Files that the decoder writes for this job.
	encodedPath, samplesPath string
}

// A strategy is which optimizations an attempt uses. When one fails, the next is tried.
type strategy int

const (
	spliceAndSkip strategy = iota // splice, and decode only the frames that are needed
	decodeAll                     // re-encode, and decode every frame from the keyframe
	decodeLeadIn                  // start well before the keyframe: some take seconds to give a whole frame
)

const longLeadIn = 30 * time.Second

// callerError is an error from OnStill, which no other strategy can avoid.
type callerError struct{ error }

func (e callerError) Unwrap() error { return e.error }

// Cut makes a span's clip, stills and sketch. The error is a *ShortError where the source does not
// cover the span.
func (s *Source) Cut(ctx context.Context, job Job) (*Result, error) {
	return s.newCutter(job).cut(ctx)
}

// Scan sketches every frame from start until end, or until the source ends.
func (s *Source) Scan(ctx context.Context, start, end time.Duration) (*Sketch, error) {
	c := s.newCutter(Job{Start: start, End: end, EndIsLimit: true})
	c.dense = true
	result, err := c.cut(ctx)
	if err != nil {
		return nil, err
	}
	return result.Sketch, nil
}

// Check decodes all of the source's video and audio. The error wraps ErrDamaged where the decoder
// reports errors in them.
func (s *Source) Check(ctx context.Context) error {
	_, err := s.Cut(ctx, Job{Whole: true, Check: true})
	return err
}

func (s *Source) newCutter(job Job) *cutter {
	if job.Whole {
		// A fragmented file's index gives its length only roughly.
		job.Start, job.End, job.EndIsLimit = 0, s.Length+time.Minute, true
	}
	c := &cutter{Source: s, job: job}
	c.width, c.height = s.format.size(job.MaxHeight)
	return c
}

func (c *cutter) cut(ctx context.Context) (*Result, error) {
	defer c.cleanUp()
	if err := c.prepare(ctx); err != nil {
		return nil, err
	}
	return c.tryStrategies(ctx)
}

// prepare does all that comes before the video is decoded.
func (c *cutter) prepare(ctx context.Context) (err error) {
	if c.span, err = c.locate(c.job.Start, c.job.End, c.job.EndIsLimit, 0); err != nil {
		return err
	}
	length := c.span.length()
	if c.job.Whole {
		length = max(length, c.Length)
	}
	c.stills = slices.Compact(slices.Sorted(slices.Values(c.job.Stills)))
	for _, at := range c.stills {
		if at < 0 || at > length {
			return fmt.Errorf("the still at %s s lies outside the span, which is %s s long",
				seconds(at), seconds(length))
		}
	}
	if c.dir, err = makeWorkDir(c.job.TempDir); err != nil {
		return err
	}
	if c.format.toneMapped() {
		if err := c.format.writeToneMap(c.dir); err != nil {
			return err
		}
	}
	if c.sketching() || c.job.Check || c.job.Clip != "" && !c.job.Mute {
		zero, end := c.span.bounds()
		c.audioTrack, err = c.cutAudio(ctx, zero, end)
	}
	return err
}

func (c *cutter) tryStrategies(ctx context.Context) (*Result, error) {
	if err := tryStrategies(ctx, func(how strategy) error { return attempt(ctx, []*cutter{c}, how) }); err != nil {
		return nil, err
	}
	return c.result, nil
}

// tryStrategies tries each in turn until one succeeds.
func tryStrategies(ctx context.Context, try func(strategy) error) error {
	var cause error
	for _, how := range []strategy{spliceAndSkip, decodeAll, decodeLeadIn} {
		err := try(how)
		if err == nil || ctx.Err() != nil || !worthRetrying(err) {
			return err
		}
		// The simplest strategy's error is the most telling, unless another has already found damage.
		if cause == nil || how == decodeAll && !errors.Is(cause, ErrDamaged) {
			cause = err
		}
	}
	return cause
}

// worthRetrying reports whether another strategy might avoid a failure.
func worthRetrying(err error) bool {
	return !errors.Is(err, errCrashed) && !errors.As(err, new(callerError)) && !errors.As(err, new(timeLimitError)) &&
		!errors.As(err, new(*fs.PathError)) && !errors.As(err, new(syscall.Errno))
}

func makeWorkDir(parent string) (string, error) {
	dir, err := os.MkdirTemp(parent, "benchcut-")
	if err != nil {
		return "", err
	}
	return filepath.Abs(dir)
}

func (c *cutter) cleanUp() {
	for _, file := range c.opened {
		_ = file.Close()
	}
	_ = os.RemoveAll(c.dir)
}

// attempt does prepared jobs with one decoder, and sets their results. It fails if any of them does.
func attempt(ctx context.Context, cutters []*cutter, how strategy) error {
	d, err := newDecoder(cutters, how)
	if err != nil {
		return err
	}
	for _, c := range cutters {
		c.source = d.source.from(c.offset)
		if c.sampled, err = c.chooseSampledFrames(); err != nil {
			return err
		}
	}
	for _, c := range cutters {
		if c.plan, err = c.choosePlan(ctx, d); err != nil {
			return err
		}
	}
	if err := d.runPasses(ctx); err != nil {
		return err
	}
	for _, c := range cutters {
		if err := c.finish(d); err != nil {
			return err
		}
	}
	return nil
}

// finish makes the job's clip and sketch of what was decoded.
func (c *cutter) finish(d *decoder) (err error) {
	zero, _ := c.span.bounds()
	c.result = &Result{
		Length: c.span.length(), Frames: len(c.span.frames), Width: c.width, Height: c.height,
		Zero: zero - c.span.start,
	}
	if c.job.Clip != "" {
		err = c.writeClip()
	}
	if err == nil && c.sketching() {
		c.result.Sketch, err = c.readSketch(d)
	}
	return err
}

func (c *cutter) choosePlan(ctx context.Context, d *decoder) (p plan, err error) {
	why := c.format.altered(c.job.MaxHeight)
	switch {
	case c.job.Clip == "":
		return plan{}, nil
	case c.job.Encode:
		why = "re-encoding was asked for"
	case c.format.Codec != "h264":
		why = "the source is " + c.format.Codec + ", not H.264"
	case why != "":
	case c.video.counted:
		why = "the source has no timestamps"
	case d.how != spliceAndSkip:
		why = "the splice did not pass its checks"
	case d.source == nil:
		if d.source, err = c.remux(ctx, d.span); err != nil {
			return p, err
		}
	}
	if why != "" {
		return encodeAll(c.span, why), nil
	}
	c.source = d.source.from(c.offset)
	return planSplice(c.span, c.source, c.job.Whole)
}
