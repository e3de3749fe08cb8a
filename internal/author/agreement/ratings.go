package agreement

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// The options that messages name.
const (
	ratersOption option.Name = "raters"
	scaleOption  option.Name = "scale"
)

// ratings are a table, read.
type ratings struct {
	raters     []string
	items      []Item
	dimensions []*dimension
}

type dimension struct {
	name  string
	items []Item
}

// A cell is one rating, or a blank.
type cell struct {
	pos       release.Position
	column    string
	item      string // the same for all ratings of one item on one dimension
	dimension string
	rater     string
	value     float64
}

const dimensionColumn = "dimension"

// The names by which columns are known.
var (
	raterName = regexp.MustCompile(`(?i)^(a[ _-]?\d+|annotator.*|rater[ _-]?\d+)$`)
	// A long table has a row for each rating, with one of each of these two.
	raterColumnNames = []string{
		"annotator_id", "rater_id", "annotator_name", "rater_name", "annotator", "rater", "coder",
	}
	scoreColumnNames = []string{"annotator_score", "rater_score", "score", "annotator_rating", "rating", "value"}
	// One of these tells items apart; a clip's columns only help to.
	itemColumnNames = []string{"item_id", "item", "id", "question_id", "unit", "subject"}
	clipColumnNames = []string{"target", "video_id", "video", "clip_id", "clip"}
)

// A reader collects a table's cells, and all that is wrong with them.
type reader struct {
	table    *records.Table
	rows     []records.Row
	cells    []cell
	problems []error
}

func readRatings(file records.File, opts Options) (*ratings, error) {
	known := []string{dimensionColumn, "a1", "a2", "annotator1", "annotator2"}
	table, err := file.Table(slices.Concat(known, raterColumnNames, opts.Raters)...)
	if err != nil {
		return nil, err
	}
	r := &reader{table: table}
	for row, err := range table.Rows() {
		if err != nil {
			r.problems = append(r.problems, err)
		} else {
			r.rows = append(r.rows, row)
		}
	}
	rater, score := table.Column(raterColumnNames...), table.Column(scoreColumnNames...)
	switch {
	case len(r.rows) == 0:
		err = fmt.Errorf("%s: the table has no rows below its header", table.Pos)
	case rater >= 0 && score >= 0 && len(opts.Raters) == 0:
		err = r.readLong(rater, score)
	default:
		err = r.readWide(opts.Raters)
	}
	if err != nil {
		return nil, firstOf(append(r.problems, err))
	}
	all := r.collect()
	return all, firstOf(append(r.problems, offScale(r.cells, opts.Scale)...))
}

// readWide reads a row for each item, with a column for each rater.
func (r *reader) readWide(raters []string) error {
	columns, err := raterColumns(r.table, r.rows, raters)
	if err != nil {
		return err
	}
	lines := map[string]int{}
	for _, row := range r.rows {
		item, dimension := r.itemOf(row), r.dimensionOf(row)
		if item == "" || r.table.Column(itemColumnNames...) < 0 {
			item = row.Pos.String()
		}
		key := item + "\n" + strings.ToLower(dimension)
		if first, twice := lines[key]; twice {
			r.addProblem(row, "", "the item %s is on line %d already; keep one row", records.Quote(item), first)
			continue
		}
		lines[key] = row.Pos.Line
		for _, column := range columns {
			r.add(row, column, cell{item: key, dimension: dimension, rater: r.table.Header[column]})
		}
	}
	return nil
}

// readLong reads a row for each rating.
func (r *reader) readLong(raterColumn, scoreColumn int) error {
	if r.table.Column(slices.Concat(itemColumnNames, clipColumnNames)...) < 0 {
		return fmt.Errorf("%s: the table has a row for each rating, so it needs an item_id column", r.table.Pos)
	}
	lines, spellings := map[[2]string]int{}, map[string]string{}
	for _, row := range r.rows {
		item, dimension, rater := r.itemOf(row), r.dimensionOf(row), row.Cell(raterColumn)
		key := [2]string{item + "\n" + strings.ToLower(dimension), strings.ToLower(rater)}
		if item == "" || rater == "" {
			r.addProblem(row, "", "the item or the rater is missing; every row needs both")
			continue
		}
		if first, twice := lines[key]; twice {
			r.addProblem(row, "", "%s rated the item %s on line %d already; keep one row",
				records.Quote(rater), records.Quote(item), first)
			continue
		}
		lines[key] = row.Pos.Line
		if spellings[key[1]] == "" {
			spellings[key[1]] = rater
		}
		r.add(row, scoreColumn, cell{item: key[0], dimension: dimension, rater: spellings[key[1]]})
	}
	if len(spellings) < 2 {
		return fmt.Errorf("%s: the table has the ratings of fewer than two raters", r.table.Pos)
	}
	return nil
}

func (r *reader) itemOf(row records.Row) string {
	var parts []string
	for _, name := range slices.Concat(itemColumnNames, clipColumnNames) {
		if text := row.Cell(r.table.Column(name)); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, ", ")
}

func (r *reader) dimensionOf(row records.Row) string {
	column := r.table.Column(dimensionColumn)
	if column >= 0 && row.Cell(column) == "" {
		r.addProblem(row, dimensionColumn, "the dimension is missing; every row needs one")
	}
	return row.Cell(column)
}

func (r *reader) add(row records.Row, column int, c cell) {
	var err error
	c.pos, c.column = row.Pos, r.table.Header[column]
	if c.value, err = parseRating(row.Cell(column)); err != nil {
		if c.rater == c.column {
			err = fmt.Errorf("%w; if this column is not a rater's, list the raters in %s", err, ratersOption)
		}
		r.addProblem(row, c.column, "%w", err)
		return
	}
	r.cells = append(r.cells, c)
}

func (r *reader) addProblem(row records.Row, column, format string, args ...any) {
	r.problems = append(r.problems, records.BadValue(row.Pos, column, fmt.Errorf(format, args...)))
}

// collect puts the cells together by item and by dimension, both in the table's order.
func (r *reader) collect() *ratings {
	all, places := new(ratings), map[string]int{}
	for _, c := range r.cells {
		if _, known := places[c.rater]; !known {
			places[c.rater], all.raters = len(all.raters), append(all.raters, c.rater)
		}
	}
	items, dimensions := map[string]Item{}, map[string]*dimension{}
	for _, c := range r.cells {
		name := strings.ToLower(c.dimension)
		if dimensions[name] == nil && name != "" {
			dimensions[name] = &dimension{name: c.dimension}
			all.dimensions = append(all.dimensions, dimensions[name])
		}
		if items[c.item] == nil {
			items[c.item] = slices.Repeat(Item{math.NaN()}, len(all.raters))
			all.items = append(all.items, items[c.item])
			if d := dimensions[name]; d != nil {
				d.items = append(d.items, items[c.item])
			}
		}
		items[c.item][places[c.rater]] = c.value
	}
	return all
}

func firstOf(problems []error) error {
	const mostShown = 10
	if more := len(problems) - mostShown; more > 0 {
		problems = append(problems[:mostShown], fmt.Errorf("and %d more", more))
	}
	return errors.Join(problems...)
}

// raterColumns leaves out a column with no rating, which would turn Cohen's kappa into Fleiss's.
func raterColumns(table *records.Table, rows []records.Row, names []string) (columns []int, err error) {
	if err := table.Require(names...); err != nil {
		return nil, err
	}
	if len(names) == 0 {
		names = slices.DeleteFunc(slices.Clone(table.Header), func(name string) bool {
			return !raterName.MatchString(name) || table.Column(name) == table.Column(raterColumnNames...)
		})
	}
	for _, name := range names {
		column := table.Column(name)
		if slices.Contains(columns, column) {
			return nil, fmt.Errorf("%s: the rater %s appears twice; give each rater one column",
				table.Pos, records.Quote(name))
		}
		columns = append(columns, column)
	}
	if len(columns) < 2 {
		return nil, fmt.Errorf("%s: found the columns %s, expected one for each of two raters or more, "+
			"named a1, a2, ... or listed in %s; or else a row for each rating, with item_id, rater and score",
			table.Pos, records.Quote(strings.Join(table.Header, ", ")), ratersOption)
	}
	used := slices.DeleteFunc(slices.Clone(columns), func(column int) bool {
		return !slices.ContainsFunc(rows, func(row records.Row) bool { return !records.Missing(row.Cell(column)) })
	})
	if len(used) < 2 {
		return columns, nil
	}
	return used, nil
}

// A comma before three digits may set thousands apart, so it is not taken for a decimal one.
var number = regexp.MustCompile(`^[+-]?\d{1,15}(\.\d+|,\d\d?)?([eE][+-]?\d\d?)?$`)

var plainSigns = strings.NewReplacer("−", "-", "–", "-")

func parseRating(text string) (float64, error) {
	if records.Missing(text) {
		return math.NaN(), nil
	}
	plain := plainSigns.Replace(text)
	if !number.MatchString(plain) {
		return 0, fmt.Errorf("found %s, expected a number such as -2, or a blank", records.Quote(text))
	}
	return strconv.ParseFloat(strings.Replace(plain, ",", ".", 1), 64)
}
