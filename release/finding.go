package release

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// A Position is where a record is: a line, or a row where the file has no lines.
type Position struct {
	File string `json:"file"` // from the release's root, slash-separated
	Line int    `json:"line"` // from 1; 0 for the file as a whole
}

// A Finding is one thing wrong with a release.
type Finding struct {
	Position
	Field    string   `json:"field,omitempty"`
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
	Message  string   `json:"message"`
	// Clip is the id of a clip that cannot be built safely because of this.
	Clip string `json:"clip,omitempty"`
}

// Severity tells what makes a release invalid from what only weakens it.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// String gives file:line, or the file alone.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Errorf is an error of a rule at p.
func (p Position) Errorf(rule, field, format string, args ...any) Finding {
	return Finding{Position: p, Field: field, Severity: Error, Rule: rule, Message: fmt.Sprintf(format, args...)}
}

// Warnf is a warning of a rule at p.
func (p Position) Warnf(rule, field, format string, args ...any) Finding {
	return Finding{Position: p, Field: field, Severity: Warning, Rule: rule, Message: fmt.Sprintf(format, args...)}
}

// String gives file:line: field: message, on one line.
func (f Finding) String() string {
	text := f.Message
	for _, part := range []string{f.Field, f.Position.String()} {
		if part != "" {
			text = part + ": " + text
		}
	}
	return Printable(text)
}

// Printable escapes the control characters in a release's text, which could otherwise start a
// line of their own in a log or act as a terminal escape sequence.
func Printable(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			shown.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
