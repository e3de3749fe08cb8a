package prediction

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/scrub"
	"github.com/benchcut/benchcut/release"
)

// A Run is what all lines of one task under one model and one set of conditions share. It is the
// stored definition of a run: Same says which of its fields make a run another one.
type Run struct {
	Benchmark string `json:"benchmark"`
	Title     string `json:"title,omitempty"` // the release's
	Task      Task   `json:"task"`
	Conditions
	Model    string                     `json:"model,omitempty"`
	Sampling map[string]json.RawMessage `json:"sampling,omitempty"` // without credentials
	// HadSecret says that the stored line has a credential, which Sampling leaves out.
	HadSecret bool `json:"-"`

	// Stills is the number of the build's context stills that a request shows, or 0 if it shows none.
	Stills int `json:"stills,omitempty"`
	// Wording is a digest of the text of all the task's prompts. It is empty, and so are Stills and
	// Endpoint, in lines from before they were recorded.
	Wording  string `json:"wording,omitempty"`
	Endpoint string `json:"endpoint,omitempty"` // the base URL; a batch has none

	// Imported says that another program asked, so that what the model was shown is not known here.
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
}

func (r *Run) dropSecrets() {
	var secrets []string
	r.Sampling, secrets = scrub.Params(r.Sampling)
	r.HadSecret = secrets != nil
}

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

// Equal reports whether two coverages count alike.
func (c *Coverage) Equal(other *Coverage) bool {
	return c.Items == other.Items && c.NoGold == other.NoGold &&
		maps.Equal(c.LeftOut, other.LeftOut) && maps.Equal(c.Groups, other.Groups)
}

// Family words what runs must share for one's reply to serve another that makes the same request.
// They may differ in their split and their choice of frames.
func (r *Run) Family() string {
	family := *r
	family.Split, family.Frames, family.FPS, family.MaxFrames, family.MaxSide = "", 0, 0, 0, 0
	return family.String()
}

// AskedAt reports whether the run was asked at an endpoint, as far as its lines tell.
func (r *Run) AskedAt(endpoint string) bool {
	return !r.Imported && (r.Wording == "" || r.Endpoint == endpoint)
}

// Same reports whether two runs' lines may be scored as one run. What an old line does not record
// is taken to agree. Coverage is no part of it, since a build can grow.
func (r *Run) Same(other *Run) bool {
	if r.Wording == "" || other.Wording == "" {
		return r.String() == other.String()
	}
	return r.Identity() == other.Identity()
}

// Identity words all that makes a run another run.
func (r *Run) Identity() string {
	if r.Wording == "" {
		return r.String()
	}
	return fmt.Sprintf("%s, %d context stills, wording %s, endpoint %s", r, r.Stills, r.Wording,
		cmp.Or(r.Endpoint, "none"))
}

// String words what the user chose: the task, the model and the conditions.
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

// canonical spells a value alike, whichever program last wrote it.
func canonical(value json.RawMessage) string {
	var parsed any
	_ = json.Unmarshal(value, &parsed) // it was read as JSON already
	text, _ := json.Marshal(parsed)
	return string(text)
}
