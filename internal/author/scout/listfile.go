package scout

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/benchcut/benchcut/internal/format/records"
)

// A listFile is a list as it stands on disk, where a person may have changed cells, columns and rows.
type listFile struct {
	table *records.Table
	head  string // the text above the first row
	rows  []listRow
}

type listRow struct {
	id    string
	cells map[string]string
	text  string // up to the next row
}

var textLine = regexp.MustCompile(`[^\r\n]*(?:\r\n?|\n)|[^\r\n]+`)

// readList reads a list as build does, and keeps each row's own text.
func readList(path string) (*listFile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(data) {
		return nil, fmt.Errorf("%s is not UTF-8 text, so it cannot be edited here; save it as UTF-8", path)
	}
	table, err := records.Named(path).Table(columns...)
	if err != nil {
		return nil, err
	}
	if err := table.Require(columns[0]); err != nil {
		return nil, err
	}
	list, lines := &listFile{table: table}, textLine.FindAllString(string(data), -1)
	var starts []int
	for row, err := range table.Rows() {
		if err != nil {
			return nil, err
		}
		starts = append(starts, min(row.Pos.Line-1, len(lines)))
		id := row.Cell(table.Column(columns[0]))
		list.rows = append(list.rows, listRow{id: id, cells: byColumn(table.Header, row.Cells)})
	}
	starts = append(starts, len(lines))
	list.head = joinLines(lines[:starts[0]])
	for i := range list.rows {
		list.rows[i].text = joinLines(lines[starts[i]:starts[i+1]])
	}
	return list, nil
}

func joinLines(lines []string) string {
	return strings.TrimSuffix(strings.Join(lines, ""), "\n") + "\n"
}

func byColumn(header, cells []string) map[string]string {
	named := map[string]string{}
	for i, cell := range cells[:min(len(cells), len(header))] {
		named[header[i]] = cell
	}
	return named
}

// newRow writes cells in the list's own columns, with its own delimiter.
func (l *listFile) newRow(named map[string]string) listRow {
	cells := make([]string, len(l.table.Header))
	for name, cell := range named {
		if column := l.table.Column(name); column >= 0 {
			cells[column] = cell
		}
	}
	return listRow{text: csvLine(cells, l.table.Delimiter())}
}

func (l *listFile) bytes() []byte {
	data := []byte(l.head)
	for _, row := range l.rows {
		data = append(data, row.text...)
	}
	return data
}
