package study

import (
	"context"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

// dryRun lists the runs with what each has yet to send. It builds, sends and writes nothing.
func (s *study) dryRun(ctx context.Context) error {
	b, err := s.likelyBuild(ctx)
	if err != nil {
		return err
	}
	defer b.remove()
	if _, err := s.survey(b.Build, inputs.NewCache(b.Build), b.assumed > 0); err != nil {
		return err
	}
	table := tabwriter.NewWriter(s.Output, 0, 0, 2, ' ', 0)
	row := func(model, task, condition string, e eval.Estimate, cost string) {
		fmt.Fprintf(table, "%s\t%s\t%s\t%8d\t%8d\t%8d\t%13d\t%8s\n", progress.Plain(model), progress.Plain(task),
			progress.Plain(condition), e.Earlier, e.Requests, e.Images, e.PromptTokens, cost)
	}
	fmt.Fprintln(table, "model\ttask\tcondition\tanswered\trequests\t  images\tprompt tokens\t    cost")
	var all eval.Estimate
	cost, priced := 0.0, 0
	for _, r := range s.runs {
		own, text := r.price.of(r.expected(r.left.Size)), "-"
		if r.price != nil {
			cost, priced, text = cost+own, priced+1, money(own)
		}
		r.left.Earlier += r.shared
		row(r.identity.Model, r.identity.Task.Name, r.condition(), r.left, text)
		all.Earlier += r.left.Earlier
		all.Add(r.left.Size)
	}
	total := "-"
	if priced > 0 {
		total = money(cost)
	}
	row("total", "", plural.Count(len(s.runs), "run"), all, total)

	fmt.Fprintln(table, "\nTokens are estimates, and real counts can differ by a factor of two or more.")
	if priced > 0 {
		fmt.Fprintf(table, "The cost assumes that a reply has max-tokens tokens, or %d if that is not set.\n", assumedReplyTokens)
	}
	if 0 < priced && priced < len(s.runs) {
		fmt.Fprintln(table, "It leaves out the models that have no price.")
	}
	if slices.ContainsFunc(s.runs, func(r *run) bool { return r.judges != nil }) {
		fmt.Fprintln(table, "Judges are not counted. They get a request for each new reply and each changed gold answer.")
	}
	switch {
	case b.builtStories:
		fmt.Fprintln(table, "This counts only the stories that are built, with their text and images as they were last built.")
	case b.assumed == len(b.Lock.Clips):
		fmt.Fprintf(table, "Nothing is built yet: this assumes that every clip is available, at up to %dp, and counts no transcripts.\n",
			assumedHeight)
	default:
		fmt.Fprintln(table, "This counts the release as it is now, with the captions as they were last built.")
		if b.assumed > 0 {
			fmt.Fprintf(table, "It assumes that the clips which are not built are available, at up to %dp.\n", assumedHeight)
		}
	}
	if b.downloads != "" {
		fmt.Fprintln(table, b.downloads)
	}
	if b.redone != nil {
		b.redone = append(b.redone, "A file that is built again is counted as changed, though it may turn out the same.")
	}
	for _, line := range slices.Concat(b.redone, s.changes()) {
		fmt.Fprintln(table, line)
	}
	for _, err := range slices.Concat([]error{b.refusal}, s.refusals(), []error{s.askedAgain()}) {
		if err != nil {
			fmt.Fprintln(table, "The study would stop here:", err)
		}
	}
	if s.MaxRequests > 0 && all.Requests > s.MaxRequests || s.MaxCost > 0 && cost > s.MaxCost {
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
