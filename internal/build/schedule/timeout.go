package schedule

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/benchcut/benchcut/internal/build/miss"
)

// The time that ffmpeg is given, unless the user says. It is many times what a slow machine needs.
const (
	baseTimeout = 2 * time.Minute
	spanFactor  = 10      // times the length of what is decoded
	indexRate   = 5 << 20 // bytes a second
)

// A Timeout is the user's limit on ffmpeg's time for one clip. With 0, the limit grows with the work.
type Timeout time.Duration

// Indexing runs work, which has ffmpeg index the file at path.
func (t Timeout) Indexing(ctx context.Context, path string, work func(context.Context) error) error {
	limit := baseTimeout
	if info, err := os.Stat(path); err == nil {
		limit += time.Duration(info.Size()/indexRate) * time.Second
	}
	return within(ctx, cmp.Or(time.Duration(t), limit), work)
}

func within(ctx context.Context, limit time.Duration, work func(context.Context) error) error {
	if limit > time.Minute {
		limit = limit.Round(time.Second)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, miss.TimeLimitError(limit))
	defer cancel()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
