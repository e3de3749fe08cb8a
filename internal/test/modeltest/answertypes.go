package modeltest

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

//go:embed testdata/answertypes.yaml
var answerTypesRecipe string

// AnswerTypes builds the recipe in testdata/answertypes.yaml, which has a task for each answer type. Its clips, c0 to
// c3, last 10 s. They are cut a second apart from numbered video of 5 frames a second, so x seconds into c0 is frame 5x.
func AnswerTypes(t testing.TB) *manifest.Build {
	t.Helper()
	dir := t.TempDir()
	root, out := filepath.Join(dir, "release"), filepath.Join(dir, "out")
	testenv.Video{Seconds: 14, Rate: "5"}.Make(t, filepath.Join(root, "take.mp4"))
	testenv.WriteFile(t, filepath.Join(root, "take.en.vtt"),
		"WEBVTT\n\n00:01.000 --> 00:02.000\nMind the saffron.\n\n00:02.400 --> 00:03.000\nSaid between two frames.\n")
	var rows strings.Builder
	for n := range 4 {
		fmt.Fprintf(&rows, "{\"n\": %d}\n", n)
	}
	testenv.WriteFile(t, filepath.Join(root, "rows.jsonl"), rows.String())
	recipe := testenv.WriteFile(t, filepath.Join(dir, "recipe.yaml"), answerTypesRecipe)
	rel, err := benchmarks.Open(root, release.Options{Recipe: recipe})
	testenv.OK(t, err)
	if summary, err := build.Run(t.Context(), rel, build.Options{Out: out, Frames: 2}); err != nil || summary.Failed() {
		t.Fatalf("%v: %+v", err, summary)
	}
	built, err := manifest.Open(out)
	testenv.OK(t, err)
	return built
}
