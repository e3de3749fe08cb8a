// Package slurm runs a build as a Slurm job array, with a last job that merges the lock.
package slurm

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/shell"
)

// A Build is one `benchcut build`, to be run in shards.
type Build struct {
	Program string // benchcut, where every node finds it
	Dir     string // the absolute folder that the other paths count from
	Release string
	Out     string
	Flags   []string // of `benchcut build`, --out among them; a word each

	Shards     int
	Concurrent int      // the most shards that run at once; 0 means all
	Options    []string // of sbatch, for both jobs
}

// logDir holds the jobs' output.
func (b *Build) logDir() string {
	out := b.Out
	if !filepath.IsAbs(out) {
		out = filepath.Join(b.Dir, out)
	}
	return filepath.Join(out, manifest.StateDir, "slurm")
}

const dryRunOption option.Name = "dry-run"

// checkReserved rejects the options of sbatch that would break the pair of jobs.
func checkReserved(word string) error {
	name, _, _ := strings.Cut(word, "=")
	for _, r := range []struct{ long, short, instead string }{
		{"--array", "-a", fmt.Sprintf("use %s and %s", option.Name("shards"), option.Name("concurrent-shards"))},
		{"--wait", "-W", "the merge is queued only after sbatch returns; give a later job a dependency on it instead"},
		{"--test-only", "", fmt.Sprintf("use %s", dryRunOption)},
		{"--wrap", "", "the jobs run a script that benchcut writes"},
		{"--quiet", "-Q", "benchcut needs the ids that sbatch prints"},
	} {
		if name == r.long || r.short != "" && strings.HasPrefix(word, r.short) {
			return fmt.Errorf("sbatch's %s cannot be passed on: %s", r.long, r.instead)
		}
	}
	return nil
}

// Check rejects what sbatch would misread.
func (b *Build) Check() error {
	// sbatch takes lines of a script for directives even where the shell sees a quoted string.
	for _, text := range slices.Concat([]string{b.Program, b.Dir, b.Release}, b.Flags, b.Options) {
		if strings.ContainsFunc(text, unicode.IsControl) {
			return fmt.Errorf("%q has a line break or another control character, which is unsafe in a batch script",
				text)
		}
	}
	if strings.Contains(b.logDir(), `\`) {
		return fmt.Errorf(`sbatch cannot write logs below %s, since it drops a \ from a file's name; `+
			"give another folder with %s", b.Out, option.Out)
	}
	mayBeValue := false
	for _, word := range b.Options {
		isOption := strings.HasPrefix(word, "-") && strings.Trim(word, "-") != ""
		if !isOption && !mayBeValue {
			return fmt.Errorf("%q is not an sbatch option; write them as --NAME=VALUE, after RELEASE and --", word)
		}
		mayBeValue = isOption && !strings.Contains(word, "=")
		if err := checkReserved(word); err != nil {
			return err
		}
	}
	return nil
}

func (b *Build) concurrent() int {
	if b.Concurrent == 0 {
		return b.Shards
	}
	return min(b.Concurrent, b.Shards)
}

// options are those of one job. They go on sbatch's command line, because a variable such as
// SBATCH_PARTITION would override an #SBATCH line. Of two that clash, the later counts.
func (b *Build) options(name, log string) []string {
	logs := strings.ReplaceAll(b.logDir(), "%", "%%")
	own := []string{"--parsable", "--job-name=" + name, "--output=" + filepath.Join(logs, log), "--open-mode=append"}
	return append(own, b.Options...)
}

func (b *Build) arrayOptions() []string {
	array := fmt.Sprintf("--array=0-%d", b.Shards-1)
	if b.concurrent() < b.Shards {
		array += fmt.Sprintf("%%%d", b.concurrent())
	}
	return append([]string{array}, b.options("benchcut", "%A-shard-%a.log")...)
}

// mergeOptions have the lock written however the shards end, so that it says what is missing.
func (b *Build) mergeOptions(array string) []string {
	return append(b.options("benchcut-merge", "%j-merge.log"), "--dependency=afterany:"+array)
}

const taskVariable = "SLURM_ARRAY_TASK_ID"

// Script is the batch script of both jobs.
func (b *Build) Script() string {
	rest := shell.Quote(slices.Concat(b.Flags, []string{"--", b.Release})...)
	// Where Slurm does not confine a job, benchcut would take every core. A --jobs in Flags comes later, and wins.
	return fmt.Sprintf(`#!/bin/sh
# benchcut submit gives this script to sbatch twice, for the shards and for the job that merges the lock:
#   sbatch %[1]s
#   sbatch %[2]s
cd %[3]s || exit
if [ -n "$%[4]s" ]; then
	exec %[5]s build --shard "$%[4]s/%[6]d" --concurrent-shards %[7]d --jobs "${SLURM_CPUS_ON_NODE:-0}" %[8]s
fi
exec %[5]s build --merge --jobs "${SLURM_CPUS_ON_NODE:-0}" %[8]s
`, shell.Quote(b.arrayOptions()...), shell.Quote(b.mergeOptions("ARRAY_JOB_ID")...),
		shell.Quote(b.Dir), taskVariable, shell.Quote(b.Program), b.Shards, b.concurrent(), rest)
}
