package config

import (
	"io"
	"time"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// DeclareEndpoint declares the options that choose a model's endpoint and its key.
func DeclareEndpoint(s *option.Set, baseURL, keyVariable *string) {
	s.Text(baseURL, chat.URLOption, "the endpoint's `URL`, such as http://localhost:8000/v1")
	s.Text(keyVariable, chat.KeyOption, "take the API key from this environment `VARIABLE`, whatever the host")
}

// DefaultClient is how an endpoint is asked unless the user says otherwise.
func DefaultClient() chat.Options {
	return chat.Options{
		Concurrency: runner.DefaultConcurrency, Retries: chat.DefaultRetries, Timeout: chat.DefaultTimeout,
	}
}

// DeclareClient declares the options that say how an endpoint is asked.
func DeclareClient(s *option.Set, concurrency, retries *int, timeout *time.Duration) {
	s.Int(concurrency, "concurrency", 1, option.Unbounded, "keep `N` requests in flight")
	s.Int(retries, "retries", 0, option.Unbounded, "retry a request `N` times after a 429, a 5xx or a broken connection")
	s.Duration(timeout, option.Timeout, 1, "wait this long for one reply, a `DURATION` such as 90s")
}

// JudgeOptions name a model that judges open answers, and reads unparsed replies. It never shares the judged
// model's endpoint or key, unless they are named for it too.
type JudgeOptions struct {
	Model, BaseURL, APIKeyEnv string
	Progress                  io.Writer // may be nil
}

// The options that name a judge.
const (
	Judge    option.Name = "judge"
	JudgeURL option.Name = "judge-base-url"
	judgeKey option.Name = "judge-api-key-env"
)

// DeclareJudge declares the options that name a judge.
func DeclareJudge(s *option.Set, o *JudgeOptions) {
	s.Text(&o.Model, Judge, "have this `MODEL` judge open answers and read unparsed replies; what it says is kept")
	s.Text(&o.BaseURL, JudgeURL, "the judge's endpoint, a `URL` (default: from the environment, or OpenAI)")
	s.Text(&o.APIKeyEnv, judgeKey, "take the judge's API key from this environment `VARIABLE`")
	s.Enables(Judge, JudgeURL, judgeKey)
}
