package transcript

import (
	"strings"
	"testing"
)

func TestBenchmarksSubtitlesReadAlike(t *testing.T) {
	const want = "WEBVTT\n\n00:00:01.230 --> 00:00:02.000\nfirst café\n\n00:01:03.000 --> 00:01:04.500\nsecond\n"
	for _, text := range []string{
		`[{"timestamp": [1.23, 2], "text": " first caf\u00e9"},` + "\n" + `{"timestamp": [63.0, 64.5], "text": "second"}]`,
		"[\n" + `{"start": "00:00:01.230", "end": "00:00:02.000", "line": "first\ncafé"},
			{"start": "00:00:02.000", "end": "00:00:02.010", "line": " "},
			{"start": "00:01:03.000", "end": "00:01:04.500", "line": "second"}]`,
		"1\n00:00:01,230 --> 00:00:02,000\n<font color=\"white\" size=\".72c\">first café</font>\n\n" +
			"2\n00:01:03,000 --> 00:01:04,500\n<font color=\"white\" size=\".72c\">second</font>\n",
	} {
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			if got := string(parse(t, saved).VTT()); got != want {
				t.Errorf("%q gave %q", saved, got)
			}
		}
	}
}

func TestLineWithoutAnEndLastsUntilTheClipsEnd(t *testing.T) {
	words := parse(t, `[{"timestamp": [98, null], "text": "last"}]`)
	for span, want := range map[[2]int]string{
		{0, 100_000}:      "\n00:01:38.000 --> 00:01:40.000\nlast\n",
		{99_000, 100_000}: "\n00:00:00.000 --> 00:00:01.000\nlast\n",
		{0, 98_000}:       "",
	} {
		if got := string(words.Cut(ms(span[0]), ms(span[1])).VTT()); got != "WEBVTT\n"+want {
			t.Errorf("%v ms gave %q", span, got)
		}
	}
}
