package request

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// Share has the plan use a cache that other plans of its build use too.
func (p *Plan) Share(cache *inputs.Cache) { p.cache = cache }

// Expect tells the cache that request i will be made, so that its frames are decoded along with others of its clip.
func (p *Plan) Expect(i int) {
	if s := p.sampler(); p.showsFrames(p.prompts[i].Prompt) {
		p.cache.Expect(p.ClipID(i), s.String(), s.choice)
	}
}

// Expect is Plan.Expect for an outline.
func (r *Request) Expect() { r.Plan.Expect(r.index) }

func (p *Plan) showsClip(prompt release.Prompt) bool {
	return shows(prompt, release.Context) && !p.opts.NoVideo
}

func (p *Plan) showsFrames(prompt release.Prompt) bool {
	return p.showsClip(prompt) && !p.opts.WithVideo
}

// SmallVideo says how a video that the plan sends differs from its clip.
func (p *Plan) SmallVideo() inputs.SmallVideo {
	return inputs.SmallVideo{FPS: p.opts.FPS, MaxFrames: p.opts.MaxFrames, MaxSide: p.opts.MaxSide}
}

// Prepare takes from its clip what request i needs, so that Request does not have to.
func (p *Plan) Prepare(ctx context.Context, i int) error {
	_, err := p.taker(p.showsClip(p.prompts[i].Prompt)).take(ctx, p.entry(p.ClipID(i)))
	return err
}

// Preparer gives a Prepare for any clip of the plan, which does not keep the plan's prompts in memory.
func (p *Plan) Preparer() func(context.Context, *manifest.Entry) error {
	t := p.taker(slices.ContainsFunc(p.prompts, func(each prompt) bool { return p.showsClip(each.Prompt) }))
	return func(ctx context.Context, entry *manifest.Entry) error {
		_, err := t.take(ctx, entry)
		return err
	}
}

// A taker gets what a request has of its clip, other than the lock's files.
type taker struct {
	sampler
	video inputs.SmallVideo

	withFrames, withVideo, withAudio bool
}

type taken struct {
	inputs.Choice
	frames       []manifest.File
	audio, video *manifest.File
}

func (p *Plan) taker(showsClip bool) taker {
	return taker{
		sampler: p.sampler(), video: p.SmallVideo(),
		withFrames: showsClip && !p.opts.WithVideo, withVideo: showsClip && p.opts.SendsSmallVideo(),
		withAudio: p.opts.WithAudio,
	}
}

func (t taker) take(ctx context.Context, entry *manifest.Entry) (got taken, err error) {
	if t.withFrames {
		got.Choice, err = t.choice(entry)
	}
	if err == nil && len(got.Moments) > 0 {
		got.frames, err = t.cache.Frames(ctx, entry, got.Choice)
	}
	if err == nil && t.withVideo && entry.Footage() != nil {
		got.video, err = t.cache.Video(ctx, entry, t.video, maxMedia)
	}
	if errors.Is(err, inputs.ErrTooLarge) {
		err = fmt.Errorf("%w for a request, whose limit is %d MiB; give a lower %s or %s",
			err, maxMedia>>20, config.FPS, config.MaxSide)
	}
	if err == nil && t.withAudio && entry.SoundID() != "" {
		got.audio, err = t.cache.Audio(ctx, entry)
	}
	if err != nil {
		err = fmt.Errorf("clip %s: %w", entry.ID, err)
	}
	return got, err
}

// Paths gives the place on disk of each part's file, also of one that is yet to be taken. It is empty for text.
func (r *Request) Paths() ([]string, error) {
	cache := r.Plan.cache
	choice, err := r.Plan.sampler().choice(r.Clip)
	frames, paths := cache.FramePaths(r.Clip, choice), make([]string, len(r.Parts))
	for i, part := range r.Parts {
		switch {
		case err != nil, part.Kind == chat.Text:
		case !part.derived:
			paths[i] = filepath.Join(r.Plan.Build.Dir, filepath.FromSlash(part.File.Path))
		case part.Kind == chat.Audio:
			paths[i] = cache.AudioPath(r.Clip)
		case part.Kind == chat.Video:
			paths[i] = cache.VideoPath(r.Clip, r.Plan.SmallVideo())
		default:
			at, _ := slices.BinarySearch(choice.Moments, part.At)
			paths[i] = frames[at]
		}
	}
	return paths, err
}

// CheckSources fails if a source that the plan shows in place has changed since the build, whose replies
// would then pass for current ones.
func (p *Plan) CheckSources(ctx context.Context) error {
	var changed []error
	checked := map[string]bool{}
	for _, prompt := range p.prompts {
		entry := p.entry(prompt.ClipID)
		if video, _ := p.sources(prompt.Prompt, entry); video == "" || checked[entry.ID] {
			continue
		}
		checked[entry.ID] = true
		if err := p.cache.CheckSource(ctx, entry); err != nil {
			changed = append(changed, fmt.Errorf("clip %s: %w", entry.ID, err))
		}
	}
	if len(changed) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("nothing is asked, since the build is out of date for %s, such as %w",
		plural.Count(len(changed), "clip"), changed[0])
}
