package fetch

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/youtube/ytdlp"
)

// A resolver turns a YouTube id into streams.
type resolver interface {
	fmt.Stringer
	lookUp(ctx context.Context, id string) (*listing, error)
}

func watchPage(id string) string { return "https://www.youtube.com/watch?v=" + id }

// A listing is one answer about an upload. Its URLs work for some hours.
type listing struct {
	by            resolver // nil for a plain URL
	title         string
	length, slack time.Duration // the true length is within slack of length; 0 where unknown
	formats       []*format     // the picture, then the sound if that is apart
	tracks        []captionTrack
}

func (l *listing) stream() string {
	var names []string
	for _, f := range l.formats {
		if f.itag != "" {
			names = append(names, f.String())
		}
	}
	return strings.Join(names, " + ")
}

// An upload is what a client has learnt of one video, so that its clips cost one look-up.
type upload struct {
	ref  Reference
	site *site
	busy chan struct{} // holding it guards the rest

	listing  *listing
	failure  error // it would be the same for every clip
	remotes  map[string]*remote
	captions *captionResult
	received int64 // grows with every new byte
}

// takeTurn waits until the pace allows another look-up.
func (c *Client) takeTurn(ctx context.Context) error {
	if err := c.youtube.enter(ctx, lookingUp); err != nil {
		return err
	}
	return c.youtube.pace.wait(ctx)
}

// withListing calls use with a listing of the upload, and again with a fresh one, or the other
// resolver's, while that may help.
func (c *Client) withListing(ctx context.Context, u *upload, use func(*listing) error) error {
	if u.ref.URL != "" {
		return use(&listing{formats: []*format{{url: u.ref.URL}}})
	}
	if u.failure != nil {
		return u.failure
	}
	failures := map[resolver]*Error{}
	for len(failures) < len(c.resolvers) {
		r := c.nextResolver(u, failures)
		err := c.withResolver(ctx, u, r, use)
		if err == nil {
			c.prefer(r, failures)
			return nil
		}
		e := asError(err)
		mayHaveAccess := e.Kind == Private && r != resolver(c.ytDLP) && c.hasCookies
		if e.refusal == final && !mayHaveAccess && (len(failures) == 0 || e.Kind != Failed) {
			if e.Kind == Gone || e.Kind == Private {
				u.failure = err
			}
			return err
		}
		failures[r], u.listing = e, nil
	}
	u.failure = c.explain(failures)
	return u.failure
}

func (c *Client) nextResolver(u *upload, failed map[resolver]*Error) resolver {
	if u.listing != nil {
		return u.listing.by
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if failed[c.preferred] == nil {
		return c.preferred
	}
	return c.resolvers[slices.IndexFunc(c.resolvers, func(r resolver) bool { return failed[r] == nil })]
}

// prefer puts a resolver first for later videos if YouTube has refused the other.
func (c *Client) prefer(r resolver, failed map[resolver]*Error) {
	c.mu.Lock()
	other := c.preferred
	e := failed[other]
	changed := e != nil && e.refusal == ofResolver
	if changed {
		c.preferred = r
	}
	c.refusedStreams[r] = false
	c.mu.Unlock()
	if changed {
		c.logf("%v was refused (%s); using %v from here on", other, e.Reason, r)
	}
}

// withResolver tells an expired URL from a refusal: both are 403, but after the first a fresh URL
// brings new bytes.
func (c *Client) withResolver(ctx context.Context, u *upload, r resolver, use func(*listing) error) error {
	for fruitless := 0; ; {
		before := u.received
		if u.listing == nil {
			l, err := r.lookUp(ctx, u.ref.YouTubeID)
			if err != nil {
				return err
			}
			l.by, u.listing = r, l
			fruitless++
		}
		err := use(u.listing)
		if !asError(err).stale {
			return err
		}
		if u.received > before {
			fruitless = 0
		}
		if c.givesUp(r, fruitless) {
			return c.lastResort(u, use)
		}
		u.listing = nil
	}
}

// givesUp decides after how many fresh URLs without a new byte a resolver counts as refused. One
// that was refused for the last video is not given the benefit of the doubt again.
func (c *Client) givesUp(r resolver, fruitless int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if fruitless >= 3 || fruitless >= 1 && c.refusedStreams[r] {
		c.refusedStreams[r] = true
		return true
	}
	return false
}

// lastResort leaves the download to yt-dlp, which may be let in where our requests are not.
func (c *Client) lastResort(u *upload, use func(*listing) error) error {
	if u.listing.by != resolver(c.ytDLP) {
		return refused("YouTube refuses to send the stream")
	}
	for _, f := range u.listing.formats {
		f.segmented = true
	}
	return use(u.listing)
}

// explain picks the most telling of the resolvers' failures, whichever was tried first, and adds
// what the user can do about yt-dlp.
func (c *Client) explain(failures map[resolver]*Error) *Error {
	var e Error
	for _, r := range c.resolvers {
		if failure := failures[r]; e.Kind == "" || failure.Kind != Failed && (failure.quoted || !e.quoted) {
			e = *failure
		}
	}
	switch {
	case c.choice == Kkdai:
		e.Next = "let yt-dlp try, with --resolver auto; if that fails too, " + e.Next
	case c.ytDLP == nil:
		e.Next = "install yt-dlp (" + ytdlp.Install + ") and run again; if that fails too, " + e.Next
	case c.ytDLP.program.TooOld():
		e.Next = "update yt-dlp to " + ytdlp.OldestWorking + " or later (" + ytdlp.Install + ") and run again; if that fails too, " + e.Next
	}
	return &e
}
