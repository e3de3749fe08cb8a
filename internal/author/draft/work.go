package draft

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/disintegration/imaging"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// A work is one clip on its way through the stages.
type work struct {
	*run
	ctx     context.Context
	offline bool // only the journal may answer
	source  release.Clip
	entry   *manifest.Entry

	clip label.Clip
	kept map[string]int // by stage
}

func (r *run) newWork(ctx context.Context, clip release.Clip, offline bool) *work {
	return &work{
		run: r, ctx: ctx, offline: offline, source: clip, entry: r.build.Lock.Clip(clip.ID),
		clip: label.NewClip(r.build, clip), kept: map[string]int{},
	}
}

func (w *work) do() error { return methodOf(w.Pipeline.Kind).draft(w) }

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

// frames are the clip's evenly spaced stills, each under its time.
func (w *work) frames() (pictures []picture) {
	build, maxSide := w.build, w.MaxSide
	for _, still := range w.entry.Stills {
		if !still.Context {
			continue
		}
		pictures = append(pictures, picture{
			id: still.SHA256, before: fmt.Sprintf("At %s s:\n", still.At), after: "\n",
			load: sync.OnceValues(func() ([]byte, error) {
				image, err := build.Read(still.File)
				if err != nil {
					return nil, err
				}
				return shrink(image, maxSide)
			}),
		})
	}
	return pictures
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

// speech gives what is said, a line each with its times, and is empty where nothing is known to be.
func (w *work) speech() (string, error) {
	lines, err := label.Speech(w.build, w.entry)
	said := make([]string, len(lines))
	for i, line := range lines {
		said[i] = fmt.Sprintf("[%s to %s s] %s", tenths(line.Start), tenths(line.End), line.Text)
	}
	return strings.Join(said, "\n"), err
}

func tenths(t time.Duration) release.Seconds { return release.Seconds(t.Round(100 * time.Millisecond)) }

// clipTexts gives the placeholders of a prompt that shows the clip's frames.
func (w *work) clipTexts(speech string, more texts) texts {
	all := texts{"length": w.clip.Video.Length().String(), "transcript": cmp.Or(speech, "(There is no transcript.)")}
	maps.Copy(all, more)
	return all
}

// oneLine tidies a model's text, which must fit on one line of a prompt or a table.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
