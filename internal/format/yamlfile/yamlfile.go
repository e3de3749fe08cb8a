// Package yamlfile reads the YAML files that users write, within limits, into a tree that keeps
// each value's line and spelling.
//
// Every error is a *records.Error, which has the file, the line and the message apart. A syntax
// error never quotes the file's lines, since one of them may hold an API key by mistake.
package yamlfile

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// maxDepth is far above the nesting of any real file.
const maxDepth = 100

// A Format is what one kind of file may contain.
type Format struct {
	Name string // as messages call it: "a study"
	// MaxBytes limits the file's size, and also its number of values once aliases are expanded.
	MaxBytes  int
	NoAnchors bool // refuse anchors and aliases
	NoTags    bool // refuse tags, such as !!str
	// FirstDocument reads the first of several documents, and an empty file as null. Without it, a
	// file must have exactly one document.
	FirstDocument bool
	SyntaxHint    string // what to do about a syntax error
}

// Read parses a file.
func (f Format) Read(file records.File) (*Node, error) {
	// A huge file is refused unread. Four bytes of UTF-16 (CR LF) may become one of text.
	if info, err := os.Stat(file.Path()); err == nil && info.Size() > 4*int64(f.MaxBytes) {
		return nil, f.tooLong(file.Name)
	}
	text, err := file.Text()
	if err != nil {
		return nil, err
	}
	return f.Parse(file.Name, text)
}

// Parse parses the text of the file that errors call name.
func (f Format) Parse(name, text string) (*Node, error) {
	r := &reader{Format: f, file: name, anchors: map[string]*anchor{}}
	if len(text) > f.MaxBytes {
		return nil, f.tooLong(name)
	}
	tokens := lexer.Tokenize(text)
	if err := r.checkNesting(tokens); err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, r.syntaxError(err, text)
	}
	var bodies []ast.Node
	for _, doc := range parsed.Docs {
		if doc.Body != nil && doc.Body.Type() != ast.DirectiveType {
			bodies = append(bodies, doc.Body)
		}
	}
	switch {
	case len(bodies) != 1 && !f.FirstDocument:
		return nil, r.at(0).errorf(records.RuleSyntax, "", "expected one YAML document, and this file has %d",
			len(bodies))
	case len(bodies) == 0:
		return r.at(1), nil
	}
	return r.convert(bodies[0], "", 0)
}

// checkNesting runs before the parser, whose time and memory grow with the square of the depth.
func (r *reader) checkNesting(tokens token.Tokens) error {
	depth := 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		}
		// "- - - a" and "? ? ? a" nest without brackets.
		opensBlock := t.Type == token.SequenceEntryType || t.Type == token.MappingKeyType
		if depth > maxDepth || opensBlock && t.Position.Column > 10*maxDepth {
			return r.tooLarge(t.Position.Line)
		}
	}
	return nil
}

func (f Format) tooLong(file string) error {
	whole := &Node{file: file}
	return whole.errorf(records.RuleLimit, "", "%s has at most %d KiB, and this file is larger", f.Name, f.MaxBytes>>10)
}

func (r *reader) tooLarge(line int) error {
	return r.at(line).errorf(records.RuleLimit, "", "%s has at most %d values, nested at most %d deep",
		r.Name, r.MaxBytes, maxDepth)
}

// syntaxError leaves out the parser's own text, which shows the lines around the error.
func (r *reader) syntaxError(err error, text string) error {
	line, message := 0, "not valid YAML"
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		// After a colon, the message quotes the rest of the line.
		cause, _, _ := strings.Cut(located.GetMessage(), `: "`)
		line, message = located.GetToken().Position.Line, message+": "+cause
	}
	// Text that is copied from a web page has these, and the parser reports them at a later line.
	if before, _, found := strings.Cut(text, ":\u00a0"); found {
		message += fmt.Sprintf("; line %d has a no-break space after a colon", strings.Count(before, "\n")+1)
	} else if hasTabIndent(text, line) {
		message += "; indent with spaces, not tabs"
	} else if r.SyntaxHint != "" {
		message += "; " + r.SyntaxHint
	}
	return r.at(line).errorf(records.RuleSyntax, "", "%s", message)
}

// hasTabIndent reports whether a line, counted from 1, has a tab in its indentation.
func hasTabIndent(text string, line int) bool {
	lines := strings.Split(text, "\n")
	return line >= 1 && line <= len(lines) && strings.HasPrefix(strings.TrimLeft(lines[line-1], " "), "\t")
}

func (n *Node) errorf(rule, field, format string, args ...any) error {
	return &records.Error{Finding: release.Position{File: n.file, Line: n.Line}.Errorf(rule, field, format, args...)}
}
