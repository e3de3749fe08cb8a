package schedule

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// Cores lets so many decodes run at once.
type Cores struct {
	width int
	turns *semaphore.Weighted
	left  atomic.Int64 // clips that are not settled
}

// NewCores shares the machine among clips, of which width are decoded at once.
func NewCores(width, clips int) *Cores {
	c := &Cores{width: width, turns: semaphore.NewWeighted(int64(width))}
	c.left.Store(int64(clips))
	return c
}

// Use runs work, which decodes for so many clips, when it is its turn, and tells it how many
// threads to use. The last clips of a build take the cores that the others have left.
func (c *Cores) Use(ctx context.Context, clips int, work func(threads int) error) error {
	if err := c.turns.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.turns.Release(1)
	others := max(0, int(c.left.Load())-clips)
	return work(max(1, runtime.GOMAXPROCS(0)/min(c.width, others+1)))
}

// Settled says that one clip needs the cores no more.
func (c *Cores) Settled() { c.left.Add(-1) }
