package annotate

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/merge"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/review/player"
)

// An adjudicator settles what the raters' votes do not.
type adjudicator struct {
	*store
	build    *manifest.Build
	outcomes map[string]*merge.Outcome
}

// Adjudicate opens a session on the clips in which the rule leaves a dispute between the raters'
// files. Adjudications among those files are passed over.
func Adjudicate(p Person, ratings []string, rule merge.Rule) (*Session, error) {
	if err := errors.Join(p.check(), rule.Check()); err != nil {
		return nil, err
	}
	in, err := merge.Read(ratings)
	if err != nil {
		return nil, err
	}
	in.Adjudicators = nil
	a := &adjudicator{build: p.Build, outcomes: map[string]*merge.Outcome{}}
	drafts := map[string]label.Clip{}
	for _, id := range in.Clips() {
		if outcome := in.Decide(id, rule); len(outcome.Disputed) > 0 {
			a.outcomes[id], drafts[id] = outcome, outcome.Draft.Clip
		}
	}
	if len(drafts) == 0 {
		return nil, errors.New("nothing is in dispute between these files; 'benchcut merge' makes the release")
	}
	ids, notes, err := built(p.Build, slices.Sorted(maps.Keys(drafts)), drafts)
	if err != nil {
		return nil, err
	}
	if a.store, err = openStore(p.Out, rating.Header{Rater: p.Name, Adjudicates: true, Labels: in.Header}); err != nil {
		return nil, err
	}
	s := p.session("adjudicate", in.Header, a)
	s.Notes = notes
	return s.start(ids, a.Latest), nil
}

// offeredToSettle is the decided labels, and the disputed ones with no side's value chosen.
func offeredToSettle(o *merge.Outcome) rating.Sheet {
	sheet := o.Sheet.With(nil)
	for _, key := range o.Disputed {
		if key.Kind() != rating.OfScore && key != rating.WholeClip {
			sheet[key] = o.Example(key).Unticked()
		}
	}
	return sheet
}

func (a *adjudicator) show(_ context.Context, view *View) error {
	o := a.outcomes[view.ID]
	view.Media, view.Story = player.Load(a.build, a.build.Lock.Clip(view.ID)), o.Draft.Clip.Story
	view.Offered, view.Disputed, view.Votes = offeredToSettle(o), o.Disputed, maps.Clone(o.Votes)
	view.Order = o.Draft.Keys(view.Offered)
	for key, drafted := range o.Draft.Sheet {
		view.Votes[key] = append(slices.Clone(o.Votes[key]), merge.Vote{Rater: "draft", Answer: drafted})
	}
	return nil
}

func (a *adjudicator) answers(id string) (rating.Sheet, map[rating.Key]string, bool) {
	work, o := a.Clips[id], a.outcomes[id]
	if work == nil {
		return nil, map[rating.Key]string{}, false
	}
	base := offeredToSettle(o)
	faults := a.faults(work, base)
	return work.Answers, faults, isFinished(o.Disputed, base, work.Answers, faults)
}

func (a *adjudicator) save(_ context.Context, id string, changes map[rating.Key]*rating.Answer) error {
	return a.change(a.outcomes[id].Draft.Clip, false, changes)
}
