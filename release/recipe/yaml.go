package recipe

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/yamlfile"
	"github.com/benchcut/benchcut/release"
)

// recipeFormat has the limits of a recipe's text. docs/reference/recipes.md states them.
var recipeFormat = yamlfile.Format{
	Name: "a recipe", MaxBytes: 64 << 10, NoAnchors: true, NoTags: true,
	SyntaxHint: `put single quotes around a program that has ": " in it, or starts with [, { or "`,
}

// converted is a recipe as JSON that has each key on the line where the YAML has it, so that the
// schema's findings point into the YAML.
type converted struct {
	file   string
	json   bytes.Buffer
	line   int
	lines  map[string]int // by dotted key, such as clip.start
	places map[string]int // the keys' order, which those on one line have too
}

func (c *converted) record() records.Record {
	return records.Record{Pos: release.Position{File: c.file, Line: 1}, Data: c.json.Bytes()}
}

func convertYAML(fileName, text string) (*converted, error) {
	root, err := recipeFormat.Parse(fileName, text)
	if err != nil {
		return nil, err
	}
	c := &converted{file: fileName, line: 1, lines: map[string]int{}, places: map[string]int{}}
	c.write(root, "")
	return c, nil
}

func (c *converted) write(node *yamlfile.Node, path string) {
	_, isBool := node.Value.(bool)
	switch {
	case node.Kind == yamlfile.Mapping:
		c.writeMapping(node.Members, path)
	case node.Kind == yamlfile.Sequence:
		c.json.WriteByte('[')
		for i, item := range node.Items {
			if i > 0 {
				c.json.WriteByte(',')
			}
			c.write(item, path)
		}
		c.json.WriteByte(']')
	case node.Kind == yamlfile.Null || isBool:
		c.writeScalar(node.Value)
	default:
		c.writeScalar(node.Text) // a number too stays as written: to jq, .inf is a field
	}
}

func (c *converted) writeMapping(members []yamlfile.Member, path string) {
	c.json.WriteByte('{')
	for i, member := range members {
		if i > 0 {
			c.json.WriteByte(',')
		}
		for ; c.line < member.Line; c.line++ {
			c.json.WriteByte('\n')
		}
		key := strings.TrimPrefix(path+"."+member.Key, ".")
		c.lines[key], c.places[key] = member.Line, len(c.places)
		c.writeScalar(member.Key)
		c.json.WriteByte(':')
		c.write(member.Value, key)
	}
	c.json.WriteByte('}')
}

func (c *converted) writeScalar(value any) {
	encoded, _ := json.Marshal(value) // a string, a bool or nil always marshals
	c.json.Write(encoded)
}
