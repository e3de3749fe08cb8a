package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/sys/progress"
)

// printJSON writes the result of a command that was given --json.
func printJSON(cmd *cobra.Command, result any) error {
	enc := json.NewEncoder(cmd.OutOrStdout())
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(result)
}

func printNotes(cmd *cobra.Command, notes []string) { progress.Warn(cmd.ErrOrStderr(), notes...) }

// logTo gives a function that writes a line to standard error.
func logTo(cmd *cobra.Command) func(string) {
	return func(line string) { fmt.Fprintln(cmd.ErrOrStderr(), line) }
}
