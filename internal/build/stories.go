package build

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

func hasOwnImages(rel *release.Release) bool {
	owner, ok := rel.Benchmark.(release.ImageOwner)
	return ok && len(owner.OwnImages()) > 0
}

// imagesChanged reports whether a built story's own images are now others. One that has only gone is
// not changed. Other datasets are not read again, which can take minutes.
func (b *builder) imagesChanged(t *task) bool {
	if !b.ownImages {
		return false
	}
	assets, _ := b.restorer.Restore(*t.Clip, b.Media)
	return slices.ContainsFunc(assets, func(asset release.Asset) bool {
		sum := fmt.Sprintf("%x", sha256.Sum256(asset.Data))
		return asset.Video == "" && !slices.ContainsFunc(t.Old.Built.Assets, func(file manifest.File) bool {
			return path.Base(file.Path) == asset.Name && file.SHA256 == sum
		})
	})
}
