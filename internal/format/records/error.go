package records

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/benchcut/benchcut/release"
)

// The rules that reading can break.
const (
	RuleUnreadableFile = "unreadable-file"
	RuleEncoding       = "encoding"
	RuleLimit          = "limit"
	RuleSyntax         = "syntax"
	RuleDuplicateKey   = "duplicate-key"
	RuleBadValue       = "bad-value"
	RuleHeader         = "header"
	RuleSchema         = "schema"
	RuleBadSchema      = "bad-schema"
)

// An Error is something that could not be read, and where. It wraps fs.ErrNotExist for a file
// that is not there.
type Error struct {
	release.Finding
	cause error
}

func (e *Error) Error() string { return e.String() }
func (e *Error) Unwrap() error { return e.cause }

// Finding is an error of this package as a finding of a release.
func Finding(err error) release.Finding {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Finding
	}
	return release.Finding{Severity: release.Error, Rule: RuleUnreadableFile, Message: err.Error()}
}

// BadValue is the error of a field whose text cannot be used.
func BadValue(pos release.Position, field string, why error) error {
	return Errorf(pos, RuleBadValue, field, "%v", why)
}

// Errorf is an error with a position, which validate can report as a finding.
func Errorf(pos release.Position, rule, field, format string, args ...any) error {
	return &Error{Finding: pos.Errorf(rule, field, format, args...)}
}

func errorAt(pos release.Position, rule, format string, args ...any) *Error {
	return &Error{Finding: pos.Errorf(rule, "", format, args...)}
}

// Quote shows a user's text in a message: quoted, with control characters escaped, and cut short.
func Quote(text string) string {
	const most = 120
	if short := fmt.Sprintf("%.*s", most, text); len(short) < len(text) {
		return strconv.Quote(short) + "..."
	}
	return strconv.Quote(text)
}

// Shorten cuts a text for a message to its first characters.
func Shorten(text string, characters int) string {
	if short := fmt.Sprintf("%.*s", characters, text); short != text {
		return short + "..."
	}
	return text
}
