package draft

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/model/runner"
)

// JournalPath is where the calls behind a drafts file are kept.
func JournalPath(drafts string) string { return drafts + ".calls" }

// An entry is a line of the journal: how one call ended.
type entry struct {
	Key   string `json:"key"` // a digest of all that decided the call
	Clip  string `json:"clip"`
	About string `json:"about,omitempty"`
	label.Step
	Reply   json.RawMessage `json:"reply,omitempty"` // absent where none could be used
	Bad     []badReply      `json:"bad_replies,omitempty"`
	Limits  string          `json:"limits,omitempty"` // under others, a call with no Reply is made again
	Refused string          `json:"refused,omitempty"`
	// Batches, under batchesKey, outlive the drafts, so that those are assigned as before if written again.
	Batches [][]string `json:"batches,omitempty"`
}

const batchesKey = "batches"

type badReply struct {
	Text  string `json:"text"`
	Fault string `json:"fault"`
}

// fault is why the call has no Reply.
func (e entry) fault() string {
	var faults []string
	if n := len(e.Bad); n == 1 {
		faults = append(faults, "the reply could not be used: "+e.Bad[0].Fault)
	} else if n > 1 {
		faults = append(faults, fmt.Sprintf("none of %d replies could be used; the last: %s", n, e.Bad[n-1].Fault))
	}
	if e.Refused != "" {
		faults = append(faults, "the endpoint refused: "+e.Refused)
	}
	return strings.Join(faults, "; ")
}

// A journal has every call that was made for a drafts file, by whatever prompts. The drafts are
// made from it anew on each run.
type journal struct {
	file *runner.Journal // nil in a dry run

	mu      sync.Mutex
	entries map[string]entry
}

func openJournal(opts Options) (*journal, error) {
	j, path := &journal{entries: map[string]entry{}}, JournalPath(opts.Out)
	if !opts.DryRun {
		var err error
		if j.file, err = runner.OpenJournal(path, nil); err != nil {
			return nil, err
		}
	}
	old, err := runner.Read[entry](path)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w; remove that line to have its call made again", err), j.close())
	}
	for _, e := range old {
		j.entries[e.Key] = e
	}
	return j, nil
}

func (j *journal) find(key string) (entry, bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	e, found := j.entries[key]
	return e, found
}

// add ends the run if it fails, since no further reply could be kept.
func (j *journal) add(e entry) error {
	if j.file != nil {
		if err := j.file.Add(e); err != nil {
			return runner.Stop(err)
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries[e.Key] = e
	return nil
}

func (j *journal) close() error {
	if j.file == nil {
		return nil
	}
	return j.file.Close()
}
