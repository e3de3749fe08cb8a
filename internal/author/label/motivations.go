package label

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/optionorder"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/multivation"
)

// Motivations is the kind of MultivationBench: what characters do in a story, and why.
const Motivations Kind = "motivations"

// OfBehaviour is its one type of label.
const OfBehaviour Type = "behaviour"

var motivationsKind = kindSpec{
	types: []Type{OfBehaviour}, encode: encodeMotivations, pictures: multivation.WrittenImages,
}

// A Picture is one image of a story, with its text. One of Path and At is set.
type Picture struct {
	Path string           `json:"path,omitempty"`   // a file of the build, as the lock names it
	At   *release.Seconds `json:"at_sec,omitempty"` // the clip's frame that represents a shot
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

// CheckBehaviour checks that a behaviour lies in the clip's story and has both sets of motives.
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
	return checkEach(OfBehaviour, c.Behaviours, func(b Behaviour) string { return b.ID }, c.CheckBehaviour)
}

// motives lists Maslow's, then Reiss's.
func (b *Behaviour) motives() (all []*Motive) {
	for _, theory := range [][]Motive{b.Maslow, b.Reiss} {
		for i := range theory {
			all = append(all, &theory[i])
		}
	}
	return all
}

type behaviourType struct{ typeDefaults }

func (behaviourType) each(c *Clip, visit visitor) {
	for i, b := range c.Behaviours {
		b.Provenance = Provenance{}
		visit(OfBehaviour.Key(b.ID), Answer{Behaviour: &b}, &c.Behaviours[i].Provenance)
	}
}

func (behaviourType) add(c *Clip, sheet Sheet, key Key, p Provenance) {
	b := *sheet[key].Behaviour
	b.Provenance = p
	c.Behaviours = append(c.Behaviours, b)
}

func (behaviourType) content(_ string, _ Key, a Answer) []any {
	b := a.Behaviour
	return []any{b.Character, b.Action, b.Picture, b.Maslow, b.Reiss}
}

func (behaviourType) isValid(_ Header, key Key, a Answer) bool {
	return a.Rejected || a.Behaviour != nil && a.Behaviour.ID == key.ID()
}

func (behaviourType) check(_ Header, c Clip, sheet Sheet, key Key) error {
	return c.CheckBehaviour(*sheet[key].Behaviour)
}

func (behaviourType) brief(a Answer) string {
	var needs []string
	for _, motive := range a.Behaviour.motives() {
		if motive.Applies {
			needs = append(needs, motive.Need)
		}
	}
	return strings.Join(needs, ", ")
}

func (behaviourType) unanswered(a Answer) Answer {
	b := *a.Behaviour
	b.Maslow, b.Reiss = slices.Clone(b.Maslow), slices.Clone(b.Reiss)
	for _, motive := range b.motives() {
		motive.Applies = false
	}
	a.Behaviour = &b
	return a
}

// vote decides the wording, and then each motive by itself: few people would agree on all 24 at once.
func (t behaviourType) vote(_ Key, answers []Answer, voters int, _ bool) (Answer, bool) {
	winner, votes := commonest(answers, func(a Answer) string { return t.unanswered(a).String() })
	winner, decided := t.unanswered(winner), 2*votes > voters
	for i, motive := range winner.Behaviour.motives() {
		applies := func(a Answer) bool { return a.Behaviour.motives()[i].Applies }
		example, votes := commonest(answers, applies)
		motive.Applies, decided = applies(example), decided && 2*votes > len(answers)
	}
	return winner, decided
}

// measure gives 1 for each motive that applies, and 0 for the others.
func (behaviourType) measure(_ Key, a Answer) (all []Measurement) {
	for i, motive := range a.Behaviour.motives() {
		m := Measurement{Dimension: "maslow"}
		if i >= len(a.Behaviour.Maslow) {
			m.Dimension = "reiss"
		}
		if motive.Applies {
			m.Value = 1
		}
		all = append(all, m)
	}
	return all
}

func encodeMotivations(ctx context.Context, s *Set, build *manifest.Build) (map[string][]byte, error) {
	maslow, reiss := make(balancer, len(MaslowNeeds)), make(balancer, len(ReissDesires))
	var stories []multivation.Story
	for _, clip := range s.Clips {
		images, err := Images(ctx, build, clip.ID, clip.Story)
		if err != nil {
			return nil, err
		}
		story := multivation.Story{Clip: clip.ID}
		for i, picture := range clip.Story {
			text := strings.TrimSpace(picture.Text)
			story.Images = append(story.Images, multivation.Image{JPEG: images[i], Text: text})
		}
		inOrder := func(a, b Behaviour) int { return a.Picture - b.Picture }
		for _, b := range slices.SortedStableFunc(slices.Values(clip.Behaviours), inOrder) {
			point := multivation.Point{
				Character: b.Character, Behaviour: b.Action, Images: b.Picture, Provenance: b.Provenance.String(),
			}
			point.MaslowDefinition, point.MaslowPractical = choices(b.Maslow, maslow, clip.qualified(b.ID))
			point.ReissDefinition, point.ReissPractical = choices(b.Reiss, reiss, clip.qualified(b.ID))
			story.Points = append(story.Points, point)
		}
		stories = append(stories, story)
	}
	return multivation.Encode(s.Name, stories)
}

// choices gives the options of a theory's two tasks, in one order. In the theory's own order, the
// commonest needs would make some letters the likeliest.
func choices(motives []Motive, p balancer, seed string) (definition, practical []multivation.Choice) {
	right, texts := make([]bool, len(motives)), make([]string, len(motives))
	for i, m := range motives {
		right[i], texts[i] = m.Applies, m.Option
	}
	for _, i := range p.order(seed, right, optionorder.Classes(texts)) {
		m := motives[i]
		defined := m.Need + " (" + Definitions[m.Need] + ")"
		definition = append(definition, multivation.Choice{Text: defined, Right: m.Applies})
		practical = append(practical, multivation.Choice{Text: m.Option, Right: m.Applies})
	}
	return definition, practical
}
