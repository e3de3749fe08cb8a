package label

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/r3"
)

// Chains is the kind of R3: graphs of causes and results, and questions about their parts.
const Chains Kind = "chains"

// Its types of label.
const (
	OfChain    Type = "chain"
	OfQuestion Type = "question"
)

var chainsKind = kindSpec{types: []Type{OfChain, OfQuestion}, encode: encodeChains}

// A Chain is a connected graph of causes and results, with no cycle.
type Chain struct {
	ID         string     `json:"id"` // unique in its clip
	Nodes      []Node     `json:"nodes"`
	Subchains  []Subchain `json:"subchains"`
	Provenance Provenance `json:"provenance,omitzero"`
}

// A Node is an event or a mental state.
type Node struct {
	ID   string `json:"id"`   // unique in its chain
	Kind string `json:"kind"` // one of NodeKinds
	Text string `json:"text"`
}

// Event is the one kind of Node that is not a mental state.
const Event = "event"

// NodeKinds lists what a Node can be.
var NodeKinds = []string{Event, "belief", "intent", "desire", "emotion"}

// A Subchain is one result and the causes that together explain it, by their nodes' ids.
type Subchain struct {
	ID     string   `json:"id"` // unique in its chain
	Causes []string `json:"causes"`
	Result string   `json:"result"`
}

// QuestionType says what a question asks of its chain.
type QuestionType string

// The types of question.
const (
	EventUnderstanding QuestionType = "EU"   // on an event
	MentalState        QuestionType = "MSE"  // on any other node
	CausalWhy          QuestionType = "CW"   // on a subchain, from its result to its causes
	CausalHow          QuestionType = "CH/W" // on a subchain, from its causes to its result
)

// OptionCount is how many options a Question has.
const OptionCount = 5

// unchosen is a question's Answer until a rater has chosen one.
const unchosen = -1

// A Question has one right option.
type Question struct {
	ID    string       `json:"id"` // unique in its clip
	Type  QuestionType `json:"type"`
	Chain string       `json:"chain"`
	// About is a node's id for EU and MSE, and a subchain's for CW and CH/W.
	About   string   `json:"about"`
	Text    string   `json:"question"`
	Options []Option `json:"options"`
	Answer  int      `json:"answer"` // an index into Options
	// Confidence, from 0 to 1, is that of the model which checked the question against the video.
	Confidence *float64   `json:"confidence,omitempty"`
	Provenance Provenance `json:"provenance,omitzero"`
}

// An Option is one answer to choose from.
type Option struct {
	Text string `json:"text"`
	// Distractor is Absent or NotCause where a model wrote the option as a wrong one.
	Distractor string `json:"distractor,omitempty"`
}

// The kinds of distractor.
const (
	Absent   = "absent"    // plausible, but not in the clip
	NotCause = "not_cause" // in the clip, but not what is asked for
)

// Node finds a node by its id, or returns nil.
func (c Chain) Node(id string) *Node {
	if i := slices.IndexFunc(c.Nodes, func(n Node) bool { return n.ID == id }); i >= 0 {
		return &c.Nodes[i]
	}
	return nil
}

// maxNodes keeps the checks of a graph quick.
const maxNodes = 200

// Check checks that the chain is one connected graph with no cycle.
func (c Chain) Check() error {
	if len(c.Subchains) == 0 {
		return errors.New("the chain has no subchain")
	}
	if len(c.Nodes) > maxNodes || len(c.Subchains) > maxNodes {
		return fmt.Errorf("the chain is past the limit of %d nodes or subchains", maxNodes)
	}
	for i, n := range c.Nodes {
		switch {
		case blank(n.ID) || blank(n.Text):
			return fmt.Errorf("node %d has no id or no text", i+1)
		case c.Node(n.ID) != &c.Nodes[i]:
			return fmt.Errorf("two nodes have the id %s", records.Quote(n.ID))
		case !slices.Contains(NodeKinds, n.Kind):
			return fmt.Errorf("node %s is a %s, expected one of %q",
				records.Quote(n.ID), records.Quote(n.Kind), NodeKinds)
		}
	}
	for i, sub := range c.Subchains {
		if blank(sub.ID) || slices.ContainsFunc(c.Subchains[:i], func(s Subchain) bool { return s.ID == sub.ID }) {
			return fmt.Errorf("subchain %d needs an id of its own", i+1)
		}
		if len(sub.Causes) == 0 {
			return fmt.Errorf("subchain %s has no cause", records.Quote(sub.ID))
		}
		for _, id := range append([]string{sub.Result}, sub.Causes...) {
			if c.Node(id) == nil {
				return fmt.Errorf("subchain %s names the node %s, which the chain lacks",
					records.Quote(sub.ID), records.Quote(id))
			}
		}
	}
	return c.checkGraph()
}

func (c Chain) checkGraph() error {
	results, neighbours := map[string][]string{}, map[string][]string{}
	for _, sub := range c.Subchains {
		for _, cause := range sub.Causes {
			results[cause] = append(results[cause], sub.Result)
			neighbours[cause] = append(neighbours[cause], sub.Result)
			neighbours[sub.Result] = append(neighbours[sub.Result], cause)
		}
	}
	first := c.Subchains[0].Result
	connected := reachable(neighbours, first)
	for _, n := range c.Nodes {
		if reachable(results, n.ID)[n.ID] {
			return fmt.Errorf("the graph has a cycle: node %s is among its own causes", records.Quote(n.ID))
		}
		if !connected[n.ID] {
			return fmt.Errorf("no subchains connect node %s with node %s", records.Quote(n.ID), records.Quote(first))
		}
	}
	return nil
}

// reachable is the nodes that are one or more edges away from start.
func reachable(edges map[string][]string, start string) map[string]bool {
	reached := map[string]bool{}
	for queue := slices.Clone(edges[start]); len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !reached[id] {
			reached[id] = true
			queue = append(queue, edges[id]...)
		}
	}
	return reached
}

// OptionTexts lists the options' texts, in their order.
func (q Question) OptionTexts() []string {
	texts := make([]string, len(q.Options))
	for i, option := range q.Options {
		texts[i] = option.Text
	}
	return texts
}

// CheckQuestion checks that a question has distinct options, and fits the part of a chain that it is about.
func (c *Clip) CheckQuestion(q Question) error {
	if blank(q.Text) {
		return errors.New("the question has no text")
	}
	if len(q.Options) != OptionCount || q.Answer < 0 || q.Answer >= OptionCount {
		return fmt.Errorf("found %d options and the answer %d, expected %d and a place from 0 to %d",
			len(q.Options), q.Answer, OptionCount, OptionCount-1)
	}
	if err := checkOptions(q.OptionTexts()); err != nil {
		return err
	}
	i := slices.IndexFunc(c.Chains, func(chain Chain) bool { return chain.ID == q.Chain })
	if i < 0 {
		return fmt.Errorf("the clip has no chain %s", records.Quote(q.Chain))
	}
	chain, fits := c.Chains[i], false
	switch q.Type {
	case EventUnderstanding, MentalState:
		node := chain.Node(q.About)
		fits = node != nil && (node.Kind == Event) == (q.Type == EventUnderstanding)
	case CausalWhy, CausalHow:
		fits = slices.ContainsFunc(chain.Subchains, func(s Subchain) bool { return s.ID == q.About })
	}
	if !fits {
		return fmt.Errorf("a question of type %s cannot be about %s: EU is about an event, MSE about a mental state, "+
			"and CW and CH/W about a subchain", records.Quote(string(q.Type)), records.Quote(q.About))
	}
	return nil
}

func checkOptions(texts []string) error {
	if slices.ContainsFunc(texts, blank) {
		return errors.New("an option is empty")
	}
	if text, found := repeated(texts, normalizeOption); found {
		return fmt.Errorf("the options must differ, but %s stands twice", records.Quote(text))
	}
	return nil
}

// normalizeOption drops case, spacing and a final full stop. It keeps signs and other symbols, by which
// -5 differs from 5, and C++ from C#.
func normalizeOption(text string) string {
	text = strings.Join(strings.Fields(strings.ToLower(text)), " ")
	return cmp.Or(strings.TrimSuffix(text, "."), text)
}

func (c *Clip) checkChains() error {
	return cmp.Or(
		checkEach(OfChain, c.Chains, func(chain Chain) string { return chain.ID }, Chain.Check),
		checkEach(OfQuestion, c.Questions, func(q Question) string { return q.ID }, c.CheckQuestion),
	)
}

// checkAnswersGiven refuses a line of drafts in which a question has no answer, which would be read as 0.
func checkAnswersGiven(line records.Record) error {
	var given struct {
		Questions []struct {
			Answer *int `json:"answer"`
		} `json:"questions"`
	}
	err := line.Decode(&given)
	for _, q := range given.Questions {
		if q.Answer == nil {
			return errors.New("a question has no answer")
		}
	}
	return err
}

type chainType struct{ typeDefaults }

func (chainType) brief(a Answer) string { return plural.Count(len(a.Chain.Nodes), "node") }

func (chainType) each(c *Clip, visit visitor) {
	for i, chain := range c.Chains {
		chain.Provenance = Provenance{}
		visit(OfChain.Key(chain.ID), Answer{Chain: &chain}, &c.Chains[i].Provenance)
	}
}

func (chainType) add(c *Clip, sheet Sheet, key Key, p Provenance) {
	chain := *sheet[key].Chain
	chain.Provenance = p
	c.Chains = append(c.Chains, chain)
}

func (chainType) content(_ string, _ Key, a Answer) []any {
	return []any{a.Chain.Nodes, a.Chain.Subchains}
}

func (chainType) isValid(_ Header, key Key, a Answer) bool {
	return a.Rejected || a.Chain != nil && a.Chain.ID == key.ID()
}

func (chainType) check(_ Header, _ Clip, sheet Sheet, key Key) error { return sheet[key].Chain.Check() }

type questionType struct{ typeDefaults }

func (questionType) brief(a Answer) string { return "option " + release.Letter(a.Question.Answer) }

func (questionType) each(c *Clip, visit visitor) {
	for i, q := range c.Questions {
		q.Provenance = Provenance{}
		visit(OfQuestion.Key(q.ID), Answer{Question: &q}, &c.Questions[i].Provenance)
	}
}

func (questionType) add(c *Clip, sheet Sheet, key Key, p Provenance) {
	q := *sheet[key].Question
	q.Provenance = p
	c.Questions = append(c.Questions, q)
}

// content does not depend on the order of the options.
func (questionType) content(clipID string, _ Key, a Answer) []any {
	q := a.Question.Shuffled(clipID)
	return []any{q.Type, q.About, q.Text, q.Options, q.Answer}
}

func (questionType) isValid(_ Header, key Key, a Answer) bool {
	return a.Rejected || a.Question != nil && a.Question.ID == key.ID()
}

func (questionType) check(_ Header, c Clip, sheet Sheet, key Key) error {
	q := *sheet[key].Question
	if q.Answer == unchosen {
		return errors.New("choose the right option")
	}
	c.Chains = []Chain{*sheet[OfChain.Key(q.Chain)].Chain}
	return c.CheckQuestion(q)
}

func (questionType) needs(_ Key, a Answer) []Key {
	if a.Question == nil {
		return nil
	}
	return []Key{OfChain.Key(a.Question.Chain)}
}

// value leaves out the model's notes, which a blind rater does not get.
func (t questionType) value(a Answer) string {
	plain := t.unanswered(a)
	plain.Question.Answer = a.Question.Answer
	return plain.String()
}

func (questionType) unanswered(a Answer) Answer {
	q := *a.Question
	q.Answer, q.Confidence, q.Options = unchosen, nil, slices.Clone(q.Options)
	for i := range q.Options {
		q.Options[i].Distractor = ""
	}
	a.Question = &q
	return a
}

func (questionType) measure(_ Key, a Answer) []Measurement {
	return []Measurement{{string(a.Question.Type), float64(a.Question.Answer)}}
}

func encodeChains(_ context.Context, s *Set, _ *manifest.Build) (map[string][]byte, error) {
	s.BalanceAnswers(nil) // again, since raters may have rejected questions
	var clips []release.Clip
	var questions []r3.Question
	var chains []r3.Chain
	for _, clip := range s.Clips {
		clips = append(clips, clip.releaseClip())
		for _, q := range clip.Questions {
			questions = append(questions, r3.Question{
				ID: clip.qualified(q.ID), Video: clip.ID, Text: q.Text, Options: q.OptionTexts(),
				Answer: int64(q.Answer), Type: string(q.Type), Provenance: q.Provenance.String(),
			})
		}
		for _, chain := range clip.Chains {
			if slices.ContainsFunc(clip.Questions, func(q Question) bool { return q.Chain == chain.ID }) {
				chains = append(chains, clip.encodeChain(chain))
			}
		}
	}
	return r3.Encode(s.Name, clips, questions, chains)
}

func (c *Clip) encodeChain(chain Chain) r3.Chain {
	asked := func(about string, types ...QuestionType) (ids []string) {
		for _, q := range c.Questions {
			if q.Chain == chain.ID && q.About == about && slices.Contains(types, q.Type) {
				ids = append(ids, c.qualified(q.ID))
			}
		}
		return ids
	}
	out := r3.Chain{ID: c.qualified(chain.ID), Video: c.ID, Provenance: chain.Provenance.String()}
	for _, n := range chain.Nodes {
		out.Nodes = append(out.Nodes, r3.Node{
			ID: n.ID, Kind: n.Kind, Text: n.Text, Questions: asked(n.ID, EventUnderstanding, MentalState),
		})
	}
	for _, sub := range chain.Subchains {
		out.Subchains = append(out.Subchains, r3.Subchain{
			ID: sub.ID, Causes: sub.Causes, Result: sub.Result,
			Why: asked(sub.ID, CausalWhy), How: asked(sub.ID, CausalHow),
		})
	}
	return out
}
