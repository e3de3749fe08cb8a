//go:build full

package main

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// mixedReplies depend on the text and on every frame, so a harness that shows anything else gets
// another score. They are right, wrong and unreadable, and none is a bare letter.
func mixedReplies(m standin.Message) string {
	lot := crc32.ChecksumIEEE(fmt.Append(nil, m.System, m.Text, m.Frames))
	switch {
	case lot%7 == 0:
		return "I cannot tell."
	case len(m.Frames) == 13 && lot%3 > 0:
		return pickEvidence(m)
	case len(m.Frames) == 13:
		return "Not A.\n\nThe answer is E."
	case len(m.Frames) == 1:
		return fmt.Sprintf("<think>###C,E###</think>\n\n###A,%c###", 'B'+lot%4)
	}
	return fmt.Sprintf("They get on.\n\n###%d###", lot%2)
}

// harnessTrial packs all three tasks for a harness. It also gives the figures, as "task metric",
// that eval and score get from the same model.
func harnessTrial(t *testing.T, format string) (dir, url string, want map[string]float64) {
	out, endpoint := modeltest.Build(t, 160, 90), modeltest.Answering(t, mixedReplies)
	system := testenv.WriteFile(t, filepath.Join(t.TempDir(), "system.txt"), "Be brief.")
	want = map[string]float64{}
	for _, task := range []string{"1", "2", "3"} {
		file := filepath.Join(t.TempDir(), "predictions.jsonl")
		runBenchcut(t, 0, "eval", out, "--model", "m", "--base-url", endpoint.URL, "--task", task, "--system", system, "-o", file)
		var scores struct {
			Figures []struct {
				Key   string
				Value float64
			}
		}
		if err := json.Unmarshal([]byte(runBenchcut(t, 0, "score", file, "--json").stdout), &scores); err != nil {
			t.Fatal(err)
		}
		for _, f := range scores.Figures {
			want[task+" "+f.Key] = f.Value
		}
	}
	if want["1 avg"] == 0 || want["2 accuracy"] == 0 || want["3 accuracy"] == 0 {
		t.Fatalf("these figures would not tell a broken harness: %v", want)
	}
	return packInto(t, out, "--format", format, "--system", system), endpoint.URL, want
}

// runPeer runs an installed program in dir, offline, in a way that lets it call benchcut.
func runPeer(t *testing.T, dir, tool, program string, args ...string) string {
	t.Helper()
	own := command(t)
	cmd := exec.CommandContext(t.Context(), testenv.Installed(t, tool, program), args...)
	cmd.Dir = dir
	cmd.Env = own.Env
	cmd.Env = append(cmd.Env, "BENCHCUT="+own.Path, "OPENAI_API_KEY=none", "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
		"HF_HOME="+t.TempDir(), "HF_HUB_OFFLINE=1", "HF_DATASETS_OFFLINE=1", "XDG_DATA_HOME="+t.TempDir())
	result := finish(t, 0, cmd)
	t.Logf("%.3000s", result.stderr)
	return result.stdout
}

func onlyFile(t *testing.T, pattern string, into any) {
	t.Helper()
	found, _ := filepath.Glob(pattern)
	if len(found) != 1 {
		t.Fatalf("%s matches %q", pattern, found)
	}
	if err := json.Unmarshal([]byte(testenv.ReadFile(t, found[0])), into); err != nil {
		t.Fatal(err)
	}
}

func TestFullLMMsEvalGetsOurScore(t *testing.T) {
	dir, url, want := harnessTrial(t, "lmms-eval")
	logs := t.TempDir()
	runPeer(t, logs, "lmms-eval", "python", "-m", "lmms_eval", "--include_path", dir, "--tasks", "benchcut", "--output_path", logs,
		"--model", "openai", "--model_args", "model=m,timeout=120,base_url="+url, "--log_samples")
	var log struct{ Results map[string]map[string]any }
	onlyFile(t, filepath.Join(logs, "*", "*results.json"), &log)
	for name, value := range want {
		task, metric, _ := strings.Cut(name, " ")
		if got := log.Results["benchcut_pivots_"+task][metric+",none"]; got != value {
			t.Errorf("%s: lmms-eval gets %v, and score %v", name, got, value)
		}
	}

	samples, _ := filepath.Glob(filepath.Join(logs, "*", "*_samples_*.jsonl"))
	demo := t.TempDir()
	if err := os.CopyFS(demo, data.Demo()); err != nil {
		t.Fatal(err)
	}
	for _, task := range []string{"1", "2", "3"} {
		file := importAs(t, "m", demo, append([]string{"--task", task}, samples...)...)
		scores := decodeJSON[struct {
			Figures []struct {
				Key   string
				Value float64
			}
		}](t, runBenchcut(t, 0, "score", file, "--json").stdout)
		for _, f := range scores.Figures {
			if name := task + " " + f.Key; f.Value != want[name] {
				t.Errorf("%s: the imported log gets %v, and eval's run %v", name, f.Value, want[name])
			}
		}
	}
}

// inspectFigures runs Inspect on a pack, and gives its figures by their names there.
func inspectFigures(t *testing.T, dir, url string) map[string]float64 {
	t.Helper()
	logs := t.TempDir()
	runPeer(t, filepath.Dir(dir), "inspect", "inspect", "eval", "pack/task.py", "--model", "openai/m", "--model-base-url", url,
		"-M", "responses_api=false", "--log-dir", logs, "--log-format", "json", "--display", "plain")
	var log struct {
		Results struct {
			Scores []struct {
				Metrics map[string]struct{ Value float64 }
			}
		}
	}
	onlyFile(t, filepath.Join(logs, "*_benchcut_*.json"), &log)
	figures := map[string]float64{}
	for _, s := range log.Results.Scores {
		for name, metric := range s.Metrics {
			figures[name] = metric.Value
		}
	}
	return figures
}

func TestFullInspectGetsOurScore(t *testing.T) {
	dir, url, want := harnessTrial(t, "inspect")
	got := map[string]float64{}
	for name, value := range inspectFigures(t, dir, url) {
		got[strings.Replace(strings.TrimPrefix(name, "task_"), "_", " ", 1)] = value
	}
	if !maps.Equal(got, want) {
		t.Errorf("Inspect gets %v, and score %v", got, want)
	}
}

func TestFullLLaMAFactoryReadsShareGPT(t *testing.T) {
	out := modeltest.Build(t, 160, 90)
	system := testenv.WriteFile(t, filepath.Join(t.TempDir(), "system.txt"), "Be brief.")
	script, err := filepath.Abs("testdata/read_sharegpt.py")
	if err != nil {
		t.Fatal(err)
	}
	type row struct {
		System, Prompt, Response string
		Images, Videos           []string
	}
	printed := runPeer(t, t.TempDir(), "llamafactory", "python", script, "pivots_train",
		packInto(t, out, "--format", "sharegpt", "--system", system),
		packInto(t, out, "--format", "sharegpt", "--setting", "joint", "--with-video"))
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(printed)), func(line string) bool { return line[0] != '{' })
	rows := decodeEach[row](t, strings.Join(lines, ""), false)
	if len(rows) != 36+4 {
		t.Fatalf("%d rows", len(rows))
	}
	for _, r := range rows {
		if strings.Count(r.Prompt, "<image>") != len(r.Images) || strings.Count(r.Prompt, "<video>") != len(r.Videos) {
			t.Errorf("the placeholders do not match the files of %+v", r)
		}
	}
	if first := rows[0]; first.System != "Be brief." || first.Response != "###1###" || testenv.StillNumber(t, first.Images[1]) != 66 {
		t.Errorf("the first row is %+v", first)
	}
	if joint := rows[36]; joint.Response != "###[1,0,1,-1,1,2]###" || len(testenv.ClipNumbers(t, joint.Videos[0])) != 300 {
		t.Errorf("the first row with a video is %+v", joint)
	}
}
