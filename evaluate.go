package benchcut

import (
	"context"

	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/eval"
)

type (
	// RequestOptions say what a model is asked. The zero value asks as the benchmark's authors do.
	RequestOptions = config.RequestOptions
	// EvalOptions say how to evaluate: the RequestOptions, the endpoint, and the predictions file.
	// Model and Out are required.
	EvalOptions = eval.Options
	// JudgeOptions name a Model that judges open answers. Its endpoint is chosen as in EvalOptions.
	JudgeOptions = config.JudgeOptions
	// An EvalResult counts the requests of one call of Evaluate.
	EvalResult = eval.Result
)

// Evaluate asks a model the questions of one task of a build, and writes each reply as it arrives. It
// sends only the requests that have no reply in their present form, and brings the file's gold answers
// up to date. A request that fails is counted, and is no error. An error says why the run could not
// start or go on; the result then counts what was done.
func Evaluate(ctx context.Context, build *BuildFolder, opts EvalOptions) (*EvalResult, error) {
	result, err := eval.Task(ctx, build, opts)
	return &result, err
}
