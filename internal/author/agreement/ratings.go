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
)

// ratings are a table, read.
type ratings struct {
	raters     []string
	items      []item
	dimensions []*dimension
}

type dimension struct {
	name  string
	items []item
}

const dimensionColumn = "dimension"

var raterName = regexp.MustCompile(`(?i)^(a[ _-]?\d+|annotator.*|rater[ _-]?\d+)$`)

func readRatings(file records.File, raters []string) (*ratings, error) {
	table, err := file.Table(append([]string{dimensionColumn, "a1", "a2", "annotator1", "annotator2"}, raters...)...)
	if err != nil {
		return nil, err
	}
	var rows []records.Row
	var problems []error
	for row, err := range table.Rows() {
		if err != nil {
			problems = append(problems, err)
		} else {
			rows = append(rows, row)
		}
	}
	columns, err := raterColumns(table, rows, raters)
	if err != nil {
		return nil, firstOf(append(problems, err))
	}
	r, byName, named := new(ratings), map[string]*dimension{}, table.Column(dimensionColumn)
	for _, column := range columns {
		r.raters = append(r.raters, table.Header[column])
	}
	for _, row := range rows {
		it := make(item, len(columns))
		for i, column := range columns {
			if it[i], err = parseRating(row.Cell(column)); err != nil {
				problems = append(problems, records.BadValue(row.Pos, r.raters[i], err))
			}
		}
		r.items = append(r.items, it)
		name := row.Cell(named)
		if name == "" {
			if named >= 0 {
				problems = append(problems, records.BadValue(row.Pos, dimensionColumn, errors.New("found nothing, expected the item's dimension in every row")))
			}
			continue
		}
		key := strings.ToLower(name)
		if byName[key] == nil {
			byName[key] = &dimension{name: name}
			r.dimensions = append(r.dimensions, byName[key])
		}
		byName[key].items = append(byName[key].items, it)
	}
	return r, firstOf(problems)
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
		names = slices.DeleteFunc(slices.Clone(table.Header), func(name string) bool { return !raterName.MatchString(name) })
	}
	for _, name := range names {
		column := table.Column(name)
		if slices.Contains(columns, column) {
			return nil, fmt.Errorf("%s: the rater %s stands twice; give each rater one column", table.Pos, records.Quote(name))
		}
		columns = append(columns, column)
	}
	if len(columns) < 2 {
		return nil, fmt.Errorf("%s: found the columns %s, expected one for each of two raters or more; name them a1, a2, ... or list them in --raters",
			table.Pos, records.Quote(strings.Join(table.Header, ", ")))
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: the table has no rows below its header", table.Pos)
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
		return 0, fmt.Errorf("found %s, expected a number such as -2, or a blank; if this column is no rater's, list the raters in --raters", records.Quote(text))
	}
	return strconv.ParseFloat(strings.Replace(plain, ",", ".", 1), 64)
}
