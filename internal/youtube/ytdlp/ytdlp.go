// Package ytdlp runs the yt-dlp program, and lets none of its cookies or signed URLs into a message.
package ytdlp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/benchcut/benchcut/internal/sys/scrub"
)

// OldestWorking is the first release known to have left the player client that YouTube blocked in
// August 2026.
const OldestWorking = "2026.08.19"

// Install is the command that gets a current yt-dlp.
const Install = `python3 -m pip install -U "yt-dlp[default]"`

// choosesRuntime is the first release that has --js-runtimes.
const choosesRuntime = "2025.11.12"

// A Program is an installed yt-dlp and the cookies that it is to use.
type Program struct {
	Path string
	// Version gives the date of its release, such as 2026.08.19, or nothing if it does not tell.
	Version func() string

	cookies, browser string
	jar              sync.Mutex // yt-dlp rewrites its cookie file as it exits
}

var releaseDate = regexp.MustCompile(`\d{4}\.\d\d\.\d\d`)

// Find returns the yt-dlp on PATH, or nil. It starts no process.
func Find() *Program {
	path, err := exec.LookPath("yt-dlp")
	if err != nil {
		return nil
	}
	return &Program{Path: path, Version: sync.OnceValue(func() string {
		return releaseDate.FindString(askVersion(path, "--ignore-config"))
	})}
}

// WithCookies is the same program with the cookies of a file, of a browser, or of both.
func (p *Program) WithCookies(file, browser string) *Program {
	return &Program{Path: p.Path, cookies: file, browser: browser, Version: p.Version}
}

// HasCookies reports whether it is given any.
func (p *Program) HasCookies() bool { return p.cookies != "" || p.browser != "" }

// askVersion is empty for a program that does not run.
func askVersion(path string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	out, _ := exec.CommandContext(ctx, path, append(args, "--version")...).Output()
	return string(out)
}

// TooOld reports whether YouTube is known to refuse this release.
func (p *Program) TooOld() bool { return p.Version() != "" && p.Version() < OldestWorking }

// Info is the part of yt-dlp -J that benchcut reads.
type Info struct {
	Title      string
	Duration   float64 // in seconds
	LiveStatus string  `json:"live_status"`
	Formats    []Format
	Subtitles  map[string][]Subtitle
	Automatic  map[string][]Subtitle `json:"automatic_captions"`
	// Warnings are yt-dlp's, without any URL. Only they tell what was left out, and why.
	Warnings []string `json:"-"`
}

// A Format is one stream. A codec is "none" where the stream has no such track.
type Format struct {
	ID                 string `json:"format_id"`
	Note               string `json:"format_note"`
	URL, Protocol      string
	Headers            map[string]string `json:"http_headers"`
	VCodec, ACodec     string
	Width, Height      int
	FPS                float64
	Bitrate            float64 `json:"tbr"`
	Channels           int     `json:"audio_channels"`
	Size               int64   `json:"filesize"`
	DynamicRange       string  `json:"dynamic_range"`
	DRM                any     `json:"has_drm"` // a truth value, or "maybe"
	Language           string
	LanguagePreference int     `json:"language_preference"`
	AvailableAt        float64 `json:"available_at"` // Unix time
}

// The values of LanguagePreference that mean something.
const (
	OriginalAudio    = 10
	DefaultAudio     = 5
	DescriptiveAudio = -10
)

// A Subtitle is one caption track in one format.
type Subtitle struct{ Ext, URL string }

// Inspect asks what a page offers, without downloading it.
func (p *Program) Inspect(ctx context.Context, page string) (*Info, error) {
	// Without a choice that always matches, a lack of the default formats is an error.
	// It warns of captions that it must leave out only if asked to write them, which it then does not.
	out, warnings, err := p.run(ctx, page, "--dump-single-json", "--format", "b*", "--no-check-formats",
		"--write-subs", "--write-auto-subs")
	if err != nil {
		return nil, err
	}
	info := Info{Warnings: warnings}
	if err := json.Unmarshal(out, &info); err != nil {
		return nil, &Error{Message: "it printed no JSON that describes a video"}
	}
	return &info, nil
}

// Download saves one format of a page, unchanged, as the file path.
func (p *Program) Download(ctx context.Context, page, format, path string) error {
	work := path + ".work" // for its fragments
	defer os.RemoveAll(work)
	// A fragment that is skipped would shift all that follows it.
	_, _, err := p.run(ctx, page, "--format", format, "--paths", "home:"+work, "--output", "stream",
		"--fixup", "never", "--abort-on-unavailable-fragments", "--no-progress")
	if err != nil {
		return err
	}
	if os.Rename(filepath.Join(work, "stream"), path) != nil {
		return &Error{Message: "it wrote no file"}
	}
	return nil
}

// An Error is what yt-dlp gave as the cause of its failure, without any URL.
type Error struct {
	Message  string
	Warnings []string
}

func (e *Error) Error() string { return "yt-dlp: " + e.Message }

func (p *Program) run(ctx context.Context, page string, options ...string) (out []byte, warnings []string, err error) {
	// A user's configuration could cut or convert the stream.
	args := append([]string{"--ignore-config", "--no-playlist"}, options...)
	if os.Getenv("SSL_CERT_FILE") != "" || os.Getenv("SSL_CERT_DIR") != "" {
		args = append(args, "--compat-options", "no-certifi") // or it trusts only its own list
	}
	if runtime := FindRuntime(); runtime.Name == "node" && runtime.Supported && p.Version() >= choosesRuntime {
		args = append(args, "--js-runtimes", "node")
	}
	if p.browser != "" {
		args = append(args, "--cookies-from-browser", p.browser)
	}
	if p.cookies != "" {
		args = append(args, "--cookies", p.cookies)
		p.jar.Lock()
		defer p.jar.Unlock()
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, p.Path, append(args, "--", page)...)
	cmd.Stderr = &stderr
	// A packaged yt-dlp is two processes, and a kill would leave the inner one running.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 2 * time.Second
	out, err = cmd.Output()
	for _, line := range warningLine.FindAllStringSubmatch(stderr.String(), -1) {
		warnings = append(warnings, clean(line[1]))
	}
	switch {
	case err == nil:
		return out, warnings, nil
	case ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case errors.As(err, new(*exec.ExitError)):
		return nil, nil, &Error{Message: cause(stderr.String(), err), Warnings: warnings}
	}
	return nil, nil, &Error{Message: "it does not start: " + clean(err.Error())}
}

var (
	errorLine   = regexp.MustCompile(`(?m)^(?:ERROR:|yt-dlp: error:)\s*(?:\[[\w:]+\] [\w-]+: )?(.*)$`)
	warningLine = regexp.MustCompile(`(?m)^WARNING:\s*(.*)$`)
	// A Python program that crashes ends on such a line.
	exceptionLine = regexp.MustCompile(`(?m)^([\w.]*(?:Error|Exception)\b.*)$`)
	// Python quotes the line of a cookie file that it cannot read.
	quotedCookie = regexp.MustCompile(`(?i)(cookies? file.*?): ['"].*`)
	localPath    = regexp.MustCompile(`'(?:[A-Z]:\\|/)[^']*'|"(?:[A-Z]:\\|/)[^"]*"|\B/\w[^\s:]*|\b[A-Z]:\\\S+`)
)

func cause(stderr string, exit error) string {
	for _, pattern := range []*regexp.Regexp{errorLine, exceptionLine} {
		if lines := pattern.FindAllStringSubmatch(stderr, -1); lines != nil {
			return clean(lines[len(lines)-1][1])
		}
	}
	lines := strings.Split(strings.TrimSpace(warningLine.ReplaceAllString(stderr, "")), "\n")
	return strings.TrimSuffix("it failed with "+exit.Error()+": "+clean(lines[len(lines)-1]), ": ")
}

// clean takes cookies, addresses and this machine's paths out of a message.
func clean(message string) string {
	message = scrub.URLs(quotedCookie.ReplaceAllString(message, "$1"))
	return fmt.Sprintf("%.400s", strings.TrimSpace(localPath.ReplaceAllString(message, "<path>")))
}
