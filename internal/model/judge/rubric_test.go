package judge

import (
	"fmt"
	"testing"
)

func TestReadRubric(t *testing.T) {
	for reply, want := range map[string]string{
		"Verdict: yes\nScore: 4":                  "true 4",
		"**Verdict:** No\n**Score:** 1/5":         "false 1",
		"{'pred': 'yes', 'score': 4.8}":           "true 4",
		`{"correct": false, "rating": "2"}`:       "false 2",
		"<think>Verdict: no</think>Yes. Score: 5": "true 5",
		"###B###":                             "false -",
		"3":                                   "- 3",
		"Verdict: yes\nScore: 9":              "true -",
		"Verdict: yes or no\nScore: a number": "- -",
		"Verdict: yes\nScore: 5\nVerdict: no\nScore: 0": "- -",
		"The answer is A.":                                                             "- -",
		"Verdict: no (correct answer: A)\nScore: 0":                                    "false 0",
		"Verdict: yes. The answer is B.\nScore: 5":                                     "true 5",
		"Verdict: no\nScore: 0\nCorrect: yes":                                          "false 0",
		"Verdict: no\nScore: 0\nThe given answer says the score is 3, which is wrong.": "false 0",
	} {
		correct, score := readRubric(reply, false, [2]int{0, 5})
		got := [2]any{"-", "-"}
		if correct != nil {
			got[0] = *correct
		}
		if score != nil {
			got[1] = *score
		}
		if text := fmt.Sprintf("%v %v", got[0], got[1]); text != want {
			t.Errorf("%q is read as %s, want %s", reply, text, want)
		}
	}
}
