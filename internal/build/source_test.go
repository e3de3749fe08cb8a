package build

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// longUpload cannot be taken for a 60 s excerpt.
var longUpload = testenv.Video{Seconds: 62, Width: 64, Height: 60, Options: testenv.H264 + " -an"}

func (s *site) trims(name, content string) string {
	return testenv.WriteFile(s, filepath.Join(s.dir, name), content)
}

func (s *site) wantSource(id, kind string, offset time.Duration, from string) {
	s.Helper()
	if got := s.entry(id).Source; got == nil || got.Kind != kind || got.Offset != release.Seconds(offset) || got.OffsetFrom != from {
		s.Errorf("%s comes from %+v, want %s with an offset of %v from %q", id, got, kind, offset, from)
	}
}

func TestUploadGivesClipStillsSheetAndWords(t *testing.T) {
	s := newSite(t, "-a,"+talk+",2,5,,first.mp4,words.txt", "b,"+other+",1,2.5", "c,,0,30")
	s.upload(talk)
	s.captions("media/" + talk + ".en.vtt")
	s.put("media/It's 100%: a title ["+other+"].mkv", testenv.Video{Seconds: 3, Options: testenv.H264 + " -an"})

	summary := s.build(2)
	s.wantFrames("-a", 60, 149)
	s.wantFrames("b", 30, 74)
	s.wantStatus("c", manifest.Withheld, "--media")
	s.wantWords("-a.txt", "w2 w3 w4")
	s.wantWords("words.txt", "w2 w3 w4")
	testenv.Contains(t, s.read("transcripts/-a.vtt"), "00:00:00.100 --> 00:00:00.900\nw2")
	testenv.Contains(t, printed(summary), "no-transcript: b\n", "withheld: c\n", "3 clips: 2 ok (2 built now), 1 withheld")
	if summary.Failed() {
		t.Error("a withheld clip counts as a failure")
	}

	want := "benchcut.lock frames/-a/001000.jpg frames/-a/002000.jpg frames/b/000500.jpg frames/b/001000.jpg release/clips.csv " +
		"sheets/-a.jpg sheets/b.jpg transcripts/-a.txt transcripts/-a.vtt transcripts/words.txt videos/b.mp4 videos/first.mp4"
	if got := strings.Join(differing(s.contents(), nil), " "); got != want {
		t.Errorf("the build holds %s\nwant %s", got, want)
	}
	if e := s.entry("-a"); e.Fingerprint.Check() != nil || e.Stills[0].SourceTime != release.Seconds(3*time.Second) {
		t.Errorf("the entry lacks its fingerprint or its stills' times: %+v", e)
	}
	for _, private := range []string{"my files", "w2"} {
		if text := s.read(manifest.LockName); strings.Contains(text, private+" ") || strings.Contains(text, private+"/") {
			t.Errorf("the lock holds %q", private)
		}
	}
}

func TestEachBetterSourceTakesOver(t *testing.T) {
	s := newSite(t, "a,"+talk+",1,3,social_iq_2.0")
	s.put("media/"+talk+".mp4", longUpload)
	s.captions("media/" + talk + ".en.vtt")
	s.Trims = s.trims("my trims.json", `{"`+talk+`": 4.5}`)
	s.build(1)
	s.wantSource("a", manifest.FromUpload, 4500*time.Millisecond, manifest.OffsetFromTrim)
	s.wantFrames("a", 165, 224)

	s.Offsets = map[string]time.Duration{talk: 2 * time.Second}
	s.build(1)
	s.wantSource("a", manifest.FromUpload, 2*time.Second, manifest.OffsetFromFlag)
	s.wantFrames("a", 90, 149)
	s.wantWords("a.txt", "w3 w4")

	s.Excerpts = filepath.Dir(filepath.Dir(s.put("siq2/video/"+talk+".mp4", testenv.Video{})))
	s.captions("siq2/transcript/" + talk + ".vtt")
	testenv.Contains(t, printed(s.build(1)), ruleOffset)
	s.wantSource("a", manifest.FromExcerpt, 0, "")
	s.wantFrames("a", 30, 89)
	s.wantWords("a.txt", "w1 w2")

	s.put("media/a.mp4", testenv.Video{Seconds: 2})
	s.build(1)
	s.wantSource("a", manifest.FromClip, -time.Second, "")
	s.wantFrames("a", 0, 59)
	s.rebuild(0)
}

func TestMediaBesideTrimsHoldsCuts(t *testing.T) {
	for name, media := range map[string]string{"in it": "siq2", "beside it": "siq2/video"} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, "a,"+talk+",1,2,social_iq_2.0")
			s.put("siq2/video/"+talk+".mp4", testenv.Video{})
			s.trims("siq2/trims.json", `{"`+talk+`": 4.5}`)
			s.Media = []string{filepath.Join(s.dir, media)}
			s.build(1)
			s.wantFrames("a", 30, 59)
		})
	}
}

func TestTrimIsNeverGuessed(t *testing.T) {
	s := newSite(t, "a,"+talk+",1,2,social_iq_2.0")
	s.upload(talk)
	s.build(0)
	s.wantStatus("a", manifest.Missing, "trim", "--siq2", "--trims", "--offset")

	s.Trims = s.trims("t.json", `{"`+other+`": 0}`)
	s.build(0)
	s.wantStatus("a", manifest.Missing, "trim")

	s.trims("t.json", `{"`+talk+`": 4.5}`)
	s.build(0)
	s.wantStatus("a", manifest.Failed, "may be the dataset's 60 s excerpt", "--siq2", "--offset "+talk+"=4.5")

	s.trims("t.json", `{"`+talk+`": 0}`)
	s.build(1)
	s.wantFrames("a", 30, 59)
}

func TestOneBadClipDoesNotStopTheRest(t *testing.T) {
	s := newSite(t,
		"good,"+talk+",0,1", "past,"+talk+",9,12", "beyond,"+talk+",100,130", "backwards,"+talk+",5,2",
		"text,notavideo_1,0,1", "empty,emptyfile_2,0,1", "truncated,truncated_3,0,1", "playlist,playlist__4,0,1", "concat,concat____5,0,1",
		"absent,"+other+",0,1", "climbs,"+talk+",0,1,,../../escaped.mp4", "../up,"+talk+",0,1", "eaten,#NAME?,0,1", "toolong,,0,5")
	good := s.upload(talk)
	s.upload("toolong")
	for name, content := range map[string]string{
		"notavideo_1": "<html>Sign in</html>", "emptyfile_2": "", "truncated_3": testenv.ReadFile(t, good)[:5000],
		"playlist__4": "#EXTM3U\n#EXT-X-TARGETDURATION:10\n#EXTINF:10,\n" + good + "\n#EXT-X-ENDLIST\n",
		"concat____5": "ffconcat version 1.0\nfile " + talk + ".mp4\n",
	} {
		testenv.WriteFile(t, filepath.Join(s.media, name+".mp4"), content)
	}

	if !s.build(1).Failed() {
		t.Error("the build counts as a success")
	}
	s.wantFrames("good", 0, 29)
	s.wantStatus("past", manifest.Short, "9.000 to 12.000", "10.000 s long")
	s.wantStatus("beyond", manifest.Short, "100.000 to 130.000")
	s.wantStatus("backwards", manifest.Failed, "clips.csv:5", "after the start")
	for _, id := range []string{"text", "empty", "truncated", "playlist", "concat"} {
		s.wantStatus(id, manifest.Failed, "is not a video")
	}
	s.wantStatus("absent", manifest.Missing, "--offline")
	s.wantStatus("climbs", manifest.Failed, "plain file name")
	s.wantStatus("../up", manifest.Failed, "plain file name")
	s.wantStatus("eaten", manifest.Failed, "spreadsheet")
	s.wantStatus("toolong", manifest.Failed, "not the finished clip")

	if beside, _ := os.ReadDir(s.dir); len(beside) != 3 {
		t.Errorf("beside list, media and out, something was written: %v", beside)
	}
	if files := s.contents(); len(files) != 6 || strings.Contains(files[manifest.LockName], "my files") {
		t.Errorf("want one clip's files and a lock with no folder in it; got %q\n%s", differing(files, nil), files[manifest.LockName])
	}
}

func TestUnreadableCaptionsDoNotFailTheClip(t *testing.T) {
	s := newSite(t, "a,"+talk+",1,2")
	s.upload(talk)
	testenv.WriteFile(t, filepath.Join(s.media, talk+".en.vtt"), "")
	s.build(1)
	if words := s.entry("a").Transcript; len(words.Files()) > 0 || !strings.Contains(words.Missing, talk+".en.vtt") {
		t.Errorf("the transcript is %+v, want none and the file's name", words)
	}
	s.captions("media/" + talk + ".en.vtt")
	s.rebuild(1, "transcripts/a.txt", "transcripts/a.vtt")
	s.wantWords("a.txt", "w1")
}

func TestSourceIsIndexedOnce(t *testing.T) {
	probes := func(rows ...string) int {
		s := newSite(t, rows...)
		for _, id := range []string{talk, other} { // an MP4 file needs no ffprobe
			s.put("media/"+id+".mkv", testenv.Video{Seconds: 20, Rate: "2", Options: testenv.H264 + " -an"})
		}
		runs := s.count("ffprobe")
		s.build(len(rows))
		return runs()
	}
	two := probes("a,"+talk+",0,1", "b,"+other+",0,1")
	five := probes("a,"+talk+",0,1", "b,"+other+",0,1", "c,"+talk+",2,3", "d,"+other+",2,3", "e,"+talk+",18,19")
	if five != two || two == 0 {
		t.Errorf("ffprobe ran %d times for two clips of two uploads, and %d times for five", two, five)
	}
}

func TestSlipsInOptionsAreRefused(t *testing.T) {
	for want, slip := range map[string]func(*site){
		"--offset names typo": func(s *site) { s.Offsets = map[string]time.Duration{"typo": 0} },
		"has no splits":       func(s *site) { s.Splits = []string{"val"} },
		"it takes a folder":   func(s *site) { s.Media = []string{s.release} },
		"give a folder":       func(s *site) { s.Out = s.release },
		"no layout":           func(s *site) { s.Layout = true },
		"has neither":         func(s *site) { s.Excerpts = s.media },
		"none of this":        func(s *site) { s.Match = &manifest.Lock{} },
		"replace those files": func(s *site) {
			s.Media = []string{filepath.Dir(testenv.WriteFile(t, s.path("videos/a.mp4"), "mine"))}
		},
	} {
		s := newSite(t, "a,"+talk+",0,1")
		slip(s)
		if _, isOption := s.refused(want).(*option.Error); !isOption { //nolint:errorlint // nothing may wrap it
			t.Errorf("%s: the error is not a wrong call", want)
		}
	}
}
