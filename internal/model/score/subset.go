package score

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

// A Subset is a list of items, such as those that no shortcut solves.
type Subset struct {
	Path string
	// tasks has each id's digest of its question, which is empty where the file gives none.
	tasks map[string]map[string]string
}

// ReadSubset reads JSON Lines of {"task": …, "item_id": …}, with or without "question_digest".
func ReadSubset(path string) (*Subset, error) {
	s := &Subset{Path: path, tasks: map[string]map[string]string{}}
	for record, err := range records.Named(path).Values() {
		var line struct {
			Task     records.ID `json:"task"`
			ItemID   records.ID `json:"item_id"`
			Question string     `json:"question_digest"`
		}
		if err == nil {
			err = record.Decode(&line)
		}
		if err != nil {
			return nil, err
		}
		task, id := string(line.Task), string(line.ItemID)
		if task == "" || id == "" {
			return nil, fmt.Errorf(`%s:%d: a line of a subset looks like {"task": "1", "item_id": "…"}`, path,
				record.Pos.Line)
		}
		if s.tasks[task] == nil {
			s.tasks[task] = map[string]string{}
		}
		s.tasks[task][id] = line.Question
	}
	if len(s.tasks) == 0 {
		return nil, fmt.Errorf("%s lists no item, so there is nothing to score", path)
	}
	return s, nil
}

// among chooses from a task's items, given as the digests of their questions by id. An entry follows
// its question to another id, since ids that number a file's rows change when a row is removed.
func (s *Subset) among(task string, questions map[string]string) map[string]bool {
	chosen, moved := map[string]bool{}, map[string]int{}
	for id, listed := range s.tasks[task] {
		if now, found := questions[id]; found && (listed == "" || now == "" || listed == now) {
			chosen[id] = true
		} else if listed != "" {
			moved[listed]++
		}
	}
	for _, id := range slices.Sorted(maps.Keys(questions)) {
		if !chosen[id] && moved[questions[id]] > 0 {
			moved[questions[id]]--
			chosen[id] = true
		}
	}
	return chosen
}

// lines gives those of a set that are in the subset. A nil Subset has them all.
func (s *Subset) lines(set *prediction.Set) []*prediction.Record {
	if s == nil {
		return set.Records
	}
	questions := map[string]string{}
	for _, line := range set.Records {
		questions[line.ItemID] = line.Sources.Question
	}
	chosen := s.among(set.Run.Task.Name, questions)
	return slices.DeleteFunc(slices.Clone(set.Records), func(r *prediction.Record) bool { return !chosen[r.ItemID] })
}

// Items gives those of a key that are in the subset. A nil Subset has them all.
func (s *Subset) Items(key *gold.Key) []release.Item {
	if s == nil {
		return key.Items
	}
	questions := map[string]string{}
	for _, item := range key.Items {
		questions[item.ID] = key.Question(item.ID)
	}
	chosen := s.among(key.Task.Name, questions)
	return slices.DeleteFunc(slices.Clone(key.Items), func(item release.Item) bool { return !chosen[item.ID] })
}

// Len is the number of a task's items in the subset.
func (s *Subset) Len(task string) int { return len(s.tasks[task]) }

// Digest is a hash of the items that the subset lists, in whatever order.
func (s *Subset) Digest() string {
	hash := sha256.New()
	for _, task := range slices.Sorted(maps.Keys(s.tasks)) {
		fmt.Fprintf(hash, "%q %q\n", task, slices.Sorted(maps.Keys(s.tasks[task])))
	}
	return fmt.Sprintf("%.4x", hash.Sum(nil))
}
