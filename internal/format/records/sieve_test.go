package records

import (
	"encoding/json"
	"math/rand/v2"
	"testing"
	"testing/fstest"
)

// A dice makes small schemas and values from few names and numbers, so that they often meet.
type dice struct{ *rand.Rand }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) number() json.RawMessage {
	return json.RawMessage(pick(d, "0", "-0", "1", "1.0", "2", "-2", "0.1", "1e0", "2.0000000000000000001", "0.09999999999999999999",
		"9007199254740992", "9007199254740993", "1e400"))
}

func (d dice) value(depth int) string {
	switch kind := d.IntN(3 + 2*min(depth, 1)); kind {
	case 0:
		return string(d.number())
	case 1:
		return pick(d, `""`, `"a"`, `"\u0061"`, `"ab"`, `"é"`, `"\n"`, `"😀"`, `"1"`)
	case 2:
		return pick(d, "null", "true", "false")
	default:
		text := ""
		for i := range d.IntN(4) {
			text += ","[:min(i, 1)]
			if kind == 4 {
				text += pick(d, `"a":`, `"b":`, `"ab":`, `"\u0062":`, `"c":`)
			}
			text += d.value(depth - 1)
		}
		return "[{"[kind-3:kind-2] + text + "]}"[kind-3:kind-2]
	}
}

func (d dice) schema(depth int) any {
	if depth == 0 || d.IntN(8) == 0 {
		return pick[any](d, true, false, map[string]any{}, map[string]any{"type": "integer"})
	}
	sub := func() any { return d.schema(depth - 1) }
	literal := func() any { return json.RawMessage(d.value(d.IntN(2))) }
	kind := func() string { return pick(d, "null", "boolean", "integer", "number", "string", "array", "object") }
	schema := map[string]any{}
	for range 1 + d.IntN(3) {
		switch key := pick(d, "type", "enum", "const", "minimum", "maximum", "exclusiveMinimum", "minLength", "maxLength", "minItems", "maxItems",
			"pattern", "items", "prefixItems", "required", "properties", "patternProperties", "additionalProperties", "unevaluatedProperties",
			"allOf", "anyOf", "oneOf", "not", "$ref", "uniqueItems"); key {
		case "type":
			schema[key] = pick[any](d, kind(), []string{kind(), kind()})
		case "enum":
			schema[key] = []any{literal(), literal(), literal()}
		case "const":
			schema[key] = literal()
		case "minimum", "maximum", "exclusiveMinimum":
			schema[key] = d.number()
		case "minLength", "maxLength", "minItems", "maxItems":
			schema[key] = d.IntN(3)
		case "pattern":
			schema[key] = pick(d, "^a", "b$", "^.$")
		case "required":
			schema[key] = pick(d, []string{"a"}, []string{"b", "c"})
		case "properties", "patternProperties":
			schema[key] = map[string]any{"a": sub(), "b": sub()}
		case "allOf", "anyOf", "oneOf", "prefixItems":
			schema[key] = []any{sub(), sub()}
		case "items":
			schema[key] = pick[any](d, sub(), sub(), []any{sub()})
		case "$ref":
			schema[key] = pick(d, "#", "#/definitions/x")
		case "uniqueItems":
			schema[key] = true
		default:
			schema[key] = sub()
		}
	}
	return schema
}

func TestSievePassesOnlyWhatTheLibraryDoes(t *testing.T) {
	d, passed, refused := dice{rand.New(rand.NewPCG(3, 4))}, 0, 0
	for range 1200 {
		root, ok := d.schema(3).(map[string]any)
		if !ok {
			continue
		}
		root["definitions"] = map[string]any{"x": d.schema(2)}
		root["$schema"] = pick(d, "http://json-schema.org/draft-04/schema#", "http://json-schema.org/draft-07/schema#",
			"https://json-schema.org/draft/2019-09/schema", "https://json-schema.org/draft/2020-12/schema")
		text, err := json.Marshal(root)
		if err != nil {
			t.Fatal(err)
		}
		schema, err := Embedded(fstest.MapFS{"s.json": {Data: text}}, "s.json").Schema()
		if err != nil {
			continue // its draft has no such form
		}
		library := Schema{compiled: schema.compiled}
		for range 40 {
			record := Record{Data: []byte(d.value(2) + pick(d, "", "", "", "", "", "", " ", " 1", "]"))}
			switch found := library.Check(record); {
			case len(found) > 0 && schema.sieve.passes(record.Data):
				t.Fatalf("%s passes %s, but %v", text, record.Data, found)
			case len(found) > 0:
				refused++
			case schema.sieve.passes(record.Data):
				passed++
			}
		}
	}
	if passed < 2000 || refused < 2000 {
		t.Errorf("only %d values passed and %d were refused, which proves little", passed, refused)
	}
}

// Falling back to the library is never wrong, so nothing else would notice a sieve that always does.
func TestSievePassesTheDemoRelease(t *testing.T) {
	for file, schema := range map[string]string{"task1_scoring": "task1-scoring", "task2_keyframe": "task2-keyframe", "task3_causal": "task3-causal"} {
		s := OwnSchema("pivots-" + schema + ".schema.json").sieve
		for record, err := range Named("../../../data/demo/data/" + file + ".jsonl").Lines() {
			if err != nil || !s.passes(record.Data) {
				t.Errorf("%s goes to the library (%v)", record.Pos, err)
			}
		}
	}
}
