package draft

import (
	"fmt"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/release"
)

const (
	castStage   = "cast"
	scoresStage = "scores"
)

var pivotsStages = []stageSpec{
	{
		name: castStage, unit: "clip", do: (*work).nameCast,
		needs: []string{framesPlaceholder}, offers: []string{"transcript", "length"},
	},
	{
		name: scoresStage, unit: "pair", do: (*work).scorePairs, needs: []string{"subject", "target"},
		offers: []string{framesPlaceholder, "transcript", "length", "cast", "definition", "cues"},
		values: schemaValues{
			"cast": []string{"a"}, "dimensions": []string{"P"}, "cues": []string{"A"}, "scale": []int{0}, "length": 30,
		},
	},
}

type castReply struct {
	People []string `json:"people"`
}

type scoresReply struct {
	Subject string `json:"subject"`
	Target  string `json:"target"`
	Scores  map[string]struct {
		label.Score
		Number *float64 `json:"score"` // in place of Value, since 1.0 is an integer to a schema
	} `json:"scores"`
}

// maxCast bounds the calls of a clip, whatever a pipeline's schema allows.
const maxCast = 8

func (w *work) nameCast() error {
	if _, err := w.loadVideo(); err != nil {
		return err
	}
	return ask(w, call[castReply]{stage: castStage, check: checkCast, use: func(a answer[castReply]) {
		if a.reply != nil && len(a.reply.People) < 2 {
			a.fault = "fewer than two people take part"
		}
		if w.keepUnless(castStage, wholeClip, a.fault) {
			for _, name := range a.reply.People {
				w.clip.Cast = append(w.clip.Cast, label.Person{Name: name, Provenance: a.provenance()})
			}
		}
	}})
}

func (w *work) scorePairs() error {
	var calls []call[scoresReply]
	cast := w.clip.CastNames()
	for _, subject := range cast {
		for _, target := range cast {
			if target != subject {
				calls = append(calls, w.scoresCall(cast, subject, target))
			}
		}
	}
	return ask(w, calls...)
}

func checkCast(r *castReply) error {
	if len(r.People) > maxCast {
		return fmt.Errorf("it names %d people, and the limit is %d", len(r.People), maxCast)
	}
	for i, name := range r.People {
		r.People[i] = oneLine(name)
	}
	return label.CheckCast(r.People)
}

func (w *work) scoresCall(cast []string, subject, target string) call[scoresReply] {
	rubric, about := w.Pipeline.Rubric, subject+" towards "+target
	var cues []string
	for _, key := range rubric.CueKeys() {
		cues = append(cues, "- "+key+": "+rubric.Cues[key])
	}
	cueKeys := rubric.CueKeys()
	if len(cueKeys) == 0 {
		cues, cueKeys = []string{"(There are none; leave the cues empty.)"}, []string{""} // an enum cannot be empty
	}
	return call[scoresReply]{
		stage: scoresStage, about: about,
		texts: texts{
			"subject": subject, "target": target, "cast": strings.Join(cast, "; "),
			"definition": rubric.Definition(), "cues": strings.Join(cues, "\n"),
		},
		values: schemaValues{
			"cast": cast, "dimensions": rubric.Keys(), "cues": cueKeys, "scale": rubric.Scores(),
			"length": w.clip.Video.Length(),
		},
		check: func(r *scoresReply) error {
			for _, key := range rubric.Keys() {
				if score := r.Scores[key].Number; score == nil || *score != float64(int(*score)) {
					return fmt.Errorf("dimension %s has no whole number for its score", key)
				}
			}
			if err := w.clip.CheckPair(r.pair(label.Provenance{}), rubric); err != nil {
				return err
			}
			if r.Subject != subject || r.Target != target {
				return fmt.Errorf("the subject is to be %q, and the target %q", subject, target)
			}
			return nil
		},
		use: func(a answer[scoresReply]) {
			if w.keepUnless(scoresStage, about, a.fault) {
				w.clip.Pairs = append(w.clip.Pairs, a.reply.pair(a.provenance()))
			}
		},
	}
}

func (r *scoresReply) pair(provenance label.Provenance) label.Pair {
	pair := label.Pair{Subject: r.Subject, Target: r.Target, Scores: map[string]*label.Score{}}
	for key, given := range r.Scores {
		if given.Number == nil {
			continue
		}
		score := given.Score
		score.Value, score.Provenance = new(int(*given.Number)), provenance
		score.Cues, score.Rationale = append([]string{}, score.Cues...), oneLine(score.Rationale)
		if given.At != nil {
			score.At = new(release.Seconds(given.At.Duration().Round(time.Millisecond)))
		}
		pair.Scores[key] = &score
	}
	return pair
}
