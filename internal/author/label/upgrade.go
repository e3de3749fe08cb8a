package label

import (
	"context"
	"crypto/sha256"
	"io/fs"
	"maps"
	"os"
	"slices"
)

// This file handles a release folder that an earlier benchcut wrote with no record of its files.

// unrecordedFiles lists, for a release that came with no record, the files that a release of this
// kind has, and those of them that are as the known clips would give them.
func (s *Set) unrecordedFiles(ctx context.Context, f Folder, files map[string][]byte) (all, same []string, err error) {
	spec := kinds[s.Kind]
	bare, err := spec.encode(ctx, &Set{Header: s.Header}, nil)
	if err != nil {
		return nil, nil, err
	}
	names := slices.Sorted(maps.Keys(bare))
	contents := slices.AppendSeq(slices.Collect(maps.Values(bare)), maps.Values(files))
	if spec.pictures != "" {
		images, _ := fs.Glob(os.DirFS(f.Dir), spec.pictures) // the pattern is valid
		names, contents = append(names, images...), append(contents, s.otherImages(ctx, f)...)
	}
	known := map[[sha256.Size]byte]bool{}
	for _, data := range contents {
		known[sha256.Sum256(data)] = true
	}
	for _, name := range names {
		path := f.path(name)
		if data, err := os.ReadFile(path); err == nil && !releaseFiles.Recorded(path) {
			if all = append(all, path); known[sha256.Sum256(data)] {
				same = append(same, path)
			}
		}
	}
	return all, same, nil
}

// otherImages gives the pictures that the build still has of clips that the set lacks.
func (s *Set) otherImages(ctx context.Context, f Folder) (all [][]byte) {
	if f.Build == nil {
		return nil
	}
	done := map[string]bool{}
	for _, clip := range s.Clips {
		done[clip.ID] = true
	}
	for _, clip := range f.Known {
		if !done[clip.ID] {
			images, _ := Images(ctx, f.Build, clip.ID, clip.Story) // without them, the files count as edited
			all, done[clip.ID] = append(all, images...), true
		}
	}
	return all
}
