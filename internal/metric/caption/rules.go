package caption

import (
	"regexp"
	"strings"
	"sync"
)

// A rule describes one kind of token. The rule with the longest match wins, counting what it
// requires after the token, and of equals the first.
type rule struct {
	pattern *regexp.Regexp      // Its only group is the token.
	spell   func(string) string // It is nil where the token stays as written.
}

func match(token string) rule { return matchBefore(token, "") }

func matchBefore(token, after string) rule {
	pattern := regexp.MustCompile(`^(` + token + `)(?:` + after + `)`)
	pattern.Longest()
	return rule{pattern: pattern}
}

func (r rule) replacing(oldNew ...string) rule {
	r.spell = strings.NewReplacer(oldNew...).Replace
	return r
}

func (r rule) as(token string) rule {
	r.spell = func(string) string { return token }
	return r
}

const (
	// Combining accents count as letters, as do the vowel signs of Hebrew, Arabic, Devanagari, Bengali, Tamil and Thai.
	letter = `[\pL\x{300}-\x{36f}\x{591}-\x{5bd}\x{64b}-\x{65e}\x{900}-\x{963}\x{981}-\x{9e3}` +
		`\x{b82}-\x{bcd}\x{e31}-\x{e3a}\x{e47}-\x{e4e}]`
	word         = letter + `(?:` + letter + `|\p{Nd})*`
	dottedWord   = word + `(?:[.!?]` + word + `)*`
	apostrophe   = `['’]`
	innerQuote   = "['’‘`]"
	clitic       = `(?i:[smd]|re|ve|ll)`
	negation     = `[nN]` + innerQuote + `[tT]`
	initials     = `[A-Za-z](?:\.[A-Za-z])+`
	compoundPart = `(?:[dDoOlL]` + innerQuote + `[\pL\p{Nd}])?[\pL\p{Nd}]+`
	compound     = compoundPart + `(?:[-_‐‑]` + compoundPart + `)*`
	// Only before its first hyphen may a token have periods and commas: "2.5-inch", but "1-2" and ".5".
	dottedCompound = `[A-Za-z0-9][A-Za-z0-9.,]*(?:-(?:[A-Za-z0-9]+|` + initials + `\.))+`
	slashPart      = `[A-Za-z0-9]+(?:-[A-Za-z]+){0,2}`
	company        = `[A-Z]+(?:(?:[+&]|&amp;)[A-Z]+)+`
	urlTail        = `[^\s"<>|()]+[^\s"<>|(){}.!?,-]`
	tagName        = `[A-Za-z][\w:.-]*`
	eye            = `[-^x=~<>']`
	// Any other character is dropped, as are most emoji and currency signs.
	symbol = `[[:punct:]¡¥-©¬®-´¶-¹¿×÷،؛؟।॥‖‗†-‣‰-‸※‾-⁂⁄⁺-⁾₊-₎₤℀-⅏⅕-⅞←-⯿、。〒・！-／：-＠［-｀｛-･￠￡￥￦]`
)

var (
	brackets = []string{"(", "-lrb-", ")", "-rrb-", "[", "-lsb-", "]", "-rsb-", "{", "-lcb-", "}", "-rcb-"}
	// Within a token, only round brackets are renamed.
	innerMarks = []string{"(", "-lrb-", ")", "-rrb-", " ", noBreakSpace}
	quotes     = []string{"‘", "`", "‛", "`", "‹", "`", "’", "'", "›", "'", "“", "``", "«", "``", "”", "''", "»", "''"}
)

const noBreakSpace = "\u00a0"

// rules are compiled on first use, which most commands never reach.
var rules = sync.OnceValue(func() []rule {
	return []rule{
		// Words that split: "can not", "gon na", "'t is", "dog 's", "do n't".
		matchBefore(`(?i:can)`, `(?i:not)`),
		matchBefore(`(?i:gon|wan)`, `(?i:na)`),
		matchBefore(`(?i:got)`, `(?i:ta)`),
		matchBefore(`(?i:gim|lem)`, `(?i:me)`),
		matchBefore(`'[tT]`, `(?i:is|was)`),
		matchBefore(dottedWord, apostrophe+clitic),
		matchBefore(`[A-Za-z]*[A-MO-Za-mo-z]`, negation),
		match(dottedWord),

		// Words that keep an apostrophe.
		match(apostrophe + `(?i:n` + apostrophe + `|em|till?|cause|[2-9]0s)|’[nN]`),
		matchBefore(`'[nN]|`+apostrophe+`\d\d`, `\s`),
		match(`(?i:[djl]|ol|somethin|dunkin)` + apostrophe),
		matchBefore(`[yY]`+apostrophe, `\pL`),
		match(`[A-HJ-XZn]` + innerQuote + `\pL{2,}`),
		match(`\pL+[aeiouyAEIOUY]` + innerQuote + `[aeiouA-Z]\pL*`),
		match(`(?i:c'mon|e'er|ev'ry|li'l|nat'l|nor'easter|s'mores|cont'd\.|o` + innerQuote + `o)`),
		matchBefore(`'`+clitic, `[^A-Za-z]`),
		match(`’` + clitic + `|` + negation).replacing(quotes...),

		// Addresses and markup.
		match(`(?i:https?)://[^\s"<>|(){}]+[^\s"<>|(){}.!?,-]`),
		match(`(?i:www)\.(?:[^\s"<>|(){}.!?,]+\.)+[A-Za-z]{2,4}(?:/` + urlTail + `)?`),
		match(`(?:[a-z#%&*+~[:^ascii:]]+\.)+(?i:com|net|org|edu)(?:/` + urlTail + `)?`),
		match(`<?[A-Za-z0-9][^\s"<>|(){}]*@(?:[^\s"<>|(){}.]+\.)*[^\s"<>|(){}.]+>?`),
		match(`@[A-Za-z_]\w*|#` + letter + `+`),
		match(`<(?:[!?][A-Za-z-][^>]*|/`+tagName+` *|`+tagName+
			`(?: +`+tagName+`(?: *= *(?:"[^"]*"|'[^']*'))?)* */? *)>`).replacing(" ", noBreakSpace),
		match(`&(?:amp|lt|gt|quot|apos|nbsp|[mn]dash);`).replacing("&amp;", "&", "&lt;", "<", "&gt;", ">",
			"&quot;", "", "&apos;", "", "&nbsp;", "", "&mdash;", "", "&ndash;", ""),
		match(`&#\d+;`),

		// Numbers, dates, fractions and whatever looks like a telephone number.
		match(`[-+]?(?:\p{Nd}+|\p{Nd}*(?:[.:,]\p{Nd}+)+)`),
		match(`\d{1,2}[-/]\d{1,2}[-/]\d{2,4}`),
		match(`(?:\d{1,4}[- ])?\d{1,4}(?:\\?/|⁄)\d{1,4}`).replacing(innerMarks...),
		match(`(?:\(\d{2,3}\) ?|\+{0,2}(?:\d{2,4}[- ])?\d{2,4}[- ])\d{3,4}[- ]?\d{3,5}`).replacing(innerMarks...),
		match(`[⁺⁻₊₋]?(?:[⁰¹²³⁴-⁹]+|[₀-₉]+)`),
		match(`[¼½¾⅓⅔¢£¤₠€]`).replacing("¼", "1/4", "½", "1/2", "¾", "3/4", "⅓", "1/3", "⅔", "2/3",
			"¢", "cents", "£", "#", "¤", "$", "₠", "$", "€", "$"),
		match(`[A-Z]*\$|[cCfF]#|[cC]\+\+`),

		// Periods that stay.
		matchBefore(`[A-Za-z]`, `\.(?: *\n| +`+anyOf(sentenceOpeners)+`\s)`),
		matchBefore(`(?:`+anyOf(closingAbbreviations+" "+states)+`|(?i:ph|ed)\.[dD])\.`, `(?s:..?)`),
		match(`(?:` + anyOf(titles) + `|[A-Za-z]|` + initials + `)\.`),
		matchBefore(anyOf(numberLabels)+`\.`, ` ?\d`),
		matchBefore(`(?:`+dottedWord+`|`+compound+`|`+dottedCompound+`|`+company+`)\.`, `[,;:、]`),
		matchBefore(`[\pL\p{Nd}]+(?:\.[\pL\p{Nd}]+)*\.`+anyOf(fileExtensions), `[\s.?!,]`),

		// Compounds.
		match(compound),
		match(dottedCompound),
		match(slashPart + `(?:\\?/` + slashPart + `){1,2}`),
		match(company).replacing("&amp;", "&"),
		match(`(?i:pro-|anti-|-[lr][rsc]b-|s&p-500)`),

		// Emoticons, which also catch the colon and bracket of "answer:( ".
		matchBefore(`[<>]?[:;=][-o*']?[()DPdpO\\{@|\[\]]`, `[^A-Za-z0-9]`).replacing(innerMarks...),
		match(eye + `_` + eye + `|\(` + eye + `[_.]?` + eye + `\)`).replacing(innerMarks...),

		// Punctuation. Some runs are one token, which pycocoevalcap's list then lacks.
		match(`[?!]+|\*+|(?:\\\*){1,3}|_+|#+|@+|-{5,}|<<|>>`),
		match(`-{2,4}|[–—―]`).as("--"),
		match(`\.{3,5}|…`).as("..."),
		match(`"|''`).as("''"),
		match("[`‘-‟‹›«»]{1,2}").replacing(quotes...),
		match(symbol).replacing(brackets...),
	}
})
