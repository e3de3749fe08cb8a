package state

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Shard is one of Count parts of a build, from 0. The zero value is the whole build.
type Shard struct{ Index, Count int }

// Of is how many shards there are.
func (s Shard) Of() int { return max(1, s.Count) }

func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Set reads a shard written as I/N.
func (s *Shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(before)
	count, errCount := strconv.Atoi(after)
	if errIndex != nil || errCount != nil || index < 0 || index >= count {
		return errors.New("write I/N, with I from 0 to N-1, such as 0/4")
	}
	*s = Shard{index, count}
	return nil
}

func (s Shard) dir() string     { return fmt.Sprintf("%s/%d-of-%d", runsDir, s.Index, s.Of()) }
func (s Shard) lock() string    { return s.dir() + lockSuffix }
func (s Shard) temp() string    { return s.dir() + "/temp" }
func (s Shard) journal() string { return s.dir() + "/journal.jsonl" }
