package drafttest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
)

// schema is what Good reads of a reply's schema.
type schema struct {
	Title            string
	Required         []string
	Properties       map[string]schema
	Items            *schema
	Defs             map[string]schema `json:"$defs"`
	Enum             []json.RawMessage
	Maximum          int
	ExclusiveMaximum float64
}

// Cast is the people whom Good sees in every clip.
var Cast = []string{"woman in yellow", "bearded man"}

// Good gives a valid reply to any stage, which lets every draft pass. What it leaves to chance, such
// as scores, evidence times and cues, depends only on the prompt and its images.
func Good(c Call) Response {
	seed := sha256.New()
	seed.Write([]byte(c.Text))
	for _, image := range c.Images {
		seed.Write(image)
	}
	random := rand.New(rand.NewChaCha8([32]byte(seed.Sum(nil))))
	var reply object
	switch c.Stage {
	case "cast":
		reply = object{"people": Cast}
	case "scores":
		reply = scores(c, random)
	case "chains":
		reply = object{"chains": []object{chain("pot"), chain("door")}}
	case "correct":
		reply = c.schema.each(func(string) any { return object{"reason": "It fits.", "verdict": "keep"} })
	case "questions":
		reply = object{
			"question": fmt.Sprintf("What is the case, number %d?", random.Uint32()), "answer": "The right one",
			"absent": []string{"A dog barks", "Rain sets in"}, "not_cause": []string{"He sits down", "She looks up"},
		}
	case "verify":
		supported := object{"reason": "Seen.", "verdict": "supported", "confidence": 0.9}
		reply = c.schema.each(func(string) any { return supported })
	case "filter":
		reply = object{"answer": "A"}
	case "behaviours":
		last := c.schema.Properties["behaviours"].Items.Properties["picture"].Maximum
		reply = object{"behaviours": []object{
			{"picture": 1, "character": Cast[0], "behaviour": "She stirs the pot."},
			{"picture": min(2, last), "character": Cast[1], "behaviour": "He opens the door."},
		}}
	case "motives":
		reply = c.schema.each(func(theory string) any { return motives(c.schema.Properties[theory], random) })
	case "review":
		reply = object{"reason": "Grounded.", "verdict": "accept"}
	}
	text, _ := json.Marshal(reply) // of plain values
	return Response{Text: string(text)}
}

// each makes an object with every key that the schema requires.
func (s schema) each(value func(key string) any) object {
	members := object{}
	for _, key := range s.Required {
		members[key] = value(key)
	}
	return members
}

var direction = regexp.MustCompile(`the subject, "(.*?)", stands to the target, "(.*?)"`)

func scores(c Call, random *rand.Rand) object {
	rating := c.schema.Defs["rating"].Properties
	scale, cues := rating["score"].Enum, rating["cues"].Items.Enum
	tenths := int(rating["timestamp_sec"].ExclusiveMaximum * 10)
	names := direction.FindStringSubmatch(c.Text)
	all := c.schema.Properties["scores"].each(func(key string) any {
		random.Shuffle(len(cues), func(i, j int) { cues[i], cues[j] = cues[j], cues[i] })
		return object{
			"rationale": "What shows " + key + ".", "timestamp_sec": float64(random.IntN(tenths)) / 10,
			"cues": slices.Clone(cues[:2]), "score": scale[random.IntN(len(scale))],
		}
	})
	return object{"subject": names[1], "target": names[2], "scores": all}
}

// chain has three nodes and two subchains, and so gives seven questions.
func chain(thing string) object {
	return object{
		"nodes": []object{
			{"id": "n1", "kind": "event", "text": "The " + thing + " rattles."},
			{"id": "n2", "kind": "belief", "text": "She thinks that the " + thing + " is loose."},
			{"id": "n3", "kind": "event", "text": "She holds the " + thing + "."},
		},
		"subchains": []object{
			{"causes": []string{"n1"}, "result": "n2"},
			{"causes": []string{"n1", "n2"}, "result": "n3"},
		},
	}
}

// motives has a theory's second need apply.
func motives(theory schema, random *rand.Rand) object {
	return theory.each(func(need string) any {
		option := fmt.Sprintf("For %s, %d.", need, random.Uint32())
		return object{"option": option, "applies": need == theory.Required[1]}
	})
}
