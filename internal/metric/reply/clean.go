package reply

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxLength is how much of a reply's end is read. An answer stands there, or the reply is a model
// stuck in a loop.
const maxLength = 64 << 10

// A reasoningMark is how one family of models opens and closes its reasoning, as patterns.
type reasoningMark struct{ opens, closes string }

var reasoningMarks = []reasoningMark{
	{`<(?:\w+:)?(?:think|thinking|thought|reasoning)>`, `</(?:\w+:)?(?:think|thinking|thought|reasoning)>`},
	{`<(?:analysis|scratchpad)>`, `</(?:analysis|scratchpad)>`},
	{`\[think\]`, `\[/think\]`}, // Magistral
	{`◁think▷`, `◁/think▷`},     // Kimi
	{`<\|channel\|>analysis`, `<\|channel\|>final\s*(?:<\|constrain\|>\w+)?<\|message\|>`}, // gpt-oss
	{`^\s*(?-i:analysis[^a-z\s:])`, `assistantfinal`},                                      // as plain text
	{`<\|channel>thought`, `<channel\|>`},                                                  // Gemma
	{`<unused94>`, `<unused95>`},                                                           // MedGemma
	{`<\|begin_of_thought\|>`, `<\|end_of_thought\|>`},                                     // OpenThinker
	{`<\|START_THINKING\|>`, `<\|END_THINKING\|>`},                                         // Command
	{`^\s*Here is my thought process:`, `Here is my response:`},                            // Granite
	{`^\s*Here are my reasoning steps:`, `\[BEGIN FINAL RESPONSE\]`},                       // Apriel
	{`^\s*Thinking\.\.\.\n`, `\.\.\.done thinking\.`},                                      // Ollama
}

// reasoning is all up to the last closing mark: a chat template may have written the opening one.
// openReasoning is reasoning that was never finished.
var reasoning, openReasoning = func() (*regexp.Regexp, *regexp.Regexp) {
	var opens, closes []string
	for _, mark := range reasoningMarks {
		opens, closes = append(opens, mark.opens), append(closes, mark.closes)
	}
	return regexp.MustCompile(`(?is)^.*(?:` + strings.Join(closes, "|") + `)`),
		regexp.MustCompile(`(?is)(?:` + strings.Join(opens, "|") + `).*`)
}()

const turnEnds = `<\|(?:im_end|eot_id|eom_id|eot|endoftext|end_of_text|end_of_turn|END_OF_TURN_TOKEN|` +
	`end▁of▁sentence|return)\|>|` +
	`<(?:/s|(?:seed:)?eos|end_of_turn|end_of_utterance|turn\|)>`

var (
	// What follows the end of a turn is a conversation that the model made up.
	afterTurn = regexp.MustCompile(`(?s)(\S)\s*(?:` + turnEnds + `).*`)
	// Tokens are dropped, but for those that mark an answer.
	token = regexp.MustCompile(turnEnds + `|<\|(?:im_start|start_header_id)\|>assistant|<\|[\w▁]+\|>|<s>|<pad>|` +
		`\[END FINAL RESPONSE\]|</?(?:response|CONCLUSION)>`)
)

// visibleText is what a reply says to its reader: it drops the reasoning and the special tokens.
func visibleText(text string) string {
	text = strings.ReplaceAll(text, "｜", "|")
	if strings.Contains(text, "<") {
		text = afterTurn.ReplaceAllString(text, "$1")
	}
	text = openReasoning.ReplaceAllString(reasoning.ReplaceAllString(text, ""), "")
	return token.ReplaceAllStringFunc(text[max(0, len(text)-maxLength):], func(token string) string {
		if strings.HasSuffix(token, "_of_box|>") {
			return token
		}
		return "\n"
	})
}

var (
	texWrapper  = regexp.MustCompile(`\\(?:text|textbf|mathbf|mathrm)\{([^{}]*)\}`)
	stressed    = regexp.MustCompile(`(?:\*\*|__)([A-Z]|[-+]?\d)(?:\*\*|__)`)
	spelledSign = regexp.MustCompile(`(?i)\b(?:minus|negative) (\d)`)

	signs = strings.NewReplacer(
		"−", "-", "–", "-", "‐", "-", "‒", "-", "’", "'", "‘", "'", "“", `"`, "”", `"`, "\r", "", "。", ".", "、", ",")
	markup = strings.NewReplacer(
		"*", "", "__", "", "`", "", "$", "", `\(`, "", `\)`, "", `\[`, "", `\]`, "", `\#`, "#", `\-`, "-")
)

// normalize is visibleText without its typography.
func normalize(text string) string {
	text = texWrapper.ReplaceAllString(signs.Replace(norm.NFKC.String(visibleText(text))), "$1")
	// Bold sets a letter apart from the words around it, as brackets do.
	text = markup.Replace(stressed.ReplaceAllString(text, "($1)"))
	return strings.TrimSpace(spelledSign.ReplaceAllString(text, "-$1"))
}

var (
	stressedDigit = regexp.MustCompile(`\*\*([-+]?\d)\*\*`)
	product       = regexp.MustCompile(`(\d)\*(\d)`)
	texFraction   = regexp.MustCompile(`\\[dt]?frac\{(\d+)\}\{(\d+)\}`)
	superscripts  = regexp.MustCompile(`[⁰¹²³⁴-⁹⁻]+`)
	vulgar        = regexp.MustCompile(`[¼-¾⅐-⅞]`)
	texNumerals   = strings.NewReplacer(
		"{,}", ",", `\,`, " ", `\ `, " ", `\%`, "%", `\$`, "", "^{2}", "^2", "^{3}", "^3")
)

// normalizeNumeric is normalize for a reply of numbers, whose digits must not run together: 2*3 is
// not 23, 10² is not 102, and 3½ is not 31/2.
func normalizeNumeric(text string) string {
	text = product.ReplaceAllString(stressedDigit.ReplaceAllString(visibleText(text), "$1"), "$1×$2")
	text = vulgar.ReplaceAllString(superscripts.ReplaceAllString(text, "^$0"), " $0")
	text = texFraction.ReplaceAllString(texNumerals.Replace(text), " $1/$2")
	return strings.ReplaceAll(normalize(text), "⁄", "/")
}
