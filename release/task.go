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

	// Inputs are what a model is shown of a clip unless the user chooses otherwise.
	Inputs Inputs
	// Split is the one that is asked and scored unless the user chooses another. Empty means all.
	Split string
	// Wording says whose words the prompts are, where the benchmark says so.
	Wording string
	// Optional says that the task is asked only where the user names it, unless all its release's tasks are.
	Optional bool
}

// AnswerOf is the form of the answer to one of the task's items.
func (t Task) AnswerOf(item Item) Answer {
	if item.Answer != nil {
		return *item.Answer
	}
	return t.Answer
}

// Inputs are a benchmark's own choice of frames and sound. The zero value shows a build's context stills.
type Inputs struct {
	Frames     int      `json:"frames,omitempty"`
	FPS        float64  `json:"fps,omitempty"`
	MaxFrames  int      `json:"max_frames,omitempty"` // with FPS
	Sampling   Sampling `json:"sampling,omitempty"`
	Audio      bool     `json:"audio,omitempty"`
	Timestamps bool     `json:"timestamps,omitempty"`
}

// Sampling is where in a clip a number of evenly spaced frames lie.
type Sampling string

// The ways to sample N frames.
const (
	Inner   Sampling = "inner"   // at i/(N+1) of the clip, which is the default
	Ends    Sampling = "ends"    // from the first frame to the last
	Centres Sampling = "centres" // at the middles of N equal parts
	// Keyframes moves the frames of a benchmark's own rule to keyframes nearby. Only a user chooses it.
	Keyframes Sampling = "keyframes"
)

// Answer is the form of a reply to one item.
type Answer struct {
	Kind AnswerKind `json:"kind"`
	// Min and Max bound a Rating's value, or how many Letters or spans are given (Max 0: any number).
	// Where several letters are asked for, a reply's first Max count.
	Min int `json:"min"`
	Max int `json:"max"`
}

// AnswerKind is an answer type. Item.Gold says how an answer of each is written.
type AnswerKind string

// The kinds of answer.
const (
	Letters AnswerKind = "letters"
	Rating  AnswerKind = "rating"
	// Open is an answer in the model's own words. Its Exact and F1 compare normalised words with
	// each text of Gold, and the best counts.
	Open    AnswerKind = "open"
	YesNo   AnswerKind = "yes_no"
	Number  AnswerKind = "number"
	Caption AnswerKind = "caption"
	// Spans is one span of the clip where Max is 1, and else several, the best first.
	Spans AnswerKind = "spans"
	// Grounded is one option, and up to Max spans that support it.
	Grounded AnswerKind = "grounded"
	// Mixed is the kind of a task whose items each have an Answer of their own.
	Mixed AnswerKind = "mixed"
)
