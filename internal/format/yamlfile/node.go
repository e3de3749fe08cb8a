package yamlfile

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/benchcut/benchcut/internal/format/records"
)

// A Kind is the type of a Node.
type Kind int

// The kinds of Node.
const (
	Null Kind = iota
	Scalar
	Sequence
	Mapping
)

// A Node is a value of a file. An alias is its anchor's Node, so a tree must not be modified.
type Node struct {
	Kind    Kind
	Line    int
	Text    string // of a scalar, as it is written, so that a model named 4.10 keeps its name
	Value   any    // of a scalar, as YAML types it: a string, a bool or a number
	Items   []*Node
	Members []Member // in the file's order, with those that << merges in its place

	file string
}

// A Member is a key of a mapping, and its value.
type Member struct {
	Key     string // as it is written
	Line    int    // of the key
	Value   *Node
	KeyNode *Node
}

// Member is nil if the node has no such key.
func (n *Node) Member(key string) *Member {
	if i := slices.IndexFunc(n.Members, func(m Member) bool { return m.Key == key }); i >= 0 {
		return &n.Members[i]
	}
	return nil
}

// List gives a sequence's items, and any other value as a list of one.
func (n *Node) List() []*Node {
	if n.Kind == Sequence {
		return n.Items
	}
	return []*Node{n}
}

// MarshalJSON gives the value with YAML's types, and with each mapping's keys sorted.
func (n *Node) MarshalJSON() ([]byte, error) {
	switch n.Kind {
	case Sequence:
		return json.Marshal(append([]*Node{}, n.Items...))
	case Mapping:
		members := map[string]*Node{}
		for _, m := range n.Members {
			members[m.Key] = m.Value
		}
		return json.Marshal(members)
	}
	return json.Marshal(n.Value)
}

// A reader turns the parser's tree into Nodes.
type reader struct {
	Format
	file    string
	anchors map[string]*anchor
	values  int // so far, with aliases expanded
}

type anchor struct {
	node   *Node // nil while it is being read
	values int
}

func (r *reader) at(line int) *Node { return &Node{file: r.file, Line: line} }

// below is the dotted path of a key, such as clip.start.
func below(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

func (r *reader) convert(from ast.Node, path string, depth int) (*Node, error) {
	if from == nil {
		return r.at(0), nil
	}
	n := r.at(from.GetToken().Position.Line)
	if r.values++; r.values > r.MaxBytes || depth > maxDepth {
		return nil, r.tooLarge(n.Line)
	}
	switch from := from.(type) {
	case *ast.AnchorNode, *ast.AliasNode:
		if r.NoAnchors {
			return nil, n.errorf(records.RuleSyntax, path,
				"%s has no anchors or aliases; put quotes around a value that starts with & or *", r.Name)
		}
		if alias, ok := from.(*ast.AliasNode); ok {
			return r.expand(alias.Value.GetToken().Value, n)
		}
		return r.define(from.(*ast.AnchorNode), path, depth)
	case *ast.TagNode:
		if r.NoTags {
			return nil, n.errorf(records.RuleSyntax, path,
				"%s has no YAML tags; put quotes around a value that starts with !", r.Name)
		}
		return r.convertTagged(from, path, depth)
	case *ast.MappingKeyNode:
		return r.convert(from.Value, path, depth+1)
	case *ast.MappingNode:
		return n, r.addMembers(n, from.Values, path, depth)
	case *ast.MappingValueNode:
		return n, r.addMembers(n, []*ast.MappingValueNode{from}, path, depth)
	case *ast.SequenceNode:
		n.Kind = Sequence
		for _, value := range from.Values {
			item, err := r.convert(value, path, depth+1)
			if err != nil {
				return nil, err
			}
			n.Items = append(n.Items, item)
		}
	case *ast.LiteralNode:
		n.setScalar(from.Value.Value, from.Value.Value)
	case ast.ScalarNode:
		n.setScalar(from.GetToken().Value, valueOf(from))
	}
	return n, nil
}

var (
	withExponent = regexp.MustCompile(`^-?(0|[1-9]\d*)[eE][-+]?\d+$`)
	zeroPadded   = regexp.MustCompile(`^[-+]?0\d+$`)
)

// valueOf reads numbers as YAML 1.2 does. The parser takes 1e-5 for text, and 010 for octal.
func valueOf(scalar ast.ScalarNode) any {
	switch t := scalar.GetToken(); {
	case t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType:
	case withExponent.MatchString(t.Value):
		return json.Number(t.Value)
	case zeroPadded.MatchString(t.Value):
		if n, err := strconv.ParseInt(t.Value, 10, 64); err == nil {
			return n
		}
	}
	return scalar.GetValue()
}

func (n *Node) setScalar(text string, value any) {
	n.Kind, n.Text, n.Value = Scalar, text, value
	if value == nil {
		n.Kind = Null
	}
}

func (r *reader) define(from *ast.AnchorNode, path string, depth int) (*Node, error) {
	defined, before := &anchor{}, r.values
	r.anchors[from.Name.GetToken().Value] = defined
	n, err := r.convert(from.Value, path, depth+1)
	defined.node, defined.values = n, r.values-before
	return n, err
}

func (r *reader) expand(name string, alias *Node) (*Node, error) {
	target := r.anchors[name]
	if target == nil {
		return nil, alias.errorf(records.RuleSyntax, "",
			"this alias has no anchor before it; put quotes around a value that starts with *")
	}
	// An alias inside its own anchor would nest without end.
	if r.values += target.values; r.values > r.MaxBytes || target.node == nil {
		return nil, r.tooLarge(alias.Line)
	}
	return target.node, nil
}

// convertTagged gives a scalar the type that its tag names. Other values ignore their tags.
func (r *reader) convertTagged(from *ast.TagNode, path string, depth int) (*Node, error) {
	untagged, err := r.convert(from.Value, path, depth+1)
	if err != nil || untagged.Kind == Sequence || untagged.Kind == Mapping {
		return untagged, err
	}
	n := r.at(untagged.Line)
	var value any
	if yaml.NodeToValue(from, &value) != nil {
		return nil, n.errorf(records.RuleSyntax, path, "the value does not fit its YAML tag")
	}
	if untagged.Kind == Scalar {
		n.Text = untagged.Text
	}
	n.setScalar(n.Text, value)
	return n, nil
}

// addMembers makes n a mapping. The parser has refused duplicate keys. A mapping's own keys win over
// merged ones, and an earlier merge over a later one.
func (r *reader) addMembers(n *Node, pairs []*ast.MappingValueNode, path string, depth int) error {
	n.Kind = Mapping
	merged := map[string]bool{} // for each key so far, whether << brought it
	for _, pair := range pairs {
		key, err := r.convert(pair.Key, path, depth+1)
		if err != nil {
			return err
		}
		value, err := r.convert(pair.Value, below(path, key.Text), depth+1)
		if err != nil {
			return err
		}
		if !pair.Key.IsMergeKey() || r.NoAnchors {
			if merged[key.Text] {
				n.Members = slices.DeleteFunc(n.Members, func(m Member) bool { return m.Key == key.Text })
			}
			n.Members = append(n.Members, Member{Key: key.Text, Line: key.Line, Value: value, KeyNode: key})
			merged[key.Text] = false
			continue
		}
		for _, source := range value.List() {
			if source.Kind != Mapping {
				return key.errorf(records.RuleSyntax, path, "<< takes a mapping, or a list of mappings")
			}
			for _, m := range source.Members {
				if _, taken := merged[m.Key]; !taken {
					n.Members, merged[m.Key] = append(n.Members, m), true
				}
			}
		}
	}
	return nil
}
