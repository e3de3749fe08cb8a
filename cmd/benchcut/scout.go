package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/author/scout"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/provider"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/internal/sys/progress"
	"github.com/benchcut/benchcut/internal/sys/shell"
	"github.com/benchcut/benchcut/release"
)

type scoutFlags struct {
	options      scout.Options
	length       string
	allow        []string
	model, rules string
	strike       string
	asJSON       bool
	endpoint     chat.Environment
	client       chat.Options
	params       chat.Params
}

func newScoutCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scout FOOTAGE... -o CLIPS.csv",
		Short: "Propose clips from raw footage",
		Long: `Propose spans of local videos, folders of them or YouTube ids, as a clip list that build takes.
Spans have speech, start and end at a pause or a shot change, and avoid black, frozen and silent
segments and repeated footage.

A contact sheet beside the list shows each span. --strike serves it, and each row that you
strike out there leaves the list at once.

With --model, a vision model screens each span: by default for several visible people, no text
overlay and no news interview.

Exits 1 if no span was found, or if a video could not be read or a span screened.`,
		Example: `  benchcut scout recordings -o clips.csv
  benchcut scout talk.mp4 4AmVjblOvy4 -o clips.csv --length 20 --per-video 5
  benchcut scout recordings -o clips.csv --model gpt-5 --rules rules.txt
  benchcut scout --strike clips.csv`,
	}
	f := new(scoutFlags)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if f.strike == "" {
			return cobra.MinimumNArgs(1)(cmd, args)
		} else if len(args) > 0 {
			return option.Errorf("--strike takes a list that scout has written, and no footage")
		}
		return nil
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.options.Out, "out", "o", "", "write the clip list to this CSV `FILE`")
	flags.StringVar(&f.strike, "strike", "", "serve the contact sheet of the list in this `FILE`, to strike rows out of it")
	flags.StringVar(&f.length, "length", "30", "make spans about this many `SECONDS` long, give or take a fifth")
	flags.IntVar(&f.options.PerVideo, "per-video", 0, "keep the best `N` spans of each video (default: all)")
	flags.StringSliceVar(&f.allow, "allow", nil, "let spans hold these `KINDS` of segment: black, frozen, silent")
	addFlags(cmd, func(s *option.Set) {
		s.Int(&f.options.Jobs, "jobs", 1, 1024, "decode `N` videos at once (default: one for every two cores)")
	})
	flags.BoolVar(&f.asJSON, "json", false, "print the summary as JSON")
	flags.StringVar(&f.model, "model", "", "have this vision `MODEL` screen each span")
	flags.StringVar(&f.rules, "rules", "", "screen by the rules in this text `FILE`")
	addEndpointFlags(cmd, &f.endpoint, &f.client)
	addSamplingFlags(cmd, &f.params)
	addFlags(cmd, func(s *option.Set) { build.DeclareNetwork(s, &f.options.Network) })
	cmd.MarkFlagsOneRequired("out", "strike")
	cmd.MarkFlagsMutuallyExclusive("out", "strike")
	cmd.RunE = f.run
	return cmd
}

func (f *scoutFlags) run(cmd *cobra.Command, args []string) (err error) {
	if f.strike != "" {
		return serveSheet(cmd, f.strike)
	}
	o := f.options
	o.Footage, o.Log = args, cmd.ErrOrStderr()
	if o.Length, err = release.ParseTime(strings.TrimSuffix(f.length, "s")); err != nil {
		return option.Errorf("--length: %w", err)
	}
	for _, kind := range f.allow {
		o.Allow = append(o.Allow, scout.Defect(kind))
	}
	if o.Screening, err = f.screening(cmd); err != nil {
		return err
	}
	result, err := scout.Run(cmd.Context(), o)
	if err != nil {
		return err
	}
	if f.asJSON {
		err = printJSON(cmd, result)
	} else {
		printScouted(cmd.OutOrStdout(), result)
	}
	if err == nil && !result.Complete() {
		return errReported
	}
	return err
}

func serveSheet(cmd *cobra.Command, list string) error {
	sheet, err := scout.OpenSheet(list)
	if err != nil {
		return err
	}
	return sheet.Serve(cmd.Context(), func(url string) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Each click is saved in %s. Open this address, and stop with Ctrl-C:\n", list)
		fmt.Fprintln(cmd.OutOrStdout(), url)
	})
}

// screening is nil without --model.
func (f *scoutFlags) screening(cmd *cobra.Command) (*scout.Screening, error) {
	if f.model == "" {
		if f.rules != "" || cmd.Flags().Changed("base-url") {
			return nil, option.Errorf("--rules and --base-url go with --model")
		}
		return nil, nil
	}
	endpoint, err := provider.Endpoint(f.endpoint)
	if err != nil {
		return nil, err
	}
	s := &scout.Screening{Model: f.model, Rules: scout.DefaultRules, Params: f.params, Concurrency: f.client.Concurrency}
	if f.rules != "" {
		if s.Rules, err = scout.ReadRules(f.rules); err != nil {
			return nil, option.Errorf("--rules: %w", err)
		}
	}
	s.Client = chat.New(endpoint, f.client)
	return s, endpoint.Check()
}

func printScouted(w io.Writer, r *scout.Result) {
	for _, note := range r.Notes {
		fmt.Fprintln(w, progress.Plain(note.Video+": "+note.Message))
	}
	length := time.Duration(r.Seconds * float64(time.Second)).Round(time.Second)
	fmt.Fprintf(w, "%s from %s (%v)", plural.Count(r.Clips, "clip"), plural.Count(r.Videos, "video"), length)
	if r.List == "" {
		fmt.Fprintln(w, "; nothing was written")
		return
	}
	fmt.Fprintf(w, " in %s\n", r.List)
	var dropped []string
	count := func(n int, what string) {
		if n > 0 {
			dropped = append(dropped, fmt.Sprint(n, " ", what))
		}
	}
	count(r.Repeated, "as repeated footage")
	count(r.Rejected, "by the model")
	count(r.Unscreened, "not screened, which a rerun tries again")
	if len(dropped) > 0 {
		fmt.Fprintf(w, "Dropped: %s; the reasons are in %s\n", strings.Join(dropped, ", "), r.Dropped)
	}
	build := "benchcut build " + shell.Quote(r.List) + " -o out"
	for _, folder := range r.Media {
		build += " --media " + shell.Quote(folder)
	}
	fmt.Fprintf(w, "To strike rows out, serve %s with: benchcut scout --strike %s\n", r.Sheet, shell.Quote(r.List))
	fmt.Fprintf(w, "Then run: %s\n", build)
}
