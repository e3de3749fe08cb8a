package recipe

import (
	"regexp"
	"strconv"
	"strings"
)

// A shortcut does the work of a program that only picks fields, as most do. Starting jq's machine
// for each would take most of the time of a long table. It declines any input on which jq might fail.
type shortcut func(input any) (value any, done bool)

var (
	picksKey    = regexp.MustCompile(`^\.([A-Za-z_]\w*)$`)
	picksCell   = regexp.MustCompile(`^\.\[(\d{1,3})\]$`)
	picksMember = regexp.MustCompile(`^([A-Za-z_]\w*)(?: *: *(\S+))?$`)
)

// shortcutOf knows what pickOf does, alone or before `| frompython`. It is nil for any other program.
func shortcutOf(text string) shortcut {
	text, isPython := strings.CutSuffix(strings.TrimSpace(text), "| frompython")
	pick := pickOf(text)
	if pick == nil || !isPython {
		return pick
	}
	return func(input any) (any, bool) {
		value, done := pick(input)
		value = fromPython(value, nil)
		_, failed := value.(error)
		return value, done && !failed
	}
}

// pickOf knows `.name`, `.[2]` and objects of them such as `{kind: .type, name}`.
func pickOf(text string) shortcut {
	text = strings.TrimSpace(text)
	if m := picksKey.FindStringSubmatch(text); m != nil {
		return func(input any) (any, bool) {
			object, isObject := input.(map[string]any)
			return object[m[1]], isObject
		}
	}
	if m := picksCell.FindStringSubmatch(text); m != nil {
		i, _ := strconv.Atoi(m[1]) // it has only digits
		return func(input any) (any, bool) {
			if cells, _ := input.([]any); i < len(cells) {
				return cells[i], true
			}
			return nil, false
		}
	}
	if strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") {
		return objectShortcut(text[1 : len(text)-1])
	}
	return nil
}

func objectShortcut(members string) shortcut {
	picks := map[string]shortcut{}
	for member := range strings.SplitSeq(members, ",") {
		m := picksMember.FindStringSubmatch(strings.TrimSpace(member))
		if m == nil {
			return nil
		}
		key, program := m[1], m[2]
		if program == "" {
			program = "." + key
		}
		if picks[key] = pickOf(program); picks[key] == nil {
			return nil
		}
	}
	return func(input any) (any, bool) {
		object := make(map[string]any, len(picks))
		for key, pick := range picks {
			value, done := pick(input)
			if !done {
				return nil, false
			}
			object[key] = value
		}
		return object, true
	}
}
