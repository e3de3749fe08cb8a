package draft

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/release"
)

// write joins the finished clips with a person's corrections. It leaves an earlier file alone if no
// clip is finished, as after a wrong key.
func (r *run) write(clips []release.Clip, finished []*work) error {
	old, err := r.readStored() // anew, since a run can take hours
	if err != nil {
		return err
	}
	unrecorded := old.isUnrecorded()
	if unrecorded {
		old.History.Drafted = r.inferred
	}
	set, verbatim := r.join(old, clips, finished)
	allByHand := len(finished) == 0 && len(set.Clips) > 0
	if r.DryRun || !allByHand && !slices.ContainsFunc(finished, func(w *work) bool { return w != nil }) {
		return nil
	}
	if set.Build, err = filepath.Abs(r.build.Dir); err != nil {
		return err
	}
	if set.History.Batches, err = r.batches(old, set.Clips); err != nil {
		return err
	}
	if old.exists && !unrecorded { // all that a person did to it is in the set
		if err := draftFiles.Adopt(r.Out); err != nil {
			return err
		}
	}
	return draftFiles.To(r.Progress).Write(r.Out, func(w io.Writer) error { return set.Encode(w, verbatim) })
}

// join gives the file's next content, and the lines of it that stay as they are: those that a person
// corrected, and those that were drafted the same again, whose options raters may have seen in that order.
func (r *run) join(old *stored, clips []release.Clip, finished []*work) (*label.Set, map[string]json.RawMessage) {
	p, before := r.Pipeline, old.History.Drafted
	set := &label.Set{Header: label.Header{Kind: p.Kind, Name: p.Name, Rubric: p.Rubric}}
	name := cmp.Or(p.Name, before.Name) // a run that gives none keeps the file's
	if old.exists && name == before.Name {
		set.Name = old.Name
	}
	set.History.FirstFootage = r.firstFootage(old)
	works := map[string]*work{}
	for _, w := range finished {
		if w != nil {
			works[w.clip.ID] = w
		}
	}
	digests, verbatim := map[string]string{}, map[string]json.RawMessage{}
	for _, id := range old.idsWith(clips) {
		clip, present := old.byID[id]
		switch w := works[id]; {
		case old.isRemoved(id):
			digests[id], r.summary.Removed = before.Clips[id], append(r.summary.Removed, id)
		case old.isCorrected(id):
			digests[id], r.summary.Corrected = before.Clips[id], append(r.summary.Corrected, id)
			set.Clips, verbatim[id] = append(set.Clips, clip), old.lines[id]
			clip.Dropped = nil // its stages may not be this run's
			r.summary.add(&clip, nil)
		case w != nil && present && sameDraft(clip, w.clip):
			line := old.lines[id]
			if clip.Video.Seen == nil && w.clip.Video.Seen != nil { // the same calls had the same stills
				line = withFingerprint(line, w.clip.Video)
			}
			set.Clips, verbatim[id], digests[id] = append(set.Clips, clip), line, digestOf(line)
			r.summary.add(&w.clip, w.kept)
		case w != nil:
			if present {
				r.summary.Changed = append(r.summary.Changed, id)
			}
			set.Clips = append(set.Clips, w.clip)
			r.summary.add(&w.clip, w.kept)
		}
	}
	set.BalanceAnswers(verbatim)
	labels := map[string]label.Digests{}
	maps.Copy(labels, before.Labels)
	for _, clip := range set.Clips {
		if verbatim[clip.ID] == nil {
			digests[clip.ID] = digestOf(clip)
		}
		if !old.isCorrected(clip.ID) {
			labels[clip.ID] = clip.Digests()
		}
	}
	set.History.Drafted = label.Drafted{Name: name, Rubric: digestOf(p.Rubric), Clips: digests, Labels: labels}
	return set, verbatim
}

// idsWith lists the build's clips, and then any others that the file has or had.
func (s *stored) idsWith(clips []release.Clip) (ids []string) {
	others := map[string]string{}
	maps.Copy(others, s.History.Drafted.Clips)
	for id := range s.lines {
		others[id] = ""
	}
	for _, clip := range clips {
		ids = append(ids, clip.ID)
		delete(others, clip.ID)
	}
	return append(ids, slices.Sorted(maps.Keys(others))...)
}

// batches adds a batch of the clips that raters cannot have been assigned yet.
func (r *run) batches(old *stored, clips []label.Clip) ([][]string, error) {
	journaled, _ := r.journal.find(batchesKey)
	batches, assigned := old.History.Batches, map[string]bool{}
	add := func(clips []label.Clip) (batch []string) {
		for _, clip := range clips {
			if !clip.Empty() && !assigned[clip.ID] {
				batch, assigned[clip.ID] = append(batch, clip.ID), true
			}
		}
		return batch
	}
	if had := add(old.Clips); len(batches) == 0 && len(had) > 0 {
		batches = [][]string{had}
	} else if !old.exists {
		batches = journaled.Batches
	}
	for _, id := range slices.Concat(batches...) {
		assigned[id] = true
	}
	if batch := add(clips); len(batch) > 0 {
		batches = append(slices.Clip(batches), batch)
	}
	if slices.EqualFunc(batches, journaled.Batches, slices.Equal) {
		return batches, nil
	}
	return batches, r.journal.add(entry{Key: batchesKey, Batches: batches})
}
