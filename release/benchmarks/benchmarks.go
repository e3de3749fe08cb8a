// Package benchmarks opens a release of any benchmark that benchcut knows, or that a recipe describes.
package benchmarks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/cliplist"
	"github.com/benchcut/benchcut/release/r3"
	"github.com/benchcut/benchcut/release/recipe"
)

const (
	optionKind   option.Name = "benchmark"
	optionRecipe option.Name = "recipe"
)

// Open reads the release at path: a benchmark's folder, its data folder, a dataset's file, or a
// clip list. It fails only where nothing can be read; a bad record is one of the release's Findings.
func Open(path string, opts release.Options) (*release.Release, error) {
	rel, err := read(path, opts)
	if err == nil && borrowsTitle(rel) {
		Rename(rel, authorsName(rel.Root))
	}
	return rel, err
}

func read(path string, opts release.Options) (*release.Release, error) {
	if opts.Recipe != "" && (opts.Kind != "" || opts.Mapping != "") {
		return nil, option.Errorf("%s already defines how to read the release; leave out %s and %s",
			optionRecipe, optionKind, option.Mapping)
	}
	if opts.Mapping != "" {
		if opts.Kind != "" && opts.Kind != r3.Adapter.Kind {
			return nil, fmt.Errorf("a mapping applies only to the tables of %s; %s has fixed fields",
				r3.Adapter.Kind, opts.Kind)
		}
		opts.Kind = r3.Adapter.Kind // its columns are unknown, so no adapter could recognise it
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; name a benchmark's folder, a dataset's file or a clip list",
			path, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	for _, a := range adapters() {
		if a.Kind == opts.Kind {
			return a.Read(path, opts)
		}
	}
	switch chosen, err := chosenRecipe(path, opts); {
	case err != nil:
		return nil, err
	case chosen != nil && (opts.Kind == "" || opts.Kind == chosen.Name):
		return chosen.Read(path)
	case opts.Kind != "":
		return nil, fmt.Errorf("there is no benchmark %q; choose one of %s", opts.Kind, strings.Join(Kinds(), ", "))
	}
	return detect(path, opts)
}

// chosenRecipe is the recipe that the user named or that the release has, or nil.
func chosenRecipe(path string, opts release.Options) (chosen *recipe.Recipe, err error) {
	if opts.Recipe == "" {
		chosen, err = recipe.Stored(path)
	} else if chosen, err = recipe.Find(opts.Recipe); errors.Is(err, recipe.ErrUnknown) {
		err = option.Errorf("%s: %w", optionRecipe, err)
	}
	if chosen != nil && slices.Contains(Kinds(), chosen.Name) {
		return nil, fmt.Errorf("the recipe's name, %s, is taken by a built-in benchmark; choose another",
			chosen.Name)
	}
	return chosen, err
}

func takesAnyTable(a release.Adapter) bool {
	return a.Kind == r3.Adapter.Kind || a.Kind == cliplist.Adapter.Kind
}

// detect lets the files decide. The built-in recipes are asked before the adapters that take any
// table, and after all others.
func detect(path string, opts release.Options) (*release.Release, error) {
	for _, a := range slices.DeleteFunc(adapters(), takesAnyTable) {
		if a.Detect(path) {
			return a.Read(path, opts)
		}
	}
	if r3.IsDeclared(path) {
		return r3.Adapter.Read(path, opts)
	}
	survey := recipe.NewSurvey(path)
	switch fits := survey.Fits(); {
	case len(fits) == 1:
		return survey.Read(fits[0])
	case len(fits) > 1:
		return nil, severalRecipesError(path, fits)
	}
	if r3.Adapter.Detect(path) {
		rel, err := r3.Adapter.Read(path, opts)
		if err == nil && len(rel.Clips) == 0 && len(rel.Findings) > 0 {
			err = errors.New(rel.Findings[0].String())
		}
		if err != nil {
			return nil, withAdvice(fmt.Errorf("the table has R3's columns, but no row can be read: %w", err), survey)
		}
		return rel, nil
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() && strings.EqualFold(filepath.Ext(path), ".parquet") {
		return nil, unknownParquetError(path, survey)
	}
	if cliplist.Adapter.Detect(path) {
		rel, err := cliplist.Adapter.Read(path, opts)
		if fields := survey.Fields(); len(fields) > 0 && !cliplist.HasColumns(fields) {
			if err != nil {
				return nil, unknownTableError(path, err, survey)
			}
			if !slices.ContainsFunc(rel.Clips, func(clip release.Clip) bool { return clip.End > 0 }) {
				return nil, unknownTableError(path, errors.New("no row has video_id, start_sec and end_sec"), survey)
			}
		}
		return rel, err
	}
	return nil, noReleaseError(path, survey)
}
