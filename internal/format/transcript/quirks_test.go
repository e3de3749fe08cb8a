package transcript

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestFilesAsDownloadersAndEditorsLeaveThem(t *testing.T) {
	const first, second = "00:00:01.000 --> 00:00:02.000\n", "00:00:03.000 --> 00:00:04.000\n"
	header := func(ticks int64, local string) string {
		return fmt.Sprintf("WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:%d,LOCAL:%s\n\n", ticks, local)
	}
	start := header(900000, "00:00:00.000") + first + "one\n"
	for name, content := range map[string]string{
		"layers":       "WEBVTT\n\n" + first + "<c.a>one</c>\n\n" + first + "<c.b>one</c>\n\n" + second + "two\n",
		"layers apart": "1\n" + first + "one\n\n2\n" + second + "two\n\n3\n" + first + "<i>one</i>\n",
		"layers in json3": `{"events":[{"tStartMs":1000,"dDurationMs":1000,"segs":[{"utf8":"one"}]},` +
			`{"tStartMs":1000,"dDurationMs":1000,"segs":[{"utf8":"\u200bone"}]},` +
			`{"tStartMs":3000,"dDurationMs":1000,"segs":[{"utf8":"two"}]}]}`,
		"segments on one clock": start + "\n" + header(900000, "00:00:00.000") + first + "one\n\n" + second + "two\n",
		"segments on their own": start + header(1080000, "00:00:00.000") + first + "two\n",
		"both times move":       start + "\n\ufeff" + header(1080000, "00:00:02.000") + second + "two\n",
		"the clock wraps":       header(1<<33-90000, "00:00.000") + first + "one\n\n" + header(90000, "00:00.000") + first + "two\n",
		"a second header":       "WEBVTT\n\n" + first + "one\n\nWEBVTT\nKind: captions\n\n" + second + "two\n",
		"blank after a number":  "1\n\n" + first + "one\n\n2\n\n" + second + "two\n",
		"double spaced":         strings.ReplaceAll("1\n"+first+"one\n\n2\n"+second+"two\n", "\n", "\r\r\n"),
	} {
		words, err := Parse([]byte(content))
		want := []Line{{time.Second, 2 * time.Second, "one"}, {3 * time.Second, 4 * time.Second, "two"}}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if !slices.Equal(words.Lines(), want) {
			t.Errorf("%s: %v", name, words.Lines())
		}
	}

	words, err := Parse([]byte("1\n\n" + first + "42\n\n2\n\n" + second + "42\n"))
	if err != nil || string(words.Text()) != "42\n42\n" {
		t.Errorf("a spoken number: %+v, %v", words, err)
	}
	words, err = Parse([]byte(start + header(1800000, "00:00.000") + first + "two <00:01.500>three\n"))
	if err != nil || string(words.Cut(11400*time.Millisecond, time.Minute).Text()) != "three\n" {
		t.Errorf("word times in a later segment: %+v, %v", words, err)
	}
}

func TestEveryEnglishTrackIsFoundAndNoOther(t *testing.T) {
	names := []string{
		"id.de.vtt", "id.en-CA.vtt", "id.en-Xy12abc.vtt", "id.en-de.vtt", "id.en-pt-BR.vtt", "id.en.SRT", "id.en.vtt",
		"id.mp4", "id2.en.vtt", "talk.vtt",
	}
	want := []string{"talk.vtt", "id.en.vtt", "id.en.SRT", "id.en-CA.vtt", "id.en-Xy12abc.vtt"}
	if got := Among(names, "talk", "id", ""); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
