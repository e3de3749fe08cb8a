package build

import (
	"context"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/recipe"
)

// A Study says what the runs of a study need of its build.
type Study struct {
	SendsClips bool
	// Ready, which may be nil, gets the entry of each selected clip as soon as that is final, from several
	// goroutines. It is not called by a build that has nothing to do.
	Ready func(*manifest.Entry)
}

// RunFor is Run for a study. It reads a recipe's local videos in place, and makes only the files that are sent.
func RunFor(ctx context.Context, study Study, rel *release.Release, opts Options) (*Summary, error) {
	b, err := newBuilder(ctx, rel, opts)
	if err != nil {
		return nil, err
	}
	b.serve(study)
	return b.run(ctx)
}

// serve leaves a build as it is where its options are about the clips themselves.
func (b *builder) serve(study Study) {
	b.cutter.Spare = recipe.Made(b.release) && !b.Check && !b.Layout && b.Match == nil
	b.cutter.SendsClips, b.ready = study.SendsClips, study.Ready
}

// announce tells a study of a clip whose outcome is final.
func (b *builder) announce(clip *release.Clip, result outcome) error {
	if b.ready == nil {
		return nil
	}
	entry, err := b.entry(clip, result, nil)
	if err == nil {
		b.ready(entry)
	}
	return err
}

// announceSettled announces the clips that the plan has left no work on.
func (b *builder) announceSettled() error {
	for i, result := range b.outcomes {
		if result.inShard && !result.needsWork {
			if err := b.announce(&b.release.Clips[i], result); err != nil {
				return err
			}
		}
	}
	return nil
}
