package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/load"
	"github.com/benchcut/benchcut/internal/slurm"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

func newSubmitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "submit RELEASE -o OUT --shards N [-- SBATCH_OPTION...]",
		Short: "Run a build as a Slurm job array",
		Long: `Queue a job array in which each task runs 'benchcut build --shard I/N', and a job that
merges the lock once they have all ended. It takes the flags of build, and gives whatever
follows -- to sbatch. benchcut, ffmpeg, RELEASE and OUT must be at the same paths on every node.

--pace is divided among the shards that run at once. Submitting again does only what is
missing. 'benchcut status OUT' shows the shards' progress.`,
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
	var options benchcut.BuildOptions
	var reading release.Options
	addFlags(cmd, func(s *option.Set) {
		s.Int(&job.Shards, "shards", 1, maxShards, "split the build into `N` jobs")
		s.Int(&job.Concurrent, "concurrent-shards", 0, maxShards,
			"run at most `N` shards at once, and divide --pace among them (default: all)")
		s.Switch(&dryRun, "dry-run", "print the batch script, and submit nothing")
		s.Switch(&asJSON, "json", "print the jobs' ids as JSON")
		s.Excludes("dry-run", "json")
	})
	forSbatch := addFlags(cmd, func(s *option.Set) {
		s.Text(new(string), "partition", "for sbatch: the partition's `NAME`")
		s.Text(new(string), "account", "for sbatch: the `NAME` of the account to charge")
		s.Text(new(string), "time", "for sbatch: each job's time `LIMIT`, such as 12:00:00")
		s.Text(new(string), "cpus-per-task", "for sbatch: `N` cores for each job")
		s.Text(new(string), "mem", "for sbatch: each job's memory, a `SIZE` such as 4G")
	})
	forBuild := addBuildFlags(cmd, &options, &reading)
	_ = cmd.MarkFlagRequired("shards")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// What every shard would refuse is refused now, not after hours in the queue.
		options.Progress = cmd.ErrOrStderr()
		rel, err := load.Release(cmd.Context(), args[0], reading, options.Progress)
		if err != nil {
			return err
		}
		warnOfErrors(cmd, rel)
		if err := build.Check(cmd.Context(), rel, options); err != nil {
			return err
		}

		job.Release, job.Out, job.Flags = args[0], options.Out, givenFlags(forBuild)
		job.Options = append(givenFlags(forSbatch), args[1:]...)
		if job.Program, err = os.Executable(); err != nil {
			return err
		}
		if job.Dir, err = os.Getwd(); err != nil {
			return err
		}
		if err := job.Check(); err != nil {
			return option.Errorf("%w", err)
		}
		if dryRun {
			fmt.Fprint(cmd.OutOrStdout(), job.Script())
			return nil
		}
		jobs, err := job.Submit(cmd.Context(), cmd.ErrOrStderr())
		switch {
		case errors.Is(err, slurm.ErrNoSlurm):
			return option.Errorf("%w", err)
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
