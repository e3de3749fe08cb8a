package request

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// A sampler chooses the frames that stand for a clip.
type sampler struct {
	frames, maxFrames, maxSide int
	fps                        float64
	rule                       release.Sampling // never Keyframes
	keyframes                  bool
	cache                      *inputs.Cache
}

func (p *Plan) sampler() sampler {
	o := p.opts
	s := sampler{
		frames: o.Frames, maxFrames: o.MaxFrames, maxSide: o.MaxSide, fps: o.FPS, rule: o.FrameSampling, cache: p.cache,
	}
	if s.rule == release.Keyframes {
		s.rule, s.keyframes = p.Key.Task.Inputs.Sampling, true
	}
	s.rule = cmp.Or(s.rule, release.Inner)
	return s
}

// DefaultFrames are those that a task's run with no options takes of a clip. There are none if it shows stills.
func DefaultFrames(task release.Task, entry *manifest.Entry) inputs.Choice {
	p := Plan{opts: Options{}.Over(task.Inputs)}
	choice, _ := p.sampler().choice(entry) // only keyframes can fail, and they are never a default
	return choice
}

func (s sampler) String() string {
	return fmt.Sprint(s.frames, s.maxFrames, s.maxSide, s.fps, s.rule, s.keyframes)
}

// moments are the times of the frames, in order.
func (s sampler) moments(entry *manifest.Entry) ([]time.Duration, error) {
	moments := s.evenMoments(entry)
	if !s.keyframes {
		return moments, nil
	}
	keys, err := s.cache.Keyframes(entry)
	return frames.Nearest(moments, keys, inputs.Length(entry)), err
}

// evenMoments are the moments before any is moved to a keyframe. There are as many.
func (s sampler) evenMoments(entry *manifest.Entry) (moments []time.Duration) {
	switch {
	case s.frames > 0:
		moments = s.spaced(entry, s.frames)
	case s.fps > 0 && s.maxFrames > 0 && media.CountAtRate(inputs.Length(entry), s.fps) > s.maxFrames:
		moments = s.spaced(entry, s.maxFrames)
	case s.fps > 0:
		moments = media.AtRate(inputs.Length(entry), s.fps)
	case contextInPlace(entry) > 0:
		moments = s.spaced(entry, contextInPlace(entry))
	case s.rule != release.Inner:
		moments = s.spaced(entry, len(contextStills(entry)))
	default:
		for _, still := range contextStills(entry) {
			moments = append(moments, still.At.Duration())
		}
	}
	return slices.Compact(moments)
}

// spaced gives n evenly spaced moments of a clip.
func (s sampler) spaced(entry *manifest.Entry, n int) []time.Duration {
	length := inputs.Length(entry)
	switch {
	case s.rule == release.Centres:
		return frames.Centres(length, n)
	case s.rule == release.Ends && n > 1:
		lastFrame := length - time.Millisecond
		if f := entry.Footage(); f != nil && f.Frames > 0 {
			lastFrame = time.Duration(float64(length) * float64(f.Frames-1) / float64(f.Frames))
		}
		moments := frames.Ends(lastFrame, n)
		// That estimate assumes a constant rate, and the last frame must not be missed at any.
		moments[n-1] = max(moments[n-1], (length - time.Millisecond).Truncate(time.Millisecond))
		return moments
	}
	return frames.Uniform(length, n)
}

// showsStills reports whether the build's context stills are the frames that are asked for.
func (s sampler) showsStills(entry *manifest.Entry) bool {
	f := entry.Footage()
	if s.keyframes || contextInPlace(entry) > 0 || s.maxSide > 0 && (f == nil || max(f.Width, f.Height) > s.maxSide) {
		return false
	}
	return slices.EqualFunc(contextStills(entry), s.evenMoments(entry), func(still manifest.Still, at time.Duration) bool {
		return still.At.Duration() == at
	})
}

// choice is an inputs.Chooser.
func (s sampler) choice(entry *manifest.Entry) (inputs.Choice, error) {
	if entry.Footage() == nil || s.showsStills(entry) {
		return inputs.Choice{}, nil
	}
	moments, err := s.moments(entry)
	return inputs.Choice{Moments: moments, MaxSide: s.maxSide}, err
}

// contextInPlace is how many frames of a clip's source take the place of context stills, if any do.
func contextInPlace(entry *manifest.Entry) int {
	if entry.InPlace == nil {
		return 0
	}
	return max(0, min(entry.InPlace.Context, 1_000_000))
}

func contextStills(entry *manifest.Entry) []manifest.Still {
	return slices.DeleteFunc(slices.Clone(entry.Stills), func(still manifest.Still) bool { return !still.Context })
}
