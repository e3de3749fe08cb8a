package annotatetest

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// Markup would run, or change the page, if it were taken for anything but text.
const Markup = `</textarea></script><img src=x onerror="document.title='ran'"> <b>&amp;</b>`

var drafted = label.Provenance{
	Status: label.ModelLabelled, Step: label.Step{Model: "stand-in", Stage: "draft", Prompt: "0"},
}

// Drafts writes the same invented labels for each of the clips, which last 2 s or more, and gives
// the file's path. build is their folder.
func Drafts(t testing.TB, kind label.Kind, build string, clips ...label.Clip) string {
	t.Helper()
	set := label.Set{Header: label.Header{Kind: kind, Name: "Kitchens", Build: build}}
	for _, clip := range clips {
		switch kind {
		case label.Pivots:
			set.Rubric = label.Pivots.DefaultRubric()
			addPairs(&clip)
		case label.Chains:
			addChain(&clip)
		default:
			addBehaviours(&clip)
		}
		set.Clips = append(set.Clips, clip)
	}
	path := filepath.Join(t.TempDir(), "drafts.jsonl")
	Write(t, path, &set)
	return path
}

// Write writes a set as a drafts file.
func Write(t testing.TB, path string, set *label.Set) {
	t.Helper()
	var text strings.Builder
	if err := set.Encode(&text, nil); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, path, text.String())
}

func at(milliseconds int) *release.Seconds {
	return new(release.Seconds(time.Duration(milliseconds) * time.Millisecond))
}

// addPairs scores the chef 1 on every dimension, and the apprentice -1.
func addPairs(clip *label.Clip) {
	const chef, apprentice = "woman in white", "man in apron"
	clip.Cast = []label.Person{{Name: chef, Provenance: drafted}, {Name: apprentice, Provenance: drafted}}
	clip.Pairs = []label.Pair{{Subject: chef, Target: apprentice}, {Subject: apprentice, Target: chef}}
	for i, rationale := range []string{"She points at the pan, and he follows.", Markup} {
		clip.Pairs[i].Scores = map[string]*label.Score{}
		for d, key := range label.Pivots.DefaultRubric().Keys() {
			clip.Pairs[i].Scores[key] = &label.Score{
				Value: new(1 - 2*i), At: at(250 * (d + 1)), Cues: []string{"E", "G"},
				Rationale: rationale, Provenance: drafted,
			}
		}
	}
}

// addChain asks two questions, whose right options are B and D.
func addChain(clip *label.Clip) {
	clip.Chains = []label.Chain{{
		ID: "c1", Provenance: drafted,
		Nodes: []label.Node{
			{ID: "n1", Kind: label.Event, Text: "The sauce starts to smoke"},
			{ID: "n2", Kind: "belief", Text: "He thinks that it is ruined"},
			{ID: "n3", Kind: "desire", Text: "He wants to keep his job"},
			{ID: "n4", Kind: label.Event, Text: "He hides the pan"},
		},
		Subchains: []label.Subchain{
			{ID: "s1", Causes: []string{"n1"}, Result: "n2"},
			{ID: "s2", Causes: []string{"n2", "n3"}, Result: "n4"},
		},
	}}
	options := func(right int, texts ...string) (all []label.Option) {
		for _, text := range texts {
			all = append(all, label.Option{Text: text, Distractor: label.Absent})
		}
		all[right].Distractor = ""
		return all
	}
	clip.Questions = []label.Question{
		{
			ID: "q1", Type: label.CausalWhy, Chain: "c1", About: "s2", Text: "Why does he hide the pan?",
			Options: options(1, "It is hot", "He fears for his job", "It is a gift", "She asked him to", "It is empty"),
			Answer:  1, Confidence: new(0.9), Provenance: drafted,
		},
		{
			ID: "q2", Type: label.EventUnderstanding, Chain: "c1", About: "n1", Text: "What happens to the sauce?",
			Options: options(3, "It spills", "It sets", "It is served", "It smokes", Markup),
			Answer:  3, Provenance: drafted,
		},
	}
}

// addBehaviours has the second of each theory's motives apply.
func addBehaviours(clip *label.Clip) {
	motives := func(needs []string) (all []label.Motive) {
		for i, need := range needs {
			all = append(all, label.Motive{Need: need, Option: "For " + label.Definitions[need], Applies: i == 1})
		}
		return all
	}
	clip.Story = []label.Picture{{At: at(500), Text: "The pan smokes."}, {At: at(1500), Text: "He eats what is left."}}
	for i, action := range []string{"takes the pan off the heat", "eats the rest"} {
		clip.Behaviours = append(clip.Behaviours, label.Behaviour{
			ID: "b" + release.Letter(i), Character: "man in apron", Action: action, Picture: i + 1,
			Maslow: motives(label.MaslowNeeds), Reiss: motives(label.ReissDesires), Provenance: drafted,
		})
	}
}
