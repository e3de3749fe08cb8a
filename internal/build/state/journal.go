package state

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"iter"
	"os"
	"path/filepath"

	"github.com/benchcut/benchcut/internal/build/miss"
	"github.com/benchcut/benchcut/internal/manifest"
)

// A Journal is how far one run has come, for whoever watches: a JournalHead, then a line for each
// clip that is settled. No build reads it, so it is never synced, and may end in half a line.
type Journal struct{ file *os.File }

// A JournalHead counts the clips of a run.
type JournalHead struct {
	Clips int `json:"clips"` // of this shard
	All   int `json:"all"`   // of all shards
}

// StartJournal starts this run's journal with the clips that are settled already.
func (f *Folder) StartJournal(head JournalHead, settled iter.Seq2[string, *miss.Error]) (*Journal, error) {
	file, err := f.root.Create(f.shard.journal())
	if err != nil {
		return nil, miss.Writing(err)
	}
	w := bufio.NewWriter(file)
	_ = json.NewEncoder(w).Encode(head) // Flush reports a failure
	for id, why := range settled {
		_ = writeLine(w, id, why)
	}
	if err := w.Flush(); err != nil {
		_ = file.Close()
		return nil, miss.Writing(err)
	}
	return &Journal{file}, nil
}

// writeLine writes the fields of manifest.Entry that say what became of a clip. It takes one call of
// Write, so the lines of several goroutines do not mix in a file.
func writeLine(w io.Writer, id string, why *miss.Error) error {
	why = cmp.Or(why, &miss.Error{Status: manifest.OK})
	return json.NewEncoder(w).Encode(struct {
		ID     string          `json:"id"`
		Status manifest.Status `json:"status"`
		Reason string          `json:"reason,omitempty"`
		Next   string          `json:"next_step,omitempty"`
	}{id, why.Status, why.Reason, why.Next})
}

// Add notes a settled clip. why is nil for one that is there.
func (j *Journal) Add(id string, why *miss.Error) error {
	return miss.Writing(writeLine(j.file, id, why))
}

// Close ends the journal.
func (j *Journal) Close() { _ = j.file.Close() } // Add has reported what it could not write

// ReadJournal gives settled each clip in a run's journal. planned is false if there is none yet.
func ReadJournal(out string, run Shard, settled func(*manifest.Entry)) (head JournalHead, planned bool) {
	f, err := os.Open(filepath.Join(out, run.journal()))
	if err != nil {
		return head, false
	}
	defer f.Close()
	lines := json.NewDecoder(f)
	if lines.Decode(&head) != nil {
		return head, false
	}
	for {
		var entry manifest.Entry
		if lines.Decode(&entry) != nil {
			return head, true
		}
		settled(&entry)
	}
}
