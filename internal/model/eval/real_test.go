//go:build full

package eval

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// The questions are all alike, so only a model that was shown the frames can answer each rightly.
func TestFullRealServers(t *testing.T) {
	dir, rows := t.TempDir(), ""
	for _, colour := range []string{"red", "green", "blue"} {
		testenv.FFmpeg(t, "-f", "lavfi", "-i", "color="+colour+":s=256x256:r=5:d=2", "-f", "lavfi", "-i", "sine=d=2",
			"-pix_fmt", "yuv420p", filepath.Join(dir, colour+".mp4"))
		rows += fmt.Sprintf("%s.mp4,0,2,What color is the image?,%[1]s\n", colour)
	}
	out := buildQuestions(t, dir, rows, 1)
	ask := func(t *testing.T, server modeltest.Real, asked request.Options, limit string, stream bool) (Result, string, error) {
		asked.Model, asked.Sampling = server.Model, chat.Params{chat.TokenLimit: []byte(limit), "temperature": []byte("0")}
		file, opts := newFile(t), at(server.URL)
		opts.Stream = stream
		result, err := Run(t.Context(), jobOf(t, out, asked, file), opts)
		return result, file, err
	}
	wantStop := func(t *testing.T, server modeltest.Real, asked request.Options) {
		got, file, err := ask(t, server, asked, "4", false)
		if t.Log(err); chat.CauseOf(err) != chat.UnsupportedPart || got.Answered != 0 || testenv.ReadFile(t, file) != "" {
			t.Errorf("%+v: got %+v, %v", asked, got, err)
		}
	}

	for name, start := range map[string]func(testing.TB) modeltest.Real{
		"transformers": modeltest.Transformers,
		"llama.cpp":    func(t testing.TB) modeltest.Real { return modeltest.LlamaCpp(t, true) },
	} {
		t.Run(name, func(t *testing.T) {
			server := start(t)
			for stream, asked := range map[bool]request.Options{false: {}, true: {Frames: 2, System: "Be brief."}} {
				got, file, err := ask(t, server, asked, "16", stream)
				if err != nil || got.Answered != 3 || got.Doubtful != 0 || got.PromptTokens == 0 {
					t.Fatalf("stream %v: got %+v, %v", stream, got, err)
				}
				for _, record := range onlySet(t, file).Records {
					if t.Logf("%s: %q", record.ItemID, record.Raw); !strings.Contains(strings.ToLower(record.Raw), record.Gold[0]) {
						t.Errorf("the model did not see %s", record.Gold[0])
					}
				}
			}
			if got, _, err := ask(t, server, request.Options{NoVideo: true}, "1", false); err != nil || got.CutOff != 3 || got.CompletionTokens != 3 {
				t.Errorf("with a limit of one token: got %+v, %v", got, err)
			}
			wantStop(t, server, request.Options{WithAudio: true})
			wantStop(t, server, request.Options{WithVideo: true})
		})
	}
	t.Run("llama.cpp without vision", func(t *testing.T) { wantStop(t, modeltest.LlamaCpp(t, false), request.Options{}) })
}
