package draft

import (
	"cmp"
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
		{name: behavioursStage, unit: "clip", needs: []string{storyPlaceholder}, values: schemaValues{"pictures": 1}},
		{
			name: motivesStage, unit: "behaviour", values: theories,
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

// storyWork is the work on a clip, with its story as prompts show it.
type storyWork struct {
	*work
	pictures []picture
}

func (w *work) draftMotivations() error {
	s := storyWork{work: w}
	if err := s.loadStory(); err != nil {
		return err
	}
	behaviours, err := s.extract()
	if err != nil {
		return err
	}
	attempts := make([]*attempt, len(behaviours))
	for i, b := range behaviours {
		attempts[i] = &attempt{Behaviour: b}
	}
	// The first motives are reviewed, and so is each rewriting of those that were rejected.
	for round, left := 0, attempts; round <= w.Pipeline.rewrites && len(left) > 0; round++ {
		if left, err = s.propose(left, round); err != nil {
			return err
		}
		if left, err = s.review(left, round); err != nil {
			return err
		}
	}
	for _, a := range attempts {
		s.count(a)
	}
	return nil
}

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

func (w *storyWork) checkBehaviours(r *behavioursReply) error {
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

func (w *storyWork) extract() ([]label.Behaviour, error) {
	a, err := ask(w.work, call[behavioursReply]{
		stage: behavioursStage, pictures: w.pictures, values: schemaValues{"pictures": len(w.pictures)},
		check: w.checkBehaviours,
	})
	if err != nil {
		return nil, err
	}
	if a.reply != nil && len(a.reply.Behaviours) == 0 {
		a.fault = "the model found no behaviour"
	}
	if !w.keepUnless(behavioursStage, wholeClip, a.fault) {
		return nil, nil
	}
	return a.reply.list(), nil
}

// An attempt is a behaviour whose motives are being written and reviewed.
type attempt struct {
	label.Behaviour
	objection string // to its latest motives
	// outcomes has, for each stage that it reached, why it did not pass, or "".
	outcomes map[string]string
}

// note records how a round went. In later rounds, writing and review both count as the rewriting.
func (a *attempt) note(stage string, round int, reason string) {
	if a.outcomes == nil {
		a.outcomes = map[string]string{}
	}
	if round > 0 {
		stage = rewriteStage
	}
	a.outcomes[stage] = reason
}

// count keeps a behaviour that passed its last stage. One that review rejected is dropped there even
// if its rewriting passed, so that the summary shows both.
func (w *storyWork) count(a *attempt) {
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
func behaviourCall[R any](w *storyWork, stage string, a *attempt, round int, check func(*R) error) call[R] {
	return call[R]{
		stage: stage, about: fmt.Sprintf("%s, round %d", a.ID, round+1), pictures: w.pictures[:a.Picture],
		values: theories, check: check,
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

// propose writes motives, or writes them again, and gives the attempts that got some.
func (w *storyWork) propose(attempts []*attempt, round int) (written []*attempt, err error) {
	stage := motivesStage
	if round > 0 {
		stage = rewriteStage
	}
	calls := make([]call[motivesReply], len(attempts))
	for i, a := range attempts {
		calls[i] = behaviourCall(w, stage, a, round, func(r *motivesReply) error {
			return w.clip.CheckBehaviour(r.fill(a.Behaviour))
		})
	}
	answers, err := askAll(w.work, calls)
	if err != nil {
		return nil, err
	}
	for i, a := range attempts {
		if a.note(stage, round, answers[i].fault); answers[i].reply != nil {
			a.Behaviour = answers[i].reply.fill(a.Behaviour)
			a.Provenance = answers[i].provenance()
			written = append(written, a)
		}
	}
	return written, nil
}

// review gives the attempts that the reviewer has an objection to.
func (w *storyWork) review(attempts []*attempt, round int) (rejected []*attempt, err error) {
	calls := make([]call[verdict], len(attempts))
	for i, a := range attempts {
		calls[i] = behaviourCall(w, reviewStage, a, round, func(v *verdict) error {
			if v.Verdict == "" {
				return errors.New("it has no verdict")
			}
			return nil
		})
	}
	answers, err := askAll(w.work, calls)
	if err != nil {
		return nil, err
	}
	for i, a := range attempts {
		objection := ""
		if v := answers[i].reply; v != nil {
			objection, a.objection = v.objection("accept"), oneLine(v.Reason)
		}
		a.note(reviewStage, round, cmp.Or(answers[i].fault, objection))
		a.Provenance.Reviews = []label.Step{answers[i].step}
		if objection != "" {
			rejected = append(rejected, a)
		}
	}
	return rejected, nil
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
func (w *storyWork) loadStory() error {
	identity := []string{storyStage, w.clip.ID}
	for _, file := range w.entry.Files() {
		identity = append(identity, file.SHA256)
	}
	key := digest(identity...)
	if old, found := w.journal.find(key); !found || json.Unmarshal(old.Reply, &w.clip.Story) != nil {
		if w.offline && !w.summary.wantsExample() {
			w.summary.notAsked(behavioursStage, w.clip.ID, prompt{})
			return errNotAsked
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

func (w *storyWork) findStory(key string) (err error) {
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
