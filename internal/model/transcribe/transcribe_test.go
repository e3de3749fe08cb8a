package transcribe

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// video makes a video in dir with the sound of a filter graph.
func video(t *testing.T, dir, name, sound string) {
	testenv.FFmpeg(t, "-f", "lavfi", "-i", "color=s=32x32:r=2:d=60", "-f", "lavfi", "-i", sound,
		"-pix_fmt", "yuv420p", filepath.Join(dir, name))
}

func buildClips(t *testing.T, dir, rows string) (out string) {
	t.Helper()
	rel, err := benchmarks.Open(testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), "video_id,file,start_sec,end_sec\n"+rows), release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	out = filepath.Join(dir, "out")
	if summary, err := build.Run(t.Context(), rel, build.Options{Out: out}); err != nil || summary.Failed() {
		t.Fatalf("%v: %+v", err, summary)
	}
	return out
}

func options(url, model string) Options {
	env := chat.Environment{BaseURL: url, Get: func(string) string { return "" }}
	return Options{Model: model, Env: env, Client: chat.Options{Concurrency: 1}}
}

// stored gives a clip's transcript as text and as WebVTT, if the lock says that model wrote it.
func stored(t *testing.T, out, id, model string) (text, vtt string) {
	t.Helper()
	b, err := manifest.Open(out)
	if err != nil {
		t.Fatal(err)
	}
	words := b.Lock.Clip(id).Transcript
	if words == nil || words.Model != model {
		t.Fatalf("%s has the transcript %+v", id, words)
	}
	return testenv.ReadFile(t, filepath.Join(out, words.Text.Path)), testenv.ReadFile(t, filepath.Join(out, words.VTT.Path))
}

func TestTranscribe(t *testing.T) {
	// A tone stands for speech, from 2 to 24 s and from 25 to 36 s.
	dir := t.TempDir()
	video(t, dir, "a.mp4", "sine=r=16000:d=42,volume='between(t,2,24)+between(t,25,36)':eval=frame")
	const rows = "long,a.mp4,0,40\nquiet,a.mp4,37,40\n"
	out := buildClips(t, dir, rows)

	var mu sync.Mutex
	var lengths []time.Duration
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		file, _, err := r.FormFile("file")
		if err != nil || r.URL.Path != "/v1/audio/transcriptions" || r.FormValue("model") != "ears" {
			t.Errorf("%s: %v", r.URL, err)
			return
		}
		wav, _ := io.ReadAll(file)
		piece, _ := pcmOf(wav)
		switch lengths = append(lengths, piece.length()); {
		case len(lengths) == 1:
			fmt.Fprint(w, `{"status":"ok"}`)
		case len(lengths) == 2:
			fmt.Fprint(w, `{"text":"…","segments":[{"start":0,"end":1,"text":"Thanks for watching."},{"start":2,"end":9,"text":" Go <on>."},`+
				`{"start":9,"end":12,"text":"Go <on>."},{"start":12,"end":20,"text":"you","no_speech_prob":0.9,"avg_logprob":-1.5}]}`)
		case r.FormValue("response_format") == "verbose_json":
			http.Error(w, "response_format 'verbose_json' is not compatible with this model", http.StatusBadRequest)
		default:
			fmt.Fprint(w, `{"text":"The end."}`)
		}
	}))
	defer server.Close()
	run := func() Result {
		result, err := Run(t.Context(), out, options(server.URL+"/v1", "ears"))
		if err != nil {
			t.Fatal(err)
		}
		return result
	}

	if got := run(); got.Failed != 1 || got.Transcribed != 1 || got.Speechless != 1 {
		t.Errorf("a response that is no transcription gives %+v", got)
	}
	if got := run(); got.Transcribed != 1 || got.Earlier != 1 || got.Speechless != 0 {
		t.Errorf("the second run gives %+v", got)
	}
	buildClips(t, dir, rows)
	if got := run(); got.Earlier != 2 || len(lengths) != 4 || lengths[1] < 24*time.Second || lengths[1] > 25*time.Second {
		t.Errorf("after a further build: %+v; the pieces were %v", got, lengths)
	}
	text, vtt := stored(t, out, "long", "ears")
	silent, _ := stored(t, out, "quiet", "ears")
	if got := []string{text, silent}; !slices.Equal(got, []string{"Go <on>.\nGo <on>.\nThe end.\n", ""}) {
		t.Errorf("got %q", got)
	}
	testenv.Contains(t, vtt, "00:00:02.000 --> 00:00:09.000\nGo &lt;on&gt;.", "\n00:00:25.", "--> 00:00:36.")
}

func TestATranscriptWrittenByHandIsLeftAndNotPaidFor(t *testing.T) {
	dir := t.TempDir()
	video(t, dir, "a.mp4", "sine=r=16000:d=4")
	out := buildClips(t, dir, "mine,a.mp4,0,2\nkilled,a.mp4,2,4\n")
	mine := testenv.WriteFile(t, filepath.Join(out, "transcripts", "mine.txt"), "What I heard.")
	testenv.WriteFile(t, filepath.Join(out, "transcripts", "killed.txt"), "Half stored.")
	testenv.WriteFile(t, filepath.Join(out, "transcripts", ".killed.txt.storing"), "")
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, `{"text":"A model's words."}`)
	}))
	defer server.Close()
	got, err := Run(t.Context(), out, options(server.URL, "ears"))
	if err != nil || got.Failed != 1 || got.Transcribed != 1 || requests.Load() != 1 || testenv.ReadFile(t, mine) != "What I heard." {
		t.Errorf("got %+v after %d requests: %v", got, requests.Load(), err)
	}
}
