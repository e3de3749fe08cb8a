package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/model/resume"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/media"
)

// A run is a job whose files are open.
type run struct {
	Job
	*evaluation
	*backlog
	predictions *runner.Journal

	mu       sync.Mutex
	result   *Result
	failures *runner.Journal // opened at the first failure
	written  []prediction.Key
}

func (e *evaluation) open(job Job, result *Result) (*run, error) {
	_, err := os.Stat(job.Output)
	fresh := errors.Is(err, fs.ErrNotExist)
	r := &run{Job: job, evaluation: e, result: result}
	if r.predictions, err = runner.OpenJournal(job.Output, prediction.KeyOf); errors.Is(err, runner.ErrBusy) {
		return nil, fmt.Errorf("another eval is writing %s; wait for it to end", job.Output)
	} else if err != nil {
		return nil, err
	}
	if fresh {
		err = resume.Reset(job.Output)
	}
	if err == nil {
		r.backlog, err = backlogOf(job, e.opts)
	}
	if err != nil {
		return nil, errors.Join(err, r.predictions.Close())
	}
	*result = Result{Earlier: r.earlier, RefusedEarlier: r.refused, FailedBy: map[string]int{}}
	return r, nil
}

// prepare reports whether request i is to be sent, and decodes what it needs.
func (r *run) prepare(ctx context.Context, i int) bool {
	if r.Admit != nil && !r.Admit(ctx, i) {
		return false
	}
	_ = r.Plan.Prepare(ctx, i) // ask meets the error again
	return true
}

func (r *run) ask(ctx context.Context, i int) error {
	req, err := r.Plan.Request(ctx, i)
	var call chat.Request
	if err == nil {
		call, err = req.Chat()
	}
	if errors.Is(err, media.ErrNoFFmpeg) || errors.Is(err, inputs.ErrNoRoom) {
		return runner.Stop(err)
	}
	if err != nil {
		if ctx.Err() != nil {
			return err
		}
		return r.fail(i, chat.Reply{}, err)
	}
	if r.Before != nil {
		if err := r.Before(sizeOf(req)); err != nil {
			return runner.Stop(err)
		}
	}
	var doubt string
	reply, err := r.client.Ask(ctx, call)
	if err == nil {
		doubt, err = r.client.CheckReceived(ctx, call, reply)
	} else if failure, ok := errors.AsType[*chat.Error](err); ok {
		reply, err = failure.Partial, r.client.Diagnose(ctx, call, err)
	}
	if r.After != nil {
		r.After(reply.Usage, err)
	}
	switch {
	case err == nil:
		return r.answer(req, reply, doubt)
	case ctx.Err() != nil:
		return err
	}
	if err = r.fail(i, reply, err); chat.CauseOf(err) == chat.TooManyImages && r.noneCanFit(call.Count(chat.Image)) {
		return runner.Stop(err)
	}
	return err
}

// noneCanFit reports whether the server has refused the images of several requests and taken none,
// while no request has fewer than these.
func (r *run) noneCanFit(images int) bool {
	const several = 8
	r.mu.Lock()
	hopeless := r.alone && r.result.Answered == 0 && r.result.FailedBy[string(chat.TooManyImages)] == several
	r.mu.Unlock()
	if hopeless {
		_, err := r.estimate(r.Job, func(other *request.Request) bool {
			hopeless = hopeless && sizeOf(other).Images >= images
			return true
		})
		return hopeless && err == nil
	}
	return false
}

func (r *run) answer(req *request.Request, reply chat.Reply, doubt string) error {
	prediction.AnswerAll(req.Records, reply)
	if err := r.keep(req.Records); err != nil {
		return runner.Stop(fmt.Errorf("a reply could not be kept: %w", err))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bill(reply.Usage)
	r.result.Answered++
	if req.Records[0].Pred == nil {
		r.result.Unparsed++
	}
	if reply.CutOff {
		r.result.CutOff++
	}
	if doubt != "" {
		r.result.Doubtful++
		r.warned.Do(func() { r.Meter.Printf("warning: %s: %s", req.ID, doubt) })
	}
	return nil
}

func (r *run) bill(usage chat.Usage) {
	r.result.PromptTokens += usage.Prompt
	r.result.CompletionTokens += usage.Completion
}

// keep writes the lines of one reply at once.
func (r *run) keep(records []*prediction.Record) error {
	if err := r.predictions.Append(prediction.Lines(records)); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, record := range records {
		r.written = append(r.written, record.Key())
	}
	return nil
}

// fail counts and stores the failure of request i, with what came of its reply, and returns it.
func (r *run) fail(i int, partial chat.Reply, why error) error {
	if r.Tried != nil && !chat.CauseOf(why).Fatal() {
		r.Tried.Store(r.Plan.ID(i), true)
	}
	failure := prediction.Failure{
		RequestID: r.Plan.ID(i), Run: r.Plan.Run.Identity(), ItemIDs: r.Plan.Scored(i),
		Cause: cmp.Or(chat.CauseOf(why), runner.Other), Message: why.Error(),
		Raw: partial.Text, Reasoning: partial.Reasoning, Usage: partial.Usage,
	}
	if outline, err := r.Plan.Outline(i); err == nil {
		failure.Digest = outline.Records[0].Digest
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bill(partial.Usage)
	r.result.Failed++
	r.result.FailedBy[string(failure.Cause)]++
	if chat.CauseOf(why).Fatal() && partial.Usage == (chat.Usage{}) {
		return why // it says nothing about this request, and cost nothing
	}
	var err error
	if r.failures == nil {
		r.failures, err = runner.OpenJournal(prediction.FailuresPath(r.Output), nil)
	}
	if err == nil {
		err = r.failures.Add(failure)
	}
	if err != nil {
		return runner.Stop(fmt.Errorf("a failure could not be kept: %w", errors.Join(err, why)))
	}
	return why
}

func (r *run) close() error {
	err := r.predictions.Close()
	if r.failures != nil {
		err = errors.Join(err, r.failures.Close())
	}
	if err != nil || !r.predictions.Changed() {
		return err
	}
	// The journal cannot put back what was cut from the very file that it had open.
	file, err := prediction.Read(r.Output, nil)
	if err != nil {
		return fmt.Errorf("the predictions were changed during the run, and cannot be read now: %w", err)
	}
	present := map[prediction.Key]bool{}
	for _, set := range file.Sets {
		for _, record := range set.Records {
			present[record.Key()] = true
		}
	}
	lost := 0
	for _, key := range r.written {
		if !present[key] {
			lost++
		}
	}
	if lost > 0 {
		return fmt.Errorf(
			"%s was overwritten during the run, and lacks %s that the run had written; the same command asks again",
			r.Output, plural.Count(lost, "line"))
	}
	if r.Meter != nil {
		r.Meter.Printf("warning: %s was removed or changed during the run; it has all of this run's replies",
			r.Output)
	}
	return nil
}
