package study

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/benchcut/benchcut/internal/format/records"
)

// Limits of a study's file, far above any real one.
const (
	maxFileBytes = 64 << 10
	maxNodes     = 20_000 // with aliases spelt out
	maxDepth     = 20
)

type nodeKind int

const (
	null nodeKind = iota
	scalar
	sequence
	mapping
)

// A node is a value of the file, and its line.
type node struct {
	kind    nodeKind
	line    int
	text    string // of a scalar, as it is written, so that a model named 4.10 keeps its name
	quoted  bool   // the scalar is text to YAML, and neither a number nor true or false
	items   []*node
	members []member
}

type member struct {
	key   string
	line  int
	value *node
}

// A lineError is a fault of the file. Line 0 is the file as a whole.
type lineError struct {
	line int
	err  error
}

func (e *lineError) Error() string { return e.err.Error() }

func faultf(line int, format string, args ...any) error {
	return &lineError{line, fmt.Errorf(format, args...)}
}

func tooLarge(line int) error {
	return faultf(line, "a study has at most %d values, nested at most %d deep", maxNodes, maxDepth)
}

func parseFile(path string) (*node, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
		return nil, faultf(0, "a study has at most %d KiB", maxFileBytes>>10)
	}
	text, err := records.Named(path).Text()
	if err != nil {
		return nil, err
	}
	tokens := lexer.Tokenize(text)
	depth := 0 // the parser's time and memory grow with its square
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		}
		if depth > maxDepth || t.Type == token.SequenceEntryType && t.Position.Column > 10*maxDepth {
			return nil, tooLarge(t.Position.Line)
		}
	}
	file, err := parser.Parse(tokens, 0)
	if syntax, ok := err.(yaml.Error); ok { //nolint:errorlint // the parser does not wrap it
		// Its own text quotes the lines around, one of which may hold a key by mistake.
		return nil, faultf(syntax.GetToken().Position.Line, "this is not valid YAML: %s", syntax.GetMessage())
	} else if err != nil {
		return nil, faultf(0, "this is not valid YAML")
	}
	var bodies []ast.Node
	for _, doc := range file.Docs {
		if doc.Body != nil && doc.Body.Type() != ast.DirectiveType {
			bodies = append(bodies, doc.Body)
		}
	}
	if len(bodies) != 1 {
		return nil, faultf(0, "a study is one YAML document, and this file has %d", len(bodies))
	}
	return (&converter{anchors: map[string]ast.Node{}}).convert(bodies[0], 0)
}

type converter struct {
	anchors map[string]ast.Node
	nodes   int
}

func (c *converter) convert(from ast.Node, depth int) (*node, error) {
	if from == nil {
		return &node{}, nil
	}
	n := &node{kind: scalar, line: from.GetToken().Position.Line, text: from.GetToken().Value}
	if c.nodes++; c.nodes > maxNodes || depth > maxDepth {
		return nil, tooLarge(n.line)
	}
	switch from := from.(type) {
	case *ast.AnchorNode:
		c.anchors[from.Name.GetToken().Value] = from.Value
		return c.convert(from.Value, depth+1)
	case *ast.AliasNode:
		name := from.Value.GetToken().Value
		if c.anchors[name] == nil {
			return nil, faultf(n.line, "no anchor &%s comes before this alias", name)
		}
		return c.convert(c.anchors[name], depth+1)
	case *ast.TagNode:
		return nil, faultf(n.line, "a study takes no YAML tags; put the value in quotes")
	case *ast.NullNode:
		n.kind = null
	case *ast.StringNode:
		n.text, n.quoted = from.Value, true
	case *ast.LiteralNode:
		n.text, n.quoted = from.Value.Value, true
	case *ast.SequenceNode:
		n.kind = sequence
		for _, value := range from.Values {
			item, err := c.convert(value, depth+1)
			if err != nil {
				return nil, err
			}
			n.items = append(n.items, item)
		}
	case *ast.MappingNode:
		return c.convertMapping(from.Values, n.line, depth)
	case *ast.MappingValueNode:
		return c.convertMapping([]*ast.MappingValueNode{from}, n.line, depth)
	}
	return n, nil
}

func (c *converter) convertMapping(pairs []*ast.MappingValueNode, line, depth int) (*node, error) {
	n := &node{kind: mapping, line: line}
	var inherited []member
	for _, pair := range pairs {
		value, err := c.convert(pair.Value, depth+1)
		if err != nil {
			return nil, err
		}
		key := pair.Key.GetToken()
		switch {
		case !pair.Key.IsMergeKey():
			n.members = append(n.members, member{key.Value, key.Position.Line, value})
		case value.kind != mapping:
			return nil, faultf(key.Position.Line, "<< takes one mapping")
		default:
			inherited = append(inherited, value.members...)
		}
	}
	for _, m := range inherited {
		if n.member(m.key) == nil {
			n.members = append(n.members, m)
		}
	}
	return n, nil
}

func (n *node) member(key string) *member {
	for i, m := range n.members {
		if m.key == key {
			return &n.members[i]
		}
	}
	return nil
}

// list gives a sequence's items, and any other value as a list of one.
func (n *node) list() []*node {
	if n.kind == sequence {
		return n.items
	}
	return []*node{n}
}

// MarshalJSON gives the value as a member of a request's body.
func (n *node) MarshalJSON() ([]byte, error) {
	switch {
	case n.kind == null:
		return []byte("null"), nil
	case n.kind == sequence:
		return json.Marshal(append([]*node{}, n.items...))
	case n.kind == mapping:
		members := map[string]*node{}
		for _, m := range n.members {
			members[m.key] = m.value
		}
		return json.Marshal(members)
	case !n.quoted:
		var value any
		if err := yaml.Unmarshal([]byte(n.text), &value); err != nil {
			return nil, err
		}
		return json.Marshal(value)
	}
	return json.Marshal(n.text)
}
