package merge

import (
	"maps"
	"math"
	"slices"

	"github.com/benchcut/benchcut/internal/author/agreement"
	"github.com/benchcut/benchcut/internal/author/label"
)

// A tally gathers a Summary, clip by clip.
type tally struct {
	Summary
	header          label.Header
	drafts          Drafts
	models          map[string]bool
	items           map[string][]agreement.Item // by dimension
	blind, assisted []agreement.Item
}

func newTally(in *Input, rule Rule) *tally {
	return &tally{
		Summary: Summary{
			Pipeline: in.Header.Kind, Rule: rule, Raters: len(in.Raters), Adjudicators: len(in.Adjudicators),
			Labels: map[label.Status]int{},
		},
		header: in.Header, models: map[string]bool{}, items: map[string][]agreement.Item{},
	}
}

// addRatings measures the raters' answers about a clip, whatever an adjudicator made of them.
func (t *tally) addRatings(o *Outcome) {
	for _, key := range slices.Sorted(maps.Keys(o.Votes)) {
		if key.Type() == t.Pipeline.Asked() && !o.byRaters[label.WholeClip].Rejected {
			t.addVotes(o, key)
		}
	}
}

// addReleased counts a clip's labels in the release.
func (t *tally) addReleased(released map[label.Key]label.Provenance) {
	for key, p := range released {
		if key.Type() == t.Pipeline.Asked() {
			t.Labels[p.Status]++
		}
		for _, step := range append([]label.Step{p.Step}, p.Reviews...) {
			t.models[step.Model] = true
		}
	}
}

// addDrafts counts what became of the drafts of a clip that people kept. sheet has what is released.
func (t *tally) addDrafts(o *Outcome, sheet label.Sheet) {
	rejected := func(key label.Key) bool { return sheet[key].Rejected }
	for key, drafted := range o.Draft.Sheet {
		if o.keptUncorrected(key) {
			drafted = o.uncorrected[key]
		} else if o.Draft.Provenance[key].ByHand() {
			continue
		}
		if key.Type() != t.Pipeline.Asked() || !o.draftWasChecked(key) {
			continue
		}
		switch {
		case rejected(key) || !sheet.Keeps(key) && slices.ContainsFunc(o.Draft.Sheet.Needs(key), rejected):
			t.drafts.Rejected++
		case !sheet.Keeps(key) || len(o.answers(key)) == 0:
			continue
		case sheet[key].Value(key) != drafted.Value(key):
			t.drafts.Changed++
		}
		t.drafts.Checked++
	}
}

func (t *tally) addVotes(o *Outcome, key label.Key) {
	var fromDraft []label.Measurement // none where a person corrected the model's draft before any rating
	if drafted, found := o.Draft.Sheet[key]; found && !o.Draft.Provenance[key].ByHand() {
		fromDraft = drafted.Measurements(key)
	}
	var items []agreement.Item
	var dimensions []string
	for _, vote := range o.Votes[key] {
		for i, m := range vote.Answer.Measurements(key) {
			if i == len(items) {
				items, dimensions = append(items, nil), append(dimensions, m.Dimension)
			}
			items[i] = append(items[i], m.Value)
			switch {
			case fromDraft == nil:
			case vote.Blind:
				t.blind = append(t.blind, agreement.Item{fromDraft[i].Value, m.Value})
			default:
				t.assisted = append(t.assisted, agreement.Item{fromDraft[i].Value, m.Value})
			}
		}
	}
	for i, dimension := range dimensions {
		t.items[dimension] = append(t.items[dimension], items[i])
	}
}

func (t *tally) finish() *Summary {
	s := &t.Summary
	delete(t.models, "")
	s.Models = slices.Sorted(maps.Keys(t.models))
	if d := &t.drafts; d.Checked > 0 {
		d.ChangedShare = math.Round(1e4*float64(d.Changed)/float64(d.Checked)) / 100
		s.Drafts = d
	}
	if len(t.blind) > 0 {
		s.Blind = new(agreement.Paired("blind", t.blind))
	}
	if len(t.assisted) > 0 {
		s.Assisted = new(agreement.Paired("assisted", t.assisted))
	}

	dimensions, measure, alpha := slices.Sorted(maps.Keys(t.items)), agreement.Nominal, "nominal"
	if t.Pipeline.HasRubric() {
		dimensions, measure, alpha = t.header.Rubric.Keys(), agreement.Ordinal, "ordinal"
	}
	var figures []agreement.Figures
	var all []agreement.Item
	for _, dimension := range dimensions {
		figures, all = append(figures, measure(dimension, t.items[dimension])), append(all, t.items[dimension]...)
	}
	if overall := measure("overall", all); overall.Compared > 0 {
		figures = append(figures, overall)
		s.Agreement, s.Alpha = figures, alpha
	}
	return s
}
