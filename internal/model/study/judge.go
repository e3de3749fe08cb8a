package study

import (
	"context"
	"fmt"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/score"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// judge gets the verdicts that the runs' answers lack.
func (s *study) judge(ctx context.Context, b *manifest.Build, spent *budget) error {
	before, again := spent.requests, 0
	defer func() {
		if n := spent.requests - before; n > 0 {
			fmt.Fprintf(s.Progress, "%s sent to judges\n", plural.Count(n, "request"))
		}
	}()
	for _, r := range s.runs {
		if r.judge == nil || !r.hasAnswers() {
			continue
		}
		judge := *r.judge
		judge.Progress, judge.Before = s.Progress, func() error { return spent.reserve(0) }
		judge.Others = r.others()
		judge.Again = func(items int) error {
			if s.AskAgain || r.options.AskAgain {
				return nil
			}
			if again += items; again <= eval.AskAgainLimit {
				return nil
			}
			return fmt.Errorf("%d verdicts are out of date, since their replies or gold answers have changed; "+
				"undo the change, or continue with %s", again, eval.AskAgain)
		}
		reader, err := score.NewReader(score.Options{Build: b, Reparse: s.report.Score.Reparse})
		if err == nil {
			reader.Judge = &judge
			_, err = reader.Read(ctx, r.output)
		}
		if err != nil {
			return fmt.Errorf("the judge %s: %w", judge.Model, err)
		}
	}
	return nil
}
