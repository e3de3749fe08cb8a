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
	"github.com/benchcut/benchcut/release/internal/choice"
)

// A document is a recipe as it is written. A program is a records.ID because `start: 0` is a
// number to YAML.
type document struct {
	Recipe `json:",inline"`

	Files     map[string]*source `json:"files"`
	Recognize struct {
		Fields []string   `json:"fields"`
		When   records.ID `json:"when"`
	} `json:"recognize"`
	Records  records.ID            `json:"records"`
	Clip     map[string]records.ID `json:"clip"`
	Item     map[string]records.ID `json:"item"`
	Prompts  map[string]records.ID `json:"prompts"`
	MeanOver string                `json:"mean_over"`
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
	r.file, r.Text, r.meanOver = fileName, text, doc.MeanOver
	for _, line := range []*string{&r.Title, &r.Licence, &r.Citation, &r.Download} {
		*line = strings.TrimSpace(*line)
	}
	r.Title = cmp.Or(r.Title, r.Name)
	doc.addPrograms(converted)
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
		case finding.Field == "clip" && strings.HasPrefix(finding.Message, "fits none"):
			finding.Message = "it names no video; give it youtube, url or file"
		}
		errs = append(errs, &records.Error{Finding: finding})
	}
	return errors.Join(errs...)
}

// addPrograms gives the recipe its files and programs, each with its line.
func (doc *document) addPrograms(yaml *converted) {
	r := &doc.Recipe
	at := func(key string) release.Position { return release.Position{File: r.file, Line: yaml.lines[key]} }
	inOrder := func(prefix string, names []string) []string {
		slices.SortFunc(names, func(a, b string) int {
			return cmp.Or(yaml.lines[prefix+a]-yaml.lines[prefix+b], cmp.Compare(a, b))
		})
		return names
	}
	var variables []string
	add := func(key string, text records.ID) *program {
		if text == "" {
			return nil
		}
		p := newProgram(key, string(text), at(key), variables)
		r.programs = append(r.programs, p)
		return p
	}

	for _, name := range inOrder("prompts.", slices.Collect(maps.Keys(doc.Prompts))) {
		r.prompts = append(r.prompts, setting{name, add("prompts."+name, doc.Prompts[name])})
	}
	variables = []string{"$file"}
	r.recognize = recognizer{doc.Recognize.Fields, add("recognize.when", doc.Recognize.When)}
	for _, name := range inOrder("files.", slices.Collect(maps.Keys(doc.Files))) {
		s := doc.Files[name]
		s.name, s.pos, s.index = name, at("files."+name), add("files."+name+".index", s.Index)
		if name == "main" {
			r.main = s
		} else {
			r.sides = append(r.sides, s)
		}
	}
	for _, side := range r.sides {
		variables = append(slices.Clone(variables), "$"+side.name)
	}
	r.records = add("records", doc.Records)
	clip := func(key string) *program { return add("clip."+key, doc.Clip[key]) }
	r.clip = clipPrograms{
		youTube: clip("youtube"), url: clip("url"), file: clip("file"), start: clip("start"), end: clip("end"),
		id: clip("id"), split: clip("split"), labels: clip("labels"), caption: clip("caption"),
	}
	if doc.Item != nil {
		item := func(key string) *program { return add("item."+key, doc.Item[key]) }
		r.item = &itemPrograms{
			id: item("id"), question: item("question"), options: item("options"), answer: item("answer"),
			groups: item("groups"), notes: item("notes"), answerIs: choice.Form(doc.Item["answer_is"]),
			advice: "`answer_is: %s` in the recipe's item",
		}
	}
}
