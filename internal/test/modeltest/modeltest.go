// Package modeltest gives the tests of pack, eval and score a build to ask about and an endpoint
// to ask.
package modeltest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// Speech is all that is said in the kitchen clip. The workshop clip has no captions.
const Speech = "One moment, Mr. Lee: my mother is that person. {question} <image>"

// Build builds the demo release from numbered video of 10 frames a second, and returns the
// folder. The still at x seconds is frame 10x in the kitchen clip, and 10x + 50 in the workshop's.
func Build(t testing.TB, width, height int) string {
	t.Helper()
	dir := t.TempDir()
	root, uploads, out := filepath.Join(dir, "release"), filepath.Join(dir, "uploads"), filepath.Join(dir, "out")
	testenv.OK(t, os.CopyFS(root, data.Demo()))
	video := testenv.Video{Seconds: 36, Rate: "10", Width: width, Height: height, Options: testenv.H264 + " -an"}
	kitchen := video.Make(t, filepath.Join(uploads, "demoKitchen.mp4"))
	testenv.WriteFile(t, filepath.Join(uploads, "-demoShop01.mp4"), testenv.ReadFile(t, kitchen))
	testenv.WriteFile(t, filepath.Join(uploads, "demoKitchen.en.vtt"),
		"WEBVTT\n\n00:00:01.000 --> 00:00:05.000\n"+strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(Speech)+"\n")
	rel, err := benchmarks.Open(root, release.Options{})
	testenv.OK(t, err)
	opts := build.Options{Out: out, Media: []string{uploads}, Frames: build.DefaultFrames}
	summary, err := build.Run(t.Context(), rel, opts)
	if err != nil || summary.Failed() {
		t.Fatalf("%v: %+v", err, summary)
	}
	return out
}

// Copy gives a test a build of its own to change.
func Copy(t testing.TB, out string) string {
	t.Helper()
	own := filepath.Join(t.TempDir(), "out")
	testenv.OK(t, os.CopyFS(own, os.DirFS(out)))
	return own
}

// Crowd makes Task 1 of a build that many records on the kitchen clip, each from "Cook N" to the
// apprentice, with the chef's scores.
func Crowd(t testing.TB, out string, cooks int) {
	t.Helper()
	path := filepath.Join(out, manifest.ReleaseDir, "data", "task1_scoring.jsonl")
	records, err := fs.ReadFile(data.Demo(), "data/task1_scoring.jsonl")
	testenv.OK(t, err)
	chef, _, _ := strings.Cut(string(records), "\n")
	var text strings.Builder
	for i := range cooks {
		cook := strings.NewReplacer("__chef__", fmt.Sprintf("__cook_%d__", i), `"Chef"`, fmt.Sprintf(`"Cook %d"`, i))
		fmt.Fprintln(&text, cook.Replace(chef))
	}
	testenv.WriteFile(t, path, text.String())
}
