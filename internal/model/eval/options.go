package eval

import (
	"cmp"
	"io"
	"time"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/provider"
	"github.com/benchcut/benchcut/internal/model/resume"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// Options say how to evaluate. Model and Out are required.
type Options struct {
	config.RequestOptions
	Out string // the predictions file, which is resumed if it is there

	// BaseURL is the endpoint, and APIKeyEnv names the variable that holds its key. Without them,
	// both come from the environment, as for `benchcut eval`.
	BaseURL   string
	APIKeyEnv string

	Concurrency int           // 0 for 8
	Retries     *int          // of one request; nil for 8
	Timeout     time.Duration // of one attempt; 0 for 10 minutes
	Stream      bool          // ask for streams at once, and not only when the server insists

	Limit         int  // ask only the task's first requests; 0 for all
	EndpointMoved bool // go on with a file that was begun at another address of the same server
	AskRefused    bool // send again what the service refused in an earlier run
	AskAgain      bool // ask more than 100 answered requests again, once they have changed

	// Judge, if it names a model, is asked about the open answers once they are in.
	Judge config.JudgeOptions

	Progress io.Writer // gets warnings and progress; may be nil
}

// The options that messages name.
const (
	AskRefused option.Name = "ask-refused"
	AskAgain   option.Name = "ask-again"
)

// AskAgainHelp describes AskAgain, which a study has too.
const AskAgainHelp = "go on even if more than 100 answered requests have changed, and must be paid for again"

// Declare declares the options of eval that a study shares, which are all but Out.
func Declare(s *option.Set, o *Options) {
	client := o.client()
	o.Concurrency, o.Retries, o.Timeout = client.Concurrency, &client.Retries, client.Timeout

	config.DeclareRequest(s, &o.RequestOptions)
	config.DeclareEndpoint(s, &o.BaseURL, &o.APIKeyEnv)
	config.DeclareClient(s, &o.Concurrency, o.Retries, &o.Timeout)
	s.Switch(&o.Stream, "stream", "ask for replies as streams (default: only if the server insists)")
	s.Int(&o.Limit, "limit", 1, option.Unbounded, "ask only the task's first `N` requests")
	s.Switch(&o.EndpointMoved, resume.EndpointMoved, "resume a file that was begun at another address of the same server")
	s.Switch(&o.AskRefused, AskRefused, "resend the requests that the service refused")
	s.Switch(&o.AskAgain, AskAgain, AskAgainHelp)
	config.DeclareJudge(s, &o.Judge)
}

// client fills in the defaults.
func (o Options) client() chat.Options {
	usual := config.DefaultClient()
	return chat.Options{
		Concurrency: cmp.Or(o.Concurrency, usual.Concurrency), Retries: *cmp.Or(o.Retries, &usual.Retries),
		Timeout: cmp.Or(o.Timeout, usual.Timeout), Stream: o.Stream,
	}
}

// Endpoint chooses the address and the key for a kind of benchmark, which may have variables of its own.
func (o Options) Endpoint(benchmark string) (chat.Endpoint, error) {
	return provider.Endpoint(chat.Environment{BaseURL: o.BaseURL, KeyName: o.APIKeyEnv, Benchmark: benchmark})
}

func (o Options) log() io.Writer { return cmp.Or(o.Progress, io.Discard) }
