// Package miss says why a clip is not in a build, and tells a clip's own failure from one that
// ends the build.
//
// Its messages go into the lock, so they depend on no machine, moment or front end. They name an
// option in backquotes, and whoever shows them to a user calls manifest.Respell.
package miss

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build/match"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
)

// An Error is why one clip is not there. Where it can, it leaves the clip unnamed, so that a
// summary can group clips by it.
type Error struct {
	Status manifest.Status  `json:"status"`
	Reason string           `json:"reason"`
	Next   string           `json:"next_step"`
	Source *manifest.Source `json:"source,omitempty"`
	// Permanent says that the same attempt would fail again, so only a retry repeats it.
	Permanent bool `json:"lasting,omitempty"`
	// Unexplained says that ffmpeg itself may be at fault.
	Unexplained bool `json:"-"`
}

// New makes an error from its cause and what to do about it.
func New(status manifest.Status, reason, next string) *Error {
	return &Error{Status: status, Reason: reason, Next: next}
}

func (e *Error) Error() string { return manifest.Respell(e.Reason + "; " + e.Next) }

// A TimeLimitError means that ffmpeg was stopped.
type TimeLimitError time.Duration

func (e TimeLimitError) Error() string {
	return fmt.Sprintf("ffmpeg did not finish within the time limit of %v, and was stopped", time.Duration(e))
}

// Of explains any error in building one clip. dirs are the folders that it may name.
func Of(err error, dirs ...string) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return new(*known)
	}
	if short, ok := errors.AsType[*media.ShortError](err); ok {
		next := "check the span and the offset; " +
			"if the upload has been shortened, give `media` a folder with a full copy"
		if short.Start < short.Length && short.End > short.Length {
			next += "; `clamp` takes what there is"
		}
		return &Error{Status: manifest.Short, Reason: short.Error(), Next: next, Permanent: true}
	}
	if remote, ok := errors.AsType[*fetch.Error](err); ok {
		e := New(manifest.Status(remote.Kind), manifest.Neutral(remote.Reason), manifest.Neutral(remote.Next))
		if e.Permanent = remote.Permanent(); e.Permanent {
			e.Next += " (only `retry` asks for it again)"
		}
		return e
	}
	e := &Error{Status: manifest.Failed, Reason: Portable(err.Error(), dirs)}
	switch {
	case errors.Is(err, match.ErrNoMatch):
		e.Permanent = true
		e.Next = "give `media` the upload as the authors had it; " +
			"or, to cut without a match, say where with `offset` ID=SECONDS"
	case errors.Is(err, media.ErrNoAudio):
		e.Permanent, e.Next = true, "give `media` a copy that has sound"
	case errors.Is(err, media.ErrDamaged):
		e.Next = "replace the source with an undamaged copy, and run the build again"
	case errors.As(err, new(TimeLimitError)):
		e.Next = "check that the source plays; on a slow machine, raise `timeout`"
	default:
		e.Unexplained = true
		e.Next = "check that the source plays, and replace it if not; then run the build again"
	}
	return e
}

var (
	folders     = regexp.MustCompile(`(^|[\s'"(]|file:)(?:[A-Z]:)?(?:[/\\][^\s'"/\\]+)+[/\\]`)
	workingFile = regexp.MustCompile(`\S*` + regexp.QuoteMeta(manifest.StateDir) + `/runs[^\s'":]*`)
	addresses   = regexp.MustCompile(` @ (0x)?[0-9a-f]{6,}`)
)

// Portable takes from a message what differs between machines and runs: folders, temporary
// names, the addresses in ffmpeg's log and the spelling of options.
func Portable(message string, dirs []string) string {
	// Known folders go first, the longest first, since they may have spaces in them.
	var known []string
	for _, dir := range dirs {
		abs, _ := filepath.Abs(dir)
		known = append(known, abs)
	}
	slices.SortFunc(known, func(a, b string) int { return len(b) - len(a) })
	for _, dir := range known {
		message = strings.NewReplacer(dir+"/", "", dir+`\`, "").Replace(message)
	}
	message = workingFile.ReplaceAllString(message, "a working file")
	message = folders.ReplaceAllString(message, "$1")
	message = addresses.ReplaceAllString(message, "")
	return manifest.Neutral(strings.Join(strings.Fields(message), " "))
}
