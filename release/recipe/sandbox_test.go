package recipe_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/release/recipe"
)

const oneRow = "yt,from,to\naaaaaaaaaaa,0,5\n"

func withLabels(program string) string { return spans + "  labels: |\n    " + program }

func TestARecipeSeesNothingOfTheMachine(t *testing.T) {
	t.Setenv("RECIPE_SECRET", "hunter2")
	rel := mustRead(t, withLabels("{all: $ENV, one: $ENV.RECIPE_SECRET}"), files{"a.csv": oneRow})
	want(t, rel, `aaaaaaaaaaa_0_5 aaaaaaaaaaa 0-5 {"all":{}}`)
	for program, message := range map[string]string{
		"env.RECIPE_SECRET":       "cannot read the environment",
		"now":                     "cannot read the clock",
		"0 | localtime":           "cannot read the time zone",
		"input":                   "not allowed",
		"input_filename":          "not defined",
		`import "a" as $a; $a`:    "imports no file",
		`include "../secrets"; .`: "imports no file",
	} {
		_, err := read(t, spans+"  id: |\n    "+program, files{"a.csv": oneRow})
		wantError(t, err, message)
	}
}

func TestALinkDoesNotLeadOutOfTheRelease(t *testing.T) {
	outside := releasetest.Write(t, files{"s.json": `{"key": "hunter2"}`})
	for path, target := range map[string]string{"s.json": "s.json", "*.json": "s.json", "up/s.json": "", "u*/s.json": ""} {
		dir, link := releasetest.Write(t, files{"a.csv": oneRow}), "s.json"
		if target == "" {
			link = "up"
		}
		if err := os.Symlink(filepath.Join(outside, target), filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
		r, err := recipe.Parse("r.yaml", strings.Replace(withLabels("$s"), "clip:", "  s: {path: '"+path+"'}\nclip:", 1))
		if err != nil {
			t.Fatal(err)
		}
		if rel, err := r.Read(dir); err == nil {
			t.Errorf("%s gives %s", path, describe(rel))
		}
	}
}

func TestLoopsAndGrowthAreRefused(t *testing.T) {
	for program, limit := range map[string]string{
		"def f: f; f":                         "steps",
		"try (def f: f; f) catch {}":          "steps",
		"reduce range(60) as $i (1; [., .])":  "1 MiB",
		"reduce range(100) as $i (1; {a: .})": "64 levels",
		`{a: ("x" * 2000000)}`:                "1 MiB",
	} {
		_, err := read(t, withLabels(program), files{"a.csv": oneRow})
		wantError(t, err, "r.yaml:8: clip.labels:", "was stopped on row 2", limit)
	}
	_, err := read(t, spans+"records: repeat(.)", files{"a.csv": oneRow})
	wantError(t, err, "r.yaml:8: records:", "more than the limit of 10016 records")
}
