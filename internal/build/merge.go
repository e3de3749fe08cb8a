package build

import (
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// finish sums the run up and, unless it is a shard, writes the lock. It holds one entry at a
// time, since those of a large build do not fit in memory.
func (b *builder) finish(ctx context.Context) (*Summary, error) {
	summary := newSummary()
	entries := b.entries(ctx, summary)
	if b.Shard.count() > 1 {
		for _, err := range entries {
			if err != nil {
				return nil, err
			}
		}
		return summary, nil
	}
	if err := b.out.write(manifest.LockName, func(w io.Writer) error { return manifest.Encode(w, b.header(), entries) }); err != nil {
		return nil, err
	}
	return summary, b.out.remove(b.Shard.journal())
}

// entries yields the lock's entries, and adds this run's to summary.
func (b *builder) entries(ctx context.Context, summary *Summary) iter.Seq2[*manifest.Entry, error] {
	return func(yield func(*manifest.Entry, error) bool) {
		questions := b.stillQuestions()
		for i, result := range b.outcomes {
			if !result.mine && b.Shard.count() > 1 {
				continue
			}
			entry, err := b.entry(&b.release.Clips[i], result, questions)
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if result.mine {
				summary.addOutcome(entry, result)
			}
			if entry != nil && !yield(entry, nil) {
				return
			}
		}
	}
}

// entry is nil for a clip of another split that is not in the folder.
func (b *builder) entry(clip *release.Clip, result outcome, questions map[string][]release.Item) (*manifest.Entry, error) {
	if why := result.miss; why != nil {
		return why.entry(clip), nil //nolint:nilerr // a miss is a line of the lock
	}
	r := b.out.load(clip.ID)
	switch {
	case !result.mine && !b.stillServes(r, clip):
		return nil, nil
	case r.Built == nil:
		return nil, fmt.Errorf("the record of clip %s went missing during the build; run it again", clip.ID)
	}
	r.Built.Warnings = b.warnings(r, clip, questions[clip.ID])
	return r.Built, nil
}

// stillServes reports whether a clip of another split is whole and fits the release, whatever
// options it was built with.
func (b *builder) stillServes(r *record, clip *release.Clip) bool {
	if r.Built == nil || len(b.unsafe[clip.ID]) > 0 || b.restorer == nil && !sameSpan(r.Built, clip) {
		return false
	}
	intact, _ := b.out.audit(r)
	return len(intact) == len(r.Built.Files())
}
