package study

import (
	"context"
	"fmt"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/judge"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// judge gets the verdicts that the runs' answers lack.
func (s *study) judge(ctx context.Context, b *manifest.Build, spent *budget) error {
	before, costBefore, again, failed := spent.requests, spent.cost, 0, 0
	defer func() {
		if n := spent.requests - before; n > 0 {
			text := plural.Count(n, "request") + " sent to judges"
			if cost := spent.cost - costBefore; cost > 0 {
				text += "; cost " + money(cost)
			}
			fmt.Fprintln(s.Progress, text)
		}
	}()
	for _, r := range s.runs {
		if !r.hasAnswers() {
			continue
		}
		for _, shared := range r.judges {
			j := *shared
			spending := &account{budget: spent, price: s.judgePrices[j.Model]}
			j.Progress, j.Others, j.After = s.Progress, r.others(), spending.after
			j.Before = func(prompt string) error {
				return spending.before(chat.Usage{Prompt: len(prompt) / eval.CharsPerToken, Completion: assumedReplyTokens})
			}
			if !s.AskAgain && !r.options.AskAgain {
				j.Again = func(items int) error {
					again += items
					return checkJudgedAgain(again)
				}
			}
			reader, err := score.NewReader(score.Options{Build: b, Reparse: s.report.Score.Reparse})
			if err == nil {
				reader.Judge = &j
				_, err = reader.Read(ctx, r.output)
			}
			if failed += j.Failed; err != nil {
				return fmt.Errorf("the judge %s: %w", j.Model, err)
			}
		}
	}
	return judge.Failures(failed)
}

func checkJudgedAgain(verdicts int) error {
	if verdicts <= eval.AskAgainLimit {
		return nil
	}
	return fmt.Errorf("%d verdicts are out of date, since their replies or gold answers have changed; "+
		"undo the change, or continue with %s", verdicts, eval.AskAgain)
}
