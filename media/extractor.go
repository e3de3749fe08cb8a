package media

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Starting ffmpeg takes about 75 ms. These bound the work of one run, so that its start is a small part of it
// and yet no caller waits long for the others' frames.
const (
	minBatchWork = 200 * time.Millisecond
	maxBatchWork = 4 * time.Second
)

// An Extractor takes frames of many videos as JPEG. It is safe for concurrent use, and does best when it is
// given many videos at once.
//
// It runs one single-threaded ffmpeg for each core, which is less work than one with several threads. Calls are
// served in the order in which they came. A large one is shared among the cores, and small ones share a run.
type Extractor struct {
	ff       *FFmpeg
	workers  int
	patience time.Duration // the least time that a run of ffmpeg is given
	calls    atomic.Int64

	mu              sync.Mutex
	queue           []*extraction            // those with stretches that no worker has, by their turn
	running         map[*jpegBatch]time.Time // and since when
	finished, spent time.Duration            // the work so far, and the time that the workers took over it
}

// NewExtractor makes an extractor. It needs no closing.
func (f *FFmpeg) NewExtractor() *Extractor {
	return &Extractor{
		ff: f, workers: runtime.GOMAXPROCS(0), patience: 2 * time.Minute, running: map[*jpegBatch]time.Time{},
	}
}

// An extraction is one attempt at an order.
type extraction struct {
	*jpegOrder
	how  strategy
	turn int64
	ctx  context.Context // it ends when the attempt does, and its cause is the failure
	end  context.CancelCauseFunc
	held sync.WaitGroup // by the workers that are reading its source

	// The extractor's lock guards the rest.
	waiting []stretch
	left    int  // stretches that are not done
	alone   bool // it was in a batch that failed, and shares no other
	files   map[picture][]byte
}

func (x *extraction) waitingWork() (work time.Duration) {
	for _, s := range x.waiting {
		work += s.work
	}
	return work
}

// JPEGs does several jobs on one source, and decodes no frame twice for them. It returns a JPEG file for each
// time of each job, in their order. A file's bytes depend only on its frame and its size. The same frame may be
// returned twice as one slice, so the caller must not change them.
func (e *Extractor) JPEGs(ctx context.Context, source *Source, jobs ...JPEGJob) ([][][]byte, error) {
	turn := e.calls.Add(1)
	order, err := source.newJPEGOrder(jobs)
	if err != nil {
		return nil, err
	}
	var files map[picture][]byte
	if order.span != nil {
		err = tryStrategies(ctx, func(how strategy) (err error) {
			files, err = e.extract(ctx, &extraction{jpegOrder: order, how: how, turn: turn})
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	return order.arrange(files), nil
}

// extract queues an attempt, and returns when no worker reads its source any more.
func (e *Extractor) extract(ctx context.Context, x *extraction) (_ map[picture][]byte, err error) {
	if x.waiting, err = x.stretches(x.how); err != nil {
		return nil, err
	}
	x.left, x.files = len(x.waiting), map[picture][]byte{}
	x.ctx, x.end = context.WithCancelCause(ctx)
	defer x.end(nil)

	e.mu.Lock()
	e.enqueue(x)
	e.dispatch()
	e.mu.Unlock()

	<-x.ctx.Done()
	e.mu.Lock()
	e.dropEnded()
	e.mu.Unlock()
	x.held.Wait()
	if x.left > 0 {
		return nil, context.Cause(x.ctx)
	}
	return x.files, nil
}

func (e *Extractor) enqueue(x *extraction) {
	if !slices.Contains(e.queue, x) {
		e.queue = append(e.queue, x)
		slices.SortFunc(e.queue, func(a, b *extraction) int { return int(a.turn - b.turn) })
	}
}

func (e *Extractor) dropEnded() {
	e.queue = slices.DeleteFunc(e.queue, func(x *extraction) bool { return x.ctx.Err() != nil })
}

// dispatch gives each idle worker a batch.
func (e *Extractor) dispatch() {
	e.dropEnded()
	if len(e.running) == e.workers {
		return
	}
	// With these shares, all workers finish together.
	share := min(max(e.workLeft()/time.Duration(e.workers), minBatchWork), maxBatchWork)
	for len(e.running) < e.workers && len(e.queue) > 0 {
		b := e.take(share)
		e.running[b] = time.Now()
		go e.work(b)
	}
}

// workLeft is what is queued, and what the running batches have still to do at the pace so far.
func (e *Extractor) workLeft() (left time.Duration) {
	pace := 1.0
	if e.spent > 0 {
		pace = float64(e.finished) / float64(e.spent)
	}
	for b, began := range e.running {
		left += max(0, b.work-time.Duration(pace*float64(time.Since(began))))
	}
	for _, x := range e.queue {
		left += x.waitingWork()
	}
	return left
}

// take makes a batch from the head of the queue: an equal part of a large call, or some whole small ones. It may
// exceed its share by what is not worth another run.
func (e *Extractor) take(share time.Duration) *jpegBatch {
	b, head := new(jpegBatch), e.queue[0]
	limit := head.waitingWork()
	limit /= max(1, (limit-minBatchWork+share-1)/share)
	// Batches start small and grow with the work that is done, so that the first callers get their frames at
	// once and have something to go on with while later ones wait.
	mixingLimit := 2 * e.finished / time.Duration(e.workers)
	for len(e.queue) > 0 {
		x := e.queue[0]
		if x != head {
			limit = b.work + x.waitingWork()
			if head.alone || x.alone || b.work >= min(share, mixingLimit) || limit > share+minBatchWork {
				break
			}
		}
		for len(x.waiting) > 0 {
			s := x.waiting[0]
			if len(b.shares) > 0 && b.work+s.work/2 > limit || !b.add(x, s) {
				return b
			}
			x.waiting = x.waiting[1:]
		}
		e.queue = e.queue[1:]
	}
	return b
}

// errInterrupted stops a batch when one of its callers has gone.
var errInterrupted = errors.New("interrupted")

func (e *Extractor) work(b *jpegBatch) {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	for _, s := range b.shares {
		defer context.AfterFunc(s.ctx, func() { stop(errInterrupted) })()
	}
	const slowest = 100 // times the estimate
	limit := (e.patience + slowest*b.work).Round(time.Second)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, timeLimitError(limit))
	defer cancel()
	err := b.run(ctx, e.ff)

	e.mu.Lock()
	defer e.mu.Unlock()
	e.finished, e.spent = e.finished+b.work, e.spent+time.Since(e.running[b])
	delete(e.running, b)
	for _, s := range b.shares {
		switch x := s.extraction; {
		case err == nil:
			maps.Copy(x.files, s.made)
			if x.left -= len(s.taken); x.left == 0 {
				x.end(nil)
			}
		case len(b.shares) == 1:
			x.end(err)
		default:
			// ffmpeg does not say which input it failed on, so each is tried alone.
			x.alone = x.alone || !errors.Is(err, errInterrupted)
			x.waiting = slices.Concat(s.taken, x.waiting)
			e.enqueue(x)
		}
		s.held.Done()
	}
	e.dispatch()
}

// A timeLimitError ends a run of ffmpeg that seems to hang.
type timeLimitError time.Duration

func (e timeLimitError) Error() string {
	return "ffmpeg did not give the frames within " + time.Duration(e).String()
}
