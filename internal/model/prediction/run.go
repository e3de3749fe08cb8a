package prediction

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/release"
)

// A Run is what all lines of one task, one model and one set of conditions share. Identity says which of its
// fields distinguish it from another run. Older lines lack some fields; see legacy.go.
type Run struct {
	Benchmark string `json:"benchmark"`
	Title     string `json:"title,omitempty"` // the release's
	Task      Task   `json:"task"`
	Conditions
	Model    string                     `json:"model,omitempty"`
	Sampling map[string]json.RawMessage `json:"sampling,omitempty"` // without credentials

	// Stills is the number of the build's context stills that a request shows, or 0 if it shows none.
	Stills int `json:"stills,omitempty"`
	// Wording is a digest of the text of all the task's prompts.
	Wording string `json:"wording,omitempty"`
	// WordedBy says whose words the prompts are. PromptProgram is the user's own, where there is one.
	WordedBy      string `json:"worded_by,omitempty"`
	PromptProgram string `json:"prompt_program,omitempty"`
	// Inputs are what the benchmark showed by default when the requests were made.
	Inputs   release.Inputs `json:"inputs,omitzero"`
	Endpoint string         `json:"endpoint,omitempty"` // the base URL; a batch has none

	// Imported says that another program sent the requests.
	Imported bool `json:"imported,omitempty"`
	// NeedTranscript says that the items without a transcript were left out.
	NeedTranscript bool `json:"need_transcript,omitempty"`
	// Gold is a digest of the questions, answers, groups and metrics that the line was graded by.
	Gold string `json:"gold,omitempty"`

	// Lock is the start of the SHA-256 of the last lock that was known to give the line's request.
	// Version is that of the benchcut that asked. Both may change within a run.
	Lock    string `json:"lock,omitempty"`
	Version string `json:"version,omitempty"`
	// Coverage is nil for another tool's predictions, which do not say what they left out.
	Coverage *Coverage `json:"coverage,omitempty"`

	hadSecret bool // the stored line has a credential, which Sampling leaves out
}

// Shown gives the run's options as they took effect, over the benchmark's defaults.
func (r *Run) Shown() config.RequestOptions { return r.Over(r.Inputs) }

// WordingSource says whose words the prompts are. It is empty where the run does not record that.
func (r *Run) WordingSource() string {
	if r.Prompt != "" {
		return "the user's own, from the prompt file with the digest " + r.Prompt
	}
	return r.WordedBy
}

// FromOtherTool reports whether another tool wrote the run's lines, such as a benchmark's own toolkit.
func (r *Run) FromOtherTool() bool { return r.Coverage == nil }

// Task is how a release.Task is answered and scored.
type Task struct {
	Name       string           `json:"name"`
	Title      string           `json:"title"`
	Answer     release.Answer   `json:"answer"`
	Metrics    []release.Metric `json:"metrics"`
	Breakdowns []string         `json:"breakdowns,omitempty"`
	// DefaultSetting is the setting that the task's others are compared with, if it is known.
	DefaultSetting string `json:"default_setting,omitempty"`
}

// TaskOf keeps what scoring needs of a task.
func TaskOf(t release.Task) Task {
	task := Task{Name: t.Name, Title: t.Title, Answer: t.Answer, Metrics: t.Metrics, Breakdowns: t.Breakdowns}
	if len(t.Settings) > 0 {
		task.DefaultSetting = t.Settings[0]
	}
	return task
}

// The reasons for which the release itself leaves an item out.
const (
	BadAnswer = "bad_answer"
	BadRow    = "bad_row"
)

// Coverage counts a task's items that have a gold answer, or should have, in the chosen split.
type Coverage struct {
	Items   int            `json:"items"`
	LeftOut map[string]int `json:"left_out,omitempty"` // those that cannot be asked, by reason
	Groups  map[string]int `json:"groups,omitempty"`   // how many there are of each kind
	NoGold  int            `json:"no_gold,omitempty"`  // further items, which cannot be scored
}

// Askable counts the items that are not left out.
func (c *Coverage) Askable() int {
	n := c.Items
	for _, left := range c.LeftOut {
		n -= left
	}
	return max(n, 0)
}

// AddUnbuilt adds the items that another coverage leaves out because of its build, and not because of its release.
func (c *Coverage) AddUnbuilt(from *Coverage) {
	for reason, n := range from.LeftOut {
		if reason != BadAnswer && reason != BadRow {
			c.LeftOut[reason] += n
		}
	}
}

func (c *Coverage) equal(other *Coverage) bool {
	return c.Items == other.Items && c.NoGold == other.NoGold &&
		maps.Equal(c.LeftOut, other.LeftOut) && maps.Equal(c.Groups, other.Groups)
}

// SameVariant reports whether two sets of conditions ask an item in the same way, in whatever split.
func SameVariant(a, b Conditions) bool {
	return a.Setting == b.Setting && slices.Equal(a.Variations(), b.Variations())
}

// Family describes what two runs must share for a reply of one to be reused for an identical request of the other.
// They may differ in their split and their choice of frames.
func (r *Run) Family() string {
	family := *r
	family.Split, family.Frames, family.FPS, family.MaxFrames, family.MaxSide = "", 0, 0, 0, 0
	family.FrameSampling = ""
	return family.String()
}

// same reports whether the lines of two runs may be scored as one. Coverage does not count, since a build can grow.
func (r *Run) same(other *Run) bool {
	own, others := Identities(r, other)
	return own == others
}

// Identity describes all that distinguishes the run from another. Failures store it, so its text must not change.
func (r *Run) Identity() string {
	if !r.HasRequestDetails() {
		return r.String()
	}
	return fmt.Sprintf("%s, %d context stills, wording %s, endpoint %s", r, r.Stills, r.Wording,
		cmp.Or(r.Endpoint, "none"))
}

// String describes what the user chose: the task, the model and the conditions.
func (r *Run) String() string {
	words := []string{r.Benchmark + " task " + r.Task.Name}
	for _, pair := range [][2]string{{"setting", r.Setting}, {"split", r.Split}, {"model", r.Model}} {
		if pair[1] != "" {
			words = append(words, pair[0]+" "+pair[1])
		}
	}
	words = append(words, r.Variations()...)
	for _, name := range slices.Sorted(maps.Keys(r.Sampling)) {
		words = append(words, name+"="+canonical(r.Sampling[name]))
	}
	return strings.Join(words, ", ")
}

// canonical formats a JSON value in one way, whichever program last wrote it.
func canonical(value json.RawMessage) string {
	var parsed any
	_ = json.Unmarshal(value, &parsed) // it was read as JSON already
	text, _ := json.Marshal(parsed)
	return string(text)
}
