package verify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/release"
)

// checkSource reads a source that is read in place, and adds what is wrong with it to the verdict on the clip's files.
func (v *verifier) checkSource(ctx context.Context, entry *manifest.Entry, clip *Clip) {
	_, err := v.sources.Find(ctx, entry)
	if err == nil {
		return
	}
	verdict, reason := Damaged, err.Error()
	switch {
	case errors.Is(err, state.ErrSourceChanged):
		clip.Source = fileAltered
	case !errors.Is(err, state.ErrSourceGone) && !store.IsUnfetched(err):
		clip.Source, reason = fileUnreadable, "its source cannot be read: "+reason
	case entry.Video != nil || !entry.OnlyInPlace() && !takesContextInPlace(entry):
		// A build with its own pictures can be passed on without its sources.
		clip.Source, clip.Weak = fileMissing, clip.passes()
		clip.Reason = joinReasons(clip.Reason, "its source is not there, so only the build's own files were checked")
		return
	default:
		clip.Source, verdict = fileMissing, Missing
	}
	if clip.Verdict != Damaged {
		clip.Verdict = verdict
	}
	clip.Shift, clip.Reason = nil, joinReasons(clip.Reason, reason)
}

func takesContextInPlace(e *manifest.Entry) bool { return e.InPlace != nil && e.InPlace.Context > 0 }

// countContext is how many frames stand for a clip where a run does not say.
func countContext(e *manifest.Entry) (n int) {
	if takesContextInPlace(e) {
		return e.InPlace.Context
	}
	for _, still := range e.Stills {
		if still.Context {
			n++
		}
	}
	return n
}

// An extent is where a clip lies in a file.
type extent struct {
	sha256        string
	start, length time.Duration
}

// extentsOf gives the files that a lock knows a clip to lie in. One build's video can be another's source.
func extentsOf(e *manifest.Entry) (extents []extent) {
	if e.InPlace != nil {
		extents = append(extents, extent{e.InPlace.SHA256, e.SourceStart(), e.InPlace.Length.Duration()})
	}
	if e.Video != nil {
		extents = append(extents, extent{e.Video.SHA256, 0, e.Video.Length.Duration()})
	}
	return extents
}

// compareExtents judges two clips if they lie in the same file.
func compareExtents(ours, theirs *manifest.Entry) (clip Clip, sameFile bool) {
	for _, a := range extentsOf(ours) {
		for _, b := range extentsOf(theirs) {
			if a.sha256 != b.sha256 {
				continue
			}
			clip = a.compare(b)
			if f, g := ours.Footage(), theirs.Footage(); clip.passes() && (f.Width != g.Width || f.Height != g.Height) {
				const format = "its frames are %d×%d, and the authors' %d×%d"
				clip.Verdict, clip.Reason = Same, fmt.Sprintf(format, f.Width, f.Height, g.Width, g.Height)
			}
			return clip, true
		}
	}
	return Clip{}, false
}

// compare judges two extents of one file.
func (ours extent) compare(theirs extent) Clip {
	shift := ours.start - theirs.start
	clip := Clip{Verdict: Identical, Shift: new(release.Seconds(shift))}
	switch {
	case shift >= theirs.length || -shift >= ours.length:
		return Clip{Verdict: Different, Reason: "is another part of the same file, and " + shiftedBy(shift)}
	case shift != 0:
		clip.Verdict, clip.Reason = Shifted, shiftedBy(shift)+", in the same file"
	case (ours.length - theirs.length).Abs() > lengthSlack:
		return otherLength(ours.length, theirs.length)
	case ours.length != theirs.length:
		clip.Verdict = Same
	}
	return clip
}

// compareOrigin judges a clip by the local file that it was cut from, where the authors have only their source's hash.
func (v *verifier) compareOrigin(ctx context.Context, ours, theirs *manifest.Entry) Clip {
	unknown := func(why string) Clip {
		const rest = ", and the authors' lock has no fingerprint, so the content cannot be compared"
		return Clip{Verdict: Different, Weak: true, Reason: why + rest}
	}
	const otherBytes = "its source has other bytes than the authors'"
	record := state.RecordIn(v.out, ours.ID)
	switch {
	case ours.InPlace != nil:
		return unknown(otherBytes)
	case record.SourcePath == "":
		return unknown("it is not known to come from a local file")
	}
	place, err := v.sources.Find(ctx, &manifest.Entry{ID: ours.ID, InPlace: theirs.InPlace})
	switch {
	case errors.Is(err, state.ErrSourceChanged):
		return unknown(otherBytes)
	case errors.Is(err, state.ErrSourceGone):
		return unknown("its source " + record.SourcePath + " is not there")
	case err != nil:
		return unknown(fmt.Sprintf("its source cannot be read (%v)", err))
	}
	if info, err := place.Store.Stat(place.Name); err != nil || !record.HasSource(info.Stamp) {
		return unknown("its source has changed since it was cut (run `benchcut build` again)")
	}
	clip := extent{start: ours.SourceStart(), length: ours.Length()}.compare(extentsOf(theirs)[0])
	if clip.passes() {
		clip.Verdict = Same // what was cut from a file has other bytes
	}
	return clip
}
