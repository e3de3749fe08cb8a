package recipe

import (
	"errors"
	"io/fs"
	"maps"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// readSide gives the value of a side file's variable: a JSON file's value, a list of a table's
// rows, or with an index an object of them. The files of one glob are joined.
func (rd *reader) readSide(side *source) (any, error) {
	files := side.find(rd.release.Root)
	if len(files) == 0 {
		if side.Optional {
			return nil, nil //nolint:nilnil // jq's null
		}
		return nil, records.Errorf(side.pos, records.RuleUnreadableFile, "files."+side.name,
			"%s: %v; put it in %s", strings.Join(side.Path, " or "), fs.ErrNotExist, rd.release.Root)
	}
	joined := sideFileValue{members: map[string]any{}, conflicting: map[string]bool{}}
	names := rd.namesOf(files)
	for i, file := range files {
		rd.list(side, file)
		rd.variables[fileVariable] = names[i]
		for row, err := range side.rows(file, rd.columns, nil) {
			if err != nil && (row.pos.Line == 0 || side.index == nil) {
				return nil, err // without a key, the rows after a lost one would take its place
			}
			rd.startRow(row.pos.Line, row.size)
			if err == nil {
				err = rd.addSideRow(&joined, side, row)
			}
			if err := rd.report(record{pos: row.pos, value: row.value}, "", err); err != nil {
				return nil, err
			}
			rd.idle()
		}
	}
	if len(joined.members) == 0 && side.index == nil {
		return append([]any{}, joined.rows...), nil
	}
	maps.DeleteFunc(joined.members, func(key string, _ any) bool { return joined.conflicting[key] })
	return joined.members, nil
}

type sideFileValue struct {
	rows        []any
	members     map[string]any
	conflicting map[string]bool // the keys that have two values, of which neither is used
}

func (rd *reader) addSideRow(joined *sideFileValue, side *source, row row) error {
	if side.index != nil {
		key, err := rd.requiredText(side.index, record{value: row.value}, "the row's key")
		if err != nil {
			return err
		}
		return joined.add(row.pos, key, row.value)
	}
	object, isObject := row.value.(map[string]any)
	if !isObject || row.pos.Line > 0 {
		joined.rows = append(joined.rows, row.value)
		return nil
	}
	var errs []error
	for key, value := range object {
		errs = append(errs, joined.add(row.pos, key, value))
	}
	return errors.Join(errs...)
}

func (v *sideFileValue) add(pos release.Position, key string, value any) error {
	first, repeated := v.members[key]
	if !repeated {
		v.members[key] = value
		return nil
	}
	if gojq.Compare(first, value) == 0 {
		return nil
	}
	v.conflicting[key] = true
	return records.Errorf(pos, records.RuleDuplicateKey, "",
		"the key %s has both %s and %s, so neither is used; keep one", records.Quote(key), show(first), show(value))
}
