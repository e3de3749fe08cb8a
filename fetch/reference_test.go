package fetch

import (
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/youtube/youtubeid"
)

var links = map[string]time.Duration{
	id: 0, " " + id + "\n": 0,
	"https://www.youtube.com/watch?v=" + id:                       0,
	"http://m.youtube.com/watch?feature=share&v=" + id + "&t=90":  seconds(90),
	"https://music.youtube.com/watch?v=" + id + "&list=PL1&t=90s": seconds(90),
	"www.youtube.com/watch?v=" + id + "#t=1h2m3s":                 seconds(3723),
	"HTTPS://WWW.YOUTUBE.COM/watch?v=" + id + "&t=2m":             seconds(120),
	"youtu.be/" + id + "?si=abc&t=1m30":                           seconds(90),
	"https://youtu.be/" + id + "&t=16.3":                          16300 * time.Millisecond,
	"https://youtube.com/shorts/" + id + "/":                      0,
	"https://www.youtube.com/live/" + id + "?t=5":                 seconds(5),
	"https://www.youtube-nocookie.com/embed/" + id + "?start=7":   seconds(7),
}

func TestReadsEveryFormOfLink(t *testing.T) {
	for text, start := range links {
		if got, err := ParseReference(text); err != nil || got != (Reference{YouTubeID: id, Start: start}) {
			t.Errorf("%q: %#v, %v", text, got, err)
		}
	}
	for _, text := range []string{"https://files.example/a.mp4?v=" + id, "https://notyoutube.com/watch?v=" + id, "https://youtube.com.example/" + id} {
		if got, err := ParseReference(text); err != nil || got != (Reference{URL: text}) {
			t.Errorf("%q: %#v, %v", text, got, err)
		}
	}
}

func TestBadReferencesAreRefusedWithoutTheirSecrets(t *testing.T) {
	for text, cause := range map[string]string{
		"": "not a YouTube id", "#NAME?": "not a YouTube id", id[1:]: "not a YouTube id", "=" + id: "not a YouTube id",
		"file:///videos/a.mp4":                       "http or https",
		"concat:a.mp4|b.mp4":                         "http or https",
		"ftp://me:secret@files.example/a?key=secret": "files.example/a",
		"https://www.youtube.com/playlist?list=PL1":  "no single video",
		"https://www.youtube.com/embed/videoseries":  "no single video",
		"https://www.youtube.com/@channel":           "no single video",
		"https://youtu.be/" + id + "?t=1:30":         "90s or 1m30s",
	} {
		if _, err := ParseReference(text); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: %v", text, err)
		}
	}
	if got := (Reference{URL: "https://me:secret@files.example/a.mp4?key=secret"}).String(); got != "https://files.example/a.mp4" {
		t.Errorf("shown as %s", got)
	}
}

func FuzzParseReference(f *testing.F) {
	for text := range links {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := ParseReference(text)
		isURL := strings.HasPrefix(strings.ToLower(got.URL), "http")
		if err == nil && (isURL == youtubeid.Valid(got.YouTubeID) || got.Start < 0) {
			t.Fatalf("%#v", got)
		}
	})
}
