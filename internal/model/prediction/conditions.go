package prediction

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/config"
)

// Conditions are the request options that choose what a model is shown, as a run stores them. The
// others are the Run's own, and are empty here. System and Prompt are digests.
type Conditions struct {
	config.RequestOptions
	Redact string `json:"redact,omitempty"` // a digest of the list of terms
}

// variationFields gives each field that varies the usual request, with its name: its JSON key, with
// hyphens. They are found by reflection so that no new option can be left out of a run's identity.
func (c *Conditions) variationFields() iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		options := reflect.ValueOf(&c.RequestOptions).Elem()
		for i, name := range optionNames {
			field := options.Field(i)
			if name == string(config.Redact) {
				field = reflect.ValueOf(&c.Redact).Elem()
			}
			if i >= firstVariation && !yield(name, field) {
				return
			}
		}
	}
}

var optionNames = func() (names []string) {
	for field := range reflect.TypeFor[config.RequestOptions]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, strings.ReplaceAll(key, "_", "-"))
	}
	return names
}()

var firstVariation = slices.Index(optionNames, string(config.NoVideo))

// Variations names the ways in which requests differ from the setting's usual ones, such as "no-video"
// and "frames-16".
func (c Conditions) Variations() []string {
	var names []string
	for name, field := range c.variationFields() {
		switch {
		case field.IsZero():
		case field.Kind() == reflect.Bool:
			names = append(names, name)
		default:
			names = append(names, fmt.Sprintf("%s-%v", name, reflect.Indirect(field)))
		}
	}
	return names
}

// SetVariations undoes Variations. It reports whether the names are just what Variations then gives.
func (c *Conditions) SetVariations(names []string) bool {
	for name, field := range c.variationFields() {
		for _, given := range names {
			value, hasValue := strings.CutPrefix(given, name+"-")
			switch {
			case field.Kind() == reflect.Bool && given == name:
				field.SetBool(true)
			case field.Kind() != reflect.Bool && hasValue:
				scan(value, field)
			}
		}
	}
	return slices.Equal(c.Variations(), names)
}

// scan leaves the field as it is if text is not of its type, as "frames" is no seed of "shuffle-".
func scan(text string, field reflect.Value) {
	if field.Kind() != reflect.Pointer {
		_, _ = fmt.Sscan(text, field.Addr().Interface())
		return
	}
	value := reflect.New(field.Type().Elem())
	if _, err := fmt.Sscan(text, value.Interface()); err == nil {
		field.Set(value)
	}
}

// SameInputs reports whether two runs show a clip in the same way, whatever they leave out or reorder.
func (c Conditions) SameInputs(other Conditions) bool {
	c.NoVideo, c.NoTranscript, c.Redact = other.NoVideo, other.NoTranscript, other.Redact
	c.Shuffle, c.Circular = other.Shuffle, other.Circular
	return slices.Equal(c.Variations(), other.Variations())
}
