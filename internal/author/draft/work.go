package draft

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/disintegration/imaging"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// A mode says what becomes of a call that the journal lacks.
type mode int

const (
	asking    mode = iota // it is made
	planning              // it is counted for a dry run, and ends the work on its clip
	replaying             // it only ends that work
)

// A work is one clip on its way through the stages.
type work struct {
	*run
	ctx    context.Context
	mode   mode
	source release.Clip
	entry  *manifest.Entry
	// texts and pictures are what any prompt can show of the clip. The first stage sets them.
	texts    texts
	pictures []picture

	clip label.Clip
	kept map[string]int // by stage
}

// draft takes a clip through the stages. The work is nil if that could not be finished.
func (r *run) draft(ctx context.Context, clip release.Clip, m mode) (*work, error) {
	w := &work{
		run: r, ctx: ctx, mode: m, source: clip, entry: r.build.Lock.Clip(clip.ID),
		clip: label.NewClip(r.build, clip), kept: map[string]int{},
	}
	for _, stage := range methods[r.Pipeline.Kind] {
		if stage.do == nil {
			continue
		}
		if err := stage.do(w); err != nil {
			return nil, err
		}
	}
	w.texts, w.pictures = nil, nil // a run keeps every clip's work, and must not keep its images
	return w, nil
}

// wholeClip is what a stage drops where it leaves nothing for later stages.
const wholeClip = "the clip"

// keepUnless counts a thing as kept by a stage or, if there is a reason, as dropped. It reports which.
func (w *work) keepUnless(stage, what, reason string) (kept bool) {
	if reason == "" {
		w.kept[stage]++
	} else {
		w.clip.Dropped = append(w.clip.Dropped, label.Dropped{Stage: stage, What: what, Reason: reason})
	}
	return reason == ""
}

// loadVideo gives prompts the clip's length, its transcript and its evenly spaced stills, each under
// its time. speech is that transcript, a line each with its times, and is empty where there is none.
func (w *work) loadVideo() (speech string, err error) {
	for _, still := range w.entry.Stills {
		if !still.Context {
			continue
		}
		w.pictures = append(w.pictures, picture{
			id: still.SHA256, before: fmt.Sprintf("At %s s:\n", still.At), after: "\n",
			load: sync.OnceValues(func() ([]byte, error) {
				image, err := w.build.Read(still.File)
				if err != nil {
					return nil, err
				}
				return shrink(image, w.MaxSide)
			}),
		})
	}
	lines, err := label.Speech(w.build, w.entry)
	said := make([]string, len(lines))
	for i, line := range lines {
		said[i] = fmt.Sprintf("[%s to %s s] %s", tenths(line.Start), tenths(line.End), line.Text)
	}
	speech = strings.Join(said, "\n")
	w.texts = texts{"length": w.clip.Video.Length().String(), "transcript": cmp.Or(speech, "(There is no transcript.)")}
	return speech, err
}

func shrink(file []byte, maxSide int) ([]byte, error) {
	if maxSide == 0 {
		return file, nil
	}
	image, err := imaging.Decode(bytes.NewReader(file))
	if err != nil || max(image.Bounds().Dx(), image.Bounds().Dy()) <= maxSide {
		return file, err
	}
	var small bytes.Buffer
	err = imaging.Encode(&small, imaging.Fit(image, maxSide, maxSide, imaging.CatmullRom),
		imaging.JPEG, imaging.JPEGQuality(frames.DefaultQuality))
	return small.Bytes(), err
}

func tenths(t time.Duration) release.Seconds { return release.Seconds(t.Round(100 * time.Millisecond)) }

// oneLine tidies a model's text, which must fit on one line of a prompt or a table.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
