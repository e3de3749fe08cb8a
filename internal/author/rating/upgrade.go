package rating

import (
	"cmp"

	"github.com/benchcut/benchcut/internal/author/label"
)

// AssumeFootage gives work that an earlier benchcut stored with no fingerprint the first one that the
// drafts know of its clip, so that footage which is replaced later is noticed. The file stays as it is.
func (f *File) AssumeFootage(drafts *label.Set) {
	for _, clip := range drafts.Clips {
		if work := f.Clips[clip.ID]; work != nil {
			video := &work.Draft.Video
			video.Seen = cmp.Or(video.Seen, drafts.History.FirstFootage[clip.ID], clip.Video.Seen)
		}
	}
}
