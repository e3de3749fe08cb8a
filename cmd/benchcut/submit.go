package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/slurm"
)

func newSubmitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "submit RELEASE -o OUT --shards N [-- SBATCH_OPTION...]",
		Short: "Run a build as a Slurm job array",
		Long: `Queue a job array in which each task runs 'benchcut build --shard I/N', and a job that
merges the lock once they have all ended. It takes the flags of build, and gives whatever
follows -- to sbatch. benchcut, ffmpeg, RELEASE and OUT must be at the same paths on every node.

--pace is divided among the shards that run at once. Submitting again does only what is
missing. 'benchcut status OUT' shows how far the shards are.`,
		Example: `  benchcut submit r3-fdt -o out --shards 32 --concurrent-shards 8 --partition cpu --time 12:00:00
  benchcut submit clips.csv -o out --shards 100 --dry-run -- --qos=low --mail-type=FAIL`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args = args[:dash]
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
	}
	var job slurm.Build
	var dryRun, asJSON bool
	own := cmd.Flags()
	own.SortFlags = false
	own.Var(intFlag{&job.Shards, 1, 1 << 20}, "shards", "split the build into `N` jobs")
	own.Var(intFlag{&job.Concurrent, 0, 1 << 20}, "concurrent-shards", "run at most `N` shards at once, and divide --pace among them (default: all)")
	own.BoolVar(&dryRun, "dry-run", false, "print the batch script, and submit nothing")
	own.BoolVar(&asJSON, "json", false, "print the jobs' ids as JSON")

	forSbatch := pflag.NewFlagSet("sbatch", pflag.ContinueOnError)
	forSbatch.SortFlags = false
	forSbatch.String("partition", "", "sbatch's: the partition's `NAME`")
	forSbatch.String("account", "", "sbatch's: the `NAME` of the account to charge")
	forSbatch.String("time", "", "sbatch's: each job's `LIMIT`, such as 12:00:00")
	forSbatch.String("cpus-per-task", "", "sbatch's: `N` cores for each job")
	forSbatch.String("mem", "", "sbatch's: each job's memory, a `SIZE` such as 4G")
	own.AddFlagSet(forSbatch)

	forBuild := new(cobra.Command)
	flags := addBuildFlags(forBuild)
	own.AddFlagSet(forBuild.Flags())
	_ = cmd.MarkFlagRequired("shards")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "json")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// What every shard would refuse is refused now, not after hours in the queue.
		options, err := flags.resolve(cmd)
		if err != nil {
			return err
		}
		rel, err := flags.release.open(args[0])
		if err != nil {
			return err
		}
		warnOfUnread(cmd, rel)
		if err := build.Check(cmd.Context(), rel, options); err != nil {
			return err
		}

		job.Release, job.Out, job.Flags = args[0], options.Out, givenFlags(forBuild.Flags())
		job.Options = append(givenFlags(forSbatch), args[1:]...)
		if job.Program, err = os.Executable(); err != nil {
			return err
		}
		if job.Dir, err = os.Getwd(); err != nil {
			return err
		}
		if err := job.Check(); err != nil {
			return usageError{err}
		}
		if dryRun {
			fmt.Fprint(cmd.OutOrStdout(), job.Script())
			return nil
		}
		jobs, err := job.Submit(cmd.Context(), cmd.ErrOrStderr())
		switch {
		case errors.Is(err, slurm.ErrNoSlurm):
			return usageError{err}
		case err != nil:
			return err
		case asJSON:
			return printJSON(cmd, jobs)
		}
		fmt.Fprint(cmd.OutOrStdout(), jobs)
		return nil
	}
	return cmd
}

// givenFlags writes out the flags that the user set, a word each.
func givenFlags(flags *pflag.FlagSet) (words []string) {
	flags.VisitAll(func(f *pflag.Flag) {
		if !f.Changed {
			return
		}
		values := []string{f.Value.String()}
		if list, repeatable := f.Value.(pflag.SliceValue); repeatable {
			values = list.GetSlice()
		}
		for _, value := range values {
			words = append(words, "--"+f.Name+"="+value)
		}
	})
	return words
}
