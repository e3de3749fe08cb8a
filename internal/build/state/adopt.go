package state

import (
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// adopter returns a function that makes a record from a lock's entry, for a build that was copied without
// its state. The build's copy of its release tells what each clip was made of, where the lock does not.
func (f *Folder) adopter(kind string) func(*manifest.Entry) error {
	var digest string // without one, any release fits
	rel, err := benchmarks.Open(f.path(manifest.ReleaseDir), release.Options{Kind: kind, Unworded: true})
	if err == nil {
		_, _, digest, _ = f.compareRelease(rel)
	} else {
		rel = &release.Release{}
	}
	return func(entry *manifest.Entry) error {
		if entry.Status != manifest.OK {
			return nil
		}
		r := &Record{Built: entry, Length: entry.Length()}
		if entry.Source == nil { // it was restored
			r.Inputs = digest
		} else if clip := rel.FindClip(entry.ID); clip != nil {
			r.Reference = InputsDigest(clip, nil)
		}
		return f.Save(entry.ID, r)
	}
}
