package build

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// subtitles writes a file that says word+"0" during the first second, word+"1" during the next, and so on.
func (s *site) subtitles(name, word string) string {
	var lines []string
	for n := range 20 {
		lines = append(lines, fmt.Sprintf(`{"timestamp": [%d.1, %d.9], "text": "%s%d"}`, n, n, word, n))
	}
	return testenv.WriteFile(s, filepath.Join(s.dir, name), "["+strings.Join(lines, ",")+"]")
}

// subtitled is 1 to 3 s of talk, which begins 10 s into its subtitles.
func subtitled(id string) release.Clip {
	return release.Clip{
		ID: id, YouTubeID: talk, Start: time.Second, End: 3 * time.Second,
		Subtitles: []string{"subs/first.json", "subs/talk.json"}, SubtitleOffset: 10 * time.Second,
	}
}

// rewrites checks that the forecast and then the build give clip a these words, and change nothing else.
func (s *site) rewrites(want string) {
	s.Helper()
	rel := s.open()
	forecast, err := NewForecast(s.Context(), Study{}, rel, s.Options)
	s.must(err)
	foreseen := forecast.Clip(rel.FindClip("a"), *s.entry("a")).Transcript
	testenv.Contains(s, fmt.Sprint(forecast.Redone()), "[The build would redo the transcript of 1 clip: the captions have changed.]")
	text, err := (&manifest.Build{Dir: s.Out}).Read(*foreseen.Text)
	s.must(err)

	s.rebuild(1, textA, vttA)
	s.wantWords("a.txt", want)
	if isLocal := strings.Contains(s.entry("a").Transcript.Track, "."); isLocal && string(text) != s.read(textA) {
		s.Errorf("the forecast has the words %q", text)
	}
	s.rebuild(0)
}

func TestNamedSubtitlesWinWhereverTheVideoIsFrom(t *testing.T) {
	s := newSite(t)
	server, video := s.online()
	server.Add(other, video)
	clips := []release.Clip{subtitled("finished"), subtitled("local"), subtitled("shifted"), subtitled("url"), subtitled("youtube")}
	clips[3].YouTubeID, clips[3].URL = "", server.AddFile("film.mp4", []byte(testenv.ReadFile(t, filepath.Join(s.dir, "served.mp4"))))
	clips[4].YouTubeID = other
	s.give(clips...)
	s.Offsets = map[string]time.Duration{"shifted": time.Second}
	s.upload(talk)
	s.put("media/finished.mp4", testenv.Video{Seconds: 2})
	s.captions("media/" + talk + ".en.vtt")
	s.subtitles("list/subs/talk.json", "n")
	s.build(len(clips))
	for _, clip := range clips {
		s.wantWords(clip.ID+".txt", "n11 n12")
	}
	testenv.Contains(t, s.read("transcripts/url.vtt"), "00:00:00.100 --> 00:00:00.900\nn11")
	s.rebuild(0)
}

func TestRerunFollowsNamedSubtitles(t *testing.T) {
	for name, setUp := range map[string]func(*site){
		"local":    func(s *site) { s.upload(talk); s.captions("media/" + talk + ".vtt") },
		"no clips": func(s *site) { s.upload(talk); s.captions("media/" + talk + ".vtt"); s.NoClips = true },
		"YouTube":  func(s *site) { server, video := s.online(); server.Add(talk, video) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			setUp(s)
			s.give(subtitled("a"))
			s.clips[0].SubtitleOffset = 0
			s.build(1)
			s.wantWords("a.txt", "w1 w2")

			second := s.subtitles("media/subs/talk.json", "n")
			s.rewrites("n1 n2")
			s.subtitles("media/subs/talk.json", "edited")
			s.rewrites("edited1 edited2")
			s.clips[0].SubtitleOffset = 5 * time.Second
			s.rewrites("edited6 edited7")
			first := s.subtitles("list/subs/first.json", "f")
			s.rewrites("f6 f7")
			s.wantAsFresh()

			s.must(os.Remove(first))
			s.must(os.Remove(second))
			if s.Network == nil {
				s.rewrites("w6 w7")
				s.clips[0].SubtitleOffset = 0
			}
			s.rewrites("w1 w2")
			s.wantAsFresh()
		})
	}
}

func TestSubtitlesNeedNoSource(t *testing.T) {
	s := newSite(t)
	s.give(subtitled("a"))
	video := s.upload(talk)
	s.build(1)
	s.must(os.Remove(video))
	runs := s.count("ffmpeg")
	file := s.subtitles("list/subs/talk.json", "n")
	s.rewrites("n11 n12")
	s.must(os.Remove(s.path(textA)))
	s.build(1)
	s.must(os.RemoveAll(s.path(manifest.StateDir)))
	s.rebuild(1)

	s.must(os.Remove(file)) // with the whole download gone, the build is as good as ever
	s.rebuild(0)
	s.wantWords("a.txt", "n11 n12")
	if runs() > 0 {
		t.Error("ffmpeg ran")
	}
}

func TestOffsetAppliesBesideAFinishedClipThatStartsWithItsVideo(t *testing.T) {
	s := newSite(t)
	s.give(release.Clip{ID: "a", End: release.NoEnd, EndIsLimit: true, SubtitleOffset: 5 * time.Second})
	s.put("media/a.mp4", tiny)
	s.captions("media/a.vtt")
	s.build(1)
	s.wantWords("a.txt", "w5 w6 w7 w8")
}

func TestShardsAndSelectionsNoticeSubtitles(t *testing.T) {
	s := newSite(t)
	s.give(subtitled("a"), subtitled("b"))
	s.clips[1].YouTubeID = other
	s.upload(talk)
	server, video := s.online()
	server.Add(other, video)
	s.build(2)

	s.subtitles("list/subs/talk.json", "n")
	s.shard(0, 2).build(1)
	s.shard(1, 2).build(1)
	s.Merge = true
	s.build(0)
	s.wantWords("b.txt", "n11 n12")
	s.wantAsFresh()

	s.subtitles("list/subs/talk.json", "edited")
	s.Merge, s.Limit = false, 1
	if s.build(1); s.hasB() {
		t.Error("a clip with outdated words is still in the lock")
	}
}

func TestSubtitlesStayWithinTheNamedFolders(t *testing.T) {
	s := newSite(t)
	s.upload(talk)
	s.captions("media/" + talk + ".vtt")
	outside := s.subtitles("outside.json", "secret")
	s.must(os.Symlink(outside, filepath.Join(s.dir, "list", "link.json")))
	testenv.WriteFile(t, filepath.Join(s.media, "bad.json"), `[{"text": "no time"}]`)
	var clips []release.Clip
	for i, name := range []string{"../outside.json", outside, "outside.json", "link.json", "bad.json"} {
		clips = append(clips, release.Clip{ID: fmt.Sprint(i), YouTubeID: talk, End: time.Second, Subtitles: []string{name}})
	}
	s.give(clips...)
	s.build(3)
	s.wantStatus("0", manifest.Failed, "expected a path within")
	s.wantStatus("1", manifest.Failed, "expected a path within")
	s.wantWords("2.txt", "w0")
	testenv.Contains(t, s.entry("3").Transcript.Missing, "link.json", "leads out of the folder")
	testenv.Contains(t, s.entry("4").Transcript.Missing, "bad.json: entry 1: expected")
	s.rebuild(0)

	s.subtitles("media/link.json", "mine")
	s.build(1)
	s.wantWords("3.txt", "mine0")
}
