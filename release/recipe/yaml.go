package recipe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// The limits of a recipe's text. docs/recipes.md states them.
const (
	maxRecipe   = 64 << 10 // bytes
	maxBrackets = 2000     // the parser's time and memory grow with the square of their depth
)

// converted is a recipe as JSON that has each key on the line where the YAML has it, so that the
// schema's findings point into the YAML.
type converted struct {
	file  string
	json  bytes.Buffer
	line  int
	lines map[string]int // by dotted key, such as clip.start
}

func (c *converted) record() records.Record {
	return records.Record{Pos: release.Position{File: c.file, Line: 1}, Data: c.json.Bytes()}
}

func convertYAML(fileName, text string) (*converted, error) {
	pos := release.Position{File: fileName}
	if len(text) > maxRecipe || strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return nil, failure(pos, records.RuleLimit, "",
			"a recipe has at most %d KiB and %d opening brackets; is this the recipe's file?",
			maxRecipe>>10, maxBrackets)
	}
	parsed, err := parser.ParseBytes([]byte(text), 0)
	if err != nil {
		message := err.Error()
		if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
			pos.Line, message = located.GetToken().Position.Line, located.GetMessage()
		}
		return nil, failure(pos, records.RuleSyntax, "",
			`not valid YAML: %s; put single quotes around a program that has ": " in it, or starts with [, { or "`,
			message)
	}
	if len(parsed.Docs) != 1 || parsed.Docs[0].Body == nil {
		return nil, failure(pos, records.RuleSyntax, "", "expected one YAML document, with name, files and clip")
	}
	c := &converted{file: fileName, line: 1, lines: map[string]int{}}
	return c, c.write(parsed.Docs[0].Body, "")
}

func (c *converted) write(node ast.Node, path string) error {
	switch n := node.(type) {
	case *ast.MappingNode:
		return c.writeMapping(n.Values, path)
	case *ast.MappingValueNode:
		return c.writeMapping([]*ast.MappingValueNode{n}, path)
	case *ast.SequenceNode:
		c.json.WriteByte('[')
		for i, element := range n.Values {
			if i > 0 {
				c.json.WriteByte(',')
			}
			if err := c.write(element, path); err != nil {
				return err
			}
		}
		c.json.WriteByte(']')
	case *ast.LiteralNode:
		c.writeString(n.Value.Value)
	case *ast.StringNode:
		c.writeString(n.Value)
	case *ast.BoolNode:
		fmt.Fprint(&c.json, n.Value)
	case *ast.NullNode:
		c.json.WriteString("null")
	case *ast.IntegerNode, *ast.FloatNode, *ast.InfinityNode, *ast.NanNode:
		c.writeString(n.GetToken().Value) // as written: to jq, .inf is a field
	default:
		return failure(release.Position{File: c.file, Line: node.GetToken().Position.Line}, records.RuleSyntax, path,
			"a recipe has no anchors, aliases or tags; put quotes around a value that starts with &, * or !")
	}
	return nil
}

func (c *converted) writeMapping(members []*ast.MappingValueNode, path string) error {
	c.json.WriteByte('{')
	for i, member := range members {
		if i > 0 {
			c.json.WriteByte(',')
		}
		token := member.Key.GetToken()
		for ; c.line < token.Position.Line; c.line++ {
			c.json.WriteByte('\n')
		}
		key := strings.TrimPrefix(path+"."+token.Value, ".")
		c.lines[key] = token.Position.Line
		c.writeString(token.Value)
		c.json.WriteByte(':')
		if err := c.write(member.Value, key); err != nil {
			return err
		}
	}
	c.json.WriteByte('}')
	return nil
}

func (c *converted) writeString(text string) {
	quoted, _ := json.Marshal(text) // a string always marshals
	c.json.Write(quoted)
}
