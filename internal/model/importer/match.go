package importer

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/release"
)

// A matcher finds the items of one task that samples ask. It holds the questions as a trie of
// words, since a prompt with subtitles is too long to be searched once for each item.
type matcher struct {
	key  *gold.Key
	next map[step]int
	ends map[int][]int // the places of the items whose question ends at a node
}

type step struct {
	node int
	word string
}

func newMatcher(key *gold.Key) *matcher {
	m := &matcher{key: key, next: map[step]int{}, ends: map[int][]int{}}
	for place, item := range key.Items {
		node := 0
		for _, word := range words(item.Question) {
			if m.next[step{node, word}] == 0 {
				m.next[step{node, word}] = len(m.next) + 1
			}
			node = m.next[step{node, word}]
		}
		m.ends[node] = append(m.ends[node], place)
	}
	return m
}

// words leaves out case and punctuation, which harnesses change.
func words(text string) []string {
	tokens, _ := sentences(text)
	return tokens
}

// sentences gives a text's words, and the places at which a sentence or a line begins.
func sentences(text string) (tokens []string, starts []int) {
	starts = []int{0}
	afterWord := false
	for rest := strings.ToLower(text); rest != ""; {
		// The full stop in "A.5" is not a decimal point.
		if n := wordLength(rest); n > 0 && (!afterWord || rest[0] != '.') {
			tokens, rest, afterWord = append(tokens, rest[:n]), rest[n:], true
			continue
		}
		mark, size := utf8.DecodeRuneInString(rest)
		if strings.ContainsRune("\n.:?!>]。：？！", mark) && starts[len(starts)-1] < len(tokens) {
			starts = append(starts, len(tokens))
		}
		rest, afterWord = rest[size:], false
	}
	return tokens, starts
}

// wordLength measures the word that a text starts with. A number is one, with its sign, decimals and %.
// It uses no regular expression, since a prompt can hold an hour of subtitles.
func wordLength(text string) int {
	unsigned := strings.TrimPrefix(strings.TrimPrefix(text, "-"), ".")
	rest := strings.TrimLeftFunc(unsigned, unicode.IsNumber)
	if len(rest) == len(unsigned) {
		isLetter := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }
		return len(text) - len(strings.TrimLeftFunc(text, isLetter))
	}
	for strings.HasPrefix(rest, ".") {
		after := strings.TrimLeftFunc(rest[1:], unicode.IsNumber)
		if len(after) == len(rest)-1 {
			break
		}
		rest = after
	}
	return len(text) - len(strings.TrimPrefix(rest, "%"))
}

// match gives the item that a sample asks, or else why none is certain.
func (m *matcher) match(s *sample) (id, reason string) {
	items := m.itemsIn(s.input)
	if s.input == "" { // only an id is left to go by
		for _, id := range s.ids {
			if item, found := m.key.Item(id); found && id != s.docID {
				items = append(items, item)
			}
		}
	}
	if len(items) == 0 {
		return "", unknownText
	}
	for _, item := range items {
		if slices.Contains(s.ids, item.ID) {
			return item.ID, ""
		}
	}
	// Many videos have the same question, so the video or the answer has to agree too.
	if s.videos != nil {
		items = slices.DeleteFunc(items, func(item release.Item) bool { return !m.shows(item, s.videos) })
		if len(items) == 1 {
			return items[0].ID, ""
		}
	} else if items[0].Options == nil {
		return "", ambiguous
	}
	fitting := slices.DeleteFunc(slices.Clone(items), func(item release.Item) bool {
		return contradictsGold(item, s.target)
	})
	switch {
	case len(fitting) == 1:
		return fitting[0].ID, ""
	case len(fitting) == 0 && len(items) > 0:
		return "", otherTarget
	}
	return "", ambiguous
}

// itemsIn finds the items whose question begins a sentence of a prompt, followed by their lettered options.
func (m *matcher) itemsIn(prompt string) (items []release.Item) {
	tokens, starts := sentences(prompt)
	found := map[int]bool{}
	for _, start := range starts {
		for node, at := 0, start; at < len(tokens); at++ {
			if node = m.next[step{node, tokens[at]}]; node == 0 {
				break
			}
			for _, place := range m.ends[node] {
				if item := m.key.Items[place]; !found[place] && hasOptionsAt(tokens, starts, at+1, item.Options) {
					found[place], items = true, append(items, item)
				}
			}
		}
	}
	return items
}

// hasOptionsAt reports whether the words from a place on are just these options, and then other sentences.
func hasOptionsAt(tokens []string, starts []int, at int, options []release.Option) bool {
	if at < len(tokens) && slices.Contains([]string{"options", "choices", "candidates"}, tokens[at]) {
		at++
	}
	for i, option := range options {
		want := words(release.Letter(i) + " " + option.Text)
		if len(tokens)-at < len(want) || !slices.Equal(tokens[at:at+len(want)], want) {
			return false
		}
		at += len(want)
	}
	return len(options) == 0 || at == len(tokens) ||
		slices.Contains(starts, at) && !strings.EqualFold(tokens[at], release.Letter(len(options)))
}

func (m *matcher) shows(item release.Item, videos []string) bool {
	clip := m.key.Clip(item.ClipID)
	return slices.ContainsFunc(videos, func(video string) bool {
		return video == clip.ID || video == clip.YouTubeID || video == stem(clip.LocalFile)
	})
}

// contradictsGold reports whether a target differs from the item's answer. A task gives its target as a
// letter, a position from 0 or a text, and one of these placeholders where it has none.
func contradictsGold(item release.Item, target string) bool {
	if target = strings.TrimSpace(target); len(item.Gold) == 0 || slices.Contains([]string{"", "None", "-1"}, target) {
		return false
	}
	spellings := slices.Clone(item.Gold)
	for i, option := range item.Options {
		if slices.Contains(item.Gold, release.Letter(i)) {
			spellings = append(spellings, strconv.Itoa(i), option.Text)
		}
	}
	return !slices.ContainsFunc(spellings, func(answer string) bool { return strings.EqualFold(answer, target) })
}
