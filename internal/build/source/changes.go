package source

import (
	"slices"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// SourceChanged reports whether a built clip's local files hold something new: a changed or a better
// source, or other captions. local says that they have the source that it was built from.
func (f *Finder) SourceChanged(clip *release.Clip, files []Candidate, old *state.Record) (changed, local bool) {
	for _, file := range files {
		switch {
		case file.isSourceOf(old):
			return f.captionStamp(file, clip) != old.Captions, true
		case rank(file.kind) <= rank(old.Built.Source.Kind) && !slices.Contains(old.Tried, file.Stamp()):
			return true, false
		}
	}
	return false, false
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
		return file.kind == old.Built.Source.Kind && !slices.Contains(old.Tried, file.Stamp())
	})
}

// CaptionsChanged reports whether the captions beside a clip's local source are known to have
// appeared, changed or gone.
func (f *Finder) CaptionsChanged(clip *release.Clip, files []Candidate, old *state.Record) bool {
	file, isThere := BuiltFrom(files, old)
	isAdopted := old.Captions == "" && old.Built.Transcript != nil && old.Built.Transcript.Text != nil &&
		old.Built.Transcript.Model == "" // it has captions' words, and no stamp to compare
	return isThere && !isAdopted && old.LastTried() != "" && f.captionStamp(file, clip) != old.Captions
}

func (f *Finder) captionStamp(file Candidate, clip *release.Clip) string {
	files, _ := f.captionFiles(file, clip)
	return stampOf(files)
}

// rank orders the kinds of source, the preferred first.
func rank(kind string) int {
	return slices.Index([]string{
		manifest.FromClip, manifest.FromExcerpt, manifest.FromUpload, manifest.FromYouTube, manifest.FromURL,
	}, kind)
}
