package miss

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// excerptsOption is named as the other options are, in the form that manifest.Respell translates.
const excerptsOption = "`" + string(option.Cuts) + "`"

const (
	nextTrim = "give the dataset's excerpts with " + excerptsOption + " DIR, its trims.json with `trims` FILE, " +
		"or this trim with `offset` ID=SECONDS"
	nextExactClip = "replace it with the exact clip, or give `media` the whole upload as <youtube_id>.mp4"
	reasonOffline = "no local folder has it, and `offline` keeps the network off"
)

// The errors that are the same for every clip. Of copies them.
var (
	Withheld = New(manifest.Withheld, "the authors withhold its video's id",
		"if you have the finished clip, put it in a `media` folder under the clip's own name")
	NoReference = New(manifest.Missing, "the release gives no YouTube id or URL for it, and no `media` folder has it",
		"put its video in a `media` folder, under the clip's own name")
	NoFile = New(manifest.Missing,
		"the file that the release names for it is neither in the release's folder nor in a `media` folder",
		"give `media` the folder that has the videos; no other place is read")
	Offline = New(manifest.Missing, reasonOffline,
		"run without `offline`, or give `media` a folder that has the clip, or its upload as <youtube_id>.mp4")
	OfflineExcerpt = New(manifest.Missing, reasonOffline,
		"run without `offline`, give the dataset's excerpts with "+excerptsOption+" DIR, "+
			"or give `media` a folder that has the upload as <youtube_id>.mp4")
	NotYetBuilt = New(manifest.Missing, "no shard has built it with these options",
		"run the build again; it does only what is missing")
)

// The lock's warnings that name an option.
const (
	OffsetUnused = "`offset` was not applied: it is for a whole upload, and the source is a finished clip or an excerpt"
	Unmatched    = "the lock given to `match` has no fingerprint of this clip, so it was cut at the stated span"
	// PoorStream follows what is poor about it.
	PoorStream = "; `retry` asks for a better one"
)

// Invalid is for a clip whose record in the release is unsafe to build.
func Invalid(finding release.Finding) *Error {
	reason := fmt.Sprintf("%s:%d: %s", finding.File, finding.Line, manifest.Neutral(finding.Message))
	return New(manifest.Failed, reason, "correct the release; 'benchcut validate' lists all that is wrong with it")
}

// NoTrim is for a span that counts from an excerpt whose start is not known. download is why the
// trims could not be downloaded, if that was tried.
func NoTrim(download error) *Error {
	reason := "its span counts from a " + excerpt + " of the upload, and the trim at which that starts is not known"
	if download != nil {
		return New(manifest.Missing, reason+"; "+Of(download).Reason, "run the build again, or "+nextTrim)
	}
	return New(manifest.Missing, reason, nextTrim)
}

var excerpt = fmt.Sprintf("%s s excerpt", release.Seconds(release.Excerpts().Length))

// LinkLeadsOut is for a file of the release's that may not be read.
func LinkLeadsOut(err error, isExcerpt bool) *Error {
	const next = "if the file is yours, name its folder with "
	if isExcerpt {
		return New(manifest.Failed, err.Error(), next+excerptsOption)
	}
	return New(manifest.Failed, err.Error(), next+"`media`")
}

// Ambiguous is for different files that each fit one clip.
func Ambiguous(names []string) *Error {
	return New(manifest.Failed, "different files could be its video: "+strings.Join(names, " and "),
		"remove all but one, or give `media` only the folder that has the right one")
}

// NegativeStart is for an offset that moves a span out of its video.
func NegativeStart(offset release.Seconds) *Error {
	reason := fmt.Sprintf("with an offset of %s s, the span starts before the video does", offset)
	return New(manifest.Failed, reason, "correct `offset`")
}

// Unrestored is for a story that could not be put together from the datasets in dirs.
func Unrestored(err error, dirs []string) *Error {
	reason := Portable(err.Error(), dirs)
	if errors.Is(err, fs.ErrNotExist) {
		return New(manifest.Missing, reason, "get that dataset, and give its folder to `media`")
	}
	return New(manifest.Failed, reason, "check that your copy of that dataset is whole, and run the build again")
}

// A File is a local video whose length does not fit what its name suggests.
type File struct {
	Name   string
	Length time.Duration
}

func (f File) mismatch(status manifest.Status, why, next string) *Error {
	return New(status, fmt.Sprintf("%s is %.3f s long, %s", f.Name, f.Length.Seconds(), why), next)
}

// LongerThanClip is for a file under a clip's name that is longer than the span.
func (f File) LongerThanClip(span time.Duration) *Error {
	why := fmt.Sprintf("so it is not the finished clip of %s s", release.Seconds(span))
	return f.mismatch(manifest.Failed, why, nextExactClip)
}

// ShorterThanClip is for a file under a clip's name that does not fill the span.
func (f File) ShorterThanClip(span time.Duration) *Error {
	return f.mismatch(manifest.Short, fmt.Sprintf("and the clip is %s s", release.Seconds(span)), nextExactClip)
}

// LongerThanExcerpt is for a file near a dataset's trims that is longer than its excerpts.
func (f File) LongerThanExcerpt() *Error {
	return f.mismatch(manifest.Failed, "so it is not a "+excerpt, "give it to "+excerptsOption+" if it is one")
}

// AmongExcerpts is for a file that is probably an excerpt, where the whole upload is needed.
func (f File) AmongExcerpts() *Error {
	return f.mismatch(manifest.Missing,
		"and lies among a dataset's "+excerpt+"s, while the span counts from the start of the upload",
		"give `media` the whole upload, or say where the file starts with `offset` ID=SECONDS (0 if it is whole)")
}

// MayBeExcerpt is for an upload that is too short to be told from its own excerpt.
func (f File) MayBeExcerpt(youTubeID string, trim release.Seconds) *Error {
	const (
		why  = "so it may be the dataset's %s already, to which the trim of %s s must not be added"
		next = "if it is the excerpt, give its folder to %s; if it is the whole upload, add `offset` %s=%s"
	)
	return f.mismatch(manifest.Failed, fmt.Sprintf(why, excerpt, trim),
		fmt.Sprintf(next, excerptsOption, youTubeID, trim))
}
