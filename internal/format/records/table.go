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

// A Table is a CSV or TSV file.
type Table struct {
	Header []string         // as written, less padding; nil if it has none
	Pos    release.Position // of the header

	delimiter rune
	body      string // the text below the header
	above     int    // the lines above body
	comment   rune
	width     int // without a header, how many columns the first rows fill
}

// Delimiter is what separates the cells.
func (t *Table) Delimiter() rune { return t.delimiter }

// A Row is one row of a table, with no padding, and as many cells as the header if there is one.
type Row struct {
	Pos   release.Position
	Cells []string
	// Written is how many of the cells the file has. The others are empty.
	Written int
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
const headerSearchLines = 50

// Table reads a table whose cells are separated by commas, semicolons, tabs or bars. Its header
// is the first row with the most of the known column names, so titles may stand above it; where
// no row has any, it is the first of the widest rows.
func (f File) Table(known ...string) (*Table, error) { return f.TableOf(Dialect{}, known...) }

// A Dialect is what is known beforehand of how a table is written.
type Dialect struct {
	NoHeader  bool
	Separator rune // 0 means that the text decides
	Comment   rune // starts a line that is no row; 0 for none
	// CaseMatters allows two known columns whose names differ only in letter case.
	CaseMatters bool
}

// TableOf is Table for a table in a dialect.
func (f File) TableOf(dialect Dialect, known ...string) (*Table, error) {
	text, err := f.Text()
	if err != nil {
		return nil, err
	}
	delimiters := ",;\t|"
	if dialect.Separator != 0 {
		delimiters = string(dialect.Separator)
	}
	if dialect.Comment == '#' {
		text = keepSpreadsheetErrors(text)
	}
	if dialect.NoHeader {
		return f.headerless(text, delimiters, dialect.Comment), nil
	}
	return f.findHeader(text, delimiters, dialect, known)
}

// headerless takes the delimiter that makes the most cells of the first rows.
func (f File) headerless(text, delimiters string, comment rune) (best *Table) {
	most := -1
	for _, delimiter := range delimiters {
		t := &Table{Pos: f.at(0), delimiter: delimiter, body: text, comment: comment}
		reader, cells := t.reader(text[:min(len(text), 1<<16)], false), 0
		for range headerSearchLines {
			if row, err := reader.Read(); err == nil {
				cells += len(row) - 1
				t.width = max(t.width, len(withoutEmptyEnd(row, 0)))
			}
		}
		if cells > most {
			best, most = t, cells
		}
	}
	return best
}

func (f File) findHeader(text, delimiters string, dialect Dialect, known []string) (*Table, error) {
	var best *Table
	var bestRank []int
	number, offset := 0, 0
	for line := range strings.Lines(text) {
		if number++; number > headerSearchLines {
			break
		}
		if len(line) > MaxLine {
			return nil, rowTooLong(f.at(number))
		}
		offset += len(line)
		for _, delimiter := range delimiters {
			t := &Table{Pos: f.at(number), delimiter: delimiter,
				body: text[offset:], above: number, comment: dialect.Comment}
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
		if first := best.Column(name); first >= 0 && best.isAmbiguous(first, name, dialect.CaseMatters) {
			return nil, errorAt(best.Pos, RuleHeader, "two columns are named %s; keep one", name)
		}
	}
	return best, nil
}

// isAmbiguous reports whether another column answers to a name as well as the one found does.
// video_id and videoID can be two things, but id and ID are taken for a mistake.
func (t *Table) isAmbiguous(column int, name string, caseMatters bool) bool {
	others := slices.Delete(slices.Clone(t.Header), column, column+1)
	switch found := t.Header[column]; {
	case found == name && caseMatters:
		return slices.Contains(others, name)
	case strings.EqualFold(found, name):
		return slices.ContainsFunc(others, sameLetters(name))
	}
	return slices.ContainsFunc(others, sameName(name))
}

// Column finds the first of names that the header has, and is -1 where it has none. It takes the
// column of exactly that name, or else one in other letter case, or else one whose words are
// joined otherwise: by "_", "-", a space or nothing.
func (t *Table) Column(names ...string) int {
	for _, name := range names {
		if i := slices.Index(t.Header, name); i >= 0 {
			return i
		}
		if i := slices.IndexFunc(t.Header, sameLetters(name)); i >= 0 {
			return i
		}
		if i := slices.IndexFunc(t.Header, sameName(name)); i >= 0 {
			return i
		}
	}
	return -1
}

func sameLetters(name string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(name, other) }
}

// Require is an error that lists the columns found, unless the header has all of names.
func (t *Table) Require(names ...string) error {
	missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return t.Column(name) >= 0 })
	if len(missing) == 0 {
		return nil
	}
	return errorAt(t.Pos, RuleHeader, "the header lacks %s; it has %s",
		strings.Join(missing, ", "), Quote(strings.Join(t.Header, ", ")))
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
				err = errorAt(row.Pos, RuleSyntax,
					`a cell that opens with a quote does not end with one; close it, and write a quote inside it as ""`)
			case filled == 0 || slices.Equal(cells, t.Header): // joined files repeat the header
				continue
			case t.Header == nil:
				row.Cells = withoutEmptyEnd(cells, t.width)
				row.Written = len(row.Cells)
			case len(cells) > len(t.Header) && trim(cells[len(t.Header):]) > 0:
				err = errorAt(row.Pos, RuleSyntax, "the row has %d cells and the header %d; "+
					"put quotes around a cell with %q in it", len(cells), len(t.Header), t.delimiter)
			default:
				row.Written = min(len(cells), len(t.Header))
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
	r.Comment = t.comment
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

// withoutEmptyEnd drops the empty cells that a spreadsheet adds after a row, but keeps the first few.
func withoutEmptyEnd(cells []string, keep int) []string {
	for len(cells) > keep && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func rowTooLong(pos release.Position) error {
	return errorAt(pos, RuleLimit, "the row is longer than the limit of %d MiB, so the rest of the file was not read",
		MaxLine>>20)
}
