package fetch

import (
	"slices"
	"testing"

	yt "github.com/benchcut/benchcut/internal/test/youtubetest"
	"github.com/benchcut/benchcut/internal/youtube/ytdlp"
)

func videoCodec(itag int, mimeType string, height int) yt.Stream {
	return yt.Stream{Itag: itag, MimeType: mimeType, Width: height * 16 / 9, Height: height, Data: []byte("picture")}
}

var (
	aac      = yt.Stream{Itag: 140, MimeType: yt.AAC, Data: []byte("sound")}
	opus     = yt.Stream{Itag: 251, MimeType: yt.Opus, Data: []byte("sound")}
	combined = videoCodec(18, yt.Combined, 360)
	h264     = []yt.Stream{videoCodec(134, yt.H264, 360), videoCodec(136, yt.H264, 720), videoCodec(137, yt.H264, 1080)}
)

func with(s yt.Stream, change func(*yt.Stream)) yt.Stream {
	change(&s)
	return s
}

func upright(s yt.Stream) yt.Stream {
	s.Width, s.Height = s.Height, s.Width
	return s
}

func track(s yt.Stream, name string, byDefault bool) yt.Stream {
	return with(s, func(s *yt.Stream) { s.Track, s.Default = name, byDefault })
}

// choices are offers, and what both resolvers must take of them.
var choices = map[string]struct {
	offered   []yt.Stream
	maxHeight int
	want      string
}{
	"the usual offer":   {append(h264, videoCodec(247, yt.VP9, 720), combined, opus, aac), 0, "itag 136 h264 1280x720 + itag 140 aac"},
	"a higher limit":    {append(h264, aac), 2160, "itag 137 h264 1920x1080 + itag 140 aac"},
	"all too tall":      {append(h264, aac), 100, "itag 134 h264 640x360 + itag 140 aac"},
	"codec over height": {[]yt.Stream{h264[0], videoCodec(247, yt.VP9, 720), aac}, 0, "itag 134 h264 640x360 + itag 140 aac"},
	"no H.264":          {[]yt.Stream{videoCodec(247, yt.VP9, 720), opus}, 0, "itag 247 vp9 1280x720 + itag 251 opus"},
	"portrait": {[]yt.Stream{upright(h264[0]), upright(h264[1]), upright(h264[2]), aac}, 0,
		"itag 136 h264 720x1280 + itag 140 aac"},
	"portrait under a given height": {[]yt.Stream{upright(h264[0]), upright(h264[1]), aac}, 720,
		"itag 134 h264 360x640 + itag 140 aac"},
	"only combined": {[]yt.Stream{combined}, 0, "itag 18 h264 640x360 aac"},
	"silent":        {h264, 0, "itag 136 h264 1280x720"},
	"upscaled": {[]yt.Stream{h264[0], with(h264[1], func(s *yt.Stream) { s.XTags = "sr=1" }), aac}, 0,
		"itag 134 h264 640x360 + itag 140 aac"},
	"range-compressed": {[]yt.Stream{h264[1], with(aac, func(s *yt.Stream) { s.DRC = true }), opus}, 0,
		"itag 136 h264 1280x720 + itag 251 opus"},
	"dubbed by default": {[]yt.Stream{h264[1], track(aac, "Deutsch", true), track(opus, "English original", false)}, 0,
		"itag 136 h264 1280x720 + itag 251 opus"},
	"described": {[]yt.Stream{h264[1], track(aac, "English descriptive", false), track(opus, "English", true)}, 0,
		"itag 136 h264 1280x720 + itag 251 opus"},
}

func (r *rig) checkChoice(name string, offered []yt.Stream) {
	r.Helper()
	r.server.Add(id, yt.Video{Length: seconds(100), Streams: offered})
	r.restart(Options{Resolver: r.opts.Resolver, MaxHeight: choices[name].maxHeight})
	if info, err := r.Resolve(r.Context(), ref); err != nil || info.Stream != choices[name].want {
		r.Errorf("%s: %+v, %v; want %s", name, info, err, choices[name].want)
	}
}

func TestStreamIsChosenByRuleInAnyOrder(t *testing.T) {
	r := newRig(t, Options{})
	for name, c := range choices {
		reversed := slices.Clone(c.offered)
		slices.Reverse(reversed)
		r.checkChoice(name, c.offered)
		r.checkChoice(name, reversed)
	}
}

func TestOriginalSoundIsFetchedAmongDubsOfTheSameItag(t *testing.T) {
	r := newRig(t, Options{})
	video := sample(t)
	video.Streams = []yt.Stream{video.Streams[0], track(aac, "Deutsch", true), track(video.Streams[1], "English original", false), track(aac, "Polski", false)}
	r.server.Add(id, video)
	r.fetch(ref, 10, 20)
}

func TestOnlyADubIsRefused(t *testing.T) {
	r := newRig(t, Options{})
	r.server.Add(id, yt.Video{Streams: []yt.Stream{h264[1], with(aac, func(s *yt.Stream) { s.XTags = "acont=dubbed-auto:lang=de" })}})
	if e := r.fail(ref, kindBlocked); e.Reason != "YouTube offers no stream with the original video and audio" {
		t.Error(e)
	}
}

func TestBareAnswerWithOnePlainFile(t *testing.T) {
	for _, mimeType := range []string{yt.Combined, yt.H264, "video/mp4"} {
		r := newRig(t, Options{})
		r.server.Add(id, yt.Video{Terse: true, Streams: []yt.Stream{{Itag: 18, MimeType: mimeType, Data: plainSample(t)}}})
		r.server.Misbehave(func(q yt.Request) yt.Fault {
			if q.Kind == yt.ForHome {
				return yt.Fault{Status: 404}
			}
			return yt.Fault{Empty: q.Kind == yt.ForPlayer && q.Nth == 0}
		})
		source, err := r.Fetch(t.Context(), ref, seconds(45), seconds(55))
		if err != nil || source.Audio != "" || source.NoTranscript != "YouTube lists no English captions for it" || source.TranscriptMayCome {
			t.Fatalf("%s: %+v, %v", mimeType, source, err)
		}
		holdsSpan(t, source.Video, plainSample(t), 45, 55)
	}
}

func TestBetterSoundOfHLSIsTaken(t *testing.T) {
	offered := []ytdlp.Format{
		{ID: "233", VCodec: "none"}, {ID: "234", VCodec: "none"},
		{ID: "232", VCodec: "avc1.4D401F", ACodec: "none", Width: 1280, Height: 720},
	}
	for i := range offered {
		offered[i].URL, offered[i].Protocol = "https://manifest.googlevideo.com/index.m3u8", "m3u8_native"
	}
	if chosen, err := choose(fromYtDLP(offered), 0); err != nil || chosen[1].itag != "234" {
		t.Errorf("%v, %v", chosen, err)
	}
}
