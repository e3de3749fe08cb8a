package main

import (
	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/sys/option"
)

// Help lists each group in the order of its journey.
func init() { cobra.EnableCommandSorting = false }

func newRootCommand() *cobra.Command {
	option.SetSpelling(asFlag)
	root := &cobra.Command{
		Use:   "benchcut",
		Short: "Rebuild a video benchmark exactly and score models on it, or make one of your own",
		Example: `  benchcut demo
  benchcut run --example pivots > study.yaml && benchcut run study.yaml
  benchcut build kinetics-400_val.csv -o out --limit 20
  benchcut scout footage -o clips.csv`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	addGroup(root, "Use a benchmark (run does it all; the others are its steps):",
		newRunCommand(), newRecipesCommand(), newValidateCommand(), newResolveCommand(), newBuildCommand(),
		newTranscribeCommand(), newPackCommand(), newEvalCommand(), newImportCommand(), newScoreCommand(),
		newReportCommand())
	addGroup(root, "Make a benchmark (build comes after scout):",
		newScoutCommand(), newDraftCommand(), newAnnotateCommand(), newMergeCommand(), newCandidatesCommand(),
		newStatsCommand(), newAgreementCommand(), newAuditCommand(), newPublishCommand())
	addGroup(root, "Follow and check a build:",
		newStatusCommand(), newVerifyCommand(), newReviewCommand(), newSubmitCommand())
	addGroup(root, "Work with one video:", newCutCommand(), newFramesCommand())
	addGroup(root, "Check the set-up:", newDemoCommand(), newDoctorCommand(), newCacheCommand())

	root.SetFlagErrorFunc(suggestFlag)
	addVersion(root)
	endHelpWithExamples(root)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		explainArgs(cmd)
		root.AddCommand(cmd)
	}
}
