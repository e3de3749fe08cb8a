package r3

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/benchcut/benchcut/release/internal/pyliteral"
)

// parseList reads a list of texts that a text table holds in one cell.
func parseList(cell string) (texts []string, err error) {
	if !isList(strings.TrimSpace(cell)) {
		return nil, errors.New("it is not in brackets")
	}
	value, err := pyliteral.Parse(cell)
	if err != nil {
		return nil, err
	}
	list, _ := value.([]any) // it is in brackets
	for i, element := range list {
		switch element.(type) {
		case string, json.Number:
			texts = append(texts, fmt.Sprint(element))
		default:
			return nil, fmt.Errorf("element %d is neither quoted text nor a number", i+1)
		}
	}
	return texts, nil
}

func isList(cell string) bool {
	return strings.HasPrefix(cell, "[") && strings.HasSuffix(cell, "]") ||
		strings.HasPrefix(cell, "(") && strings.HasSuffix(cell, ")")
}
