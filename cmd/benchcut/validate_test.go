package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func decodeJSON[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

// validation is what scripts read of validate --json.
type validation struct {
	Clips, Items int
	Findings     []struct {
		File, Severity, Rule, Message string
		Line                          int
	}
}

func TestValidateExitStatus(t *testing.T) {
	const demo = "../../data/demo"
	testenv.Contains(t, runBenchcut(t, 0, "validate", demo).stdout, demo+"/data/task1_scoring.jsonl:5: warning: video.youtube_id:", "Valid: 0 errors, 1 warning in 3 clips")
	testenv.Contains(t, runBenchcut(t, exitFailed, "validate", demo+"/data", "--strict").stdout, "Not valid under --strict")
	testenv.Contains(t, runBenchcut(t, exitUsage, "validate", demo, "--benchmark", "kinetics").stderr, "pivots, socialiq")
	out := runBenchcut(t, exitFailed, "validate", t.TempDir(), "--json")
	if report := decodeJSON[validation](t, out.stdout); len(report.Findings) != 1 || !strings.Contains(out.stderr, "is not a release") {
		t.Errorf("an empty folder gives %+v", out)
	}
}

func TestValidateSumsUpForPeopleAndKeepsAllInJSON(t *testing.T) {
	rows := "video_id,youtube_id,start_sec,end_sec\n"
	for i := range 1000 {
		rows += fmt.Sprintf("c%d,#NAME?,0,30\n", i)
	}
	list := testenv.WriteFile(t, filepath.Join(t.TempDir(), "list.csv"), rows)
	if text := runBenchcut(t, exitFailed, "validate", list).stdout; strings.Count(text, "\n") != 13 || !strings.Contains(text, "1000 error   bad-youtube-id") {
		t.Errorf("printed:\n%.3000s", text)
	}
	if n := strings.Count(runBenchcut(t, exitFailed, "validate", list, "--all").stdout, "[bad-youtube-id]"); n != 1000 {
		t.Errorf("--all lists %d", n)
	}
	report := decodeJSON[validation](t, runBenchcut(t, exitFailed, "validate", list, "--json").stdout)
	if len(report.Findings) != 1000 || report.Clips != 1000 {
		t.Fatalf("%d findings on %d clips", len(report.Findings), report.Clips)
	}
	testenv.Contains(t, fmt.Sprint(report.Findings[999]), `{list.csv error bad-youtube-id found "#NAME?"`, " 1001}")
}

func TestValidateAnnotatesForGitHub(t *testing.T) {
	root := releasetest.Write(t, map[string]string{"a,b/s.json": `{"additionalProperties":false}`, "a,b/r.jsonl": "{}\n" + `{"5%\n::notice::x":1}`})
	cmd := command(t, "validate", "--github", "--schema", "s.json", "r.jsonl")
	cmd.Dir, cmd.Env = filepath.Join(root, "a,b"), append(cmd.Env, "GITHUB_WORKSPACE="+root, "PWD="+filepath.Join(root, "a,b"))
	const want = `::error file=a%2Cb/r.jsonl,line=2,title=schema::5%25\n::notice::x: the schema allows no such field; check its spelling`
	if first, _, _ := strings.Cut(finish(t, exitFailed, cmd).stdout, "\n"); first != want {
		t.Errorf("wrote %s", first)
	}
}

func TestValidateAndStatsServeEveryBenchmark(t *testing.T) {
	for kind, dir := range map[string]string{
		"pivots": "../../data/demo", "socialiq": releasetest.SocialIQ(t), "r3": releasetest.DX(t), "multivation": releasetest.Multivation(t, releasetest.Stories()),
	} {
		type counts struct {
			Benchmark    string
			Clips, Items int
		}
		validated := decodeJSON[counts](t, runBenchcut(t, 0, "validate", dir, "--json").stdout)
		counted := decodeJSON[counts](t, runBenchcut(t, 0, "stats", dir, "--json", "--benchmark", kind).stdout)
		if validated != counted || counted.Benchmark != kind || counted.Items == 0 {
			t.Errorf("%s: validate counts %+v and stats %+v", kind, validated, counted)
		}
		testenv.Contains(t, runBenchcut(t, 0, "stats", dir).stdout, "Always answering")
	}
	testenv.Contains(t, runBenchcut(t, 0, "validate", "../../data/demo", "--benchmark", "cliplist").stdout, "3 clips, 0 items")
}
