package build

import (
	"bufio"
	"encoding/json"
	"os"
	"sync"

	"github.com/benchcut/benchcut/internal/manifest"
)

// A journal is how far one run has come, for Status: a journalHead, then a line for each clip
// that is settled. No build reads it, so it is never synced, and may end in half a line.
type journal struct {
	mu   sync.Mutex
	file *os.File
	w    *bufio.Writer
}

type journalHead struct {
	Clips int `json:"clips"` // of this shard
	All   int `json:"all"`   // of all shards
}

type journalLine struct {
	ID     string          `json:"id"`
	Status manifest.Status `json:"status"`
	Reason string          `json:"reason,omitempty"`
	Next   string          `json:"next_step,omitempty"`
}

func (s Shard) journal() string { return s.dir() + "/journal.jsonl" }

// startJournal starts a journal with the clips that the plan has settled.
func (b *builder) startJournal(jobs []job, selected int) (*journal, error) {
	file, err := b.out.root.Create(b.Shard.journal())
	if err != nil {
		return nil, writing(err)
	}
	j := &journal{file: file, w: bufio.NewWriter(file)}
	head := journalHead{All: selected}
	for _, result := range b.outcomes {
		if result.mine {
			head.Clips++
		}
	}
	pending := make([]bool, len(b.outcomes))
	for _, job := range jobs {
		pending[job.clip] = true
	}
	j.write(head)
	for i, result := range b.outcomes {
		if result.mine && !pending[i] {
			j.write(lineOf(b.release.Clips[i].ID, result.miss))
		}
	}
	if err := j.w.Flush(); err != nil {
		j.close()
		return nil, writing(err)
	}
	return j, nil
}

func lineOf(id string, why *miss) journalLine {
	if why == nil {
		return journalLine{ID: id, Status: manifest.OK}
	}
	return journalLine{id, why.Status, why.Reason, why.Next}
}

func (j *journal) write(line any) { _ = json.NewEncoder(j.w).Encode(line) } // Flush reports it

func (j *journal) add(id string, why *miss) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.write(lineOf(id, why))
	return writing(j.w.Flush())
}

func (j *journal) close() { j.file.Close() }
