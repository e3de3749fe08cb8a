package pivots

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// A Rubric is what pairs of people are scored on. A release keeps its own in data/rubric.json.
type Rubric struct {
	// Name is the benchmark's, for every output about it.
	Name  string     `json:"name,omitempty"`
	Scale scoreScale `json:"scale"`
	// Dimensions are in the order in which a reply lists them.
	Dimensions []dimension `json:"dimensions"`
	// Cues names the visual cues that can support a score, by their keys.
	Cues map[string]string `json:"cues"`
}

// A scoreScale is the whole numbers from Min to Max.
type scoreScale struct {
	Min int `json:"min"`
	Max int `json:"max"`
}

// A dimension is one aspect of a subject's relationship to a target.
type dimension struct {
	Key        string `json:"key"`
	Name       string `json:"name"`
	Definition string `json:"definition,omitempty"`
	// Low and High say what the two ends of the scale mean.
	Low  string `json:"low"`
	High string `json:"high"`
	// Levels say, by score, what single scores mean.
	Levels map[string]string `json:"levels,omitempty"`
}

// DefaultRubric is PIVOTSBench's six dimensions and ten cues, with no Name.
func DefaultRubric() *Rubric {
	// The published dimensions.json has the poles of O the other way round, against both the
	// benchmark's rubric and its records, so only names are ever taken from that file.
	return &Rubric{
		Scale: scoreScale{Min: -2, Max: 2},
		Dimensions: []dimension{
			{
				Key: "P", Name: "Power", Low: "the other dominates", High: "the subject dominates",
				Definition: "Who decides, and who gives way.",
			},
			{
				Key: "I", Name: "Involvement", Low: "superficial", High: "intense",
				Definition: "How much the subject cares about the other.",
			},
			{
				Key: "V", Name: "Valence", Low: "unpleasant", High: "pleasant",
				Definition: "How the subject feels in the other's company.",
			},
			{
				Key: "O", Name: "Objective", Low: "task-oriented", High: "socioemotional",
				Definition: "What the subject is with the other for.",
			},
			{
				Key: "T", Name: "Permanence", Low: "temporary", High: "enduring",
				Definition: "How long the subject expects their tie to last.",
			},
			{
				Key: "S", Name: "Stance", Low: "competitive", High: "cooperative",
				Definition: "Whether the subject works against or with the other.",
			},
		},
		Cues: map[string]string{
			"A": "Facial expression", "B": "Body posture", "C": "Proximity", "D": "Body height", "E": "Hand gesture",
			"F": "Social norms", "G": "Gaze", "H": "Context", "I": "Attire", "J": "Contact",
		},
	}
}

// ReadRubric reads a rubric's file and checks it. What the file leaves out is DefaultRubric's.
func ReadRubric(path string) (*Rubric, error) {
	rubric := DefaultRubric()
	var errs []error
	for _, finding := range rubric.read(records.Named(path)) {
		errs = append(errs, &records.Error{Finding: finding})
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return rubric, nil
}

// read replaces the parts of r that the file gives, unless something is wrong with it.
func (r *Rubric) read(file records.File) []release.Finding {
	whole, err := file.JSON()
	if err != nil {
		return []release.Finding{records.Finding(err)}
	}
	if findings := records.OwnSchema("pivots-rubric.schema.json").Check(whole); len(findings) > 0 {
		return findings
	}
	given := Rubric{Scale: r.Scale}
	if err := whole.Decode(&given); err != nil {
		return []release.Finding{records.Finding(err)}
	}
	if given.Dimensions == nil {
		given.Dimensions = r.Dimensions
	}
	if given.Cues == nil {
		given.Cues = r.Cues
	}
	if err := given.Check(); err != nil {
		return []release.Finding{release.Position{File: file.Name}.Errorf(records.RuleBadValue, "", "%v", err)}
	}
	*r = given
	return nil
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
		if slices.ContainsFunc(r.Dimensions[:i], func(e dimension) bool { return strings.EqualFold(e.Key, d.Key) }) {
			return fmt.Errorf("two dimensions have the key %s; give each its own", records.Quote(d.Key))
		}
		for _, level := range slices.Sorted(maps.Keys(d.Levels)) {
			n, err := strconv.Atoi(level)
			if err != nil || strconv.Itoa(n) != level || n < r.Scale.Min || n > r.Scale.Max {
				return fmt.Errorf("dimension %s has the level %s; expected a score from %d to %d, with no plus sign",
					d.Key, records.Quote(level), r.Scale.Min, r.Scale.Max)
			}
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

// Scores lists the scale's scores, from the lowest.
func (r *Rubric) Scores() (scores []int) {
	for score := r.Scale.Min; score <= r.Scale.Max; score++ {
		scores = append(scores, score)
	}
	return scores
}

// CueKeys lists the cues' keys, sorted.
func (r *Rubric) CueKeys() []string { return slices.Sorted(maps.Keys(r.Cues)) }

func (r *Rubric) key(d int) string { return r.Dimensions[d].Key }

// index is -1 for an unknown key.
func (r *Rubric) index(key string) int {
	return slices.IndexFunc(r.Dimensions, func(d dimension) bool { return d.Key == key })
}

// Definition describes the scale and the dimensions for a prompt.
func (r *Rubric) Definition() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Each score is a whole number from %d to %d, and tells how one person stands to another.\n\n",
		r.Scale.Min, r.Scale.Max)
	for _, d := range r.Dimensions {
		line := fmt.Sprintf("- %s (%s): from %d, %s, to %d, %s. %s",
			d.Key, d.Name, r.Scale.Min, d.Low, r.Scale.Max, d.High, d.Definition)
		text.WriteString(strings.TrimSpace(line) + "\n")
		for _, score := range r.Scores() {
			if level := d.Levels[strconv.Itoa(score)]; level != "" {
				fmt.Fprintf(&text, "  - %d: %s\n", score, level)
			}
		}
	}
	return text.String()
}

// signed shows a plus only on a scale that has a minus.
func (r *Rubric) signed(score int8) string {
	if score > 0 && r.Scale.Min < 0 {
		return fmt.Sprintf("%+d", score)
	}
	return strconv.Itoa(int(score))
}

// describe gives a score with its meaning, or with the end of the scale that it leans to.
func (r *Rubric) describe(dimension int, score int8) string {
	d := r.Dimensions[dimension]
	meaning := d.Levels[strconv.Itoa(int(score))]
	if lean := 2*int(score) - r.Scale.Min - r.Scale.Max; meaning == "" && lean > 0 {
		meaning = d.High
	} else if meaning == "" && lean < 0 {
		meaning = d.Low
	}
	if meaning == "" {
		return r.signed(score)
	}
	return r.signed(score) + " (" + meaning + ")"
}
