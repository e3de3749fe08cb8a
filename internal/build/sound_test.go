package build

import (
	"encoding/binary"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/fetch"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/test/youtubetest"
)

// ramp is a WAV file of 8,000 samples a second, each of which is its own number.
func (s *site) ramp(name string, seconds int) {
	testenv.WriteFile(s, filepath.Join(s.dir, name), "")
	testenv.FFmpeg(s, "-f", "lavfi", "-i", "aevalsrc=n/32768:s=8000", "-t", strconv.Itoa(seconds), filepath.Join(s.dir, name))
}

// wantRamp checks that a clip's WAV file holds exactly these samples of a ramp.
func (s *site) wantRamp(id string, first, count int) {
	s.Helper()
	audio := s.entry(id).Audio
	if audio == nil || audio.Path != "audio/"+id+".wav" || audio.Samples != int64(count) {
		s.Fatalf("%s has the sound %+v, want %d samples", id, audio, count)
	}
	data := []byte(s.read(audio.Path))
	data = data[len(data)-2*count:]
	for n := range count {
		if got := int(binary.LittleEndian.Uint16(data[2*n:])); got != first+n {
			s.Fatalf("sample %d of %s is the source's %d, want %d", n, id, got, first+n)
		}
	}
}

func TestAudioOnlyCutsManyClipsAtOnce(t *testing.T) {
	s := newSite(t, "a,"+talk+",0.5,1.25", "b,"+other+",2,3", "finished,absent____4,7,11", "late,"+talk+",3,5", "mute,mute_______,0,1")
	for _, name := range []string{talk, other, "finished"} {
		s.ramp("media/"+name+".wav", 4)
	}
	s.put("media/mute_______.mp4", testenv.Video{Seconds: 1.5, Options: testenv.H264 + " -an"})
	s.captions("media/" + other + ".en.vtt")
	s.Audio, s.Jobs = &cut.AudioFormat{}, 1
	runs := s.count("ffmpeg")
	s.build(3)
	if runs() > 2 { // one measures the finished clip
		t.Errorf("ffmpeg ran %d times", runs())
	}
	s.wantRamp("a", 4000, 6000)
	s.wantRamp("b", 16000, 8000)
	s.wantRamp("finished", 0, 32000)
	s.wantWords("b.txt", "w2")
	s.wantStatus("late", manifest.Short)
	s.wantStatus("mute", manifest.Failed, "no audio track")
	s.rebuild(0)

	s.Clamp = true
	s.rebuild(1, "audio/late.wav")
	if s.wantRamp("late", 24000, 8000); !s.entry("late").Clamped {
		t.Error("the lock does not mark the clamped clip")
	}
}

func TestSoundAndPictureAddUp(t *testing.T) {
	s := newSite(t, "a,"+talk+",1,2")
	server := youtubetest.New(s)
	s.Network = &fetch.Options{Resolver: fetch.Kkdai, Transport: server.Transport(), CacheDir: s.TempDir(), Pace: 1e6}
	server.Add(talk, youtubetest.Split(s, s.put("served.mp4", tiny)))
	s.Frames, s.Audio = 0, &cut.AudioFormat{FLAC: true, Rate: 16000, Channels: 1}
	s.build(1)
	e := s.entry("a")
	if e.Video != nil || e.Audio.Samples != 16000 || !strings.HasPrefix(s.read("audio/a.flac"), "fLaC") || e.Source.Stream != "itag 140 aac" {
		t.Errorf("the clip is %+v, with the sound %+v from %+v", e, e.Audio, e.Source)
	}

	s.Audio = nil
	s.rebuild(1, videoA)
	s.Audio = &cut.AudioFormat{}
	s.rebuild(1, "audio/a.flac", "audio/a.wav")
	s.Audio = nil
	s.rebuild(0)
	s.wantFrames("a", 30, 59)
}

func TestModelsTranscriptOutlastsLaterBuilds(t *testing.T) {
	s := newSite(t, "a,"+talk+",1,2")
	s.put("media/"+talk+".mp4", tiny)
	s.build(1)
	words, err := transcript.Parse([]byte("WEBVTT\n\n00:00.100 --> 00:00.900\nheard\n"))
	s.must(err)
	before := s.read(manifest.LockName)
	open, err := OpenTranscripts(t.Context(), s.Out)
	s.must(err)
	s.must(open.Put("a", words, "whisper"))
	s.must(open.Close())

	testenv.WriteFile(t, s.path(manifest.LockName), before) // as if that run had been killed
	open, err = OpenTranscripts(t.Context(), s.Out)
	s.must(err)
	if !open.Has("a") {
		t.Error("the next run would ask again")
	}
	s.must(open.Close())
	s.rebuild(0)
	s.MaxHeight = 40
	s.build(1)
	if s.wantWords("a.txt", "heard"); s.entry("a").Transcript.Model != "whisper" {
		t.Errorf("the lock has %+v", s.entry("a").Transcript)
	}

	s.list("a," + talk + ",2,3")
	s.build(1)
	if words := s.entry("a").Transcript; words.Text != nil {
		t.Errorf("another span kept %+v", words)
	}
}
