package pivots

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

func (c *checker) checkPrompts() {
	if len(c.texts) == 0 {
		return // records alone are a release that can be built, though not asked
	}
	needsDefinition := false
	for task, count := range c.recordCounts() {
		for setting, name := range templateFiles[task] {
			pos := release.Position{File: promptsFolder + name}
			if text, ok := c.texts[name]; ok {
				c.checkTemplate(task, pos, text)
				needsDefinition = needsDefinition || strings.Contains(text, "{definition}")
			} else if setting == 0 && count > 0 {
				c.add(pos.Warnf("missing-prompt", "", "task %d has records but no template, so it cannot be asked",
					task+1))
			}
		}
	}
	if _, ok := c.texts[definitionFile]; needsDefinition && !ok {
		c.add(release.Position{File: promptsFolder + definitionFile}.Warnf("missing-prompt", "",
			"a template has {definition}, but this file is missing"))
	}
}

func (c *checker) checkTemplate(task int, pos release.Position, text string) {
	known := templatePlaceholders(task)
	for _, needed := range known[slices.Index(known, "question"):] {
		if !strings.Contains(text, "{"+needed+"}") {
			c.add(pos.Warnf("missing-placeholder", "", "the template has no {%s}, so no model would see that", needed))
		}
	}
	pos.Line = 1
	for i, piece := range parseTemplate(text) {
		pos.Line += strings.Count(piece, "\n")
		if i%2 == 1 && !slices.Contains(known, piece) {
			c.add(unknownPlaceholder(pos, "", piece, known))
		}
	}
}

// checkDefinition notices wording that was left over from another rubric.
func (c *checker) checkDefinition() {
	if !c.ownRubric {
		return
	}
	if scale := c.rubric.Scale; scale.Min >= 0 {
		for _, name := range templateFiles[scoring] {
			if score := negativeScore.FindStringSubmatch(c.texts[name]); score != nil {
				c.add(release.Position{File: promptsFolder + name}.Warnf("stale-definition", "",
					"it mentions the score %s, but the rubric's scale is %d to %d; rewrite it, or remove it",
					score[1], scale.Min, scale.Max))
			}
		}
	}
	text := strings.ToLower(c.texts[definitionFile])
	for _, d := range c.rubric.Dimensions {
		if !strings.Contains(text, strings.ToLower(d.Name)) {
			c.add(release.Position{File: promptsFolder + definitionFile}.Warnf("stale-definition", "",
				"it does not name the rubric's dimension %s; rewrite it, or remove it to use the rubric's words",
				records.Quote(d.Name)))
			return
		}
	}
}

var negativeScore = regexp.MustCompile(`[\s\[#,(]([-−]\d+)`)

const ruleStatistics = "stale-statistics"

// statistics gives the rows of a table of published figures. No command needs such a table, so
// what is wrong with it is only a warning.
func (c *checker) statistics(name string, columns ...string) (table *records.Table, rows []records.Row) {
	file := c.dataFile(name)
	if !file.Exists() {
		return nil, nil
	}
	warn := func(err error) {
		if f := records.Finding(err); f.Rule != records.RuleUnreadableFile { // reading reported that
			f.Severity = release.Warning
			c.add(f)
		}
	}
	table, err := file.Table(columns...)
	if err == nil {
		err = table.Require(columns...)
	}
	if err != nil {
		warn(err)
		return nil, nil
	}
	for row, err := range table.Rows() {
		if err != nil {
			warn(err)
		} else {
			rows = append(rows, row)
		}
	}
	return table, rows
}

func (c *checker) checkDistribution() {
	if len(c.pairs) == 0 {
		return
	}
	table, rows := c.statistics(distributionFile, byDimension)
	if table == nil {
		return
	}
	var columns []int // of each score, and last of the total
	for _, score := range c.rubric.Scores() {
		columns = append(columns, slices.IndexFunc(table.Header, func(name string) bool {
			n, err := strconv.Atoi(strings.Replace(name, "−", "-", 1))
			return err == nil && n == score
		}))
	}
	columns = append(columns, table.Column("total"))
	counts := make([][]int, len(c.rubric.Dimensions))
	for d := range counts {
		counts[d] = make([]int, len(columns))
		for _, p := range c.pairs {
			if r := &p.ratings[d]; r.scored {
				counts[d][int(r.score)-c.rubric.Scale.Min]++
				counts[d][len(columns)-1]++
			}
		}
	}
	for _, row := range rows {
		d := slices.IndexFunc(c.rubric.Dimensions, func(d dimension) bool {
			return strings.EqualFold(d.Key, row.Cell(table.Column(byDimension)))
		})
		if d < 0 {
			continue
		}
		var found, want []string
		same := true
		for i, column := range columns {
			if column >= 0 {
				number, err := strconv.ParseFloat(row.Cell(column), 64)
				same = same && (err == nil || row.Cell(column) == "") && number == float64(counts[d][i])
				found, want = append(found, row.Cell(column)), append(want, strconv.Itoa(counts[d][i]))
			}
		}
		if !same {
			c.add(row.Pos.Warnf(ruleStatistics, c.rubric.key(d),
				"found %s, but the records give %s; 'benchcut stats %s' writes the table",
				list(found), list(want), option.Name("csv")))
		}
	}
}

// checkAgreement can only check the figures' ranges: a release has no raters' own scores.
func (c *checker) checkAgreement() {
	table, rows := c.statistics(agreementFile, byDimension)
	for _, row := range rows {
		for _, figure := range []struct {
			name     string
			min, max float64
		}{{"exact_agreement_pct", 0, 100}, {"krippendorff_alpha", -1, 1}} {
			text := row.Cell(table.Column(figure.name))
			value, err := strconv.ParseFloat(strings.Replace(strings.TrimSuffix(text, "%"), ",", ".", 1), 64)
			stated := !records.Missing(text) && text != "undefined"
			if stated && (err != nil || value < figure.min || value > figure.max) {
				c.add(row.Pos.Warnf(ruleStatistics, figure.name, "found %s, expected a number from %v to %v",
					records.Quote(text), figure.min, figure.max))
			}
		}
	}
}
