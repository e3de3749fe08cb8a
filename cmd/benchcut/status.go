package main

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/progress"
)

func newStatusCommand() *cobra.Command {
	var asJSON bool
	var list string
	cmd := &cobra.Command{
		Use:   "status OUT",
		Short: "Show a build's progress, and its failures by reason",
		Long: `Show a build's progress, and its failures by reason, while it or its shards run or after
they have ended. It changes nothing, and exits 0 even if clips have failed.`,
		Example: "  watch benchcut status out\n  benchcut status out --list missing | cut -f1",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("list") {
				return listClips(cmd, args[0], manifest.Status(list))
			}
			summary, err := build.Status(args[0])
			if err != nil {
				return err
			}
			return printSummary(cmd, summary, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&list, "list", "",
		"print the id and reason of every clip with this `STATUS`, such as missing")
	cmd.MarkFlagsMutuallyExclusive("json", "list")
	return cmd
}

func listClips(cmd *cobra.Command, out string, status manifest.Status) error {
	if !slices.Contains(manifest.Statuses, status) {
		return option.Errorf("--list %s: choose one of %v", status, manifest.Statuses)
	}
	w := bufio.NewWriter(cmd.OutOrStdout())
	err := build.List(out, status, func(entry *manifest.Entry) {
		fmt.Fprintln(w, strings.TrimSuffix(progress.Plain(entry.ID)+"\t"+progress.Plain(entry.Reason), "\t"))
	})
	return errors.Join(err, w.Flush())
}
