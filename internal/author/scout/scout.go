// Package scout proposes clips from raw footage: it decodes each video once, chooses spans with
// speech that start and end at a pause or a shot change, drops repeated footage, and may have a model
// screen the rest.
package scout

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/media"
)

// The limits of Options.Length.
const (
	minLength = time.Second
	maxLength = time.Hour
)

// A Defect is a kind of unusable footage, which spans avoid.
type Defect string

// The defects.
const (
	Black  Defect = "black"
	Frozen Defect = "frozen"
	Silent Defect = "silent"
)

var defects = []Defect{Black, Frozen, Silent}

const (
	optionLength   option.Name = "length"
	optionPerVideo option.Name = "per-video"
	optionAllow    option.Name = "allow"
)

// Options say what to look for.
type Options struct {
	Footage  []string      // files, folders, and YouTube ids or links
	Out      string        // the clip list; the other files are named after it
	Length   time.Duration // of a span, give or take a fifth
	PerVideo int           // the most spans from one video; 0 means all
	Allow    []Defect      // defects that a span may contain
	Jobs     int           // videos that are decoded at once; 0 means one for every two cores

	Network   fetch.Options
	Screening *Screening // nil for none
	Log       io.Writer  // for progress
}

func (o *Options) check() error {
	switch {
	case !strings.EqualFold(filepath.Ext(o.Out), ".csv"):
		return option.Errorf("%s must name a CSV file for the clip list, such as clips.csv", option.Out)
	case o.Length < minLength || o.Length > maxLength:
		return option.Errorf("%s must be from %.0f to %.0f seconds", optionLength,
			minLength.Seconds(), maxLength.Seconds())
	case o.PerVideo < 0:
		return option.Errorf("%s cannot be negative", optionPerVideo)
	}
	for _, d := range o.Allow {
		if !slices.Contains(defects, d) {
			return option.Errorf("%s takes black, frozen or silent, not %q", optionAllow, d)
		}
	}
	return nil
}

// A Span is a proposed clip.
type Span struct {
	Start, End time.Duration
	Score      float64 // from 0 to 1
	Why        string
	Words      string
	Thumbnails [][]byte            // JPEG files
	Hashes     frames.HashSequence `json:"Reel"` // the key of cached scans
	Loops      bool                // the video around it is a loop

	// The rest is settled in each run, and is not cached.
	ID      string `json:"-"`
	Verdict string `json:"-"` // why it was dropped, or what the model said
	video   *video
	state   state
}

// A state says whether a span is in the list, and if not, why.
type state int

const (
	surplus state = iota // the video has enough better ones, or this one is yet to be looked at
	listed
	repeated
	rejected
	unscreened
)

// A Result counts what a run found.
type Result struct {
	List    string   `json:"list,omitempty"`
	Sheet   string   `json:"sheet,omitempty"`
	Dropped string   `json:"dropped,omitempty"`       // the list of dropped spans, if there are any
	Media   []string `json:"media_folders,omitempty"` // those that a build needs to find the files

	Videos     int     `json:"videos"`
	Seconds    float64 `json:"footage_sec"`
	Clips      int     `json:"clips"`
	Repeated   int     `json:"repeated"`
	Rejected   int     `json:"rejected"`
	Unscreened int     `json:"unscreened"`
	Notes      []Note  `json:"notes"`
}

// A Note says what went wrong with a video, or why it gave no span.
type Note struct {
	Video   string `json:"video"`
	Message string `json:"message"`
	Failed  bool   `json:"failed"`
}

// Complete reports whether there are clips, and nothing was left undone.
func (r *Result) Complete() bool {
	return r.Clips > 0 && r.Unscreened == 0 && !slices.ContainsFunc(r.Notes, func(n Note) bool { return n.Failed })
}

// A scout does one run.
type scout struct {
	Options
	ff     *media.FFmpeg
	client *fetch.Client
	videos []*video
	meter  atomic.Pointer[progress.Meter] // of the present stage
}

// Run writes the clip list and its contact sheet. A video that cannot be read is a note in the
// result, and the others are finished.
func Run(ctx context.Context, o Options) (*Result, error) {
	s := &scout{Options: o}
	err := cmp.Or(output.Local(o.Out), o.check())
	if err != nil {
		return nil, err
	}
	if s.videos, err = findVideos(o.Footage); err != nil {
		return nil, err
	}
	if err := checkOutputs(o.Out); err != nil {
		return nil, err
	}
	if s.ff, err = media.Find(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(o.Out), 0o777); err != nil {
		return nil, err
	}
	result := &Result{Videos: len(s.videos), Notes: []Note{}}
	if result.Media, err = nameFiles(s.videos, filepath.Dir(o.Out)); err != nil {
		return nil, err
	}
	o.Network.Log = func(line string) { s.meter.Load().Printf("%s", line) }
	s.client = fetch.New(o.Network)
	if err := s.scanAll(ctx); err != nil {
		return nil, err
	}
	spans := nameSpans(s.videos)
	dropRepeats(spans)
	if o.Screening != nil {
		if err := s.screenAll(ctx); err != nil {
			return nil, err
		}
	} else {
		for _, v := range s.videos {
			for _, span := range v.nextBest(o.PerVideo) {
				span.state = listed
			}
		}
	}
	result.count(s.videos)
	return result, s.write(spans, result)
}

func (r *Result) count(videos []*video) {
	counts := map[state]int{}
	for _, v := range videos {
		r.Seconds += v.Length.Seconds()
		if v.failure != nil {
			r.Notes = append(r.Notes, Note{v.String(), v.failure.Error(), true})
		}
		for _, note := range v.Notes {
			r.Notes = append(r.Notes, Note{Video: v.String(), Message: note})
		}
		for _, span := range v.Spans {
			counts[span.state]++
		}
	}
	r.Clips, r.Repeated = counts[listed], counts[repeated]
	r.Rejected, r.Unscreened = counts[rejected], counts[unscreened]
}

// dropRepeats keeps the first of the spans that share footage.
func dropRepeats(spans []*Span) {
	sequences := make([]frames.HashSequence, len(spans))
	for i, span := range spans {
		sequences[i] = span.Hashes
	}
	inOneLoop := func(a, b int) bool { return spans[a].video == spans[b].video && (spans[a].Loops || spans[b].Loops) }
	// A span is matched with its nearest, which need not be the first. So what is left is looked at again.
	for found := true; found; {
		found = false
		for _, pair := range frames.SharedFootage(sequences, inOneLoop) {
			if first, again := spans[pair[0]], spans[pair[1]]; first.state != repeated && again.state != repeated {
				again.state, again.Verdict = repeated, "it repeats footage of "+first.ID
				sequences[pair[1]], found = nil, true
			}
		}
	}
}

// nextBest is the spans that would bring the video's listed ones up to limit, or with 0 all that are left.
func (v *video) nextBest(limit int) []*Span {
	var left []*Span
	room := cmp.Or(limit, len(v.Spans))
	for _, span := range v.Spans {
		switch span.state {
		case surplus:
			left = append(left, span)
		case listed, unscreened: // the latter keeps its place for a rerun
			room--
		}
	}
	slices.SortStableFunc(left, func(a, b *Span) int { return cmp.Compare(b.Score, a.Score) })
	return left[:min(room, len(left))]
}
