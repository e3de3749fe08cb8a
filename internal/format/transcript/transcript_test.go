package transcript

import (
	"bytes"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line can still choose another

func ms(n int) time.Duration { return time.Duration(n) * time.Millisecond }

// speech is lines of words, in time order.
type speech [][]word

// kettle has a line of one word, a line said twice, and a silence.
var kettle = speech{
	{{ms(1200), "put"}, {ms(1520), "the"}, {ms(1839), "kettle"}},
	{{ms(3000), "on"}},
	{{ms(4400), "no"}, {ms(4700), "no"}},
	{{ms(5400), "no"}, {ms(5700), "no"}},
	{{ms(20000), "it's"}, {ms(20400), "R&D"}},
}

const kettleText = "put the kettle\non\nno no\nno no\nit's R&D\n"

func (s speech) end(i int) time.Duration {
	if i+1 < len(s) {
		return s[i+1][0].at
	}
	return s[i][len(s[i])-1].at + time.Second
}

// rolling writes YouTube's automatic WebVTT.
func (s speech) rolling() string {
	vtt, previous := "WEBVTT\nKind: captions\nLanguage: en\n", " "
	for i, words := range s {
		tagged := vttEscaper.Replace(words[0].text)
		for _, w := range words[1:] {
			tagged += fmt.Sprintf("<%s><c> %s</c>", stamp(w.at), vttEscaper.Replace(w.text))
		}
		const cue = "\n%s --> %s align:start position:0%%\n%s\n%s\n"
		hold, said := s.end(i)-holdLength, vttEscaper.Replace(line{words: words}.text())
		vtt += fmt.Sprintf(cue+cue, stamp(words[0].at), stamp(hold), previous, tagged, stamp(hold), stamp(s.end(i)), said, " ")
		previous = said
	}
	return vtt
}

// stripped writes it as Social-IQ has it: without tags or cue settings.
func (s speech) stripped() string {
	return regexp.MustCompile(`<[^>]*>| align.*`).ReplaceAllString(s.rolling(), "")
}

func (s speech) srv3() string {
	xml := `<?xml version="1.0" encoding="utf-8" ?><timedtext format="3"><body><w t="0" id="1"/>`
	for _, words := range s {
		xml += fmt.Sprintf(`<p t="%d" d="30000" w="1">`, words[0].at.Milliseconds())
		for _, w := range words {
			xml += fmt.Sprintf(`<s t="%d" ac="0"> %s</s>`, (w.at - words[0].at).Milliseconds(), vttEscaper.Replace(w.text))
		}
		xml += fmt.Sprintf("</p><p t=\"%d\" w=\"1\" a=\"1\">\n</p>", words[0].at.Milliseconds()+5)
	}
	return xml + "</body></timedtext>"
}

func (s speech) json3() string {
	events := []string{`{"tStartMs":0,"dDurationMs":99000,"id":1}`}
	for _, words := range s {
		var segments []string
		for _, w := range words {
			segments = append(segments, fmt.Sprintf(`{"utf8":" %s","tOffsetMs":%d}`, w.text, (w.at-words[0].at).Milliseconds()))
		}
		events = append(events, fmt.Sprintf(`{"tStartMs":%d,"dDurationMs":30000,"segs":[%s]},{"tStartMs":%[1]d,"aAppend":1,"segs":[{"utf8":"\n"}]}`,
			words[0].at.Milliseconds(), strings.Join(segments, ",")))
	}
	return `{"wireMagic":"pb3","events":[` + strings.Join(events, ",") + "]}"
}

const uploadedVTT = `WEBVTT

STYLE
::cue { color: lime }

first
00:01.000 --> 00:03.000 line:90%
<v Ana>ANA: <i>Tea?</i>
Or&nbsp;coffee?

NOTE this is not said

00:03.000 --> 00:05.000
[LAUGHS] 1 &lt; 2

00:05.000 --> 00:07.000
42
`

const uploadedSRT = `1
00:00:01,000 --> 00:00:03,000
{\an8}ANA: <i>Tea?</i>
Or coffee?

2
00:00:03,000 --> 00:00:05,000
[LAUGHS] 1 < 2

3
00:00:05,000 --> 00:00:07,000
42
`

var uploaded = map[string]string{
	"vtt": uploadedVTT, "srt": uploadedSRT,
	"srv3": `<timedtext format="3"><body><p t="1000" d="2000">ANA: <s>Te</s><s>a?</s><br/>Or coffee?</p>` +
		`<p t="3000" d="2000">[LAUGHS] 1 &lt; 2</p><p t="5000" d="2000">42</p></body></timedtext>`,
	"srv1": `<transcript><text start="1" dur="2">ANA: Tea? Or coffee?</text><text start="3.0" dur="2">[LAUGHS] 1 &amp;lt; 2</text>` +
		`<text start="5" dur="2">42</text></transcript>`,
	"json3": `{"events":[{"tStartMs":1000,"dDurationMs":2000,"segs":[{"utf8":"ANA: Tea?\nOr coffee?"}]},` +
		`{"tStartMs":3000,"dDurationMs":2000,"segs":[{"utf8":"[LAUGHS] 1 < 2"}]},{"tStartMs":5000,"segs":[{"utf8":"42"}]}]}`,
}

func parse(t interface{ Fatalf(string, ...any) }, text string) *Transcript {
	parsed, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return parsed
}

// asSaved is a file as editors and copies leave it.
func asSaved(text string) []string {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return []string{
		text, wide, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
		strings.TrimSpace(text), "\n" + text + "\n\n", strings.ReplaceAll(text, "\n \n", "\n\n"), strings.ReplaceAll(text, "\n \n", "\n"),
		strings.ReplaceAll(text, "\n", " \n"),
	}
}

func TestEachSpokenWordOnceAndTrueRepeatsStay(t *testing.T) {
	for name, text := range map[string]string{"rolling": kettle.rolling(), "stripped": kettle.stripped(), "srv3": kettle.srv3(), "json3": kettle.json3()} {
		for i, saved := range asSaved(text) {
			if got := parse(t, saved); string(got.Text()) != kettleText || !got.Automatic {
				t.Errorf("%s, form %d: %s %q", name, i, got.Track(), got.Text())
			}
		}
	}
}

func TestUploadedTracksAreTakenAsTheyAre(t *testing.T) {
	want := []Line{{ms(1000), ms(3000), "ANA: Tea? Or coffee?"}, {ms(3000), ms(5000), "[LAUGHS] 1 < 2"}, {ms(5000), ms(7000), "42"}}
	for name, text := range uploaded {
		for i, saved := range asSaved(text) {
			if got := parse(t, saved); !slices.Equal(got.Lines(), want) || got.Automatic {
				t.Errorf("%s, form %d: %s %v", name, i, got.Track(), got.Lines())
			}
		}
	}
	const chorus = "WEBVTT\n\n00:01.000 --> 00:02.000\nhey\nho\n\n00:02.000 --> 00:03.000\nho\nhey\n\n00:03.000 --> 00:04.000\nhey\n"
	if got := string(parse(t, chorus).Text()); got != "hey ho\nho hey\nhey\n" {
		t.Errorf("a chorus was taken for rolling captions: %q", got)
	}
}

func TestStrippedFileMayBeginOnAnyCue(t *testing.T) {
	cues := strings.Split(kettle.stripped(), "\n\n")[1:]
	for first := range len(cues) - 2 {
		want := strings.Join(strings.SplitAfter(kettleText, "\n")[(first+1)/2:], "")
		if got := string(parse(t, "WEBVTT\n\n"+strings.Join(cues[first:], "\n\n")).Text()); got != want {
			t.Errorf("from cue %d: %q, want %q", first, got, want)
		}
	}
}

func TestAnySpanHoldsTheWordsThatBeginInIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		said := speech{{{0, "well"}, {ms(100), "now"}}} // a rolling file of single words has no word times
		at := ms(100)
		for range rapid.IntRange(1, 8).Draw(t, "lines") {
			var words []word
			for range rapid.IntRange(1, 3).Draw(t, "words") {
				at += ms(100 * rapid.IntRange(1, 20).Draw(t, "pause"))
				words = append(words, word{at, rapid.SampledFrom([]string{"no", "yes", ">>"}).Draw(t, "word")})
			}
			said = append(said, words)
		}
		start := ms(100 * rapid.IntRange(0, int(at/ms(100))).Draw(t, "start"))
		end := start + ms(100*rapid.IntRange(1, 100).Draw(t, "length"))
		var want []string
		for _, w := range slices.Concat(said...) {
			if start <= w.at && w.at < end {
				want = append(want, w.text)
			}
		}
		for _, text := range []string{said.rolling(), said.srv3(), said.json3()} {
			if got := strings.Fields(string(parse(t, text).Cut(start, end).Text())); !slices.Equal(got, want) {
				t.Fatalf("got %q, want %q, of\n%s", got, want, text)
			}
		}
	})
}

func TestWithoutWordTimesALineGoesWhereMostOfItIs(t *testing.T) {
	for _, c := range []struct {
		text       string
		start, end int
		want       string
	}{
		{uploadedSRT, 2100, 6000, "[LAUGHS] 1 < 2\n42\n"},
		{uploadedSRT, 2000, 3900, "ANA: Tea? Or coffee?\n"},
		{uploadedSRT, 3200, 3400, "[LAUGHS] 1 < 2\n"},
		{uploadedSRT, 7000, 9000, ""},
		{kettle.stripped(), 10000, 19000, ""}, // the line before the silence is still on screen
	} {
		if got := string(parse(t, c.text).Cut(ms(c.start), ms(c.end)).Text()); got != c.want {
			t.Errorf("%d to %d ms: %q, want %q", c.start, c.end, got, c.want)
		}
	}
}

func TestVTTCountsFromTheClipsStart(t *testing.T) {
	const want = "WEBVTT\n\n00:00:00.200 --> 00:00:14.500\nno\n\n00:00:14.500 --> 00:00:15.000\nit's R&amp;D\n"
	if got := string(parse(t, kettle.json3()).Cut(ms(5500), ms(20500)).VTT()); got != want {
		t.Errorf("got %q", got)
	}
}

func TestBadCaptionsNameTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"": "empty", "WEBVTT\n": "no words", "{}": "no words", "just some text": "not WebVTT", "<html></html>": "<html>",
		`{"events":[`: "not json3", "<timedtext><p>": "not srv3", "WEBVTT\n\n00:01.000 --> 00:02.000\ncaf\xe9": "UTF-8",
		"WEBVTT\n\n00:01.000 --> soon\nhi":                      "line 3",
		`{"events":[{"tStartMs":1e300,"segs":[{"utf8":"a"}]}]}`: "past 10000 hours",
		`<timedtext><p t="NaN">a</p></timedtext>`:               "negative or past",
		"[]": "no words", `[{"timestamp": [0, 1], "text": "a"}`: "not a JSON list", "[Music]": "not WebVTT",
		`[{"timestamp": [0, 1], "text": "a"}, {"timestamp": [null, 2], "text": "b"}]`: "entry 2: expected",
		`[{"timestamp": [0], "text": "a"}]`:                                           "entry 1: expected", `[{"start": 1, "end": 2, "line": "a"}]`: "entry 1: expected",
		`[{"timestamp": [-1, 1], "text": "a"}]`: "negative", `[{"start": "0:01", "end": "soon", "line": "a"}]`: `"soon" is not a time`,
		strings.Repeat(" ", MaxSize+1):                "limit of 32 MiB",
		strings.Repeat(`{"a":`, 100000):               "not json3",
		"<timedtext>" + strings.Repeat("<a>", 100000): "nested",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: got %v, want %q", text, err, cause)
		}
	}
}

func TestBestFileBesideAVideo(t *testing.T) {
	dir := t.TempDir()
	video := filepath.Join(dir, "A talk [-abcDEF1234].webm")
	testenv.WriteFile(t, filepath.Join(dir, "-abcDEF1234.de.srt"), uploadedSRT)
	if paths := Beside(video, "-abcDEF1234"); paths != nil {
		t.Errorf("found %v", paths)
	}
	for _, step := range [][3]string{
		{"-abcDEF1234.en.json3", "", "-abcDEF1234.en.json3: the captions are empty"},
		{"A talk [-abcDEF1234].en.vtt", kettle.stripped(), "automatic (A talk [-abcDEF1234].en.vtt)"},
		{"-abcDEF1234.en.srv3", kettle.srv3(), "automatic (-abcDEF1234.en.srv3)"},
		{"-abcDEF1234.en.srt", uploadedSRT, "uploaded (-abcDEF1234.en.srt)"},
	} {
		testenv.WriteFile(t, filepath.Join(dir, step[0]), step[1])
		best, err := Read(Beside(video, "-abcDEF1234")...)
		if err != nil && err.Error() != step[2] || err == nil && best.Track() != step[2] {
			t.Errorf("with %s: %+v, %v", step[0], best, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range uploaded {
		f.Add([]byte(text))
	}
	for _, text := range []string{kettle.rolling(), kettle.stripped(), kettle.srv3(), kettle.json3()} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		whole, err := Parse(data)
		if err != nil {
			return
		}
		for _, l := range whole.Cut(ms(1500), ms(5000)).Lines() {
			if l.Start < 0 || l.End < l.Start || l.End > ms(3500) || l.Text == "" || strings.ContainsAny(l.Text, "\n\x1b") {
				t.Fatalf("line %+v", l)
			}
		}
		if got := bytes.Count(whole.VTT(), []byte("-->")); got != len(whole.Lines()) {
			t.Fatalf("%d cues for %d lines", got, len(whole.Lines()))
		}
	})
}
