// Package release is the neutral model of a benchmark: clips to rebuild and items to ask.
//
// The packages in its subfolders are adapters and recipes, which read benchmarks into this model. It imports no
// other package of benchcut.
package release

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"math"
	"os"
	"slices"
	"strings"
	"time"
)

// A Release is one benchmark's annotations, as read from disk.
type Release struct {
	Kind    string // the name of its adapter, such as "pivots", or of its recipe
	Title   string
	Licence string // of the annotations, in a sentence

	Root  string // the folder that positions count from
	Files []File // everything that was read; a folder with copies of them is the same release
	// OtherFiles are beside those, and could have been read in their place, as another split's can.
	OtherFiles []string
	// ExcerptsDir is a folder of the release's own that has the trims of its FromExcerpt clips, and perhaps
	// the excerpts themselves. Most releases have none.
	ExcerptsDir string

	// Hub is set for a release from Hugging Face's Hub. Root then has only the files that were downloaded.
	Hub *Hub

	// Recognized says that nobody named the recipe that read it: the files fitted a built-in one.
	Recognized bool

	Clips []Clip // sorted by ID, each once

	// Findings are the records that could not be read. The rest of the release is usable.
	Findings []Finding
	// Unread are the questions that those records would have given, and that Items does not yield.
	Unread []UnreadItem

	Benchmark
}

// Hub says where on Hugging Face's Hub a release comes from.
type Hub struct {
	Dataset string // hf://datasets/OWNER/NAME, with any @REVISION that was named
	Commit  string // that the revision stood for
	Root    string // the address of the release's Root at that commit
	Path    string // the file or folder that was named, in the local cache
}

// RuleUnreadAnswers is the rule of a finding that the answers as a whole were not read, as where a
// recipe misspells their column.
const RuleUnreadAnswers = "unread-answers"

// CheckAnswers fails where the answers as a whole were evidently not read, so that no reply could be
// scored. Answers that the release withholds are not an error.
func (r *Release) CheckAnswers() error {
	for _, f := range r.Findings {
		if f.Rule == RuleUnreadAnswers {
			return errors.New(f.String())
		}
	}
	return nil
}

// OtherFilesAdvice ends a message about something that the release lacks. It is empty where there is no other file.
func (r *Release) OtherFilesAdvice() string {
	if len(r.OtherFiles) == 0 {
		return ""
	}
	return "; the release's folder also has " + Printable(strings.Join(r.OtherFiles, ", ")) +
		", which is read only if you name that file as the release"
}

// FindClip finds a clip by its id. It is nil where the release has none.
func (r *Release) FindClip(id string) *Clip {
	i, found := slices.BinarySearchFunc(r.Clips, id, func(c Clip, id string) int { return strings.Compare(c.ID, id) })
	if !found {
		return nil
	}
	return &r.Clips[i]
}

// A File is one file of a release.
type File struct {
	Name string // slash-separated, within a copy of the release
	Path string // where it is now; empty for a file that is only in memory, as a built-in recipe is
	Text string // its content, where Path is empty
}

// Open reads the file, from the disk or from memory.
func (f File) Open() (io.ReadCloser, error) {
	if f.Path == "" {
		return io.NopCloser(strings.NewReader(f.Text)), nil
	}
	return os.Open(f.Path)
}

// A Benchmark is the part of a release that only its adapter understands.
type Benchmark interface {
	// Tasks lists the kinds of question. A clip list has none.
	Tasks() []Task
	// Items yields every question in the release's order. It makes them as it goes, since a
	// large release has too many to keep.
	Items() iter.Seq[Item]
	// Prompts makes the requests for items of one task, with their options in the order given.
	Prompts(task, setting string, items []Item) ([]Prompt, error)
	// Check reports what the benchmark's schemas and its own rules find.
	Check() []Finding
}

// A Clip is a span of a video and the stills wanted from it.
type Clip struct {
	ID     string
	Source string // the release's name for where it comes from
	// Splits are those with a question on the clip: none where the benchmark has no splits, and
	// several where they share a video.
	Splits []string

	// At most one of YouTubeID and URL is set. With neither, the clip can come only from the
	// user's own files.
	YouTubeID string
	URL       string
	Withheld  bool // the authors withhold its reference, so its absence is not a failure
	// LocalFile names the video that the span counts from, among the user's own files: a
	// slash-separated path within the release's Root or a media folder. Its extension may be left
	// out. Where the clip has a YouTubeID or URL too, the file is tried first.
	LocalFile string
	// FrameRate is how many images make a second, where the user's video is a folder of them. 0 is unknown.
	FrameRate float64

	Start, End time.Duration
	EndIsLimit bool // a video that ends before End is whole, not short
	// FromExcerpt says that the span counts from a dataset's excerpt of the upload, so that an upload
	// needs that excerpt's trim added. Excerpts describes that dataset.
	FromExcerpt bool

	File           string // its name under videos/; empty means ID + ".mp4"
	TranscriptFile string // a second name for its transcript, if the release gives one
	// Subtitles names the release's own file of subtitles: slash-separated paths within its Root or a
	// media folder, of which the first that is there counts. SubtitleOffset is the time in that file at
	// which the video that the span counts from begins.
	Subtitles      []string
	SubtitleOffset time.Duration
	// OnlyAsked says that the clip is there for its questions, and is none of the dataset's own clips.
	OnlyAsked bool

	// Evidence and Distractors are the stills that items show, from the clip's start, sorted
	// and distinct. A time can be in both.
	Evidence    []time.Duration
	Distractors []time.Duration

	// Labels is a compact JSON object of what the dataset says of the clip, or nil. A label is
	// either a list in every clip that has it, or in none.
	Labels   json.RawMessage
	Captions []string // the dataset's descriptions of the clip, which are not its spoken words

	Pos Position
}

// IsWhole reports whether the clip is a whole video, however long that is.
func (c *Clip) IsWhole() bool { return c.Start == 0 && c.End == NoEnd && c.EndIsLimit }

// Video is the same for all the clips of one video.
func (c *Clip) Video() string { return cmp.Or(c.YouTubeID, c.URL, c.LocalFile, c.ID) }

// IsSpanOf reports whether the clip is, to within half a second, a span that counts from the start of another clip.
func (c *Clip) IsSpanOf(other *Clip, span Span) bool {
	near := func(t time.Duration, seconds float64) bool { return math.Abs((t-other.Start).Seconds()-seconds) <= 0.5 }
	return c.Video() == other.Video() && near(c.Start, span.Start) && near(c.End, span.End)
}

// HintsAt reports whether the clip's ends tell much of a span that counts from the start of another clip: it is half
// of their union or more, or it starts or ends where the span does and the other clip does not.
func (c *Clip) HintsAt(other *Clip, span Span) bool {
	if c.Video() != other.Video() || c.Start <= other.Start && c.End >= other.End {
		return false
	}
	start, end := (c.Start - other.Start).Seconds(), (c.End - other.Start).Seconds()
	shared, union := min(end, span.End)-max(start, span.Start), max(end, span.End)-min(start, span.Start)
	const near = 0.05
	return c.IsSpanOf(other, span) || 2*shared >= union ||
		c.Start != other.Start && math.Abs(start-span.Start) < near || c.End != other.End && math.Abs(end-span.End) < near
}

// NoEnd is the End, as a limit, of a clip that runs to the end of its video.
const NoEnd = 24 * time.Hour

// A Restorer is a Benchmark whose clips are not video but text and images, put together from
// the user's copies of other datasets.
type Restorer interface {
	// Restore gathers one clip's assets from the folders that the user named. The error wraps
	// fs.ErrNotExist, and says what to get, where they lack a source.
	Restore(clip Clip, folders []string) ([]Asset, error)
}

// An Asset is one restored file of a clip. One of Data and Video is set.
type Asset struct {
	Name  string // a plain file name, by which a Part refers to it
	Data  []byte
	Video string // the path of a video whose middle frame is the asset
}
