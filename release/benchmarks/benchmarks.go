// Package benchmarks opens a release of any benchmark that benchcut knows.
package benchmarks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/r3"
)

// Open reads the release at path: a benchmark's folder, its data folder, or a clip list. It fails
// only where nothing can be read; a bad record is one of the release's Findings.
func Open(path string, opts release.Options) (*release.Release, error) {
	if opts.Kind != "" && !slices.Contains(Kinds(), opts.Kind) {
		return nil, fmt.Errorf("there is no benchmark %q; choose one of %s", opts.Kind, strings.Join(Kinds(), ", "))
	}
	if opts.Mapping != "" {
		if opts.Kind != "" && opts.Kind != r3.Adapter.Kind {
			return nil, fmt.Errorf("a mapping is for the tables of %s, and %s has fixed fields", r3.Adapter.Kind, opts.Kind)
		}
		opts.Kind = r3.Adapter.Kind // its columns are unknown, so no adapter could recognise it
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; name a benchmark's folder or a clip list", path, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	for _, a := range Adapters() {
		if a.Kind == opts.Kind || opts.Kind == "" && a.Detect(path) {
			return a.Read(path, opts)
		}
	}
	return nil, noRelease(path)
}

// noRelease says what a folder lacks, and where a release is if it is one step down.
func noRelease(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	const mostToTry = 50
	for _, e := range entries[:min(len(entries), mostToTry)] {
		below := filepath.Join(dir, e.Name())
		if e.IsDir() && slices.ContainsFunc(Adapters(), func(a release.Adapter) bool { return a.Detect(below) }) {
			return fmt.Errorf("%s is not a release, but %s looks like one; name that folder", dir, below)
		}
	}
	return fmt.Errorf("%s is not a release: it has the files of no benchmark that benchcut knows, such as PIVOTSBench's data/task1_scoring.jsonl; "+
		"name a benchmark's folder as published, or the file of a clip list, or choose with --benchmark (%s)", dir, strings.Join(Kinds(), ", "))
}
