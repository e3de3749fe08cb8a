package fetch

import (
	"context"
	"sync"
	"time"
)

const (
	// botChecksToStop is how many videos in a row may end in a bot check before the rest are not
	// tried. The check is on the address, and asking on only prolongs it.
	botChecksToStop = 5
	stoppedFor      = 36000 // ticks: an hour

	// checksToSignIn is how many videos in a row must need cookies to pass a bot check before
	// cookies go first.
	checksToSignIn = 2

	// longestFirstWait keeps one slow video from holding up all the others.
	longestFirstWait = 20 * time.Second
)

// A standing is what all workers know of how YouTube treats the resolvers. Finding that out costs
// several paced look-ups, so one worker at a time does it, while it holds the test.
type standing struct {
	test chan struct{}

	mu             sync.Mutex
	known          bool // false at the start, and during a test
	preferred      resolver
	refusedStreams map[resolver]bool
	signIns        int // videos in a row that needed cookies for a bot check
	botChecks      int // videos in a row that ended in one
	stop           *Error
	stopEnds       time.Time
}

func newStanding(first resolver) *standing {
	return &standing{test: make(chan struct{}, 1), preferred: first, refusedStreams: map[resolver]bool{}}
}

func (s *standing) preference() resolver {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.preferred
}

func (s *standing) isKnown() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.known
}

func (s *standing) refusesStreams(r resolver) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refusedStreams[r]
}

func (s *standing) setRefusesStreams(r resolver, refused bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusedStreams[r] = refused
}

// stopped is the bot check that ended the asking, or nil.
func (s *standing) stopped() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Now().Before(s.stopEnds) {
		return new(*s.stop)
	}
	return nil
}

// awaitFirstResult waits while another worker finds out which resolver works, or takes that on.
func (a *attempt) awaitFirstResult(ctx context.Context) {
	if a.standing.isKnown() || a.upload.listing != nil {
		return
	}
	select {
	case a.standing.test <- struct{}{}:
		if a.testing = true; a.standing.isKnown() {
			a.endTest()
		}
	case <-time.After(longestFirstWait):
	case <-ctx.Done():
	}
}

// beginTest makes this the one worker that asks for fresh URLs, until its attempt ends.
func (a *attempt) beginTest(ctx context.Context) error {
	s := a.standing
	if !a.testing {
		select {
		case s.test <- struct{}{}:
			a.testing = true
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.known = false
	return nil
}

func (a *attempt) endTest() {
	if a.testing {
		a.testing = false
		<-a.standing.test
	}
}

// succeeded puts a resolver first for later videos if YouTube has refused the one that was.
func (a *attempt) succeeded(r resolver) {
	s := a.standing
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
	s, e := a.standing, asError(err)
	s.mu.Lock()
	// A video that is not to be had says nothing of the resolver, and a bot check is counted one by one.
	s.known = !e.botCheck && (s.known || !e.Lasting())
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
		a.logf("YouTube answered %d videos in a row with a bot check; the rest are left for a rerun", botChecksToStop)
	}
}
