package youtubetest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// A Video is what the stand-in says of one id.
type Video struct {
	Length   time.Duration
	Streams  []Stream
	Captions []Captions

	// Status is empty for a video that plays. Otherwise it comes with Reason and Subreason.
	Status, Reason, Subreason string
	// Terse leaves out every field that a client must do without, such as sizes.
	Terse bool
}

// A Stream is one format of a video.
type Stream struct {
	Itag          int
	MimeType      string
	Width, Height int
	Data          []byte

	Track   string // the name of one of several audio tracks, such as "English original"
	Default bool   // among those
	XTags   string // such as "sr=1"
	DRC     bool
}

// Captions are one track. Body is sent whatever format is asked for.
type Captions struct {
	Language  string
	Automatic bool
	Body      string
	// NeedsToken marks the track as YouTube does one that it sends, without a PO token, as an empty reply.
	NeedsToken bool
}

// The usual types of stream.
const (
	H264     = `video/mp4; codecs="avc1.4d401f"`
	VP9      = `video/webm; codecs="vp9"`
	AAC      = `audio/mp4; codecs="mp4a.40.2"`
	Opus     = `audio/webm; codecs="opus"`
	Combined = `video/mp4; codecs="avc1.42001E, mp4a.40.2"`
)

// Videos that do not play, in YouTube's words.
var (
	Unknown   = Video{Status: "ERROR", Reason: "Video unavailable"}
	Removed   = Video{Status: "ERROR", Reason: "Video unavailable", Subreason: "This video has been removed by the uploader"}
	Private   = Video{Status: "LOGIN_REQUIRED", Reason: "This video is private"}
	AgeGated  = Video{Status: "LOGIN_REQUIRED", Reason: "Sign in to confirm your age", Subreason: "This video may be inappropriate for some users."}
	BotCheck  = Video{Status: "LOGIN_REQUIRED", Reason: "Sign in to confirm you’re not a bot"}
	SignIn    = Video{Status: "LOGIN_REQUIRED", Reason: "Please sign in"}
	Regional  = Video{Status: "UNPLAYABLE", Reason: "Video unavailable", Subreason: "The uploader has not made this video available in your country"}
	Throttled = Video{Status: "UNPLAYABLE", Reason: "Video unavailable", Subreason: "This content isn't available, try again later."}
)

// Split makes a video as YouTube serves it of an H.264 and AAC file: video and audio apart, each
// a fragmented MP4 with a segment index at its head.
func Split(t testing.TB, path string) Video {
	t.Helper()
	video, audio := filepath.Join(t.TempDir(), "video.mp4"), filepath.Join(t.TempDir(), "audio.mp4")
	const flags = "+dash+global_sidx+delay_moov+skip_trailer"
	testenv.FFmpeg(t, "-i", "file:"+path,
		"-map", "0:v:0", "-c", "copy", "-movflags", flags+"+frag_keyframe", video,
		"-map", "0:a:0", "-c", "copy", "-movflags", flags, "-frag_duration", "10000000", audio)
	var width, height int
	var seconds float64
	facts := testenv.Run(t, "ffprobe", "-v", "error", "-select_streams", "v:0",
		"-show_entries", "stream=width,height,duration", "-of", "csv=p=0", "file:"+path)
	if _, err := fmt.Sscanf(string(facts), "%d,%d,%f", &width, &height, &seconds); err != nil {
		t.Fatalf("ffprobe said %q: %v", facts, err)
	}
	return Video{Length: time.Duration(seconds * float64(time.Second)), Streams: []Stream{
		{Itag: 136, MimeType: H264, Width: width, Height: height, Data: []byte(testenv.ReadFile(t, video))},
		{Itag: 140, MimeType: AAC, Data: []byte(testenv.ReadFile(t, audio))},
	}}
}

// Counting is an automatic English track that says "w0" at 0 s, "w1" at 1 s and so on, five words a line.
func Counting(seconds int) Captions {
	var events []string
	for line := 0; line < seconds; line += 5 {
		var words []string
		for n := line; n < min(line+5, seconds); n++ {
			words = append(words, fmt.Sprintf(`{"utf8":" w%d","tOffsetMs":%d,"acAsrConf":0}`, n, 1000*(n-line)))
		}
		events = append(events, fmt.Sprintf(`{"tStartMs":%d,"dDurationMs":9000,"segs":[%s]}`, 1000*line, strings.Join(words, ",")))
	}
	return Captions{Language: "en", Automatic: true, Body: `{"wireMagic":"pb3","events":[` + strings.Join(events, ",") + `]}`}
}

// Add serves a video under an id, in place of any other.
func (s *Server) Add(id string, v Video) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.videos[id] = v
}

const fileHost = "files.example"

// AddFile serves a file as a plain web server does, and returns its URL. The name trims.json also
// answers for a dataset's table of trims.
func (s *Server) AddFile(name string, data []byte) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[name] = data
	return "https://" + fileHost + "/" + name
}

// Expire ends every stream URL that has been given out.
func (s *Server) Expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.epoch++
}
