package eval

import (
	"fmt"
	"strings"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/resume"
	"github.com/benchcut/benchcut/internal/sys/version"
)

// AskAgainLimit is how many requests that were answered, and have changed since, are asked again
// without the user's consent. More are probably a mistake, such as a build with other options.
const AskAgainLimit = 100

// backlog is what is left of a plan, given a predictions file.
type backlog struct {
	stored  *resume.State
	toAsk   []int
	earlier int
	refused int // earlier, and not to be asked again
}

// backlogOf also completes the identity of the job's run.
func backlogOf(job Job, opts Options) (*backlog, error) {
	endpoint, err := opts.Endpoint(job.Plan.Build.Release.Kind)
	if err != nil {
		return nil, err
	}
	job.Plan.Run.Endpoint, job.Plan.Run.Version = endpoint.URL.String(), version.String()
	stored, err := resume.Load(job.Plan, resume.Options{
		Path: job.Output, Others: job.Others, Limit: opts.Limit, EndpointMoved: opts.EndpointMoved,
	})
	if err != nil {
		return nil, err
	}
	b := &backlog{stored: stored}
	for i, records := range stored.Answered {
		switch {
		case records != nil:
			b.earlier++
		case job.wasTried(i):
		case !opts.AskRefused && stored.Failed[i].Cause == chat.Refused:
			b.refused++
		default:
			b.toAsk = append(b.toAsk, i)
		}
	}
	return b, nil
}

func (job Job) wasTried(i int) bool {
	if job.Tried == nil {
		return false
	}
	_, tried := job.Tried.Load(job.Plan.ID(i))
	return tried
}

// changes says what has changed since the predictions file was written, and is empty if nothing has.
func (b *backlog) changes() string {
	changes := b.stored.Changes.String()
	if b.stored.SetsAside() {
		changes += "; the outdated replies are kept aside"
	}
	return strings.TrimPrefix(changes, "; ")
}

// Again is the part of an Estimate that was answered before, in another form.
type Again struct {
	Size
	Causes map[resume.Cause]int
}

// Add counts further requests.
func (a *Again) Add(more Again) {
	a.Size.Add(more.Size)
	if a.Causes == nil {
		a.Causes = map[resume.Cause]int{}
	}
	for cause, n := range more.Causes {
		a.Causes[cause] += n
	}
}

// Check refuses more than AskAgainLimit requests. cost words their price, if that is known.
func (a Again) Check(cost string) error {
	if a.Requests <= AskAgainLimit {
		return nil
	}
	return fmt.Errorf("%d requests that were answered have changed since (%s). Asking them again takes %s and "+
		"roughly %d prompt tokens%s. Nothing was sent, and the replies are as they were: undo the change, "+
		"or continue with %s", a.Requests, resume.Causes(a.Causes), a.media(), a.PromptTokens, cost, AskAgain)
}
