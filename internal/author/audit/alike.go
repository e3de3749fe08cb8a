package audit

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/disintegration/imaging"
	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// lookAlikeOptions finds the items with a wrong option that cannot be told from a right one. It
// looks at the stills themselves, since the items may be newer than the build's own warnings.
func (t *task) lookAlikeOptions(build *manifest.Build, built map[string]*manifest.Entry) (*Check, error) {
	items := slices.DeleteFunc(t.stillItems(), func(it *item) bool { return !hasStills(built[it.ClipID], it) })
	tr := trial{outcomes: make([]outcome, len(items))}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for n, it := range items {
		group.Go(func() (err error) {
			looks := make([]frames.Look, len(it.Options))
			for i, o := range it.Options {
				if looks[i], err = readLook(build, stillAt(built[it.ClipID], o.At).File); err != nil {
					return err
				}
			}
			tr.outcomes[n] = it.confusable(func(a, b int) bool { return looks[a].Alike(looks[b]) })
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, it := range t.textItems() {
		tr.outcomes = append(tr.outcomes, it.confusable(func(a, b int) bool {
			return tidy(it.Options[a].Text) == tidy(it.Options[b].Text)
		}))
	}
	return tr.measure(Check{
		Name: "look-alike-options", Task: t.Name, kind: fault,
		Message: "Count the items with a wrong option that looks the same as the right one.",
		Advice:  "Replace the wrong option or drop the item, since no model can do more than guess.",
	}), nil
}

// confusable gives credit where some right and some wrong option are alike.
func (it *item) confusable(alike func(a, b int) bool) outcome {
	for a := range it.right {
		for b := range it.right {
			if it.right[a] && !it.right[b] && alike(a, b) {
				return it.outcome(1, 0)
			}
		}
	}
	return it.outcome(0, 0)
}

func hasStills(entry *manifest.Entry, it *item) bool {
	return entry != nil && !slices.ContainsFunc(it.Options, func(o release.Option) bool { return stillAt(entry, o.At) == nil })
}

func stillAt(entry *manifest.Entry, at time.Duration) *manifest.Still {
	for i := range entry.Stills {
		if entry.Stills[i].At.Duration() == at {
			return &entry.Stills[i]
		}
	}
	return nil
}

func readLook(build *manifest.Build, file manifest.File) (frames.Look, error) {
	data, err := build.Read(file)
	if err != nil {
		return nil, err
	}
	picture, err := imaging.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	return frames.NewLook(asYCbCr(picture)), nil
}

// asYCbCr converts a PNG's picture. A JPEG's is one already.
func asYCbCr(picture image.Image) *image.YCbCr {
	if already, ok := picture.(*image.YCbCr); ok {
		return already
	}
	rgb := imaging.Clone(picture)
	converted := image.NewYCbCr(rgb.Rect, image.YCbCrSubsampleRatio444)
	for i := range converted.Y {
		converted.Y[i], converted.Cb[i], converted.Cr[i] = color.RGBToYCbCr(rgb.Pix[4*i], rgb.Pix[4*i+1], rgb.Pix[4*i+2])
	}
	return converted
}

// tidy keeps signs and other symbols, by which two options may rightly differ.
func tidy(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(text)), " "), ".!")
}
