// Command benchcut rebuilds a video benchmark from its annotations, exactly, and scores models
// on it.
//
// Results go to standard output; progress and messages go to standard error.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/load"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/media"
)

const (
	exitFailed      = 1 // invalid data, or some clip could not be built
	exitUsage       = 2 // a wrong call, or ffmpeg is missing
	exitInterrupted = 130
)

// errReported ends a command that has already told the user what failed.
var errReported = errors.New("failed")

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx = load.WithHub(ctx, new(fetch.Options), os.Stderr) // for a source that has left the cache since the build

	root := newRootCommand()
	root.SetArgs(respellDashes(root, args))
	// Whatever cobra refuses before a command starts is a wrong call.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(checkRequired(cmd), cmd.ValidateFlagGroups())
		for _, name := range []string{"out", "page", "submission", "cache"} {
			if flag := cmd.Flags().Lookup(name); flag != nil {
				err = cmp.Or(err, output.Local(flag.Value.String()))
			}
		}
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "benchcut: interrupted")
		return exitInterrupted
	case errors.Is(err, errReported):
		return exitFailed
	}
	fmt.Fprintln(os.Stderr, "benchcut:", err)
	switch {
	case !started || errors.As(err, new(*option.Error)):
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
		return exitUsage
	case errors.Is(err, media.ErrNoFFmpeg):
		return exitUsage
	}
	return exitFailed
}
