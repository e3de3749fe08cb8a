package modeltest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// LargeClip builds open questions about one 360p clip of about size bytes, and returns the folder.
// The encoder reaches that size by padding, which takes no time.
func LargeClip(t testing.TB, size, questions int) string {
	t.Helper()
	const seconds = 8
	dir, out, rate := t.TempDir(), filepath.Join(t.TempDir(), "out"), fmt.Sprint(8*size/seconds)
	testenv.FFmpeg(t, "-f", "lavfi", "-i", fmt.Sprintf("testsrc2=s=640x360:r=10:d=%d,noise=alls=12", seconds),
		"-c:v", "libx264", "-preset", "ultrafast", "-pix_fmt", "yuv420p", "-b:v", rate, "-maxrate", rate,
		"-bufsize", fmt.Sprint(size/4), "-x264-params", "filler=1", filepath.Join(dir, "a.mp4"))
	rows := "id,file,start,end,question,answer\n"
	for i := range questions {
		rows += fmt.Sprintf("q%d,a.mp4,0,%d,What is thing %[1]d?,A\n", i, seconds)
	}
	recipe := testenv.WriteFile(t, filepath.Join(dir, "recipe.yaml"), `name: questions
files: {main: {path: questions.csv, format: csv}}
records: .
clip: {file: .file, start: .start, end: .end}
item: {id: .id, question: .question, answer: .answer}
`)
	table := testenv.WriteFile(t, filepath.Join(dir, "questions.csv"), rows)
	rel, err := benchmarks.Open(table, release.Options{Recipe: recipe})
	testenv.OK(t, err)
	summary, err := build.Run(t.Context(), rel, build.Options{Out: out, Media: []string{dir}, Frames: 1})
	if err != nil || summary.Failed() {
		t.Fatalf("%v: %+v", err, summary)
	}
	return out
}

// InRounds serves an endpoint that keeps nothing of its requests, and returns its base URL. It reads
// none until that many are under way, and fails the test if one has fewer than leastBytes.
func InRounds(t testing.TB, together int, leastBytes int64) string {
	var mu sync.Mutex
	waiting, full := 0, make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		round := full
		if waiting++; waiting == together {
			close(full)
			waiting, full = 0, make(chan struct{})
		}
		mu.Unlock()
		select {
		case <-round:
		case <-t.Context().Done():
			return
		}
		if n, err := io.Copy(io.Discard, r.Body); err != nil || n < leastBytes || n != r.ContentLength {
			t.Errorf("a request has %d of %d bytes, want at least %d: %v", n, r.ContentLength, leastBytes, err)
		}
		fmt.Fprint(w, `{"choices":[{"finish_reason":"stop","message":{"content":"A"}}]}`)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}
