package recipe

import (
	"bytes"
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/itchyny/gojq"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/parquetfile"
)

// A row is one input of a recipe's records program.
type row struct {
	pos   release.Position // line 0 where the row is a whole file
	value any
	size  int // in bytes
}

// rows yields a file's rows, and an error in place of each that cannot be read. columns are names
// that a table's header is likely to have, and program is what will run on the rows, if any.
func (s *source) rows(file records.File, columns []string, program *program) iter.Seq2[row, error] {
	file = file.Unpacking()
	switch s.formatOf(file) {
	case formatJSON:
		return s.jsonRows(file, program)
	case formatJSONL:
		return parsed(file.Lines(), nil)
	case formatLines:
		return lineRows(file)
	case formatParquet:
		return parquetRows(file, (*parquetfile.File).Objects)
	}
	return s.tableRows(file, columns)
}

// lineRows makes a text of each line that is not blank.
func lineRows(file records.File) iter.Seq2[row, error] {
	text, err := file.Text()
	if err != nil {
		return failing(err)
	}
	return func(yield func(row, error) bool) {
		pos := release.Position{File: file.Name}
		for line := range strings.Lines(text) {
			pos.Line++
			if line = strings.TrimSpace(line); line != "" && !yield(row{pos, line, len(line)}, nil) {
				return
			}
		}
	}
}

func failing(err error) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) { yield(row{}, err) }
}

func (s *source) tableRows(file records.File, columns []string) iter.Seq2[row, error] {
	dialect := records.Dialect{NoHeader: !s.hasHeader(), CaseMatters: true}
	if s.Separator != "" {
		dialect.Separator, _ = utf8.DecodeRuneInString(s.Separator)
	} else if s.formatOf(file) == formatTSV {
		dialect.Separator = '\t'
	}
	if s.Comment != "" {
		dialect.Comment, _ = utf8.DecodeRuneInString(s.Comment)
	}
	if dialect.Comment != 0 && dialect.Comment == dialect.Separator {
		return failing(records.Errorf(s.pos, ruleRecipe, "files."+s.name, "its separator and its comment are the same"))
	}
	table, err := file.TableOf(dialect, columns...)
	if err != nil {
		return failing(err)
	}
	return textRows(checkLastRow(table), keysOf(table, columns))
}

func textRows(rows iter.Seq2[records.Row, error], keys map[string]int) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		for r, err := range rows {
			if !yield(tableRow(r, keys), err) {
				return
			}
		}
	}
}

// keysOf gives the column of each key of a row: the header's names, and the recipe's names for
// those that a spreadsheet's user respelled. It is nil for a table with no header.
func keysOf(table *records.Table, wanted []string) map[string]int {
	if table.Header == nil {
		return nil
	}
	keys := map[string]int{}
	for _, name := range slices.Concat(table.Header, wanted) {
		if i := table.Column(name); i >= 0 {
			keys[name] = i
		}
	}
	return keys
}

// checkLastRow is table.Rows with an error for a last row that is shorter than the one before it. Its
// last cell may be half of a number.
func checkLastRow(table *records.Table) iter.Seq2[records.Row, error] {
	return func(yield func(records.Row, error) bool) {
		var short *records.Row
		width, wider := len(table.Header), 0
		for r, err := range table.Rows() {
			if short != nil && !yield(*short, nil) {
				return
			}
			if short = nil; err == nil && r.Written < width {
				short, wider = new(r), width
			} else if !yield(r, err) {
				return
			}
			if err == nil {
				width = r.Written
			}
		}
		if short != nil {
			yield(*short, records.Errorf(short.Pos, records.RuleSyntax, "",
				"the last row, %s, has %d of %d cells, so the file was probably truncated; download it again, "+
					"or complete the row",
				records.Quote(strings.Join(short.Cells[:short.Written], ",")), short.Written, wider))
		}
	}
}

func tableRow(r records.Row, keys map[string]int) row {
	made := row{pos: r.Pos}
	for _, cell := range r.Cells {
		made.size += len(cell) + 1
	}
	if keys == nil || r.Cells == nil {
		cells := make([]any, len(r.Cells))
		for i, cell := range r.Cells {
			cells[i] = cell
		}
		made.value = cells
		return made
	}
	object := make(map[string]any, len(keys))
	for key, column := range keys {
		object[key] = r.Cells[column]
	}
	made.value = object
	return made
}

func parquetRows(
	file records.File, objects func(*parquetfile.File) iter.Seq2[parquetfile.Object, error],
) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		pos := release.Position{File: file.Name}
		err := withParquet(file, func(parquet *parquetfile.File) error {
			for object, err := range objects(parquet) {
				if pos.Line++; err != nil {
					err = records.Errorf(pos, records.RuleUnreadableFile, "", "%v", err)
				}
				if !yield(row{pos, object.Value, object.Size}, err) {
					break
				}
			}
			return nil
		})
		if err != nil {
			yield(row{}, err)
		}
	}
}

func withParquet(file records.File, use func(*parquetfile.File) error) error {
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
		return records.Errorf(release.Position{File: file.Name}, records.RuleUnreadableFile, "", "%v", err)
	}
	return nil
}

// parsed makes rows of JSON values. shape, if not nil, gives a row's value.
func parsed(values iter.Seq2[records.Record, error], shape func(records.Record, any) any) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		for record, err := range values {
			r := row{pos: record.Pos, size: len(record.Data)}
			if err == nil {
				r.value, err = record.Value()
			}
			if err == nil && shape != nil {
				r.value = shape(record, r.value)
			}
			if !yield(r, err) {
				return
			}
		}
	}
}

// jsonRows reads a JSON file element by element wherever that gives the same records as reading it
// whole. Each element then has its own line, and a bad one costs only itself.
func (s *source) jsonRows(file records.File, program *program) iter.Seq2[row, error] {
	whole, err := file.JSON()
	if err != nil {
		return failing(err)
	}
	text := bytes.TrimSpace(whole.Data)
	isArray := bytes.HasPrefix(text, []byte("["))
	if first, _, more := bytes.Cut(text, []byte("\n")); more && !isArray {
		if _, err := (records.Record{Data: first}).Value(); err == nil {
			return parsed(file.Lines(), nil) // JSON Lines under the name of JSON
		}
	}
	if s.Each || isArray && (program == nil || strings.TrimSpace(program.text) == ".") {
		return parsed(elements(whole, s.rowsKey(whole)), func(element records.Record, value any) any {
			if element.Key == "" {
				return value
			}
			return map[string]any{"key": element.Key, "value": value}
		})
	}
	if keys, ok := iterated(program, whole); ok {
		return parsed(elements(whole, keys), func(element records.Record, value any) any {
			return wrapElement(keys, element.Key, value)
		})
	}
	value, err := whole.Value()
	return func(yield func(row, error) bool) {
		yield(row{release.Position{File: file.Name}, value, len(whole.Data)}, err)
	}
}

// rowsKey is the first of the source's within that the file has.
func (s *source) rowsKey(whole records.Record) []string {
	for _, key := range s.Within {
		if hasElementsAt(whole, key) {
			return []string{key}
		}
	}
	return nil
}

func hasElementsAt(whole records.Record, key string) bool {
	for _, err := range whole.ElementsAt(key) {
		return err == nil
	}
	return true // it is there, and empty
}

// elements numbers the elements of a file that is all on one line, in place of giving their lines.
func elements(whole records.Record, keys []string) iter.Seq2[records.Record, error] {
	oneLine := !bytes.Contains(bytes.TrimSpace(whole.Data), []byte("\n"))
	return func(yield func(records.Record, error) bool) {
		number := 0
		for element, err := range whole.ElementsAt(keys...) {
			if number++; oneLine {
				element.Pos.Line = number
				if fault, ok := errors.AsType[*records.Error](err); ok && number > 1 {
					fault.Line = number
				}
			}
			if !yield(element, err) {
				return
			}
		}
	}
}

// wrapElement gives a file that has just one element, at the end of keys.
func wrapElement(keys []string, name string, element any) any {
	var value any = []any{element}
	if name != "" {
		value = map[string]any{name: element}
	}
	for _, key := range slices.Backward(keys) {
		value = map[string]any{key: value}
	}
	return value
}

var (
	fieldPath = regexp.MustCompile(`^(?:\.\w+)+$`)
	iteration = regexp.MustCompile(`^((?:\.\w+)*)\.?\[\](?:\.\w+|\[\])*$`)
)

// iterated tells whether a program starts by going through one array or object, as in
// `.videos[] | ...` or `.database | to_entries[] | ...`, and gives the keys that lead to it.
func iterated(p *program, whole records.Record) (keys []string, ok bool) {
	if p == nil {
		return nil, false
	}
	query, err := gojq.Parse(p.text)
	for err == nil && len(query.FuncDefs) == 0 && len(query.Patterns) == 0 {
		stage := query
		if query.Op == gojq.OpPipe {
			stage = query.Left
		}
		text := stage.String()
		if m := iteration.FindStringSubmatch(text); m != nil {
			return append(keys, strings.Split(m[1], ".")[1:]...), true
		}
		if text == "to_entries[]" {
			// An array's entries have their positions for keys, which an element alone would lose.
			for first := range whole.ElementsAt(keys...) {
				return keys, first.Key != ""
			}
		}
		if !fieldPath.MatchString(text) || stage == query {
			break
		}
		keys, query = append(keys, strings.Split(text, ".")[1:]...), query.Right
	}
	return nil, false
}
