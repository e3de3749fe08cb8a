package records

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// Value parses a record of any shape, as the schema checker and jq take it: into nil, bool, string,
// json.Number, []any and map[string]any. Its numbers are exact.
func (r Record) Value() (any, error) {
	if err := r.checkDepth(); err != nil {
		return nil, err
	}
	dec := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(dec)
	dec.Reset(bytes.NewBuffer(r.Data))
	value, err := r.nextValue(dec)
	if _, isOurs := errors.AsType[*Error](err); isOurs {
		return nil, err
	}
	if err == nil {
		if _, err = dec.ReadToken(); errors.Is(err, io.EOF) {
			return value, nil
		}
	}
	return nil, r.Decode(new(jsontext.Value)) // it words the fault
}

func (r Record) nextValue(dec *jsontext.Decoder) (any, error) {
	token, err := dec.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case 't', 'f':
		return token.Bool(), nil
	case '0':
		return r.number(dec, token.String())
	case '[':
		return r.restOfArray(dec)
	case '{':
		return r.restOfObject(dec)
	}
	return nil, nil //nolint:nilnil // JSON's null
}

func (r Record) restOfArray(dec *jsontext.Decoder) (any, error) {
	array := []any{}
	for dec.PeekKind() != ']' {
		element, err := r.nextValue(dec)
		if err != nil {
			return nil, err
		}
		array = append(array, element)
	}
	_, err := dec.ReadToken()
	return array, err
}

func (r Record) restOfObject(dec *jsontext.Decoder) (any, error) {
	object := map[string]any{}
	for dec.PeekKind() != '}' {
		token, err := dec.ReadToken()
		if err != nil {
			return nil, err
		}
		key := token.String()
		if object[key], err = r.nextValue(dec); err != nil {
			return nil, err
		}
	}
	_, err := dec.ReadToken()
	return object, err
}

// number keeps a library from working out all the digits of a number such as 1e999999999.
func (r Record) number(dec *jsontext.Decoder, text string) (any, error) {
	digits, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	if len(digits) > maxDigits || len(strings.TrimLeft(exponent, "+-0")) > 3 {
		e := errorAt(r.at(dec.InputOffset()), RuleLimit,
			"the number exceeds the limit of %d digits and an exponent of 999", maxDigits)
		e.Field = fieldPath(dec.StackPointer().Tokens())
		return nil, e
	}
	return json.Number(text), nil
}
