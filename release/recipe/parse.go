package recipe

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// A document is a recipe as it is written. A program is a records.ID because `start: 0` is a
// number to YAML.
type document struct {
	Recipe `json:",inline"`
	Shared protocol `json:",inline"` // by all tasks

	Format    records.ID         `json:"format"`
	Files     map[string]*source `json:"files"`
	Recognize struct {
		Fields []string   `json:"fields"`
		When   records.ID `json:"when"`
	} `json:"recognize"`
	Records records.ID               `json:"records"`
	Clip    map[string]records.ID    `json:"clip"`
	Tasks   map[string]*taskDocument `json:"tasks"`
}

var schema = sync.OnceValue(func() *records.Schema { return records.OwnSchema("recipe.schema.json") })

func parse(fileName, text string, check bool) (*Recipe, error) {
	converted, err := convertYAML(fileName, text)
	if err != nil {
		return nil, err
	}
	if check {
		if err := checkSchema(converted.record()); err != nil {
			return nil, err
		}
	}
	var doc document
	if err := converted.record().Decode(&doc); err != nil {
		return nil, err
	}
	r := &doc.Recipe
	r.file, r.Text, r.format = fileName, text, wholeNumber(cmp.Or(doc.Format, "1"))
	for _, line := range []*string{&r.Title, &r.Licence, &r.Citation, &r.Download, &r.AuthorsPrompt} {
		*line = strings.TrimSpace(*line)
	}
	r.Title = cmp.Or(r.Title, r.Name)
	if err := doc.build(converted); err != nil {
		return nil, err
	}
	if !check {
		return r, nil
	}
	var errs []error
	for _, s := range append([]*source{r.main}, r.sides...) {
		errs = append(errs, s.checkPaths())
	}
	for _, p := range r.programs {
		_, err := p.code()
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return r, nil
}

func checkSchema(record records.Record) error {
	var errs []error
	for _, finding := range schema().Check(record) {
		switch {
		case strings.HasSuffix(finding.Message, "expected type number or string"):
			finding.Message += "; put quotes around a program that starts with [ or {"
		case strings.HasSuffix(finding.Field, "clip") && strings.HasPrefix(finding.Message, "fits none"):
			finding.Message = "it names no video; give it youtube, url or file"
		}
		errs = append(errs, &records.Error{Finding: finding})
	}
	return errors.Join(errs...)
}

// A builder makes a recipe's programs, each with its line.
type builder struct {
	recipe        *Recipe
	lines, places map[string]int // see converted
	variables     []string       // of the programs that run on records
	made          map[string]*program
}

func (b *builder) at(key string) release.Position {
	return release.Position{File: b.recipe.file, Line: b.lines[key]}
}

// inOrder gives the keys of a mapping as the recipe has them.
func inOrder[V any](b *builder, prefix string, members map[string]V) []string {
	return slices.SortedFunc(maps.Keys(members), func(x, y string) int {
		return b.places[prefix+x] - b.places[prefix+y]
	})
}

// add makes a key's program once, however many tasks inherit it.
func (b *builder) add(key string, text records.ID, variables []string) *program {
	if text != "" && b.made[key] == nil {
		b.made[key] = newProgram(key, string(text), b.at(key), variables)
		b.recipe.programs = append(b.recipe.programs, b.made[key])
	}
	return b.made[key]
}

// build gives the recipe its files, programs and tasks.
func (doc *document) build(yaml *converted) error {
	r := &doc.Recipe
	b := &builder{recipe: r, lines: yaml.lines, places: yaml.places, made: map[string]*program{}}
	ofFile := []string{"$file"}
	when := b.add("recognize.when", doc.Recognize.When, []string{"$file", "$beside"})
	r.recognize = recognizer{doc.Recognize.Fields, when}
	b.variables = []string{"$file", "$number", "$folder"}
	for _, name := range inOrder(b, "files.", doc.Files) {
		s := doc.Files[name]
		s.name, s.pos, s.index = name, b.at("files."+name), b.add("files."+name+".index", s.Index, ofFile)
		if name == "main" {
			r.main = s
		} else {
			r.sides, b.variables = append(r.sides, s), append(b.variables, "$"+name)
		}
	}
	r.records = b.add("records", doc.Records, b.variables)
	r.clip = b.clip("clip.", doc.Clip)
	return b.addTasks(doc)
}

func (b *builder) clip(prefix string, keys map[string]records.ID) clipPrograms {
	add := func(key string) *program { return b.add(prefix+key, keys[key], b.variables) }
	return clipPrograms{
		youTube: add("youtube"), url: add("url"), file: add("file"), start: add("start"), end: add("end"),
		until: add("until"), id: add("id"), split: add("split"), labels: add("labels"), caption: add("caption"),
		subtitles: add("subtitles"), subtitleOffset: add("subtitle_offset"), onlyAsked: add("only_asked"),
		frameRate: add("frame_rate"),
	}
}
