package recipe

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release/internal/clipset"
)

// This file reads jq's values: nil, bool, string, four types of number, []any and map[string]any.

// maxValue is about the most bytes that a field of a clip or item may have.
const maxValue = 1 << 20

// isWithinLimits reports whether a value is within maxValue and records.MaxDepth. It stops at the limit,
// since a value whose parts are shared can be small in memory and huge when written.
func isWithinLimits(value any) bool { return remainingBytes(value, maxValue, records.MaxDepth) >= 0 }

func remainingBytes(value any, room, depth int) int {
	if room -= 4; room < 0 || depth < 0 {
		return -1
	}
	switch v := value.(type) {
	case string:
		room -= len(v)
	case *big.Int:
		room -= v.BitLen()
	case []any:
		for i := 0; i < len(v) && room >= 0; i++ {
			room = remainingBytes(v[i], room, depth-1)
		}
	case map[string]any:
		for key, member := range v {
			if room = remainingBytes(member, room-len(key), depth-1); room < 0 {
				break
			}
		}
	}
	return room
}

// encode writes a value that is within the limits as compact JSON, with its keys sorted.
func encode(value any) []byte {
	data, _ := gojq.Marshal(value) // it fails for no value of jq's
	return data
}

// show writes a value for a message.
func show(value any) string {
	if !isWithinLimits(value) {
		return "a very large value"
	}
	return records.Shorten(string(encode(value)), 160)
}

// numberOf writes a number as a decimal.
func numberOf(value any) (text string, isNumber bool) {
	switch v := value.(type) {
	case json.Number:
		return string(v), true
	case int:
		return strconv.Itoa(v), true
	case *big.Int:
		return v.String(), true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), !math.IsNaN(v) && !math.IsInf(v, 0)
	}
	return "", false
}

// textOf gives a string without its padding, or a number or truth value as it is written.
func textOf(value any) (text string, ok bool) {
	switch v := value.(type) {
	case string:
		return strings.TrimSpace(v), true
	case bool:
		return strconv.FormatBool(v), true
	}
	return numberOf(value)
}

// CellText is a value as a table's cell would hold it. Null and a list have no text.
func CellText(value any) string {
	if _, isObject := value.(map[string]any); isObject {
		return string(encode(value))
	}
	text, _ := textOf(value)
	return text
}

// textsOf gives the texts of a list, or one text. It leaves out what is null or empty.
func textsOf(value any) (texts []string, ok bool) {
	for _, element := range listOf(value) {
		text, ok := textOf(element)
		if !ok && element != nil {
			return nil, false
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts, true
}

func listOf(value any) []any {
	if list, isList := value.([]any); isList {
		return list
	}
	return []any{value}
}

func timeOf(value any) (time.Duration, error) {
	text, ok := textOf(value)
	if !ok {
		return 0, fmt.Errorf("found %s, expected a time such as 16.3 or 1:05", show(value))
	}
	return clipset.ParseTime(text)
}
