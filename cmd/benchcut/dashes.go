package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/benchcut/benchcut/internal/youtube/youtubeid"
)

// respellDashes rewrites the files and YouTube ids among args that start with "-", as one id in 64
// does, so that they are not read as flags.
func respellDashes(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil {
		return args
	}
	takesIDs := slices.Contains([]string{"cut", "frames", "resolve"}, cmd.Name())
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		arg := args[i]
		if len(arg) < 2 || arg[0] != '-' {
			continue
		}
		if flag := flagNamed(cmd, arg); flag != nil {
			if flag.NoOptDefVal == "" {
				i++ // its value
			}
		} else if _, err := os.Stat(arg); err == nil {
			args[i] = "./" + arg
		} else if takesIDs && youtubeid.Valid(arg) {
			args[i] = "https://youtu.be/" + arg
		}
	}
	return args
}

// flagNamed is nil unless arg is just the name of one of cmd's flags.
func flagNamed(cmd *cobra.Command, arg string) *pflag.Flag {
	if len(arg) == 2 {
		return cmd.Flags().ShorthandLookup(arg[1:])
	}
	return cmd.Flags().Lookup(strings.TrimPrefix(arg, "--"))
}
