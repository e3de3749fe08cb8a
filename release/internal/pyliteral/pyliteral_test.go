package pyliteral

import (
	"encoding/json"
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
