package build

import (
	"slices"
	"time"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// parts is a set of the things that a clip consists of, each of which can be redone alone.
type parts uint8

const (
	videoPart parts = 1 << iota
	stillsPart
	transcriptPart

	allParts = videoPart | stillsPart | transcriptPart
)

// inputs is a digest of what decides a clip and has no place in the lock.
func (b *builder) inputs(clip *release.Clip) string {
	if b.restorer != nil {
		return b.releaseDigest // its recipes are somewhere in the release
	}
	var sought []any
	if authors := b.sought(clip); authors != nil {
		sought = []any{*authors.Fingerprint, authors.Start}
	}
	return digest(clip.URL, clip.EndIsLimit, clip.FromCut, sought)
}

// sought is the authors' clip that is to be looked for, if any. An offset from the user wins.
func (b *builder) sought(clip *release.Clip) *manifest.Entry {
	if _, given := b.offset(clip); given || b.Match == nil {
		return nil
	}
	if authors := b.Match.Clip(clip.ID); authors != nil && authors.Fingerprint != nil {
		return authors
	}
	return nil
}

// staleParts compares a record with what is asked. It does not look at any source: a clip whose
// source has gone is as good as ever.
func (b *builder) staleParts(t *task) parts {
	built, clip := t.old.Built, t.clip
	whole := func(files ...manifest.File) bool {
		return !slices.ContainsFunc(files, func(f manifest.File) bool { return !t.intact[f.Path] })
	}
	if built == nil || t.old.Inputs != "" && t.old.Inputs != b.inputs(clip) {
		return allParts
	}
	if b.restorer != nil {
		if whole(built.Assets...) && built.Options == b.recorded() {
			return 0
		}
		return allParts
	}
	was, now := built.Options, b.recorded()
	if !sameSpan(built, clip) || !b.sameOffset(built.Source, clip) || was.MaxHeight != now.MaxHeight {
		return allParts
	}

	var stale parts
	if video := built.Video; video != nil && (video.Path != videoName(clip) || !whole(video.File)) ||
		!b.NoClips && (video == nil || was.CRF != now.CRF || was.NoSound != now.NoSound || was.Reencode != now.Reencode) {
		stale |= videoPart
	}
	if was.StillQuality != now.StillQuality || built.Sheet != nil && !whole(*built.Sheet) ||
		!slices.EqualFunc(built.Stills, b.wantedStills(clip, t.old.Length), func(have, want manifest.Still) bool {
			return whole(have.File) && have.Path == want.Path && have.At == want.At &&
				have.Context == want.Context && have.Evidence == want.Evidence && have.Distractor == want.Distractor
		}) {
		stale |= stillsPart
	}
	if words := built.Transcript; words == nil || !whole(words.Files()...) || words.Text != nil && pathOf(words.Alias) != b.aliasName(clip) {
		stale |= transcriptPart
	}
	return stale
}

func pathOf(file *manifest.File) string {
	if file == nil {
		return ""
	}
	return file.Path
}

func sameSpan(built *manifest.Entry, clip *release.Clip) bool {
	return built.Source != nil && built.Source.YouTubeID == clip.YouTubeID &&
		built.Start.Duration() == clip.Start && built.End.Duration() == clip.End
}

// sameOffset reports whether source would get the offset that it has.
func (b *builder) sameOffset(source *manifest.Source, clip *release.Clip) bool {
	is := func(from string, offset time.Duration) bool {
		return source.OffsetFrom == from && source.Offset.Duration() == offset
	}
	given, isGiven := b.offset(clip)
	switch {
	case b.sought(clip) != nil:
		return source.OffsetFrom == offsetFromMatch
	case source.Kind == manifest.FromClip || source.Kind == manifest.FromCut:
		return source.OffsetFrom == ""
	case isGiven:
		return is(offsetFromFlag, given)
	case clip.FromCut:
		trim, known := b.trims.local[clip.YouTubeID]
		return is(offsetFromTrim, trim) || !known && source.OffsetFrom == offsetFromTrim
	}
	return source.OffsetFrom == ""
}

// couldImprove reports whether a whole clip has a changed or a better source, or new captions.
func (b *builder) couldImprove(t *task) bool {
	if b.restorer != nil {
		return false
	}
	source := t.old.Built.Source
	for _, file := range t.files {
		switch {
		case t.old.cameFrom(file):
			return t.old.hasNewCaptions(file.captions(t.clip))
		case rank(file.kind) <= rank(source.Kind) && !slices.Contains(t.old.Tried, file.stamp()):
			return true
		}
	}
	return b.Network != nil && len(t.files) <= len(t.old.Tried) && b.retriesCaptions(t.old)
}

// retriesCaptions reports whether to ask the network again for a transcript that it did not give.
func (b *builder) retriesCaptions(r *record) bool {
	return r.Built.Source.Kind == manifest.FromYouTube && r.Built.Transcript.Text == nil && (r.RetryCaptions || b.Retry)
}

// cameFrom reports whether the clip was built from file, as it is now.
func (r *record) cameFrom(file candidate) bool {
	source := r.Built.Source
	if source.Kind != file.kind || source.Name != file.name {
		return false
	}
	return len(r.Tried) == 0 || r.Tried[len(r.Tried)-1] == file.stamp() // an adopted record has only the name
}

// hasNewCaptions reports whether paths are other caption files than the record's. If they have
// gone, the transcript stays.
func (r *record) hasNewCaptions(paths []string) bool {
	return len(paths) > 0 && stamp(paths...) != r.Captions
}
