package fetch

import (
	"context"
	"time"

	"golang.org/x/time/rate"
)

// DefaultPace is the videos looked up in an hour. With the burst that comes on top, it makes the
// 300 that YouTube allows a guest.
const DefaultPace = 280

const (
	burstShare  = 14 // the burst is this part of an hour's videos
	maxSlowdown = 8
)

// A pace spreads all workers' look-ups over the hour, and slows while YouTube throttles.
type pace struct {
	limiter *rate.Limiter
	full    rate.Limit
}

func newPace(perHour float64) *pace {
	full := rate.Limit(perHour / time.Hour.Seconds())
	return &pace{limiter: rate.NewLimiter(full, max(1, int(perHour/burstShare))), full: full}
}

func (p *pace) wait(ctx context.Context) error {
	turn := p.limiter.Reserve() // Wait would fail at once under a context with a near deadline
	err := sleep(ctx, turn.Delay())
	if err != nil {
		turn.Cancel()
	}
	return err
}

// scale changes the rate, between the full one and an eighth of it. The caller holds its site's mutex.
func (p *pace) scale(factor rate.Limit) {
	p.limiter.SetLimit(min(max(p.limiter.Limit()*factor, p.full/maxSlowdown), p.full))
}

// MinWait is the least time that it takes, at the pace, to look up so many more YouTube videos.
func (c *Client) MinWait(videos int) time.Duration {
	limiter := c.youtube.pace.limiter
	seconds := (float64(videos) - limiter.Tokens()) / float64(limiter.Limit())
	return time.Duration(max(seconds, 0) * float64(time.Second))
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
