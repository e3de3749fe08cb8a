// Package demo shows the whole job offline: it makes a small release and video for it, and runs
// the commands that a researcher would.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// Run runs the demo in dir. benchcut runs one command line, as the program itself would.
func Run(ctx context.Context, dir string, w io.Writer, benchcut func(args []string) error) error {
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
	fmt.Fprintf(w, "Making an invented release in %s, and two videos for it in %s.\n", in(releaseDir), in(uploadsDir))
	if err := prepare(ctx, ffmpeg, dir); err != nil {
		return err
	}
	address, stop, err := serve(ctx)
	if err != nil {
		return err
	}
	defer stop()

	step := func(args ...string) error {
		fmt.Fprintf(w, "\n$ benchcut %s\n", commandLine(args))
		return benchcut(args)
	}
	out, predictions := in("out"), in("stand-in.jsonl")
	for _, args := range [][]string{
		{"validate", in(releaseDir)},
		{"build", in(releaseDir), "-o", out, "--media", in(uploadsDir), "--offline"},
		{"review", out},
		{"pack", out, "--format", "openai", "--model", "gpt-5", "-o", in("requests")},
		{"eval", out, "--model", "stand-in", "--base-url", address, "--task", "2", "-o", predictions},
	} {
		if err := step(args...); err != nil {
			return err
		}
	}
	fmt.Fprintf(w, closing, in("out/review.html"), in("out/sheets"), in("out/benchcut.lock"), in("requests"))
	return step("score", predictions)
}

const closing = `
Open these:
  %s: each clip with its stills, transcript and questions, in a browser
  %s: each clip's stills on one sheet; the strip along a frame's top is its number
  %s: what became of every clip
  %s: an OpenAI batch, and its gold answers

The score below is a stand-in model's, not a real one's. The stand-in reads the number on each
option's frame and picks the middle one in time.
`

func commandLine(args []string) string {
	args = slices.Clone(args)
	for i, arg := range args {
		if strings.Contains(arg, " ") {
			args[i] = strconv.Quote(arg)
		}
	}
	return strings.Join(args, " ")
}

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
		return errors.New(dir + " has files that no demo wrote; name a new or empty folder")
	}
	return os.WriteFile(filepath.Join(dir, marker), nil, 0o666)
}

// serve starts the stand-in model on loopback, and returns its base URL.
func serve(ctx context.Context) (address string, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("the stand-in model cannot listen on loopback: %w", err)
	}
	server := &http.Server{Handler: standin.Model(middleOption), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // a failure shows in eval
	return "http://" + listener.Addr().String() + "/v1", func() { _ = server.Close() }, nil
}

// middleOption does well on Task 2, whose distractors mostly lie on both sides of the evidence.
func middleOption(m standin.Message) string {
	const options = 5
	if len(m.Frames) < options {
		return "I see no options."
	}
	shown := m.Frames[:options]
	middle := slices.Sorted(slices.Values(shown))[options/2]
	return fmt.Sprintf("The options are frames %v, and %d is the middle one.\n###%s###", shown, middle, release.Letter(slices.Index(shown, middle)))
}
