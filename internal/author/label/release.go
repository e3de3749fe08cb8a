package label

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/validate"
)

// Release writes the labels over the folder's earlier release, in the format of the benchmark that
// their Kind comes from, and without the clips that are Empty. With no other clip, only the summary
// is left. It changes nothing if the release is invalid, or if it would replace or remove a file that
// someone else wrote or that has been edited. The notes are for the author.
func (s *Set) Release(ctx context.Context, f Folder) (notes []string, err error) {
	dir, err := filepath.Abs(f.Dir)
	if err != nil {
		return nil, err
	}
	set := &Set{Header: s.Header}
	if set.Rubric != nil {
		set.Name = cmp.Or(set.Name, set.Rubric.Name)
	}
	set.Name = cmp.Or(set.Name, filepath.Base(dir))
	for _, clip := range s.Clips {
		if err := clip.Check(set.Header); err != nil {
			return nil, fmt.Errorf("clip %s: %w", records.Quote(clip.ID), err)
		}
		if !clip.Empty() {
			set.Clips = append(set.Clips, clip)
		}
	}
	if len(set.Clips) == 0 {
		return set.replace(ctx, f, nil)
	}
	if err := set.checkPictures(f.Build); err != nil {
		return nil, err
	}
	files, err := kinds[set.Kind].encode(ctx, set, f.Build)
	if err != nil {
		return nil, err
	}
	set.addSeen(files)
	if err := set.validate(files); err != nil {
		return nil, err
	}
	return set.replace(ctx, f, files)
}

// validate reads the files back as any command will, and checks that they name the clips that were labelled.
func (s *Set) validate(files map[string][]byte) error {
	dir, err := os.MkdirTemp("", "benchcut-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for name, data := range files {
		if filepath.Ext(name) == ".jpg" {
			continue // only a build reads them
		}
		if err := atomicfile.WriteBytes(filepath.Join(dir, filepath.FromSlash(name)), data); err != nil {
			return err
		}
	}
	rel, err := benchmarks.Open(dir, release.Options{})
	if err != nil {
		return err
	}
	for _, f := range validate.Release(rel).Findings {
		if f.Severity == release.Error {
			return fmt.Errorf("nothing was written, since the release would not be valid: %s", f)
		}
	}
	fromCut := map[string]bool{}
	for _, clip := range rel.Clips {
		fromCut[clip.ID] = clip.FromExcerpt
	}
	for _, clip := range s.Clips {
		if !s.Kind.HasStory() && clip.Video.FromCut != fromCut[clip.ID] {
			return fmt.Errorf("the times of clip %s count from the start of a dataset's excerpt, which this release "+
				"format cannot express; list the clip with times in the whole upload, and label that build",
				records.Quote(clip.ID))
		}
	}
	return nil
}
