// Package trims reads a table of trims, which says where in each upload a dataset's excerpt of it begins.
package trims

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// Name is the file's usual name.
const Name = "trims.json"

// A Table maps a YouTube id to the start of its excerpt. An id that is absent has no known trim, which
// is not the same as a trim of 0.
type Table map[string]time.Duration

// Read reads a trims.json.
func Read(file records.File) (Table, error) {
	whole, err := file.JSON()
	if err != nil {
		return nil, err
	}
	const form = `trims are one JSON object of YouTube ids and seconds, such as {"abcDEF12345": 59.98}`
	if !bytes.HasPrefix(bytes.TrimSpace(whole.Data), []byte("{")) {
		return nil, records.BadValue(release.Position{File: file.Name}, "", errors.New(form))
	}
	table := Table{}
	for member, err := range whole.Elements() {
		if err != nil {
			return nil, err
		}
		var trim *release.Seconds
		if err := member.Decode(&trim); err != nil || trim != nil && *trim < 0 {
			return nil, records.BadValue(member.Pos, "", fmt.Errorf("the trim of %s is %s; %s",
				records.Quote(member.Key), records.Quote(string(member.Data)), form))
		}
		if trim == nil {
			continue
		}
		if earlier, ok := table[member.Key]; ok && earlier != trim.Duration() {
			err := fmt.Errorf("%s has two different trims; keep one", records.Quote(member.Key))
			return nil, records.BadValue(member.Pos, "", err)
		}
		table[member.Key] = trim.Duration()
	}
	return table, nil
}

// ReadAll reads several files, of which the first to have an upload decides. With no file, the
// table is nil.
func ReadAll(files []records.File) (all Table, err error) {
	for _, file := range files {
		table, err := Read(file)
		if err != nil {
			return nil, err
		}
		maps.Copy(table, all)
		all = table
	}
	return all, nil
}
