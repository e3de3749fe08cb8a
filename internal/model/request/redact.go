package request

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
)

//go:embed terms.txt
var defaultTerms embed.FS

// A Redactor replaces words that give a relationship away, such as kinship terms and honorifics.
type Redactor struct {
	terms map[string][]term // by first word in lower case, the longest first
	sum   []byte
}

type term struct {
	text, replacement string
	pattern           *regexp.Regexp // anchored; its first group is the term
}

var (
	word        = regexp.MustCompile(`[\pL\pN\pM]+`)
	heading     = regexp.MustCompile(`^\[.+\]$`)
	termToRegex = strings.NewReplacer(" ", `\s+`, "'", `['’]`, "’", `['’]`)
)

// NewRedactor reads a list of terms, or with an empty path takes benchcut's own. The list has a
// term on each line, below a line such as [PERSON] that says what replaces it. A term in lower
// case matches in any case.
func NewRedactor(path string) (*Redactor, error) {
	file := records.Named(path)
	if path == "" {
		file = records.Embedded(defaultTerms, "terms.txt")
	}
	list, err := file.Text()
	if err != nil {
		return nil, err
	}
	r := &Redactor{terms: map[string][]term{}}
	hash := sha256.New()
	replacement := "[PERSON]"
	for i, line := range strings.Split(list, "\n") {
		text := strings.Join(strings.Fields(line), " ")
		switch first := word.FindString(text); {
		case text == "" || text[0] == '#':
		case heading.MatchString(text):
			replacement = text
		case first == "" || !strings.HasPrefix(text, first) || strings.ContainsAny(line, ",;=") || len(text) > 200:
			return nil, fmt.Errorf("%s:%d: %s is not one term; write a term on each line, "+
				"below a line such as [PERSON] or [TITLE]", path, i+1, records.Quote(text))
		default:
			r.add(strings.ToLower(first), text, replacement)
			fmt.Fprintln(hash, replacement, text)
		}
	}
	if len(r.terms) == 0 {
		return nil, fmt.Errorf("%s lists no term to redact", path)
	}
	r.sum = hash.Sum(nil)
	return r, nil
}

func (r *Redactor) add(first, text, replacement string) {
	pattern := `^(` + termToRegex.Replace(regexp.QuoteMeta(text)) + `)(?:$|[^\pL\pN\pM])`
	if text == strings.ToLower(text) {
		pattern = `(?i)` + pattern
	}
	r.terms[first] = append(r.terms[first], term{text, replacement, regexp.MustCompile(pattern)})
	slices.SortStableFunc(r.terms[first], func(a, b term) int { return len(b.text) - len(a.text) })
}

// Apply replaces each term that stands as whole words. A nil Redactor changes nothing.
func (r *Redactor) Apply(text string) string {
	if r == nil {
		return text
	}
	var out strings.Builder
	done := 0
	for _, at := range word.FindAllStringIndex(text, -1) {
		for _, t := range r.terms[strings.ToLower(text[at[0]:at[1]])] {
			if m := t.pattern.FindStringSubmatch(text[at[0]:]); m != nil && at[0] >= done {
				out.WriteString(text[done:at[0]] + t.replacement + strings.Repeat("\n", strings.Count(m[1], "\n")))
				done = at[0] + len(m[1])
			}
		}
	}
	return out.String() + text[done:]
}

func (r *Redactor) digest() string {
	if r == nil {
		return ""
	}
	return fmt.Sprintf("%.3x", r.sum)
}
