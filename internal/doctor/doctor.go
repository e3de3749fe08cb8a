// Package doctor checks what benchcut needs of a machine, and says how to fix what is wrong.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/internal/youtube/innertube"
	"github.com/benchcut/benchcut/internal/youtube/ytdlp"
	"github.com/benchcut/benchcut/media"
)

// Status is how a check went.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Warning Status = "warning" // some builds will fail
	Failed  Status = "failed"
)

// A Check is one thing that was looked at.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// FFmpeg names the check without which nothing can be built.
const FFmpeg = "ffmpeg"

// Machine makes the checks that need no network. out is the folder that a build would write to.
func Machine(ctx context.Context, network fetch.Options, out string) []Check {
	checks := []Check{checkFFmpeg(ctx), checkClient(network.ClientFile)}
	checks = append(checks, checkYtDLP()...)
	return append(checks, checkCache(network.CacheDir, network.CacheLimit), checkDisk(out))
}

func checkFFmpeg(ctx context.Context) Check {
	failed := func(detail string) Check { return Check{FFmpeg, Failed, detail, media.ErrNoFFmpeg.Error()} }
	ffmpeg, err := media.Find()
	if err != nil {
		return failed(strings.TrimSuffix(err.Error(), ": "+media.ErrNoFFmpeg.Error()))
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	version, err := ffmpeg.Version(ctx)
	if err != nil {
		return failed("it does not run: " + err.Error())
	}
	// A build from git has no number, and is taken to be recent.
	var major, minor int
	n, _ := fmt.Sscanf(strings.TrimPrefix(version, "n"), "%d.%d", &major, &minor)
	if n == 2 && (major < 5 || major == 5 && minor < 1) {
		return failed(version + " is too old")
	}
	switch lacks, err := ffmpeg.MissingFeatures(ctx); {
	case err != nil:
		return failed("it does not list its encoders: " + err.Error())
	case len(lacks) > 0:
		return failed(version + " was built without " + strings.Join(lacks, ", "))
	}
	return Check{FFmpeg, OK, version + ", with the encoders and filters that are needed", ""}
}

func checkClient(file string) Check {
	const name = "youtube client"
	client, err := innertube.Load(file)
	if err != nil {
		return Check{name, Failed, err.Error(), "correct the file, or use the built-in client"}
	}
	return Check{name, OK, client.String(), ""}
}

func checkYtDLP() []Check {
	const name = "yt-dlp"
	program := ytdlp.Find()
	switch {
	case program == nil:
		const detail = "not on PATH; YouTube may refuse the built-in client, and yt-dlp is the fallback"
		return []Check{{name, Warning, detail, ytdlp.Install}}
	case program.Version() == "":
		return []Check{{name, Warning, program.Path + " does not run", ytdlp.Install}}
	case program.TooOld():
		detail := program.Version() + " is older than " + ytdlp.OldestWorking + ", and YouTube is likely to refuse it"
		return []Check{{name, Warning, detail, ytdlp.Install}, checkRuntime()}
	}
	return []Check{{name, OK, program.Version(), ""}, checkRuntime()}
}

func checkRuntime() Check {
	const name, fix = "javascript", "install Deno 2.3 or later (https://deno.com), or Node 22 or later"
	switch runtime := ytdlp.FindRuntime(); {
	case runtime.Name == "":
		return Check{name, Warning, "neither deno nor node is on PATH, so yt-dlp cannot download some videos", fix}
	case !runtime.Supported:
		detail := runtime.Name + " " + runtime.Version + " is too old, so yt-dlp cannot download some videos"
		return Check{name, Warning, detail, fix}
	default:
		return Check{name, OK, runtime.Name + " " + runtime.Version, ""}
	}
}

func checkCache(dir string, limit int64) Check {
	const name = "cache"
	var usage cache.Usage
	c, err := cache.New(dir, limit)
	if err == nil {
		err = c.Try()
	}
	if err == nil {
		usage, err = c.Usage()
	}
	if err != nil {
		return Check{name, Failed, err.Error(), "set BENCHCUT_CACHE to a folder that you can write to"}
	}
	detail := fmt.Sprintf("%s: %v; the limit is %s", c.Dir, usage, cache.FormatSize(limit))
	if free, err := freeBytes(c.Dir); err == nil && free < limit-usage.Bytes {
		return Check{name, Warning, detail + ", but its disk has only " + cache.FormatSize(free) + " free",
			"lower BENCHCUT_CACHE_LIMIT, or set BENCHCUT_CACHE to a folder on a larger disk"}
	}
	return Check{name, OK, detail, ""}
}

// lowSpace holds about a hundred 30 s clips of 720p.
const lowSpace = 1_000_000_000

func checkDisk(out string) Check {
	const name = "disk"
	free, err := freeBytes(out)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return Check{name, Failed, "there is no folder " + out, "name the existing folder that will contain the build"}
	case err != nil:
		return Check{name, Warning, "the free space cannot be measured: " + err.Error(), "check it with df"}
	case free < lowSpace:
		return Check{name, Warning, "only " + cache.FormatSize(free) + " free in " + out,
			"free some space (benchcut cache clear), or build on another disk"}
	}
	return Check{name, OK, cache.FormatSize(free) + " free in " + out, ""}
}

// Print writes checks for people.
func Print(w io.Writer, checks []Check) {
	for _, c := range checks {
		fmt.Fprintf(w, "%-7s  %-14s  %s\n", c.Status, c.Name, progress.Plain(c.Detail))
		if c.Fix != "" {
			fmt.Fprintf(w, "%25sfix: %s\n", "", c.Fix)
		}
	}
}
