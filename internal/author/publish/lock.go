package publish

import (
	"io"
	"slices"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// writeLock keeps the build's entries of the release's clips. The build may be the one that the
// labels were made on, whose release was a clip list with more clips.
func (p *publication) writeLock() error {
	header := manifest.Header{Format: manifest.Format, Benchmark: p.release.Kind, Revisions: p.Build.Lock.Revisions}
	var lacking []string
	for _, clip := range p.release.Clips {
		if p.built[clip.ID] == nil {
			lacking = append(lacking, clip.ID)
		}
	}
	if len(lacking) > 0 {
		p.note("The build lacks %s, which users cannot verify: %s.",
			plural.Count(len(lacking), "clip"), listOf(lacking))
	}
	return p.write(manifest.LockName, func(w io.Writer) error {
		return manifest.Encode(w, header, func(write func(*manifest.Entry) error) error {
			for _, clip := range p.release.Clips {
				if entry := p.Build.Lock.Clip(clip.ID); entry != nil {
					if err := write(p.publicEntry(*entry, clip)); err != nil {
						return err
					}
				}
			}
			return nil
		})
	})
}

// publicEntry keeps of an entry what users verify by. The build's own labels and captions are
// left out: they may be withheld, or from an earlier version of the release.
func (p *publication) publicEntry(built manifest.Entry, clip release.Clip) *manifest.Entry {
	entry := &manifest.Entry{
		ID: built.ID, Status: built.Status, Start: built.Start, End: built.End, Clamped: built.Clamped,
		Labels: clip.Labels, Captions: clip.Captions, Options: built.Options,
		InPlace: built.InPlace, Video: built.Video, Audio: built.Audio, Stills: built.Stills, Sheet: built.Sheet,
		Transcript: built.Transcript, Assets: built.Assets, Fingerprint: built.Fingerprint,
	}
	if built.Status != manifest.OK { // its own words may name the author's files
		entry.Reason, entry.Next = "the authors' build lacks it", "ask the authors"
	}
	if s := built.Source; s != nil {
		entry.Source = &manifest.Source{
			Kind: s.Kind, YouTubeID: s.YouTubeID, Stream: s.Stream, Offset: s.Offset, OffsetFrom: s.OffsetFrom,
		}
	}
	if slices.ContainsFunc(clip.Splits, p.withholds) {
		entry.Stills = slices.DeleteFunc(slices.Clone(entry.Stills), func(s manifest.Still) bool {
			return s.Evidence || s.Distractor
		})
	} else {
		entry.Warnings = built.Warnings
	}
	return entry
}
