package reply

import (
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/release"
)

func formOf(kind release.AnswerKind, most int) Form {
	return Form{Answer: release.Answer{Kind: kind, Min: 1, Max: most}, Options: 5, Items: 1}
}

// checkParts is check for any way to read, with an answer's parts set apart by spaces.
func checkParts(t *testing.T, read func(string) [][]string, table map[string][]string) {
	t.Helper()
	for want, replies := range table {
		for _, text := range replies {
			got := ""
			if answers := read(text); answers != nil {
				got = strings.Join(answers[0], " ")
			}
			if got != want {
				t.Errorf("%q is read as %q, want %q", text, got, want)
			}
		}
	}
}

func TestYesNo(t *testing.T) {
	f := formOf(release.YesNo, 1)
	checkParts(t, f.Read, map[string][]string{
		"yes": {
			"Yes", "yes.", "**Yes**", "Y", "True", "Yes, the man sits.", "Yes the man sits", "<answer>yes</answer>",
			`{"answer": true}`, "<think>No.</think>Yes<|im_end|>", "Yes, no one is left.", "Based on the frames, yes.",
			"He stands up.\n\nYes", "No. Wait, the answer is yes.", `\boxed{\text{Yes}}`, "The statement is true.",
		},
		"no": {
			"No.", "N", "false", "Answer: no", "Answer: N", "No, he does not.", "No it is not", "No. That is not true.",
			"No one waves, so the answer is no.", `{"result": "No"}`, "No - he sits", "**No**, she leaves first.",
			"No, it is slow. It might be sped up, but that is not the case.",
		},
		"": {
			"", "Nothing moves.", "Not sure", "No one can tell.", "No idea", "Yes and no", "Yes and no, it depends.", "Yes/No",
			"Yes or no?", "Answer: yes or no", "Yes. No.", "Maybe", "N/A", "Yesterday", "True colours show.", "<think>Yes",
			"Yes, if he is the host.", "I cannot say yes.", "<answer>unknown</answer> Yes", "Yes. Wait, no.", "The sign says no.",
		},
	})
	checkParts(t, f.ReadCutOff, map[string][]string{
		"yes": {"Yes", "Yes, the man is wal", "<answer>yes</answer> since"},
		"":    {"No one", "Yes, he sits, but", "At first the answer is no", "<think>Yes."},
	})
}

func TestNumber(t *testing.T) {
	f := formOf(release.Number, 0)
	checkParts(t, f.Read, map[string][]string{
		"3": {
			"3", "3.", "3m", "3.0", "+3", "three", "**3**", "Three times.", "I count 3 chairs, so 3.", "- 3", "In this 3D scan I see 3.",
			"2 stand and 1 sits. The answer is 3.", "Answer: 3 (2 red, 1 blue)", `{"count": 3}`, `{"answer": 3, "confidence": 0.9}`,
			"<think>4</think>3", "2 left, 1 right\n3", "The answer is 2. Wait, the answer is 3.", "No one leaves, so there are three.",
			"The answer is 3 because 1 of the 4 left.",
		},
		"1": {"one", "He jumps once.", "There is one chair."}, "2": {"twice"}, "0": {"0", "-0", "zero"},
		"2.5": {"about 2.5 meters", "~2.5 m", "2½", "2 1/2", "two and a half"}, "-2": {"-2", "−2", "minus two", "It is -2."},
		"1200": {"1,200", "1.2e3", "1.2 thousand"}, "1200.5": {"$1,200.50"}, "15": {"15%"}, "0.001": {"1e-3"},
		"0.75": {"3/4", ".75", `\boxed{\frac{3}{4}}`}, "121": {"one hundred and twenty-one"},
		"25": {"25 m^2", "25 m²", "25m2", "25 square meters", `5 by 5 gives $\boxed{25 \text{ m}^2}$`, "twenty-five"},
		"": {
			"", "many", "3 or 4", "3-4", "3m-4m", "3 to 4", "between 3 and 4", "three or four", "Answer: 3 or 4", "Answer: 3 (or 4)",
			"Answer: 3. Or maybe 4.", "2 chairs and 1 table", "more than 3", "at least 3", "3 or more", "3+", "3?", "not 3", "10²",
			"2*3", "3x3", "1:30", "3,5", "1/0", "1e999", "5k", "1. Look at the room", "I cannot tell from 32 frames.", "<think>3",
			"No one knows.", `\boxed{\sqrt{2}}`, `2\pi`, "two thirds", "A 30-second video.", "See frame 4.", "2\n3",
			"Answer: unknown. There are 8 frames.", "The answer is not 3.", "It is 4 m by 4 m.", "There are no chairs in the 2 rooms.",
		},
	})
	checkParts(t, f.ReadCutOff, map[string][]string{
		"12": {`\boxed{12} since`, "12\nI counted the", `{"answer": 12, "why": "the`},
		"":   {"12", "12.", "The answer is 12", `{"answer": 12`, "On the left:\n12\nOn the"},
	})
}

func TestCaption(t *testing.T) {
	f := formOf(release.Caption, 0)
	table := map[string][]string{
		"A dog runs.": {
			"A dog runs.", " A dog\n\nruns. ", "Caption: A dog runs.", "**Caption:** A *dog* __runs__.", "### Caption\nA dog runs.",
			"<think>A cat?</think>A dog runs.</s>", "Here: <answer>A dog runs.</answer> Done.", "<answer>A dog runs.",
		},
		"Sign: 2 * 3 is in a_b_c": {"Sign: 2 * 3 is in a_b_c"},
		"Answer: a dog":           {"Caption: Answer: a dog"},
		"":                        {"", " \n", "Caption:", "<think>A dog", "<answer></answer>"},
	}
	checkParts(t, f.Read, table)
	checkParts(t, f.ReadCutOff, table)
	checkParts(t, f.ReadCutOff, map[string][]string{"A dog ru": {"A dog ru"}, "": {"Sure. <think>A dog"}})
}

func TestGrounded(t *testing.T) {
	f := formOf(release.Grounded, 0)
	checkParts(t, f.Read, map[string][]string{
		"B 1.2-12.2": {
			"B, 1.2 - 12.2", "B 1.2-12.2", "Answer: (B). Evidence: from 1.2 to 12.2 s", `{"answer": "B", "span": [1.2, 12.2]}`,
			`{"span": [1.2, 12.2], "option": "B"}`, "1.2 - 12.2, B", "[1.2, 12.2]\nB", "From 1.2 to 12.2 s he waves. The answer is B.",
			"<answer>B</answer> <glue>[(1.2, 12.2)]</glue>", "<answer>B, 1.2 to 12.2</answer>", "###B### ###1.2-12.2###",
			"B. He waves, from 1.2 to 12.2 seconds.", "Answer: B\nStart: 1.2\nEnd: 12.2", "B, 1.2, 12.2", "**B** (1.2s - 12.2s)",
			"Answer: B, 1.2 - 12.2",
		},
		"A 1-2":     {"A, 1 - 2", "A from 1 to 2 s", "A [1, 2]"},
		"B 1-2 5-9": {"B\n[[1,2],[5,9]]", "B, 1-2, 5-9", `{"answer": "B", "spans": [[1, 2], [5, 9]]}`},
		"B":         {"B", "Answer: B", "B, 5.0", "B, frames 3-5 show it.\nAnswer: B"},
		"1.2-12.2":  {"1.2 - 12.2", "B or C, 1.2 - 12.2", "A man waves from 1.2 to 12.2 s.", "F, 1.2 - 12.2", "B, C, 1.2 - 12.2"},
		"":          {"", "I cannot tell.", "<think>B, 1 - 2"},
	})
	checkParts(t, formOf(release.Grounded, 1).Read, map[string][]string{"B 1-2": {"B\n[[1,2],[5,9]]"}})
	checkParts(t, formOf(release.Grounded, 1).ReadCutOff, map[string][]string{
		"B 1-2": {"B, 1 - 2\nThe man", `{"answer": "B", "span": [1, 2], "why": "he`},
		"B":     {"B, 1.2 - 12", "B, 1.2 -"},
	})
}

func TestOwnLabels(t *testing.T) {
	f := formOf(release.Letters, 1)
	f.Options, f.Texts = 2, []string{"A door opens.", "No, the door stays shut."}
	f.Labels = []string{"Option 1", "Option 2"}
	checkParts(t, f.Read, map[string][]string{
		"A": {"Option 1", "option 1.", "1", "Option 1: A door opens.", "a door opens", `"A door opens."`, "Answer: 1", "1. A door opens"},
		"B": {
			"2.", "(2)", "<answer>2</answer>", "Option 2: No, the door stays shut.", "Answer: No, the door stays shut.", "B",
			"The best option is Option 2: it is shut.", "The better match is:\n\n- Option 2: No, the door stays shut.\n\nNobody comes.",
			"Option 2:\nNo, the door stays shut.",
		},
		"": {
			"", "3", "Option 3", "Option 12", "Option 1 or Option 2", "1 or 2", "Option 2: A door opens.", "Option 2:\nA door opens.",
			"2) A door opens.", "Option 1: A door opens.\nOption 2: No, the door stays shut.", "Neither Option 1 nor Option 2.",
			"1. Look at the door", "The door is opening.", "The worst match is Option 1: A door opens.", "Option 1 is wrong.",
			"A door opens.\nNo, the door stays shut.",
		},
	})
	checkParts(t, f.ReadCutOff, map[string][]string{"A": {"Option 1", "A door opens."}, "": {"A door opens"}})
	f.Labels = []string{"Caption B", "Caption A"}
	checkParts(t, f.Read, map[string][]string{"A": {"Caption B", "B", "Option B", "A door opens."}, "B": {"caption a", "A."}, "": {"C"}})
	f.Labels, f.Texts = []string{"A", "B"}, []string{"b", "4"}
	checkParts(t, f.Read, map[string][]string{"A": {"A", "A. b"}, "B": {"B", "4", "B) 4"}, "": {"A. 4"}})
	f.Texts = []string{"red", "red"}
	checkParts(t, f.Read, map[string][]string{"B": {"B. red"}, "": {"red"}})
}

func TestLetterInResultField(t *testing.T) {
	table := map[string][]string{
		"B": {"```json\n{\"result\": \"B\"}\n```", `{"result":"B"}`, `{"result": "B. He waves"}`},
		"":  {`{"result": "B or C"}`, `{"result": "A dog"}`, `{"result": "F"}`},
	}
	checkParts(t, oneOfFive.Read, table)
	checkParts(t, oneOfFive.ReadCutOff, table)
}

func newKinds() []Form {
	labelled := formOf(release.Letters, 1)
	labelled.Labels, labelled.Texts = []string{"Option 1", "Option 2"}, []string{"It opens.", "It shuts."}
	return []Form{
		formOf(release.YesNo, 1), formOf(release.Number, 0), formOf(release.Caption, 0), formOf(release.Spans, 0),
		formOf(release.Spans, 1), formOf(release.Grounded, 2), labelled,
	}
}

func TestLoopingRepliesTakeLinearTime(t *testing.T) {
	for kind, loops := range map[release.AnswerKind][]string{
		release.YesNo:    {"at first, answer: yes. "},
		release.Number:   {"1", "first answer: 3 "},
		release.Caption:  {"<answer>*a "},
		release.Spans:    {"It happens at 1-2 s. ", "start 1 "},
		release.Grounded: {"<answer>B, [1, 2] ", `<answer>\boxed{1}`},
	} {
		for _, loop := range loops {
			took := func(size int) time.Duration {
				text, start := strings.Repeat(loop, size/len(loop)), time.Now()
				formOf(kind, 0).Read(text)
				return time.Since(start)
			}
			// Sixteen times the text takes a quadratic reader 256 times as long.
			if short, long := took(maxLength/16), took(maxLength); long > 2*time.Second && long > 80*short {
				t.Errorf("%s: %q takes %v, and a sixteenth of it %v", kind, loop, long, short)
			}
		}
	}
}

func FuzzAnswersAreWellFormed(f *testing.F) {
	for _, seed := range []string{"B, [[1, 2, 0.5]]", "Answer: 1,200.5 m", "Yes, from 0:01 to 1 min 2 s", "Option 1: It opens.", `{"end": 2, "start": -1}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, form := range newKinds() {
			for _, answer := range append(form.Read(text), form.ReadCutOff(text)...) {
				for _, part := range answer {
					if _, ok := release.ParseSpan(part); part == "" || form.Kind == release.Spans && !ok {
						t.Fatalf("%s: %q gives %q", form.Kind, text, answer)
					}
				}
			}
		}
	})
}
