package media

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"sync"
)

const (
	// ResampleBatch is how many short spans share one run of ffmpeg.
	ResampleBatch = 16
	// batchWork is the decoded pixels past which a start of ffmpeg is too small a cost to share.
	batchWork = 1 << 30
)

// A Resampler makes small copies of spans, with one ffmpeg for each core. It is safe for concurrent use. Jobs that
// wait for a core share the next run, so it does best when it is given more than ResampleBatch for each core.
type Resampler struct {
	ff    *FFmpeg
	audio chan struct{} // has a value for each job whose audio is being cut

	mu      sync.Mutex
	waiting []*segment
	idle    int // cores
}

// NewResampler makes a resampler. It needs no closing.
func (f *FFmpeg) NewResampler() *Resampler {
	cores := runtime.GOMAXPROCS(0)
	return &Resampler{ff: f, audio: make(chan struct{}, cores), idle: cores}
}

// Resample does a job. Its bytes depend neither on other jobs nor on the number of cores. The error is a
// *ShortError where the source does not cover the span.
func (r *Resampler) Resample(ctx context.Context, job ResampleJob) (*ResampleResult, error) {
	c, err := newResampling(ctx, job)
	if err != nil {
		return nil, err
	}
	defer c.cleanUp()
	defer c.fail(nil)
	c.unfinished.Add(len(c.segments))
	r.enqueue(c.segments)
	if c.audio != nil && !job.Mute && !job.JPEG {
		r.audio <- struct{}{}
		if err := c.takeAudio(); err != nil {
			c.fail(err)
		}
		<-r.audio
	}
	c.unfinished.Wait()
	if err := context.Cause(c.ctx); err != nil && ctx.Err() == nil && worthRetrying(err) {
		return nil, decodeError{err}
	} else if err != nil {
		return nil, err
	}
	return c.assemble()
}

// A decodeError says that ffmpeg could not make what was asked of a source, in any way that was tried.
type decodeError struct{ error }

func (e decodeError) Unwrap() error { return e.error }

// IsSourceFault reports whether an error comes from what is in one source. Other sources may then succeed, as they
// would not with a full disk, say.
func IsSourceFault(err error) bool {
	return errors.Is(err, ErrDamaged) || errors.As(err, new(*ShortError)) || errors.As(err, new(decodeError))
}

func (r *Resampler) enqueue(segments []*segment) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waiting = append(r.waiting, segments...)
	for ; r.idle > 0; r.idle-- {
		go func() {
			for batch := r.nextBatch(); batch != nil; batch = r.nextBatch() {
				r.encode(batch)
			}
		}()
	}
}

// nextBatch takes as many segments as one ffmpeg can hold a decoder and an encoder for. With none, the core is idle.
func (r *Resampler) nextBatch() (batch []*segment) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var pixels, terms, work int64
	for _, s := range r.waiting[:min(len(r.waiting), ResampleBatch)] {
		size := int64(max(s.format.Width*s.format.Height, s.width*s.height))
		pixels, terms = pixels+size, terms+int64(s.terms)
		if batch != nil && (pixels > maxGroupPixels || terms > maxTerms || work > batchWork || !s.sharesToneMap(batch[0])) {
			break
		}
		batch, work = append(batch, s), work+size*int64(1+s.picks[len(s.picks)-1]-s.picks[0])
	}
	clear(r.waiting[:len(batch)])
	if r.waiting = r.waiting[len(batch):]; batch == nil {
		r.idle++
	}
	return batch
}

// sharesToneMap reports whether two segments can run together, given that a run has one table.
func (s *segment) sharesToneMap(other *segment) bool {
	return s.Source == other.Source || !s.format.toneMapped() && !other.format.toneMapped()
}

// encode makes the segments' files, and records a failure in the job that it belongs to.
func (r *Resampler) encode(batch []*segment) {
	// ffmpeg does not say which input it failed on, so each is then tried alone.
	together := len(batch) > 1 && r.attempt(batch, spliceAndSkip) == nil
	for _, s := range batch {
		if !together {
			alone := func(how strategy) error { return r.attempt([]*segment{s}, how) }
			if err := tryStrategies(s.ctx, alone); err != nil {
				s.fail(err)
			}
		}
		s.unfinished.Done()
	}
}

// attempt is one run of ffmpeg. It fails unless the frames that were decoded are those that were picked.
func (r *Resampler) attempt(batch []*segment, how strategy) error {
	ctx := batch[0].ctx
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	dir, err := makeWorkDir(batch[0].dir)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if format := batch[0].format; format.toneMapped() {
		if err := format.writeToneMap(dir); err != nil {
			return err
		}
	}
	out := &outputs{dir: dir}
	defer out.close()
	for i, s := range batch {
		if err := s.addTo(out, i, how); err != nil {
			return err
		}
	}
	cmd := r.ff.transcode(dir, out.streams...)
	cmd.args = append([]string{"-xerror"}, cmd.args...)
	err = cmd.run(ctx, nil)
	for _, s := range out.selections {
		err = cmp.Or(err, s.finish())
	}
	return err
}
