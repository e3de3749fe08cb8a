package rating

import (
	"maps"
	"reflect"
	"slices"

	"github.com/benchcut/benchcut/internal/author/label"
)

// Compatible reports whether answers about two drafts of a clip can be merged: they are of the same
// footage, and differ only in labels that were corrected by hand. One may have no labels at all.
func Compatible(a, b label.Clip) bool {
	if reflect.DeepEqual(a, b) { // as nearly all are, and merge compares every two raters'
		return true
	}
	if a.Video.Start != b.Video.Start || a.Video.End != b.Video.End || !a.Video.MatchesFootage(b.Video.Seen) {
		return false
	}
	if IsUndrafted(a) || IsUndrafted(b) {
		return len(a.Story) == len(b.Story)
	}
	// The footage may lie elsewhere on another rater's machine.
	b.Video.Footage, b.Video.Captions, b.Video.Seen = a.Video.Footage, a.Video.Captions, a.Video.Seen
	first, second := label.NewDraft(a), label.NewDraft(b)
	if a.Video != b.Video || !reflect.DeepEqual(a.Story, b.Story) || len(first.Sheet) != len(second.Sheet) {
		return false
	}
	for key, p := range first.Provenance {
		q, found := second.Provenance[key]
		corrected := p.ByHand() || q.ByHand()
		if !found || p.Step != q.Step || !corrected && first.Sheet[key].String() != second.Sheet[key].String() {
			return false
		}
	}
	return true
}

// IsUndrafted reports whether a clip's labels are written from scratch.
func IsUndrafted(clip label.Clip) bool { return clip.Empty() && len(label.NewDraft(clip).Sheet) == 0 }

// HasCorrections reports whether a person has corrected a draft in its file.
func HasCorrections(clip label.Clip) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(label.NewDraft(clip).Provenance)), label.Provenance.ByHand)
}
