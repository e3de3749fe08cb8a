package publish

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/benchcut/benchcut/release"
)

var answerWords = regexp.MustCompile(`(?i)answer|gold|label`)

// checkNoticeLeak catches a line such as "q7's answer is now B", which may name the item by its
// id, its clip or its question. A changelog can reveal an answer in too many ways, such as
// "q7: A -> B", so it may not name the item at all. A bare number is more often a version or a
// count than an id.
func (p *publication) checkNoticeLeak(rel *release.Release, name, text string) error {
	if len(p.WithholdGold) == 0 {
		return nil
	}
	n, isChangelog := newNotice(text), changelogName.MatchString(name)
	for item := range rel.Items() {
		if !p.withholdsItem(item) {
			continue
		}
		clip := cmp.Or(rel.FindClip(item.ClipID), &release.Clip{})
		certain := n.lineQuoting(item.Question)
		if strings.ContainsFunc(item.ID, unicode.IsLetter) {
			certain = append(certain, n.linesNaming(item.ID)...)
		}
		hasGold := func(text string) bool {
			return slices.ContainsFunc(wordsOf(text), func(w string) bool { return slices.Contains(item.Gold, w) })
		}
		byID := n.linesNaming(item.ID, item.ClipID)
		byVideo := n.linesNaming(clip.YouTubeID, clip.LocalFile, path.Base(clip.LocalFile))
		for _, i := range slices.Concat(certain, byID, byVideo) {
			text := n.section(i)
			// A credit names a video beside any words, such as "record label".
			leaks := strings.Contains(strings.ToLower(text), "answer") || isChangelog && hasGold(text)
			if slices.Contains(certain, i) {
				text += "\n" + n.section(min(i+1, len(n.lines)-1)) // the sentence may be wrapped
				leaks = isChangelog || hasGold(n.section(i)) || answerWords.MatchString(text)
			} else if isChangelog || slices.Contains(byID, i) {
				leaks = leaks || answerWords.MatchString(text)
			}
			if leaks || containsPhrase(text, answerTexts(item)) || containsSpan(text, p.spansOf(item)) {
				return fmt.Errorf("nothing was published: %s:%d may reveal the withheld answer to item %s; "+
					"remove the line", name, i+1, release.Printable(item.ID))
			}
		}
	}
	return nil
}

// A notice is a text in which to look for what names an item, in any letter case.
type notice struct {
	lines   []string
	linesOf map[string][]int // by word
	flat    string           // with single spaces for all blanks
	starts  []int            // of each line in flat
}

func newNotice(text string) *notice {
	n := &notice{lines: strings.Split(strings.ReplaceAll(text, `\`, ""), "\n"), linesOf: map[string][]int{}}
	var flat strings.Builder
	for i, line := range n.lines {
		line = strings.ToLower(line)
		for _, word := range slices.Concat(wordsOf(line), wordsOf(strings.ReplaceAll(line, "/", " "))) {
			n.linesOf[word] = append(n.linesOf[word], i)
			if plain := strings.Trim(word, "_"); plain != word && plain != "" { // it may be in italics
				n.linesOf[plain] = append(n.linesOf[plain], i)
			}
		}
		n.starts = append(n.starts, flat.Len())
		for word := range strings.FieldsSeq(line) {
			flat.WriteString(word + " ")
		}
	}
	n.flat = flat.String()
	return n
}

// wordsOf keeps the marks that an id can have inside it.
func wordsOf(line string) (words []string) {
	endsID := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\"(),:;*[]|", r) }
	for word := range strings.FieldsFuncSeq(line, endsID) {
		if word = strings.TrimRight(word, ".!?"); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// linesNaming gives the lines that have any of some names as a word.
func (n *notice) linesNaming(names ...string) (lines []int) {
	for _, name := range names {
		lines = append(lines, n.linesOf[strings.ToLower(name)]...)
	}
	return lines
}

// lineQuoting gives the line on which a question first begins, however it is wrapped.
func (n *notice) lineQuoting(question string) []int {
	question = strings.Join(strings.Fields(strings.ToLower(strings.TrimRight(question, "?. "))), " ")
	at := strings.Index(n.flat, question)
	if question == "" || at < 0 {
		return nil
	}
	after, _ := slices.BinarySearch(n.starts, at+1)
	return []int{after - 1}
}

// section is a line or, if it is a heading, its whole section.
func (n *notice) section(i int) string {
	end := i + 1
	for strings.HasPrefix(n.lines[i], "#") && end < len(n.lines) && !strings.HasPrefix(n.lines[end], "#") {
		end++
	}
	return strings.Join(n.lines[i:end], "\n")
}
