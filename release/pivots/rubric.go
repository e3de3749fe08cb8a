package pivots

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
)

// A Rubric is what pairs of people are scored on. A release keeps its own in data/rubric.json.
type Rubric struct {
	// Name is the benchmark's, for every output about it.
	Name  string `json:"name,omitempty"`
	Scale Scale  `json:"scale"`
	// Dimensions are in the order in which a reply lists them.
	Dimensions []Dimension `json:"dimensions"`
	// Cues names the visual cues that can support a score, by their keys.
	Cues map[string]string `json:"cues"`
}

// A Scale is the whole numbers from Min to Max.
type Scale struct {
	Min int `json:"min"`
	Max int `json:"max"`
}

// A Dimension is one respect in which a subject stands to a target.
type Dimension struct {
	Key        string `json:"key"`
	Name       string `json:"name"`
	Definition string `json:"definition,omitempty"`
	// Low and High say what the two ends of the scale mean.
	Low  string `json:"low"`
	High string `json:"high"`
}

// DefaultRubric is PIVOTSBench's six dimensions and ten cues, with no Name.
func DefaultRubric() *Rubric {
	// The published dimensions.json has the poles of O the other way round, against both the
	// benchmark's rubric and its records, so only names are ever taken from that file.
	return &Rubric{
		Scale: Scale{Min: -2, Max: 2},
		Dimensions: []Dimension{
			{"P", "Power", "Who decides, and who gives way.", "the other dominates", "the subject dominates"},
			{"I", "Involvement", "How much the subject cares about the other.", "superficial", "intense"},
			{"V", "Valence", "How the subject feels in the other's company.", "unpleasant", "pleasant"},
			{"O", "Objective", "What the subject is with the other for.", "task-oriented", "socioemotional"},
			{"T", "Permanence", "How long the subject expects their tie to last.", "temporary", "enduring"},
			{"S", "Stance", "Whether the subject works against or with the other.", "competitive", "cooperative"},
		},
		Cues: map[string]string{
			"A": "Facial expression", "B": "Body posture", "C": "Proximity", "D": "Body height", "E": "Hand gesture",
			"F": "Social norms", "G": "Gaze", "H": "Context", "I": "Attire", "J": "Contact",
		},
	}
}

// ReadRubric reads a rubric's file and checks it.
func ReadRubric(path string) (*Rubric, error) { return readRubric(records.Named(path)) }

func readRubric(file records.File) (*Rubric, error) {
	whole, err := file.JSON()
	if err != nil {
		return nil, err
	}
	var errs []error
	for _, finding := range records.OwnSchema("pivots-rubric.schema.json").Check(whole) {
		errs = append(errs, &records.Error{Finding: finding})
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	var rubric Rubric
	if err := whole.Decode(&rubric); err != nil {
		return nil, err
	}
	if err := rubric.Check(); err != nil {
		return nil, records.BadValue(whole.Pos, "", err)
	}
	return &rubric, nil
}

// The limits of a rubric.
const (
	maxDimensions = 26
	maxMagnitude  = 100 // of a score
)

// A key is a part of item ids, whose parts are joined by two underscores.
var keyPattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*$`)

// Check reports the first thing that keeps the rubric from being used.
func (r *Rubric) Check() error {
	if s := r.Scale; s.Min >= s.Max || s.Min < -maxMagnitude || s.Max > maxMagnitude {
		return fmt.Errorf("the scale runs from %d to %d; expected min below max, and both within %d of 0",
			s.Min, s.Max, maxMagnitude)
	}
	if n := len(r.Dimensions); n == 0 || n > maxDimensions {
		return fmt.Errorf("found %d dimensions, expected 1 to %d", n, maxDimensions)
	}
	for i, d := range r.Dimensions {
		if !keyPattern.MatchString(d.Key) || "__"+d.Key == cuesSuffix {
			return fmt.Errorf(`a dimension's key is %s; expected a letter or a word such as "warmth", but not "cues"`,
				records.Quote(d.Key))
		}
		if slices.ContainsFunc(r.Dimensions[:i], func(e Dimension) bool { return strings.EqualFold(e.Key, d.Key) }) {
			return fmt.Errorf("two dimensions have the key %s; give each its own", records.Quote(d.Key))
		}
	}
	names := map[string]bool{}
	for _, key := range r.CueKeys() {
		name := strings.ToLower(strings.TrimSpace(r.Cues[key]))
		if name == "" || names[name] {
			return fmt.Errorf("cue %s needs a name that no other cue has", records.Quote(key))
		}
		names[name] = true
	}
	return nil
}

// Keys lists the dimensions' keys, in their order.
func (r *Rubric) Keys() []string {
	keys := make([]string, len(r.Dimensions))
	for i, d := range r.Dimensions {
		keys[i] = d.Key
	}
	return keys
}

// CueKeys lists the cues' keys, sorted.
func (r *Rubric) CueKeys() []string { return slices.Sorted(maps.Keys(r.Cues)) }

// Definition words the scale and the dimensions for a prompt.
func (r *Rubric) Definition() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Each score is a whole number from %d to %d, and tells how the first person stands to the second.\n\n",
		r.Scale.Min, r.Scale.Max)
	for _, d := range r.Dimensions {
		fmt.Fprintf(&text, "- %s (%s): %d is %q, and %d is %q.", d.Key, d.Name, r.Scale.Min, d.Low, r.Scale.Max, d.High)
		text.WriteString(strings.TrimRight(" "+d.Definition, " ") + "\n")
	}
	return text.String()
}
