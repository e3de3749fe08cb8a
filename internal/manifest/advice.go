package manifest

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/memo"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// The reasons, next steps and warnings in a lock must not depend on the front end, so they name an
// option in backquotes, as in `media`. The first releases stored the command line's flags instead.

// storedOptions are those that stored text may name. One whose name starts with another's comes first.
var storedOptions = []option.Name{
	option.Media, option.Excerpts, option.Trims, option.Offset, option.Offline, option.Timeout,
	"match", "retry", "clamp", "pace", "resolver", "cookies-from-browser", "cookies", "youtube-client", "frame-rate",
}

// legacyName is an option as the first releases stored it.
func legacyName(name option.Name) string { return "--" + string(name) }

// Respell prepares stored text for the user, by spelling its options as this program's front end does.
func Respell(text string) string { return translate(text, option.Key, option.Name.String) }

// Neutral is the reverse: it prepares a message for storing.
func Neutral(text string) string { return translate(text, option.Name.String, option.Key) }

// replacers are kept by the spellings that they translate between, since making one takes far longer
// than using it, and a lock may have a reason for each of 100,000 clips.
var replacers memo.Map[[2]string, *strings.Replacer]

func translate(text string, from, to func(option.Name) string) string {
	// A front end spells all the stored options in one way, so any of them identifies the spelling.
	replacer, _ := replacers.Get([2]string{from(option.Media), to(option.Media)}, func() (*strings.Replacer, error) {
		var pairs []string
		for _, name := range storedOptions {
			pairs = append(pairs, from(name), to(name), legacyName(name), to(name))
		}
		return strings.NewReplacer(pairs...), nil
	})
	return replacer.Replace(text)
}

// SameLock reports whether two lock files differ at most in how they spell options.
func SameLock(pathA, pathB string) bool {
	var locks [2]*bufio.Reader
	for i, path := range []string{pathA, pathB} {
		file, err := os.Open(path)
		if err != nil {
			return false
		}
		defer file.Close()
		locks[i] = bufio.NewReader(file)
	}
	for {
		a, errA := locks[0].ReadString('\n')
		b, errB := locks[1].ReadString('\n')
		if a != b && Neutral(a) != Neutral(b) {
			return false
		}
		if errA != nil || errB != nil {
			return errors.Is(errA, io.EOF) && errors.Is(errB, io.EOF)
		}
	}
}
