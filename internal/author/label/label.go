// Package label holds the annotations of a benchmark in the making: what a model drafts, what
// people check, and what becomes a release. It has their types, their checks and the drafts file.
//
// Each kind of label has one file here, which alone knows the benchmark that it comes from. The other
// stages reach it through [Kind] and [Type]. A check's message is also sent to the drafting model and
// stored in the drafts, so rewording one changes requests.
package label

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
)

// A Set is the labels of a build's clips.
type Set struct {
	Header
	History History
	Clips   []Clip
}

// A Header is what all clips of a Set share.
type Header struct {
	Format int  `json:"format"`
	Kind   Kind `json:"pipeline"`
	// Name is the benchmark's. A release without one is named after its folder.
	Name string `json:"name,omitempty"`
	// Build is the folder of the build that the labels are about, as an absolute path.
	Build  string  `json:"build,omitempty"`
	Rubric *Rubric `json:"rubric,omitempty"` // for a Kind that has one
}

// A Clip is one clip's labels. Only the fields of its Set's Kind are filled.
type Clip struct {
	ID    string `json:"clip"`
	Video Video  `json:"video"`

	Cast  []Person `json:"cast,omitempty"`
	Pairs []Pair   `json:"pairs,omitempty"`

	Chains    []Chain    `json:"chains,omitempty"`
	Questions []Question `json:"questions,omitempty"`

	Story      []Picture   `json:"story,omitempty"`
	Behaviours []Behaviour `json:"behaviours,omitempty"`

	// Dropped is what drafting set aside, which can be all of the clip.
	Dropped []Dropped `json:"dropped,omitempty"`
}

// Count counts the labels that a release could ask about: pairs, questions or behaviours.
func (c *Clip) Count() int { return len(c.Pairs) + len(c.Questions) + len(c.Behaviours) }

// Empty reports whether the clip has nothing that a release could ask about.
func (c *Clip) Empty() bool { return c.Count() == 0 }

// Dropped is something that a stage of drafting did not keep.
type Dropped struct {
	Stage  string `json:"stage"`
	What   string `json:"what"`
	Reason string `json:"reason"`
}

// Status says who wrote and who checked a label.
type Status string

// The statuses.
const (
	ModelLabelled Status = "model-labelled"   // a model wrote it, and no person has checked it
	Confirmed     Status = "person-confirmed" // a model wrote it, and people kept it
	Changed       Status = "person-changed"   // a model wrote it, and people changed it
	Written       Status = "person-written"   // people wrote it, with no draft
)

// Provenance is how a label came to be.
type Provenance struct {
	Status Status `json:"status"`
	// Step is the call that wrote the draft, if there was one.
	Step
	// Reviews are the later calls that let the draft pass.
	Reviews []Step   `json:"reviews,omitempty"`
	Raters  []string `json:"raters,omitempty"` // pseudonyms
}

// A Step is one stage's call to a model.
type Step struct {
	Model  string `json:"model,omitempty"`
	Stage  string `json:"stage,omitempty"`
	Prompt string `json:"prompt,omitempty"` // a digest of the stage's prompt and reply schema
}

// String gives the provenance as text for a release. It starts with the Status.
func (p Provenance) String() string {
	parts := []string{string(p.Status)}
	if p.Model != "" {
		parts = append(parts, "drafted by "+p.describe())
	}
	for _, review := range p.Reviews {
		parts = append(parts, "reviewed by "+review.describe())
	}
	if len(p.Raters) > 0 {
		parts = append(parts, "rated by "+strings.Join(p.Raters, ", "))
	}
	return strings.Join(parts, "; ")
}

func (s Step) describe() string {
	return fmt.Sprintf("%s (stage %s, prompt %s)", s.Model, s.Stage, s.Prompt)
}

// Check reports the first thing wrong with the clip's labels, of whatever kind they are.
func (c *Clip) Check(h Header) error {
	return cmp.Or(c.checkPairs(h), c.checkChains(), c.checkBehaviours())
}

// checkEach checks labels that each have an id, which must be unique among them.
func checkEach[T any](t Type, labels []T, idOf func(T) string, check func(T) error) error {
	seen := map[string]bool{}
	for i, label := range labels {
		id := idOf(label)
		if blank(id) || seen[id] {
			return fmt.Errorf("%s %d needs a unique id", t, i+1)
		}
		seen[id] = true
		if err := check(label); err != nil {
			return fmt.Errorf("%s %s: %w", t, records.Quote(id), err)
		}
	}
	return nil
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// repeated gives a text that occurs twice in texts, once each is normalized.
func repeated(texts []string, normalize func(string) string) (string, bool) {
	seen := make(map[string]bool, len(texts))
	for _, text := range texts {
		form := normalize(text)
		if seen[form] {
			return text, true
		}
		seen[form] = true
	}
	return "", false
}
