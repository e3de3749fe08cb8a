// Package judge has a model grade answers in words, and read the replies that are unparsed. What it says is kept
// beside the predictions, under the model's name, so that each verdict is paid for once.
package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"sync"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/provider"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// A Judge is a model, and how to ask it.
type Judge struct {
	Model    string
	Endpoint chat.Endpoint
	Progress io.Writer // may be nil
	// Others are further predictions files, whose verdicts serve where they are on the same answer.
	Others []string
	// Before, which may be nil, is asked before each request. Its error stops the judge.
	Before func(prompt string) error
	// After, which may be nil, is told how each request that Before allowed has ended.
	After func(chat.Usage, error)
	// Again, which may be nil, is told how many items that have a verdict need another. Its error stops
	// the judge before any request.
	Again func(items int) error

	Failed int // requests that have failed so far
}

// New makes a judge that is asked in the usual way. It gives nil where the options name no model.
func New(o config.JudgeOptions) (*Judge, error) {
	if o.Model == "" && o.BaseURL+o.APIKeyEnv != "" {
		return nil, option.Errorf("name the model that judges with %s", config.Judge)
	} else if o.Model == "" {
		return nil, nil
	}
	endpoint, err := provider.Endpoint(chat.Environment{BaseURL: o.BaseURL, KeyName: o.APIKeyEnv})
	if err != nil {
		return nil, config.JudgeURL.Errorf("the judge's endpoint: %s", err.Error()) // the model's options are not at fault
	}
	return &Judge{Model: o.Model, Endpoint: endpoint, Progress: o.Progress}, nil
}

// Ask gets the verdicts that the judge has not yet given on some cases of a predictions file.
// A request that fails alone leaves its answer without a verdict, and is no error. A reply that
// cannot be read is kept like any other, and is not paid for again.
func (j *Judge) Ask(ctx context.Context, predictions string, cases []Case) (err error) {
	journal, err := runner.OpenJournal(Path(predictions), nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, journal.Close()) }()
	earlier, latest, err := Read(predictions)
	if err != nil {
		return err
	}

	client := chat.New(j.Endpoint, chat.Options{Retries: chat.DefaultRetries})
	var jobs []runner.Job
	judged, again := map[string]bool{}, 0
	for _, verdict := range earlier[j.Model] {
		judged[verdict.ItemID] = true
	}
	queued, shared := map[string]bool{}, sync.OnceValue(j.sharedVerdicts)
	for _, c := range cases {
		digest := c.digest
		verdict, given := earlier[j.Model][digest]
		// A judge that is asked again after another repeats one verdict, and so is the latest.
		if given && latest == j.Model || queued[digest] {
			continue
		}
		if queued[digest] = true; !given {
			verdict, given = shared()[digest]
		}
		if given {
			verdict.ItemID, verdict.Usage, latest = c.itemID, chat.Usage{}, j.Model
			if err := journal.Add(verdict); err != nil {
				return err
			}
			continue
		}
		if judged[c.itemID] {
			again++
		}
		do := func(ctx context.Context) error { return j.askOne(ctx, client, c, journal) }
		jobs = append(jobs, runner.Job{Name: "verdict on " + c.itemID, Do: do})
	}
	if len(jobs) == 0 {
		return nil
	}
	if j.Again != nil {
		if err := j.Again(again); err != nil {
			return err
		}
	}
	if err := j.Endpoint.Check(); err != nil {
		return fmt.Errorf("the judge's endpoint: %w", err)
	}
	meter := progress.New(cmp.Or(j.Progress, io.Discard), "verdicts", len(jobs))
	defer meter.Close()
	result, err := runner.Run(ctx, jobs, runner.Options{Progress: meter, Unproven: len(earlier[j.Model]) == 0})
	j.Failed += result.Failed
	return err
}

func (j *Judge) sharedVerdicts() map[string]Verdict {
	shared := map[string]Verdict{}
	for _, path := range j.Others {
		verdicts, _, _ := Read(path) // if the file is in use, its own run says what is wrong with it
		maps.Copy(shared, verdicts[j.Model])
	}
	return shared
}

func (j *Judge) askOne(ctx context.Context, client *chat.Client, c Case, out *runner.Journal) error {
	if j.Before != nil {
		if err := j.Before(c.prompt); err != nil {
			return runner.Stop(err)
		}
	}
	message := chat.User(chat.TextPart(c.prompt))
	reply, err := client.Ask(ctx, chat.Request{Model: j.Model, Messages: []chat.Message{message}})
	if failure, ok := errors.AsType[*chat.Error](err); ok {
		reply = failure.Partial
	}
	if j.After != nil {
		j.After(reply.Usage, err)
	}
	if err != nil {
		return err
	}
	line := Verdict{
		ItemID: c.itemID, Model: j.Model, Digest: c.digest, Raw: reply.Text, CutOff: reply.CutOff, Usage: reply.Usage,
	}
	c.read(&line)
	if err := out.Add(line); err != nil {
		return runner.Stop(fmt.Errorf("a verdict could not be saved: %w", err))
	}
	return nil
}

// Failures is the error for some failed requests for verdicts. It is nil for none.
func Failures(failed int) error {
	if failed == 0 {
		return nil
	}
	return fmt.Errorf("%d of the requests to the judge failed, so those answers have no verdict; "+
		"the same command asks again", failed)
}
