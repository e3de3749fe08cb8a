package benchmarks

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/recipe"
)

func severalRecipesError(path string, fits []*recipe.Recipe) error {
	var names []string
	for _, r := range fits {
		names = append(names, r.Name)
	}
	return fmt.Errorf("%s fits several recipes: %s; choose one with %s, or name one dataset's file",
		path, strings.Join(names, ", "), optionRecipe)
}

// withAdvice adds to the reason why a file was not read the recipes that nearly fit it, and one to
// start from.
func withAdvice(err error, survey *recipe.Survey) error {
	starter := starterAdvice(survey)
	if starter == "" {
		return err
	}
	return fmt.Errorf("%w\n\nNo built-in recipe fits it.%s%s", err, nearestRecipes(survey), starter)
}

// unknownTableError is the error for a table that has none of a clip list's columns either.
func unknownTableError(path string, asClipList error, survey *recipe.Survey) error {
	return fmt.Errorf("%s: no built-in recipe fits it.%s\nNor is it a clip list: %w%s",
		path, nearestRecipes(survey), asClipList, starterAdvice(survey))
}

func nearestRecipes(survey *recipe.Survey) string {
	misses := survey.NearMisses()
	if len(misses) == 0 {
		return ""
	}
	return " The nearest: " + release.Printable(strings.Join(misses, "; ")) + "."
}

// starterAdvice is empty where no recipe can be guessed.
func starterAdvice(survey *recipe.Survey) string {
	starter := survey.Starter()
	if starter == "" {
		return ""
	}
	return fmt.Sprintf("\n\nTo read it as it is, save this as recipe.yaml, check each line, and pass it with %s:\n\n%s",
		optionRecipe, strings.TrimSpace(starter))
}

// unknownParquetError is the error for a Parquet file that nothing recognises. A clip list is never Parquet.
func unknownParquetError(path string, survey *recipe.Survey) error {
	if _, err := recipe.OpenTable(records.Named(path), nil); err != nil {
		return err
	}
	return withAdvice(fmt.Errorf("%s is not a table of any benchmark that benchcut knows", path), survey)
}

// noReleaseError says what a folder lacks, and where a release is if it is one step down.
func noReleaseError(dir string, survey *recipe.Survey) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	const maxFolders = 50
	for _, e := range entries[:min(len(entries), maxFolders)] {
		if below := filepath.Join(dir, e.Name()); e.IsDir() && looksLikeRelease(below) {
			return fmt.Errorf("%s is not a release, but %s looks like one; name that folder", dir, below)
		}
	}
	return withAdvice(fmt.Errorf("%s is not a release: it has the files of no benchmark that benchcut knows, "+
		"such as PIVOTSBench's data/task1_scoring.jsonl; name a benchmark's folder as published, "+
		"or the file of a dataset or clip list; or describe your own dataset with %s, or choose with %s (%s)",
		dir, optionRecipe, optionKind, strings.Join(Kinds(), ", ")), survey)
}

func looksLikeRelease(dir string) bool {
	if stored, _ := recipe.Stored(dir); stored != nil {
		return true
	}
	return slices.ContainsFunc(adapters(), func(a release.Adapter) bool { return a.Detect(dir) }) ||
		len(recipe.NewSurvey(dir).Fits()) > 0
}
