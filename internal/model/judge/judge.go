// Package judge has a model say whether open answers are right. Its verdicts are kept beside the
// predictions, under the model's name, so that each is paid for once.
package judge

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/reply"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/release"
)

//go:embed prompt.txt
var instructions string

// suffix makes a predictions file's name into that of its verdicts. It is not .jsonl, so that a
// pattern for predictions does not take them in.
const suffix = ".verdicts"

// A Judge is a model, and how to ask it.
type Judge struct {
	Model    string
	Endpoint chat.Endpoint
	Chat     chat.Options
	Progress io.Writer // may be nil
	// Before, which may be nil, is asked before each request. Its error stops the judge.
	Before func() error
}

// New makes a judge that is asked in the usual way.
func New(model string, env chat.Environment) (*Judge, error) {
	endpoint, err := env.Endpoint()
	if err != nil {
		return nil, fmt.Errorf("the judge's endpoint: %w", err)
	}
	options := chat.Options{Retries: chat.DefaultRetries, Concurrency: runner.DefaultConcurrency}
	return &Judge{Model: model, Endpoint: endpoint, Chat: options}, nil
}

// A verdict is a line of the file.
type verdict struct {
	ItemID  string     `json:"item_id"`
	Model   string     `json:"judge_model"`
	Digest  string     `json:"digest"`
	Correct *bool      `json:"correct"` // nil where the reply could not be read
	Raw     string     `json:"raw"`
	Usage   chat.Usage `json:"usage,omitzero"`
}

// Verdicts says whether an answer is right, by the judge's name and then by Digest.
type Verdicts map[string]map[string]bool

// Read reads the verdicts that are kept beside a predictions file, if there are any.
func Read(predictions string) (Verdicts, error) {
	lines, err := runner.Read[verdict](predictions + suffix)
	if err != nil {
		return nil, err
	}
	verdicts := Verdicts{}
	for _, line := range lines {
		if line.Correct == nil || line.Model == "" {
			continue
		}
		if verdicts[line.Model] == nil {
			verdicts[line.Model] = map[string]bool{}
		}
		verdicts[line.Model][line.Digest] = *line.Correct
	}
	return verdicts, nil
}

func prompt(rec *prediction.Record) string {
	material, _ := json.Marshal(struct { // strings always can be
		Question string   `json:"question"`
		Accepted []string `json:"accepted_answers"`
		Answer   string   `json:"answer_to_grade"`
	}{rec.Question, rec.Gold, strings.Join(rec.Pred, " ")})
	return instructions + string(material)
}

// Digest stands for all that a judge is shown of a record. A verdict therefore stops counting
// when the answer, the gold or the instructions change.
func Digest(rec *prediction.Record) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(prompt(rec))))
}

// Ask gets the verdicts that the judge has not yet given on some records of a predictions file.
// A request that fails alone leaves its answer without a verdict, and is no error.
func (j *Judge) Ask(ctx context.Context, predictions string, answers []*prediction.Record) (err error) {
	journal, err := runner.OpenJournal(predictions+suffix, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, journal.Close()) }()
	earlier, err := Read(predictions)
	if err != nil {
		return err
	}

	client := chat.New(j.Endpoint, j.Chat)
	var jobs []runner.Job
	queued := map[string]bool{}
	for _, rec := range answers {
		digest := Digest(rec)
		if _, judged := earlier[j.Model][digest]; judged || queued[digest] || len(rec.Pred) == 0 {
			continue
		}
		queued[digest] = true
		do := func(ctx context.Context) error { return j.askOne(ctx, client, rec, journal) }
		jobs = append(jobs, runner.Job{Name: "verdict on " + rec.ItemID, Do: do})
	}
	if len(jobs) == 0 {
		return nil
	}
	if err := j.Endpoint.Check(); err != nil {
		return fmt.Errorf("the judge's endpoint: %w", err)
	}
	options := runner.Options{Concurrency: j.Chat.Concurrency}
	if j.Progress != nil {
		meter := progress.New(j.Progress, "verdicts", len(jobs))
		defer meter.Close()
		options.Progress = meter
	}
	_, err = runner.Run(ctx, jobs, options)
	return err
}

var verdictForm = reply.Form{Answer: release.Answer{Kind: release.Letters, Min: 1, Max: 1}, Options: 2, Items: 1}

func (j *Judge) askOne(ctx context.Context, client *chat.Client, rec *prediction.Record, out *runner.Journal) error {
	if j.Before != nil {
		if err := j.Before(); err != nil {
			return runner.Stop(err)
		}
	}
	message := chat.User(chat.TextPart(prompt(rec)))
	said, err := client.Ask(ctx, chat.Request{Model: j.Model, Messages: []chat.Message{message}})
	if err != nil {
		return err
	}
	line := verdict{ItemID: rec.ItemID, Model: j.Model, Digest: Digest(rec), Raw: said.Text, Usage: said.Usage}
	read := verdictForm.Read
	if said.CutOff {
		read = verdictForm.ReadCutOff
	}
	if answers := read(said.Text); answers != nil {
		line.Correct = new(answers[0][0] == "A")
	}
	if err := out.Add(line); err != nil {
		return runner.Stop(fmt.Errorf("a verdict could not be kept: %w", err))
	}
	return nil
}
