// Package pyliteral reads the values that pandas leaves in a table's cells: Python's lists, tuples
// and dicts, and NumPy's arrays, which have no commas. They are parsed, never evaluated.
package pyliteral

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
)

// Parse reads one literal into the types of records.Record.Value.
func Parse(text string) (any, error) {
	text = strings.TrimSpace(text)
	// JSON goes first because Python does not read its surrogate pairs or \/.
	if !strings.HasPrefix(text, "['") {
		if value, err := (records.Record{Data: []byte(text)}).Value(); err == nil {
			return value, nil
		}
	}
	p := parser{rest: text}
	value, err := p.value(0)
	if err == nil && p.rest != "" {
		return nil, errors.New("text follows the end of the value")
	}
	return value, err
}

type parser struct{ rest string }

var (
	number    = regexp.MustCompile(`^(-?(?:0|[1-9]\d{0,999}))(\.\d{0,1000})?([eE][-+]?\d{1,3})?`)
	constants = map[string]any{"True": true, "False": false, "None": nil, "nan": nil}
)

func (p *parser) value(depth int) (any, error) {
	switch {
	case depth > records.MaxDepth:
		return nil, fmt.Errorf("is nested deeper than the limit of %d", records.MaxDepth)
	case p.take("["):
		return p.list("]", depth)
	case p.take("("):
		return p.list(")", depth)
	case p.take("{"):
		return p.dict(depth)
	case strings.HasPrefix(p.rest, "'"), strings.HasPrefix(p.rest, `"`):
		return p.quoted()
	}
	if m := number.FindStringSubmatch(p.rest); m != nil {
		p.rest = p.rest[len(m[0]):]
		return json.Number(m[1] + strings.TrimSuffix(m[2], ".") + m[3]), nil // NumPy writes 2.0 as "2."
	}
	for word, value := range constants {
		if p.take(word) {
			return value, nil
		}
	}
	return nil, errors.New("is neither quoted text nor a number")
}

func (p *parser) take(token string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

func (p *parser) skipSpace() (found bool) {
	before := len(p.rest)
	p.rest = strings.TrimLeft(p.rest, " \t\r\n")
	return len(p.rest) < before
}

func (p *parser) list(closing string, depth int) (any, error) {
	list := []any{}
	var commas, spaces bool
	for p.skipSpace(); !p.take(closing); p.skipSpace() {
		element, err := p.value(depth + 1)
		if err != nil {
			return nil, fmt.Errorf("element %d %w", len(list)+1, err)
		}
		list = append(list, element)
		spaced, joined := p.skipSpace(), false
		switch {
		case p.rest == "":
			return nil, errors.New("the list has no closing bracket")
		case p.take(","):
			commas = true
		case !strings.HasPrefix(p.rest, closing):
			spaces, joined = true, !spaced
		}
		// Python would join two strings with no comma between them, and NumPy would not.
		if joined || commas && spaces {
			return nil, fmt.Errorf("a comma is missing, or a quote is not escaped, near element %d", len(list))
		}
	}
	return list, nil
}

func (p *parser) dict(depth int) (any, error) {
	dict := map[string]any{}
	for p.skipSpace(); !p.take("}"); p.skipSpace() {
		key, err := p.value(depth + 1)
		if err != nil {
			return nil, fmt.Errorf("key %d %w", len(dict)+1, err)
		}
		name := fmt.Sprint(key)
		if _, repeated := dict[name]; repeated {
			return nil, fmt.Errorf("the key %s appears twice", records.Quote(name))
		}
		if p.skipSpace(); !p.take(":") {
			return nil, fmt.Errorf("a colon is missing after the key %s", records.Quote(name))
		}
		p.skipSpace()
		if dict[name], err = p.value(depth + 1); err != nil {
			return nil, fmt.Errorf("the value of %s %w", records.Quote(name), err)
		}
		if p.skipSpace(); !p.take(",") && !strings.HasPrefix(p.rest, "}") {
			return nil, fmt.Errorf("a comma is missing after the value of %s", records.Quote(name))
		}
	}
	return dict, nil
}

func (p *parser) quoted() (any, error) {
	quote := p.rest[0]
	var text strings.Builder
	for rest := p.rest[1:]; rest != ""; {
		switch {
		case rest[0] == quote:
			p.rest = rest[1:]
			return text.String(), nil
		case strings.HasPrefix(rest, `\'`), strings.HasPrefix(rest, `\"`):
			text.WriteByte(rest[1])
			rest = rest[2:]
		default:
			// Go's other escapes are Python's, where \xe9 is a character and not a byte.
			r, _, tail, err := strconv.UnquoteChar(rest, quote)
			if err != nil { // Python keeps the backslash of an escape that it does not know
				r, tail = '\\', rest[1:]
			}
			text.WriteRune(r)
			rest = tail
		}
	}
	return nil, errors.New("has no closing quote")
}
