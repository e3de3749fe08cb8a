package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/itchyny/gojq"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// A program is one jq value of a recipe. A nil *program is one that the recipe leaves out.
type program struct {
	key       string // such as clip.start
	text      string
	pos       release.Position
	variables []string
	shortcut  shortcut // may be nil
	code      func() (*gojq.Code, error)
	column    string // in a TableRecipe, what findings call it
}

func newProgram(key, text string, pos release.Position, variables []string) *program {
	p := &program{key: key, text: text, pos: pos, variables: variables, shortcut: shortcutOf(text)}
	p.code = sync.OnceValues(p.compile)
	return p
}

// String names the program and its line, as the field of a finding about a row.
func (p *program) String() string { return cmp.Or(p.column, fmt.Sprintf("%s (%s)", p.key, p.pos)) }

func (p *program) compile() (*gojq.Code, error) {
	query, err := gojq.Parse(p.text)
	if err != nil {
		where, hint := "", ""
		if syntax, ok := errors.AsType[*gojq.ParseError](err); ok {
			where = " at the end of " + records.Quote(p.text[max(0, syntax.Offset-40):min(syntax.Offset, len(p.text))])
			hint = quotingHint(p.text, syntax.Offset)
		}
		return nil, records.Errorf(p.pos, ruleRecipe, p.key, "not valid jq: %v%s%s", err, where, hint)
	}
	if len(query.Imports) > 0 {
		return nil, records.Errorf(p.pos, ruleRecipe, p.key, "a recipe imports no file; name data under files")
	}
	unused := func(def *gojq.FuncDef) bool { return !strings.Contains(p.text, def.Name) }
	query.FuncDefs = append(slices.DeleteFunc(slices.Clone(jqHelpers()), unused), query.FuncDefs...)
	// With no loader of modules, inputs or the environment, gojq gives a program none of them.
	code, err := gojq.Compile(query, append(goHelpers(), gojq.WithVariables(p.variables))...)
	if err != nil {
		hint := ""
		if strings.HasPrefix(err.Error(), "function not defined") {
			hint = `; a column is .name, and a fixed text has double quotes inside single ones: '"text"'`
		}
		return nil, records.Errorf(p.pos, ruleRecipe, p.key, "not valid jq: %v%s", err, hint)
	}
	return code, nil
}

var spacedColumn = regexp.MustCompile(`\.([A-Za-z_]\w*(?: \w+)+)`)

// quotingHint advises on a syntax error that ends at offset, if that is within a name that has spaces.
func quotingHint(text string, offset int) string {
	for _, at := range spacedColumn.FindAllStringSubmatchIndex(text, -1) {
		if start, end := at[2], at[3]; start < offset && offset <= end {
			return fmt.Sprintf(`; if that is a column's name, write ."%s"`, text[start:end])
		}
	}
	return ""
}

// A valueError says that a program failed on one record, or gave what cannot be used.
type valueError struct {
	program *program
	rule    string
	message string
}

func (e *valueError) Error() string { return e.program.String() + ": " + e.message }

func (p *program) errorf(format string, args ...any) error {
	return &valueError{p, records.RuleBadValue, fmt.Sprintf(format, args...)}
}

// atRow gives a program's error the position of its row.
func atRow(pos release.Position, err error) error {
	if bad, ok := errors.AsType[*valueError](err); ok {
		return records.Errorf(pos, bad.rule, bad.program.String(), "%s", bad.message)
	}
	return err
}

// unexpected is the error for a value of the wrong kind.
func (p *program) unexpected(value any, expected string) error {
	return p.gives(show(value), expected)
}

func (p *program) gives(found, expected string) error {
	if p.column != "" {
		return p.errorf("found %s, expected %s", found, expected)
	}
	return p.errorf("%s gives %s, expected %s", p.quoted(), found, expected)
}

// quoted is the program for a message.
func (p *program) quoted() string {
	return "`" + records.Shorten(strings.Join(strings.Fields(p.text), " "), 60) + "`"
}
