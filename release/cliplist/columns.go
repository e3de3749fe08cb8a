package cliplist

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release/internal/clipset"
)

func (list) Fields(string) []string { return append(clipset.Columns(), clipset.CaptionColumn) }

// IgnoredColumns reads the list again, so that only those who ask pay for it.
func (l list) IgnoredColumns() ([]string, error) {
	known := l.Fields("")
	if l.isJSON {
		return ignoredKeys(l.file, known), nil
	}
	table, err := l.file.Table(clipset.Columns()...)
	if err != nil {
		return nil, err
	}
	names := slices.Clone(table.Header)
	for _, name := range known {
		if i := table.Column(name); i >= 0 {
			names[i] = ""
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" }), nil
}

func ignoredKeys(file records.File, known []string) []string {
	ignored := map[string]bool{}
	for line, err := range file.Lines() {
		var values map[string]json.RawMessage
		if err != nil || line.Decode(&values) != nil {
			continue // it is one of the release's findings
		}
		for key, value := range values {
			isRead := slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, key) })
			if strings.EqualFold(key, clipset.CaptionColumn) {
				_, isRead = clipset.Captions(value)
			}
			if !isRead {
				ignored[key] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(ignored))
}
