package release

import (
	"strconv"
	"strings"
)

// A Metric is one figure of a report. A Consistency metric that several tasks have under one Key
// is also given across those tasks.
type Metric struct {
	Key    string `json:"key"` // its name in the report
	Credit Credit `json:"credit"`
	Pool   Pool   `json:"pool"`
	By     string `json:"by,omitempty"` // the kind of Group that Pool works on
	// Within makes a GroupMean nested. It is the kind of Group whose members' means are averaged first.
	Within string `json:"within,omitempty"`
	// AtLeast makes the credit the share of these thresholds that it reaches. For AveragePrecision,
	// they are the overlaps at which a span counts as found.
	AtLeast Thresholds `json:"at_least,omitempty"`
	// NeedsChoice gives a Grounded answer credit only if its option is right too.
	NeedsChoice bool `json:"needs_choice,omitempty"`
	// Scale is the lowest and the highest score of a JudgeScore.
	Scale [2]int `json:"scale,omitzero"`
}

// Thresholds are decimals with commas between them. As one text, they leave a Metric comparable.
type Thresholds string

// Values are the thresholds as numbers. It is false if one is not a number from 0 to 1.
func (t Thresholds) Values() (values []float64, ok bool) {
	for text := range strings.FieldsFuncSeq(string(t), func(r rune) bool { return r == ',' }) {
		value, err := strconv.ParseFloat(text, 64)
		if inRange := value >= 0 && value <= 1; err != nil || !inRange {
			return nil, false
		}
		values = append(values, value)
	}
	return values, true
}

// Credit is how much one reply earns, from 0 to 1.
type Credit string

// The kinds of credit. One that is for another answer type than an item's gives that item Exact, so that
// one metric serves a Mixed task.
const (
	Exact   Credit = "exact"   // 1 where the reply is the gold set
	Overlap Credit = "overlap" // the share of the gold letters that it names
	F1      Credit = "f1"      // twice the shared letters, over the sizes of both sets

	// RelativeAccuracy is the share of ten tolerances, from 50% to 5%, that a number is within.
	RelativeAccuracy Credit = "relative_accuracy"
	Rounded          Credit = "rounded" // 1 where a number is the gold to two decimals

	IoU              Credit = "iou"     // of the first span, with the gold span that gives the most
	IoP              Credit = "iop"     // the same, of the overlap over the answer's own length
	SetIoU           Credit = "set_iou" // of all the spans together, with all the gold spans
	AveragePrecision Credit = "average_precision"

	// BLEU4 and CIDErD are figures of all the captions together, and can be pooled only by Mean.
	BLEU4  Credit = "bleu_4"
	CIDErD Credit = "cider_d"
	RougeL Credit = "rouge_l"

	// Judge and JudgeScore are a model's verdict and its score, by an item's Rubric.
	Judge      Credit = "judge"
	JudgeScore Credit = "judge_score"
)

// Pool is how items' credits become one figure.
type Pool string

// The ways to pool.
const (
	Mean        Pool = "mean"        // over items
	GroupMean   Pool = "group_mean"  // the unweighted mean of the groups' means
	Consistency Pool = "consistency" // the share of complete groups with every item right
)
