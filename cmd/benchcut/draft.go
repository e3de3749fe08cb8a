package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/author/draft"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/provider"
	"github.com/benchcut/benchcut/internal/sys/option"
)

type draftFlags struct {
	draft.Options
	pipeline, rubric, name   string
	show, asJSON             bool
	endpoint, review, filter chat.Environment
	client                   chat.Options
}

func newDraftCommand() *cobra.Command {
	f := new(draftFlags)
	cmd := &cobra.Command{
		Use:   "draft OUT --pipeline NAME|FILE --model MODEL -o DRAFTS.jsonl",
		Short: "Have a model draft labels for a build's clips",
		Long: `Have a model draft labels for a build's clips, by one of three methods:

  pivots       the cast, then each directed pair's scores, with evidence and cues
  chains       causal chains from the clip's text, and questions that the video supports
  motivations  behaviours in a story or a clip's shots, and why, by Maslow and by Reiss

Every reply is checked. An invalid one is sent back with its error, and the clip is set aside
if that does not help. The same command resumes, and keeps the lines that you have corrected.
After a change to a prompt, it redoes only that stage and those after it.
'benchcut annotate' has people check the drafts, and 'benchcut merge' makes them a release.`,
		Example: `  benchcut draft out --pipeline pivots --model gpt-5 -o drafts.jsonl --limit 5
  benchcut draft --pipeline chains --show > my-chains.yaml
  benchcut draft out --pipeline my-chains.yaml --model qwen --base-url http://localhost:8000/v1 -o drafts.jsonl`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.pipeline, "pipeline", "", "pivots, chains, motivations, or a `FILE` of your own prompts")
	flags.BoolVar(&f.show, "show", false, "print the pipeline's file, to copy and change, and do nothing else")
	flags.StringVarP(&f.Out, "out", "o", "", "write the drafts to `FILE`, and the calls behind them to FILE.calls")
	flags.StringVar(&f.name, "name", "", "the benchmark's `NAME`")
	flags.StringVar(&f.rubric, "rubric", "", "pivots: score on the dimensions, scale and cues in `FILE`")
	flags.StringVar(&f.Texts, "texts", "", "chains: also read each clip's script or plot, `DIR`/CLIP.txt")
	flags.StringVar(&f.Drafter.Name, "model", "", "the `MODEL` that drafts")
	addEndpointFlags(cmd, &f.endpoint, &f.client)
	flags.StringVar(&f.Reviewer.Name, "review-model", "",
		"the `MODEL` that checks questions against the video, or reviews motives (default: --model)")
	flags.StringVar(&f.review.BaseURL, "review-base-url", "", "its endpoint's `URL`, if another")
	flags.StringVar(&f.review.KeyName, "review-api-key-env", "", "the `VARIABLE` with that endpoint's key")
	flags.StringVar(&f.Filter.Name, "filter-model", "", "chains: drop the questions that this `MODEL` already answers")
	flags.StringVar(&f.filter.BaseURL, "filter-base-url", "", "its endpoint's `URL`, if another")
	flags.StringVar(&f.filter.KeyName, "filter-api-key-env", "", "the `VARIABLE` with that endpoint's key")
	addSamplingFlags(cmd, &f.Params)
	flags.IntVar(&f.MaxSide, "max-side", 0, "send images of at most `PX` pixels each way (default: as built)")
	flags.IntVar(&f.Repairs, "repairs", draft.DefaultRepairs, "send an invalid reply back with its error up to `N` times")
	flags.BoolVar(&f.RetrySetAside, "retry-set-aside", false, "retry the requests that got no usable reply in earlier runs")
	flags.IntVar(&f.Limit, "limit", 0, "ask only about the first `N` clips")
	flags.BoolVar(&f.DryRun, "dry-run", false, "show the first prompt and count the requests, and send nothing")
	flags.BoolVar(&f.asJSON, "json", false, "print the summary as JSON")
	_ = cmd.MarkFlagRequired("pipeline")
	_ = cmd.MarkFlagDirname("texts")
	return cmd
}

func (f *draftFlags) run(cmd *cobra.Command, args []string) (err error) {
	if f.Pipeline, err = draft.Load(f.pipeline); err != nil {
		return err
	}
	if f.show {
		_, err := io.WriteString(cmd.OutOrStdout(), f.Pipeline.Text)
		return err
	}
	if err := f.check(args); err != nil {
		return err
	}
	if f.rubric != "" {
		if err := f.Pipeline.UseRubric(f.rubric); err != nil {
			return err
		}
	}
	f.Pipeline.Name = cmp.Or(f.name, f.Pipeline.Name)
	build, err := manifest.Open(args[0])
	if err != nil {
		return err
	}
	if err := f.connect(cmd); err != nil {
		return err
	}
	if f.Pipeline.Kind == label.Motivations && cmp.Or(f.Reviewer.Name, f.Drafter.Name) == f.Drafter.Name {
		printNotes(cmd, []string{"the model reviews its own motives; name a second one with --review-model"})
	}
	summary, err := draft.Run(cmd.Context(), build, f.Options)
	if summary == nil {
		return err
	}
	if f.asJSON {
		err = errors.Join(err, printJSON(cmd, summary))
	} else {
		err = errors.Join(err, summary.Print(cmd.OutOrStdout()))
	}
	switch {
	case err != nil || f.DryRun:
		return err
	case summary.Failed > 0:
		return errors.New("some clips could not be drafted; run the same command to retry them")
	case summary.Drafted == 0:
		return fmt.Errorf("every clip was set aside; %s has the reasons, and %s the replies; "+
			"to ask again, add --retry-set-aside",
			f.Out, draft.JournalPath(f.Out))
	}
	return nil
}

func (f *draftFlags) check(args []string) error {
	switch {
	case len(args) == 0:
		return option.Errorf("name the folder that 'benchcut build -o' wrote")
	case f.Drafter.Name == "" && !f.DryRun:
		return option.Errorf("name the model with --model")
	case f.Out == "" && !f.DryRun:
		return option.Errorf("name the drafts file with -o")
	case f.Repairs < 0 || f.Limit < 0 || f.MaxSide < 0:
		return option.Errorf("--repairs, --limit and --max-side count from 0")
	case f.Reviewer.Name == "" && f.review.BaseURL+f.review.KeyName != "":
		return option.Errorf("--review-base-url and --review-api-key-env need --review-model")
	case f.Filter.Name == "" && f.filter.BaseURL+f.filter.KeyName != "":
		return option.Errorf("--filter-base-url and --filter-api-key-env need --filter-model")
	}
	return nil
}

// connect gives each model its client. Models at one endpoint share theirs, and so its concurrency.
func (f *draftFlags) connect(cmd *cobra.Command) error {
	options := f.client
	endpoint, err := provider.Endpoint(f.endpoint)
	if err != nil {
		return err
	}
	f.Concurrency, f.Progress = options.Concurrency, cmd.ErrOrStderr()
	if f.DryRun {
		return nil
	}
	options.Printf = func(format string, args ...any) { fmt.Fprintf(f.Progress, format+"\n", args...) }
	if err := endpoint.Check(); err != nil {
		return err
	}
	f.Drafter.Client = chat.New(endpoint, options)
	clientFor := func(env chat.Environment) (*chat.Client, error) {
		if env.KeyName == "" && (env.BaseURL == "" || env.BaseURL == f.endpoint.BaseURL) {
			return f.Drafter.Client, nil
		}
		env.BaseURL = cmp.Or(env.BaseURL, endpoint.URL.String())
		env.NoSharedKey = true // that is the drafting model's, and was not given for this endpoint
		other, err := provider.Endpoint(env)
		if err != nil {
			return nil, err
		}
		return chat.New(other, options), other.Check()
	}
	if f.Reviewer.Client, err = clientFor(f.review); err != nil {
		return fmt.Errorf("--review-model: %w", err)
	}
	if f.Filter.Client, err = clientFor(f.filter); err != nil {
		return fmt.Errorf("--filter-model: %w", err)
	}
	return nil
}
