package draft

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/optionorder"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

const (
	alignStage     = "align"
	chainsStage    = "chains"
	correctStage   = "correct"
	questionsStage = "questions"
	verifyStage    = "verify"
	filterStage    = "filter"
)

var chainsStages = []stageSpec{
	{name: alignStage, unit: "clip", do: (*work).align, byCode: true},
	{name: chainsStage, unit: "clip", do: (*work).infer, needs: []string{"text"}, offers: []string{framesPlaceholder}},
	{
		name: correctStage, unit: "chain", do: (*work).correct, needs: []string{"chains"},
		offers: []string{"text", framesPlaceholder}, values: schemaValues{"chains": []string{"c1"}},
	},
	{
		name: questionsStage, unit: "question", do: (*work).question, needs: []string{"task"},
		offers: []string{"text", "chain", framesPlaceholder},
		tasks: map[label.QuestionType][]string{
			label.EventUnderstanding: {"node"}, label.MentalState: {"node"},
			label.CausalWhy: {"causes", "result"}, label.CausalHow: {"causes", "result"},
		},
	},
	{
		name: verifyStage, unit: "question", do: (*work).verify, role: reviewer,
		needs: []string{"questions", framesPlaceholder}, offers: []string{"transcript", "length"},
		values: schemaValues{"questions": []string{"q1"}},
	},
	{
		name: filterStage, unit: "question", do: (*work).filter, role: filterer,
		needs: []string{"question"}, offers: []string{framesPlaceholder, "transcript", "length"},
	},
}

// maxScript is the most bytes of a clip's own text, which is about all that a model's context holds.
const maxScript = 400 << 10

// align gathers the clip's text: what its dataset says of it, the author's script, and its subtitles.
func (w *work) align() error {
	speech, err := w.loadVideo()
	if err != nil {
		return err
	}
	script := ""
	if w.Texts != "" {
		file := records.In(w.Texts, w.clip.ID+".txt")
		if script, err = file.Text(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		} else if len(script) > maxScript {
			return fmt.Errorf("%s is larger than the limit of %d KiB; keep the part that the clip shows",
				file.Path(), maxScript>>10)
		}
	}
	plot := strings.Join(w.source.Captions, "\n")
	if strings.TrimSpace(plot+script+speech) == "" {
		w.keepUnless(alignStage, wholeClip, "it has no subtitles, description or script to infer chains from")
		return nil
	}
	var facts, sections []string
	labels := w.source.LabelTexts()
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		facts = append(facts, name+": "+strings.Join(labels[name], ", "))
	}
	for _, section := range [][2]string{
		{"About the clip", strings.Join(facts, "\n")},
		{"Description", plot},
		{"Script or plot", script},
		{"Subtitles", speech},
	} {
		if text := strings.TrimSpace(section[1]); text != "" {
			sections = append(sections, section[0]+":\n"+text)
		}
	}
	w.texts["text"] = strings.Join(sections, "\n\n")
	w.keepUnless(alignStage, wholeClip, "")
	return nil
}

type chainsReply struct {
	Chains []label.Chain `json:"chains"`
}

// check also gives the chains and subchains their ids, which no model is trusted with.
func (r *chainsReply) check() error {
	for i := range r.Chains {
		chain := &r.Chains[i]
		chain.ID = fmt.Sprint("c", i+1)
		for n := range chain.Nodes {
			chain.Nodes[n].Text = oneLine(chain.Nodes[n].Text)
		}
		for n := range chain.Subchains {
			sub := &chain.Subchains[n]
			sub.ID, sub.Causes = fmt.Sprint("s", n+1), slices.Compact(slices.Sorted(slices.Values(sub.Causes)))
		}
		if err := chain.Check(); err != nil {
			return fmt.Errorf("chain %d: %w", i+1, err)
		}
	}
	return nil
}

func (w *work) infer() error {
	if w.texts["text"] == "" {
		return nil
	}
	return ask(w, call[chainsReply]{stage: chainsStage, check: (*chainsReply).check, use: func(a answer[chainsReply]) {
		if a.reply != nil && len(a.reply.Chains) == 0 {
			a.fault = "the model found no causal chain"
		}
		if w.keepUnless(chainsStage, wholeClip, a.fault) {
			for _, chain := range a.reply.Chains {
				chain.Provenance = a.provenance()
				w.clip.Chains = append(w.clip.Chains, chain)
			}
		}
	}})
}

// A verdict is a model's judgement of one draft.
type verdict struct {
	Verdict    string   `json:"verdict"`
	Reason     string   `json:"reason"`
	Confidence *float64 `json:"confidence"`
}

// objection is empty where the verdict is the one that lets a draft pass.
func (v verdict) objection(pass string) string {
	if v.Verdict == pass {
		return ""
	}
	return v.Verdict + ": " + oneLine(v.Reason)
}

// verdicts are by the ids of what they judge.
type verdicts map[string]verdict

func (v verdicts) checkCovers(ids []string) error {
	for _, id := range ids {
		if v[id].Verdict == "" {
			return fmt.Errorf("%s has no verdict", id)
		}
	}
	return nil
}

// correct is the model's second look at its own chains.
func (w *work) correct() error {
	chains := w.clip.Chains
	if len(chains) == 0 {
		return nil
	}
	var ids, shown []string
	for _, chain := range chains {
		ids, shown = append(ids, chain.ID), append(shown, showChain(chain))
	}
	w.clip.Chains = nil
	return ask(w, call[verdicts]{
		stage: correctStage, texts: texts{"chains": strings.Join(shown, "\n")}, values: schemaValues{"chains": ids},
		check: func(v *verdicts) error { return v.checkCovers(ids) },
		use: func(a answer[verdicts]) {
			for _, chain := range chains {
				if a.reply != nil {
					a.fault = (*a.reply)[chain.ID].objection("keep")
				}
				if w.keepUnless(correctStage, "chain "+chain.ID, a.fault) {
					chain.Provenance.Reviews = []label.Step{a.step}
					w.clip.Chains = append(w.clip.Chains, chain)
				}
			}
		},
	})
}

func showChain(chain label.Chain) string {
	text := "Chain " + chain.ID + ":\n"
	for _, n := range chain.Nodes {
		text += fmt.Sprintf("- %s (%s): %s\n", n.ID, n.Kind, n.Text)
	}
	for _, sub := range chain.Subchains {
		text += fmt.Sprintf("- %s, therefore %s\n", strings.Join(sub.Causes, " and "), sub.Result)
	}
	return text
}

// A questionReply has no positions: code places the options.
type questionReply struct {
	Question string   `json:"question"`
	Answer   string   `json:"answer"`
	Absent   []string `json:"absent"`
	NotCause []string `json:"not_cause"`
}

// fill gives q its text and options.
func (r *questionReply) fill(q label.Question) label.Question {
	q.Text, q.Options, q.Answer = oneLine(r.Question), []label.Option{{Text: oneLine(r.Answer)}}, 0
	for _, text := range r.Absent {
		q.Options = append(q.Options, label.Option{Text: oneLine(text), Distractor: label.Absent})
	}
	for _, text := range r.NotCause {
		q.Options = append(q.Options, label.Option{Text: oneLine(text), Distractor: label.NotCause})
	}
	return q
}

// A letter or number before an option would stay with it when code moves it.
var lettered = regexp.MustCompile(`^\(?[A-Ea-e1-5][):]\s|^[A-E1-5]\.\s`)

func (w *work) checkQuestion(r *questionReply, q label.Question) error {
	if len(r.Absent) == 0 || len(r.NotCause) == 0 {
		return errors.New("it needs wrong answers of both kinds")
	}
	q = r.fill(q)
	options := q.OptionTexts()
	if slices.ContainsFunc(options, lettered.MatchString) {
		return errors.New("an option starts with a letter or a number; give the words alone")
	}
	// The reply gives its options no order, so such a reference means nothing.
	if len(optionorder.Classes(options)) > 1 {
		return errors.New(`an option refers to others, as "none of the above" does; make each stand alone`)
	}
	return w.clip.CheckQuestion(q)
}

// question writes one question on each node, and two on each subchain.
func (w *work) question() error {
	var calls []call[questionReply]
	for _, chain := range w.clip.Chains {
		plan := func(kind label.QuestionType, about, id string, parts texts) {
			q := label.Question{ID: chain.ID + "_" + id, Type: kind, Chain: chain.ID, About: about}
			task := parts.fill(w.Pipeline.stages[questionsStage].Tasks[kind])
			calls = append(calls, call[questionReply]{
				stage: questionsStage, about: q.ID, texts: texts{"chain": showChain(chain), "task": task},
				check: func(r *questionReply) error { return w.checkQuestion(r, q) },
				use:   func(a answer[questionReply]) { w.addQuestion(a, q) },
			})
		}
		for i, node := range chain.Nodes {
			kind := label.MentalState
			if node.Kind == label.Event {
				kind = label.EventUnderstanding
			}
			plan(kind, node.ID, fmt.Sprint("n", i+1), texts{"node": node.Text})
		}
		for _, sub := range chain.Subchains {
			var causes []string
			for _, id := range sub.Causes {
				causes = append(causes, chain.Node(id).Text)
			}
			parts := texts{"causes": strings.Join(causes, " "), "result": chain.Node(sub.Result).Text}
			plan(label.CausalWhy, sub.ID, sub.ID+"_why", parts)
			plan(label.CausalHow, sub.ID, sub.ID+"_how", parts)
		}
	}
	return ask(w, calls...)
}

func (w *work) addQuestion(a answer[questionReply], q label.Question) {
	if a.reply != nil {
		q = a.reply.fill(q).Shuffled(w.clip.ID)
		q.Provenance = a.provenance()
		same := func(old label.Question) bool { return label.SameText(old.Text, q.Text) }
		if slices.ContainsFunc(w.clip.Questions, same) {
			a.fault = "an earlier question has the same words"
		}
	}
	w.keepQuestionUnless(questionsStage, q, a.fault)
}

func (w *work) keepQuestionUnless(stage string, q label.Question, reason string) {
	if w.keepUnless(stage, "question "+q.ID, reason) {
		w.clip.Questions = append(w.clip.Questions, q)
	}
}

func showQuestion(q label.Question) string {
	text := q.Text + "\n"
	for i, option := range q.Options {
		text += release.Letter(i) + ". " + option.Text + "\n"
	}
	return text
}

// verify checks each chain's questions against the video, in one call so that its frames are sent once.
func (w *work) verify() error {
	var calls []call[verdicts]
	for _, chain := range w.clip.Chains {
		ofOther := func(q label.Question) bool { return q.Chain != chain.ID }
		if questions := slices.DeleteFunc(slices.Clone(w.clip.Questions), ofOther); len(questions) > 0 {
			calls = append(calls, w.verifyCall(chain.ID, questions))
		}
	}
	w.clip.Questions = nil
	return ask(w, calls...)
}

func (w *work) verifyCall(chain string, questions []label.Question) call[verdicts] {
	var ids, shown []string
	for _, q := range questions {
		ids = append(ids, q.ID)
		shown = append(shown, q.ID+": "+showQuestion(q)+"Right answer: "+release.Letter(q.Answer)+"\n")
	}
	return call[verdicts]{
		stage: verifyStage, about: chain,
		texts: texts{"questions": strings.Join(shown, "\n")}, values: schemaValues{"questions": ids},
		check: func(v *verdicts) error { return v.checkConfidences(ids) },
		use: func(a answer[verdicts]) {
			for _, q := range questions {
				if a.reply != nil {
					v := (*a.reply)[q.ID]
					if a.fault = v.objection("supported"); a.fault == "" && *v.Confidence < w.Pipeline.MinConfidence {
						a.fault = fmt.Sprintf("supported with a confidence of only %v", *v.Confidence)
					}
					q.Confidence, q.Provenance.Reviews = v.Confidence, []label.Step{a.step}
				}
				w.keepQuestionUnless(verifyStage, q, a.fault)
			}
		},
	}
}

func (v verdicts) checkConfidences(ids []string) error {
	for _, id := range ids {
		if c := v[id].Confidence; c == nil || *c < 0 || *c > 1 {
			return fmt.Errorf("%s has no confidence from 0 to 1", id)
		}
	}
	return v.checkCovers(ids)
}

type filterReply struct {
	Answer string `json:"answer"`
}

// filter drops what a model already answers. A model that gives no usable answer has not.
func (w *work) filter() error {
	if w.Filter.Name == "" {
		return nil
	}
	calls := make([]call[filterReply], len(w.clip.Questions))
	for i, q := range w.clip.Questions {
		calls[i] = call[filterReply]{
			stage: filterStage, about: q.ID, texts: texts{"question": showQuestion(q)},
			check: func(r *filterReply) error {
				if last := release.Letter(len(q.Options) - 1); len(r.Answer) != 1 || r.Answer < "A" || r.Answer > last {
					return fmt.Errorf("the answer is to be one letter from A to %s", last)
				}
				return nil
			},
			use: func(a answer[filterReply]) {
				reason := ""
				if a.reply != nil && a.reply.Answer == release.Letter(q.Answer) {
					reason = w.Filter.Name + " answers it"
				}
				q.Provenance.Reviews = append(q.Provenance.Reviews, a.step)
				w.keepQuestionUnless(filterStage, q, reason)
			},
		}
	}
	w.clip.Questions = nil
	return ask(w, calls...)
}
