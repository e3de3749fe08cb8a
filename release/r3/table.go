package r3

import (
	"bytes"
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/parquetfile"
)

// A table is rows and named columns, whatever format they came in.
type table struct {
	header records.Table // Header and Pos only
	// rows may leave out the cells of columns that are not wanted.
	rows func(wanted []int) iter.Seq2[row, error]
}

type row struct {
	pos   release.Position
	cells []cell
}

// A cell has a list only where its format has lists.
type cell struct {
	text string
	list []string
}

func (r row) cell(column int) cell {
	if column < 0 || column >= len(r.cells) {
		return cell{}
	}
	return r.cells[column]
}

func (r row) text(column int) string { return strings.TrimSpace(r.cell(column).text) }

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func isTable(name string) bool {
	return slices.Contains([]string{".parquet", ".csv", ".tsv", ".jsonl", ".ndjson", ".json"}, extension(name))
}

// openTable finds a table's columns. The known names tell its header from a title above it.
func openTable(file records.File, known []string) (*table, error) {
	switch extension(file.Name) {
	case ".parquet":
		return openParquet(file)
	case ".jsonl", ".ndjson", ".json":
		return openJSON(file, file.Rows())
	case ".pkl", ".pickle":
		return nil, failure(release.Position{File: file.Name}, records.RuleUnreadableFile,
			"a pickle can run any code, so it is never loaded; export the table as Parquet, CSV or JSON Lines")
	}
	return openText(file, known)
}

func failure(pos release.Position, rule, format string, args ...any) error {
	return &records.Error{Finding: pos.Errorf(rule, "", format, args...)}
}

func openText(file records.File, known []string) (*table, error) {
	text, err := file.Table(known...)
	if err != nil {
		return nil, err
	}
	rows := func(yield func(row, error) bool) {
		for r, err := range text.Rows() {
			cells := make([]cell, len(r.Cells))
			for i := range cells {
				cells[i].text = r.Cells[i]
			}
			if !yield(row{r.Pos, cells}, err) {
				return
			}
		}
	}
	return &table{header: *text, rows: func([]int) iter.Seq2[row, error] { return rows }}, nil
}

// openJSON takes for columns the keys of all records, since any of them may leave one out.
func openJSON(file records.File, all iter.Seq2[records.Record, error]) (*table, error) {
	t := &table{header: records.Table{Pos: release.Position{File: file.Name}}}
	columns := map[string]int{}
	parse := func(record records.Record) (row, error) {
		r := row{pos: record.Pos, cells: make([]cell, len(columns))}
		if !bytes.HasPrefix(record.Data, []byte("{")) {
			return r, failure(r.pos, records.RuleSyntax, "expected a JSON object, one for each row")
		}
		for member, err := range record.Elements() {
			if err != nil {
				return r, err
			}
			if _, known := columns[member.Key]; !known {
				if len(columns) == maxColumns {
					return r, failure(r.pos, records.RuleLimit, "the table has more than the limit of %d columns",
						maxColumns)
				}
				columns[member.Key] = len(columns)
				t.header.Header, r.cells = append(t.header.Header, member.Key), append(r.cells, cell{})
			}
			r.cells[columns[member.Key]] = jsonCell(member)
		}
		return r, nil
	}
	var rows []row
	var errs []error
	for record, err := range all {
		var r row
		if err == nil {
			r, err = parse(record)
		}
		rows, errs = append(rows, r), append(errs, err)
	}
	if len(columns) == 0 {
		return nil, cmp.Or(cmp.Or(errs...), failure(t.header.Pos, records.RuleBadValue, "the table is empty"))
	}
	t.rows = func([]int) iter.Seq2[row, error] {
		return func(yield func(row, error) bool) {
			for i, r := range rows {
				if !yield(r, errs[i]) {
					return
				}
			}
		}
	}
	return t, nil
}

const maxColumns = 200

func jsonCell(value records.Record) cell {
	var list []records.ID
	if value.Data[0] == '[' && value.Decode(&list) == nil {
		return cell{list: texts(list)}
	}
	var text records.ID
	if value.Decode(&text) != nil {
		return cell{text: string(value.Data)}
	}
	return cell{text: string(text)}
}

func texts(ids []records.ID) []string {
	list := make([]string, len(ids))
	for i, s := range ids {
		list[i] = string(s)
	}
	return list
}

func openParquet(file records.File) (*table, error) {
	pos := release.Position{File: file.Name}
	with := func(use func(*parquetfile.File) error) error {
		f, err := file.Open()
		if err != nil {
			return err
		}
		defer f.Close()
		parquet, err := parquetfile.Open(f)
		if err == nil {
			err = use(parquet)
		}
		if err != nil {
			return failure(pos, records.RuleUnreadableFile, "%v", err)
		}
		return nil
	}
	t := &table{header: records.Table{Pos: pos}}
	t.rows = func(wanted []int) iter.Seq2[row, error] {
		return func(yield func(row, error) bool) {
			if err := with(func(f *parquetfile.File) error { return parquetRows(f, pos, wanted, yield) }); err != nil {
				yield(row{}, err)
			}
		}
	}
	return t, with(func(f *parquetfile.File) error {
		for _, column := range f.Columns {
			t.header.Header = append(t.header.Header, column.Name)
		}
		return nil
	})
}

func parquetRows(f *parquetfile.File, pos release.Position, wanted []int, yield func(row, error) bool) (err error) {
	values := make([][][]string, len(f.Columns))
	for _, i := range wanted {
		if values[i], err = f.Read(f.Columns[i], 0, f.Rows); err != nil {
			return err
		}
	}
	for n := range f.Rows {
		pos.Line = n + 1
		r := row{pos: pos, cells: make([]cell, len(f.Columns))}
		for _, i := range wanted {
			if f.Columns[i].IsList {
				r.cells[i].list = values[i][n]
			} else {
				r.cells[i].text = values[i][n][0]
			}
		}
		if !yield(r, nil) {
			break
		}
	}
	return nil
}
