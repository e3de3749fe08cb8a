package draft

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/records"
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
	{name: alignStage, unit: "clip", byCode: true},
	{name: chainsStage, unit: "clip", needs: []string{"text"}, offers: []string{framesPlaceholder}},
	{
		name: correctStage, unit: "chain", needs: []string{"chains"}, offers: []string{"text", framesPlaceholder},
		values: schemaValues{"chains": []string{"c1"}},
	},
	{
		name: questionsStage, unit: "question", needs: []string{"task"},
		offers: []string{"text", "chain", framesPlaceholder},
		tasks: map[label.QuestionType][]string{
			label.EventUnderstanding: {"node"}, label.MentalState: {"node"},
			label.CausalWhy: {"causes", "result"}, label.CausalHow: {"causes", "result"},
		},
	},
	{
		name: verifyStage, unit: "question", role: reviewer,
		needs: []string{"questions", framesPlaceholder}, offers: []string{"transcript", "length"},
		values: schemaValues{"questions": []string{"q1"}},
	},
	{
		name: filterStage, unit: "question", role: filterer,
		needs: []string{"question"}, offers: []string{framesPlaceholder, "transcript", "length"},
	},
}

// chainsWork is the work on a clip, with what its stages show of it.
type chainsWork struct {
	*work
	speech, text string
	frames       []picture
}

func (w *work) draftChains() error {
	c := chainsWork{work: w, frames: w.frames()}
	if err := c.align(); err != nil || c.text == "" {
		return err
	}
	for _, stage := range []func() error{c.infer, c.correct, c.question, c.verify, c.filter} {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

// maxScript is the most bytes of a clip's own text, which is about all that a model's context holds.
const maxScript = 400 << 10

// align gathers the clip's text: what its dataset says of it, the author's script, and its subtitles.
func (w *chainsWork) align() (err error) {
	if w.speech, err = w.work.speech(); err != nil {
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
	if strings.TrimSpace(plot+script+w.speech) == "" {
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
		{"Subtitles", w.speech},
	} {
		if text := strings.TrimSpace(section[1]); text != "" {
			sections = append(sections, section[0]+":\n"+text)
		}
	}
	w.text = strings.Join(sections, "\n\n")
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

func (w *chainsWork) infer() error {
	a, err := ask(w.work, call[chainsReply]{
		stage: chainsStage, texts: texts{"text": w.text}, pictures: w.frames, check: (*chainsReply).check,
	})
	if err != nil {
		return err
	}
	if a.reply != nil && len(a.reply.Chains) == 0 {
		a.fault = "the model found no causal chain"
	}
	if w.keepUnless(chainsStage, wholeClip, a.fault) {
		for _, chain := range a.reply.Chains {
			chain.Provenance = a.provenance()
			w.clip.Chains = append(w.clip.Chains, chain)
		}
	}
	return nil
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
func (w *chainsWork) correct() error {
	if len(w.clip.Chains) == 0 {
		return nil
	}
	var ids, shown []string
	for _, chain := range w.clip.Chains {
		ids, shown = append(ids, chain.ID), append(shown, showChain(chain))
	}
	a, err := ask(w.work, call[verdicts]{
		stage: correctStage, texts: texts{"text": w.text, "chains": strings.Join(shown, "\n")}, pictures: w.frames,
		values: schemaValues{"chains": ids}, check: func(v *verdicts) error { return v.checkCovers(ids) },
	})
	if err != nil {
		return err
	}
	var kept []label.Chain
	for _, chain := range w.clip.Chains {
		reason := a.fault
		if a.reply != nil {
			reason = (*a.reply)[chain.ID].objection("keep")
		}
		if w.keepUnless(correctStage, "chain "+chain.ID, reason) {
			chain.Provenance.Reviews = []label.Step{a.step}
			kept = append(kept, chain)
		}
	}
	w.clip.Chains = kept
	return nil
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
