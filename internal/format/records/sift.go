package records

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

type textDecoder struct {
	jsontext.Decoder
	text bytes.Buffer
}

var decoders = sync.Pool{New: func() any { return new(textDecoder) }}

// passes reports whether data is one well-formed value that surely fits.
func (s *sieve) passes(data []byte) bool {
	dec := decoders.Get().(*textDecoder)
	defer decoders.Put(dec)
	dec.text = *bytes.NewBuffer(data) // which the decoder reads in place
	dec.Reset(&dec.text)
	if !s.passesNext(&dec.Decoder) {
		return false
	}
	_, err := dec.ReadToken()
	return errors.Is(err, io.EOF)
}

func (s *sieve) passesNext(dec *jsontext.Decoder) bool {
	kind := dec.PeekKind()
	if s == nil || strings.IndexByte(s.kinds, byte(kind)) < 0 {
		return false
	}
	if s.allOf != nil || s.anyOf != nil {
		value, err := dec.ReadValue()
		own := *s
		own.allOf, own.anyOf = nil, nil
		return err == nil && own.passes(value) &&
			!slices.ContainsFunc(s.allOf, func(sub *sieve) bool { return !sub.passes(value) }) &&
			(s.anyOf == nil || slices.ContainsFunc(s.anyOf, func(sub *sieve) bool { return sub.passes(value) }))
	}
	if kind == '{' || kind == '[' {
		_, err := dec.ReadToken()
		if err != nil || s.literals != nil || kind == '{' && !s.passesMembers(dec) || kind == '[' && !s.passesItems(dec) {
			return false
		}
		_, err = dec.ReadToken()
		return err == nil
	}
	value, err := dec.ReadValue()
	switch {
	case err != nil || s.literals != nil && !s.literals[string(value)]:
		return false
	case kind == '0':
		return s.passesNumber(value)
	case kind == '"' && (s.minLength > 0 || s.maxLength < len(value) || s.pattern != nil):
		text := unquoted(value)
		length := utf8.RuneCount(text)
		return length >= s.minLength && length <= s.maxLength && (s.pattern == nil || s.pattern.MatchString(string(text)))
	}
	return true
}

func unquoted(value jsontext.Value) []byte {
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, value) // the decoder has checked it
	return text
}

func (s *sieve) passesItems(dec *jsontext.Decoder) bool {
	n := 0
	for ; dec.PeekKind() != ']'; n++ {
		if !s.items.passesNext(dec) {
			return false
		}
	}
	return n >= s.minItems && n <= s.maxItems
}

func (s *sieve) passesMembers(dec *jsontext.Decoder) bool {
	required := 0 // the decoder refuses a name that comes twice
	for dec.PeekKind() != '}' {
		value, err := dec.ReadValue()
		if err != nil {
			return false
		}
		name := unquoted(value)
		p := s.properties[string(name)]
		if p.required {
			required++
		}
		for pattern, sub := range s.patterns {
			if pattern.MatchString(string(name)) {
				if p.declared {
					return false // two schemas for one value are left to the library
				}
				p.sieve, p.declared = sub, true
			}
		}
		if !p.declared {
			p.sieve = s.others
		}
		if !p.sieve.passesNext(dec) {
			return false
		}
	}
	return required == s.required
}
