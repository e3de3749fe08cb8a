package yamlfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/benchcut/benchcut/internal/format/records"
)

var (
	sample  = Format{Name: "a sample", MaxBytes: 64 << 10}
	plain   = Format{Name: "a sample", MaxBytes: 64 << 10, NoAnchors: true, NoTags: true, SyntaxHint: "use quotes"}
	lenient = Format{Name: "a sample", MaxBytes: 64 << 10, FirstDocument: true}
)

func parse(t *testing.T, f Format, text string) *Node {
	t.Helper()
	n, err := f.Parse("a.yaml", text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return n
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		"b: [1, 4.10, true, ~, '7', 0x10]\na: {}\nc: []": `{"a":{},"b":[1,4.1,true,null,"7",16],"c":[]}`,
		"a: |\n  one\n  two\nb: >-\n  one\n  two\n":      `{"a":"one\ntwo\n","b":"one two"}`,
		"%YAML 1.2\n---\na: 1\n...\n":                    `{"a":1}`,
		"[1e-5, -2E3, '1e3', 1.5e3, 010, 09, '010', 1e]": `[1e-5,-2E3,"1e3",1500,10,9,"010","1e"]`,
		"---\na: 1\n---\n":                               `{"a":1}`,
		"? a\n: 1\n":                                     `{"a":1}`,
		"[!!str 12, !!int '12', !!map {a: 1}, !mine b]":  `["12",12,{"a":1},"b"]`,
		"[&a 1, &b [*a], &a 2, *b, *a]":                  `[1,[1],2,[1],2]`,
		"- &a {x: 1}\n- &b {x: 2, y: 2}\n- <<: [*a, *b]": `[{"x":1},{"x":2,"y":2},{"x":1,"y":2}]`,
	} {
		if got, err := json.Marshal(parse(t, sample, text)); err != nil || string(got) != want {
			t.Errorf("%q gives %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestMembersKeepTheirOrderLinesAndSpelling(t *testing.T) {
	root := parse(t, sample, "base: &base\n  y: 4.10\n  x: 1\nown:\n  z: '007'\n  <<: *base\n\n  x: True\n")
	var got []string
	for _, m := range root.Member("own").Value.Members {
		got = append(got, fmt.Sprintf("%d %s=%s %T", m.Line, m.Key, m.Value.Text, m.Value.Value))
	}
	want := []string{"5 z=007 string", "2 y=4.10 float64", "8 x=True bool"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if root.Member("other") != nil || len(root.List()) != 1 || len(parse(t, sample, "[1, 2]").List()) != 2 {
		t.Error("Member or List is wrong")
	}
}

func TestFirstDocument(t *testing.T) {
	if got := parse(t, lenient, "a: 1\n---\nb: 2\n"); got.Member("a") == nil || got.Member("b") != nil {
		t.Errorf("got %+v, want the first document", got)
	}
	if got := parse(t, lenient, "# nothing\n"); got.Kind != Null {
		t.Errorf("an empty file gives %+v", got)
	}
}

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	const tooLarge = "a sample has at most 65536 values, nested at most 100 deep"
	for _, c := range []struct {
		format           Format
		text, rule, want string
	}{
		{sample, strings.Repeat("#", 64<<10+1), records.RuleLimit, "a.yaml: a sample has at most 64 KiB"},
		{sample, "a: 1\nb: " + strings.Repeat("[", 50_000), records.RuleLimit, "a.yaml:2: " + tooLarge},
		{sample, strings.Repeat("- ", 30_000), records.RuleLimit, tooLarge},
		{sample, strings.Repeat("- ", 101) + "a", records.RuleLimit, tooLarge},
		{sample, strings.Repeat("? ", 30_000), records.RuleLimit, tooLarge},
		{sample, bomb, records.RuleLimit, tooLarge},
		{sample, "a: &a [*a]", records.RuleLimit, tooLarge},
		{sample, "", records.RuleSyntax, "expected one YAML document, and this file has 0"},
		{sample, "a: 1\n---\nb: 2\n", records.RuleSyntax, "this file has 2"},
		{sample, "a:\n  b: 1\n  b: 2\n", records.RuleSyntax, `a.yaml:3: not valid YAML: mapping key "b" already`},
		{sample, "a: {b: 1, 'b': 2}\n", records.RuleSyntax, `mapping key "b" already`},
		{sample, "a: 1\nb: {<<: 1}", records.RuleSyntax, "a.yaml:2: b: << takes a mapping"},
		{sample, "a: 1\nkey: *sk-secret", records.RuleSyntax, "a.yaml:2: this alias has no anchor"},
		{sample, "a: [{key: sk-secret\n", records.RuleSyntax, "a.yaml:1: not valid YAML"},
		{sample, "key: >sk-secret\n", records.RuleSyntax, "a.yaml:1: not valid YAML"},
		{sample, "key: !!bool sk-secret\n", records.RuleSyntax, "a.yaml:1: key: the value does not fit"},
		{sample, "a: 1\nb:\u00a02\nc: 3", records.RuleSyntax, "line 2 has a no-break space"},
		{plain, "a:\n  b: &x 1", records.RuleSyntax, "a.yaml:2: a.b: a sample has no anchors"},
		{plain, "a: !!str 1", records.RuleSyntax, "a.yaml:1: a: a sample has no YAML tags"},
		{plain, "a:\n\tb: 1\n", records.RuleSyntax, "; indent with spaces"},
		{plain, "a:\n  b: 1\n\tc: 2\n", records.RuleSyntax, "; indent with spaces"},
		{plain, "a: b: c", records.RuleSyntax, "; use quotes"},
	} {
		_, err := c.format.Parse("a.yaml", c.text)
		got := fmt.Sprint(err)
		if !strings.Contains(got, c.want) || strings.Contains(got, "sk-secret") || records.Finding(err).Rule != c.rule {
			t.Errorf("%.40q: got %v, want %s (%s)", c.text, err, c.want, c.rule)
		}
	}
}

func TestRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.yaml")
	if _, err := sample.Read(records.Named(path)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	read := func(text string) (*Node, error) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return sample.Read(records.Named(path))
	}
	windows, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a: |\r\n  é\r\nb: 1\r\n")
	if n, err := read(windows); err != nil || n.Member("a").Value.Text != "é\n" || n.Member("b").Line != 3 {
		t.Errorf("as Windows saves it, the file gives %+v, %v", n, err)
	}
	if _, err := read(strings.Repeat("\x00", 1<<20)); records.Finding(err).Rule != records.RuleLimit {
		t.Errorf("a huge file gives %v", err)
	}
}

type upper string

func (u *upper) UnmarshalText(text []byte) error {
	*u = upper(strings.ToUpper(string(text)))
	return nil
}

type settings struct {
	Version string               `yaml:"version"`
	Count   int                  `yaml:"count"`
	Share   float64              `yaml:"share"`
	Done    *bool                `yaml:"done"`
	Names   []upper              `yaml:"names"`
	Parts   map[string]*settings `yaml:"parts"`
	Raw     *Node                `yaml:"raw"`
}

func TestDecode(t *testing.T) {
	root := parse(t, sample, "version: 1.10\ncount:\nshare: 1e-1\ndone: false\nnames: [a, b]\n"+
		"parts: {one: {count: '3'}}\nraw: [x]\n")
	got := settings{Count: 2}
	want := settings{
		"1.10", 2, 0.1, new(false), []upper{"A", "B"}, map[string]*settings{"one": {Count: 3}}, root.Member("raw").Value,
	}
	if err := root.Decode(&got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	for text, want := range map[string]string{
		"parts:\n  one:\n    cuont: 1": `a.yaml:3: parts.one: unknown key "cuont"; the keys are version, count, share`,
		"count: 1\nversion: [1]":       "a.yaml:2: version: expected text",
		"count: many":                  "a.yaml:1: count: expected a number",
		"count: .inf":                  "a.yaml:1: count: expected a number",
		"share: {a: 1}":                "a.yaml:1: share: expected a number",
		"done: maybe":                  "a.yaml:1: done: expected true or false",
		"names: a":                     "a.yaml:1: names: expected a list",
		"[a]":                          "a.yaml:1: expected keys and values",
	} {
		if err := parse(t, sample, text).Decode(new(settings)); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: &a {b: [1, !!str c]}\nd: {<<: *a}\n", "? [a]\n: |\n  b\n", "%YAML 1.2\n---\n- ~"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, err := sample.Parse("a.yaml", text)
		if err == nil {
			err = n.Decode(new(settings))
		}
		if _, located := errors.AsType[*records.Error](err); err != nil && !located {
			t.Errorf("%q gives an error without a position: %v", text, err)
		}
	})
}
