package draft

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/yamlfile"
)

// A stageSpec is what a method's code gives to one stage.
type stageSpec struct {
	name   string
	unit   string // what it keeps or drops
	byCode bool   // it asks no model, and so has no prompt
	role   role
	// do is nil for a stage whose calls an earlier one makes, in rounds with its own.
	do func(*work) error
	// needs are the placeholders that a prompt must have, and offers those that it may have besides.
	needs, offers []string
	// values has an example for each placeholder that a schema may have.
	values schemaValues
	// tasks has, for each wording that the stage chooses among, its placeholders.
	tasks map[label.QuestionType][]string
}

// A role says which of a run's models a stage asks.
type role int

const (
	drafter role = iota
	reviewer
	filterer
)

// A stage is a stageSpec with a pipeline's wording.
type stage struct {
	stageSpec
	stageFile
	// version is a digest of its own wording, and lineage of that and every earlier stage's.
	version, lineage string
}

// The placeholders that every prompt or several have.
const (
	schemaPlaceholder = "schema"
	framesPlaceholder = "frames"
	storyPlaceholder  = "story"
)

func newStage(spec stageSpec, file stageFile, earlier string) (*stage, error) {
	if file.Prompt == "" || file.Schema == nil || len(file.Schema.Members) == 0 {
		return nil, errors.New("it needs a prompt and a schema")
	}
	offers := append(slices.Clone(spec.offers), schemaPlaceholder)
	if err := checkPlaceholders(file.Prompt, spec.needs, offers); err != nil {
		return nil, fmt.Errorf("the prompt %w", err)
	}
	kinds := slices.Sorted(maps.Keys(spec.tasks))
	if !slices.Equal(kinds, slices.Sorted(maps.Keys(file.Tasks))) {
		return nil, fmt.Errorf("it has the tasks %v, expected %v", slices.Sorted(maps.Keys(file.Tasks)), kinds)
	}
	wording := []string{file.Prompt}
	for _, kind := range kinds {
		if err := checkPlaceholders(file.Tasks[kind], spec.tasks[kind], nil); err != nil {
			return nil, fmt.Errorf("the task %s %w", kind, err)
		}
		wording = append(wording, file.Tasks[kind])
	}
	example, err := spec.values.fill(file.Schema)
	if err != nil {
		return nil, err
	}
	if _, err := compile(example); err != nil {
		return nil, err
	}
	version := digest(append(wording, string(example))...)
	return &stage{spec, file, version[:12], digest(earlier, version)}, nil
}

func digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

var placeholder = regexp.MustCompile(`\{([a-z_]+)\}`)

func checkPlaceholders(text string, needs, offers []string) error {
	known := slices.Concat(needs, offers)
	for _, found := range placeholder.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(known, found[1]) {
			return fmt.Errorf("has %s, expected one of {%s}", found[0], strings.Join(known, "}, {"))
		}
	}
	for _, name := range needs {
		if !strings.Contains(text, "{"+name+"}") {
			return fmt.Errorf("has no {%s}, without which a model cannot tell what is asked", name)
		}
	}
	return nil
}

// texts are what a prompt's placeholders stand for.
type texts map[string]string

// fill works in one pass, so that no transcript or reply can act as a placeholder.
func (t texts) fill(template string) string {
	return placeholder.ReplaceAllStringFunc(template, func(found string) string { return t[strings.Trim(found, "{}")] })
}

// schemaValues are what a schema's placeholders stand for: numbers and lists.
type schemaValues map[string]any

// maxSchemaSize bounds what YAML's aliases and the placeholders can make of a small file.
const maxSchemaSize = 1 << 20

// fill gives a schema as JSON. A placeholder as a value becomes what it stands for, and as a key it
// gives a member for each name in its list.
func (v schemaValues) fill(schema *yamlfile.Node) ([]byte, error) {
	var out bytes.Buffer
	err := v.write(&out, schema)
	return out.Bytes(), err
}

func (v schemaValues) write(out *bytes.Buffer, node *yamlfile.Node) error {
	if out.Len() > maxSchemaSize {
		return fmt.Errorf("the schema is larger than the limit of %d MiB", maxSchemaSize>>20)
	}
	switch node.Kind {
	case yamlfile.Mapping:
		return v.writeObject(out, node.Members)
	case yamlfile.Sequence:
		out.WriteByte('[')
		for i, element := range node.Items {
			if i > 0 {
				out.WriteByte(',')
			}
			if err := v.write(out, element); err != nil {
				return err
			}
		}
		return out.WriteByte(']')
	}
	value, err := v.lookUp(node.Value)
	if err != nil {
		return err
	}
	return writeJSON(out, value)
}

func (v schemaValues) writeObject(out *bytes.Buffer, members []yamlfile.Member) error {
	out.WriteByte('{')
	separator := ""
	for _, member := range members {
		key, err := v.lookUp(cmp.Or[any](member.KeyNode.Value, "null"))
		if err != nil {
			return err
		}
		names, isList := key.([]string)
		if !isList {
			names = []string{fmt.Sprint(key)}
		}
		for _, name := range names {
			out.WriteString(separator)
			separator = ","
			if err := errors.Join(writeJSON(out, name), out.WriteByte(':'), v.write(out, member.Value)); err != nil {
				return err
			}
		}
	}
	return out.WriteByte('}')
}

// lookUp gives what a placeholder stands for, and any other scalar as it is.
func (v schemaValues) lookUp(scalar any) (any, error) {
	text, _ := scalar.(string)
	if text == "" || placeholder.FindString(text) != text {
		return scalar, nil
	}
	if value, known := v[strings.Trim(text, "{}")]; known {
		return value, nil
	}
	return nil, fmt.Errorf("the schema has %s, and its placeholders here are %v", text, slices.Sorted(maps.Keys(v)))
}

// writeJSON leaves "&" as it is, since a model reads the schema too.
func writeJSON(out *bytes.Buffer, value any) error {
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(value); err != nil {
		return err
	}
	out.Truncate(out.Len() - len("\n"))
	return nil
}

func compile(schema []byte) (*records.Schema, error) {
	const name = "schema"
	return records.Embedded(fstest.MapFS{name: {Data: schema}}, name).Schema()
}
