package recipe

import (
	"reflect"
	"testing"

	"github.com/benchcut/benchcut/release"
)

func TestAShortcutGivesWhatJqDoes(t *testing.T) {
	inputs := []any{map[string]any{"a": "x", "b": []any{"y"}, "l": "['z', 1]"}, []any{"x", "y"}, nil, "text"}
	taken := 0
	for _, text := range []string{
		".a", ".c", ".[1]", ".[2]", "{a}", "{k: .a, b}", "{k: .[0]}", "{k: {a}}", "{k: .a, k: .b}",
		".a.b", "{a} + {b}", "{k: .a}|{k: .b}", "{k: (.a, .b)}", "{k: .b[]}", "{}",
		".a | frompython", ".b | frompython", ".l | frompython", ".a.b | frompython",
	} {
		p := newProgram("p", text, release.Position{}, nil)
		code, err := p.code()
		if err != nil {
			t.Fatal(err)
		}
		for _, input := range inputs {
			if p.shortcut == nil {
				continue
			}
			if got, done := p.shortcut(input); done {
				taken++
				if want, _ := code.Run(input).Next(); !reflect.DeepEqual(got, want) {
					t.Errorf("%s on %v gives %v, and in jq %v", text, input, got, want)
				}
			}
		}
	}
	if taken != 10 {
		t.Errorf("shortcuts were taken %d times, want 10", taken)
	}
}
