package schedule

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// Cores lets so many decodes run at once.
type Cores struct {
	width   int
	timeout Timeout
	turns   *semaphore.Weighted
	left    atomic.Int64 // clips that are not settled
}

// NewCores shares the machine among clips, of which width are decoded at once.
func NewCores(width, clips int, timeout Timeout) *Cores {
	c := &Cores{width: width, timeout: timeout, turns: semaphore.NewWeighted(int64(width))}
	c.left.Store(int64(clips))
	return c
}

// Decode runs work, which has ffmpeg decode so many clips of this length in all, when it is its turn and
// within the time limit. It tells work how many threads to use: the last clips of a build take the cores
// that the others have left.
func (c *Cores) Decode(
	ctx context.Context, clips int, length time.Duration, work func(ctx context.Context, threads int) error,
) error {
	if err := c.turns.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.turns.Release(1)
	others := max(0, int(c.left.Load())-clips)
	threads := max(1, runtime.GOMAXPROCS(0)/min(c.width, others+1))
	limit := cmp.Or(time.Duration(c.timeout)*time.Duration(clips), baseTimeout+spanFactor*length)
	return within(ctx, limit, func(ctx context.Context) error { return work(ctx, threads) })
}

// Settled says that one clip needs the cores no more.
func (c *Cores) Settled() { c.left.Add(-1) }
