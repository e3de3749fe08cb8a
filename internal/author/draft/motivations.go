package draft

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/author/label"
)

const (
	storyStage      = "story"
	behavioursStage = "behaviours"
	motivesStage    = "motives"
	reviewStage     = "review"
	rewriteStage    = "rewrite"
)

var (
	aboutBehaviour = []string{storyPlaceholder, "character", "behaviour"}
	theories       = schemaValues{"maslow": label.MaslowNeeds, "reiss": label.ReissDesires}

	motivationsStages = []stageSpec{
		{
			name: behavioursStage, unit: "clip", do: (*work).findBehaviours,
			needs: []string{storyPlaceholder}, values: schemaValues{"pictures": 1},
		},
		{
			name: motivesStage, unit: "behaviour", do: (*work).writeMotives, values: theories,
			needs: aboutBehaviour, offers: []string{"definitions"},
		},
		{
			name: reviewStage, unit: "behaviour", role: reviewer,
			needs: slices.Concat(aboutBehaviour, []string{"motives"}), offers: []string{"definitions"},
		},
		{
			name: rewriteStage, unit: "behaviour", values: theories,
			needs: slices.Concat(aboutBehaviour, []string{"objection"}), offers: []string{"definitions", "motives"},
		},
	}
)

type behavioursReply struct {
	Behaviours []struct {
		label.Behaviour
		ID any `json:"id"` // ignored, whatever a pipeline's schema makes of it
	} `json:"behaviours"`
}

func (r *behavioursReply) list() []label.Behaviour {
	all := make([]label.Behaviour, len(r.Behaviours))
	for i, b := range r.Behaviours {
		all[i] = label.Behaviour{
			ID: fmt.Sprint("b", i+1), Picture: b.Picture, Character: oneLine(b.Character), Action: oneLine(b.Action),
		}
	}
	return all
}

func (w *work) checkBehaviours(r *behavioursReply) error {
	all := r.list()
	for i, b := range all {
		same := func(o label.Behaviour) bool {
			return label.SameText(o.Character+" "+o.Action, b.Character+" "+b.Action)
		}
		switch {
		case b.Character == "" || b.Action == "":
			return fmt.Errorf("behaviour %d needs a character and what they do", i+1)
		case b.Picture < 1 || b.Picture > len(w.pictures):
			return fmt.Errorf("behaviour %d is in picture %d, and the story has 1 to %d",
				i+1, b.Picture, len(w.pictures))
		case i > 0 && b.Picture < all[i-1].Picture:
			return fmt.Errorf("behaviour %d is in an earlier picture than the one before it; list them in order", i+1)
		case slices.ContainsFunc(all[:i], same):
			return fmt.Errorf("behaviour %d repeats an earlier one", i+1)
		}
	}
	return nil
}

func (w *work) findBehaviours() error {
	if err := w.loadStory(); err != nil {
		return err
	}
	return ask(w, call[behavioursReply]{
		stage: behavioursStage, values: schemaValues{"pictures": len(w.pictures)}, check: w.checkBehaviours,
		use: func(a answer[behavioursReply]) {
			if a.reply != nil && len(a.reply.Behaviours) == 0 {
				a.fault = "the model found no behaviour"
			}
			if w.keepUnless(behavioursStage, wholeClip, a.fault) {
				w.clip.Behaviours = a.reply.list()
			}
		},
	})
}

// An attempt is a behaviour whose motives are being written and reviewed.
type attempt struct {
	label.Behaviour
	next      string // the stage that it waits for, if any
	objection string // to its latest motives
	// outcomes has, for each stage that it reached, why it did not pass, or "". After the first
	// round, writing and review both count as the rewriting.
	outcomes map[string]string
}

// writeMotives has the first motives reviewed, and each rewriting of those that were rejected.
func (w *work) writeMotives() error {
	var attempts []*attempt
	for _, b := range w.clip.Behaviours {
		attempts = append(attempts, &attempt{Behaviour: b, next: motivesStage, outcomes: map[string]string{}})
	}
	for round := range 1 + w.Pipeline.Rewrites {
		if err := w.propose(attempts, round); err != nil {
			return err
		}
		if err := w.review(attempts, round); err != nil {
			return err
		}
	}
	w.clip.Behaviours = nil
	for _, a := range attempts {
		w.count(a)
	}
	return nil
}

// count keeps a behaviour that passed its last stage. One that review rejected is dropped there even
// if its rewriting passed, so that the summary shows both.
func (w *work) count(a *attempt) {
	passed := false
	for _, stage := range []string{motivesStage, reviewStage, rewriteStage} {
		if reason, reached := a.outcomes[stage]; reached {
			passed = w.keepUnless(stage, "behaviour "+a.ID+" ("+a.Action+")", reason)
		}
	}
	if passed {
		w.clip.Behaviours = append(w.clip.Behaviours, a.Behaviour)
	}
}

// behaviourCall shows the story only up to the behaviour.
func behaviourCall[R any](a *attempt, round int, check func(*R) error, use func(answer[R])) call[R] {
	return call[R]{
		stage: a.next, about: fmt.Sprintf("%s, round %d", a.ID, round+1), lastPicture: a.Picture,
		values: theories, check: check, use: use,
		texts: texts{
			"character": a.Character, "behaviour": a.Action, "definitions": definitions(),
			"motives": showMotives(a.Behaviour), "objection": a.objection,
		},
	}
}

type motivesReply struct {
	Maslow map[string]motiveReply `json:"maslow"`
	Reiss  map[string]motiveReply `json:"reiss"`
}

type motiveReply struct {
	Option  string `json:"option"`
	Applies *bool  `json:"applies"`
}

// fill leaves out a motive that the reply lacks, which the behaviour's check then reports.
func (r *motivesReply) fill(b label.Behaviour) label.Behaviour {
	inOrder := func(given map[string]motiveReply, needs []string) (motives []label.Motive) {
		for _, need := range needs {
			if m := given[need]; m.Applies != nil {
				motives = append(motives, label.Motive{Need: need, Option: oneLine(m.Option), Applies: *m.Applies})
			}
		}
		return motives
	}
	b.Maslow, b.Reiss = inOrder(r.Maslow, label.MaslowNeeds), inOrder(r.Reiss, label.ReissDesires)
	return b
}

// propose writes motives, or writes them again.
func (w *work) propose(attempts []*attempt, round int) error {
	var calls []call[motivesReply]
	for _, a := range attempts {
		check := func(r *motivesReply) error { return w.clip.CheckBehaviour(r.fill(a.Behaviour)) }
		use := func(got answer[motivesReply]) {
			a.outcomes[got.step.Stage], a.next = got.fault, ""
			if got.reply != nil {
				a.Behaviour = got.reply.fill(a.Behaviour)
				a.Provenance, a.next = got.provenance(), reviewStage
			}
		}
		if a.next != "" {
			calls = append(calls, behaviourCall(a, round, check, use))
		}
	}
	return ask(w, calls...)
}

// review sends back for rewriting the motives that the reviewer has an objection to.
func (w *work) review(attempts []*attempt, round int) error {
	countsAs := reviewStage
	if round > 0 {
		countsAs = rewriteStage
	}
	var calls []call[verdict]
	for _, a := range attempts {
		use := func(got answer[verdict]) {
			a.outcomes[countsAs], a.next, a.Provenance.Reviews = got.fault, "", []label.Step{got.step}
			if v := got.reply; v != nil && v.objection("accept") != "" {
				a.outcomes[countsAs], a.next, a.objection = v.objection("accept"), rewriteStage, oneLine(v.Reason)
			}
		}
		if a.next != "" {
			calls = append(calls, behaviourCall(a, round, (*verdict).check, use))
		}
	}
	return ask(w, calls...)
}

func (v *verdict) check() error {
	if v.Verdict == "" {
		return errors.New("it has no verdict")
	}
	return nil
}

var definitions = sync.OnceValue(func() string {
	list := func(title string, needs []string) string {
		for _, need := range needs {
			title += "\n- " + need + ": " + label.Definitions[need]
		}
		return title + "\n"
	}
	return list("Maslow's needs:", label.MaslowNeeds) + "\n" + list("Reiss's desires:", label.ReissDesires)
})

func showMotives(b label.Behaviour) string {
	list := func(title string, motives []label.Motive) string {
		for _, m := range motives {
			mark := "does not apply"
			if m.Applies {
				mark = "APPLIES"
			}
			title += fmt.Sprintf("\n- %s (%s): %s", m.Need, mark, m.Option)
		}
		return title + "\n"
	}
	return list("By Maslow's needs:", b.Maslow) + "\n" + list("By Reiss's desires:", b.Reiss)
}

// loadStory finds the story's pictures. They are kept in the journal, since a video's take a decode.
func (w *work) loadStory() error {
	identity := []string{storyStage, w.clip.ID}
	for _, file := range w.entry.Files() {
		identity = append(identity, file.SHA256)
	}
	key := digest(identity...)
	if old, found := w.journal.find(key); !found || json.Unmarshal(old.Reply, &w.clip.Story) != nil {
		if w.mode == replaying || w.mode == planning && w.summary.Example != "" {
			return w.notAsked(behavioursStage, nil)
		}
		if err := w.findStory(key); err != nil {
			return err
		}
	}
	images := sync.OnceValues(func() (images [][]byte, err error) {
		defer w.takeDecoder()()
		images, err = label.Images(w.ctx, w.build, w.clip.ID, w.clip.Story)
		for i := 0; i < len(images) && err == nil; i++ {
			images[i], err = shrink(images[i], w.MaxSide)
		}
		return images, err
	})
	for i, p := range w.clip.Story {
		w.pictures = append(w.pictures, picture{
			id: key, before: fmt.Sprintf("Picture %d:\n", i+1), after: strings.TrimRight("\n"+p.Text, "\n") + "\n",
			load: func() ([]byte, error) {
				all, err := images()
				if err != nil {
					return nil, err
				}
				return all[i], nil
			},
		})
	}
	return nil
}

func (w *work) findStory(key string) (err error) {
	defer w.takeDecoder()()
	if w.clip.Story, err = w.stories.Of(w.ctx, w.clip.ID); err != nil {
		return err
	}
	story, err := json.Marshal(w.clip.Story)
	if err != nil {
		return err
	}
	return w.journal.add(entry{Key: key, Clip: w.clip.ID, Step: label.Step{Stage: storyStage}, Reply: story})
}

func (r *run) takeDecoder() (release func()) {
	r.decoding <- struct{}{}
	return func() { <-r.decoding }
}
