// Package jsonfile encodes the JSON files of a release, with their text as people wrote it.
package jsonfile

import (
	"bytes"
	"encoding/json"
)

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
