package merge

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/agreement"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// SummaryFile is the name, in a release's folder, of its Summary.
const SummaryFile = "labelling.json"

// A Summary says how a release's labels were made. It holds no rater's name.
type Summary struct {
	Pipeline     label.Kind `json:"pipeline"`
	Rule         Rule       `json:"rule"`
	Models       []string   `json:"models,omitempty"` // that wrote or reviewed drafts
	Raters       int        `json:"raters"`
	Adjudicators int        `json:"adjudicators"`

	Clips         int `json:"clips"`
	ClipsRejected int `json:"clips_rejected"`
	// ClipsEmpty counts those that are neither rejected nor in dispute, and have no label left to release.
	ClipsEmpty int `json:"clips_empty,omitempty"`
	// Labels counts the release's scores, questions or behaviours by their status.
	Labels      map[label.Status]int `json:"labels"`
	Adjudicated int                  `json:"labels_adjudicated"`
	Disputed    int                  `json:"labels_in_dispute"` // and so left out

	// Drafts says what became of the drafts that people saw and checked. It is nil if they checked none.
	Drafts *Drafts `json:"drafts,omitempty"`
	// Agreement is between raters, by dimension and last overall, with Fleiss's kappa and the alpha
	// that Alpha names. It is empty where no label has two raters.
	Agreement []agreement.Figures `json:"agreement,omitempty"`
	Alpha     string              `json:"alpha_kind,omitempty"` // "ordinal" or "nominal"
	// Blind and Assisted compare each rating with its draft, where that was hidden and where it was
	// shown. Their kappa is Cohen's. Either is nil if there is no such rating.
	Blind    *agreement.Figures `json:"agreement_with_draft_blind,omitempty"`
	Assisted *agreement.Figures `json:"agreement_with_draft_assisted,omitempty"`
}

// Drafts counts drafted labels by their value: a score whose evidence alone changed is not Changed.
type Drafts struct {
	Checked  int `json:"checked"`
	Changed  int `json:"changed"`
	Rejected int `json:"rejected"`
	// ChangedShare is the percentage of Checked that is Changed.
	ChangedShare float64 `json:"changed_pct"`
}

// ReadSummary reads the summary in a release's folder. It is nil if merge did not write that release.
func ReadSummary(dir string) (s *Summary, err error) {
	if file := records.In(dir, SummaryFile); file.Exists() {
		if err := file.Decode(&s); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// String gives the summary for a person, in several lines.
func (s *Summary) String() string {
	total, parts := 0, []string{}
	for _, status := range []label.Status{label.Confirmed, label.Changed, label.Written, label.ModelLabelled} {
		if n := s.Labels[status]; n > 0 {
			total, parts = total+n, append(parts, fmt.Sprint(n, " ", status))
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s in %s", plural.Count(total, string(s.Pipeline.Asked())), plural.Count(s.Clips, "clip"))
	if total > 0 {
		fmt.Fprintf(&text, ": %s", strings.Join(parts, ", "))
	}
	text.WriteString("\n")
	if s.Raters > 0 {
		fmt.Fprintf(&text, "%s, by %s: %s rejected, %s adjudicated, %d in dispute\n", plural.Count(s.Raters, "rater"),
			s.Rule, plural.Count(s.ClipsRejected, "clip"), plural.Count(s.Adjudicated, "label"), s.Disputed)
	}
	if s.ClipsEmpty > 0 {
		fmt.Fprintf(&text, "%s left out with no label\n", plural.Count(s.ClipsEmpty, "clip"))
	}
	if d := s.Drafts; d != nil {
		checked := plural.Count(d.Checked, "draft") + " that people checked"
		if s.Disputed > 0 {
			checked += ", apart from those in dispute"
		}
		fmt.Fprintf(&text, "Of %s, they changed %d (%.1f%%) and rejected %d\n", checked, d.Changed, d.ChangedShare, d.Rejected)
	}
	for _, f := range []*agreement.Figures{s.Assisted, s.Blind} {
		if f != nil {
			fmt.Fprintf(&text, "Agreement with the draft, %s: %s%% of %s, Cohen's kappa %s\n",
				f.Dimension, agreement.Decimal(f.Exact, 2), plural.Count(f.Compared, "rating"),
				agreement.Decimal(f.Kappa, 4))
		}
	}
	if len(s.Agreement) > 0 {
		text.WriteString("\n")
		_ = agreement.PrintFigures(&text, s.Agreement, s.Alpha, "Fleiss") // a Builder never fails
	}
	return text.String()
}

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
