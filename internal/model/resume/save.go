package resume

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// Outdated reports whether Save has anything to write.
func (s *State) Outdated() bool { return s.outdated || s.failuresOutdated || s.SetsAside() }

// SetsAside reports whether Save takes any reply out of the predictions file.
func (s *State) SetsAside() bool { return len(s.unused(s.file.Records)) > 0 }

func (s *State) unused(lines []*prediction.Record) []*prediction.Record {
	return slices.DeleteFunc(slices.Clone(lines), func(line *prediction.Record) bool { return s.used[line] })
}

// Save brings the files up to date. replace rewrites the predictions file, and the caller holds
// that file's lock. A reply is in its new place before it leaves the old, so a kill loses none.
func (s *State) Save(replace func(lines []byte) error) error {
	unused := s.unused(s.file.Records)
	if len(unused) > 0 {
		if err := s.writeAside(slices.Concat(unused, s.aside)); err != nil {
			return err
		}
	}
	if s.outdated || len(unused) > 0 {
		if err := replace(s.lines()); err != nil {
			return err
		}
		if err := s.writeAside(slices.Concat(unused, s.unused(s.aside))); err != nil {
			return err
		}
	}
	if !s.failuresOutdated {
		return nil
	}
	return prediction.WriteFailures(s.opts.Path, s.failures)
}

// lines keeps the order that the replies had.
func (s *State) lines() []byte {
	var records []*prediction.Record
	for _, r := range s.replies {
		records = append(records, r.records...)
	}
	return prediction.Lines(records)
}

// writeAside writes each line once, the latest first.
func (s *State) writeAside(records []*prediction.Record) error {
	path := prediction.AsidePath(s.opts.Path)
	if len(records) == 0 {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	asked := map[string]bool{}
	for _, item := range s.plan.Key.Items {
		asked[s.plan.Key.Question(item.ID)] = s.plan.Wants(item)
	}
	var lines []byte
	written := map[string]bool{}
	for _, record := range records {
		record.Retired = record.HasQuestionDigest() && !asked[record.Sources.Question]
		if line := record.Append(nil); !written[string(line)] {
			written[string(line)], lines = true, append(lines, line...)
		}
	}
	return atomicfile.WriteBytes(path, lines)
}

// Reset cleans up after a predictions file that was deleted. Its failures are removed, and its set-aside
// replies are renamed with a number, so that no run reads them.
func Reset(path string) error {
	if err := prediction.RemoveFailures(path); err != nil {
		return err
	}
	aside := prediction.AsidePath(path)
	if _, err := os.Stat(aside); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for n := 1; ; n++ {
		if _, err := os.Lstat(fmt.Sprint(aside, ".", n)); err != nil {
			return os.Rename(aside, fmt.Sprint(aside, ".", n))
		}
	}
}
