package recipe

import (
	"cmp"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/parquetfile"
)

// A Table is a file of rows, opened so that an adapter can choose its columns for a TableRecipe.
type Table struct {
	Header *records.Table // its Header and Pos, whatever the file's format

	length int // its number of rows, where the format states that
	// rows yields objects that have at least the named columns.
	rows func(columns []string) iter.Seq2[row, error]
}

// FindTables lists the uncompressed tables at a path: the file itself, or those in a folder and in the
// subfolders that enter accepts by name, down to depth levels.
func FindTables(at string, depth int, enter func(name string) bool) []records.File {
	files := []records.File{records.Named(at).As(filepath.Base(at))}
	if isFolder(at) {
		files = dataFiles(at, ".", depth, enter)
	}
	return slices.DeleteFunc(files, func(file records.File) bool {
		return formatByName(file.Name) == "" || strings.EqualFold(path.Ext(file.Name), ".gz")
	})
}

// dataFiles lists the files whose extension names a format.
func dataFiles(root, dir string, depth int, enter func(name string) bool) (files []records.File) {
	entries, _ := os.ReadDir(filepath.Join(root, dir)) // an unreadable folder has no files
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case isReserved(name):
		case entry.IsDir():
			if depth > 0 && enter(entry.Name()) {
				files = append(files, dataFiles(root, name, depth-1, enter)...)
			}
		case formatByName(name) != "":
			files = append(files, records.In(root, name))
		}
	}
	return files
}

// OpenTable reads a table's column names. The known names tell a header from a title above it.
func OpenTable(file records.File, known []string) (*Table, error) {
	if ext := strings.ToLower(path.Ext(file.Name)); ext == ".pkl" || ext == ".pickle" {
		return nil, records.Errorf(release.Position{File: file.Name}, records.RuleUnreadableFile, "",
			"a pickle can run any code, so it is never loaded; export the table as Parquet, CSV or JSON Lines")
	}
	switch formatByName(file.Name) {
	case formatParquet:
		return openParquetTable(file)
	case formatJSON, formatJSONL:
		return openJSONTable(file)
	}
	header, err := file.Table(known...)
	if err != nil {
		return nil, err
	}
	return &Table{Header: header, rows: func([]string) iter.Seq2[row, error] {
		return textRows(header.Rows(), keysOf(header, nil))
	}}, nil
}

// openJSONTable takes the keys of all rows for columns, since any row may leave one out.
func openJSONTable(file records.File) (*Table, error) {
	pos, rows := release.Position{File: file.Name}, parsed(file.Rows(), nil)
	keys := map[string]bool{}
	var firstErr error
	for row, err := range rows {
		firstErr = cmp.Or(firstErr, err)
		object, _ := row.value.(map[string]any)
		for key := range object {
			keys[key] = true
		}
	}
	if len(keys) == 0 {
		return nil, cmp.Or(firstErr, records.Errorf(pos, records.RuleSyntax, "", notAnObject))
	}
	header := &records.Table{Header: slices.Sorted(maps.Keys(keys)), Pos: pos}
	return &Table{Header: header, rows: func([]string) iter.Seq2[row, error] { return rows }}, nil
}

const notAnObject = "expected a JSON object for each row"

// openParquetTable reads only the columns that are asked for, since others may hold whole videos.
func openParquetTable(file records.File) (*Table, error) {
	t := &Table{Header: &records.Table{Pos: release.Position{File: file.Name}}}
	t.rows = func(columns []string) iter.Seq2[row, error] {
		return parquetRows(file, func(f *parquetfile.File) iter.Seq2[parquetfile.Object, error] {
			return f.Select(columns)
		})
	}
	return t, withParquet(file, func(parquet *parquetfile.File) error {
		t.length = parquet.Rows
		for _, column := range parquet.Columns {
			t.Header.Header = append(t.Header.Header, column.Name)
		}
		return nil
	})
}

// A Row is a table's row, under an adapter's names for its columns.
type Row struct {
	Pos    release.Position
	Fields map[string]any

	size int
}

// Text is a field as a table's cell would hold it. Null and a list have no text.
func (r Row) Text(field string) string { return CellText(r.Fields[field]) }

// Rows yields the rows, given the table's columns for each field. Several columns give a list.
func (t *Table) Rows(columns map[string][]string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for read, err := range t.rows(slices.Concat(slices.Collect(maps.Values(columns))...)) {
			object, isObject := read.value.(map[string]any)
			if err == nil && !isObject {
				err = records.Errorf(read.pos, records.RuleSyntax, "", notAnObject)
			}
			fields := make(map[string]any, len(columns))
			for field, names := range columns {
				fields[field] = cellsOf(object, names)
			}
			if !yield(Row{read.pos, fields, read.size}, err) {
				return
			}
		}
	}
}

// cellsOf drops the empty cells at a list's end, where a row has fewer options than the table has columns for.
func cellsOf(row map[string]any, columns []string) any {
	if len(columns) == 1 {
		return row[columns[0]]
	}
	cells, filled := make([]any, len(columns)), 0
	for i, column := range columns {
		if cells[i] = row[column]; CellText(cells[i]) != "" {
			filled = i + 1
		}
	}
	return cells[:filled]
}
