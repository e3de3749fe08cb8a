package judge

import (
	"fmt"
	"testing"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/release"
)

func TestReadRubric(t *testing.T) {
	for reply, want := range map[string]string{
		"Verdict: yes\nScore: 4":                  "true 4",
		"**Verdict:** No\n**Score:** 1/5":         "false 1",
		"{'pred': 'yes', 'score': 4.8}":           "true 4",
		`{"correct": false, "rating": "2"}`:       "false 2",
		"<think>Verdict: no</think>Yes. Score: 5": "true 5",
		"###B###":                              "false -",
		"Score: 4/10":                          "- -",
		"Score: 4 out of 5":                    "- 4",
		"Score: 0 to 5: 2":                     "- -",
		"Score: 3-4":                           "- -",
		"Score (0-5): 4":                       "- 4",
		"### Score\n4":                         "- 4",
		"yes\n5":                               "true 5",
		"Verdict: No answer can be determined": "- -",
		"3":                                    "- 3",
		"Verdict: yes\nScore: 9":               "true -",
		"Verdict: yes or no\nScore: a number":  "- -",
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

func TestAJudgeThatPicksAnOption(t *testing.T) {
	record := &prediction.Record{Item: prediction.Item{Rubric: &release.Rubric{Prompt: []string{"", ""}, Right: "A"}}}
	for reply, want := range map[string]string{
		"###A###": "true", "Answer: B. a kite": "false", "###UNCLEAR###": "false", "None of the options fits.": "false",
		"A or B": "false", "Format: ###UNCLEAR### if none.\n\n###A###": "true", "###A###\n(not ###UNCLEAR###)": "true",
		"I'm sorry, I can't help.": "unread", "###dunking a basketball###": "unread", "": "unread",
	} {
		verdict, got := Verdict{Raw: reply}, "unread"
		if Grading(record).read(&verdict); verdict.Correct != nil {
			got = fmt.Sprint(*verdict.Correct)
		}
		if got != want {
			t.Errorf("%q is %s, want %s", reply, got, want)
		}
	}
}
