package pack

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// The first item of the demo release, and the frames that its requests show.
const chefOnPower = "kitchen_0_30s__chef__apprentice__P"

var (
	kitchenContext = []int{33, 66, 100, 133, 166, 200, 233, 266}
	chefKeyFrames  = slices.Concat([]int{174, 124, 24, 224, 74}, kitchenContext)
)

// write fills in what a test leaves out of the options.
func write(t *testing.T, out string, opts Options) (Result, error) {
	t.Helper()
	b, err := manifest.Open(out)
	if err != nil {
		t.Fatal(err)
	}
	if opts.Format == formatOpenAI {
		opts.Model = "m"
	}
	opts.Out = cmp.Or(opts.Out, filepath.Join(t.TempDir(), "pack"))
	return Write(t.Context(), b, opts)
}

func packedWith(t *testing.T, out string, opts Options) (dir string) {
	t.Helper()
	result, err := write(t, out, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result.Dir
}

func packed(t *testing.T, out, format string, asked request.Options) (dir string) {
	t.Helper()
	return packedWith(t, out, Options{Format: format, RequestOptions: asked})
}

func refusal(t *testing.T, out string, opts Options) string {
	t.Helper()
	_, err := write(t, out, opts)
	if err == nil {
		t.Fatalf("%+v was packed", opts)
	}
	return err.Error()
}

// built builds a release from local files, and returns the folder.
func built(t *testing.T, path string, reading release.Options, opts build.Options) string {
	t.Helper()
	rel, err := benchmarks.Open(path, reading)
	if err != nil {
		t.Fatal(err)
	}
	opts.Out = filepath.Join(t.TempDir(), "out")
	if _, err := build.Run(t.Context(), rel, opts); err != nil {
		t.Fatal(err)
	}
	return opts.Out
}

// recipeBuild builds two clips of one numbered video with sound, by a recipe that has labels,
// captions and whatever item says.
func recipeBuild(t *testing.T, item string, opts build.Options) string {
	t.Helper()
	dir := t.TempDir()
	testenv.Video{Seconds: 3, Rate: "10", Width: 160, Height: 90}.Make(t, filepath.Join(dir, "v.mp4"))
	rows := testenv.WriteFile(t, filepath.Join(dir, "rows.csv"), "id,start,label,said\na,0,cooking,Who? A cook\nb,2,rowing,A boat\n")
	recipe := testenv.WriteFile(t, filepath.Join(dir, "recipe.yaml"), `name: mine
files: {main: {path: rows.csv}}
clip:
  id: .id
  file: '"v.mp4"'
  start: .start
  end: (.start | tonumber) + 1
  labels: '{action: .label}'
  caption: .said
`+item)
	return built(t, rows, release.Options{Recipe: recipe}, opts)
}

// decodeEach reads JSON Lines. Unless lax, T has to have every key.
func decodeEach[T any](t *testing.T, text string, lax bool) (values []T) {
	t.Helper()
	for line := range strings.Lines(text) {
		dec := json.NewDecoder(strings.NewReader(line))
		if !lax {
			dec.DisallowUnknownFields()
		}
		var value T
		if err := dec.Decode(&value); err != nil {
			t.Fatalf("%v in %.300s", err, line)
		}
		values = append(values, value)
	}
	return values
}

// packFiles reads all that a user sees in a pack's folder.
func packFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name != "." && name[0] == '.' {
			return fs.SkipDir
		}
		if !entry.IsDir() {
			files[name] = testenv.ReadFile(t, filepath.Join(dir, name))
		}
		return nil
	})
	return files
}

// batchRequests reads a batch's files as the Batch API documents them, by custom_id.
func batchRequests(t *testing.T, dir string) map[string]standin.Message {
	t.Helper()
	type request struct {
		ID          string `json:"custom_id"`
		Method, URL string
		Body        json.RawMessage
	}
	requests := map[string]standin.Message{}
	for name, text := range packFiles(t, dir) {
		if name == "gold.jsonl" {
			continue
		}
		for _, r := range decodeEach[request](t, text, false) {
			decodeEach[struct{ Model, Messages any }](t, string(r.Body), false) // so no gold is in it
			message, err := standin.Decode(r.Body)
			if _, repeated := requests[r.ID]; err != nil || repeated || r.Method != "POST" || r.URL != "/v1/chat/completions" {
				t.Fatalf("%s: %s %s %s (repeated: %t): %v", name, r.ID, r.Method, r.URL, repeated, err)
			}
			requests[r.ID] = message
		}
	}
	return requests
}

func wantNumbers(t *testing.T, what string, got, want []int) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s shows frames %v, want %v", what, got, want)
	}
}
