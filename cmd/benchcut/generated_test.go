package main

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

var update = flag.Bool("update", false, "write the files that are generated from the commands")

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for path, want := range map[string]string{
		"../../schemas/study.schema.json":  runBenchcut(t, 0, "run", "--schema").stdout,
		"../../docs/reference/commands.md": commandReference(newRootCommand()),
	} {
		if *update {
			testenv.WriteFile(t, path, want)
		} else if testenv.ReadFile(t, path) != want {
			t.Errorf("%s is out of date; run: make generate", path)
		}
	}
}

// commandReference is the manual's page of every command's help.
func commandReference(root *cobra.Command) string {
	var page strings.Builder
	page.WriteString("<!-- `make generate` writes this page from the commands. Edit their help instead. -->\n\n" +
		"# Commands and flags\n\nThis page has what `benchcut COMMAND --help` prints. Results go to standard output, " +
		"and messages to standard error.\nThe exit code is 0 when all is done. It is 1 for invalid data, or when some part " +
		"could not be done and the rest is finished.\nIt is 2 for a wrong call or a missing tool, and 130 after Ctrl-C.\n")
	var commands []*cobra.Command
	for _, group := range root.Groups() {
		fmt.Fprintf(&page, "\n%s\n\n", group.Title)
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				fmt.Fprintf(&page, "- [`%s`](#benchcut-%[1]s): %s\n", cmd.Name(), cmd.Short)
				commands = append(append(commands, cmd), cmd.Commands()...)
			}
		}
	}
	for _, cmd := range commands {
		fmt.Fprintf(&page, "\n## %s\n\n```text\n%s\n\n%s\n\nExamples:\n%s\n```\n",
			cmd.CommandPath(), strings.TrimSuffix(cmd.UseLine(), " [flags]"), cmp.Or(cmd.Long, cmd.Short+"."), cmd.Example)
		if cmd.Flags().HasFlags() {
			page.WriteString("\n| Flag | Meaning |\n|---|---|\n")
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) { page.WriteString(flagRow(f)) })
	}
	return page.String()
}

func flagRow(f *pflag.Flag) string {
	value, help := pflag.UnquoteUsage(f)
	name := strings.TrimSpace("--" + f.Name + " " + value)
	if f.Shorthand != "" {
		name = "-" + f.Shorthand + ", " + name
	}
	if !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue) {
		help += " (default: " + f.DefValue + ")"
	}
	return strings.NewReplacer("$", `\$`).Replace(fmt.Sprintf("| `%s` | %s |\n", name, help))
}
