package records

import (
	"regexp"
	"strings"
)

const formulaErrors = `#(?:NAME\?|REF!|VALUE!|ERROR!|N/A|DIV/0!|NUM!|NULL!|NOM\?|¿NOMBRE\?)`

var (
	spreadsheetError = regexp.MustCompile(`^(` + formulaErrors + `|Err:\d+|='?-.*)$`)
	spreadsheetValue = regexp.MustCompile(`^([=']|-?\d+([.,]\d+)?(E[+-]?\d+)?$)`)
	startsWithError  = regexp.MustCompile(`^` + formulaErrors)
	totalLabel       = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|sum|average)( ?:| \(.*\))?$`)
)

// SpreadsheetAdvice explains an id for which IsSpreadsheetError holds.
const SpreadsheetAdvice = `a spreadsheet most likely took the id for a formula or a number, ` +
	`as it does with one that starts with "-"; restore it from the original, and import that column as text`

// IsSpreadsheetError reports whether a cell holds what a spreadsheet leaves of a failed formula.
func IsSpreadsheetError(cell string) bool { return spreadsheetError.MatchString(cell) }

// IsTotal reports whether a cell is the label of a row that sums up a table.
func IsTotal(cell string) bool {
	// Every cell of a long table comes here, so the pattern is tried last.
	return len(cell) >= 3 && len(cell) < 40 && strings.ContainsAny(cell[:1], "gstaGSTA") &&
		totalLabel.MatchString(cell)
}

// NoYouTubeID says what is wrong with a text that is not a YouTube id, and the likely cause.
func NoYouTubeID(text string) string {
	found := "found " + Quote(text)
	if IsSpreadsheetError(text) || spreadsheetValue.MatchString(text) {
		return found + ", which is not a YouTube id: " + SpreadsheetAdvice
	}
	found += `, expected 11 letters, digits, "-" or "_"`
	if len(text) == 10 && !strings.ContainsAny(text, " ./") {
		found += `; it has 10, so a spreadsheet may have dropped a leading "-"`
	}
	return found
}

// keepSpreadsheetErrors indents the rows that start with #NAME? and the like, which would
// otherwise vanish as comments.
func keepSpreadsheetErrors(text string) string {
	var kept strings.Builder
	kept.Grow(len(text))
	for line := range strings.Lines(text) {
		if line[0] == '#' && startsWithError.MatchString(line) {
			kept.WriteByte(' ')
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// IsFormula reports whether a spreadsheet may run a cell. Some look past blanks at its start.
func IsFormula(cell string) bool {
	return cell != "" && strings.ContainsRune("=+-@ \t\r\n", rune(cell[0]))
}

// AsText keeps a spreadsheet from running a cell.
func AsText(cell string) string {
	if IsFormula(cell) {
		return "'" + cell
	}
	return cell
}
