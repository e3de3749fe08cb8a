package build

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// OwnStories are those of a release whose images are its author's. Other datasets' stories are not read
// again to find changes, which can take minutes.
type OwnStories struct {
	restorer release.Restorer // nil for any other release
	media    []string
}

// OwnStoriesOf looks for images in the release, and then in the media folders.
func OwnStoriesOf(rel *release.Release, media []string) OwnStories {
	if owner, ok := rel.Benchmark.(release.ImageOwner); !ok || len(owner.OwnImages()) == 0 {
		return OwnStories{}
	}
	restorer, _ := rel.Benchmark.(release.Restorer)
	return OwnStories{restorer, media}
}

// Changed reports whether a built story would now get other files, or fail. One whose image has only
// gone is not changed.
func (s OwnStories) Changed(clip *release.Clip, built *manifest.Entry) bool {
	if s.restorer == nil || len(built.Assets) == 0 {
		return false
	}
	assets, err := s.restorer.Restore(*clip, s.media)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return slices.ContainsFunc(assets, func(asset release.Asset) bool {
		sum := fmt.Sprintf("%x", sha256.Sum256(asset.Data))
		return asset.Video == "" && !slices.ContainsFunc(built.Assets, func(file manifest.File) bool {
			return path.Base(file.Path) == asset.Name && file.SHA256 == sum
		})
	})
}
