package build

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/manifest"
)

// The states of a shard.
const (
	running  = "running"
	finished = "finished"
	stopped  = "stopped" // it ended before its last clip
	waiting  = "waiting" // it has not started
)

// A Report is how far one shard has come. A build without shards is shard 0 of 1.
type Report struct {
	Shard int    `json:"shard"`
	State string `json:"state"`
	Done  int    `json:"done"`
	Clips int    `json:"clips"` // 0 until it has made its plan
}

// Status sums up the build in out, whether it is running, was stopped or has ended. It writes
// nothing.
func Status(out string) (*Summary, error) {
	runs, err := listRuns(out)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(runs, func(a, b Shard) int { return a.Index - b.Index })
	summary, begun := newSummary(), false
	all := 0
	for _, run := range runs {
		for len(summary.Shards) < run.count() {
			summary.Shards = append(summary.Shards, Report{Shard: len(summary.Shards), State: waiting})
		}
		report := &summary.Shards[run.Index]
		alive := isRunning(out, run) // asked first, or one that ends meanwhile would seem stopped
		head, planned := summary.addJournal(filepath.Join(out, run.journal()), report)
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
		return statusOfLock(out)
	}
	summary.Pending = max(0, all-summary.Clips)
	summary.Clips += summary.Pending
	return summary, nil
}

func (s *Summary) addJournal(path string, report *Report) (head journalHead, planned bool) {
	f, err := os.Open(path)
	if err != nil {
		return head, false
	}
	defer f.Close()
	lines := json.NewDecoder(f)
	if lines.Decode(&head) != nil {
		return head, false
	}
	for report.Clips = head.Clips; ; report.Done++ {
		var line journalLine
		if lines.Decode(&line) != nil {
			return head, true
		}
		s.add(&manifest.Entry{ID: line.ID, Status: line.Status, Reason: line.Reason, Next: line.Next})
	}
}

func statusOfLock(out string) (*Summary, error) {
	summary := newSummary()
	for entry, err := range manifest.Entries(filepath.Join(out, manifest.LockName), new(manifest.Header)) {
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s holds no build, neither a %s nor one under way; give the folder that 'benchcut build' got as -o, or run that again", out, manifest.LockName)
		}
		if err != nil {
			return nil, err
		}
		summary.add(entry)
	}
	return summary, nil
}

func printShards(w io.Writer, shards []Report) {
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
		fmt.Fprintf(w, "Run the build without --shard to do what is left and write %s.\n", manifest.LockName)
	}
}
