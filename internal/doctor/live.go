package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/youtube/ytdlp"
)

// LiveVideo is Big Buck Bunny on the Blender Foundation's channel: ten minutes long, and likely to stay.
const LiveVideo = "aqz-KE-bpKQ"

// pastFirstMinute is well past the first minute, which YouTube may send even to a client that it refuses.
const pastFirstMinute = 90 * time.Second

// Live downloads a second from late in a video with each resolver. One resolver that works is
// enough for a build, so the other's failure is then only a warning.
func Live(ctx context.Context, network fetch.Options, ref fetch.Reference) []Check {
	var resolvers []fetch.Resolver
	if network.Resolver != fetch.YtDLP {
		resolvers = append(resolvers, fetch.Kkdai)
	}
	if network.Resolver != fetch.Kkdai && ytdlp.Find() != nil {
		resolvers = append(resolvers, fetch.YtDLP)
	}
	var checks []Check
	for _, resolver := range resolvers {
		o := network
		if o.Resolver = resolver; resolver == fetch.Kkdai {
			o.Cookies, o.CookiesFromBrowser = "", ""
		}
		check := tryLive(ctx, o, ref)
		check.Name = "live " + string(resolver)
		checks = append(checks, check)
	}
	if slices.ContainsFunc(checks, func(c Check) bool { return c.Status == OK }) {
		for i, c := range checks {
			if c.Status == Failed {
				checks[i].Status, checks[i].Fix = Warning, "none is needed: builds use the other resolver"
			}
		}
	}
	return checks
}

func tryLive(ctx context.Context, o fetch.Options, ref fetch.Reference) Check {
	failed := func(err error) Check {
		if e, ok := errors.AsType[*fetch.Error](err); ok {
			return Check{Status: Failed, Detail: fmt.Sprintf("%s: %s", e.Kind, e.Reason), Fix: e.Next}
		}
		return Check{Status: Failed, Detail: err.Error()}
	}
	// The user's cache could answer in YouTube's place.
	var err error
	if o.CacheDir, err = os.MkdirTemp("", "benchcut-doctor-"); err != nil {
		return failed(err)
	}
	defer os.RemoveAll(o.CacheDir)
	client := fetch.New(o)
	info, err := client.Resolve(ctx, ref)
	if err != nil {
		return failed(err)
	}
	at := (info.Length * 3 / 4).Round(time.Second)
	source, err := client.Fetch(ctx, ref, at, at+time.Second)
	if err != nil {
		return failed(err)
	}
	source.Release()
	detail := fmt.Sprintf("read %v at %v", ref, at)
	if at < pastFirstMinute {
		detail += ", which is too early to detect a block that starts after the first minute"
		return Check{Status: Warning, Detail: detail,
			Fix: fmt.Sprintf("name a video of two minutes or more with %s", option.Name("live-video"))}
	}
	return Check{Status: OK, Detail: detail}
}
