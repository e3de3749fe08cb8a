package build

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// The states of a shard.
const (
	running  = "running"
	finished = "finished"
	stopped  = "stopped" // it ended before its last clip
	waiting  = "waiting" // it has not started
)

// A ShardReport is how far one shard has come. A build without shards is shard 0 of 1.
type ShardReport struct {
	Shard int    `json:"shard"`
	State string `json:"state"`
	Done  int    `json:"done"`
	Clips int    `json:"clips"` // 0 until it has made its plan
}

// Status sums up the build in out, whether it is running, was stopped or has ended. It writes
// nothing.
func Status(out string) (*Summary, error) { return readStatus(out, func(*manifest.Entry) {}) }

// readStatus is Status, and calls visit for each clip that has an outcome.
func readStatus(out string, visit func(*manifest.Entry)) (*Summary, error) {
	runs, err := state.Runs(out)
	if err != nil {
		return nil, err
	}
	summary, begun := newSummary(out), false
	all := 0
	for _, run := range runs {
		for len(summary.Shards) < run.Of() {
			summary.Shards = append(summary.Shards, ShardReport{Shard: len(summary.Shards), State: waiting})
		}
		report := &summary.Shards[run.Index]
		alive := state.IsRunning(out, run) // asked first, or one that ends meanwhile would seem stopped
		head, planned := state.ReadJournal(out, run, func(entry *manifest.Entry) {
			report.Done++
			summary.add(entry)
			visit(entry)
		})
		report.Clips = head.Clips
		all, begun = max(all, head.All), begun || alive || planned
		switch {
		case alive:
			report.State = running
		case planned && report.Done == report.Clips:
			report.State = finished
		default:
			report.State = stopped
		}
	}
	if !begun {
		return statusOfLock(out, visit)
	}
	summary.Pending = max(0, all-summary.Clips)
	summary.Clips += summary.Pending
	return summary, nil
}

func statusOfLock(out string, visit func(*manifest.Entry)) (*Summary, error) {
	summary := newSummary(out)
	for entry, err := range manifest.Entries(filepath.Join(out, manifest.LockName), new(manifest.Header)) {
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s holds no build: it has no %s, and no build is under way there; "+
				"give the folder that 'benchcut build' got as %s, or run that again",
				out, manifest.LockName, option.Out)
		}
		if err != nil {
			return nil, err
		}
		summary.add(entry)
		visit(entry)
	}
	return summary, nil
}

func printShards(w io.Writer, shards []ShardReport) {
	byState := map[string][]string{}
	for _, shard := range shards {
		name := fmt.Sprint(shard.Shard)
		if shard.State != finished && shard.Clips > 0 {
			name += fmt.Sprintf(" (%d/%d)", shard.Done, shard.Clips)
		}
		byState[shard.State] = append(byState[shard.State], name)
	}
	switch {
	case len(shards) == 0:
		return
	case len(shards) == 1 && shards[0].State == running:
		fmt.Fprintln(w, "The build is running.")
		return
	case len(shards) == 1:
		fmt.Fprintln(w, "The build was stopped. The same command resumes it.")
		return
	}
	for _, state := range []string{finished, running, waiting, stopped} {
		if names := byState[state]; len(names) > 0 {
			fmt.Fprintf(w, "%d of %d shards %s: %s\n", len(names), len(shards), state, strings.Join(names, ", "))
		}
	}
	if len(byState[running])+len(byState[waiting]) == 0 {
		fmt.Fprintf(w, "Run the build without %s to do what is left and write %s.\n", optionShard, manifest.LockName)
	}
}

// List gives use each clip of the build in out that has this status: from the lock, or from the
// journals of a build that is under way. The entries' advice is worded for the user.
func List(out string, status manifest.Status, use func(*manifest.Entry)) error {
	_, err := readStatus(out, func(entry *manifest.Entry) {
		if entry.Status == status {
			entry.Reason, entry.Next = manifest.Respell(entry.Reason), manifest.Respell(entry.Next)
			use(entry)
		}
	})
	return err
}
