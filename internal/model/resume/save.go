package resume

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/atomicfile"
)

// Outdated reports whether Save has anything to write.
func (s *State) Outdated() bool { return s.outdated || s.failuresOutdated || len(s.unused()) > 0 }

// SetsAside reports whether Save takes any reply out of the predictions file.
func (s *State) SetsAside() bool { return len(s.unused()) > 0 }

func (s *State) unused() []*prediction.Record {
	if s.file == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.file.Records), func(line *prediction.Record) bool { return s.used[line] })
}

// Save brings the files up to date. replace rewrites the predictions file, and the caller holds
// that file's lock. A reply is in its new place before it leaves the old, so a kill loses none.
func (s *State) Save(replace func(lines []byte) error) error {
	unused := s.unused()
	if len(unused) > 0 {
		if err := s.writeAside(slices.Concat(unused, s.aside)); err != nil {
			return err
		}
	}
	if s.outdated || len(unused) > 0 {
		if err := replace(s.lines()); err != nil {
			return err
		}
		kept := slices.DeleteFunc(slices.Clone(s.aside), func(line *prediction.Record) bool { return s.used[line] })
		if err := s.writeAside(slices.Concat(unused, kept)); err != nil {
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
	var order []int
	for i, r := range s.matched {
		if r != nil {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		first, second := s.matched[a], s.matched[b]
		return cmp.Or(cmp.Compare(first.location, second.location), first.position-second.position)
	})
	var records []*prediction.Record
	for _, i := range order {
		records = append(records, s.Answered[i]...)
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
	written := map[string]bool{}
	return atomicfile.Write(path, func(w io.Writer) error {
		for _, record := range records {
			record.Retired = record.HasQuestionDigest() && !asked[record.Sources.Question]
			if line := record.Append(nil); !written[string(line)] {
				written[string(line)] = true
				if _, err := w.Write(line); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// StartAnew cleans up after a predictions file that was deleted. Its failures are removed, and its set-aside
// replies are renamed with a number, so that no run reads them.
func StartAnew(path string) error {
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
