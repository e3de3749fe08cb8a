package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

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

func packInto(t *testing.T, out string, flags ...string) (dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "pack")
	runBenchcut(t, 0, append([]string{"pack", out, "-o", dir}, flags...)...)
	return dir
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

func TestPackCommand(t *testing.T) {
	t.Parallel()
	out := modeltest.Build(t, 160, 90)
	result := runBenchcut(t, 0, "pack", out, "--format", "openai", "--model", "m", "-o", t.TempDir())
	testenv.Contains(t, result.stdout, "task 1, setting separate: 24 requests; items left out: 11 withheld", "gold.jsonl")
	testenv.Contains(t, result.stderr, "no transcript for 12 items", "1 item without a gold answer")
	testPackRefusals(t, out)
	killPacks(t, out, 6)
}

func testPackRefusals(t *testing.T, out string) {
	dir := filepath.Join(t.TempDir(), "pack")
	for flags, want := range map[string]string{
		"--format csv":                                "one of inspect, lmms-eval, openai",
		"--format openai":                             "add --model",
		"--format inspect --task 4":                   "2 (Key frame)",
		"--format inspect --task 2 --setting joint":   "only separate",
		"--format inspect --task 2 --no-video":        "particular stills",
		"--format inspect --task 3 --redact":          "shows no transcript",
		"--format inspect --task 1 --shuffle 1":       "no options to shuffle",
		"--format inspect --temperature 0":            "for --format openai",
		"--format sharegpt --detail low":              "does not support --detail",
		"--format inspect --split val":                "has no splits",
		"--format openai --model m --param model=big": "cannot be set",
	} {
		testenv.Contains(t, runBenchcut(t, exitUsage, append([]string{"pack", out, "-o", dir}, strings.Fields(flags)...)...).stderr, want)
	}
	testenv.Contains(t, runBenchcut(t, 1, "pack", t.TempDir(), "--format", "inspect", "-o", dir).stderr, "has no benchcut.lock")
	if _, err := os.Stat(dir); err == nil {
		t.Error("a refused pack made its folder")
	}
}
