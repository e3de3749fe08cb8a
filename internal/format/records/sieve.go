package records

import (
	"bytes"
	"encoding/json"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A sieve passes values that surely fit a schema, straight from their text, several times as fast
// as the library can parse and judge them. It knows only the common keywords and never condemns:
// what it does not pass goes to the library. The nil sieve passes nothing.
type sieve struct {
	kinds    string // the kinds of token that fit
	integer  bool   // a number has to be whole
	literals map[string]bool

	min, max   float64
	minLength  int
	maxLength  int
	pattern    jsonschema.Regexp
	minItems   int
	maxItems   int
	items      *sieve
	properties map[string]property
	required   int // how many of properties are
	patterns   map[jsonschema.Regexp]*sieve
	others     *sieve

	allOf, anyOf []*sieve
}

type property struct {
	sieve    *sieve
	declared bool // and not only required
	required bool
}

var anything = new(sieve)

func init() {
	*anything = sieve{
		kinds: `ntf0"[{`, min: math.Inf(-1), max: math.Inf(1), maxLength: math.MaxInt, maxItems: math.MaxInt,
		items: anything, others: anything,
	}
}

// sieved are the fields of a compiled schema that a sieve honours, or that ask nothing of a value.
var sieved = []string{
	"DraftVersion", "Location", "ID", "Anchor", "Title", "Description", "Default", "Comment", "Examples", "Deprecated",
	"Bool", "Ref", "AllOf", "AnyOf", "Types", "Enum", "Const", "Minimum", "Maximum", "MinLength", "MaxLength", "Pattern",
	"MinItems", "MaxItems", "Items", "Items2020", "Required", "Properties", "PatternProperties", "AdditionalProperties",
}

func canSieve(schema *jsonschema.Schema) bool {
	for field, value := range reflect.ValueOf(*schema).Fields() {
		if field.IsExported() && !value.IsZero() && !slices.Contains(sieved, field.Name) {
			return false
		}
	}
	return schema.Bool == nil || *schema.Bool
}

// sieves holds those made so far. One in the making is nil, which ends a schema's recursion.
type sieves map[*jsonschema.Schema]*sieve

// of takes what the library keeps for a subschema: nothing, a boolean, a schema or a tuple.
func (made sieves) of(subschema any) *sieve {
	schema, ok := subschema.(*jsonschema.Schema)
	if subschema == nil || subschema == true || ok && schema == nil {
		return anything
	}
	if s, begun := made[schema]; !ok || begun || !canSieve(schema) {
		return s
	}
	made[schema] = nil
	s := *anything
	s.limitValues(schema)
	if s.items = made.of(schema.Items); schema.Items2020 != nil {
		s.items = made.of(schema.Items2020)
	}
	s.others, s.properties, s.patterns = made.of(schema.AdditionalProperties), map[string]property{}, map[jsonschema.Regexp]*sieve{}
	for name, sub := range schema.Properties {
		s.properties[name] = property{sieve: made.of(sub), declared: true}
	}
	for _, name := range schema.Required { // a metaschema keeps these distinct
		p := s.properties[name]
		p.required = true
		s.properties[name] = p
		s.required++
	}
	for pattern, sub := range schema.PatternProperties {
		s.patterns[pattern] = made.of(sub)
	}
	for _, sub := range schema.AnyOf {
		s.anyOf = append(s.anyOf, made.of(sub))
	}
	for _, sub := range schema.AllOf {
		s.allOf = append(s.allOf, made.of(sub))
	}
	if schema.Ref != nil {
		s.allOf = append(s.allOf, made.of(schema.Ref))
	}
	made[schema] = &s
	if schema.Ref != nil && onlyRefers(*schema) {
		made[schema] = made.of(schema.Ref) // and the value is read once, not twice
	}
	return made[schema]
}

func onlyRefers(schema jsonschema.Schema) bool {
	for _, name := range sieved[slices.Index(sieved, "Ref")+1:] {
		if !reflect.ValueOf(schema).FieldByName(name).IsZero() {
			return false
		}
	}
	return true
}

var kindsOfType = map[string]string{"null": "n", "boolean": "tf", "number": "0", "integer": "0", "string": `"`, "array": "[", "object": "{"}

func (s *sieve) limitValues(schema *jsonschema.Schema) {
	if schema.Types != nil {
		types := schema.Types.ToStrings()
		s.kinds, s.integer = "", !slices.Contains(types, "number")
		for _, name := range types {
			s.kinds += kindsOfType[name]
		}
	}
	switch {
	case schema.Enum != nil && schema.Const != nil:
		s.kinds = ""
	case schema.Enum != nil:
		s.literals = literals(schema.Enum.Values...)
	case schema.Const != nil:
		s.literals = literals(*schema.Const)
	}
	s.min, s.max = bound(schema.Minimum, s.min), bound(schema.Maximum, s.max)
	s.pattern = schema.Pattern
	for limit, given := range map[*int]*int{&s.minLength: schema.MinLength, &s.maxLength: schema.MaxLength, &s.minItems: schema.MinItems, &s.maxItems: schema.MaxItems} {
		if given != nil {
			*limit = *given
		}
	}
}

// literals has one spelling of each value.
func literals(values ...any) map[string]bool {
	set := map[string]bool{}
	for _, value := range values {
		if text, err := json.Marshal(value); err == nil {
			set[string(text)] = true
		}
	}
	return set
}

// bound is a limit as a float, moved one step away from none if no float holds it.
func bound(limit *big.Rat, none float64) float64 {
	if limit == nil {
		return none
	}
	f, exact := limit.Float64()
	if !exact {
		f = math.Nextafter(f, -none)
	}
	return f
}

func (s *sieve) passesNumber(text []byte) bool {
	const exactDigits = 15
	whole := bytes.IndexByte(text, '.') < 0
	if len(text) > 2*exactDigits || bytes.ContainsAny(text, "eE") || s.integer && !whole {
		return false
	}
	if math.IsInf(s.min, -1) && math.IsInf(s.max, 1) {
		return true
	}
	f, _ := strconv.ParseFloat(string(text), 64) // the decoder has checked it
	// A number that had to be rounded may have come from beyond the bound that it now equals.
	return f > s.min && f < s.max || len(text) <= exactDigits && f == math.Trunc(f) && f >= s.min && f <= s.max
}
