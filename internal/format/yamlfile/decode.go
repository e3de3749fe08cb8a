package yamlfile

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
)

// Decode fills what target points to. It refuses a key that no field's `yaml` tag names, and a
// value of the wrong type. A null leaves its field as it was, a string gets a scalar as it is
// written, and a *Node gets the value undecoded.
func (n *Node) Decode(target any) error { return n.decode(reflect.ValueOf(target).Elem(), "") }

func (n *Node) decode(to reflect.Value, path string) error {
	expected := func(what string) error { return n.errorf(records.RuleBadValue, path, "expected %s", what) }
	if n.Kind == Null {
		return nil
	}
	switch to.Kind() {
	case reflect.Pointer:
		if node, ok := to.Addr().Interface().(**Node); ok {
			*node = n
			return nil
		}
		to.Set(reflect.New(to.Type().Elem()))
		return n.decode(to.Elem(), path)
	case reflect.Struct, reflect.Map:
		if n.Kind != Mapping {
			return expected("keys and values")
		}
		if to.Kind() == reflect.Map {
			return n.decodeMap(to, path)
		}
		return n.decodeStruct(to, path)
	case reflect.Slice:
		if n.Kind != Sequence {
			return expected("a list")
		}
		to.Set(reflect.MakeSlice(to.Type(), len(n.Items), len(n.Items)))
		for i, item := range n.Items {
			if err := item.decode(to.Index(i), path); err != nil {
				return err
			}
		}
	case reflect.String:
		if n.Kind != Scalar {
			return expected("text; put it in quotes if it has a colon or brackets")
		}
		if custom, ok := to.Addr().Interface().(encoding.TextUnmarshaler); ok {
			return custom.UnmarshalText([]byte(n.Text))
		}
		to.SetString(n.Text)
	case reflect.Bool:
		value, ok := n.Value.(bool)
		if !ok {
			return expected("true or false")
		}
		to.SetBool(value)
	case reflect.Int, reflect.Float64:
		// A number may be in quotes.
		value, err := strconv.ParseFloat(fmt.Sprint(n.Value), 64)
		if err != nil || to.CanInt() && !(math.Abs(value) < math.MaxInt) {
			return expected("a number")
		}
		to.Set(reflect.ValueOf(value).Convert(to.Type()))
	default:
		panic("yamlfile cannot decode into " + to.Type().String())
	}
	return nil
}

func (n *Node) decodeMap(to reflect.Value, path string) error {
	to.Set(reflect.MakeMap(to.Type()))
	for _, m := range n.Members {
		value := reflect.New(to.Type().Elem()).Elem()
		if err := m.Value.decode(value, below(path, m.Key)); err != nil {
			return err
		}
		to.SetMapIndex(reflect.ValueOf(m.Key).Convert(to.Type().Key()), value)
	}
	return nil
}

func (n *Node) decodeStruct(to reflect.Value, path string) error {
	var keys []string
	for field := range to.Type().Fields() {
		keys = append(keys, field.Tag.Get("yaml"))
	}
	for _, m := range n.Members {
		i := slices.Index(keys, m.Key)
		if i < 0 {
			return m.KeyNode.errorf(records.RuleSchema, path, "unknown key %s; the keys are %s",
				records.Quote(m.Key), strings.Join(keys, ", "))
		}
		if err := m.Value.decode(to.Field(i), below(path, m.Key)); err != nil {
			return err
		}
	}
	return nil
}
