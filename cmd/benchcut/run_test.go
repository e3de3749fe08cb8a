package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/model/study"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/schemas"
)

const studyOpening = "release: release\nout: out\nbuild: {media: uploads, offline: true}\n"

func TestStudy(t *testing.T) {
	t.Parallel()
	out := modeltest.Build(t, 160, 90) // its release and uploads lie beside it
	path := filepath.Join(filepath.Dir(out), "study.yaml")
	write := func(rest string, models ...*modeltest.Endpoint) {
		text := studyOpening + "models:\n"
		for i, e := range models {
			text += fmt.Sprintf("  - {model: m%d, base-url: %q, concurrency: 1, retries: 0, price: {input: 0, output: 1000000}}\n", i, e.URL)
		}
		testenv.WriteFile(t, path, text+rest)
	}
	sixOnes := func(standin.Message) string { return "###[1,1,1,1,1,1]###" }
	const runs = "runs:\n  - {task: 1, setting: joint, no-video: [false, true], max-tokens: 1, seed: [1, 2]}\n"
	first, second := modeltest.Answering(t, sixOnes), modeltest.Answering(t, sixOnes)
	wantCalls := func(e *modeltest.Endpoint, want int) {
		t.Helper()
		if got := len(e.Calls()); got != want {
			t.Fatalf("%d requests so far, want %d", got, want)
		}
	}

	write(runs, first)
	listed := strings.Join(strings.Fields(runBenchcut(t, 0, "run", path, "--dry-run").stdout), " ")
	testenv.Contains(t, listed, "m0 1 joint+seed-2 0 4 32 ", "total 4 runs 0 16 64 ", " 16.00 ")
	wantCalls(first, 0)

	// A reply is one token, and so costs 1.
	testenv.Contains(t, runBenchcut(t, 1, "run", path, "--max-cost", "3.5").stderr, "max-cost is 3.5")
	wantCalls(first, 3)
	write(runs+"max-requests: 2\n", first)
	testenv.Contains(t, runBenchcut(t, 1, "run", path).stderr, "max-requests is 2")
	wantCalls(first, 5)
	write(runs, first)
	testenv.Contains(t, runBenchcut(t, 0, "run", path).stdout, "| m0 ", " ± 0.00", "joint, no-video")
	wantCalls(first, 16)

	// The first request to the broken endpoint ends only when the other endpoint has had all of its own.
	finished := make(chan struct{})
	healthy := modeltest.Serve(t, func(c modeltest.Call, w http.ResponseWriter) {
		if modeltest.Reply(w, sixOnes(c.Message)); c.Number == 15 {
			close(finished)
		}
	})
	broken := modeltest.Serve(t, func(_ modeltest.Call, w http.ResponseWriter) {
		select {
		case <-finished:
		case <-t.Context().Done():
		}
		w.WriteHeader(http.StatusUnauthorized)
	})
	write(runs, first, broken, healthy, second)
	testenv.Contains(t, runBenchcut(t, 1, "run", path).stderr, "m1: ")
	wantCalls(first, 16)
	wantCalls(healthy, 16)
	var clips []bool
	for _, call := range second.Calls() {
		clips = append(clips, strings.Contains(call.Text, "Chef"))
	}
	if len(clips) != 16 || len(slices.Compact(clips)) != 2 {
		t.Errorf("the requests about one clip did not go out together: %v", clips)
	}
	for _, ext := range []string{".md", ".csv", ".tex", ".html"} {
		testenv.Contains(t, testenv.ReadFile(t, filepath.Join(out, "report", "report"+ext)), "m3")
	}

	files, _ := filepath.Glob(filepath.Join(out, "predictions", "m0*.jsonl"))
	testenv.Contains(t, runBenchcut(t, 0, append([]string{"report", "--by", "source,dimension"}, files...)...).stdout,
		"| youtube: P", "garden_withheld (withheld)")
	testenv.Contains(t, runBenchcut(t, exitUsage, "report", files[0], "-o", files[0]).stderr, "would replace")
}

func TestStudyIsCheckedWhole(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "")
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "release"), data.Demo()); err != nil {
		t.Fatal(err)
	}
	const local = "models: [{model: m, base-url: 'http://localhost:8000/v1'}]\n"
	for text, wanted := range map[string][]string{
		"models:\n - {model: gpt-5}\n - {model: x, api-key: sk-secret}\n - {model: y, temprature: 0}\nreprot: {}\n": {
			":5: there is no key for OpenAI", ":6: a study never holds a key", `:7: there is no key "temprature"; did you mean temperature?`,
			`:8: there is no key "reprot"; did you mean report?`,
		},
		local + "runs:\n - {task: 2, setting: joint}\n - task: [1, 2]\n   no-video: true\n - {task: 4}\n - {frames: many}\n - {judge: j}\n": {
			`:6: task 2 has no setting "joint"`, ":8: task 2 asks about particular stills", `:9: there is no task "4"`,
			`:10: frames cannot be "many": give a whole number`, ":11: this run has no open answers",
		},
		local + "max-cost: 5\nreport: {by: [sorce]}\n": {":4: max-cost needs every model's price", `:6: no task has groups of the kind "sorce"`},
		"models: [{model: m, api-key: sk-secret\n":     {"not valid YAML"},
		"models: " + strings.Repeat("[", 50_000):       {"nested at most"},
		"a: &a [*a, *a]\n":                             {"nested at most"},
		"":                                             {"lists no models"},
	} {
		_, err := study.Load(testenv.WriteFile(t, filepath.Join(dir, "study.yaml"), studyOpening+text), studyCommands(newRunCommand()), study.Limits{}, true)
		if testenv.Contains(t, fmt.Sprint(err), wanted...); strings.Contains(fmt.Sprint(err), "sk-secret") {
			t.Errorf("a key is shown in %v", err)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("checking left %v", entries)
	}
}

// Each paper's study fits the schema and its benchmark, and can be sized before anything is built.
func TestPapersStudies(t *testing.T) {
	pivots := t.TempDir()
	if err := os.CopyFS(pivots, data.Demo()); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ release, want string }{
		"pivots":      {pivots, "separate+with-audio 0 24 192 "},
		"r3":          {releasetest.DX(t), "dx no_subtitles 0 "},
		"multivation": {releasetest.Multivation(t, releasetest.Stories()), "reiss_practical image_only 0 "},
	} {
		text, err := fs.ReadFile(data.Studies(), name+".yaml")
		asJSON, _ := yaml.YAMLToJSON(text)
		if findings := records.OwnSchema("study.schema.json").Check(records.Record{Data: asJSON}); err != nil || len(findings) > 0 {
			t.Errorf("%s: %v %v", name, err, findings)
		}
		own := strings.Replace(string(text), "\nrelease: ", "\nrelease: "+c.release+" # ", 1)
		s, err := study.Load(testenv.WriteFile(t, filepath.Join(t.TempDir(), "study.yaml"), own), studyCommands(newRunCommand()), study.Limits{}, false)
		var listed strings.Builder
		if err == nil {
			err = s.DryRun(&listed)
		}
		if err != nil {
			t.Fatal(err)
		}
		words := strings.Join(strings.Fields(listed.String()), " ")
		if testenv.Contains(t, words, c.want); strings.Contains(words, " 0 0 0 0 ") {
			t.Errorf("%s has a run with no request:\n%s", name, &listed)
		}
	}
}

func TestStudySchemaHasEveryFlag(t *testing.T) {
	made, err := study.Schema(studyCommands(newRunCommand()))
	if err != nil {
		t.Fatal(err)
	}
	kept, _ := schemas.Files.ReadFile("study.schema.json")
	var want, got any
	if json.Unmarshal(made, &want) != nil || json.Unmarshal(kept, &got) != nil || !reflect.DeepEqual(got, want) {
		t.Error("a flag has changed; run: go run ./cmd/benchcut run --schema > schemas/study.schema.json")
	}
}
