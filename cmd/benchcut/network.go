package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/sys/cache"
)

// networkFlags are the flags of every command that fetches.
type networkFlags struct {
	fetch      fetch.Options
	cacheLimit string
}

func addNetworkFlags(cmd *cobra.Command) *networkFlags {
	n := new(networkFlags)
	flags := cmd.Flags()
	flags.StringVar((*string)(&n.fetch.Resolver), "resolver", string(fetch.Auto),
		"how to look up YouTube ids: auto (kkdai, then yt-dlp), kkdai or yt-dlp")
	flags.IntVar(&n.fetch.Pace, "pace", fetch.DefaultPace,
		"look up at most `N` YouTube videos an hour, after a first burst")
	flags.StringVar(&n.fetch.Cookies, "cookies", "",
		"pass this cookie `FILE` to yt-dlp, where a video needs an account")
	flags.StringVar(&n.fetch.CookiesFromBrowser, "cookies-from-browser", "",
		"have yt-dlp take the cookies of this `BROWSER`")
	flags.StringVar(&n.fetch.ClientFile, "youtube-client", "",
		"ask YouTube as the app that this JSON `FILE` describes (default $BENCHCUT_YOUTUBE_CLIENT, or the built-in one)")
	flags.DurationVar(&n.fetch.StallTimeout, "stall-timeout", fetch.DefaultStallTimeout,
		"retry a request that brings nothing for this long")
	flags.StringVar(&n.cacheLimit, "cache-limit", "",
		"keep at most this `SIZE` of fetched video (default $BENCHCUT_CACHE_LIMIT, or "+
			cache.FormatSize(cache.DefaultLimit)+")")
	return n
}

// options checks the flags. Notices go to standard error; the caller may set another Log, and
// MaxHeight and Shards.
func (n *networkFlags) options(cmd *cobra.Command) (fetch.Options, error) {
	o := n.fetch
	o.Log = func(line string) { fmt.Fprintln(cmd.ErrOrStderr(), line) }
	var err error
	if o.CacheLimit, err = cacheLimit(n.cacheLimit); err != nil {
		return o, err
	}
	if o.Pace < 1 || o.StallTimeout <= 0 {
		return o, usagef("--pace and --stall-timeout must be above 0")
	}
	if err := o.Validate(); err != nil {
		return o, usageError{err}
	}
	return o, nil
}

func cacheLimit(flag string) (int64, error) {
	text := cmp.Or(flag, os.Getenv("BENCHCUT_CACHE_LIMIT"))
	if text == "" {
		return cache.DefaultLimit, nil
	}
	limit, err := cache.ParseSize(text)
	if err != nil {
		return 0, usagef("the cache limit: %w", err)
	}
	return max(limit, 1), nil // to Options, 0 means the default
}
