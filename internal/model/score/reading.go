package score

import (
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/stat"
)

// A Reading says that a model has read the answers out of some of a run's unparsed replies, and that they count.
type Reading struct {
	Model   string `json:"model"`
	Replies int    `json:"replies"`
	// Without is the headline if those replies stay unparsed.
	Without *stat.Percent `json:"headline_without"`
}

func (r *Reading) String() string {
	text := fmt.Sprintf("The model %s read the answer from %d of the unparsed replies, and no person has checked that.",
		r.Model, r.Replies)
	if r.Without != nil {
		text += fmt.Sprintf(" Without its readings, the headline is %.2f.", *r.Without)
	}
	return text
}

// reader names the model whose readings count. It is empty where there is none.
func (r *Run) reader() string {
	if r.Reading == nil {
		return ""
	}
	return r.Reading.Model
}

// addReadings puts a judge's readings in place of the answers that were not parsed. It reports whether the judge
// was asked about any, even if it could read none.
func (r *Run) addReadings(model string, verdicts map[string]judge.Verdict) (asked bool) {
	for i, replies := range append(slices.Clip(r.Replies), r.withheld) {
		for _, line := range replies {
			if !judge.Reads(line) {
				continue
			}
			verdict, given := verdicts[judge.ReadingDigest(line)]
			answer := verdict.Answer
			if asked = asked || given; !line.Form().Valid(answer) {
				continue
			}
			if r.Reading == nil {
				r.Reading = &Reading{Model: model, Without: metric.Sample(r.Metrics[0], r.Items).Mean()}
			}
			r.Reading.Replies++
			line.Pred, line.ReadBy = answer, model
			if i < len(r.Items) {
				r.Items[i] = itemOf(replies)
			}
		}
	}
	return asked
}
