package main

import "github.com/spf13/cobra"

// moreCommands make the commands that belong to no group.
var moreCommands []func() *cobra.Command

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "benchcut",
		Short: "Rebuild a video benchmark from its annotations, exactly, and score models on it",
		Example: `  benchcut validate pivots-bench
  benchcut build pivots-bench -o out
  benchcut pack out --format openai --model gpt-5 --task 2 -o requests`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	addGroup(root, "Rebuild a benchmark:", newValidateCommand(), newResolveCommand(), newBuildCommand(), newSubmitCommand(), newStatusCommand())

	addGroup(root, "Check a build:", newVerifyCommand(), newReviewCommand())

	addGroup(root, "Score a model:", newPackCommand(), newEvalCommand(), newScoreCommand())

	addGroup(root, "Publish a benchmark:", newCandidatesCommand(), newStatsCommand(), newAgreementCommand())

	addGroup(root, "Work with one video:", newCutCommand(), newFramesCommand())

	addGroup(root, "Check the set-up:", newDemoCommand(), newDoctorCommand(), newCacheCommand())

	for _, newCommand := range moreCommands {
		root.AddCommand(newCommand())
	}
	addVersion(root)
	endHelpWithExamples(root)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}
