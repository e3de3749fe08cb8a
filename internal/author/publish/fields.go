package publish

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// A projection writes a file of records again, with only the fields that its format has.
type projection struct {
	fields  []string // as release.FieldLister gives them
	leftOut map[string]bool
}

// project returns the fields that it left out. Text comes out as UTF-8.
func project(w io.Writer, file release.File, fields []string) (leftOut []string, err error) {
	pr, from := projection{fields, map[string]bool{}}, records.Named(file.Path).As(file.Name)
	if hasExtension(file.Name, ".parquet") {
		err = readParquet(from, func(opened *parquet.File) error { return pr.parquet(w, opened, file.Name) })
		return slices.Sorted(maps.Keys(pr.leftOut)), err
	}
	text, err := from.Text()
	switch start := strings.TrimSpace(text); {
	case err != nil:
	case fields == nil || start == "":
		_, err = io.WriteString(w, text)
	case hasExtension(file.Name, ".csv .tsv") || start[0] != '{' && start[0] != '[':
		err = pr.table(w, from)
	default:
		err = pr.json(w, from)
	}
	return slices.Sorted(maps.Keys(pr.leftOut)), err
}

func hasExtension(name, extensions string) bool {
	return slices.Contains(strings.Fields(extensions), strings.ToLower(path.Ext(name)))
}

// columns finds those to keep, as leniently as the readers do.
func (pr projection) columns(header []string) (kept []int) {
	table := records.Table{Header: header}
	for _, field := range pr.fields {
		if i := table.Column(field); i >= 0 {
			kept = append(kept, i)
		}
	}
	for i, name := range header {
		if !slices.Contains(kept, i) && name != "" {
			pr.leftOut[name] = true
		}
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}

func (pr projection) table(w io.Writer, file records.File) error {
	table, err := file.Table(pr.fields...)
	if err != nil {
		return err
	}
	kept, out := pr.columns(table.Header), csv.NewWriter(w)
	if hasExtension(file.Name, ".tsv") {
		out.Comma = '\t'
	}
	write := func(cells []string) {
		row := make([]string, len(kept))
		for i, column := range kept {
			row[i] = cells[column]
		}
		_ = out.Write(row) // out.Error reports it
	}
	write(table.Header)
	for row, err := range table.Rows() {
		if err != nil {
			return err
		}
		write(row.Cells)
	}
	out.Flush()
	return out.Error()
}

func readParquet(file records.File, use func(*parquet.File) error) error {
	f, err := file.Open()
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	opened, err := parquet.OpenFile(f, info.Size())
	if err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	return use(opened)
}

// An orderedGroup keeps its columns in a given order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	order []string
}

func (g orderedGroup) Fields() []parquet.Field {
	return slices.SortedFunc(slices.Values(g.Group.Fields()), func(a, b parquet.Field) int {
		return slices.Index(g.order, a.Name()) - slices.Index(g.order, b.Name())
	})
}

// parquet also leaves out the file's metadata, where tools record paths and users.
func (pr projection) parquet(w io.Writer, from *parquet.File, name string) error {
	var header []string
	fields, kept := from.Schema().Fields(), parquet.Group{}
	for _, field := range fields {
		header = append(header, field.Name())
	}
	for _, i := range pr.columns(header) {
		kept[header[i]] = fields[i]
	}
	schema := parquet.NewSchema("schema", orderedGroup{kept, header})
	conversion, err := parquet.Convert(schema, from.Schema())
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	out := parquet.NewGenericWriter[any](w, append(parquetOptions(), schema)...)
	for _, group := range from.RowGroups() {
		rows := group.Rows()
		_, err := parquet.CopyRows(out, parquet.ConvertRowReader(rows, conversion))
		if err := errors.Join(err, rows.Close()); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return out.Close()
}

func (pr projection) json(w io.Writer, file records.File) error {
	values := file.Values()
	if !hasExtension(file.Name, ".json") {
		values = file.Lines()
	}
	if whole, err := file.JSON(); err == nil && json.Valid(whole.Data) {
		values = func(yield func(records.Record, error) bool) { yield(whole, nil) }
	}
	for value, err := range values {
		var kept []byte
		if err == nil {
			kept, err = pr.prune(value, pr.fields, "")
		}
		if err == nil {
			_, err = fmt.Fprintf(w, "%s\n", kept)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// prune keeps of a value the members that paths lead to. One that loses none keeps its bytes.
func (pr projection) prune(value records.Record, paths []string, at string) ([]byte, error) {
	data := bytes.TrimSpace(value.Data)
	if slices.Contains(paths, "") || len(data) == 0 || data[0] != '{' && data[0] != '[' {
		return data, nil
	}
	var members [][]byte
	changed := false
	for member, err := range value.Elements() {
		if err != nil {
			return nil, err
		}
		below, name, label := paths, at, []byte(nil)
		if data[0] == '{' {
			below, name = descend(paths, member.Key, at)
			label = []byte(quoted(member.Key) + ":")
		}
		if below == nil {
			pr.leftOut[strings.TrimPrefix(name, ".")], changed = true, true
			continue
		}
		kept, err := pr.prune(member, below, name)
		if err != nil {
			return nil, err
		}
		changed = changed || !bytes.Equal(kept, bytes.TrimSpace(member.Data))
		members = append(members, append(label, kept...))
	}
	if !changed {
		return data, nil
	}
	return slices.Concat(data[:1], bytes.Join(members, []byte(",")), data[len(data)-1:]), nil
}

// descend gives the rest of each path that starts with key, and the member's name for messages.
func descend(paths []string, key, at string) (below []string, name string) {
	name = at + "." + key
	for _, p := range paths {
		switch first, rest, _ := strings.Cut(p, "."); {
		case p == key: // a column's name may have a dot
			below = append(below, "")
		case first == key:
			below = append(below, rest)
		case first == "*":
			below, name = append(below, rest), at+".*"
		}
	}
	return below, name
}
