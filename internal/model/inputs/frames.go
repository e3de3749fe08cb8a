package inputs

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/media"
)

// A Choice is some frames of a clip.
type Choice struct {
	Moments []time.Duration // ascending
	MaxSide int             // 0 for no limit
}

// dir is the folder that has the frames.
func (c Choice) dir(entry *manifest.Entry) string {
	hash := sha256.New()
	fmt.Fprintln(hash, c.MaxSide)
	for _, at := range c.Moments {
		fmt.Fprintln(hash, int64(at))
	}
	return fmt.Sprintf("%s/frames-%.6x", cache.InputsOf(entry.FootageID()), hash.Sum(nil))
}

func (c Choice) names() []string {
	names := make([]string, len(c.Moments))
	for i, at := range c.Moments {
		names[i] = fmt.Sprintf("%06d.jpg", at.Milliseconds())
	}
	return names
}

// A Chooser gives the frames that some run takes of a clip. It gives none if the run shows the build's stills.
type Chooser func(*manifest.Entry) (Choice, error)

// Expect says that a chooser's frames of a clip will be asked for, so that they are decoded along with any
// others. Choosers of one name choose alike.
func (c *Cache) Expect(clipID, name string, choose Chooser) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.expected[clipID] == nil {
		c.expected[clipID] = map[string]Chooser{}
	}
	c.expected[clipID][name] = choose
}

// Frames gives some frames of a clip that has Footage, as JPEG.
func (c *Cache) Frames(ctx context.Context, entry *manifest.Entry, choice Choice) ([]manifest.File, error) {
	lock := cache.InputsOf(entry.FootageID()) + "/frames"
	return c.files(ctx, entry, order{dir: choice.dir(entry), lock: lock, make: func(t *tools) (map[string][]blob, error) {
		choices := c.withExpected(entry, choice)
		made, err := c.decodeFrames(ctx, t, entry, choices)
		if err != nil && len(choices) > 1 && ctx.Err() == nil { // another run's frame may be the damaged one
			return c.decodeFrames(ctx, t, entry, choices[:1])
		}
		return made, err
	}})
}

// FramePaths is where Frames keeps its files.
func (c *Cache) FramePaths(entry *manifest.Entry, choice Choice) []string {
	return c.shelf.locate(choice.dir(entry), choice.names()...)
}

// withExpected adds the choices that are expected of a clip, and not kept yet.
func (c *Cache) withExpected(entry *manifest.Entry, first Choice) []Choice {
	c.mu.Lock()
	choosers := slices.Collect(maps.Values(c.expected[entry.ID]))
	c.mu.Unlock()
	choices, seen := []Choice{first}, map[string]bool{first.dir(entry): true}
	for _, choose := range choosers {
		choice, err := choose(entry) // its own run will meet the error
		if dir := choice.dir(entry); err == nil && len(choice.Moments) > 0 && !seen[dir] && c.shelf.find(dir) == nil {
			choices, seen[dir] = append(choices, choice), true
		}
	}
	return choices
}

func (c *Cache) decodeFrames(
	ctx context.Context, t *tools, entry *manifest.Entry, choices []Choice,
) (map[string][]blob, error) {
	made := map[string][]blob{}
	return made, c.sources.use(ctx, entry, func(f *footage) error {
		source, err := f.video(ctx, t.FFmpeg)
		if err != nil {
			return err
		}
		jobs, err := jobsFor(source, f.inPlace, entry, choices)
		if err != nil {
			return err
		}
		frames, err := t.extractor.JPEGs(ctx, source, jobs...)
		if err != nil {
			return err
		}
		for n, choice := range choices {
			dir := choice.dir(entry)
			for i, name := range choice.names() {
				made[dir] = append(made[dir], blob{name, frames[n][i]})
			}
		}
		return nil
	})
}

// spanIn gives the times of a clip's start and of its last moment, in its source or in its own video.
func spanIn(source *media.Source, inPlace bool, entry *manifest.Entry) (start, last time.Duration, err error) {
	if inPlace {
		// A time within a microsecond of a frame's names that frame, and the one after the span is none of the clip's.
		return entry.SourceStart(), entry.SourceStart() + entry.Length() - 2*time.Microsecond, nil
	}
	timestamps, err := source.FrameTimes()
	if err != nil {
		return 0, 0, err
	}
	zero, _ := entry.Zero(timestamps) // where the lock does not tell, it is within 50 ms of 0
	return time.Microsecond - zero, source.Length, nil
}

// jobsFor finds the moments of a clip in its source, or in its own video.
func jobsFor(source *media.Source, inPlace bool, entry *manifest.Entry, choices []Choice) ([]media.JPEGJob, error) {
	start, last, err := spanIn(source, inPlace, entry)
	if err != nil {
		return nil, err
	}
	jobs := make([]media.JPEGJob, len(choices))
	for i, choice := range choices {
		jobs[i] = media.JPEGJob{MaxSide: choice.MaxSide, MaxHeight: entry.Options.MaxHeight}
		for _, at := range choice.Moments {
			jobs[i].Times = append(jobs[i].Times, max(0, min(start+at, last, source.Length)))
		}
	}
	return jobs, nil
}

// Keyframes gives the moments, ascending, at which the keyframes of a clip's Footage come on screen.
func (c *Cache) Keyframes(entry *manifest.Entry) ([]time.Duration, error) {
	switch {
	case entry.InPlace != nil:
		return entry.InPlace.Keyframes(), nil
	case entry.Video == nil || entry.Video.Path == "": // a preview has no file
		return nil, nil
	}
	return c.keyframes.Get(entry.Video.SHA256, func() (moments []time.Duration, err error) {
		err = c.sources.useBuilt(entry.Video.File, func(f *footage) error {
			all, keys, err := media.KeyframeTimes(f.path)
			if err != nil {
				return err
			}
			zero, _ := entry.Zero(all)
			for _, at := range keys {
				moments = append(moments, manifest.MomentOf(max(at+zero, 0)))
			}
			return nil
		})
		return moments, err
	})
}
