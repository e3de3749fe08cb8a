package main

import (
	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/demo"
)

func newDemoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Run the whole job offline, on generated video",
		Long: `Write a small invented release and generated video to DIR (default: benchcut-demo), then
validate, build, review and pack it, score a stand-in model, and run a study that ends in a
report. Each command is shown as it runs. Nothing is downloaded, and no real model is asked.`,
		Example: "  benchcut demo",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := append(args, "benchcut-demo")[0]
			return demo.Run(cmd.Context(), dir, cmd.OutOrStdout(), func(args []string) error {
				root := newRootCommand()
				root.SetArgs(args)
				return root.ExecuteContext(cmd.Context())
			})
		},
	}
}
