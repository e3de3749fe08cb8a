package release

// A Task is one kind of question: how it is asked, answered and scored.
type Task struct {
	Name     string // by which a user selects it
	Title    string
	Settings []string // ways to ask it, the default first; at least one
	Answer   Answer
	// Metrics are the figures of the benchmark's own report, the headline first.
	Metrics []Metric
	// Breakdowns are the kinds of Group by which the headline is also given.
	Breakdowns []string
	// ContextStills is how many Context stills the prompts say that they show; 0 if they do not say.
	ContextStills int
	// DistinctOptions says that options are drawn from a set, so that two equal ones are an error
	// and not a mere weakness.
	DistinctOptions bool
}

// Answer is the form of a reply to one item.
type Answer struct {
	Kind AnswerKind `json:"kind"`
	// Min and Max bound a Rating's value, or how many Letters are chosen (Max 0: any number).
	// Where several letters are asked for, a reply's first Max count.
	Min int `json:"min"`
	Max int `json:"max"`
}

// AnswerKind tells choices, ratings and open answers apart.
type AnswerKind string

// The kinds of answer.
const (
	Letters AnswerKind = "letters"
	Rating  AnswerKind = "rating"
	// Open is an answer in the model's own words. Its Exact and F1 compare normalised words with
	// each text of Gold, and the best counts.
	Open AnswerKind = "open"
)

// A Metric is one figure of a report. A Consistency metric that several tasks have under one Key
// is also given across those tasks.
type Metric struct {
	Key    string `json:"key"` // its name in the report
	Credit Credit `json:"credit"`
	Pool   Pool   `json:"pool"`
	By     string `json:"by,omitempty"` // the kind of Group that Pool works on
}

// Credit is how much one reply earns, from 0 to 1.
type Credit string

// The kinds of credit.
const (
	Exact   Credit = "exact"   // 1 where the reply is the gold set
	Overlap Credit = "overlap" // the share of the gold letters that it names
	F1      Credit = "f1"      // twice the shared letters, over the sizes of both sets
)

// Pool is how items' credits become one figure.
type Pool string

// The ways to pool.
const (
	Mean        Pool = "mean"        // over items
	GroupMean   Pool = "group_mean"  // the unweighted mean of the groups' means
	Consistency Pool = "consistency" // the share of complete groups with every item right
)
