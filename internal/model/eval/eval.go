// Package eval asks an OpenAI-compatible endpoint a task's questions, and keeps each reply as it
// arrives.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/reply"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// The usual Options.
const (
	DefaultConcurrency = 8
	DefaultRetries     = 8 // together about two minutes, which outlasts a limit per minute
	DefaultTimeout     = 10 * time.Minute
)

// Options say how to run.
type Options struct {
	Endpoint    Endpoint
	Output      string // the predictions file, which is resumed if it is there
	Concurrency int
	Retries     int           // of one request, within this run
	Timeout     time.Duration // of one attempt
	Limit       int           // ask only the task's first requests; 0 for all
	Progress    io.Writer
}

// A Result counts one run's requests.
type Result struct {
	Earlier  int // answered before it began
	Answered int
	Failed   int // to be asked again by the next run
	Unparsed int
	CutOff   int
	Usage    reply.Usage
}

// backlog is what is left of a plan, given a predictions file.
type backlog struct {
	toAsk   []int
	earlier int
	// recovered are the lines that a killed run lost of a reply whose other lines it wrote.
	recovered []*prediction.Record
	torn      bool
}

func backlogOf(plan *request.Plan, opts Options) (*backlog, error) {
	b := &backlog{}
	done := map[string]*prediction.Record{}
	if opts.Output != "" {
		var err error
		if done, b.torn, err = answered(opts.Output, plan.Run); err != nil {
			return nil, err
		}
	}
	for i := range plan.Len() {
		var known *prediction.Record
		var lost []*prediction.Record
		if len(done) > 0 {
			r, err := plan.Request(i)
			if err != nil {
				return nil, err
			}
			for _, record := range r.Records {
				old := done[record.ItemID]
				if old == nil {
					lost = append(lost, record)
				} else if known = old; old.Digest != record.Digest {
					return nil, fmt.Errorf("%s answers %s as it was asked with other stills or text, so the build or the prompts have changed; "+
						"give -o a new file, or remove the lines that are to be asked again", opts.Output, record.ItemID)
				}
			}
		}
		if known == nil {
			if opts.Limit == 0 || i < opts.Limit {
				b.toAsk = append(b.toAsk, i)
			}
			continue
		}
		b.earlier++
		for _, record := range lost {
			record.Answer(reply.Completion{Text: known.Raw, CutOff: known.CutOff})
		}
		b.recovered = append(b.recovered, lost...)
	}
	return b, nil
}

// DryRun shows the first request that Run would send, and counts the rest.
func DryRun(w io.Writer, plan *request.Plan, opts Options) error {
	b, err := backlogOf(plan, opts)
	if err != nil {
		return err
	}
	var images, characters int
	var imageBytes int64
	for n, i := range b.toAsk {
		r, err := plan.Request(i)
		if err != nil {
			return err
		}
		if n == 0 {
			fmt.Fprintf(w, "POST %s/chat/completions\n%s\nrequest %s\n\n", opts.Endpoint.URL, plan.Run, progress.Plain(r.ID))
			for line := range strings.Lines(r.String()) {
				fmt.Fprintln(w, progress.Plain(strings.TrimSuffix(line, "\n")))
			}
			fmt.Fprintln(w)
		}
		for _, part := range r.Parts {
			if characters += len([]rune(part.Text)); part.Image != nil {
				images, imageBytes = images+1, imageBytes+part.Image.Size
			}
		}
	}
	_, err = fmt.Fprintf(w, "%s would be sent, with %d characters of text and %s (%.1f MB); %d answered earlier. Nothing was sent.\n",
		plural.Count(len(b.toAsk), "request"), characters, plural.Count(images, "image"), float64(imageBytes)/1e6, b.earlier)
	return err
}

// Run asks what the predictions file does not answer yet. A request that fails is counted and
// leaves no line. An error says why the run stopped early; the Result then counts what it did.
func Run(ctx context.Context, plan *request.Plan, opts Options) (Result, error) {
	if plan.Len() == 0 {
		return Result{}, errors.New("there is nothing to ask, since every item is left out; `benchcut status` says what the build lacks")
	}
	if err := opts.Endpoint.check(); err != nil {
		return Result{}, err
	}
	release, err := claim(opts.Output)
	if err != nil {
		return Result{}, err
	}
	defer release()
	b, err := backlogOf(plan, opts)
	if err != nil {
		return Result{}, err
	}
	out, err := openJournal(opts.Output, b.torn)
	if err != nil {
		return Result{}, err
	}
	r := &run{
		client: newClient(opts.Endpoint, plan.Run.Model, opts), out: out, meter: progress.New(opts.Progress, "requests", len(b.toAsk)),
		patience: max(8, 2*opts.Concurrency), result: Result{Earlier: b.earlier}, stop: out.add(b.recovered),
	}
	defer r.meter.Close()

	// Bodies are made ahead, so that a worker's time goes to waiting for the model alone.
	jobs := make(chan job, min(opts.Concurrency, 8))
	var workers sync.WaitGroup
	for range min(opts.Concurrency, len(b.toAsk)) {
		workers.Go(func() {
			for j := range jobs {
				r.do(ctx, j)
			}
		})
	}
	for _, i := range b.toAsk {
		if r.stopped(ctx) {
			break
		}
		jobs <- prepare(plan, i)
	}
	close(jobs)
	workers.Wait()
	return r.result, cmp.Or(ctx.Err(), r.stop, out.close())
}

type job struct {
	*request.Request
	body []byte
	err  error
}

func prepare(plan *request.Plan, i int) (j job) {
	if j.Request, j.err = plan.Request(i); j.err == nil {
		j.body, j.err = j.AppendBody(nil)
	}
	return j
}

type run struct {
	client   *client
	out      *journal
	meter    *progress.Meter
	patience int // how many outages in a row end the run

	mu      sync.Mutex
	result  Result
	outages int
	// stop keeps further requests from being sent. Those under way are paid for, and are awaited.
	stop error
}

func (r *run) stopped(ctx context.Context) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stop != nil || ctx.Err() != nil
}

func (r *run) do(ctx context.Context, j job) {
	if r.stopped(ctx) {
		return
	}
	var completion reply.Completion
	err := j.err
	if err == nil {
		if completion, err = r.client.ask(ctx, j.body); err != nil {
			err = fmt.Errorf("%s: %w", j.ID, err)
		}
	}
	if err != nil {
		if ctx.Err() == nil {
			r.fail(err)
		}
		return
	}
	for _, record := range j.Records {
		record.Answer(completion)
	}
	j.Records[0].Usage = completion.Usage
	if err := r.out.add(j.Records); err != nil {
		r.fail(fatalError{fmt.Errorf("a reply could not be kept: %w", err)})
		return
	}
	r.count(completion, j.Records[0].Pred == nil)
}

func (r *run) count(completion reply.Completion, unparsed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.outages = 0
	r.result.Answered++
	r.result.Usage.Prompt += completion.Usage.Prompt
	r.result.Usage.Completion += completion.Usage.Completion
	if unparsed {
		r.result.Unparsed++
	}
	if completion.CutOff {
		r.result.CutOff++
	}
	r.meter.Step("")
}

func (r *run) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.result.Failed++
	if fatal, ok := errors.AsType[fatalError](err); ok {
		r.stop = cmp.Or(r.stop, fatal.error)
		return
	}
	r.meter.Printf("failed: %v", err)
	r.meter.Step("")
	if errors.As(err, new(outageError)) {
		if r.outages++; r.outages >= r.patience {
			r.stop = cmp.Or(r.stop, fmt.Errorf("%d requests in a row failed despite retries, so the endpoint seems to be down; the same command resumes", r.outages))
		}
	}
}

// String words the counts.
func (r Result) String() string {
	text := fmt.Sprintf("%s answered (%d unparsed), %d failed, %d answered earlier; %d prompt and %d completion tokens",
		plural.Count(r.Answered, "request"), r.Unparsed, r.Failed, r.Earlier, r.Usage.Prompt, r.Usage.Completion)
	if r.CutOff > 0 {
		text += fmt.Sprintf("\n%d of the replies ran into the token limit; raise --max-tokens, with a new predictions file", r.CutOff)
	}
	return text
}
