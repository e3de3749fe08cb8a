package records

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Lines yields the lines of a JSON Lines file that are not blank, unparsed. An error is about
// the file as a whole, or a limit, and comes last.
func (f File) Lines() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		stopped := false
		err := f.read(func(r io.Reader) error {
			scanner := bufio.NewScanner(r)
			scanner.Buffer(make([]byte, 0, 1<<16), MaxLine+len("\r\n"))
			scanner.Split(splitLines())
			number := 0
			for !stopped && scanner.Scan() {
				number++
				if line := bytes.TrimSpace(scanner.Bytes()); len(line) > 0 {
					stopped = !yield(Record{Pos: f.at(number), Data: bytes.Clone(line)}, nil)
				}
			}
			if errors.Is(scanner.Err(), bufio.ErrTooLong) {
				return errorAt(f.at(number+1), RuleLimit,
					"the line is longer than the limit of %d MiB, so the rest of the file was not read; "+
						"write one record a line", MaxLine>>20)
			}
			return scanner.Err()
		})
		if err != nil && !stopped {
			yield(Record{}, err)
		}
	}
}

// Rows yields the elements of an array, or the lines of JSON Lines: a list of records is saved as
// either, whatever its extension. A file with no record is an error, as a failed export leaves one.
func (f File) Rows() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		rows := f.Lines()
		if whole, err := f.JSON(); err == nil && bytes.HasPrefix(bytes.TrimSpace(whole.Data), []byte("[")) {
			rows = whole.Elements()
		}
		empty := true
		for row, err := range rows {
			if empty = false; !yield(row, err) {
				return
			}
		}
		if empty {
			yield(Record{}, errorAt(f.at(0), RuleBadValue, "the file has no records"))
		}
	}
}

// splitLines is bufio.ScanLines that does not search a long line again from its start after each
// read, which would take seconds.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	}
}

// recordLines is Lines that gives an indented array one error, and not one for each of its lines.
func (f File) recordLines() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		first := true
		for record, err := range f.Lines() {
			if first && string(record.Data) == "[" {
				err = errorAt(record.Pos, RuleSyntax,
					"this is a JSON array, not JSON Lines with a record a line; jq -c '.[]' converts it")
			}
			if first = false; !yield(record, err) || err != nil {
				return
			}
		}
	}
}

// Values yields the lines of JSON Lines, or the one value of any other JSON file. A name that
// ends in .json does not settle which it is, since some datasets give JSON Lines that name.
func (f File) Values() iter.Seq2[Record, error] {
	if ext := strings.ToLower(filepath.Ext(f.path)); ext == ".jsonl" || ext == ".ndjson" {
		return f.recordLines()
	}
	return func(yield func(Record, error) bool) {
		whole, err := f.JSON()
		first, _, _ := bytes.Cut(bytes.TrimSpace(whole.Data), []byte("\n"))
		if err != nil || len(first) > 0 && !jsontext.Value(first).IsValid(jsontext.AllowDuplicateNames(true)) {
			yield(whole, err)
			return
		}
		number := 0
		for line := range bytes.Lines(whole.Data) {
			number++
			if line = bytes.TrimSpace(line); len(line) > 0 && !yield(Record{Pos: f.at(number), Data: line}, nil) {
				return
			}
		}
	}
}

// MapLines is Map for the lines of a JSON Lines file.
func MapLines[T any](f File, work func(Record) T) iter.Seq2[T, error] {
	return Map(f.recordLines(), work)
}

// Map does work on each record, on all cores. Results come in the records' order, and an error last.
func Map[T any](records iter.Seq2[Record, error], work func(Record) T) iter.Seq2[T, error] {
	const batchBytes = 1 << 20
	return func(yield func(T, error) bool) {
		var batch []Record
		size := 0
		flush := func() bool {
			results := make([]T, len(batch))
			var wg sync.WaitGroup
			workers := runtime.GOMAXPROCS(0)
			for w := range workers {
				wg.Go(func() {
					for i := len(batch) * w / workers; i < len(batch)*(w+1)/workers; i++ {
						results[i] = work(batch[i])
					}
				})
			}
			wg.Wait()
			batch, size = batch[:0], 0
			for _, result := range results {
				if !yield(result, nil) {
					return false
				}
			}
			return true
		}
		for record, err := range records {
			if err != nil {
				if flush() {
					yield(*new(T), err)
				}
				return
			}
			batch = append(batch, record)
			if size += len(record.Data); size >= batchBytes && !flush() {
				return
			}
		}
		flush()
	}
}
