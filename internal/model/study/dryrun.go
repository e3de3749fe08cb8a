package study

import (
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// estimate finds what each run has yet to send.
func (s *Study) estimate(b *manifest.Build) (notes []string, err error) {
	var faults []error
	noted := map[string]bool{}
	for _, r := range s.runs {
		job, err := r.job(b)
		if err == nil {
			r.left, err = eval.Estimated(job, r.Eval)
		}
		if err != nil {
			faults = append(faults, errors.New(s.at(r.line)+asKeys(err.Error())))
			continue
		}
		planNotes := job.Plan.Notes
		if job.Plan.Len() == 0 {
			planNotes = append(planNotes, "there is nothing to ask in "+job.Plan.Summary())
		}
		for _, note := range planNotes {
			if !noted[note] {
				noted[note], notes = true, append(notes, asKeys(note))
			}
		}
	}
	return notes, errors.Join(faults...)
}

// DryRun lists the runs with what each has yet to send. It builds, sends and writes nothing.
func (s *Study) DryRun(w io.Writer) error {
	b, err := manifest.Open(s.out)
	unbuilt := errors.Is(err, manifest.ErrNoBuild)
	if unbuilt {
		var remove func()
		if b, remove, err = previewOf(s.Release, s.build); err == nil {
			defer remove()
		}
	}
	if err == nil {
		_, err = s.estimate(b)
	}
	if err != nil {
		return err
	}

	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(model, task, condition string, e eval.Estimate, cost string) {
		fmt.Fprintf(table, "%s\t%s\t%s\t%8d\t%8d\t%8d\t%13d\t%8s\n", progress.Plain(model), progress.Plain(task),
			progress.Plain(condition), e.Earlier, e.Requests, e.Images, e.PromptTokens, cost)
	}
	fmt.Fprintln(table, "model\ttask\tcondition\tanswered\trequests\t  images\tprompt tokens\t    cost")
	var all eval.Estimate
	cost, priced := 0.0, 0
	for _, r := range s.runs {
		own, text := r.price.of(r.expected(r.left)), "-"
		if r.price != nil {
			cost, priced, text = cost+own, priced+1, money(own)
		}
		row(r.identity.Model, r.identity.Task.Name, r.condition(), r.left, text)
		all.Earlier += r.left.Earlier
		all.Requests += r.left.Requests
		all.Images += r.left.Images
		all.PromptTokens += r.left.PromptTokens
	}
	total := "-"
	if priced > 0 {
		total = money(cost)
	}
	row("total", "", plural.Count(len(s.runs), "run"), all, total)

	fmt.Fprintln(table, "\nTokens are estimates, and models differ from them by a factor of two or more.")
	if priced > 0 {
		fmt.Fprintf(table, "The cost takes a reply to have max-tokens, or else %d tokens.\n", assumedReplyTokens)
	}
	if 0 < priced && priced < len(s.runs) {
		fmt.Fprintln(table, "It leaves out the models that have no price.")
	}
	if unbuilt {
		fmt.Fprintf(table, "Nothing is built yet: this assumes every clip, at up to %dp, and counts no transcript.\n",
			assumedHeight)
	}
	if s.Limits.Requests > 0 && all.Requests > s.Limits.Requests || s.Limits.Cost > 0 && cost > s.Limits.Cost {
		fmt.Fprintln(table, "That is over the limit, so the study would stop early.")
	}
	fmt.Fprintln(table, "Nothing was sent.")
	return table.Flush()
}

func money(cost float64) string {
	if 0 < cost && cost < 0.1 {
		return fmt.Sprintf("%.4f", cost)
	}
	return fmt.Sprintf("%.2f", cost)
}
