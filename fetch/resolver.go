package fetch

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/benchcut/benchcut/internal/youtube/ytdlp"
)

// A resolver turns a YouTube id into streams.
type resolver interface {
	fmt.Stringer
	lookUp(ctx context.Context, id string) (*listing, error)
}

func watchPage(id string) string { return "https://www.youtube.com/watch?v=" + id }

// An upload is what a client has learnt of one video, so that its clips cost one look-up.
type upload struct {
	ref  Reference
	site *site
	busy *semaphore.Weighted // holding it guards the rest

	listing  *listing
	failure  error // it would be the same for every clip
	remotes  map[string]*remote
	captions *Captions
	received atomic.Int64 // grows with every new byte, from any of its streams
}

// takeTurn waits until the pace allows another look-up.
func (c *Client) takeTurn(ctx context.Context) error {
	if err := cmp.Or(c.health.stopped(), c.youtube.enter(ctx, lookUpRequest)); err != nil {
		return err
	}
	return cmp.Or(c.youtube.pace.wait(ctx), c.health.stopped())
}

// An attempt is one caller's way through the resolvers, for one upload.
type attempt struct {
	*Client
	upload   *upload
	use      func(*listing) error
	failures map[resolver]*Error
	askedAll bool // for a better stream
	inTrial  bool // it holds resolverHealth.trial
}

// withListing calls use with a listing of the upload, and again with a fresh one, or another
// resolver's, while that may help.
func (c *Client) withListing(ctx context.Context, u *upload, use func(*listing) error) error {
	if u.ref.URL != "" {
		return use(&listing{formats: []*format{{url: u.ref.URL}}})
	}
	if u.failure != nil {
		return u.failure
	}
	a := &attempt{Client: c, upload: u, use: use, failures: map[resolver]*Error{}}
	defer a.endTrial()
	a.awaitFirstResult(ctx)
	if err := c.health.stopped(); err != nil && u.listing == nil {
		return err
	}
	err := a.run(ctx)
	if ctx.Err() == nil {
		a.report(err)
	}
	return err
}

func (a *attempt) run(ctx context.Context) error {
	u := a.upload
	for r := a.nextResolver(); r != nil; r = a.nextResolver() {
		err := a.withResolver(ctx, r)
		if err == nil {
			a.succeeded(r)
			return nil
		}
		e := asError(err)
		if e.refusal == final && !e.needsAccount && (len(a.failures) == 0 || e.Kind != kindFailed) {
			if e.Kind == kindGone {
				u.failure = err
			}
			return err
		}
		a.failures[r], u.listing = e, nil
	}
	e := a.explain()
	if e.Kind != kindFailed {
		u.failure = e
	}
	return e
}

// nextResolver is nil once none that is left may do better.
func (a *attempt) nextResolver() resolver {
	if l := a.upload.listing; l != nil {
		return l.by
	}
	preferred := a.health.preference()
	if len(a.failures) == 0 {
		return preferred
	}
	tryAccount, noGuest := false, false
	for _, e := range a.failures {
		tryAccount = tryAccount || e.needsAccount
		noGuest = noGuest || e.refusal == final && e.needsAccount
	}
	for _, r := range a.resolvers {
		// With cookies yt-dlp has only its weakest clients, and the account is at risk.
		if a.failures[r] == nil && (r == a.signedIn && tryAccount || r != a.signedIn && !noGuest) {
			return r
		}
	}
	return nil
}

// maxEmptyURLs is how many fresh URLs may bring no new byte before a resolver counts as refused.
const maxEmptyURLs = 3

// withResolver tells an expired URL from a refusal: both are 403, but after the first a fresh URL
// brings new bytes.
func (a *attempt) withResolver(ctx context.Context, r resolver) error {
	u := a.upload
	for emptyURLs, asked := 0, false; ; {
		before := u.received.Load()
		if u.listing == nil {
			l, err := a.lookUp(ctx, r)
			if err != nil {
				return err
			}
			u.listing, asked = l, true
			emptyURLs++
		}
		err := a.use(u.listing)
		if !asError(err).urlExpired {
			return err
		}
		if u.received.Load() > before {
			emptyURLs = 0
		}
		if err := a.beginTrial(ctx); err != nil {
			return err
		}
		if a.health.refusesStreams(r, asked, emptyURLs >= maxEmptyURLs) {
			return a.downloadWithYtDLP()
		}
		u.listing = nil
	}
}

// lookUp asks r and, for a thorough client that is offered a poor stream, the other resolvers too.
func (a *attempt) lookUp(ctx context.Context, r resolver) (*listing, error) {
	id := a.upload.ref.YouTubeID
	ask := func(r resolver) (*listing, error) {
		l, err := r.lookUp(ctx, id)
		if err == nil {
			l.by, l.poor = r, l.poorStream(a.limit)
		}
		return l, err
	}
	l, err := ask(r)
	if e := asError(err); e.Kind == kindGone {
		return nil, a.confirmGone(ctx, id, e)
	}
	if err != nil || l.poor == "" || !a.opts.Thorough || a.askedAll {
		return l, err
	}
	a.askedAll = true
	for _, other := range a.resolvers {
		if other == r || other == a.signedIn || a.failures[other] != nil {
			continue
		}
		if better, err := ask(other); err == nil && better.formats[0].height > l.formats[0].height {
			l = better
		}
	}
	return l, nil
}

// downloadWithYtDLP leaves the download to yt-dlp, which may be let in where our requests are not.
func (a *attempt) downloadWithYtDLP() error {
	l := a.upload.listing
	if _, able := l.by.(*ytDLPResolver); !able {
		return refused("YouTube refuses to send the stream")
	}
	for _, f := range l.formats {
		f.segmented = true
	}
	return a.use(l)
}

// explain picks the most informative of the resolvers' failures, whichever was tried first, and adds
// what the user can do about yt-dlp.
func (a *attempt) explain() *Error {
	var e Error
	for _, r := range a.resolvers {
		switch failure := a.failures[r]; {
		case failure == nil:
		case e.Kind == "" || failure.Kind == kindFailed || failure.quoted || !e.quoted || e.Kind == kindPrivate:
			e = *failure
		default:
			e.restricted = false // the more capable resolver has not said so
		}
	}
	const otherwise = "; if that fails too, "
	switch {
	case e.Kind == kindPrivate:
	case a.opts.Resolver == Kkdai:
		e.Next = fmt.Sprintf("let yt-dlp try, with %s %s", optionResolver, Auto) + otherwise + e.Next
	case a.ytDLP == nil:
		e.Next = fmt.Sprintf("install yt-dlp (%s) and run again", ytdlp.Install) + otherwise + e.Next
	case a.ytDLP.program.TooOld():
		update := fmt.Sprintf("update yt-dlp to %s or later (%s) and run again", ytdlp.OldestWorking, ytdlp.Install)
		e.Next = update + otherwise + e.Next
	}
	return &e
}
