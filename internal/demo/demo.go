// Package demo shows the whole job offline: it makes a small release and video for it, and runs
// the commands that a researcher would.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/output"
	"github.com/benchcut/benchcut/internal/sys/shell"
	"github.com/benchcut/benchcut/media"
)

// Run runs the demo in dir. benchcut runs one command line, as the program itself would.
func Run(ctx context.Context, dir string, w io.Writer, benchcut func(args []string) error) error {
	if err := output.Local(dir); err != nil {
		return err
	}
	ffmpeg, err := media.Find()
	if err != nil {
		return err
	}
	in := func(name string) string {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if strings.HasPrefix(path, "-") {
			return "." + string(filepath.Separator) + path
		}
		return path
	}
	if err := claim(dir); err != nil {
		return err
	}
	fmt.Fprintf(w, "Making a sample release in %s, and two videos for it in %s.\n", in(releaseDir), in(uploadsDir))
	if err := prepare(ctx, ffmpeg, dir); err != nil {
		return err
	}
	observer, stopObserver, err := serve(ctx, observe)
	if err != nil {
		return err
	}
	defer stopObserver()
	guesser, stopGuesser, err := serve(ctx, guess)
	if err != nil {
		return err
	}
	defer stopGuesser()

	step := func(args ...string) error {
		fmt.Fprintf(w, "\n$ benchcut %s\n", shell.Quote(args...))
		return benchcut(args)
	}
	out, predictions := in("out"), in("stand-in.jsonl")
	for _, args := range [][]string{
		{"validate", in(releaseDir)},
		{"build", in(releaseDir), "-o", out, "--media", in(uploadsDir), "--offline"},
		{"review", out},
		{"pack", out, "--format", "openai", "--model", "gpt-5", "-o", in("requests")},
		{
			"eval", out, "--model", "stand-in", "--base-url", observer, "--endpoint-moved", "--task", "2", "-o",
			predictions,
		},
		{"score", predictions},
	} {
		if err := step(args...); err != nil {
			return err
		}
	}

	kind := output.Kind{Name: "demo study", Recognize: output.Containing("model: stand-in"), Log: w}
	text := fmt.Sprintf(study, releaseDir, uploadsDir, observer, guesser)
	if err := kind.WriteBytes(in("study.yaml"), []byte(text)); err != nil {
		return err
	}
	fmt.Fprintf(w, "\nA study file runs those steps for several models and settings. This is %s:\n\n%s",
		in("study.yaml"), text)
	if err := step("run", in("study.yaml")); err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, closing,
		in("out/report/report.html"), in("out/review.html"), in("out/sheets"), in("out/benchcut.lock"), in("requests"))
	return err
}

// study says that the endpoints have moved, since the stand-ins get new ports each time.
const study = `release: %s
out: out
build: {media: %s, offline: true}
models:
  - {model: stand-in, base-url: %q, endpoint-moved: true}
  - {model: guesser, base-url: %q, endpoint-moved: true}
runs:
  - {task: [1, 2, 3]}
  - {task: 1, setting: joint}
  - {task: 1, no-video: true}
report: {no-published: true}
`

const closing = `
Each score is a stand-in model's, not a real one's. One reads the number on each option's frame
and picks the middle one in time, and the other guesses.

Open these:
  %s: the tables, with plots and each item's answer, in a browser
  %s: each clip with its stills, transcript and questions
  %s: each clip's stills on one sheet; the strip along a frame's top is its number
  %s: each clip's status and files
  %s: an OpenAI batch, and its gold answers
`

// marker tells a demo's folder from one that has the user's own files.
const marker = ".benchcut-demo"

func claim(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == marker }) {
		return errors.New(dir + " has files that are not from a demo; name a new or empty folder")
	}
	return os.WriteFile(filepath.Join(dir, marker), nil, 0o666)
}
