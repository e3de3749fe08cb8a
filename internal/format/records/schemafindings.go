package records

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/benchcut/benchcut/release"
)

// A violation is one keyword that one value fails.
type violation struct {
	steps   []string // to the field that it is about
	message string
}

// findings flattens the library's tree of failures into one finding a field and keyword.
func (r Record) findings(failure *jsonschema.ValidationError, value any) []release.Finding {
	found := violations(failure, value)
	lines := r.lines(found)
	findings := make([]release.Finding, len(found))
	for i, v := range found {
		pos := r.Pos
		for steps := v.steps; len(steps) > 0; steps = steps[:len(steps)-1] { // a missing field has its object's line
			if line := lines[pointer(steps)]; line > 0 {
				pos.Line = line
				break
			}
		}
		findings[i] = pos.Errorf(RuleSchema, fieldPath(slices.Values(v.steps)), "%s", v.message)
	}
	slices.SortFunc(findings, func(a, b release.Finding) int {
		return cmp.Or(a.Line-b.Line, cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(findings)
}

func violations(failure *jsonschema.ValidationError, root any) (found []violation) {
	each := func(names []string, message string) []violation {
		for _, name := range names {
			found = append(found, violation{append(slices.Clone(failure.InstanceLocation), name), message})
		}
		return found
	}
	switch k := failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range failure.Causes {
			found = append(found, violations(cause, root)...)
		}
		return found
	case *kind.Required:
		return each(k.Missing, "missing, and the schema requires it")
	case *kind.AdditionalProperties:
		return each(k.Properties, "the schema allows no such field; check its spelling")
	}
	return []violation{{failure.InstanceLocation, describe(failure, root)}}
}

var english = message.NewPrinter(language.English)

func describe(failure *jsonschema.ValidationError, root any) string {
	found := func() string { return show(valueAt(root, failure.InstanceLocation)) }
	bound := func(words string, limit *big.Rat) string {
		number, _ := limit.Float64()
		return fmt.Sprintf("found %s, expected %s %v", found(), words, number)
	}
	switch k := failure.ErrorKind.(type) {
	case *kind.Type:
		return fmt.Sprintf("found %s, expected type %s", found(), strings.Join(k.Want, " or "))
	case *kind.Enum:
		return fmt.Sprintf("found %s, expected one of %s", found(), show(k.Want))
	case *kind.Const:
		return fmt.Sprintf("found %s, expected %s", found(), show(k.Want))
	case *kind.Pattern:
		return fmt.Sprintf("found %s, expected a match of %s", found(), Quote(k.Want))
	case *kind.Minimum:
		return bound("at least", k.Want)
	case *kind.Maximum:
		return bound("at most", k.Want)
	case *kind.ExclusiveMinimum:
		return bound("more than", k.Want)
	case *kind.ExclusiveMaximum:
		return bound("less than", k.Want)
	case *kind.MinItems:
		return fmt.Sprintf("found %d elements, expected at least %d", k.Got, k.Want)
	case *kind.MaxItems:
		return fmt.Sprintf("found %d elements, expected at most %d", k.Got, k.Want)
	case *kind.AnyOf, *kind.OneOf:
		var reasons []string
		for _, cause := range failure.Causes {
			for _, v := range violations(cause, root) {
				field := fieldPath(slices.Values(v.steps[min(len(v.steps), len(failure.InstanceLocation)):]))
				reasons = append(reasons, strings.TrimPrefix(field+": "+v.message, ": "))
			}
		}
		if len(reasons) > 0 {
			slices.Sort(reasons)
			return fmt.Sprintf("fits none of the schema's alternatives (%.400s)",
				strings.Join(slices.Compact(reasons), "; "))
		}
	}
	return fmt.Sprintf("found %s: %.400s", found(),
		strings.ReplaceAll(failure.ErrorKind.LocalizedString(english), schemaFolder, ""))
}

func valueAt(value any, steps []string) any {
	for _, step := range steps {
		switch container := value.(type) {
		case map[string]any:
			value = container[step]
		case []any:
			if i, err := strconv.Atoi(step); err == nil && i < len(container) {
				value = container[i]
			}
		}
	}
	return value
}

func show(value any) string {
	var text strings.Builder
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value) // it was JSON before
	return Shorten(strings.TrimSpace(text.String()), 120)
}

func pointer(steps []string) (p jsontext.Pointer) {
	for _, step := range steps {
		p = p.AppendToken(step)
	}
	return p
}

// lines finds where the fields in question, and what holds them, stand in a record of several lines.
func (r Record) lines(found []violation) map[jsontext.Pointer]int {
	if !bytes.Contains(r.Data, []byte("\n")) {
		return nil
	}
	lines := map[jsontext.Pointer]int{}
	for _, v := range found {
		for n := range len(v.steps) {
			lines[pointer(v.steps[:n+1])] = 0
		}
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(r.Data))
	line, counted := r.Pos.Line, int64(0)
	for {
		if _, err := dec.ReadToken(); err != nil {
			return lines
		}
		line += bytes.Count(r.Data[counted:dec.InputOffset()], []byte("\n"))
		counted = dec.InputOffset()
		if known, wanted := lines[dec.StackPointer()]; wanted && known == 0 {
			lines[dec.StackPointer()] = line
		}
	}
}
