package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
)

// explainArgs replaces cobra's count of arguments with what the command takes.
func explainArgs(cmd *cobra.Command) {
	check := cmd.Args
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		err := check(cmd, args)
		if err == nil || errors.As(err, new(*option.Error)) {
			return err
		}
		return fmt.Errorf("found %s, expected: benchcut %s", plural.Count(len(args), "argument"), cmd.Use)
	}
}

// suggestFlag adds the flags that an unknown one may stand for.
func suggestFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if near := option.Near(unknown.GetSpecifiedName(), names); len(near) > 0 {
		return fmt.Errorf("%w; did you mean --%s?", err, strings.Join(near, " or --"))
	}
	return err
}

// checkRequired names each required flag that is missing, with its help.
func checkRequired(cmd *cobra.Command) error {
	var missing []error
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if slices.Contains(f.Annotations[cobra.BashCompOneRequiredFlag], "true") && !f.Changed {
			value, help := pflag.UnquoteUsage(f)
			missing = append(missing, fmt.Errorf("%s %s is required: %s", option.Name(f.Name), value, help))
		}
	})
	return errors.Join(missing...)
}
