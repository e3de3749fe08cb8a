//go:build realdata

package transcript

import (
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func readReal(t *testing.T, name string) *Transcript {
	return parse(t, testenv.ReadFile(t, testenv.Folder(t, "BENCHCUT_SHARED", "data", "captions", name)))
}

func TestRealFiles(t *testing.T) {
	for name, want := range map[string]struct {
		words     int
		automatic bool
	}{
		"auto-battery.en.vtt": {120, true}, "auto-battery.en.srv3": {120, true},
		"auto-legacy.en.vtt": {8, true}, "auto-podcast.en.json3": {66, true},
		"manual-_xYSQe9oq6c.en.vtt": {192, false}, "manual-eIUqw3_YcCI.en.vtt": {208, false},
	} {
		got := readReal(t, name)
		text := string(got.Text())
		if n := len(strings.Fields(text)); n != want.words || got.Automatic != want.automatic || strings.Contains(text, "<") || strings.Contains(text, "&nbsp") {
			t.Errorf("%s: %s, %d words, want %+v:\n%s", name, got.Track(), n, want, text)
		}
	}
}

func TestRealVTTAndSrv3AgreeOnAnySpan(t *testing.T) {
	vtt, srv3 := readReal(t, "auto-battery.en.vtt"), readReal(t, "auto-battery.en.srv3")
	var edges []time.Duration // the words of a span change only at these
	for _, l := range srv3.lines {
		for _, w := range l.words {
			edges = append(edges, w.at, w.at+time.Millisecond)
		}
	}
	for i, start := range edges {
		for _, end := range edges[i+1:] {
			if a, b := string(vtt.Cut(start, end).Text()), string(srv3.Cut(start, end).Text()); a != b {
				t.Fatalf("%v to %v: %q and %q", start, end, a, b)
			}
		}
	}
}
