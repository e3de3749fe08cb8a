package build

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
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// restore stages a clip that is text and pictures from the user's copies of other datasets.
func (c *crew) restore(ctx context.Context, t *task, stage *stage) (*record, error) {
	assets, err := c.restorer.Restore(*t.clip, c.Media)
	if err != nil {
		why := &miss{Status: manifest.Failed, Reason: portable(err.Error(), c.Media), Next: "check that your copy of that dataset is whole, and run the build again"}
		if errors.Is(err, fs.ErrNotExist) {
			why.Status, why.Next = manifest.Missing, "get that dataset, and give its folder to --media"
		}
		return nil, why
	}
	entry := &manifest.Entry{ID: t.clip.ID, Status: manifest.OK, Options: c.recorded()}
	for _, asset := range assets {
		name := assetsDir + "/" + entry.ID + "/" + asset.Name
		if !manifest.IsInside(name) || strings.Contains(asset.Name, "/") || slices.ContainsFunc(entry.Assets, func(f manifest.File) bool { return f.Path == name }) {
			return nil, &miss{Status: manifest.Failed, Reason: fmt.Sprintf("%q is not a plain file name of its own", asset.Name), Next: "correct the release"}
		}
		file, err := stage.write(name, func(w io.Writer) error {
			if asset.Video != "" {
				return c.middleFrame(ctx, w, asset, stage.dir)
			}
			_, err := w.Write(asset.Data)
			return err
		})
		if err != nil {
			return nil, err
		}
		entry.Assets = append(entry.Assets, file)
	}
	return &record{Built: entry, Inputs: c.inputs(t.clip)}, nil
}

func (c *crew) middleFrame(ctx context.Context, w io.Writer, asset release.Asset, tempDir string) error {
	source, err := c.open(ctx, media.Input{Picture: asset.Video})
	if err != nil {
		return asMiss(err, c.Media...) // which is no fault of the output's, whatever it wraps
	}
	defer source.Close()
	format := frames.Format{PNG: strings.EqualFold(path.Ext(asset.Name), ".png"), Quality: c.Stills.Quality}
	job := c.job(0, source.Length)
	job.Stills, job.TempDir = []time.Duration{source.Length / 2}, tempDir
	job.OnStill = func(still media.Still) error { return format.Encode(w, still.Image) }
	return c.withCores(ctx, func(threads int) error {
		job.Threads = threads
		return c.limited(ctx, timeLimitFactor*source.Length, func(ctx context.Context) error {
			_, err := source.Cut(ctx, job)
			return err
		})
	})
}
