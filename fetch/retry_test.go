package fetch

import (
	"context"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
	yt "github.com/benchcut/benchcut/internal/test/youtubetest"
)

// fetchAll gets a span of each video at once, and checks its bytes.
func (r *rig) fetchAll(refs []Reference) {
	r.Helper()
	sources, failures := make([]*Source, len(refs)), make([]error, len(refs))
	var group sync.WaitGroup
	for i, ref := range refs {
		group.Go(func() { sources[i], failures[i] = r.Fetch(r.Context(), ref, seconds(65), seconds(75)) })
	}
	group.Wait()
	for i, source := range sources {
		if failures[i] != nil || source.Transcript == nil {
			r.Fatalf("%v: %+v, %v\n%s", refs[i], source, failures[i], r.logged())
		}
		holdsSpan(r.T, source.Video, sample(r.T).Streams[0].Data, 65, 75)
		holdsSpan(r.T, source.Audio, sample(r.T).Streams[1].Data, 65, 75)
		source.Release()
	}
}

func TestRunOf429LosesNoVideo(t *testing.T) {
	for _, kind := range []yt.Kind{yt.ForPlayer, yt.ForStream, yt.ForCaptions} {
		r := newRig(t, Options{})
		r.server.Misbehave(on(kind, 5, 12, yt.Fault{Status: 429}))
		r.fetchAll(r.addVideos(8))
	}
}

func TestThrottlingMessageIsWaitedOut(t *testing.T) {
	r := newRig(t, Options{})
	r.server.Misbehave(on(yt.ForPlayer, 0, 4, yt.Fault{Answer: &yt.Throttled}))
	r.fetch(ref, 0, 5)
	testenv.Contains(t, r.logged(), "YouTube is limiting requests; all workers wait")
	if r.youtube.pace.limiter.Limit() > r.youtube.pace.full/2 {
		t.Error("the pace has not slowed")
	}
}

func TestLastingThrottlingStopsTheAsking(t *testing.T) {
	r := newRig(t, Options{})
	r.server.Misbehave(always(yt.ForPlayer, yt.Fault{Status: 429}))
	refs := r.addVideos(maxThrottledVideos)
	for _, ref := range refs[1:] {
		_ = r.fail(ref, kindThrottled)
	}
	r.tick = 10 * time.Millisecond // so that the closure outlasts the test
	_ = r.fail(refs[0], kindThrottled)
	asked := r.count(yt.ForPlayer)
	if _ = r.fail(ref, kindThrottled); r.count(yt.ForPlayer) != asked || asked > throttledTries+3*maxThrottledVideos {
		t.Errorf("%d requests, then %d", asked, r.count(yt.ForPlayer))
	}
	testenv.Contains(t, r.logged(), "so run again later")
}

func TestRetryAfterHoldsEveryWorker(t *testing.T) {
	for _, form := range []func() string{
		func() string { return "60" },
		func() string { return time.Now().Add(time.Minute).UTC().Format(http.TimeFormat) },
	} {
		synctest.Test(t, func(t *testing.T) {
			c, began := New(Options{Resolver: Kkdai}), time.Now()
			var times [2]time.Duration
			refusals := []error{statusError(429, http.Header{"Retry-After": {form()}}), nil}
			var group sync.WaitGroup
			for worker := range times {
				group.Go(func() {
					_ = c.retry(t.Context(), c.youtube, streamRequest, func() (err error) {
						if times[worker] = time.Since(began); worker == 0 {
							err, refusals = refusals[0], refusals[1:]
						}
						return err
					})
				})
				synctest.Wait()
			}
			if group.Wait(); times != [2]time.Duration{time.Minute, time.Minute} {
				t.Errorf("the workers went on after %v", times)
			}
		})
	}
}

func TestLongRetryAfterIsLeftToARerun(t *testing.T) {
	r := newRig(t, Options{})
	r.server.Misbehave(on(yt.ForPlayer, 0, 1, yt.Fault{Status: 429, RetryAfter: "3600"}))
	_ = r.fail(ref, kindThrottled)
	if _ = r.fail(r.addVideos(1)[0], kindThrottled); r.count(yt.ForPlayer) != 1 {
		t.Errorf("%d requests within the hour", r.count(yt.ForPlayer))
	}
	testenv.Contains(t, r.logged(), "pause of 1h0m0s")
}

func TestBrokenBodyResumesWhereItStopped(t *testing.T) {
	calm := newRig(t, Options{})
	calm.fetch(ref, 20, 80)
	for _, fault := range []yt.Fault{{Cut: true}, {Stall: true}} {
		r := newRig(t, Options{StallTimeout: 2 * time.Second})
		var broken yt.Request
		r.server.Misbehave(func(q yt.Request) yt.Fault {
			if q.Kind != yt.ForStream || q.Itag != 136 || q.Size < 5*headSize || broken.Size > 0 {
				return yt.Fault{}
			}
			broken = q
			return fault
		})
		r.fetch(ref, 20, 80)
		resumed := false
		for _, q := range r.server.Requests(yt.ForStream) {
			resumed = resumed || q.Itag == 136 && q.Offset == broken.Offset+broken.Size/2
		}
		if broken.Size == 0 || !resumed || r.received() != calm.received() {
			t.Errorf("%+v: resumed %v, with %d bytes for %d", fault, resumed, r.received(), calm.received())
		}
	}
}

func TestEveryBodyCutShortStillArrives(t *testing.T) {
	r := newRig(t, Options{})
	r.server.Misbehave(func(q yt.Request) yt.Fault {
		return yt.Fault{Cut: q.Kind == yt.ForStream && q.Offset > 0 && q.Size > 1}
	})
	r.fetch(ref, 45, 55)
}

func TestExpiredURLIsResolvedAgain(t *testing.T) {
	r := newRig(t, Options{})
	for i := range 5 {
		r.fetch(ref, 20*i, 20*i+5)
		r.server.Expire()
	}
	if r.count(yt.ForPlayer) != 5 || r.logged() != "" {
		t.Errorf("%d look-ups; log: %s", r.count(yt.ForPlayer), r.logged())
	}
}

func TestRetriesAreBounded(t *testing.T) {
	for _, kind := range []yt.Kind{yt.ForHome, yt.ForPlayer, yt.ForStream} {
		for _, fault := range []yt.Fault{{Status: 503}, {Cut: true}} {
			r := newRig(t, Options{})
			r.server.Misbehave(always(kind, fault))
			if e := r.fail(ref, kindFailed); e.Permanent() || r.count(kind) < 2 || r.count(kind) > 2*transientTries {
				t.Errorf("%s %+v: %d requests, then %v", kind, fault, r.count(kind), e)
			}
			r.server.Misbehave(nil)
			r.fetch(ref, 0, 5)
		}
	}
}

func TestAFifthOfAllRequestsFail(t *testing.T) {
	for seed := range uint64(3) {
		r := newRig(t, Options{})
		r.server.Misbehave(yt.Randomly(seed, 0.2, yt.Fault{Status: 429}, yt.Fault{Status: 500}, yt.Fault{Status: 503}, yt.Fault{Cut: true}))
		r.fetchAll(r.addVideos(10))
	}
}

// Time is simulated, so these are the very moments at which look-ups may go.
func TestShardsTogetherKeepWithinTheGuestLimit(t *testing.T) {
	for _, shards := range []int{1, 2, 7, 20} {
		synctest.Test(t, func(t *testing.T) {
			hour, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			turns := make(chan struct{}, 10*DefaultPace)
			var group sync.WaitGroup
			for range shards {
				c := New(Options{Resolver: Kkdai, Shards: shards})
				for range 4 {
					group.Go(func() {
						for len(turns) < cap(turns)/2 && c.takeTurn(hour) == nil {
							turns <- struct{}{}
						}
					})
				}
			}
			if group.Wait(); len(turns) > 300 || len(turns) < 270 {
				t.Errorf("%d shards looked up %d videos in an hour", shards, len(turns))
			}
		})
	}
}

func TestExpectedTimeIsTheTimeTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, began := New(Options{Resolver: Kkdai}), time.Now()
		few, expected := c.MinWait(20), c.MinWait(580)
		for range 580 {
			if err := c.takeTurn(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		if few != 0 || (expected-2*time.Hour).Abs() > time.Second || (time.Since(began)-expected).Abs() > time.Second {
			t.Errorf("expected %v for 20 and %v for 580, which took %v", few, expected, time.Since(began))
		}
	})
}
