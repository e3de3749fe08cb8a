package study

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

const opening = "release: release\nout: out\nbuild: {media: uploads, offline: true}\n"

func TestStudyIsCheckedWhole(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "")
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "release"), data.Demo()); err != nil {
		t.Fatal(err)
	}
	const local = "models: [{model: m, base-url: 'http://localhost:8000/v1'}]\n"
	for text, wanted := range map[string][]string{
		"models:\n - {model: gpt-5}\n - {model: x, api-key: sk-secret}\n - {model: y, temprature: 0}\nreprot: {}\n": {
			":5: there is no key for OpenAI", ":6: never put an API key in a study", `:7: there is no key "temprature"; did you mean temperature?`,
			`:8: there is no key "reprot"; did you mean report?`,
		},
		local + "runs:\n - {task: 2, setting: joint}\n - task: [1, 2]\n   no-video: true\n - {task: 4}\n - {frames: many}\n - {judge: j}\n": {
			`:6: task 2 has no setting "joint"`, ":8: task 2 asks about particular stills", `:9: there is no task "4"`,
			`:10: frames cannot be "many": give a whole number`, ":11: the judge: there is no key",
		},
		local + "runs:\n - task: 1\n   split: val\n - task: 1\n   shuffle: 3\n - task: 1\n   max-frames: 4\n - task: 2\n   judge-base-url: x\n": {
			":7: task 1 has no split", ":9: task 1 has no options to shuffle", ":11: `max-frames` limits the frames that `fps` takes",
			":13: `judge-base-url` needs `judge`",
		},
		"models: [{model: m, frames: 4, base-url: 'http://localhost:8000/v1'}]\nruns: [{task: 1, no-video: true}]\n": {
			":5: `no-video` shows no frames", "(`frames` is on line 4; null in a run",
		},
		"models:\n - {model: ''}\n - model: m\n   seed: 1\n   system: absent.txt\n": {":5: the key `model` is missing", ":8: "},
		local + "max-cost: 5\nreport: {by: [sorce]}\n":                              {":4: max-cost needs every model's price", `:6: no task has the grouping "sorce"`},
		"models:\n - model: m\n   base-url: localhost\n":                            {":6: the base URL is not"},
		local + "runs:\n - task: 1\n   judge: j\n   judge-base-url: x\n":            {":8: the judge's endpoint"},
		local + "runs:\n - {for: zz}\n":                                             {":6: no model has the name or tag zz"},
		local + "max-requests: 2.5\nmax-cost: 0\n":                                  {":5: max-requests takes a whole number from 1", ":6: max-cost takes a number above 0"},
		"models: [{model: m, api-key: sk-secret\n":                                  {"not valid YAML"},
		"models: " + strings.Repeat("[", 50_000):                                    {"nested at most"},
		"a: &a [*a, *a]\n":                                                          {"nested at most"},
		"":                                                                          {"lists no models"},
	} {
		_, err := Run(t.Context(), testenv.WriteFile(t, filepath.Join(dir, "study.yaml"), opening+text), Options{})
		if testenv.Contains(t, fmt.Sprint(err), wanted...); strings.Contains(fmt.Sprint(err), "sk-secret") {
			t.Errorf("a key is shown in %v", err)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("checking left %v", entries)
	}
}

func TestBuildKeysAreCheckedAgainstTheRelease(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "release"), data.Demo()); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{
		"split: vall":        ":6: this release has no split",
		"label: nope":        ":6: ",
		"offset: ZZZ=1":      ":6: `offset` names ZZZ",
		"layout: true":       ":6: `layout`: ",
		"recipe: nope.yaml":  ":6: `recipe`: ",
		"mapping: nope.json": ":6: ",
		"frames: [4, 8]":     ":6: `frames` lists alternatives, but a study has only one build",
		"png: true":          ":6: choose one of `png` and `still-quality` (`still-quality` is on line 5)",
	} {
		text := "release: release\nout: out\nmodels: [{model: m, base-url: 'http://localhost:8000/v1'}]\n" +
			"build:\n  still-quality: 50\n  " + key
		_, err := Run(t.Context(), testenv.WriteFile(t, filepath.Join(dir, "study.yaml"), text), Options{DryRun: true})
		testenv.Contains(t, fmt.Sprint(err), "study.yaml"+want)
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
		if err != nil {
			t.Fatal(err)
		}
		root, err := fileFormat.Parse(name, string(text))
		asJSON, _ := json.Marshal(root)
		if findings := records.OwnSchema("study.schema.json").Check(records.Record{Data: asJSON}); err != nil || len(findings) > 0 {
			t.Errorf("%s: %v %v", name, err, findings)
		}
		own := strings.Replace(string(text), "\nrelease: ", "\nrelease: "+c.release+" # ", 1)
		path := testenv.WriteFile(t, filepath.Join(t.TempDir(), "study.yaml"), own)
		var listed strings.Builder
		if _, err := Run(t.Context(), path, Options{DryRun: true, Output: &listed}); err != nil {
			t.Fatal(err)
		}
		words := strings.Join(strings.Fields(listed.String()), " ")
		if testenv.Contains(t, words, c.want); strings.Contains(words, " 0 0 0 0 ") {
			t.Errorf("%s has a run with no request:\n%s", name, &listed)
		}
	}
}

// The test's working folder is not the study's, so each of these is found only beside the study.
func TestPathsAreRelativeToTheStudy(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../testdata/colours")); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, filepath.Join(dir, "system.txt"), "Be brief.\n")
	s, err := loadStudy(t.Context(), testenv.WriteFile(t, filepath.Join(dir, "study.yaml"), `
release: .
out: out
build: {recipe: recipe.yaml, media: [a, /b, "hf://c/d"], offline: true, pace: 0, frames: 2}
models: [{model: system.txt, base-url: "http://localhost:8000/v1", system: system.txt}]
`), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{filepath.Join(dir, "a"), "/b", "hf://c/d"}; !slices.Equal(s.build.Media, want) || s.build.Out != filepath.Join(dir, "out") {
		t.Errorf("media %q and out %q", s.build.Media, s.build.Out)
	}
	if got := s.runs[0].options; s.release.Kind != "colours" || got.System != "Be brief." || got.Model != "system.txt" {
		t.Errorf("the release is %s, the system message %q and the model %q", s.release.Kind, got.System, got.Model)
	}
}

func TestListsMultiplyAndARunReplacesItsModelsKeys(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "release"), data.Demo()); err != nil {
		t.Fatal(err)
	}
	s, err := loadStudy(t.Context(), testenv.WriteFile(t, filepath.Join(dir, "study.yaml"), opening+`
models:
  - {model: a, base-url: "http://localhost:8000/v1", frames: 4, param: {top_k: 5}, tags: big}
  - {model: 4.10, base-url: "http://localhost:8000/v1", max-tokens: 16_000}
runs:
  - {task: 1, frames: [null, 2], timestamps: [false, true], param: [mode=x], for: big}
  - {task: 1, setting: joint}
  - {task: 2, param: [null, {top_k: 1e-5}, {}], for: [a, typo]}
`), Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, r := range s.runs {
		got = append(got, strings.TrimPrefix(r.identity.String(), "pivots task 1, setting "))
	}
	want := []string{
		`separate, model a, mode="x", top_k=5`,
		`separate, model a, timestamps, mode="x", top_k=5`,
		`separate, model a, frames-2, mode="x", top_k=5`,
		`separate, model a, frames-2, timestamps, mode="x", top_k=5`,
		`joint, model a, frames-4, top_k=5`,
		`pivots task 2, setting separate, model a, frames-4`,
		`pivots task 2, setting separate, model a, frames-4, top_k=0.00001`,
		`pivots task 2, setting separate, model a, frames-4, top_k=5`,
		`joint, model 4.10, max_completion_tokens=16000`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("the runs are\n%s", strings.Join(got, "\n"))
	}
	testenv.Contains(t, fmt.Sprint(s.warnings), ":11: no model has the name or tag typo")
}
