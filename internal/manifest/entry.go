package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// Status says what became of a clip.
type Status string

// The statuses.
const (
	OK        Status = "ok"
	Withheld  Status = "withheld"
	Missing   Status = "missing"
	Gone      Status = "gone"
	Private   Status = "private"
	Blocked   Status = "blocked"
	Throttled Status = "throttled"
	Short     Status = "short"
	Failed    Status = "failed"
)

// Statuses lists them all, in the order of a summary.
var Statuses = []Status{OK, Withheld, Missing, Gone, Private, Blocked, Throttled, Short, Failed}

// CountStatuses words the counts for a summary, as in "2 ok" and "1 missing". OK is always there, and first.
func CountStatuses(counts map[Status]int) (phrases []string) {
	for _, status := range Statuses {
		if n := counts[status]; n > 0 || status == OK {
			phrases = append(phrases, fmt.Sprintf("%d %s", n, status))
		}
	}
	return phrases
}

// An Entry is one clip's line in the lock.
type Entry struct {
	ID     string `json:"id"`
	Status Status `json:"status"`
	// Reason and Next name an option in backquotes, as in `media`, and so do Warnings.
	Reason string `json:"reason,omitempty"`
	Next   string `json:"next_step,omitempty"`

	Start release.Seconds `json:"start_sec"`
	End   release.Seconds `json:"end_sec"`
	// Clamped says that the source ends before End, and the clip with it.
	Clamped  bool            `json:"clamped,omitempty"`
	Labels   json.RawMessage `json:"labels,omitempty"`   // an object, as the release gives it
	Captions []string        `json:"captions,omitempty"` // the release's descriptions, which are not spoken words

	Source  *Source `json:"source,omitempty"`
	Options Options `json:"options,omitzero"`

	// InPlace describes a source from which frames and sound are taken where it lies.
	InPlace *Footage `json:"in_place,omitempty"`

	Video       *Video              `json:"video,omitempty"`
	Audio       *Audio              `json:"audio,omitempty"`
	Stills      []Still             `json:"stills,omitempty"` // in time order
	Sheet       *File               `json:"contact_sheet,omitempty"`
	Transcript  *Transcript         `json:"transcript,omitempty"`
	Assets      []File              `json:"assets,omitempty"` // assets/<id>/<name>
	Fingerprint *frames.Fingerprint `json:"fingerprint,omitempty"`
	Warnings    []Warning           `json:"warnings,omitempty"`
}

// Options are the choices, other than the defaults, that shaped a clip's files.
type Options struct {
	MaxHeight    int  `json:"max_height,omitempty"`
	CRF          int  `json:"crf,omitempty"`
	NoSound      bool `json:"no_sound,omitempty"`
	Reencode     bool `json:"reencode,omitempty"`
	StillQuality int  `json:"still_quality,omitempty"`
	SampleRate   int  `json:"sample_rate,omitempty"`
	Channels     int  `json:"channels,omitempty"`
}

// The kinds of Source, in the order in which a build tries them.
const (
	FromClip    = "clip"   // a finished clip
	FromExcerpt = "cut"    // a dataset's excerpt of the upload
	FromUpload  = "upload" // a whole video on disk
	FromYouTube = "youtube"
	FromURL     = "url"
)

// The values of Source.OffsetFrom.
const (
	OffsetFromTrim  = "trim"
	OffsetFromFlag  = "flag"
	OffsetFromMatch = "match"
)

// Source is where a clip was taken from.
type Source struct {
	Kind      string `json:"kind"`
	Name      string `json:"name,omitempty"` // a local file's base name
	YouTubeID string `json:"youtube_id,omitempty"`
	Stream    string `json:"stream,omitempty"`

	// Offset was added to the release's span to get times in this source.
	Offset     release.Seconds `json:"offset_sec"`
	OffsetFrom string          `json:"offset_from,omitempty"`
}

// A File is something that the build wrote.
type File struct {
	Path   string `json:"path"` // from OUT, slash-separated
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`

	content *content // for a file that is none of the lock's
}

// Video is the clip itself.
type Video struct {
	File
	Method string          `json:"method"` // splice or encode
	Why    string          `json:"why,omitempty"`
	Frames int             `json:"frames"`
	Length release.Seconds `json:"length_sec"`
	Width  int             `json:"width"`
	Height int             `json:"height"`
	Sound  bool            `json:"sound"`
	// Zero is for Entry.Zero, and is left out where that can do without it.
	Zero release.Seconds `json:"zero_sec,omitempty"`
}

// Audio is the clip's audio alone, as WAV or FLAC.
type Audio struct {
	File
	Rate     int             `json:"sample_rate"`
	Channels int             `json:"channels"`
	Samples  int64           `json:"samples"` // of each channel
	Length   release.Seconds `json:"length_sec"`
}

// A Still is one frame of the source.
type Still struct {
	File
	At         release.Seconds `json:"at_sec"`     // from the clip's start
	SourceTime release.Seconds `json:"source_sec"` // the frame's own timestamp
	Context    bool            `json:"context,omitempty"`
	Evidence   bool            `json:"evidence,omitempty"`
	Distractor bool            `json:"distractor,omitempty"`
}

// Transcript holds the clip's words or, in Missing, the reason that there are none.
type Transcript struct {
	Text    *File  `json:"text,omitempty"`
	VTT     *File  `json:"vtt,omitempty"`
	Alias   *File  `json:"alias,omitempty"` // Text again, under the name that the release gives
	Track   string `json:"track,omitempty"`
	Model   string `json:"model,omitempty"` // that wrote it from the audio, where there were no captions
	Missing string `json:"missing,omitempty"`
}

// A Warning is a possible problem with a clip that was built.
type Warning struct {
	Rule    string `json:"rule"`
	Item    string `json:"item,omitempty"`
	Message string `json:"message"`
}

// Length is how long the clip is, as far as the lock tells.
func (e *Entry) Length() time.Duration {
	switch {
	case e.InPlace != nil:
		return e.InPlace.Length.Duration()
	case e.Video != nil:
		return e.Video.Length.Duration()
	case e.Audio != nil:
		return e.Audio.Length.Duration()
	case e.Fingerprint.Check() == nil: // the video may end before the span does
		return min(e.Fingerprint.Length(), (e.End - e.Start).Duration())
	}
	return (e.End - e.Start).Duration()
}

// Files lists every file of the clip.
func (e *Entry) Files() []File {
	var files []File
	if e.Video != nil {
		files = append(files, e.Video.File)
	}
	if e.Audio != nil {
		files = append(files, e.Audio.File)
	}
	for _, still := range e.Stills {
		files = append(files, still.File)
	}
	if e.Sheet != nil {
		files = append(files, *e.Sheet)
	}
	return slices.Concat(files, e.Transcript.Files(), e.Assets)
}

// Files lists the transcript's files. t may be nil.
func (t *Transcript) Files() []File {
	if t == nil {
		return nil
	}
	var files []File
	for _, file := range []*File{t.Text, t.VTT, t.Alias} {
		if file != nil {
			files = append(files, *file)
		}
	}
	return files
}

// Check reports what keeps an entry from being used safely.
func (e *Entry) Check() error {
	switch {
	case e.ID == "":
		return errors.New("the clip has no id")
	case !slices.Contains(Statuses, e.Status):
		return fmt.Errorf("the status is %s, which is none of %v", records.Quote(string(e.Status)), Statuses)
	}
	for _, file := range e.Files() {
		if !IsInside(file.Path) {
			return fmt.Errorf("the path %s leads out of the build", records.Quote(file.Path))
		}
	}
	return nil
}

// IsInside reports whether a slash-separated path names a file below a folder, on every system.
func IsInside(path string) bool {
	_, err := filepath.Localize(path)
	return err == nil && path != "." && !strings.Contains(path, `\`)
}
