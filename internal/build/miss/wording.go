package miss

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

const (
	nextTrim = "give the dataset's cuts with --siq2 DIR, its trims.json with --trims FILE, " +
		"or this trim with --offset ID=SECONDS"
	nextExactClip = "replace it with the exact clip, or give --media the whole upload as <youtube_id>.mp4"
	reasonOffline = "no local folder has it, and --offline keeps the network off"
)

// The misses that are the same for every clip. Of copies them.
var (
	Withheld = &Error{
		Status: manifest.Withheld,
		Reason: "the authors withhold its video's id",
		Next:   "if you have the finished clip, put it in a --media folder under the clip's own name",
	}
	NoReference = &Error{
		Status: manifest.Missing,
		Reason: "the release gives no YouTube id or URL for it, and no --media folder has it",
		Next:   "put its video in a --media folder, under the clip's own name",
	}
	NoFile = &Error{
		Status: manifest.Missing,
		Reason: "the file that the release names for it is neither in the release's folder nor in a --media folder",
		Next:   "give --media the folder that has the videos; no other place is read",
	}
	Offline = &Error{
		Status: manifest.Missing,
		Reason: reasonOffline,
		Next:   "run without --offline, or give --media a folder that has the clip, or its upload as <youtube_id>.mp4",
	}
	OfflineExcerpt = &Error{
		Status: manifest.Missing,
		Reason: reasonOffline,
		Next: "run without --offline, give the dataset's cuts with --siq2 DIR, " +
			"or give --media a folder that has the upload as <youtube_id>.mp4",
	}
	NotYetBuilt = &Error{
		Status: manifest.Missing,
		Reason: "no shard has built it with these options",
		Next:   "run the build again; it does only what is missing",
	}
)

// The lock's warnings that name an option.
const (
	OffsetUnused = "--offset was not applied: it is for a whole upload, and the source is a finished clip or a cut"
	Unmatched    = "the lock given to --match has no fingerprint of this clip, so it was cut at the stated span"
	// PoorStream follows what is poor about it.
	PoorStream = "; --retry asks for a better one"
)

// Invalid is for a clip whose record in the release is unsafe to build.
func Invalid(finding release.Finding) *Error {
	return &Error{
		Status: manifest.Failed,
		Reason: fmt.Sprintf("%s:%d: %s", finding.File, finding.Line, finding.Message),
		Next:   "correct the release; 'benchcut validate' lists all that is wrong with it",
	}
}

// NoTrim is for a span that counts from an excerpt of this length, whose start is not known.
// download is why the trims could not be fetched, if that was tried.
func NoTrim(excerpt time.Duration, download error) *Error {
	const format = "its span counts from a %s s cut of the upload, and the trim at which that cut starts is not known"
	e := &Error{Status: manifest.Missing, Reason: fmt.Sprintf(format, release.Seconds(excerpt)), Next: nextTrim}
	if download != nil {
		e.Reason += "; " + Of(download).Reason
		e.Next = "run the build again, or " + nextTrim
	}
	return e
}

// LinkLeadsOut is for a file of the release's that may not be read.
func LinkLeadsOut(err error, isExcerpt bool) *Error {
	e := &Error{
		Status: manifest.Failed, Reason: err.Error(), Next: "if the file is yours, name its folder with --media",
	}
	if isExcerpt {
		e.Next = "if the file is yours, name its folder with --siq2"
	}
	return e
}

// Ambiguous is for different files that each fit one clip.
func Ambiguous(names []string) *Error {
	return &Error{
		Status: manifest.Failed,
		Reason: "different files could be its video: " + strings.Join(names, " and "),
		Next:   "remove all but one, or give --media only the folder that has the right one",
	}
}

// NegativeStart is for an offset that moves a span out of its video.
func NegativeStart(offset release.Seconds) *Error {
	return &Error{
		Status: manifest.Failed,
		Reason: fmt.Sprintf("with an offset of %s s, the span starts before the video does", offset),
		Next:   "correct --offset",
	}
}

// Unrestored is for a story that could not be put together from the datasets in dirs.
func Unrestored(err error, dirs []string) *Error {
	e := &Error{Status: manifest.Failed, Reason: Portable(err.Error(), dirs)}
	e.Next = "check that your copy of that dataset is whole, and run the build again"
	if errors.Is(err, fs.ErrNotExist) {
		e.Status, e.Next = manifest.Missing, "get that dataset, and give its folder to --media"
	}
	return e
}

// A File is a local video whose length does not fit what its name suggests.
type File struct {
	Name   string
	Length time.Duration
}

func (f File) unfit(status manifest.Status, why, next string) *Error {
	reason := fmt.Sprintf("%s is %.3f s long, %s", f.Name, f.Length.Seconds(), why)
	return &Error{Status: status, Reason: reason, Next: next}
}

// LongerThanClip is for a file under a clip's name that outlasts the span.
func (f File) LongerThanClip(span time.Duration) *Error {
	why := fmt.Sprintf("so it is not the finished clip of %s s", release.Seconds(span))
	return f.unfit(manifest.Failed, why, nextExactClip)
}

// ShorterThanClip is for a file under a clip's name that does not fill the span.
func (f File) ShorterThanClip(span time.Duration) *Error {
	return f.unfit(manifest.Short, fmt.Sprintf("and the clip is %s s", release.Seconds(span)), nextExactClip)
}

// LongerThanExcerpt is for a file near a dataset's trims that outlasts its excerpts.
func (f File) LongerThanExcerpt(excerpt time.Duration) *Error {
	why := fmt.Sprintf("so it is no %s s cut", release.Seconds(excerpt))
	return f.unfit(manifest.Failed, why, "give it to --siq2 if it is one")
}

// AmongExcerpts is for a file that is probably an excerpt, where the whole upload is needed.
func (f File) AmongExcerpts(excerpt time.Duration) *Error {
	const (
		why  = "and lies among a dataset's %s s cuts, while the span counts from the start of the upload"
		next = "give --media the whole upload, or say where the file starts with --offset ID=SECONDS (0 if it is whole)"
	)
	return f.unfit(manifest.Missing, fmt.Sprintf(why, release.Seconds(excerpt)), next)
}

// MayBeExcerpt is for an upload that is too short to be told from its own excerpt.
func (f File) MayBeExcerpt(excerpt time.Duration, youTubeID string, trim release.Seconds) *Error {
	const (
		why  = "so it may be the dataset's %s s cut already, to which the trim of %s s must not be added"
		next = "if it is the cut, give its folder to --siq2; if it is the whole upload, add --offset %s=%s"
	)
	return f.unfit(manifest.Failed, fmt.Sprintf(why, release.Seconds(excerpt), trim),
		fmt.Sprintf(next, youTubeID, trim))
}
