package draft

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// A call is one thing that a stage asks about a clip. R is the form of its reply.
type call[R any] struct {
	stage  string
	about  string // unique within the stage and the clip
	texts  texts  // besides the work's
	values schemaValues
	// lastPicture, from 1, hides the work's later pictures. With 0, all are shown.
	lastPicture int
	// check makes the checks that a schema cannot. Its error is sent back to the model.
	check func(*R) error
	use   func(answer[R])
}

// An answer is a usable reply, or in fault the reason that there is none.
type answer[R any] struct {
	reply *R
	fault string
	step  label.Step
}

func (a answer[R]) provenance() label.Provenance {
	return label.Provenance{Status: label.ModelLabelled, Step: a.step}
}

// ask makes a stage's calls concurrently, so that even one clip keeps an endpoint busy. Once all
// are answered, it uses the answers in order.
func ask[R any](w *work, calls ...call[R]) error {
	answers := make([]answer[R], len(calls))
	var group errgroup.Group
	group.SetLimit(w.Concurrency)
	for i, c := range calls {
		group.Go(func() error { return c.resolve(w, &answers[i]) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, c := range calls {
		c.use(answers[i])
	}
	return nil
}

// errNotAsked ends the work on a clip that needs a call where none may be made.
var errNotAsked = errors.New("a call is still to be made")

// resolve fills in a call's answer from the journal, or else from the model.
func (c call[R]) resolve(w *work, a *answer[R]) error {
	s := w.Pipeline.stages[c.stage]
	model := w.model(s.role)
	a.step = label.Step{Model: model.Name, Stage: s.name, Prompt: s.version}
	schema, err := c.values.fill(s.Schema)
	if err != nil {
		return runner.Stop(err)
	}
	all := texts{schemaPlaceholder: string(schema)}
	maps.Copy(all, w.texts)
	maps.Copy(all, c.texts)
	p := newPrompt(s.Prompt, all, w.pictures[:cmp.Or(c.lastPicture, len(w.pictures))])
	accept := func(data []byte) error {
		reply := new(R)
		if err := (records.Record{Data: data}).Decode(reply); err != nil {
			return err
		}
		if err := c.check(reply); err != nil {
			return err
		}
		a.reply = reply
		return nil
	}
	key := digest(w.clip.ID, c.about, s.lineage, model.Name, w.settings, string(schema), p.identity())
	if old, found := w.journal.find(key); found {
		if old.Reply != nil && accept(old.Reply) == nil {
			return nil
		}
		retry := w.RetrySetAside || old.Limits != w.limits
		if old.Reply == nil && (!retry || w.mode == replaying) {
			a.fault = old.fault()
			return nil
		}
	}
	if w.mode != asking {
		return w.notAsked(s.name, p)
	}
	e := entry{Key: key, Clip: w.clip.ID, About: c.about, Step: a.step, Limits: w.limits}
	if err := w.askWithRepairs(model, p, schema, accept, &e); err != nil {
		return fmt.Errorf("stage %s: %w", s.name, err)
	}
	if e.Reply == nil {
		a.fault = e.fault()
	}
	return w.journal.add(e)
}

func (w *work) notAsked(stage string, p prompt) error {
	if w.mode == planning {
		w.summary.plan(stage, w.clip.ID, p)
	}
	return errNotAsked
}

// askWithRepairs asks until accept takes a reply or the repairs are used up, and notes in e how it went.
func (w *work) askWithRepairs(model Model, p prompt, schema []byte, accept func([]byte) error, e *entry) error {
	compiled, err := compile(schema)
	if err != nil {
		return runner.Stop(err)
	}
	parts, err := p.parts()
	if err != nil {
		return err
	}
	first := chat.User(parts...)
	request := chat.Request{Model: model.Name, Messages: []chat.Message{first}, Params: w.Params, Schema: schema}
	for attempt := range 1 + w.Repairs {
		reply, err := model.Client.Ask(w.ctx, request)
		// A repair can be refused for its length alone, and would be on every run.
		if cause := chat.CauseOf(err); cause == chat.Refused || cause.Rejection() && attempt > 0 {
			e.Refused = err.Error()
			return nil
		} else if err != nil {
			return err
		}
		w.summary.asked(e.Stage, attempt > 0, reply.Usage)
		data, err := readReply(reply, compiled)
		if err == nil {
			err = accept(data)
		}
		if err == nil {
			e.Reply = data
			return nil
		}
		bad := badReply{Text: truncated(reply.Text, maxEcho), Fault: truncated(err.Error(), maxFault)}
		e.Bad = append(e.Bad, bad)
		// Only the last attempt is shown, so that repairs do not outgrow a model's context.
		repair := chat.TextPart("That reply cannot be used: " + bad.Fault +
			"\nReply again with the whole JSON object, corrected, and nothing else.")
		request.Messages = []chat.Message{first, chat.Assistant(bad.Text), chat.User(repair)}
	}
	return nil
}

// The most characters of a bad reply, and of its fault, that are sent back and kept.
const (
	maxEcho  = 6000
	maxFault = 600
)

// truncated is never empty, since some servers refuse an empty message.
func truncated(text string, most int) string {
	if short := fmt.Sprintf("%.*s", most, text); short != text || strings.TrimSpace(text) == "" {
		return short + "..."
	}
	return text
}

// readReply finds the JSON object in a reply, and checks it against the schema.
func readReply(reply chat.Reply, schema *records.Schema) (json.RawMessage, error) {
	if reply.CutOff {
		return nil, errors.New("it was cut off at the token limit; be briefer")
	}
	text := reply.Text
	if end := strings.LastIndex(text, "</think>"); end >= 0 {
		text = text[end:]
	}
	start, end := strings.IndexByte(text, '{'), strings.LastIndexByte(text, '}')
	if start < 0 || end < start || strings.Contains(text[:start], "<think>") {
		return nil, errors.New("it holds no whole JSON object")
	}
	data := []byte(text[start : end+1])
	findings := schema.Check(records.Record{Data: data})
	if len(findings) == 0 {
		return data, nil
	}
	const mostShown = 3
	var faults []string
	for _, f := range findings[:min(len(findings), mostShown)] {
		faults = append(faults, strings.TrimPrefix(f.Field+": "+f.Message, ": "))
	}
	if len(findings) > mostShown {
		faults = append(faults, "and "+plural.Count(len(findings)-mostShown, "more fault"))
	}
	return nil, errors.New(strings.Join(faults, "; "))
}
