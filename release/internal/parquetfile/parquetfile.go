// Package parquetfile reads the columns of a Parquet file whose schema is not known beforehand.
package parquetfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// Limits that keep a small, well-compressed file from filling the memory.
const (
	maxRows      = 2_000_000
	maxChunk     = 2 << 30   // bytes of one column in one row group
	maxRead      = 512 << 20 // bytes that one Read returns
	stringHeader = 16        // what even an empty value costs
)

// A File is an open Parquet file.
type File struct {
	// Columns are in the file's order. A struct's fields are columns of their own, named
	// "struct.field".
	Columns []Column
	Rows    int

	footer *parquet.File
}

// A Column holds one value or one list in each row.
type Column struct {
	Name   string
	IsList bool

	index int
	// defined is the definition level from which a value is an element, if only a null one, and
	// not the mark of an empty or absent list.
	defined int
}

// Open reads a file's footer. The caller closes f, after the last Read.
func Open(f *os.File) (_ *File, err error) {
	defer recoverDamage(&err)
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	footer, err := parquet.OpenFile(f, info.Size(), parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
	if err != nil {
		return nil, fmt.Errorf("not a whole Parquet file (a Git LFS pointer, or a download that was cut short?): %w",
			err)
	}
	if rows := footer.NumRows(); rows < 0 || rows > maxRows {
		return nil, fmt.Errorf("it has %d rows, and the limit is %d", rows, maxRows)
	}
	file := &File{Rows: int(footer.NumRows()), footer: footer}
	for _, node := range footer.Root().Columns() {
		file.addLeaves(node, Column{Name: node.Name()})
	}
	return file, nil
}

// addLeaves names the columns below node. Writers differ in what they call the two levels that
// wrap a list's elements, so those are left out of the name.
func (f *File) addLeaves(node *parquet.Column, column Column) {
	if node.Repeated() {
		column.IsList, column.defined = true, node.MaxDefinitionLevel()
	}
	if node.Leaf() {
		column.index = node.Index()
		f.Columns = append(f.Columns, column)
		return
	}
	children := node.Columns()
	for _, child := range children {
		below := column
		if wrapper := len(children) == 1 && (node.Repeated() || child.Repeated()); !wrapper {
			below.Name += "." + child.Name()
		}
		f.addLeaves(child, below)
	}
}

// Column finds a column by its name.
func (f *File) Column(name string) (Column, bool) {
	i := slices.IndexFunc(f.Columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
	if i < 0 {
		return Column{}, false
	}
	return f.Columns[i], true
}

// Read gives the values that a column has in each row from first up to end. Numbers are written
// as decimals, and a null as the empty string.
func (f *File) Read(column Column, first, end int) (rows [][]string, err error) {
	defer recoverDamage(&err)
	r := reader{column: column, first: first, end: end, rows: make([][]string, 0, end-first)}
	groupStart := 0
	for i, group := range f.footer.RowGroups() {
		groupEnd := groupStart + int(group.NumRows())
		if groupEnd > first && groupStart < end {
			size := f.footer.Metadata().RowGroups[i].Columns[column.index].MetaData.TotalUncompressedSize
			if size > maxChunk {
				return nil, fmt.Errorf("column %s has a part of %d bytes, and the limit is %d",
					column.Name, size, int64(maxChunk))
			}
			r.row = groupStart - 1
			if err := r.readChunk(group.ColumnChunks()[column.index]); err != nil {
				return nil, fmt.Errorf("column %s: %w", column.Name, err)
			}
		}
		groupStart = groupEnd
	}
	if len(r.rows) != end-first {
		return nil, fmt.Errorf("the file is damaged: column %s has %d of %d rows", column.Name, len(r.rows), end-first)
	}
	return r.rows, nil
}

const batchSize = 512 // values

type reader struct {
	column     Column
	first, end int
	row        int // the one that the last value was in
	size       int
	rows       [][]string
	values     []string // of the last row, with room for the next rows' behind them
}

func (r *reader) readChunk(chunk parquet.ColumnChunk) error {
	values := parquet.NewColumnChunkValueReader(chunk)
	defer values.Close()
	batch := make([]parquet.Value, batchSize)
	for r.row < r.end {
		n, err := values.ReadValues(batch)
		for _, value := range batch[:n] {
			r.add(value)
			if r.size > maxRead {
				return fmt.Errorf("it holds more than the limit of %d MB", maxRead>>20)
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) add(value parquet.Value) {
	startsRow := value.RepetitionLevel() == 0
	if startsRow {
		r.row++
	}
	if r.row < r.first || r.row >= r.end {
		return
	}
	if startsRow {
		r.rows = append(r.rows, nil)
		r.values = r.values[len(r.values):]
	}
	if value.DefinitionLevel() >= r.column.defined {
		if len(r.values) == cap(r.values) {
			r.values = slices.Grow(r.values, batchSize)
		}
		text := format(value)
		r.values = append(r.values, text)
		r.rows[len(r.rows)-1] = slices.Clip(r.values)
		r.size += len(text) + stringHeader
	}
}

func format(value parquet.Value) string {
	switch {
	case value.IsNull():
		return ""
	case value.Kind() == parquet.Double:
		return strconv.FormatFloat(value.Double(), 'f', -1, 64)
	case value.Kind() == parquet.Float:
		return strconv.FormatFloat(float64(value.Float()), 'f', -1, 32)
	}
	return value.String()
}

// recoverDamage is needed because the library trusts a file's offsets and lengths.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the Parquet file is damaged: %v", cause)
	}
}
