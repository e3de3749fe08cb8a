package build

import (
	"cmp"
	"context"
	"fmt"

	"github.com/benchcut/benchcut/internal/build/source"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/release"
)

// finish sums the run up and, unless it is a shard, writes the lock. It holds one entry at a
// time, since those of a large build do not fit in memory.
func (b *builder) finish(ctx context.Context) (summary *Summary, err error) {
	summary = newSummary(b.Out)
	inputs := map[string]bool{}
	entries := func(use func(*manifest.Entry) error) error {
		return b.eachEntry(ctx, summary, func(entry *manifest.Entry) error {
			b.noteInputs(entry, inputs)
			return use(entry)
		})
	}
	if b.Shard.Of() > 1 {
		err = entries(func(*manifest.Entry) error { return nil })
	} else if err = b.out.WriteLock(b.lockHeader, entries); err == nil {
		_ = cache.PruneInputs(b.out.Dir, inputs) // what is left is never used, and costs only space
	}
	if err != nil {
		return nil, err
	}
	return summary, nil
}

// noteInputs adds the folders of cached frames that may serve again. Those of a source that has only gone may.
func (b *builder) noteInputs(entry *manifest.Entry, folders map[string]bool) {
	if entry.Status == manifest.Missing {
		entry = cmp.Or(b.out.Load(entry.ID).Built, entry)
	}
	entry.NoteInputs(folders)
}

// eachEntry gives use the lock's entries, and adds this run's to summary.
func (b *builder) eachEntry(ctx context.Context, summary *Summary, use func(*manifest.Entry) error) error {
	items := b.itemsWithStills()
	for i, result := range b.outcomes {
		if !result.inShard && b.Shard.Of() > 1 {
			continue
		}
		clip := &b.release.Clips[i]
		entry, err := b.entry(clip, result, items[clip.ID])
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if entry == nil {
			continue
		}
		entry.Labels, entry.Captions = clip.Labels, clip.Captions // which can change while the clip does not
		if result.inShard {
			summary.addOutcome(entry, result)
		}
		if err := use(entry); err != nil {
			return err
		}
	}
	return nil
}

// entry is nil for a clip that is neither selected nor in the folder.
func (b *builder) entry(clip *release.Clip, result outcome, items []release.Item) (*manifest.Entry, error) {
	if why := result.miss; why != nil {
		return &manifest.Entry{ //nolint:nilerr // a miss is a line of the lock
			ID: clip.ID, Status: why.Status, Reason: why.Reason, Next: why.Next,
			Start: release.Seconds(clip.Start), End: release.Seconds(clip.End), Source: why.Source,
		}, nil
	}
	r := b.out.Load(clip.ID)
	switch {
	case !result.inShard && !b.isStillValid(r, clip):
		return nil, nil
	case r.Built == nil:
		return nil, fmt.Errorf("the record of clip %s went missing during the build; run it again", clip.ID)
	}
	r.Built.Warnings = b.warnings(r, clip, items)
	return r.Built, nil
}

// isStillValid reports whether a clip that is not selected is whole, fits the release and has the
// source that it had, whatever options it was built with.
func (b *builder) isStillValid(r *state.Record, clip *release.Clip) bool {
	if r.Built == nil || len(b.unsafe[clip.ID]) > 0 || b.isOutdated(r, clip) {
		return false
	}
	b.out.CheckFiles(r)
	return r.Intact(r.Built.Files()...)
}

func (b *builder) isOutdated(r *state.Record, clip *release.Clip) bool {
	if b.restorer != nil {
		return r.Inputs != "" && r.Inputs != b.inputs(clip)
	}
	if !sameClip(r, clip) {
		return true
	}
	from := r.Built.Source
	trim, known := b.finder.LocalTrim(clip)
	if known && from.OffsetFrom == manifest.OffsetFromTrim && from.Offset.Duration() != trim {
		return true
	}
	files := b.finder.Candidates(clip)
	return source.Replaced(files, r) || b.finder.CaptionsChanged(clip, files, r)
}
