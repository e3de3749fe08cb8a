// Package cliplist reads a plain list of clips, with no questions: a table or JSON Lines.
package cliplist

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/clipset"
)

// Adapter reads a clip list, or a folder whose only list it is. It takes any file, so it is the
// last adapter to ask.
var Adapter = release.Adapter{
	Kind: kind, Read: read,
	Detect: func(path string) bool {
		_, _, err := locate(path)
		return err == nil
	},
	Annotations: func(string, release.Options, []string) []string { return usualNames },
}

var usualNames = []string{"videos.csv", "data/videos.csv"}

const kind = "cliplist"

func locate(path string) (root string, file records.File, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", file, err
	}
	if !info.IsDir() {
		return filepath.Dir(path), records.Named(path).As(filepath.Base(path)), nil
	}
	for _, name := range usualNames {
		if file := records.In(path, name); file.Exists() {
			return path, file, nil
		}
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return "", file, err
	}
	// A build keeps its list alone in a folder, under whatever name it had.
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), ".") })
	if len(entries) == 1 {
		if file = records.In(path, entries[0].Name()); hasClips(file) {
			return path, file, nil
		}
	}
	return "", file, fmt.Errorf("%s does not hold one clip list and nothing else; name the list's file", path)
}

func hasClips(file records.File) bool {
	table, err := file.Table("video_id")
	return err == nil && (isJSON(file) || table.Column("video_id") >= 0)
}

// isJSON goes by the name, and by the content where the name does not say.
func isJSON(file records.File) bool {
	switch strings.ToLower(filepath.Ext(file.Name)) {
	case ".jsonl", ".ndjson", ".json":
		return true
	case ".csv", ".tsv":
		return false
	}
	if info, err := os.Stat(file.Path()); err != nil || !info.Mode().IsRegular() {
		return false // a pipe can be read only once
	}
	for first, err := range file.Lines() {
		return err == nil && first.Data[0] == '{'
	}
	return false
}

func read(path string, _ release.Options) (*release.Release, error) {
	root, file, err := locate(path)
	if err != nil {
		return nil, err
	}
	var set clipset.Set
	benchmark := list{file: file, isJSON: isJSON(file)}
	if benchmark.isJSON {
		err = set.ReadLines(file)
	} else {
		err = set.ReadTable(file)
	}
	if err != nil {
		return nil, fmt.Errorf(
			"%w\nA clip list is a table or JSON Lines with video_id, youtube_id or url, start_sec and end_sec", err)
	}
	clips := set.Clips()
	if len(clips) == 0 && len(set.Findings) == 0 {
		set.Findings = append(set.Findings,
			release.Position{File: file.Name}.Errorf("empty", "", "the list has no clips"))
	}
	return &release.Release{
		Kind: kind, Title: "Clip list", Root: root, Files: []release.File{file.Listed()},
		Clips: clips, Findings: set.Findings, Benchmark: benchmark,
	}, nil
}

type list struct {
	file   records.File
	isJSON bool
}

func (list) Tasks() []release.Task         { return nil }
func (list) Items() iter.Seq[release.Item] { return func(func(release.Item) bool) {} }

func (list) Prompts(string, string, []release.Item) ([]release.Prompt, error) {
	return nil, errors.New("a clip list has no questions")
}

func (l list) Check() []release.Finding {
	if !l.isJSON {
		return nil
	}
	return records.OwnSchema("cliplist.schema.json").CheckLines(l.file)
}

// FieldName gives the neutral name, which is a clip list's own.
func (list) FieldName(neutral string, _ release.Position, _ []release.Group) string { return neutral }

// HasColumns reports whether a file with these columns or keys is meant as a clip list, whatever
// else it lacks.
func HasColumns(names []string) bool {
	header := records.Table{Header: names}
	return header.Column("video_id") >= 0 && header.Column("start_sec", "end_sec") >= 0
}
