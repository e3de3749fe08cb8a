package records

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// A Table is a CSV or TSV file with a header.
type Table struct {
	Header []string         // as written, less padding
	Pos    release.Position // of the header

	delimiter rune
	body      string // the text below the header
	above     int    // the lines above body
}

// A Row is one row of a table, with as many cells as the header and no padding.
type Row struct {
	Pos   release.Position
	Cells []string
}

// Cell is the text in a column, and empty for column -1.
func (r Row) Cell(column int) string {
	if column < 0 {
		return ""
	}
	return r.Cells[column]
}

// Missing reports whether a cell is empty, or holds what R, pandas or a database write for nothing.
func Missing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "NaN", "nan", "<NA>", "None", "NULL", "null":
		return true
	}
	return false
}

// A header is looked for in this many lines from the top.
const headerReach = 50

// Table reads a table whose cells are set apart by commas, semicolons, tabs or bars. Its header
// is the first row with the most of the known column names, so titles may stand above it; where
// no row has any, it is the first of the widest rows.
func (f File) Table(known ...string) (*Table, error) {
	text, err := f.Text()
	if err != nil {
		return nil, err
	}
	var best *Table
	var bestRank []int
	number, offset := 0, 0
	for line := range strings.Lines(text) {
		if number++; number > headerReach {
			break
		}
		if len(line) > MaxLine {
			return nil, rowTooLong(f.at(number))
		}
		offset += len(line)
		for _, delimiter := range ",;\t|" {
			t := &Table{Pos: f.at(number), delimiter: delimiter, body: text[offset:], above: number}
			t.Header, _ = t.reader(line, true).Read() // a line that is no row has no cells
			filled := trim(t.Header)
			rank := []int{0, filled}
			for _, name := range known {
				if t.Column(name) >= 0 {
					rank[0]++
				}
			}
			if rank[0] > 0 && best != nil && rank[0] == bestRank[0] && number > best.Pos.Line && bestRank[1] > 1 {
				continue // a later row that only repeats a name
			}
			if filled > 0 && slices.Compare(rank, bestRank) > 0 {
				best, bestRank = t, rank
			}
		}
	}
	if best == nil {
		return nil, errorAt(f.at(0), RuleHeader, "the table is empty; it needs a header row")
	}
	for _, name := range known {
		if first := best.Column(name); first >= 0 && slices.ContainsFunc(best.Header[first+1:], sameName(name)) {
			return nil, errorAt(best.Pos, RuleHeader, "two columns are named %s; keep one", name)
		}
	}
	return best, nil
}

// Column finds the first of names that the header has, and is -1 where it has none. Letter case
// does not matter, nor whether words are joined by "_", "-", a space or nothing.
func (t *Table) Column(names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(t.Header, sameName(name)); i >= 0 {
			return i
		}
	}
	return -1
}

// Require is an error that lists the columns found, unless the header has all of names.
func (t *Table) Require(names ...string) error {
	missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return t.Column(name) >= 0 })
	if len(missing) == 0 {
		return nil
	}
	return errorAt(t.Pos, RuleHeader, "the header lacks %s; it has %s", strings.Join(missing, ", "), Quote(strings.Join(t.Header, ", ")))
}

var joiners = strings.NewReplacer("_", "", "-", "", " ", "", "\u00a0", "")

func sameName(name string) func(string) bool {
	name = joiners.Replace(name)
	return func(other string) bool { return strings.EqualFold(name, joiners.Replace(other)) }
}

// Rows yields the rows that are not blank, and an error in place of each that cannot be read.
func (t *Table) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		reader := t.reader(t.body, false)
		for {
			start := reader.InputOffset()
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			text := t.body[start:reader.InputOffset()]
			row := Row{Pos: t.Pos}
			if bad, ok := errors.AsType[*csv.ParseError](err); ok {
				row.Pos.Line = t.above + bad.StartLine
				// A quote inside a cell is plain text. Reading all rows so leniently would let
				// one that is never closed swallow the rows after it.
				if errors.Is(err, csv.ErrBareQuote) {
					cells, err = t.reader(text, true).Read()
				}
			} else {
				line, _ := reader.FieldPos(0)
				row.Pos.Line = t.above + line
			}
			switch filled := trim(cells); {
			case len(text) > MaxLine:
				yield(row, rowTooLong(row.Pos))
				return
			case err != nil:
				err = errorAt(row.Pos, RuleSyntax, `a cell that opens with a quote does not end with one; close it, and write a quote inside it as ""`)
			case filled == 0 || slices.Equal(cells, t.Header): // joined files repeat the header
				continue
			case len(cells) > len(t.Header) && trim(cells[len(t.Header):]) > 0:
				err = errorAt(row.Pos, RuleSyntax, "the row has %d cells and the header %d; put quotes around a cell with %q in it", len(cells), len(t.Header), t.delimiter)
			default:
				row.Cells = append(cells, make([]string, max(0, len(t.Header)-len(cells)))...)[:len(t.Header)]
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

func (t *Table) reader(text string, lazyQuotes bool) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes = t.delimiter, -1, lazyQuotes
	r.TrimLeadingSpace = t.delimiter != '\t' // it would take empty cells for space
	return r
}

// trim takes the padding off cells and counts those that are not empty.
func trim(cells []string) (filled int) {
	for i, cell := range cells {
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
			filled++
		}
	}
	return filled
}

func rowTooLong(pos release.Position) error {
	return errorAt(pos, RuleLimit, "the row is longer than the limit of %d MiB, so the rest of the file was not read", MaxLine>>20)
}
