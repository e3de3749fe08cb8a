package manifest

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/schemas"
)

// A definition is the part of a JSON Schema that names fields.
type definition struct {
	Ref        string `json:"$ref"`
	Items      *definition
	Properties map[string]definition
	Enum       []Status
	Defs       map[string]definition `json:"$defs"`
}

func TestSchemaNamesEveryFieldAndStatus(t *testing.T) {
	var schema definition
	text, err := schemas.Files.ReadFile("lock.schema.json")
	if err == nil {
		err = json.Unmarshal(text, &schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	var walk func(reflect.Type, definition)
	walk = func(typ reflect.Type, def definition) {
		for typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Slice {
			typ = typ.Elem()
		}
		if typ.Kind() != reflect.Struct {
			return
		}
		if def.Items != nil {
			def = *def.Items
		}
		if def.Properties == nil {
			def = schema.Defs[strings.TrimPrefix(def.Ref, "#/$defs/")]
		}
		for field := range typ.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property, named := def.Properties[name]; named {
				walk(field.Type, property)
			} else if field.Anonymous {
				walk(field.Type, definition{Ref: def.Ref})
			} else if field.IsExported() {
				t.Errorf("the schema lacks %s of %s", name, typ)
			}
		}
	}
	walk(reflect.TypeFor[Header](), schema.Defs["header"])
	walk(reflect.TypeFor[Entry](), schema.Defs["clip"])
	if got := schema.Defs["clip"].Properties["status"].Enum; !slices.Equal(got, Statuses) {
		t.Errorf("the schema's statuses are %v, want %v", got, Statuses)
	}
}
