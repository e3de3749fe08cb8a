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
	"github.com/benchcut/benchcut/internal/web/player"
)

// An adjudicator settles what the raters' votes do not.
type adjudicator struct {
	*rating.Writer
	build    *manifest.Build
	outcomes map[string]*merge.Outcome
}

// Adjudicate opens a session on the clips in which the rule leaves a dispute between the raters'
// files, and those on which the person has ruled. Adjudications among those files are ignored.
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
	// The file is only read here, so that none is started where there is nothing to settle.
	ruled := map[string]*rating.Work{}
	if file, err := rating.Read(p.Out); err == nil && file.Adjudicates { // rating.Open tells what is wrong with it
		ruled = file.Clips
	}
	drafts := map[string]label.Clip{}
	for _, id := range in.Clips() {
		if outcome := in.Decide(id, rule); len(outcome.Disputed) > 0 || ruled[id].HasAnswers() {
			a.outcomes[id], drafts[id] = outcome, outcome.Draft.Clip
		}
	}
	if len(drafts) == 0 {
		return nil, errors.New("nothing is in dispute between these files; 'benchcut merge' makes the release")
	}
	ids, notes, err := builtClips(p.Build, slices.Sorted(maps.Keys(drafts)), drafts)
	if err != nil {
		return nil, err
	}
	header := rating.Header{Rater: p.Name, Adjudicates: true, Labels: in.Header}
	if a.Writer, err = rating.Open(p.Out, header); err != nil {
		return nil, err
	}
	restarted := a.Restart(ids, func(draft label.Clip) bool { return rating.Compatible(drafts[draft.ID], draft) })
	s := p.open("adjudicate", in.Header, a, ids)
	s.Notes, s.latest = slices.Concat(notes, restarted), a.Latest
	return s, nil
}

// offeredToAdjudicator is the decided labels, and the disputed ones with no side's value chosen.
func offeredToAdjudicator(o *merge.Outcome) label.Sheet {
	sheet := o.Sheet.With(nil)
	for _, key := range o.Disputed {
		if key.Type() != label.OfScore && key != label.WholeClip {
			sheet[key] = o.Example(key).Unanswered(key)
		}
	}
	return sheet
}

func (a *adjudicator) show(_ context.Context, view *View) error {
	o := a.outcomes[view.ID]
	view.Media, view.Story = player.Load(a.build, a.build.Lock.Clip(view.ID)), o.Draft.Clip.Story
	// The page takes a clip with no list of disputes for a rater's, in which every label is open.
	view.Offered, view.Disputed = offeredToAdjudicator(o), append([]label.Key{}, o.Disputed...)
	view.Order, view.Votes = o.Draft.Keys(view.Offered), map[label.Key][]merge.Vote{}
	for key := range o.Votes {
		view.Votes[key] = o.AllAnswers(key)
	}
	for key, drafted := range o.Draft.Sheet {
		view.Votes[key] = append(o.AllAnswers(key), merge.Vote{Rater: "draft", Answer: drafted})
	}
	if work := a.Clips[view.ID]; work != nil {
		for key, ruling := range work.Answers {
			if o.IsSuperseded(work, key) {
				view.Votes[key] = append(view.Votes[key], merge.Vote{Rater: "your earlier ruling", Answer: ruling})
			}
		}
	}
	return nil
}

func (a *adjudicator) basis(_ context.Context, id string) (string, any, error) {
	o := a.outcomes[id]
	return id, []any{shownOf(o.Draft.Clip), o.Sheet, o.Disputed}, nil
}

// answers leaves out the superseded rulings, so that the page shows what merge would release.
func (a *adjudicator) answers(id string) (label.Sheet, map[label.Key]string, bool) {
	work, o := a.Clips[id], a.outcomes[id]
	if work == nil {
		return nil, map[label.Key]string{}, false
	}
	current := work.Answers.With(nil)
	maps.DeleteFunc(current, func(key label.Key, _ label.Answer) bool { return o.IsSuperseded(work, key) })
	faults, finished := checkAnswers(a.Labels, work.Draft, o.Disputed, offeredToAdjudicator(o), current)
	return current, faults, finished
}

func (a *adjudicator) save(_ context.Context, id string, changes map[label.Key]*label.Answer) error {
	o, verdicts := a.outcomes[id], map[label.Key]string{}
	current, _, _ := a.answers(id)
	if err := checkNeeds(offeredToAdjudicator(o), current, changes); err != nil {
		return err
	}
	for key := range changes {
		verdicts[key] = o.Verdict(key)
	}
	return a.Save(rating.Change{Clip: id, Draft: &o.Draft.Clip, Answers: changes, Verdicts: verdicts})
}
