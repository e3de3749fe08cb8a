package archive

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const extension = `\.(?:zip|tar|tgz|tar\.gz|rar|7z|tar\.(?:xz|zst|bz2))`

var (
	wholeName = regexp.MustCompile(`(?i)` + extension + `$`)
	spanName  = regexp.MustCompile(`(?i)^(.+\.z)\d{2,4}$`)
	// partNames match what comes before a part's counter, and the counter. Without the word "part", only
	// letters that no extension has are taken for one.
	partNames = []*regexp.Regexp{
		regexp.MustCompile(`^((?i:.+[._-]part[._-]?))(\d{1,5}|[a-z]{1,2}|a[a-z]{2,3})$`),
		regexp.MustCompile(`^((?i:.+` + extension + `[._-]?))(\d{1,5}|[a-f][a-z]|a[a-f][a-z])$`),
	}
	chunkName = regexp.MustCompile(`^(.*?)(\d{1,5})((?i:\.zip))$`)
)

// Named reports whether a file's name is that of an archive or of a part of one, in a format that is
// read or in one that users must be told is not.
func Named(name string) bool {
	// This is asked of every file in a folder, most of which the patterns need not see.
	lower := strings.ToLower(name)
	mayBe := slices.ContainsFunc([]string{".z", ".tar", ".tgz", ".rar", ".7z", "part"}, func(hint string) bool {
		return strings.Contains(lower, hint)
	})
	return mayBe && (wholeName.MatchString(name) || spanName.MatchString(name) || IsPart(name))
}

// IsPart reports whether a name is that of a piece of a file that was split, as videos.tar.part.aa is.
func IsPart(name string) bool {
	_, ok := parsePart(name)
	return ok
}

var partWord = regexp.MustCompile(`(?i)[._-]?(part[._-]?)?$`)

// Whole is the name that the archive would have in one piece.
func Whole(name string) string {
	if p, ok := parsePart(name); ok {
		return partWord.ReplaceAllString(p.prefix, "")
	}
	if m := spanName.FindStringSubmatch(name); m != nil && strings.HasSuffix(m[1], "Z") {
		return m[1] + "IP"
	} else if m != nil {
		return m[1] + "ip"
	}
	return name
}

// Stem is an archive's name without its counter and extensions.
func Stem(name string) string { return wholeName.ReplaceAllString(Whole(name), "") }

// IsCompressedTar goes by the name alone.
func IsCompressedTar(name string) bool {
	ext := strings.ToLower(path.Ext(Whole(name)))
	return ext == ".gz" || ext == ".tgz"
}

// Spans names the files of a zip that `zip -s` wrote, of which the last has the given name.
func Spans(last string, count int) (names []string) {
	for i := 1; i < count; i++ {
		names = append(names, fmt.Sprintf("%s%02d", last[:len(last)-len("ip")], i))
	}
	return append(names, last)
}

// A part is a file's name, split around its counter.
type part struct{ prefix, counter, suffix string }

func (p part) String() string { return p.prefix + p.counter + p.suffix }

func parsePart(name string) (part, bool) {
	for _, pattern := range partNames {
		if m := pattern.FindStringSubmatch(name); m != nil && !wholeName.MatchString(name) {
			return part{prefix: m[1], counter: m[2]}, true
		}
	}
	return part{}, false
}

func parseChunk(name string) (part, bool) {
	if m := chunkName.FindStringSubmatch(name); m != nil {
		return part{m[1], m[2], m[3]}, true
	}
	return part{}, false
}

func (p part) isNumbered() bool { return p.counter[0] <= '9' }

func (p part) number() (n int) {
	if p.isNumbered() {
		n, _ = strconv.Atoi(p.counter)
		return n
	}
	for _, letter := range p.counter {
		n = n*26 + int(letter-'a')
	}
	return n
}

// at is the part with another number, and a counter at least as wide.
func (p part) at(n int) part {
	if p.isNumbered() {
		p.counter = fmt.Sprintf("%0*d", len(p.counter), n)
		return p
	}
	letters := []byte(p.counter)
	for i := len(letters) - 1; i >= 0; i, n = i-1, n/26 {
		letters[i] = byte('a' + n%26)
	}
	p.counter = string(letters)
	return p
}

// A Series is the pieces of a file that was split, as far as a folder has them.
type Series struct{ parts []part }

// PartsOf finds the series of a name for which IsPart holds, among the names of a folder.
func PartsOf(name string, folder []string) Series { return seriesOf(name, folder, parsePart) }

// ChunksOf finds the zips whose names differ from this one's only in a last number. Mostly each is
// whole, but CG-Bench's are the pieces of one.
func ChunksOf(name string, folder []string) Series { return seriesOf(name, folder, parseChunk) }

func seriesOf(name string, folder []string, parse func(string) (part, bool)) (s Series) {
	own, ok := parse(name)
	for _, other := range folder {
		if !ok || !strings.HasPrefix(other, own.prefix) {
			continue
		}
		p, isPart := parse(other)
		if isPart && p.prefix == own.prefix && p.suffix == own.suffix && p.isNumbered() == own.isNumbered() &&
			(p.isNumbered() || len(p.counter) == len(own.counter)) {
			s.parts = append(s.parts, p)
		}
	}
	slices.SortStableFunc(s.parts, func(a, b part) int { return a.number() - b.number() })
	return s
}

// Names are in order.
func (s Series) Names() (names []string) {
	for _, p := range s.parts {
		names = append(names, p.String())
	}
	return names
}

// Gap names the first part that is missing before the last, or is empty. Numbers may count from 0 or 1.
func (s Series) Gap() string {
	want := 0
	for i, p := range s.parts {
		if i == 0 && p.isNumbered() {
			want = min(p.number(), 1)
		}
		if p.number() > want {
			return s.parts[0].at(want).String()
		}
		want = p.number() + 1
	}
	return ""
}

// Zeroth names the part before the first, if the first has the number 1.
func (s Series) Zeroth() string {
	if first := s.parts[0]; first.isNumbered() && first.number() == 1 {
		return first.at(0).String()
	}
	return ""
}

// Next names the part that would follow the last.
func (s Series) Next() string {
	last := s.parts[len(s.parts)-1]
	return last.at(last.number() + 1).String()
}
