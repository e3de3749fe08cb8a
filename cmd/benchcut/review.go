package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/review"
)

func newReviewCommand() *cobra.Command {
	var offline offlineFlag
	cmd := &cobra.Command{
		Use:   "review OUT",
		Short: "Write a page for looking through a build",
		Long: `Write OUT/review.html and print its path. The page shows what was built and what is missing,
and for each clip the video, its transcript, its items and its warnings. It opens from disk,
with no server and no network, and can be moved with OUT. Where a build reads its sources in place,
the page plays those, and shows the frames that a run takes of them by default.`,
		Example: `  benchcut review out
  xdg-open "$(benchcut review out)"`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := review.Write(offline.context(cmd), args[0], cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), path)
			return err
		},
	}
	offline.declare(cmd)
	return cmd
}
