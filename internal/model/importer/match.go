package importer

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/gold"
	"github.com/benchcut/benchcut/release"
)

// A matcher finds the items of one task that samples ask. It holds the questions as a trie of
// words, since a prompt with subtitles is too long to be searched once for each item.
type matcher struct {
	key  *gold.Key
	next map[step]int
	ends map[int][]int // the places of the items whose question ends at a node
	// captions has the items by their videos' names, where every sample is known to ask for a caption.
	captions map[string][]release.Item
}

type step struct {
	node int
	word string
}

// newMatcher is told whether the task is the only one that samples can be of.
func newMatcher(key *gold.Key, onlyTask bool) *matcher {
	m := &matcher{key: key, next: map[step]int{}, ends: map[int][]int{}}
	if onlyTask && key.Task.Answer.Kind == release.Caption {
		m.captions = map[string][]release.Item{}
	}
	for place, item := range key.Items {
		if m.captions != nil {
			for _, name := range m.videoNames(item) {
				m.captions[name] = append(m.captions[name], item)
			}
		}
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
	for _, video := range s.videos { // each harness has its own words for asking for a caption
		if len(items) == 0 {
			items = slices.Clone(m.captions[video])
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
		return contradictsGold(metric.FormOf(m.key.Task, item), item, s)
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
				if item := m.key.Items[place]; !found[place] && hasOptionsAt(tokens, starts, at+1, item) {
					found[place], items = true, append(items, item)
				}
			}
		}
	}
	return items
}

// hasOptionsAt reports whether the words from a place on are just an item's options, and then other sentences.
func hasOptionsAt(tokens []string, starts []int, at int, item release.Item) bool {
	options := item.Options
	if at < len(tokens) && slices.Contains([]string{"options", "choices", "candidates"}, tokens[at]) {
		at++
	}
	for i, option := range options {
		want := words(labelOf(item, i) + " " + option.Text)
		if len(tokens)-at < len(want) || !slices.Equal(tokens[at:at+len(want)], want) {
			return false
		}
		at += len(want)
	}
	return len(options) == 0 || at == len(tokens) ||
		slices.Contains(starts, at) && !strings.EqualFold(tokens[at], release.Letter(len(options)))
}

func labelOf(item release.Item, option int) string {
	if item.Labels != nil {
		return item.Labels[option]
	}
	return release.Letter(option)
}

func (m *matcher) videoNames(item release.Item) []string {
	clip := m.key.Clip(item.ClipID)
	return slices.Compact(slices.Sorted(slices.Values([]string{clip.ID, clip.YouTubeID, stem(clip.LocalFile)})))
}

func (m *matcher) shows(item release.Item, videos []string) bool {
	return slices.ContainsFunc(m.videoNames(item), func(name string) bool { return slices.Contains(videos, name) })
}

// contradictsGold reports whether a target differs from the item's answer. A task gives its target as a letter or
// label, a position from 0, a text, a number or a span, and one of these placeholders where it has none.
func contradictsGold(form metric.Form, item release.Item, s *sample) bool {
	target := strings.TrimSpace(s.target)
	if len(item.Gold) == 0 || slices.Contains([]string{"", "None", "-1"}, target) {
		return false
	}
	switch form.Kind {
	case release.Spans:
		const same = 0.98 // a dataset may store its times as 16-bit floats
		read := form.Read(s.wholeTarget, 1, false)
		return read == nil || form.Credit(release.IoU, read[0], item.Gold) < same
	case release.Number, release.Caption:
		return form.Credit(release.Exact, []string{target}, item.Gold) == 0
	}
	spellings := slices.Clone(item.Gold)
	for i, option := range item.Options {
		if label := labelOf(item, i); slices.Contains(item.Gold, release.Letter(i)) {
			spellings = append(spellings, strconv.Itoa(i), option.Text, label, label+". "+option.Text, label+": "+option.Text)
		}
	}
	return !slices.ContainsFunc(spellings, func(answer string) bool { return strings.EqualFold(answer, target) })
}
