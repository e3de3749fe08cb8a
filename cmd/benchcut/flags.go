package main

import (
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// shorthands are the options that also have a flag of one letter.
var shorthands = map[option.Name]string{option.Out: "o", "jobs": "j"}

// asFlag spells an option for messages on the command line.
func asFlag(name option.Name) string {
	if name == option.Out {
		return "-o"
	}
	return "--" + string(name)
}

// addFlags gives cmd a flag for each option that declare declares. They are checked before cmd runs.
func addFlags(cmd *cobra.Command, declare func(*option.Set)) *option.Set {
	set := new(option.Set)
	declare(set)
	cmd.Flags().SortFlags = false
	for _, o := range set.Options {
		flag := cmd.Flags().VarPF(flagValue{o}, string(o.Name), shorthands[o.Name], o.Help)
		switch {
		case o.Kind == option.Switch:
			flag.NoOptDefVal = "true"
		case o.Kind == option.Folder:
			_ = cmd.MarkFlagDirname(flag.Name)
		case o.Choices != nil:
			files := cobra.ShellCompDirectiveNoFileComp
			if o.Kind == option.FileOrName {
				files = cobra.ShellCompDirectiveDefault
			}
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(o.Choices, files))
		}
	}
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if earlier != nil {
			if err := earlier(cmd, args); err != nil {
				return err
			}
		}
		return set.Finish()
	}
	return set
}

// A flagValue is an option as pflag sees it.
type flagValue struct{ *option.Option }

var _ pflag.Value = flagValue{}

func (v flagValue) String() string {
	if len(v.Given) > 0 {
		return v.Given[len(v.Given)-1]
	}
	return v.Default
}

// Type tells pflag's help which flags take no value, and shell completion which can be repeated.
func (v flagValue) Type() string {
	switch {
	case v.Kind == option.Switch:
		return "bool"
	case v.Repeatable:
		return "stringArray"
	}
	return "value"
}

// givenFlags writes out the options that the user set, a word each.
func givenFlags(set *option.Set) (words []string) {
	for _, o := range set.Options {
		for _, text := range o.Given {
			words = append(words, "--"+string(o.Name)+"="+text)
		}
	}
	return words
}

// declareTime declares an option that takes a time in a video.
func declareTime(s *option.Set, field *time.Duration, name option.Name, help string) {
	s.Func(name, option.Text, help, func(text string) (err error) {
		*field, err = release.ParseTime(text)
		return err
	})
}
