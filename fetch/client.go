// Package fetch turns a reference to a video into local files that hold a span of it, and its
// captions. It alone knows YouTube.
//
// It downloads only the bytes that a span needs, shares one rate limit among its callers, retries
// transient failures, and explains the permanent ones.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/sys/memo"
	"github.com/benchcut/benchcut/internal/youtube/innertube"
	"github.com/benchcut/benchcut/internal/youtube/ytdlp"
)

// Resolver names the way to turn a YouTube id into streams.
type Resolver string

// The resolvers.
const (
	Auto  Resolver = "auto" // Kkdai, then YtDLP if that is installed
	Kkdai Resolver = "kkdai"
	YtDLP Resolver = "yt-dlp"
)

// DefaultStallTimeout is how long a request may bring nothing where Options does not say.
const DefaultStallTimeout = 15 * time.Second

// Options configure a Client. The zero value of each is its default.
type Options struct {
	Resolver Resolver
	// MaxHeight limits the height of the stream that is chosen. Without it, the limit is
	// 720 pixels on the video's shorter side.
	MaxHeight int
	// Thorough asks every resolver before settling for a poor stream.
	Thorough bool
	// ClientFile describes the app as which kkdai/youtube asks. By default it is the file that
	// $BENCHCUT_YOUTUBE_CLIENT names, or else the built-in description.
	ClientFile string

	Pace   int // videos looked up in an hour; a fourteenth as many may come at once
	Shards int // processes that share that pace

	// Cookies, a file, and CookiesFromBrowser are passed to yt-dlp, after a refusal that an
	// account may overcome.
	Cookies, CookiesFromBrowser string

	CacheDir   string // by default $BENCHCUT_CACHE, or benchcut in the user's cache folder
	CacheLimit int64  // in bytes

	StallTimeout time.Duration
	Transport    http.RoundTripper // by default one that follows HTTPS_PROXY and SSL_CERT_FILE

	// Log gets a line for what a user would want to know meanwhile, such as a pause or a whole
	// download. It is called from many goroutines.
	Log func(line string)
}

// Validate reports options that contradict each other or this machine.
func (o Options) Validate() error {
	needsYtDLP := o.Resolver == YtDLP || o.Cookies != "" || o.CookiesFromBrowser != ""
	switch {
	case o.Resolver != "" && o.Resolver != Auto && o.Resolver != Kkdai && o.Resolver != YtDLP:
		return fmt.Errorf("there is no resolver %q; choose %s, %s or %s", o.Resolver, Auto, Kkdai, YtDLP)
	case min(o.MaxHeight, o.Pace, o.Shards) < 0 || o.CacheLimit < 0 || o.StallTimeout < 0:
		return errors.New("a height, pace, cache limit or time-out cannot be negative")
	case needsYtDLP && o.Resolver == Kkdai:
		return fmt.Errorf("only %s uses cookies, and the resolver is %s", YtDLP, Kkdai)
	case needsYtDLP && ytdlp.Find() == nil:
		return errors.New("this needs yt-dlp, which is not on PATH; install it with: " + ytdlp.Install)
	case o.Cookies != "":
		if _, err := os.Stat(o.Cookies); err != nil {
			return fmt.Errorf("the cookie file: %w", err)
		}
	}
	_, err := innertube.Load(o.ClientFile)
	return err
}

// A Client downloads videos. It is safe for concurrent use, and all its callers share one pace.
type Client struct {
	opts      Options
	invalid   error
	cache     *cache.Cache
	http      *http.Client
	limit     sizeLimit
	tick      time.Duration
	app       *innertube.Client
	resolvers []resolver     // from the cheapest to the most able
	ytDLP     *ytDLPResolver // without cookies; nil where it is not to be used
	signedIn  resolver       // yt-dlp with cookies; nil without them
	youtube   *site
	health    *resolverHealth

	uploads memo.Map[Reference, *upload]
	sites   memo.Map[string, *site]
}

// New returns a client. It does not touch the network or the cache. If the options are not valid,
// every call fails with the error of Validate.
func New(o Options) *Client {
	perHour := float64(cmp.Or(o.Pace, DefaultPace)) / float64(max(o.Shards, 1))
	o.StallTimeout = cmp.Or(o.StallTimeout, DefaultStallTimeout)
	c := &Client{
		opts: o, limit: sizeLimit(o.MaxHeight), tick: defaultTick,
		http:    &http.Client{Transport: o.Transport},
		youtube: &site{name: "YouTube", pace: newPace(perHour)},
	}
	if o.Transport == nil {
		c.http.Transport = defaultTransport(o.StallTimeout)
	}
	var cacheErr, appErr error
	c.cache, cacheErr = cache.New(o.CacheDir, o.CacheLimit)
	c.app, appErr = innertube.Load(o.ClientFile)
	if c.invalid = cmp.Or(o.Validate(), cacheErr, appErr); c.invalid != nil {
		return c
	}
	if o.Resolver != YtDLP {
		c.resolvers = append(c.resolvers, &kkdaiResolver{client: c})
	}
	if program := ytdlp.Find(); program != nil && o.Resolver != Kkdai {
		c.ytDLP = &ytDLPResolver{c, program}
		c.resolvers = append(c.resolvers, c.ytDLP)
		if o.Cookies != "" || o.CookiesFromBrowser != "" {
			c.signedIn = &ytDLPResolver{c, program.WithCookies(o.Cookies, o.CookiesFromBrowser)}
			c.resolvers = append(c.resolvers, c.signedIn)
		}
	}
	c.health = &resolverHealth{
		trial: semaphore.NewWeighted(1), preferred: c.resolvers[0], refusedStreams: map[resolver]bool{},
	}
	return c
}

func (c *Client) logf(format string, args ...any) {
	if c.opts.Log != nil {
		c.opts.Log(fmt.Sprintf(format, args...))
	}
}

// withUpload calls use while no other caller works on the same video.
func (c *Client) withUpload(ctx context.Context, ref Reference, use func(*upload) error) error {
	ref, err := ref.checked()
	if err := cmp.Or(c.invalid, err); err != nil {
		return err
	}
	u := c.upload(ref)
	if err := u.busy.Acquire(ctx, 1); err != nil {
		return err
	}
	defer u.busy.Release(1)
	if err = use(u); err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return cacheError(err)
}

// cacheError describes a disk error without its path, and keeps its cause for errors.Is.
func cacheError(err error) error {
	cause := err
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		cause = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		cause = e.Err
	} else if err == nil || asError(err).Kind != "" {
		return err
	}
	return &Error{
		Kind: kindFailed, Reason: "the cache cannot be used: " + cause.Error(), cause: cause,
		Next: "run benchcut doctor; benchcut cache clear frees space, and BENCHCUT_CACHE moves the cache",
	}
}

func (c *Client) upload(ref Reference) *upload {
	u, _ := c.uploads.Get(ref, func() (*upload, error) {
		busy := semaphore.NewWeighted(1)
		return &upload{ref: ref, site: c.site(ref.URL), busy: busy, remotes: map[string]*remote{}}, nil
	})
	return u
}

// site is the server of a URL that is known to parse, and without one YouTube.
func (c *Client) site(address string) *site {
	if address == "" {
		return c.youtube
	}
	u, _ := url.Parse(address)
	s, _ := c.sites.Get(u.Host, func() (*site, error) { return &site{name: u.Hostname()}, nil })
	return s
}
