package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcut/benchcut/release"
)

// A Record is the text of one JSON value, and where it starts.
type Record struct {
	Pos  release.Position
	Key  string // its name, where it is a member of an object
	Data []byte
}

// JSON reads a file that is one JSON value, unparsed.
func (f File) JSON() (Record, error) {
	data, err := f.bytes()
	return Record{Pos: f.at(1), Data: data}, err
}

// Decode reads a file that is one JSON value into v, as Record.Decode does.
func (f File) Decode(v any) error {
	record, err := f.JSON()
	if err != nil {
		return err
	}
	return record.Decode(v)
}

// Decode parses the record into v, which has encoding/json's tags and methods. Keys match in
// their exact case, unknown ones are ignored, and a key twice in one object is an error.
func (r Record) Decode(v any) error {
	if err := r.checkDepth(); err != nil {
		return err
	}
	return r.explain(json.Unmarshal(r.Data, v))
}

// Elements yields the elements of an array, or the members of an object, each with its own line.
// An error comes last.
func (r Record) Elements() iter.Seq2[Record, error] { return r.ElementsAt() }

// ElementsAt is Elements for the value that keys lead to, through nested objects. It yields the
// elements that stand before a fault, so a file that was cut short loses only its end.
func (r Record) ElementsAt(keys ...string) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		if err := r.elements(keys, func(element Record) bool { return yield(element, nil) }); err != nil {
			yield(Record{}, err)
		}
	}
}

// enter moves dec to the value of a key in the object that it stands before.
func (r Record) enter(dec *jsontext.Decoder, key string) error {
	open, err := dec.ReadToken()
	for err == nil && open.Kind() == '{' && dec.PeekKind() != '}' {
		var name jsontext.Token
		if name, err = dec.ReadToken(); err != nil {
			break
		}
		if name.String() == key {
			return nil
		}
		err = dec.SkipValue()
	}
	if err != nil {
		return r.explain(err)
	}
	return errorAt(r.Pos, RuleBadValue, "found no key %s, expected an object that has it", Quote(key))
}

func (r Record) elements(keys []string, yield func(Record) bool) error {
	if err := r.checkDepth(); err != nil {
		return err
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(r.Data))
	for _, key := range keys {
		if err := r.enter(dec, key); err != nil {
			return err
		}
	}
	open, err := dec.ReadToken()
	if err != nil {
		return r.explain(err)
	}
	kind := open.Kind()
	if kind != '[' && kind != '{' {
		return errorAt(r.Pos, RuleBadValue, "found %s, expected an array or an object", kindName(kind))
	}
	pos, counted := r.Pos, 0
	for dec.PeekKind() != ']' && dec.PeekKind() != '}' {
		var element Record
		if kind == '{' {
			key, err := dec.ReadToken()
			if err != nil {
				return r.explain(err)
			}
			element.Key = key.String()
		}
		value, err := dec.ReadValue()
		if err != nil {
			return r.explain(err)
		}
		end := int(dec.InputOffset())
		start := end - len(value)
		pos.Line += bytes.Count(r.Data[counted:start], []byte("\n"))
		counted = start
		element.Pos, element.Data = pos, r.Data[start:end]
		if !yield(element) {
			return nil
		}
	}
	for dec.StackDepth() > 0 {
		if _, err := dec.ReadToken(); err != nil {
			return r.explain(err)
		}
	}
	if rest := bytes.TrimSpace(r.Data[dec.InputOffset():]); len(rest) > 0 {
		offset := len(bytes.TrimRight(r.Data, " \t\n")) - len(rest)
		return errorAt(r.at(int64(offset)), RuleSyntax, "not valid JSON: text follows the end of the value")
	}
	return nil
}

func (r Record) checkDepth() error {
	if bytes.Count(r.Data, []byte("{"))+bytes.Count(r.Data, []byte("[")) <= MaxDepth {
		return nil
	}
	depth, quoted := 0, false
	for i := 0; i < len(r.Data); i++ {
		switch c := r.Data[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '}' || c == ']':
			depth--
		case c == '{' || c == '[':
			if depth++; depth > MaxDepth {
				return errorAt(r.at(int64(i)), RuleLimit, "arrays and objects are nested deeper than the limit of %d",
					MaxDepth)
			}
		}
	}
	return nil
}

// at is the position of a byte of the record.
func (r Record) at(offset int64) release.Position {
	pos := r.Pos
	pos.Line += bytes.Count(r.Data[:min(offset, int64(len(r.Data)))], []byte("\n"))
	return pos
}

// explain puts the parser's error in a user's words.
func (r Record) explain(err error) error {
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return r.explainSyntax(syntax)
	}
	meaning, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return errorAt(r.Pos, RuleSyntax, "not valid JSON: %v", err)
	}
	found := kindName(meaning.JSONKind)
	if len(meaning.JSONValue) > 0 && len(meaning.JSONValue) < 60 {
		found = string(meaning.JSONValue)
	}
	e := errorAt(r.at(meaning.ByteOffset), RuleBadValue, "found %s, expected %s", found, typeName(meaning.GoType))
	if meaning.Err != nil && meaning.GoType != nil &&
		reflect.PointerTo(meaning.GoType).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		e.Message = meaning.Err.Error()
	}
	e.Field = fieldPath(meaning.JSONPointer.Tokens())
	return e
}

func (r Record) explainSyntax(err *jsontext.SyntacticError) error {
	pos := r.at(err.ByteOffset)
	if e := checkText(pos, r.Data); e != nil {
		return e
	}
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		e := errorAt(pos, RuleDuplicateKey, "the key %s appears twice in one object, "+
			"and programs differ on which counts; keep one", Quote(err.JSONPointer.LastToken()))
		e.Field = fieldPath(err.JSONPointer.Tokens())
		return e
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errorAt(pos, RuleSyntax,
			"not valid JSON: it ends too early; it is truncated, or a record of JSON Lines runs over several lines")
	}
	before := r.Data[:min(err.ByteOffset, int64(len(r.Data)))]
	rest := r.Data[len(before):]
	hint := ""
	switch {
	case bytes.HasPrefix(rest, []byte("NaN")), bytes.HasPrefix(rest, []byte("None")),
		bytes.HasPrefix(rest, []byte("Infinity")):
		hint = "; write null for a value that is missing"
	case bytes.HasPrefix(rest, []byte("'")):
		hint = "; JSON has double quotes"
	case bytes.HasPrefix(rest, []byte("{")) && bytes.HasSuffix(bytes.TrimSpace(before), []byte("}")):
		hint = "; end each record's line with LF or CRLF, or in an array put a comma between records"
	}
	column := len([]rune(string(before[bytes.LastIndexByte(before, '\n')+1:]))) + 1
	return errorAt(pos, RuleSyntax, "not valid JSON at column %d: %v%s", column, err.Err, hint)
}

// fieldPath writes the steps to a value as people do: scores.P.cues[0].
func fieldPath(steps iter.Seq[string]) string {
	var path strings.Builder
	for step := range steps {
		switch {
		case step != "" && strings.Trim(step, "0123456789") == "":
			fmt.Fprintf(&path, "[%s]", step)
		case path.Len() > 0:
			path.WriteString("." + step)
		default:
			path.WriteString(step)
		}
	}
	return path.String()
}

func kindName(kind jsontext.Kind) string {
	switch kind {
	case '"':
		return "a string"
	case '0':
		return "a number"
	case '{':
		return "an object"
	case '[':
		return "an array"
	}
	return kind.String()
}

func typeName(t reflect.Type) string {
	if t == nil {
		return "another kind of value"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return typeName(t.Elem())
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Float32, reflect.Float64:
		return "a number"
	case reflect.Slice, reflect.Array:
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	}
	return "a whole number"
}
