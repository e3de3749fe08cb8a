package main

import (
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/test/drafttest"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestDraft(t *testing.T) {
	dir := t.TempDir()
	labelled := drafttest.Build(t, drafttest.Footage(t, dir))
	out := labelled.Dir
	writer, judge := drafttest.Serve(t, drafttest.Good), drafttest.Serve(t, drafttest.Good)
	draft := func(name string, more ...string) []string {
		return append([]string{
			"draft", out, "--model", "writer", "--base-url", writer.URL, "-o", filepath.Join(dir, name+".jsonl"),
		}, more...)
	}

	t.Run("a copied pipeline, and a key for each endpoint", func(t *testing.T) {
		text := runBenchcut(t, 0, "draft", "--pipeline", "chains", "--show").stdout
		own := testenv.WriteFile(t, filepath.Join(dir, "own.yaml"), strings.Replace(text, "Work out why", "Say why", 1))
		cmd := command(t, draft("own", "--pipeline", own, "--review-model", "judge", "--review-base-url", judge.URL)...)
		cmd.Env = append(cmd.Env, "BENCHCUT_API_KEY=for-the-writer")
		testenv.Contains(t, finish(t, 0, cmd).stdout, "14 questions on 1 of 1 clip, all model-labelled.")
		first, verify := writer.Take()[0], judge.Take()[0]
		if !strings.Contains(first.Text, "Say why") || first.Key != "Bearer for-the-writer" || verify.Key != "" {
			t.Errorf("the keys were %q and %q, and the prompt %s", first.Key, verify.Key, first.Text)
		}
	})

	t.Run("wrong calls", func(t *testing.T) {
		testenv.Contains(t, runBenchcut(t, exitUsage, draft("x", "--pipeline", "pivot")...).stderr,
			"give --pipeline one of")
		said := runBenchcut(t, exitUsage, draft("x", "--pipeline", "pivots", "--filter-model", "m")...).stderr
		testenv.Contains(t, said, "the pipeline pivots has no filter stage, so it takes no --filter-model")
	})

	rubric := testenv.WriteFile(t, filepath.Join(dir, "rubric.json"), `{"scale": {"min": 3, "max": 4}, "dimensions": [
		{"key": "warmth", "name": "Warmth", "low": "cold", "high": "warm"},
		{"key": "trust", "name": "Trust", "low": "wary", "high": "trusting"}]}`)
	for _, c := range []struct {
		pipeline    string
		flags, task []string
		reply       string
		scored      []string
	}{
		{"pivots", []string{"--rubric", rubric}, []string{"--setting", "joint"}, "###[3,4]###",
			[]string{"warmth", "trust"}},
		{"chains", nil, nil, "B", []string{"chain_consistency"}},
		{"motivations", nil, []string{"--task", "reiss_practical"}, "B", []string{"exact_match"}},
	} {
		t.Run("every command takes the release of "+c.pipeline, func(t *testing.T) {
			runBenchcut(t, 0,
				draft(c.pipeline, append(c.flags, "--pipeline", c.pipeline, "--name", "KitchenBench")...)...)
			set, err := label.Read(filepath.Join(dir, c.pipeline+".jsonl"))
			if err != nil {
				t.Fatal(err)
			}
			bench, built := t.TempDir(), filepath.Join(t.TempDir(), "out")
			if _, err := set.Release(t.Context(), label.Folder{Dir: bench, Build: labelled}); err != nil {
				t.Fatal(err)
			}
			runBenchcut(t, 0, "validate", bench, "--strict")
			runBenchcut(t, 0, "build", bench, "-o", built, "--offline")
			runBenchcut(t, 0, append([]string{"pack", built, "--format", "sharegpt", "-o", t.TempDir()}, c.task...)...)
			model := modeltest.Serve(t, func(_ modeltest.Call, w http.ResponseWriter) { modeltest.Reply(w, c.reply) })
			predictions := filepath.Join(t.TempDir(), "predictions.jsonl")
			runBenchcut(t, 0,
				append([]string{"eval", built, "--model", "m", "--base-url", model.URL, "-o", predictions},
					c.task...)...)
			if strings.Contains(testenv.ReadFile(t, predictions), `"pred":null`) {
				t.Errorf("%s was not read as an answer", c.reply)
			}
			scores := runBenchcut(t, 0, "score", predictions).stdout
			testenv.Contains(t, scores, c.scored...)
			if all := scores + runBenchcut(t, 0, "stats", bench).stdout; !strings.Contains(all, "KitchenBench") ||
				regexp.MustCompile(`PIVOTSBench|R3-|MultivationBench`).MatchString(all) {
				t.Errorf("the benchmark is misnamed in\n%s", all)
			}
		})
	}
}
