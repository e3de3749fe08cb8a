package caption

import (
	"strings"
	"testing"
	"time"
)

// The peers test checks these against pycocoevalcap itself.
var tokenizerCases = []struct{ text, want string }{
	{"", ""},
	{" ... ? -- ", ""},
	{"A baker kneads dough,\nthen\trests.", "a baker kneads dough then rests"},
	{"The cat's owners' dog isn't here; they'd've left.", "the cat 's owners dog is n't here they 'd 've left"},
	{"She’s sure it won’t “fit” — or ‘will’ it…", "she 's sure it wo n't fit or will it"},
	{"I cannot, but 'tis what we wanna do", "i can not but 't is what we wan na do"},
	{"O'Hara plays '80s rock'n'roll at six o'clock, ma'am", "o'hara plays '80s rock 'n' roll at six o'clock ma'am"},
	{"A kite (red) [left] {high}", "a kite -lrb- red -rrb- -lsb- left -rsb- -lcb- high -rcb-"},
	{"Dr. Wu of Oak St. sells pens, ink, etc. in the U.K.", "dr. wu of oak st. sells pens ink etc. in the u.k."},
	{"They wash. He moved to Wash. in May", "they wash he moved to wash. in may"},
	{"Bus no. 9 says no. Then it goes", "bus no. 9 says no then it goes"},
	{"J. Doe draws a B. Then a C.", "j. doe draws a b then a c"},
	{"He jumps.She claps., and sits", "he jumps.she claps. and sits"},
	{"A 2.5-inch, 4kg, 1.5kg part at -3°C for 1-2.5 h", "a 2.5-inch 4kg 1.5 kg part at -3 ° c for 1-2 .5 h"},
	{"Pay US$4, €2,500 or £1 by 9:15am", "pay us$ 4 $ 2,500 or # 1 by 9:15 am"},
	{"Add 2 3/4 cups and/or ½ w/ salt", "add 2\u00a03/4 cups and/or 1/2 w / salt"},
	{"Call (020) 555-0100", "call -lrb-020-rrb-\u00a0555-0100"},
	{"R&B, b&w &amp; C++", "r&b b & w & c++"},
	{"## **Scene:** _wow_!! <think>no</think> :)", "## ** scene ** _ wow _ !! <think> no </think> :-rrb-"},
	{"“‘Go’”", "``` go '''"},
	{"See https://example.com/a?b=1, me@example.org or 7.png.", "see https://example.com/a?b=1 me@example.org or 7.png"},
	{"CAFÉ cre\u0300me ΟΔΟΣ 你好。 😀 ★ pan\u00adcake", "café cre\u0300me οδος 你好 。 ★ pancake"},
	{"https://example.com/" + strings.Repeat("a/", 200), "https://example.com/" + strings.Repeat("a/", 200)},
}

func TestTokenize(t *testing.T) {
	for _, c := range tokenizerCases {
		if got := strings.Join(Tokenize(c.text), " "); got != c.want {
			t.Errorf("%q:\n got %q\nwant %q", c.text, got, c.want)
		}
	}
}

func TestLineBreaksAndInvalidBytesSeparateWords(t *testing.T) {
	if got := strings.Join(Tokenize("one\r\ntwo\u2028three\xfffour\x00five"), " "); got != "one two three four five" {
		t.Errorf("got %q", got)
	}
}

// Each of these starts a token that never completes. Quadratic time would be minutes.
func TestLongRepliesTakeLinearTime(t *testing.T) {
	for _, unit := range []string{"a,", "<!a", "%", "a"} {
		start := time.Now()
		tokens := Tokenize(strings.Repeat(unit, 64<<10/len(unit)))
		references := [][]string{{"a", "dog"}}
		CountsOf(tokens, references)
		RougeL(tokens, references)
		CIDErD([][]string{tokens}, [][][]string{references})
		if took := time.Since(start); took > 20*time.Second {
			t.Errorf("64 KiB of %q took %v", unit, took)
		}
	}
}

func FuzzTokenize(f *testing.F) {
	for _, c := range tokenizerCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, token := range Tokenize(text) {
			if token == "" || strings.ContainsAny(token, " \n") {
				t.Errorf("%q has the token %q", text, token)
			}
		}
	})
}
