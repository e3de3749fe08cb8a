package reply

import (
	"testing"

	"github.com/benchcut/benchcut/release"
)

func TestALetterThatTheModelRejectedIsNeverRead(t *testing.T) {
	check(t, oneOfFive, map[string][]string{
		"": {
			"Answer: A is wrong. C shows it best.", "One might think the answer is A, but that is wrong.",
			"The tempting answer is B. However, the evidence points to C.", "The answer is A. No, that is not right.",
			"The obvious answer is B, but look at her hands.", "At first glance the answer is B. But she never smiles.",
			"You could argue that the answer is D.", "Suppose the answer is A. Then he would wave.", "###A### is wrong.",
			"Answer: B. Wait, no.", "The answer is B, which is incorrect.", "Answer: (A) doesn't fit.", "The answer is A? No.",
			"The answer is B. On closer inspection, C fits better.", "Answer: B\n\nActually, it's C", "Answer: A can be ruled out.",
			"The answer is B. But B is not correct, since he leaves.", "I initially thought the answer is A.",
			"The answer is A. That is wrong.", "B. She is joking\nHowever, D is more likely.", "A common wrong answer is B.",
			"It is B. Hmm, but C matches her face.", "Answer: A isn't right.", "###B### Actually, I choose C.",
			"Answer: (A)(D)", "The answer is (A) the left one or (B) the right one.", "So the least likely is (A).",
			"So the choice is:\n(A) left\n(B) right", "A. No\nB. No",
		},
		"C": {
			"One might think the answer is A, but the answer is C.", "The tempting answer is B. The correct answer is C.",
			"Answer: C. But B is also plausible.", "The answer is C. However, B is not shown at all.", "Answer: C. No",
			"The answer is C, but it is hard to see.", "Answer: C. A is wrong, and B is unlikely.", "The obvious answer is C.",
			"The answer is C. One might think B is correct, but he leaves.", "###C### But person B looks away.",
			"A is far. So the point that matches is:\n\n(C) Point C", "(C) no\n\nThere is no dog.", "Answer: (C) -0.02 m",
			"Answer: C. It is not raining", "Assuming that she is the host, the answer is C.",
		},
	})
	check(t, twoOfFive, map[string][]string{"": {"Answer: B and D are wrong.", "The answer is B, D. But D is incorrect."}})
	check(t, rating, map[string][]string{"": {"One might think the score is 2, but that is wrong.", "Score: 1 would be wrong."}})
}

func TestReasoningAndSpecialTokensAreSkipped(t *testing.T) {
	check(t, oneOfFive, map[string][]string{
		"C": {
			"analysisWe compare A and B.assistantfinalC", "analysisThe answer is A.assistantfinal**C**",
			"<|channel|>analysis<|message|>Answer: A<|end|><|start|>assistant<|channel|>final<|message|>C<|return|>",
			"<seed:think>###A###</seed:think>C<seed:eos>", "<|channel>thought\nAnswer: A<channel|>C<turn|>",
			"<|begin_of_thought|>Answer: A<|end_of_thought|><|begin_of_solution|>C<|end_of_solution|>",
			"<|START_THINKING|>Answer: A<|END_THINKING|><|START_RESPONSE|>C<|END_RESPONSE|>",
			"Here is my thought process: Answer: A\nHere is my response: C", "Thinking...\nAnswer: A\n...done thinking.\n\nC",
			"Here are my reasoning steps:\nAnswer: A\n[BEGIN FINAL RESPONSE]\nC\n[END FINAL RESPONSE]<|end|>",
			"<unused94>thought\nAnswer: A<unused95>C", "<REASONING>Answer: A</REASONING><CONCLUSION>C</CONCLUSION>",
			"C<|im_end|>", "C<|eot_id|>", "C</s>", "<s> C </s><pad>", "C<end_of_turn>\n", "C<|endoftext|>", "C<|end|>", "C.<eos>",
			"C<｜end▁of▁sentence｜>", "C<end_of_utterance>", "<|im_start|>assistant\nC<|im_end|>", "<|begin_of_box|>C<|end_of_box|><|user|>",
			"C<|im_end|>\n<|im_start|>user\nAnd now?<|im_end|>\n<|im_start|>assistant\n<think></think>Answer: A",
			"Analysis: she waves. Answer: C",
		},
		"": {
			"analysisThe answer is A", "<|channel|>analysis<|message|>Answer: A", "<|begin_of_thought|>Answer: A", "<|im_end|>",
			"Thinking...\nAnswer: A",
		},
	})
}

func TestOptionsUpToZ(t *testing.T) {
	check(t, Form{Answer: oneOfFive.Answer, Options: 26, Items: 1}, map[string][]string{
		"Z": {"Z", "(z)", "Answer: Z", "I think the answer is Z.", "Z. A zebra"},
		"I": {"I", "The answer is I.", "I. An ibis", "I choose I."},
		"":  {"Answer: I only see a dog.", "The answer is x = 5.", "The answer is F = ma", "I see nothing.", "OK", "Answer: N/A"},
	})
}

func TestOpenAnswers(t *testing.T) {
	open := Form{Answer: release.Answer{Kind: release.Open}, Items: 1}
	check(t, open, map[string][]string{
		"a red car": {
			"a red car", " a red\ncar<|im_end|>", "<think>Answer: a bus</think>**a red car**", "Answer: a red car",
			"It has four wheels. The answer is a red car", "Answer: a bus\nFinal answer:\na red car", `So: \boxed{\text{a red car}}`,
			"<answer>a red car</answer>", "###a red car###", "analysisA bus?assistantfinala red car",
		},
		"B":                         {"B"},
		"She knows the answer is 4": {"She knows the answer is 4"},
		"":                          {"", " \n", "<think>a red car"},
	})
	if got := show(open.ReadCutOff("a red")) + show(open.ReadCutOff("<answer>no</answer> because")); got != "no" {
		t.Errorf("replies that were cut off are read as %q", got)
	}
}
