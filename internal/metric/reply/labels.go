package reply

import (
	"regexp"
	"slices"
	"strings"
)

// An option is one choice as a question showed it.
type option struct {
	label, token string // "Option 1" and "1"
	text         string // as comparableText gives it
	letter       string // what stands for it while the reply is read
}

// options gives each option the letter that its label ends with, or else that of its position.
func (f Form) options() []option {
	options := make([]option, min(26, max(len(f.Labels), len(f.Texts))))
	lettered := true
	for i := range options {
		o := &options[i]
		o.label = string(rune('A' + i))
		if i < len(f.Labels) && comparableText(f.Labels[i]) != "" {
			o.label = strings.Trim(f.Labels[i], " ().:")
		}
		if i < len(f.Texts) {
			o.text = comparableText(normalize(f.Texts[i]))
		}
		o.token = o.label[strings.LastIndexByte(o.label, ' ')+1:]
		o.letter = strings.ToUpper(o.token)
		lettered = lettered && len(o.letter) == 1 && loneLetter.MatchString(o.letter) &&
			!slices.ContainsFunc(options[:i], func(other option) bool { return other.letter == o.letter })
	}
	for i := range options {
		if !lettered {
			options[i].letter = string(rune('A' + i))
		}
	}
	return options
}

// comparableText drops case, spacing, quotes and the final full stop.
func comparableText(text string) string {
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	return strings.TrimRight(strings.TrimLeft(text, `"' `), `"'. `)
}

// readLabelled rewrites the options' labels and texts as letters, and reads those.
func (f Form) readLabelled(text string, cutOff bool) []string {
	options := f.options()
	text = rewriteLabels(rewriteLines(normalize(text), options, cutOff), options)
	plain := Form{Answer: f.Answer, Options: len(options)}
	for _, o := range options {
		plain.Options = max(plain.Options, int(o.letter[0]-'A')+1)
	}
	text, quotes := maskQuotes(text, options)
	extractors := plain.extractors(cutOff)
	if !cutOff {
		extractors = append(extractors, func(text string) []claim { return soleQuote(text, quotes) })
	}
	letter := plain.decide(text, extractors...)
	if letter = slices.Concat(plain.answers(letter)...); letter == nil {
		return nil
	}
	// A label with another option's text names two options.
	if slices.ContainsFunc(quotes, func(q claim) bool { return q.hedged && q.values[0] == letter[0] }) {
		return nil
	}
	if i := slices.IndexFunc(options, func(o option) bool { return o.letter == letter[0] }); i >= 0 {
		return []string{string(rune('A' + i))}
	}
	return nil
}

var (
	// answerLine is a line's content, with what may introduce and close an answer around it.
	answerLine = regexp.MustCompile(`(?i)^(.*(?:\b(?:answer|option|choice|result)"?(?: is:?| ?:)|<answer>|\\boxed\{|` +
		`<\|begin_of_box\|>)|#*)(.*?)((?:</answer>|<\|end_of_box\|>|\}|###).*|)$`)
	numberedText = regexp.MustCompile(`^\(?(\w+)[.:)] (.+)`)
)

// rewriteLines writes a letter where a line gives only an option's text or its label's last token.
func rewriteLines(text string, options []option, cutOff bool) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		ahead, content, behind := "", line, ""
		if m := answerLine.FindStringSubmatch(line); m != nil && len(withText(options, comparableText(line))) == 0 {
			ahead, content, behind = m[1], m[2], m[3]
		}
		content = comparableText(content)
		named := withText(options, content)
		if cutOff && i == len(lines)-1 && behind == "" && !strings.HasSuffix(line, ".") {
			named = nil // "It turns" may have gone on as "It turns back"
		}
		quote := numberedText.FindStringSubmatch(content)
		for _, o := range options {
			switch {
			case strings.EqualFold(strings.Trim(content, "()[]"), o.token) && strings.EqualFold(o.token, o.letter):
				named = []string{o.letter} // a letter is a label, even if it is also a text
			case strings.EqualFold(strings.Trim(content, "()[]"), o.token) && !slices.Contains(named, o.letter):
				named = append(named, o.letter)
			case quote != nil && o.token != o.letter && strings.EqualFold(quote[1], o.token) &&
				withText(options, comparableText(quote[2])) != nil:
				lines[i] = ahead + " (" + o.letter + ") " + quote[2] + behind
			}
		}
		// Below a label, a text is that label's quotation.
		if named != nil && (i == 0 || !endsWithLabel(lines[i-1], options)) {
			lines[i] = ahead + " (" + strings.Join(named, ") or (") + ")" + behind
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// withText gives the letters of the options that have a text.
func withText(options []option, text string) []string {
	var letters []string
	for _, o := range options {
		if text != "" && o.text == text {
			letters = append(letters, o.letter)
		}
	}
	return letters
}

func endsWithLabel(line string, options []option) bool {
	line = strings.Trim(line, " .:()")
	return slices.ContainsFunc(options, func(o option) bool { return line == o.letter || strings.EqualFold(line, o.label) })
}

// rewriteLabels writes "Caption B" and "Option 2" as (B).
func rewriteLabels(text string, options []option) string {
	for _, o := range options {
		noun, ok := strings.CutSuffix(o.label, " "+o.token)
		if !ok {
			continue
		}
		// "Option" fits any label. A lower-case token is a word, as in "the caption a viewer sees".
		name, token := `(?i:`+regexp.QuoteMeta(noun)+`|option) `, regexp.QuoteMeta(o.token)
		label, err := regexp.Compile(`\b` + name + `(?:\(` + token + `\)|` + token + `\b)|^` + name + `(?i:` + token + `)\b`)
		if err == nil {
			text = label.ReplaceAllLiteralString(text, "("+o.letter+")")
		}
	}
	return text
}

var (
	quotedLabel = regexp.MustCompile(`(?:\(([A-Z])\)[.:,]?|\b([A-Z])[.:)])(?: -)?\s*["']?`)
	quoteEnds   = regexp.MustCompile(`^(?:["']| *(?:$|[\n.;<}#]))`)
)

// maskQuotes finds the letters that an option's whole text follows; a quote is hedged if the text
// is another option's. It blanks out the texts, so that "B. No, it stays" does not seem to dismiss B.
func maskQuotes(text string, options []option) (string, []claim) {
	masked := []byte(text)
	var quotes []claim
	for _, m := range quotedLabel.FindAllStringSubmatchIndex(text, -1) {
		at := max(m[2], m[4])
		letter := text[at : at+1]
		own, other := false, false
		for _, o := range options {
			end := m[1] + len(o.text)
			if o.text == "" || end > len(text) || !strings.EqualFold(text[m[1]:end], o.text) ||
				!quoteEnds.MatchString(after(text, end)) {
				continue
			}
			if o.letter != letter {
				other = true
				continue
			}
			own = true
			copy(masked[m[1]:], strings.Repeat("~", len(o.text)))
		}
		if own || other {
			quotes = append(quotes, claim{values: []string{letter}, start: m[0], end: at + 1, hedged: !own})
		}
	}
	return string(masked), quotes
}

var recommends = regexp.MustCompile(`(?i)\b(?:best|better|correct|(?:more|most) \w+|match\w*|answer)\b[^.!?\n]*` +
	`(?:\bis|\bbe|:)[:\s"]*$`)

// soleQuote finds an option that a reply recommends and quotes in full, if it quotes no other:
// "The better caption is:\n\nCaption A: The door opens."
func soleQuote(text string, quotes []claim) []claim {
	if len(quotes) == 0 || slices.ContainsFunc(quotes, func(q claim) bool { return q.values[0] != quotes[0].values[0] }) {
		return nil
	}
	q := quotes[0]
	ahead := strings.TrimRight(text[max(0, q.start-200):q.start], " \n-")
	sentence := ahead[strings.LastIndexAny(ahead, ".!?\n")+1:]
	if !recommends.MatchString(sentence) || negative.MatchString(sentence) || denial.MatchString(sentence) {
		return nil
	}
	return []claim{q}
}

// IsDismissive reports whether an option's text, quoted after its letter, reads as a rejection of that option.
func IsDismissive(option string) bool { return dismissed.MatchString(option) }
