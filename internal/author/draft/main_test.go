package draft

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/provider"
	"github.com/benchcut/benchcut/internal/test/drafttest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// sharedDir outlives single tests, so that they share one build.
var sharedDir string

func TestMain(m *testing.M) {
	var err error
	if sharedDir, err = os.MkdirTemp("", "benchcut-draft-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(sharedDir)
	m.Run()
}

var buildKitchen sync.Once

// kitchen is the build of drafttest.Footage. No test may change it.
func kitchen(t *testing.T) *manifest.Build {
	t.Helper()
	out := filepath.Join(sharedDir, "out")
	buildKitchen.Do(func() {
		if err := os.CopyFS(out, os.DirFS(drafttest.Build(t, drafttest.Footage(t, sharedDir)).Dir)); err != nil {
			t.Fatal(err)
		}
	})
	build, err := manifest.Open(out)
	if err != nil {
		t.Fatal(err)
	}
	return build
}

// A trial is runs of one pipeline into one file.
type trial struct {
	*testing.T
	Options
	build    *manifest.Build
	endpoint *drafttest.Endpoint
}

func newTrial(t *testing.T, pipeline string, script drafttest.Script) *trial {
	t.Helper()
	tr := &trial{T: t, build: kitchen(t)}
	tr.Options = Options{Out: filepath.Join(t.TempDir(), "drafts.jsonl"), Repairs: DefaultRepairs}
	tr.load(pipeline)
	tr.serve(script)
	return tr
}

func (t *trial) load(pipeline string) {
	t.Helper()
	var err error
	if t.Pipeline, err = Load(pipeline); err != nil {
		t.Fatal(err)
	}
}

// reword goes on with a copy of the pipeline's file in which a text is replaced.
func (t *trial) reword(old, changed string) {
	t.Helper()
	testenv.Contains(t, t.Pipeline.Text, old)
	t.load(testenv.WriteFile(t, filepath.Join(t.TempDir(), "own.yaml"),
		strings.Replace(t.Pipeline.Text, old, changed, 1)))
}

func (t *trial) serve(script drafttest.Script) {
	t.endpoint = drafttest.Serve(t, script)
	t.Drafter = Model{"writer", client(t.T, t.endpoint.URL, 4)}
}

func client(t *testing.T, url string, concurrency int) *chat.Client {
	t.Helper()
	endpoint, err := provider.Endpoint(chat.Environment{BaseURL: url, Get: func(string) string { return "" }})
	if err != nil {
		t.Fatal(err)
	}
	return chat.New(endpoint, chat.Options{Concurrency: concurrency})
}

func (t *trial) run() *Summary {
	t.Helper()
	summary, err := Run(t.Context(), t.build, t.Options)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func (t *trial) drafts() *label.Set {
	t.Helper()
	set, err := label.Read(t.Out)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// wantCalls checks the number of calls of each stage since the last check, and gives those calls.
func (t *trial) wantCalls(want map[string]int) []drafttest.Call {
	t.Helper()
	calls, got := t.endpoint.Take(), map[string]int{}
	for _, call := range calls {
		got[call.Stage]++
	}
	if !maps.Equal(got, want) {
		t.Errorf("the calls were %v, want %v", got, want)
	}
	return calls
}

func (t *trial) wantCount(s *Summary, stage string, kept, dropped int) {
	t.Helper()
	if c := s.Stage(stage); c.Kept != kept || c.Dropped != dropped {
		t.Errorf("got %+v, want %d kept and %d dropped", c, kept, dropped)
	}
}

// spoil is drafttest.Good, with replies to one stage changed.
func spoil(stage string, change func(drafttest.Call, string) string) drafttest.Script {
	return func(c drafttest.Call) drafttest.Response {
		r := drafttest.Good(c)
		if c.Stage == stage {
			r.Text = change(c, r.Text)
		}
		return r
	}
}

func frameNumbers(t *testing.T, images [][]byte) (numbers []int) {
	t.Helper()
	for _, image := range images {
		path := testenv.WriteFile(t, filepath.Join(t.TempDir(), "still.jpg"), string(image))
		numbers = append(numbers, testenv.StillNumber(t, path))
	}
	return numbers
}
