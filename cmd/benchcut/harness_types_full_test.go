//go:build full

package main

import (
	"fmt"
	"hash/crc32"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// typedReplies are of the type that is asked for, and depend on all that is shown.
func typedReplies(m standin.Message) string {
	lot := crc32.ChecksumIEEE(fmt.Append(nil, m.System, m.Text, m.Frames))
	for asked, reply := range map[string]string{
		"yes or no": []string{"Yes.", "No."}[lot%2], "one number": fmt.Sprint(18 + lot%9),
		"short phrase": []string{"A thing.", "No idea."}[lot%2], "one sentence": "A small cat walks across the road.",
		"[start, end] pairs": fmt.Sprintf("B, [[1.%d, 2.2], [3, 4]]", lot%10), "START - END": fmt.Sprintf("1.%d - 2.4", lot%10),
	} {
		if strings.Contains(m.Text, asked) {
			return reply
		}
	}
	return []string{"A", "B", "I cannot tell."}[lot%3]
}

// typesTrial packs the tasks whose headline is no mean of single replies' credits, and some that have spans. It
// also gives the figures, as "task metric", that eval and score get from the same model.
func typesTrial(t *testing.T, format string) (dir, url string, want map[string]float64) {
	root, out := releasetest.EveryType(t), filepath.Join(t.TempDir(), "out")
	recipe := filepath.Join(root, "benchcut-recipe.yaml")
	text := strings.Replace(testenv.ReadFile(t, recipe), "audio: true, ", "", 1)
	tasks := []string{"yes_no", "judged", "caption", "spans", "grounded_all", "mixed"}
	for _, task := range tasks {
		text = strings.Replace(text, "  "+task+":\n    optional: true\n", "  "+task+":\n", 1)
	}
	testenv.WriteFile(t, recipe, text)
	releasetest.EveryTypeVideos(t, root)
	runBenchcut(t, 0, "build", root, "-o", out)

	endpoint := modeltest.Answering(t, typedReplies)
	want = map[string]float64{}
	for _, task := range append(tasks, "pick") {
		file := filepath.Join(t.TempDir(), "predictions.jsonl")
		runBenchcut(t, 0, "eval", out, "--model", "m", "--base-url", endpoint.URL, "--task", task, "-o", file)
		for _, f := range decodeJSON[struct {
			Figures []struct {
				Key   string
				Value *float64
			}
		}](t, runBenchcut(t, 0, "score", file, "--json").stdout).Figures {
			if f.Value != nil {
				want[task+" "+f.Key] = *f.Value
			}
		}
	}
	if want["caption cider"] == 0 || want["caption bleu_4"] == 0 || want["spans map"] == 0 || want["mixed overall"] == 0 {
		t.Fatalf("these figures would not tell a broken harness: %v", want)
	}
	return packInto(t, out, "--format", format), endpoint.URL, want
}

func TestFullLMMsEvalGetsOurScoreOfEveryType(t *testing.T) {
	dir, url, want := typesTrial(t, "lmms-eval")
	logs := t.TempDir()
	runPeer(t, logs, "lmms-eval", "python", "-m", "lmms_eval", "--include_path", dir, "--tasks", "benchcut", "--output_path", logs,
		"--model", "openai", "--model_args", "model=m,timeout=120,base_url="+url, "--log_samples")
	found, _ := filepath.Glob(filepath.Join(logs, "*", "*results.json"))
	if len(found) != 1 {
		t.Fatalf("the results are %q", found)
	}
	log := decodeJSON[struct{ Results map[string]map[string]any }](t, strings.ReplaceAll(testenv.ReadFile(t, found[0]), "NaN", `"NaN"`))
	for name, value := range want {
		task, metric, _ := strings.Cut(name, " ")
		if got := log.Results["benchcut_types_"+task][metric+",none"]; got != value {
			t.Errorf("%s: lmms-eval gets %v, and score %v", name, got, value)
		}
	}
	if got := log.Results["benchcut_types_judged"]["judge_accuracy,none"]; got != "NaN" {
		t.Errorf("with no judge, lmms-eval gets %v", got)
	}
}

func TestFullInspectGetsOurScoreOfEveryType(t *testing.T) {
	dir, url, want := typesTrial(t, "inspect")
	got, named := inspectFigures(t, dir, url), map[string]float64{}
	for name, value := range want {
		named["task_"+strings.Replace(name, " ", "_", 1)] = value
	}
	if !maps.Equal(got, named) {
		t.Errorf("Inspect gets %v, and score %v", got, named)
	}
}
