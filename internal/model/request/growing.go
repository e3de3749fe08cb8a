package request

import (
	"context"
	"errors"
	"sync"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/config"
)

// unfinishedLock stands for the lock's digest in replies that came before it was written.
const unfinishedLock = "unfinished"

// ErrNotBuiltYet is Outline's error for a request of a plan that follows a build, and that Await has not passed.
var ErrNotBuiltYet = errors.New("its clip is not built yet")

// A Growing is a build that is under way. It is safe for concurrent use.
type Growing struct {
	Build *manifest.Build // has no Lock
	clips map[string]*awaited
}

type awaited struct {
	final   chan struct{}
	settled sync.Once
	entry   *manifest.Entry // nil if the build ended without it
}

// NewGrowing is for the build in dir that will have a preview's clips.
func NewGrowing(dir string, preview *manifest.Build) *Growing {
	g := &Growing{
		Build: &manifest.Build{Dir: dir, Release: preview.Release}, clips: map[string]*awaited{},
	}
	for _, entry := range preview.Lock.Clips {
		g.clips[entry.ID] = &awaited{final: make(chan struct{})}
	}
	return g
}

// Add gives a clip its final entry.
func (g *Growing) Add(entry *manifest.Entry) {
	if clip := g.clips[entry.ID]; clip != nil {
		clip.settle(entry)
	}
}

// End says that no further clip will come.
func (g *Growing) End() {
	for _, clip := range g.clips {
		clip.settle(nil)
	}
}

func (a *awaited) settle(entry *manifest.Entry) {
	a.settled.Do(func() {
		a.entry = entry
		close(a.final)
	})
}

// entry is nil for a clip that is not there yet.
func (g *Growing) entry(id string) *manifest.Entry {
	clip := g.clips[id]
	if clip == nil {
		return nil
	}
	select {
	case <-clip.final:
		return clip.entry
	default:
		return nil
	}
}

// Follow turns a plan of a preview into one of the build itself. Each of its requests then needs an Await.
func (p *Plan) Follow(g *Growing) { p.Build, p.growing, p.Run.Lock = g.Build, g, unfinishedLock }

// Await waits for the clip of request i, and reports whether a plan of the finished build is sure to
// make that request.
func (p *Plan) Await(ctx context.Context, i int) bool {
	prompt := p.prompts[i].Prompt
	if clip := p.growing.clips[prompt.ClipID]; clip != nil {
		select {
		case <-ctx.Done():
			return false
		case <-clip.final:
		}
		if clip.entry == nil {
			return false
		}
	}
	entry := p.entry(prompt.ClipID)
	switch {
	case p.lacks(prompt, entry) != "":
		return false
	case p.missesTranscript(prompt, entry) && p.testsTranscript():
		return false // Check refuses the run if no other clip has one either
	case p.showsFrames(prompt) && len(p.sampler().evenMoments(entry)) > config.FrameLimit:
		p.growing.End() // a plan of the finished build is refused, and the whole study with it
		return false
	}
	return true
}
