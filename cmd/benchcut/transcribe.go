package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/model/transcribe"
	"github.com/benchcut/benchcut/internal/sys/option"
)

func newTranscribeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "transcribe OUT --model NAME",
		Short: "Have a speech model write the transcripts that a build lacks",
		Long: `Send the audio of each clip that has no transcript to an OpenAI-compatible
/audio/transcriptions endpoint, and store the words in the build. The lock names the model, and a
later build keeps its transcripts. Silence is not sent, so it gets no invented words.

Running the same command again sends only what has no transcript yet. The endpoint and its key
are found as for eval. Exits 1 if some clip failed.`,
		Example: `  benchcut transcribe out --model whisper-1
  benchcut transcribe out --model openai/whisper-large-v3 --base-url http://localhost:8000/v1`,
		Args: cobra.ExactArgs(1),
	}
	var options transcribe.Options
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.Model, "model", "", "the `NAME` of the speech model, as its endpoint knows it")
	flags.StringVar(&options.Language, "language", "",
		"the `CODE` of the spoken language, such as en (default: the model detects it)")
	addEndpointFlags(cmd, &options.Env, &options.Client)
	flags.IntVar(&options.Limit, "limit", 0, "transcribe only the first `N` clips that lack a transcript")
	flags.BoolVar(&options.DryRun, "dry-run", false, "count the clips and their minutes, and send nothing")
	_ = cmd.MarkFlagRequired("model")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if options.Model == "" || flags.Changed("limit") && options.Limit < 1 {
			return option.Errorf("--model needs a name, and --limit must be above 0")
		}
		options.Progress = cmd.ErrOrStderr()
		result, err := transcribe.Run(cmd.Context(), args[0], options)
		if err == nil && options.DryRun {
			fmt.Fprintln(cmd.OutOrStdout(), result.Planned())
		} else if err == nil || result.Transcribed > 0 {
			fmt.Fprintln(cmd.OutOrStdout(), result)
		}
		if err == nil && result.Failed > 0 {
			return fmt.Errorf("%d of the clips failed; the same command tries them again", result.Failed)
		}
		return err
	}
	return cmd
}
