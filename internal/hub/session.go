package hub

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/sys/memo"
)

// A session is what one command's requests share. It travels in the context, since a store is opened
// by its location alone.
type session struct {
	offline bool
	log     func(line string)
	server  *fetch.Server
	cache   func() (*cache.Cache, error) // benchcut's own, for parts of files

	mu                 sync.Mutex
	received, expected int64
	told               time.Time
}

type sessionKey struct{}

// With says how the Hub is used under a context. A nil network keeps to what is cached. log gets progress and
// notes, from many goroutines.
func With(ctx context.Context, network *fetch.Options, log func(line string)) context.Context {
	return context.WithValue(ctx, sessionKey{}, newSession(network, log))
}

func newSession(network *fetch.Options, log func(string)) *session {
	var o fetch.Options
	if network != nil {
		o = *network
	}
	o.Log = log
	return &session{
		offline: network == nil, log: log, server: fetch.NewServer("The Hub", o),
		cache: sync.OnceValues(func() (*cache.Cache, error) {
			if o.CacheLimit == 0 {
				o.CacheLimit, _ = cache.ParseSize(os.Getenv("BENCHCUT_CACHE_LIMIT")) // else the default
			}
			return cache.New(o.CacheDir, o.CacheLimit)
		}),
	}
}

type dryRunKey struct{}

// DryRun keeps an archive from being downloaded whole only to be listed.
func DryRun(ctx context.Context) context.Context { return context.WithValue(ctx, dryRunKey{}, true) }

type cachedOnlyKey struct{}

// CachedOnly is for work that is not worth a download. What is not cached fails with ErrNotCached.
func CachedOnly(ctx context.Context) context.Context {
	return context.WithValue(ctx, cachedOnlyKey{}, true)
}

// ErrNotCached is wrapped by a read under CachedOnly.
var ErrNotCached = &fetch.Error{Kind: kindMissing, Reason: "it is no longer cached", Next: "`hf download` fetches it again"}

// Announce says that something will be downloaded which no plan has counted, unless it may not be.
func Announce(ctx context.Context, what string, bytes int64) {
	if bytes > 0 && (repository{settings: readSettings()}).checkDownload(ctx) == nil {
		sessionOf(ctx).logf("Downloading %s, %s, from the Hub again.", what, cache.FormatSize(bytes))
	}
}

// silent has the sessions of the contexts that were given none, by their cache.
var silent memo.Map[string, *session]

func sessionOf(ctx context.Context) *session {
	s, ok := ctx.Value(sessionKey{}).(*session)
	if !ok {
		s, _ = silent.Get(os.Getenv("BENCHCUT_CACHE"), func() (*session, error) {
			return newSession(new(fetch.Options), func(string) {}), nil
		})
	}
	return s
}

// IsOffline reports whether the user has turned the network off.
func IsOffline(ctx context.Context) bool { return sessionOf(ctx).offline || readSettings().offline }

func (s *session) logf(format string, args ...any) { s.log(fmt.Sprintf(format, args...)) }

// Expect starts the count of progress over, towards so many bytes.
func Expect(ctx context.Context, bytes int64) {
	s := sessionOf(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.received, s.expected, s.told = 0, bytes, time.Now()
}

const progressInterval = 5 * time.Second

// count notes downloaded bytes. It tells the user now and then, and when all that was expected has come.
func (s *session) count(bytes int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.told.IsZero() {
		s.told = time.Now()
	}
	s.received += int64(bytes)
	finished := s.expected > 0 && s.received >= s.expected
	if !finished && time.Since(s.told) < progressInterval {
		return
	}
	amount := cache.FormatSize(s.received)
	if s.received < s.expected {
		amount += " of " + cache.FormatSize(s.expected)
	} else {
		s.expected = 0
	}
	s.told = time.Now()
	s.logf("Downloaded %s from the Hub.", amount)
}
