package recipe

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
)

// checkKeys refuses a program that reads a key which its input never has. jq gives null for that, which would be sent
// or submitted as if it were meant. A name in the program's text may be of another object, so each is tried: it is
// the input's if a value for it changes the result. With inList, the program runs on a list of such inputs.
func checkKeys(s *sandbox, p *program, input map[string]any, inList bool) error {
	if p == nil {
		return nil
	}
	results := func(object map[string]any) (values []any) {
		var given any = object
		if inList {
			given = []any{object}
		}
		const enough = 100
		_ = s.each(p, given, nil, func(value any) error { // the real run reports its faults
			if values = append(values, value); len(values) == enough {
				return errOutOfSteps
			}
			return nil
		})
		return values
	}
	usual := results(input)
	for _, name := range namesIn(p) {
		if _, known := input[name]; known || strings.Contains(p.text, "."+name+" //") {
			continue
		}
		probed := maps.Clone(input)
		if probed[name] = name; gojq.Compare(results(probed), usual) != 0 && !readsWhole(results, input, usual) {
			return p.errorf("it reads .%s, which it is not given; it has %s",
				name, strings.Join(slices.Sorted(maps.Keys(input)), ", "))
		}
	}
	return nil
}

var (
	// nameInProgram matches .name, and the keys in {name} and {name: $x}.
	nameInProgram = regexp.MustCompile(`[.{,]\s*([A-Za-z_]\w*)`)
	interpolated  = regexp.MustCompile(`\\\(\.(groups|notes)\.(\w+)\)`)
)

func namesIn(p *program) []string {
	const most = 200
	names := p.fields()
	for _, m := range nameInProgram.FindAllStringSubmatch(p.text, -1) {
		names = append(names, m[1])
	}
	names = distinct(names)
	return names[:min(most, len(names))]
}

// checkInterpolated refuses a text that has null in the place of a group or a note that the item lacks.
func checkInterpolated(p *program, input map[string]any, text string) error {
	if !strings.Contains(text, "null") {
		return nil
	}
	for _, m := range interpolated.FindAllStringSubmatch(p.text, -1) {
		if object, _ := input[m[1]].(map[string]any); object[m[2]] == nil && strings.Count(p.text, m[1]+"."+m[2]) == 1 {
			return p.errorf("the item has no .%s.%s, so null would be sent; correct the name, or add `// \"\"`", m[1], m[2])
		}
	}
	return nil
}

// readsWhole reports whether any key at all changes the results, as where a program writes its input out.
func readsWhole(results func(map[string]any) []any, input map[string]any, usual []any) bool {
	probed := maps.Clone(input)
	probed["\x00"] = true
	return gojq.Compare(results(probed), usual) != 0
}
