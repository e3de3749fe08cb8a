package build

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
	"github.com/benchcut/benchcut/release"
)

// A miss is why a clip is not there. Its words go into the lock, so they depend on no machine or
// moment. Where they can, they leave the clip unnamed, so that a summary can group clips by them.
type miss struct {
	Status manifest.Status  `json:"status"`
	Reason string           `json:"reason"`
	Next   string           `json:"next_step"`
	Source *manifest.Source `json:"source,omitempty"`
	// Lasting says that the same attempt would fail again, so only --retry repeats it.
	Lasting bool `json:"lasting,omitempty"`

	unexplained bool // ffmpeg itself may be at fault
}

func (m *miss) Error() string { return m.Reason + "; " + m.Next }

func (m *miss) entry(clip *release.Clip) *manifest.Entry {
	return &manifest.Entry{
		ID: clip.ID, Status: m.Status, Reason: m.Reason, Next: m.Next,
		Start: release.Seconds(clip.Start), End: release.Seconds(clip.End), Source: m.Source,
	}
}

const (
	nextFinishedClip = "if you have the finished clip, put it in a --media folder under the clip's own name"
	nextTrim         = "give the dataset's cuts with --siq2 DIR, its trims.json with --trims FILE, or this trim with --offset ID=SECONDS"
	reasonNoTrim     = "its span counts from a 60 s cut of the upload, and the trim at which that cut starts is not known"
	reasonOffline    = "no local folder has it, and --offline keeps the network off"
)

// The misses that are known before any work.
var (
	withheld    = &miss{Status: manifest.Withheld, Reason: "the authors withhold its video's id", Next: nextFinishedClip}
	noReference = &miss{Status: manifest.Missing, Reason: "the release gives no YouTube id or URL for it, and no --media folder has it",
		Next: "put its video in a --media folder, under the clip's own name"}
	offline = &miss{Status: manifest.Missing, Reason: reasonOffline,
		Next: "run without --offline, or give --media a folder that has the clip, or its upload as <youtube_id>.mp4 (folders below are not searched)"}
	offlineCut = &miss{Status: manifest.Missing, Reason: reasonOffline,
		Next: "run without --offline, give the dataset's cuts with --siq2 DIR, or give --media a folder that has the upload as <youtube_id>.mp4"}
	noTrim      = &miss{Status: manifest.Missing, Reason: reasonNoTrim, Next: nextTrim}
	notYetBuilt = &miss{Status: manifest.Missing, Reason: "no shard has built it with these options", Next: "run the build again; it does only what is missing"}
)

func invalid(finding release.Finding) *miss {
	return &miss{
		Status: manifest.Failed,
		Reason: fmt.Sprintf("%s:%d: %s", finding.File, finding.Line, finding.Message),
		Next:   "correct the release; 'benchcut validate' lists all that is wrong with it",
	}
}

func short(err *media.ShortError) *miss {
	return &miss{
		Status: manifest.Short, Reason: err.Error(), Lasting: true,
		Next: "check the span and the offset; if the upload has been shortened, give --media a folder with a full copy",
	}
}

// A timeLimitError means that ffmpeg was stopped.
type timeLimitError time.Duration

func (e timeLimitError) Error() string {
	return fmt.Sprintf("ffmpeg did not finish within the time limit of %v, and was stopped", time.Duration(e))
}

// asMiss words any error in building one clip. dirs are the folders that it may name.
func asMiss(err error, dirs ...string) *miss {
	if m, ok := errors.AsType[*miss](err); ok {
		copied := *m
		return &copied
	}
	if e, ok := errors.AsType[*media.ShortError](err); ok {
		return short(e)
	}
	if m := fetchMiss(err); m != nil {
		return m
	}
	m := &miss{Status: manifest.Failed, Reason: portable(err.Error(), dirs)}
	switch {
	case errors.Is(err, match.ErrNoMatch):
		m.Next, m.Lasting = "give --media the upload as the authors had it; or, to cut without a match, say where with --offset ID=SECONDS", true
	case errors.As(err, new(timeLimitError)):
		m.Next = "check that the source plays; on a slow machine, raise --timeout"
	default:
		m.Next, m.unexplained = "check that the source plays, and replace it if not; then run the build again", true
	}
	return m
}

// fetchMiss is nil unless err is the network's.
func fetchMiss(err error) *miss {
	e, ok := errors.AsType[*fetch.Error](err)
	if !ok {
		return nil
	}
	m := &miss{Status: manifest.Status(e.Kind), Reason: e.Reason, Next: e.Next, Lasting: e.Lasting()}
	if m.Lasting {
		m.Next += " (only --retry asks for it again)"
	}
	return m
}

var (
	folders     = regexp.MustCompile(`(^|[\s'"(]|file:)(?:[A-Z]:)?(?:[/\\][^\s'"/\\]+)+[/\\]`)
	workingFile = regexp.MustCompile(`\S*` + runsDir + `[^\s'":]*`)
	addresses   = regexp.MustCompile(` @ (0x)?[0-9a-f]{6,}`)
)

// portable takes from a message what differs between machines and runs: folders, temporary
// names and the addresses in ffmpeg's log.
func portable(message string, dirs []string) string {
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
	return strings.Join(strings.Fields(addresses.ReplaceAllString(message, "")), " ")
}
