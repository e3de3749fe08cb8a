package study

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

func (s *study) run(ctx context.Context) error {
	a := &asker{budget: newBudget(s.MaxRequests, s.MaxCost)}
	defer func() { s.result.Answered, s.result.Failed, s.result.Cost = a.answered, a.failed, a.budget.cost }()
	summary, err := s.buildAndAsk(ctx, a)
	if s.result.Build = summary; err != nil {
		return err
	}
	b, err := manifest.Open(s.out)
	if err != nil {
		return err
	}
	if b, err = s.selected(b); err != nil {
		return err
	}
	cache := inputs.NewCache(b)
	notes, err := s.survey(b, cache, false)
	if err != nil {
		return err
	}
	progress.Warn(s.Progress, notes...)
	if err := s.askedAgain(); err != nil {
		return err
	}
	if !a.early { // else the replies are this call's own
		for _, line := range s.changes() {
			fmt.Fprintln(s.Progress, line)
		}
	}
	if err := s.refresh(b, cache); err != nil {
		return err
	}

	problems := append(s.refusals(), s.buildError(summary))
	problems = append(problems, s.askTheRest(ctx, a, b, cache)...)
	problems = append(problems, s.judge(ctx, b, a.budget))
	if err := ctx.Err(); err != nil {
		return err
	}
	problems = append(problems, s.writeReport(ctx, b))

	progress.Warn(s.Progress, s.secretWarnings()...)
	// Every endpoint meets the same limit.
	if i := slices.IndexFunc(problems, isLimit); i >= 0 {
		limit := fmt.Errorf("%w; run the same command to continue, up to that limit again", problems[i])
		problems = append(slices.DeleteFunc(problems, isLimit), limit)
	}
	return errors.Join(problems...)
}

// refusals gives each reason once for which a run is not asked.
func (s *study) refusals() []error {
	var all []error
	for _, r := range s.runs {
		if r.refusal != nil && !slices.ContainsFunc(all, func(err error) bool { return err.Error() == r.refusal.Error() }) {
			all = append(all, r.refusal)
		}
	}
	return all
}

// buildError is nil where no run needed a clip that could not be built.
func (s *study) buildError(summary *build.Summary) error {
	for _, r := range s.runs {
		for _, status := range manifest.Statuses {
			if status != manifest.Withheld && r.leftOut[string(status)] > 0 {
				return errors.New("some clips could not be built, and their items are left out")
			}
		}
	}
	if summary.KeptOutdated() {
		return errors.New("some clips have a new source that could not be used, so their earlier build was evaluated")
	}
	return nil
}

func isLimit(err error) bool { return errors.Is(err, errLimit) }
