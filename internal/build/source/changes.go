package source

import (
	"context"
	"slices"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// Superseded reports whether a built clip's local files have a changed or a better source.
func Superseded(files []Candidate, old *state.Record) bool {
	for _, file := range files {
		switch {
		case file.isSourceOf(old), file.isPackedCopy(old):
			return false
		case rank(file.kind) <= rank(old.Built.Source.Kind) && !slices.Contains(old.Tried, file.Stamp()):
			return true
		}
	}
	return false
}

// BuiltFrom finds the file that a clip was built from.
func BuiltFrom(files []Candidate, old *state.Record) (Candidate, bool) {
	for _, file := range files {
		if file.isSourceOf(old) {
			return file, true
		}
	}
	return Candidate{}, false
}

// Location is where the file lies, as its store names it.
func (c Candidate) Location() string { return c.path().location() }

// isSourceOf goes by the name alone where the record has no stamp.
func (c Candidate) isSourceOf(old *state.Record) bool {
	source := old.Built.Source
	return source.Kind == c.kind && source.Name == c.name && (old.LastTried() == "" || old.LastTried() == c.Stamp())
}

// Replaced reports whether another file stands in place of a clip's local source. One that has only
// gone is not replaced.
func Replaced(files []Candidate, old *state.Record) bool {
	if _, isThere := BuiltFrom(files, old); isThere || old.Built.Source.Name == "" || old.LastTried() == "" {
		return false
	}
	return slices.ContainsFunc(files, func(file Candidate) bool {
		return file.kind == old.Built.Source.Kind && !slices.Contains(old.Tried, file.Stamp()) && !file.isPackedCopy(old)
	})
}

// CaptionsDiffer reports whether a built clip's local captions are not those in its record. Captions
// that have gone together with the source do not differ, since nothing could take their place. Nor do those
// that the Hub does not show now.
func (f *Finder) CaptionsDiffer(clip *release.Clip, files []Candidate, old *state.Record) bool {
	if named, found := f.subtitlesOf(clip); found {
		return named.stamp() != old.Captions
	}
	if file, isThere := BuiltFrom(files, old); isThere {
		if f.unsearchedCaptions(clip, []Candidate{file}) != nil {
			return false
		}
		stamp := f.captionFiles(file, clip).stamp(clip)
		return stamp != old.Captions && (stamp != "" || old.Captions != TrackStamp)
	}
	return old.Captions != "" && old.Built.Source.Name == "" && f.opts.Client != nil
}

// CaptionsChanged is CaptionsDiffer, but false for an adopted record, which has no stamp to compare.
func (f *Finder) CaptionsChanged(clip *release.Clip, files []Candidate, old *state.Record) bool {
	isAdopted := old.Inputs == ""
	if words := old.Built.Transcript; old.Built.Source.Name != "" {
		isAdopted = old.LastTried() == "" || words != nil && words.Text != nil && words.Model == ""
	}
	return (old.Captions != "" || !isAdopted) && f.CaptionsDiffer(clip, files, old)
}

// Recorded is a built clip's origin as its record has it, with nothing opened. Its Captions are nil
// unless they are in a local file.
func (f *Finder) Recorded(ctx context.Context, r Request, old *state.Record) *Origin {
	o := &Origin{
		Request: r, Source: *old.Built.Source, Opened: Opened{Length: old.Length}, Unopened: true,
		Path: old.SourcePath, Tried: old.Tried, PoorStream: old.PoorStream,
	}
	if file, isThere := BuiltFrom(r.Files, old); isThere {
		o.Captions = func() Captions { return f.NewSession().offerTrack(ctx, file, o) }
	}
	f.preferSubtitles(ctx, o)
	return o
}

// rank orders the kinds of source, the preferred first.
func rank(kind string) int {
	return slices.Index([]string{
		manifest.FromClip, manifest.FromExcerpt, manifest.FromUpload, manifest.FromYouTube, manifest.FromURL,
	}, kind)
}
