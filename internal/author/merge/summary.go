package merge

import (
	"fmt"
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
		fmt.Fprintf(&text, "Of %s that people checked, they changed %d (%.1f%%) and rejected %d\n",
			plural.Count(d.Checked, "draft"), d.Changed, d.ChangedShare, d.Rejected)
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
