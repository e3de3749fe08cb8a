package build

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// srt writes a file that says word+"0" during the first second, word+"1" during the next, and so on.
func (s *site) srt(name, word string) string {
	text := ""
	for n := range 4 {
		text += fmt.Sprintf("%d\n00:00:%02d,100 --> 00:00:%02[2]d,900\n<i>%s%[2]d</i>\n\n", n+1, n, word)
	}
	return testenv.WriteFile(s, filepath.Join(s.dir, name), text)
}

// spoken is 1 to 3 s of a named file.
func spoken(id, file string) release.Clip {
	return release.Clip{ID: id, LocalFile: file, Start: time.Second, End: 3 * time.Second}
}

func (s *site) wantNoWords(id string, why ...string) {
	s.Helper()
	if words := s.entry(id).Transcript; words.Text != nil {
		s.Errorf("%s has the words %q", id, s.read(words.Text.Path))
	} else {
		testenv.Contains(s, words.Missing, why...)
	}
}

// withTracks writes a video with a track for each word, as srt writes it. options are ffmpeg's.
func (s *site) withTracks(name, options string, words ...string) {
	plain := s.put("plain.mp4", testenv.Video{})
	if filepath.Ext(name) == ".webm" {
		plain = s.put("plain.webm", testenv.Video{Seconds: 4, Options: "-an -pix_fmt yuv420p -c:v libvpx -deadline realtime"})
	}
	inputs, maps := []string{"-i", plain}, []string{"-map", "0"}
	for i, word := range words {
		inputs, maps = append(inputs, "-i", s.srt(word+".srt", word)), append(maps, "-map", fmt.Sprint(i+1))
	}
	testenv.FFmpeg(s, append(append(inputs, maps...), append(strings.Fields("-c copy "+options), filepath.Join(s.dir, name))...)...)
}

func TestSubtitlesInAFolderOfTheirOwn(t *testing.T) {
	s := newSite(t)
	named := spoken("named", "named.mp4")
	named.Subtitles = []string{"subtitles/named_en.json"}
	s.give(spoken("alone", "alone"), spoken("beside", "beside"), spoken("copies", "copies"), spoken("german", "german"),
		spoken("media", "media"), named, spoken("own", "data/videos/own.mp4"), spoken("two", "two"))
	s.put("list/data/videos/own.mp4", testenv.Video{})
	for _, name := range []string{"alone", "beside", "copies", "german", "media", "named", "two"} {
		s.put("media/videos/"+name+".mp4", testenv.Video{})
	}
	for name, word := range map[string]string{
		"list/data/subtitle/own.srt": "o", "media/subs/media.en.srt": "m", "subtitles/alone.srt": "l",
		"media/videos/beside.srt": "b", "media/subs/beside.srt": "x", "media/subs/german.de.srt": "x",
		"media/subs/de/german.srt": "x", "media/subs_zh-CN/media.srt": "x",
		"media/subs/copies.srt": "c", "subtitles/copies.srt": "c", "media/subs/two.srt": "x", "list/Subs/two.srt": "y",
	} {
		s.srt(name, word)
	}
	s.subtitles("subtitles/named_en.json", "n")
	s.Media = append(s.Media, filepath.Join(s.dir, "subtitles"))
	s.build(8)
	for id, want := range map[string]string{
		"own": "o1 o2", "media": "m1 m2", "alone": "l1 l2", "beside": "b1 b2", "copies": "c1 c2", "named": "n1 n2",
	} {
		s.wantWords(id+".txt", want)
	}
	s.wantNoWords("german", "no captions lie")
	s.wantNoWords("two", "different files could be its subtitles: Subs/two.srt and subs/two.srt")
	s.rebuild(0)
	s.must(os.Remove(filepath.Join(s.dir, "media/subs/two.srt")))
	s.build(1)
	s.wantWords("two.txt", "y1 y2")
}

func TestSubtitlesOfAnotherVideoOfTheSameNameAreNotTaken(t *testing.T) {
	s := newSite(t)
	s.give(spoken("a1", "a/1.mp4"), spoken("a2", "a/2.mp4"), spoken("b1", "b/1.mp4"), spoken("b2", "b/2.mp4"),
		spoken("c1", "c/1.mp4"), spoken("train", "train/videos/3.mp4"))
	for _, name := range []string{"a/1", "b/1", "c/1", "a/2", "b/2", "train/videos/3", "test/videos/3"} {
		s.put("media/"+name+".mp4", testenv.Video{})
	}
	for name, word := range map[string]string{"subs/a/1": "a", "b/subs/1": "b", "subs/2": "x", "test/subs/3": "x"} {
		s.srt("media/"+name+".srt", word)
	}
	s.build(6)
	s.wantWords("a1.txt", "a1 a2")
	s.wantWords("b1.txt", "b1 b2")
	s.wantNoWords("c1", "no captions lie")
	s.wantNoWords("train", "no captions lie")
	s.wantNoWords("a2", "subs/2.srt could be the subtitles of a/2.mp4 or of b/2.mp4")
	s.rebuild(0)
}

func TestSubtitlesComeAndGoOverATrack(t *testing.T) {
	s := newSite(t)
	s.give(spoken("a", "v"))
	s.withTracks("media/v.mkv", "", "t")
	s.build(1)
	s.wantWords("a.txt", "t1 t2")
	var told strings.Builder
	s.Progress = &told
	s.srt("media/subs/v.srt", "f")
	s.rewrites("f1 f2")
	testenv.Contains(t, told.String(), "This run will redo the transcript of 1 clip: the captions have changed.")
	file := s.srt("media/subs/v.srt", "changed")
	s.rewrites("changed1 changed2")
	s.must(os.Remove(file))
	s.rewrites("t1 t2")
	s.wantAsFresh()

	probes, runs := s.count("ffprobe"), s.count("ffmpeg")
	if s.rebuild(0); probes()+runs() > 0 {
		t.Error("a finished rerun starts a process")
	}
}

func TestASubtitleTrack(t *testing.T) {
	s := newSite(t)
	const second = " -metadata:s:s:1 language=eng"
	files := map[string]string{
		"text.mp4": "-c:s mov_text", "text.mov": "-c:s mov_text", "srt.mkv": "", "ass.mkv": "-c:s ass", "vtt.webm": "-c:s webvtt",
		"late.mkv": "-output_ts_offset 100", "late.mp4": "-c:s mov_text -output_ts_offset 100",
		"late.webm":    "-c:s webvtt -output_ts_offset 7",
		"language.mkv": "-metadata:s:s:0 language=fra", "marked.mp4": "-c:s mov_text" + second,
		"forced.mkv":  "-disposition:s:0 default+forced -metadata:s:s:0 language=eng",
		"title.mkv":   "-metadata:s:s:0 title=Signs&Songs -metadata:s:s:0 language=eng" + second,
		"foreign.mp4": "-c:s mov_text -metadata:s:s:0 language=fra", "partial.mkv": "-disposition:s:0 forced",
	}
	var clips []release.Clip
	for _, name := range strings.Fields("ass.mkv forced.mkv foreign.mp4 language.mkv late.mkv late.mp4 late.webm marked.mp4 " +
		"partial.mkv srt.mkv text.mov text.mp4 title.mkv vtt.webm") {
		words := []string{"w"}
		if regexp.MustCompile("language|marked|forced|title").MatchString(name) {
			words = []string{"x", "w"}
		}
		s.withTracks("media/"+name, files[name], words...)
		clip := spoken("of-"+name, name)
		clip.SubtitleOffset = time.Second // which is for files
		clips = append(clips, clip)
	}
	s.give(clips...)
	s.NoClips, s.Frames = true, 0
	s.build(len(clips))
	for _, clip := range clips {
		switch clip.LocalFile {
		case "foreign.mp4":
			s.wantNoWords(clip.ID, `no subtitle track is in English (track 2 is in "fra")`)
		case "partial.mkv":
			s.wantNoWords(clip.ID, "only forced lines")
		default:
			s.wantWords(clip.ID+".txt", "w1 w2")
			// The sound may start a few hundredths of a second before the picture.
			if vtt := s.read("transcripts/" + clip.ID + ".vtt"); !regexp.MustCompile(`00:00\.1[0-4]\d --> 00:00:00\.9[0-4]\d\nw1`).MatchString(vtt) {
				t.Errorf("%s has other times:\n%s", clip.ID, vtt)
			}
		}
	}
	s.rebuild(0)
}

func TestAnEarlierBuildGainsATrackOnlyOnRequest(t *testing.T) {
	s := newSite(t)
	s.give(spoken("a", "v"))
	s.withTracks("media/v.mp4", "-c:s mov_text", "t")
	s.build(1)
	record := s.recordOf("a")
	earlier := regexp.MustCompile(`"transcript":\{.*?"track":"[^"]*"\}`).ReplaceAllString(testenv.ReadFile(t, record),
		`"transcript":{"missing":"no captions lie beside the video; they are read from its name"}`)
	testenv.WriteFile(t, record, strings.Replace(earlier, `"captions":"track",`, "", 1))
	s.must(os.RemoveAll(s.path("transcripts")))
	s.build(0)
	s.Frames++
	s.build(1)
	s.wantNoWords("a", "no captions lie beside the video;")

	var told strings.Builder
	s.Progress, s.Retry = &told, true
	rel := s.open()
	forecast, err := NewForecast(t.Context(), Study{}, rel, s.Options)
	s.must(err)
	foreseen := forecast.Clip(rel.FindClip("a"), *s.entry("a")).Transcript
	s.rebuild(1, textA, vttA)
	s.wantWords("a.txt", "t1 t2")
	const why = "redo the transcript of 1 clip: the video has not been searched for a subtitle track."
	testenv.Contains(t, told.String(), why)
	if lines := forecast.Redone(); len(lines) != 1 || foreseen.VTT.SHA256 != s.entry("a").Transcript.VTT.SHA256 {
		t.Errorf("the forecast is %v, %+v", lines, foreseen)
	}
	s.rebuild(0)
}

func TestATrackIsReadAgainAfterACrash(t *testing.T) {
	s := newSite(t)
	s.give(spoken("a", "v"))
	s.withTracks("media/v.mkv", "", "t")
	broken := testenv.WriteFile(t, filepath.Join(s.dir, "broken"), "")
	s.wrap("ffmpeg", fmt.Sprintf(`case "$*" in *"-f srt"*) [ -e %q ] && kill -9 $$;; esac`, broken))
	s.build(1)
	s.wantNoWords("a", "could not be read")
	s.must(os.Remove(broken))
	s.rebuild(1, textA, vttA)
	s.wantAsFresh()
}

func TestSubtitlesInArchivesAreNotMistaken(t *testing.T) {
	exact, two := spoken("exact", "exact.mp4"), spoken("two", "two.mp4")
	exact.Subtitles, two.Subtitles = []string{"words/e.srt"}, []string{"t.srt"}
	s := newDownload(t, exact, spoken("german", "german.mp4"), spoken("nested", "nested.mp4"), two)
	for _, clip := range s.clips {
		s.put("list/"+clip.LocalFile, testenv.Video{})
	}
	for name, word := range map[string]string{
		"stage/fr/words/e": "x", "stage/words/e": "e", "stage/1/t": "x", "stage/2/t": "y", "stage/german": "x",
		"list/subs/de/s01/nested": "x",
	} {
		s.srt(name+".srt", word)
	}
	s.shell(`zip -qr "$d/fr.zip" fr; zip -qr "$d/words.zip" words; zip -qr "$d/1.zip" 1; zip -qr "$d/2.zip" 2
		zip -q "$d/subs_de.zip" german.srt`)
	s.build(4)
	s.wantWords("exact.txt", "e1 e2")
	s.wantNoWords("two", "different files could be its subtitles: 1.zip/1/t.srt and 2.zip/2/t.srt")
	s.wantNoWords("german", "no captions lie")
	s.wantNoWords("nested", "no captions lie")
	s.rebuild(0)
}

func TestSubtitlesOfOtherFramesOfTheSameNameAreNotTaken(t *testing.T) {
	s := newSite(t)
	s.give(ofFile("apart", "val/1"), ofFile("beside", "val/2"), ofFile("own", "val/3"))
	s.FrameRate = 30
	frames := s.frames("media/val/1/%d.jpg")
	for _, name := range []string{"val/2", "val/3", "train/1", "train/2", "train/3"} {
		s.must(os.CopyFS(filepath.Join(s.media, name), os.DirFS(frames)))
	}
	for name, word := range map[string]string{"train/subs/1": "x", "train/2": "x", "train/subs/3": "x", "val/subs/3": "v"} {
		s.srt("media/"+name+".srt", word)
	}
	s.build(3)
	s.wantNoWords("apart", "no captions lie")
	s.wantNoWords("beside", "no captions lie")
	s.wantWords("own.txt", "v0")
}
