package merge

import (
	"fmt"
	"os"
	"slices"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/manifest"
)

// A version is a clip's draft as one file has it.
type version struct {
	label.Clip
	path     string
	ofDrafts bool // that is a drafts file
	ofRater  bool
}

// chooseDrafts settles which draft of each clip is merged, where the drafts changed while people worked.
// Files that agree on no clip are of different rounds, and are refused.
func (in *Input) chooseDrafts(versions map[string][]version) error {
	for id, all := range versions {
		in.drafts[id] = bestOf(all, in.build).Clip
		in.drafted[id] = slices.ContainsFunc(all, func(v version) bool {
			return v.ofDrafts && rating.Compatible(in.drafts[id], v.Clip)
		})
	}
	var conflict error
	for _, id := range in.Clips() {
		all := versions[id]
		other := slices.IndexFunc(all, func(v version) bool { return !rating.Compatible(in.drafts[id], v.Clip) })
		if other < 0 {
			return nil
		}
		conflict = fmt.Errorf("%s and %s have different drafts, spans or footage of clip %s, and no clip has the "+
			"same in all files; give only files that come from one draft",
			bestOf(all, in.build).path, all[other].path, records.Quote(id))
	}
	return conflict
}

// bestOf is, of the versions on the build's footage, the one that most raters answered. Among equals
// it is the one most likely to be the latest.
func bestOf(versions []version, build *manifest.Build) (best version) {
	var bestRank []int
	for _, v := range versions {
		raters := 0
		for _, other := range versions {
			raters += oneIf(other.ofRater && rating.Compatible(v.Clip, other.Clip))
		}
		_, missing := os.Stat(v.Video.Footage) // a rater may have worked on another machine
		rank := []int{
			oneIf(!v.IsReplacedIn(build)), oneIf(!rating.IsUndrafted(v.Clip)), raters,
			oneIf(rating.HasCorrections(v.Clip)), oneIf(v.ofDrafts), oneIf(missing == nil),
		}
		if slices.Compare(rank, bestRank) > 0 {
			best, bestRank = v, rank
		}
	}
	return best
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// workOnDraft gives a person's work on the clip if it is about the draft that is merged. Of other work
// only a rejection of the whole clip counts, since that may be for lack of consent.
func (o *Outcome) workOnDraft(person string, work *rating.Work) *rating.Work {
	switch {
	case !work.HasAnswers():
		return nil
	case rating.Compatible(o.Draft.Clip, work.Draft):
		return work
	case work.Answers[label.WholeClip].Rejected:
		rejection := *work
		rejection.Answers = label.Sheet{label.WholeClip: work.Answers[label.WholeClip]}
		return &rejection
	}
	o.onOtherDrafts = append(o.onOtherDrafts, Omission{
		Clip: o.Draft.Clip.ID, what: person + "'s answers", Labels: label.NewDraft(work.Draft).Keys(work.Answers),
		Why: person + " rated a different draft, span or footage from the one that is merged",
	})
	return nil
}
