// Package jsonfile reads and writes the JSON files of a release. It writes text without escaping HTML.
package jsonfile

import (
	"bytes"
	"encoding/json"
)

// Strings decodes from a list of strings, or from one string.
type Strings []string

// UnmarshalJSON implements json.Unmarshaler.
func (s *Strings) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*s = Strings{""}
		return json.Unmarshal(data, &(*s)[0])
	}
	return json.Unmarshal(data, (*[]string)(s))
}

// Lines gives JSON Lines.
func Lines[T any](values []T) ([]byte, error) { return encode("", values...) }

// Indented gives one value, for a person to read and edit.
func Indented(value any) ([]byte, error) { return encode("  ", value) }

func encode[T any](indent string, values ...T) ([]byte, error) {
	var text bytes.Buffer
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	for _, value := range values {
		if err := enc.Encode(value); err != nil {
			return nil, err
		}
	}
	return text.Bytes(), nil
}
