package eval

import (
	"fmt"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// A Result counts the requests of one run.
type Result struct {
	Earlier        int // answered before it began
	RefusedEarlier int // by the service, and so not sent again
	Answered       int
	Unparsed       int // of those answered, as are the next two
	CutOff         int // ran into the token limit
	Doubtful       int // the server counted too few prompt tokens to have shown the model all
	Failed         int // never scored as wrong
	FailedBy       map[string]int
	FailedVerdicts int // requests to the judge

	PromptTokens     int
	CompletionTokens int
}

// String words the counts.
func (r Result) String() string {
	failed := fmt.Sprint(r.Failed, " failed")
	if r.Failed > 0 {
		failed += " (" + prediction.FormatCounts(r.FailedBy) + ")"
	}
	text := fmt.Sprintf("%s answered (%d unparsed), %s, %d answered earlier; %d prompt and %d completion tokens",
		plural.Count(r.Answered, "request"), r.Unparsed, failed, r.Earlier, r.PromptTokens, r.CompletionTokens)
	if r.CutOff > 0 {
		text += fmt.Sprintf("\n%d of the replies were cut off by the token limit; raise %s, with a new predictions file",
			r.CutOff, option.Name("max-tokens"))
	}
	if r.Doubtful > 0 {
		text += fmt.Sprintf(
			"\nFor %d of the replies the server counted too few prompt tokens, so the model may not have seen "+
				"the whole request",
			r.Doubtful)
	}
	if r.RefusedEarlier > 0 {
		text += "\n" + RefusedEarlier(r.RefusedEarlier)
	}
	return text
}

// RefusedEarlier words a number of requests that were not sent, since the service had refused them.
func RefusedEarlier(n int) string {
	return fmt.Sprintf("The service refused %s earlier; %s sends them again", plural.Count(n, "request"), AskRefused)
}

// Failures is the error for some failed requests, of which the service refused some. It is nil for none.
func Failures(failed, refused int) error {
	again := "the same command asks them again"
	switch {
	case failed == 0:
		return nil
	case refused == failed:
		again = fmt.Sprintf("the service refused them, so they are sent again only with %s", AskRefused)
	case refused > 0:
		again += fmt.Sprintf(", except for the %d that the service refused, which need %s", refused, AskRefused)
	}
	return fmt.Errorf("%d of the requests failed, and are not scored; %s", failed, again)
}
