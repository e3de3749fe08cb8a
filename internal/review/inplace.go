package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/benchcut/benchcut/internal/build/schedule"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/internal/web"
	"github.com/benchcut/benchcut/internal/web/player"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// mostFrames is how many of a default run's frames a clip's page still has room for.
const mostFrames = 64

// inPlace shows the clips whose sources a build reads in place.
type inPlace struct {
	build   *manifest.Build
	sources *state.Sources
	cache   *inputs.Cache
	meter   *progress.Meter
}

// addInPlace gives such clips their frames, their source to play, or a warning.
func addInPlace(ctx context.Context, build *manifest.Build, clips []*clip, log io.Writer) error {
	bySource, total := map[string][]*clip{}, 0
	for _, c := range clips {
		if f := c.entry.InPlace; f != nil {
			bySource[f.SHA256] = append(bySource[f.SHA256], c)
			total++
		}
	}
	p := inPlace{build, state.SourcesOf(build.Dir), inputs.NewCache(build), progress.New(log, "clips", total)}
	defer p.meter.Close()
	groups := slices.Collect(maps.Values(bySource))
	err := schedule.Each(ctx, len(groups), runtime.GOMAXPROCS(0), func(ctx context.Context, i int) error {
		p.addSource(ctx, groups[i])
		return nil
	})
	if err != nil {
		return err
	}
	ordered := slices.Concat(groups...) // so that clips of one source share its index
	const perCore = 8                   // the extractor does best with many videos at once
	return schedule.Each(ctx, total, perCore*runtime.GOMAXPROCS(0), func(ctx context.Context, i int) error {
		defer p.meter.Step("")
		return p.addFrames(ctx, ordered[i])
	})
}

// addSource takes clips whose sources have the same bytes.
func (p inPlace) addSource(ctx context.Context, clips []*clip) {
	var path string
	var source *player.Source
	var unplayable error
	for _, c := range clips {
		place, err := p.sources.Find(ctx, c.entry)
		if c.hasSource = err == nil; err != nil {
			c.warn(ruleBadSource, err.Error())
		}
		if err != nil || c.Video != nil {
			continue
		}
		if location := place.Store.Location(place.Name); location != path {
			path, unplayable = location, errors.New("it is no video file on this disk")
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				source, unplayable = player.OpenSource(ctx, path)
			}
		}
		if unplayable != nil {
			c.NoVideo = fmt.Sprintf("The source cannot be played here: %v. 'benchcut build' makes clips that can.", unplayable)
			continue
		}
		c.Video, c.Audio = source.Video(c.entry), ""
	}
}

// addFrames gives a clip without context stills the frames that a default run shows. Those that were taken before
// a source went are still that source's.
func (p inPlace) addFrames(ctx context.Context, c *clip) error {
	if slices.ContainsFunc(c.Stills, func(s player.Still) bool { return s.Context }) {
		return nil
	}
	choice := request.DefaultFrames(c.task, c.entry)
	if len(choice.Moments) > mostFrames {
		choice = request.DefaultFrames(release.Task{}, c.entry)
	}
	if len(choice.Moments) == 0 {
		return nil
	}
	switch _, err := p.cache.Frames(ctx, c.entry, choice); {
	case ctx.Err() != nil, errors.Is(err, media.ErrNoFFmpeg), errors.Is(err, inputs.ErrNoRoom):
		return cmp.Or(ctx.Err(), err)
	case err == nil:
		for i, path := range p.cache.FramePaths(c.entry, choice) {
			c.Stills = append(c.Stills, player.Still{
				Path: p.link(path), At: release.Seconds(choice.Moments[i]), Role: "context", Context: true,
			})
		}
	case c.hasSource: // else it has its warning
		c.warn(ruleBadSource, fmt.Sprintf("its frames cannot be taken: %v", err))
	}
	return nil
}

// link is relative for a file in the build, so that the page can move with that.
func (p inPlace) link(path string) string {
	dir, _ := filepath.Abs(p.build.Dir) // it was opened
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return web.FileURL(path)
}
