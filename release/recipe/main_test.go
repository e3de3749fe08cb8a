package recipe_test

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/release/recipe"
)

type files = map[string]string

const (
	spans = `name: mine
files:
  main: {path: "*.csv"}
clip:
  youtube: .yt
  start: .from
  end: .to
`
	questions = `name: mine
files:
  main: {path: "*.jsonl"}
clip:
  file: .v
item:
  question: .q
  options: .o // empty
  answer: .a
`
)

func read(t *testing.T, text string, data files) (*release.Release, error) {
	t.Helper()
	r, err := recipe.Parse("r.yaml", text)
	if err != nil {
		return nil, err
	}
	return r.Read(releasetest.Write(t, data))
}

func mustRead(t *testing.T, text string, data files) *release.Release {
	t.Helper()
	rel, err := read(t, text, data)
	if err != nil {
		t.Fatal(err)
	}
	return rel
}

// open lets the files decide. below is the file or folder to name.
func open(t *testing.T, data files, below string) (*release.Release, error) {
	t.Helper()
	return benchmarks.Open(filepath.Join(releasetest.Write(t, data), below), release.Options{})
}

// describe writes each clip and item on a line.
func describe(rel *release.Release) (lines []string) {
	for _, c := range rel.Clips {
		span := release.Seconds(c.Start).String() + "-" + release.Seconds(c.End).String()
		if c.IsWhole() {
			span = "whole"
		}
		words := []string{c.ID, c.YouTubeID, c.URL, c.LocalFile, span, strings.Join(c.Splits, "+"), string(c.Labels), strings.Join(c.Captions, "|")}
		lines = append(lines, strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " "))
	}
	for item := range rel.Items() {
		var options []string
		for _, option := range item.Options {
			options = append(options, option.Text)
		}
		line := fmt.Sprintf("%s %s on %s: %s %s = %s", item.Task, item.ID, item.ClipID, item.Question,
			strings.Join(options, "/"), strings.Join(item.Gold, "|"))
		for _, group := range item.Groups {
			line += " " + group.By + ":" + group.Name
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func want(t *testing.T, rel *release.Release, lines ...string) {
	t.Helper()
	if got := describe(rel); !slices.Equal(got, lines) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(lines, "\n"))
	}
}

// wording writes the prompt of a release's first item, with its placeholders in angle brackets.
func wording(t *testing.T, rel *release.Release, setting string) (text string) {
	t.Helper()
	items := slices.Collect(rel.Items())[:1]
	prompts, err := rel.Prompts(items[0].Task, setting, items)
	if err != nil {
		t.Fatal(err)
	}
	names := map[release.PartKind]string{release.Context: "<frames>", release.Transcript: "<words>", release.TimedTranscript: "<timed>"}
	for _, part := range prompts[0].Parts {
		text += part.Before + names[part.Kind] + part.Text + part.After
	}
	return text
}

// copyOf writes a release's files to a new folder, as a build does.
func copyOf(t *testing.T, listed []release.File) string {
	t.Helper()
	copies := files{}
	for _, file := range listed {
		r, err := file.Open()
		if err != nil {
			t.Fatal(err)
		}
		data, err := io.ReadAll(r)
		if r.Close(); err != nil {
			t.Fatal(err)
		}
		copies[file.Name] = string(data)
	}
	return releasetest.Write(t, copies)
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v\nwant one with %s", err, part)
		}
	}
}
