package cut

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// RecordedOfStory is Recorded for a clip that Restore makes.
func (o *Options) RecordedOfStory() manifest.Options {
	return o.Recorded(o.Wanted(&release.Clip{}, nil, false), nil)
}

// Restore stages a clip that is text and images, from the user's copies of other datasets in dirs.
func (c *Cutter) Restore(ctx context.Context, w *Work, from release.Restorer, dirs []string) error {
	assets, err := from.Restore(*w.Clip, dirs)
	if errors.Is(err, fs.ErrNotExist) {
		return miss.New(manifest.Missing, miss.Portable(err.Error(), dirs),
			"get that dataset, and give its folder to `media`")
	} else if err != nil {
		return miss.New(manifest.Failed, miss.Portable(err.Error(), dirs),
			"check that your copy of that dataset is whole, and run the build again")
	}
	entry := &manifest.Entry{ID: w.Clip.ID, Status: manifest.OK, Options: c.RecordedOfStory()}
	for _, asset := range assets {
		name := state.AssetsDir + "/" + entry.ID + "/" + asset.Name
		taken := slices.ContainsFunc(entry.Assets, func(f manifest.File) bool { return f.Path == name })
		if taken || !manifest.IsInside(name) || strings.Contains(asset.Name, "/") {
			reason := fmt.Sprintf("%q is not a plain file name of its own", asset.Name)
			return miss.New(manifest.Failed, reason, "correct the release")
		}
		file, err := w.Stage.Write(name, func(out io.Writer) error {
			if asset.Video != "" {
				return c.middleFrame(ctx, out, asset, w.Stage.Dir, dirs)
			}
			_, err := out.Write(asset.Data)
			return err
		})
		if err != nil {
			return err
		}
		entry.Assets = append(entry.Assets, file)
	}
	w.Next = &state.Record{Built: entry}
	if slices.ContainsFunc(assets, func(asset release.Asset) bool { return asset.Video != "" }) {
		w.Next.FFmpeg.Stills = c.Version()
	}
	return nil
}

func (c *Cutter) middleFrame(
	ctx context.Context, out io.Writer, asset release.Asset, temp string, dirs []string,
) error {
	var video *media.Source
	err := c.Timeout.Indexing(ctx, asset.Video, func(ctx context.Context) (err error) {
		video, err = c.FFmpeg.Open(ctx, media.Input{Video: asset.Video})
		return err
	})
	if err != nil {
		return miss.Of(err, dirs...) // which is no fault of the output's, whatever it wraps
	}
	defer video.Close()
	format := frames.Format{PNG: strings.EqualFold(path.Ext(asset.Name), ".png"), Quality: c.Stills.Quality}
	job := c.Job(0, video.Length)
	job.Stills, job.TempDir = []time.Duration{video.Length / 2}, temp
	job.OnStill = func(still media.Still) error { return format.Encode(out, still.Image) }
	return c.Cores.Decode(ctx, 1, video.Length, func(ctx context.Context, threads int) error {
		job.Threads = threads
		_, err := video.Cut(ctx, job)
		return err
	})
}
