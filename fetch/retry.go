package fetch

import (
	"context"
	"sync"
	"time"
)

// A step is one kind of request. A server limits each on its own: captions are often refused
// while streams still flow.
type step int

const (
	greeting step = iota // the home page
	lookingUp
	streaming
	captioning
	steps
)

// Waits count in ticks, so that tests can shorten them all.
const (
	defaultTick     = 100 * time.Millisecond
	throttledWait   = 5    // the first; each is twice the last
	longestWait     = 80   // of our own choosing
	patience        = 300  // for the sum of those; a Retry-After comes on top
	longestHonoured = 1200 // a longer Retry-After closes the step instead of holding the workers
	closedFor       = 9000
)

// lossesToClose is how many videos in a row may be lost to throttling before the rest are not tried.
const lossesToClose = 5

// A site is a server that all workers spare together.
type site struct {
	name string
	pace *pace // nil where there is none

	mu     sync.Mutex
	paused time.Time // no request until then
	losses [steps]int
	closed [steps]time.Time // until then a request is throttled without being made
}

// persist calls try until it succeeds, fails for good or has used up its tries.
func (c *Client) persist(ctx context.Context, s *site, kind step, try func() error) error {
	var waited time.Duration
	var throttles, others int
	for {
		if err := s.enter(ctx, kind); err != nil {
			return err
		}
		err := try()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		e := asError(err)
		if e.tries == 0 {
			if !e.botCheck { // which is no sign that a faster pace is welcome
				s.answered(kind)
			}
			return err
		}
		if e.advanced {
			throttles, others, waited = 0, 0, 0
		}
		count, wait := &others, c.tick
		if e.Kind == Throttled {
			count, wait = &throttles, throttledWait*c.tick
		}
		wait = min(wait<<*count, longestWait*c.tick)
		*count++
		exhausted := *count >= e.tries || waited >= patience*c.tick
		if e.retryAfter == nil {
			waited += wait
		} else {
			wait = max(*e.retryAfter, c.tick)
		}

		switch {
		case wait > longestHonoured*c.tick:
			s.close(kind, wait)
			c.logf("%s asks for a pause of %v; what needs it meanwhile is left for a rerun", s.name, wait.Round(time.Second))
			return throttled(nil)
		case e.Kind == Throttled || e.retryAfter != nil:
			if s.pause(wait, kind) && e.Kind == Throttled && wait >= 10*c.tick {
				c.logf("%s is limiting requests; all workers wait %v", s.name, wait.Round(c.tick))
			}
			if e.Kind == Throttled && (exhausted || throttles > 2 && s.isLosing(kind)) {
				c.lose(s, kind)
				return err
			}
			if exhausted {
				return err
			}
		case exhausted:
			return err
		default:
			if err := sleep(ctx, wait); err != nil {
				return err
			}
		}
	}
}

// enter waits out a pause.
func (s *site) enter(ctx context.Context, kind step) error {
	for {
		s.mu.Lock()
		closed, wait := time.Now().Before(s.closed[kind]), time.Until(s.paused)
		s.mu.Unlock()
		if closed {
			return throttled(nil)
		}
		if err := sleep(ctx, wait); err != nil || wait <= 0 {
			return err
		}
	}
}

// pause holds all workers, and reports whether they were running.
func (s *site) pause(wait time.Duration, kind step) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	running := !now.Before(s.paused)
	if until := now.Add(wait); until.After(s.paused) {
		s.paused = until
	}
	if running && s.pace != nil && kind != captioning {
		s.pace.scale(0.5)
	}
	return running
}

func (s *site) answered(kind step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.losses[kind] = 0
	if s.pace != nil && kind == lookingUp {
		s.pace.scale(1.25)
	}
}

func (s *site) close(kind step, wait time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed[kind] = time.Now().Add(wait)
}

// slowDown halves the pace, for throttling that did not stop a request.
func (c *Client) slowDown() { c.youtube.pause(throttledWait*c.tick, lookingUp) }

// isLosing reports whether the last request of this kind was lost to throttling, so that the next
// is not worth the full wait.
func (s *site) isLosing(kind step) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.losses[kind] > 0
}

// lose counts a request that is given up. Throttling lasts up to an hour, and asking on only
// prolongs it.
func (c *Client) lose(s *site, kind step) {
	s.mu.Lock()
	s.losses[kind]++
	closing := s.losses[kind] == lossesToClose
	if closing {
		s.losses[kind] = 1
	}
	s.mu.Unlock()
	if closing {
		s.close(kind, closedFor*c.tick)
		c.logf("%s keeps limiting requests; for %v, what needs it is left for a rerun", s.name, closedFor*c.tick)
	}
}
