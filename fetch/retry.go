package fetch

import (
	"context"
	"sync"
	"time"
)

// A requestKind is one kind of request. A server limits each on its own: captions are often refused
// while streams still flow.
type requestKind int

const (
	homeRequest requestKind = iota // the home page
	lookUpRequest
	streamRequest
	captionRequest
	requestKinds
)

// Waits count in ticks, so that tests can shorten them all.
const (
	defaultTick   = 100 * time.Millisecond
	throttledWait = 5    // the first; each is twice the last
	longestWait   = 80   // of our own choosing
	maxTotalWait  = 300  // for the sum of those; a Retry-After comes on top
	maxRetryAfter = 1200 // a longer Retry-After blocks such requests instead of holding the workers
	closedFor     = 9000
)

// maxThrottledVideos is how many videos in a row may fail on throttling before the rest are not tried.
const maxThrottledVideos = 5

// A site is a server, and the back-off that all workers share for it.
type site struct {
	name string
	pace *pace // nil where there is none

	mu      sync.Mutex
	paused  time.Time // no request until then
	givenUp [requestKinds]int
	closed  [requestKinds]time.Time // until then a request is throttled without being made
}

// retry calls try until it succeeds, fails permanently or has used up its tries.
func (c *Client) retry(ctx context.Context, s *site, kind requestKind, try func() error) error {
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
		if e.madeProgress {
			throttles, others, waited = 0, 0, 0
		}
		count, wait := &others, c.tick
		if e.Kind == kindThrottled {
			count, wait = &throttles, throttledWait*c.tick
		}
		wait = min(wait<<*count, longestWait*c.tick)
		*count++
		exhausted := *count >= e.tries || waited >= maxTotalWait*c.tick
		if e.retryAfter == nil {
			waited += wait
		} else {
			wait = max(*e.retryAfter, c.tick)
		}

		switch {
		case wait > maxRetryAfter*c.tick && !e.patient:
			s.close(kind, wait)
			c.logf("%s asks for a pause of %v; downloads are skipped until then, so run again later",
				s.name, wait.Round(time.Second))
			return throttled(nil)
		case e.Kind == kindThrottled || e.retryAfter != nil:
			if s.pause(wait, kind) && e.Kind == kindThrottled && wait >= 10*c.tick {
				c.logf("%s is limiting requests; all workers wait %v", s.name, wait.Round(c.tick))
			}
			if e.Kind == kindThrottled && (exhausted || throttles > 2 && s.gaveUpLast(kind)) {
				c.giveUp(s, kind)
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
func (s *site) enter(ctx context.Context, kind requestKind) error {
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
func (s *site) pause(wait time.Duration, kind requestKind) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	running := !now.Before(s.paused)
	if until := now.Add(wait); until.After(s.paused) {
		s.paused = until
	}
	if running && s.pace != nil && kind != captionRequest {
		s.pace.scale(0.5)
	}
	return running
}

func (s *site) answered(kind requestKind) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.givenUp[kind] = 0
	if s.pace != nil && kind == lookUpRequest {
		s.pace.scale(1.25)
	}
}

func (s *site) close(kind requestKind, wait time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed[kind] = time.Now().Add(wait)
}

// gaveUpLast reports whether the last request of this kind failed on throttling, so that the next
// is not worth the full wait.
func (s *site) gaveUpLast(kind requestKind) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.givenUp[kind] > 0
}

// giveUp counts a request that is given up. Throttling lasts up to an hour, and more requests
// only prolong it.
func (c *Client) giveUp(s *site, kind requestKind) {
	s.mu.Lock()
	s.givenUp[kind]++
	closing := s.givenUp[kind] == maxThrottledVideos
	if closing {
		s.givenUp[kind] = 1
	}
	s.mu.Unlock()
	if closing {
		s.close(kind, closedFor*c.tick)
		c.logf("%s keeps limiting requests; downloads are skipped for %v, so run again later", s.name, closedFor*c.tick)
	}
}
