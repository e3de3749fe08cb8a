// Package recipe reads a dataset as it is published, by a recipe: a YAML file whose values are jq
// programs. docs/reference/recipes.md describes the format, and schemas/recipe.schema.json defines it.
//
// A recipe may come from a stranger. It sees no environment and no file outside the release, and
// its time and memory are limited.
package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/data"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release/internal/choice"
)

// storedName is a recipe's file name within a release, which then opens with no option.
const storedName = "benchcut-recipe.yaml"

// currentFormat is the latest format of recipes. Format 2 has the folder in $file.
const currentFormat = 2

// ruleRecipe is the rule of a finding about a recipe itself.
const ruleRecipe = "recipe"

// A Recipe says how one dataset's files become clips and items. It is safe for concurrent use.
type Recipe struct {
	Name     string `json:"name"`
	Title    string `json:"title"`
	Licence  string `json:"licence"`
	Citation string `json:"citation"`
	Download string `json:"download"` // where to get the files
	// AuthorsPrompt says where the benchmark's own wording is.
	AuthorsPrompt string `json:"authors_prompt"`
	Text          string `json:"-"` // its YAML

	file      string // its name in messages
	format    int
	split     string // of the clips that no task gives one, where clip.split is left out
	main      *source
	sides     []*source
	recognize recognizer
	records   *program
	clip      clipPrograms
	tasks     []*taskSpec // none where the dataset has no questions

	programs []*program // all of the above
}

// HasQuestions is false for a recipe of clips and labels alone.
func (r *Recipe) HasQuestions() bool { return len(r.tasks) > 0 }

type clipPrograms struct {
	youTube, url, file, start, end, until, id, split, labels, caption, subtitles, subtitleOffset *program

	onlyAsked, frameRate *program
}

type itemPrograms struct {
	id, question, options, answer, spans, groups, notes *program

	typeName      string // of every item; empty where typeProgram or the options decide
	typeProgram   *program
	optionLabels  *program
	inQuestion    bool // the options are the last lines of the question
	fewest        int  // options that an item may have
	numberRepeats bool // a repeated id gets a number, and is no error
	placeRepeats  bool // every id gets its place among those that equal it

	answerIs choice.Form // empty where the answers decide
	advice   string      // how the user sets answerIs to the value of its one verb
}

// A setting is one named prompt.
type setting struct {
	name   string
	prompt *program
}

var builtIn = sync.OnceValue(func() (recipes []*Recipe) {
	entries, err := fs.ReadDir(data.Recipes(), ".")
	if err != nil {
		panic(err)
	}
	for _, entry := range entries {
		text, err := fs.ReadFile(data.Recipes(), entry.Name())
		if err != nil {
			panic(err)
		}
		// A test checks these in full, so that every start of the program need not.
		recipe, err := parse(entry.Name(), string(text), false)
		if err != nil {
			panic(err)
		}
		recipes = append(recipes, recipe)
	}
	return recipes
})

// BuiltIn lists the built-in recipes by name.
func BuiltIn() []*Recipe { return slices.Clone(builtIn()) }

// isBuiltIn is also true of a build's copy of a built-in recipe.
func (r *Recipe) isBuiltIn() bool {
	return slices.ContainsFunc(builtIn(), func(known *Recipe) bool { return known.Text == r.Text })
}

// Names lists the names of the built-in recipes.
func Names() (names []string) {
	for _, r := range builtIn() {
		names = append(names, r.Name)
	}
	return names
}

// ErrUnknown is wrapped by the error of Find for a name that is neither a recipe's nor a file's.
var ErrUnknown = errors.New("no such recipe")

// Find gives the built-in recipe of a name, or else the recipe in the file of that name.
func Find(nameOrPath string) (*Recipe, error) {
	for _, r := range builtIn() {
		if strings.EqualFold(r.Name, nameOrPath) {
			return r, nil
		}
	}
	if _, err := os.Stat(nameOrPath); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: %s is not a file, nor one of %s",
			ErrUnknown, records.Quote(nameOrPath), strings.Join(Names(), ", "))
	}
	return load(records.Named(nameOrPath))
}

func load(file records.File) (*Recipe, error) {
	text, err := file.Text()
	if err != nil {
		return nil, err
	}
	return parse(file.Name, text, true)
}
