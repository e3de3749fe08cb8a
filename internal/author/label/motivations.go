package label

import (
	"errors"
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// A Picture is one image of a story, with its text. One of Path and At is set.
type Picture struct {
	Path string           `json:"path,omitempty"`   // a file of the build, as the lock names it
	At   *release.Seconds `json:"at_sec,omitempty"` // the clip's frame that stands for a shot
	Text string           `json:"text"`
}

// A Behaviour is something that a character is seen to do, and why they may do it.
type Behaviour struct {
	ID        string `json:"id"` // unique in its clip
	Character string `json:"character"`
	Action    string `json:"behaviour"`
	// Picture, from 1, is where it is seen. The story so far ends with that picture.
	Picture int `json:"picture"`
	// Maslow and Reiss have a Motive for each of MaslowNeeds and ReissDesires, in their order.
	Maslow     []Motive   `json:"maslow"`
	Reiss      []Motive   `json:"reiss"`
	Provenance Provenance `json:"provenance,omitzero"`
}

// A Motive is one need or desire, as an option in the story's terms. Several can apply.
type Motive struct {
	Need    string `json:"need"`
	Option  string `json:"option"`
	Applies bool   `json:"applies"`
}

// The names of the two theories' motivations.
var (
	MaslowNeeds = []string{
		"Physiological", "Safety", "Love & Belonging", "Esteem",
		"Cognitive", "Aesthetic", "Self-Actualization", "Transcendence",
	}
	ReissDesires = []string{
		"Physical Exercise", "Eating", "Order", "Saving", "Tranquility", "Romance", "Family", "Acceptance",
		"Social Contact", "Vengeance", "Honor", "Power", "Status", "Curiosity", "Independence", "Idealism",
	}
)

// Definitions say in a few words what each of MaslowNeeds and ReissDesires is.
var Definitions = map[string]string{
	"Physiological":      "food, water, rest, warmth and the body's other needs",
	"Safety":             "being out of danger, with a secure and steady life",
	"Love & Belonging":   "affection, friendship and a place in a group",
	"Esteem":             "respect from others and from oneself",
	"Cognitive":          "knowing and understanding",
	"Aesthetic":          "beauty, balance and form",
	"Self-Actualization": "growing into all that one can be",
	"Transcendence":      "serving others, or something greater than oneself",

	"Physical Exercise": "moving and working the body",
	"Eating":            "food and meals",
	"Order":             "tidiness, plans and routine",
	"Saving":            "collecting things and keeping them",
	"Tranquility":       "calm, with no fear or pain",
	"Romance":           "love, desire and beauty",
	"Family":            "caring for one's children and kin",
	"Acceptance":        "approval, and not being rejected",
	"Social Contact":    "company and play",
	"Vengeance":         "getting even, or winning",
	"Honor":             "loyalty to one's principles and one's people",
	"Power":             "leading and having influence",
	"Status":            "standing and prestige",
	"Curiosity":         "learning and finding out",
	"Independence":      "relying on oneself",
	"Idealism":          "justice and a better world",
}

// CheckBehaviour sees that a behaviour lies in the clip's story and has both sets of motives.
func (c *Clip) CheckBehaviour(b Behaviour) error {
	if blank(b.Character) || blank(b.Action) {
		return errors.New("the behaviour needs a character and what they do")
	}
	if b.Picture < 1 || b.Picture > len(c.Story) {
		return fmt.Errorf("the behaviour is in picture %d, and the story has pictures 1 to %d", b.Picture, len(c.Story))
	}
	if err := checkMotives(b.Maslow, MaslowNeeds); err != nil {
		return fmt.Errorf("maslow: %w", err)
	}
	if err := checkMotives(b.Reiss, ReissDesires); err != nil {
		return fmt.Errorf("reiss: %w", err)
	}
	return nil
}

func checkMotives(motives []Motive, needs []string) error {
	if !slices.EqualFunc(motives, needs, func(m Motive, need string) bool { return m.Need == need }) {
		return fmt.Errorf("expected an option for each of %q, in that order", needs)
	}
	var options []string
	applying := 0
	for _, m := range motives {
		options = append(options, m.Option)
		if m.Applies {
			applying++
		}
	}
	if applying == 0 || applying == len(motives) {
		return fmt.Errorf("%d of the %d options apply; at least one must, and not all", applying, len(motives))
	}
	return checkOptions(options)
}

func (c *Clip) checkBehaviours() error {
	for i, p := range c.Story {
		if (p.At == nil) == (p.Path == "") || p.At != nil && (*p.At < 0 || *p.At >= c.Video.Length()) {
			return fmt.Errorf("picture %d needs either a path or a time within the clip", i+1)
		}
	}
	seen := map[string]bool{}
	for i, b := range c.Behaviours {
		if blank(b.ID) || seen[b.ID] {
			return fmt.Errorf("behaviour %d needs an id of its own", i+1)
		}
		seen[b.ID] = true
		if err := c.CheckBehaviour(b); err != nil {
			return fmt.Errorf("behaviour %s: %w", records.Quote(b.ID), err)
		}
	}
	return nil
}
