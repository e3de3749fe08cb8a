package audit

import (
	"bytes"
	"context"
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
	"github.com/benchcut/benchcut/internal/model/inputs"
)

// lookAlikeOptions finds the items with a wrong option that cannot be told from a right one. It
// looks at the stills themselves, since the items may be newer than the build's own warnings.
func (t *task) lookAlikeOptions(ctx context.Context, built *builtClips) (*Check, error) {
	items := slices.DeleteFunc(t.stillItems(), func(it *item) bool {
		entry := built.entries[it.ClipID]
		return entry == nil || entry.Footage() == nil && stillsAt(entry, momentsOf(it)) == nil
	})
	byClip := map[string][]int{}
	for n, it := range items {
		byClip[it.ClipID] = append(byClip[it.ClipID], n)
	}
	tr := trial{outcomes: make([]outcome, len(items))}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for clip, indexes := range byClip {
		group.Go(func() error {
			var moments []time.Duration
			for _, n := range indexes {
				moments = append(moments, momentsOf(items[n])...)
			}
			slices.Sort(moments)
			thumbnails, err := thumbnailsAt(ctx, built.Build, built.entries[clip], slices.Compact(moments))
			for _, n := range indexes {
				options := items[n].Options
				tr.outcomes[n] = items[n].confusable(func(a, b int) bool {
					return thumbnails[options[a].At].Alike(thumbnails[options[b].At])
				})
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, it := range t.textItems() {
		tr.outcomes = append(tr.outcomes, it.confusable(func(a, b int) bool {
			return normalizeOption(it.Options[a].Text) == normalizeOption(it.Options[b].Text)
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

func momentsOf(it *item) (moments []time.Duration) {
	for _, o := range it.Options {
		moments = append(moments, o.At)
	}
	return moments
}

// stillsAt is nil unless the build has a still at every moment.
func stillsAt(entry *manifest.Entry, moments []time.Duration) (files []manifest.File) {
	for _, at := range moments {
		i := slices.IndexFunc(entry.Stills, func(still manifest.Still) bool { return still.At.Duration() == at })
		if i < 0 {
			return nil
		}
		files = append(files, entry.Stills[i].File)
	}
	return files
}

// thumbnailsAt reads a clip's stills. A build that was made before the items lacks them, and then they
// are decoded from its video.
func thumbnailsAt(
	ctx context.Context, build *manifest.Build, entry *manifest.Entry, moments []time.Duration,
) (map[time.Duration]frames.Thumbnail, error) {
	var err error
	files := stillsAt(entry, moments)
	if files == nil {
		if files, err = inputs.NewCache(build).Frames(ctx, entry, inputs.Choice{Moments: moments}); err != nil {
			return nil, err
		}
	}
	thumbnails := map[time.Duration]frames.Thumbnail{}
	for i, file := range files {
		if thumbnails[moments[i]], err = readThumbnail(build, file); err != nil {
			return nil, err
		}
	}
	return thumbnails, nil
}

func readThumbnail(build *manifest.Build, file manifest.File) (frames.Thumbnail, error) {
	data, err := build.Read(file)
	if err != nil {
		return nil, err
	}
	still, err := imaging.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	return frames.NewThumbnail(asYCbCr(still)), nil
}

// asYCbCr converts a decoded PNG. A decoded JPEG is one already.
func asYCbCr(still image.Image) *image.YCbCr {
	if already, ok := still.(*image.YCbCr); ok {
		return already
	}
	rgb := imaging.Clone(still)
	converted := image.NewYCbCr(rgb.Rect, image.YCbCrSubsampleRatio444)
	for i := range converted.Y {
		pixel := rgb.Pix[4*i:]
		converted.Y[i], converted.Cb[i], converted.Cr[i] = color.RGBToYCbCr(pixel[0], pixel[1], pixel[2])
	}
	return converted
}

// normalizeOption keeps signs and other symbols, by which two options may rightly differ.
func normalizeOption(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(text)), " "), ".!")
}
