package pyliteral

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func TestNestedLiterals(t *testing.T) {
	for text, want := range map[string]string{
		`[['0:01', "it's"], (1, -2.5e3,), []]`: `[["0:01","it's"],[1,-2.5e3],[]]`,
		`{'a': [True, None], 2: {'b': False}}`: `{"2":{"b":false},"a":[true,null]}`,
		"[[ 1.  2.5]\n [nan 4. ]]":             `[[1,2.5],[null,4]]`,
		`[007]`:                                "error",
		`{'a': 1, 'a': 2}`:                     "error",
		`{'a' 1}`:                              "error",
		`['a'] + ['b']`:                        "error",
		`['a', 'b'`:                            "error",
		strings.Repeat("(", 100000):            "error",
	} {
		got := "error"
		if value, err := Parse(text); err == nil {
			data, _ := json.Marshal(value)
			got = string(data)
		}
		if got != want {
			t.Errorf("%.40s gives %s, want %s", text, got, want)
		}
	}
}

func TestListsOfOptions(t *testing.T) {
	for text, want := range map[string][]any{
		`['A. yes', "B. it's no"]`:     {"A. yes", "B. it's no"},
		`['say \'hi\', "Bo"', 'a]']`:   {`say 'hi', "Bo"`, "a]"},
		` ( 'one' , 'two', ) `:         {"one", "two"},
		"['one' 'two'\n 'three']":      {"one", "two", "three"},
		`['caf\xe9\n', '\u732b', '猫']`: {"café\n", "猫", "猫"},
		`['a\\', 'C:\dir']`:            {`a\`, `C:\dir`},
		`["\ud83d\ude00", "a\/b"]`:     {"😀", "a/b"},
		`['']`:                         {""},
	} {
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		`['yes', 'no]`:       "element 2 has no closing quote",
		`['it's', 'no']`:     "a quote is not escaped",
		`['a' 'b', 'c']`:     "a comma is missing",
		`['a',, 'b']`:        "element 2 is neither",
		`[open('x').read()]`: "element 1 is neither",
	} {
		if got, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %q, %v; want %q", text, got, err, want)
		}
	}
}
