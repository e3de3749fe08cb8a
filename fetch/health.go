package fetch

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// botChecksToStop is how many videos in a row may end in a bot check before the rest are not
	// tried. The check is on the address, and more requests only prolong it.
	botChecksToStop = 5
	stoppedFor      = 36000 // ticks: an hour

	// checksToSignIn is how many videos in a row must need cookies to pass a bot check before
	// cookies go first.
	checksToSignIn = 2

	// longestFirstWait keeps one slow video from holding up all the others.
	longestFirstWait = 20 * time.Second
)

// resolverHealth is what all workers know of how YouTube treats the resolvers. Finding that out costs
// several paced look-ups, so only the worker that holds the trial does it.
type resolverHealth struct {
	trial *semaphore.Weighted
	known atomic.Bool // false at the start, and during a trial

	mu             sync.Mutex
	preferred      resolver
	refusedStreams map[resolver]bool
	signIns        int // videos in a row that needed cookies for a bot check
	botChecks      int // videos in a row that ended in one
	stop           *Error
	stopEnds       time.Time
}

func (s *resolverHealth) preference() resolver {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.preferred
}

// refusesStreams reports whether r gets no more fresh URLs, since it has just used them up or did so for
// an earlier video. In the latter case the preferred resolver still gets one.
func (s *resolverHealth) refusesStreams(r resolver, hadFreshURL, usedUp bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusedStreams[r] = s.refusedStreams[r] || usedUp
	return usedUp || s.refusedStreams[r] && (hadFreshURL || s.preferred != r)
}

// stopped is the bot check that has stopped all look-ups, or nil.
func (s *resolverHealth) stopped() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Now().Before(s.stopEnds) {
		return new(*s.stop)
	}
	return nil
}

// awaitFirstResult waits while another worker finds out which resolver works, or takes that on.
func (a *attempt) awaitFirstResult(ctx context.Context) {
	if a.health.known.Load() || a.upload.listing != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, longestFirstWait)
	defer cancel()
	if a.inTrial = a.health.trial.Acquire(ctx, 1) == nil; a.health.known.Load() {
		a.endTrial()
	}
}

// beginTrial makes this the one worker that asks for fresh URLs, until its attempt ends.
func (a *attempt) beginTrial(ctx context.Context) error {
	if !a.inTrial {
		if err := a.health.trial.Acquire(ctx, 1); err != nil {
			return err
		}
		a.inTrial = true
	}
	a.health.known.Store(false)
	return nil
}

func (a *attempt) endTrial() {
	if a.inTrial {
		a.inTrial = false
		a.health.trial.Release(1)
	}
}

// succeeded puts a resolver first for later videos if YouTube has refused the one that was.
func (a *attempt) succeeded(r resolver) {
	s := a.health
	s.mu.Lock()
	former, failure := s.preferred, a.failures[s.preferred]
	changed := failure != nil && failure.refusal == ofResolver
	if r != a.signedIn {
		s.signIns = 0
	} else if guest := a.failures[a.ytDLP]; guest != nil && guest.botCheck {
		s.signIns++
		changed = s.signIns >= checksToSignIn && failure != nil
	} else {
		changed = false // only this video needs the account
	}
	if changed {
		s.preferred = r
	}
	s.refusedStreams[r] = false
	s.mu.Unlock()
	if changed {
		a.logf("%v was refused (%s); using %v from here on", former, failure.Reason, r)
	}
}

// report notes how the attempt ended.
func (a *attempt) report(err error) {
	s, e := a.health, asError(err)
	// A video that is unavailable says nothing of the resolver, and a bot check is counted one by one.
	if e.botCheck || !e.Permanent() {
		s.known.Store(!e.botCheck)
	}
	s.mu.Lock()
	switch {
	case time.Now().Before(s.stopEnds):
	case e.botCheck:
		s.botChecks++
	case err == nil:
		s.botChecks = 0
	}
	stopping := s.botChecks >= botChecksToStop
	if stopping {
		s.botChecks, s.stop, s.stopEnds = 0, e, time.Now().Add(stoppedFor*a.tick)
	}
	s.mu.Unlock()
	if stopping {
		a.logf("YouTube answered %d videos in a row with a bot check; the rest are skipped, so run again later",
			botChecksToStop)
	}
}
