package records

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/schemas"
)

// A Schema is a compiled JSON Schema, of any draft from 4 to 2020-12. It is safe for concurrent use.
type Schema struct {
	// Files are the schema's own file and those that it refers to.
	Files []File

	compiled *jsonschema.Schema
}

// OwnSchema is a schema of package schemas, such as "cliplist.schema.json". It panics if there
// is none.
func OwnSchema(name string) *Schema {
	schema, err := Embedded(schemas.Files, name).Schema()
	if err != nil {
		panic(err)
	}
	return schema
}

// Schemas are compiled as if their folder stood here, so that a reference which leaves the
// folder shows in its address.
const schemaFolder = "file:///schema-folder/"

// Schema compiles the file. A $ref reaches only the files in and below its folder.
func (f File) Schema() (*Schema, error) {
	loader := &schemaLoader{main: f, address: schemaFolder + url.PathEscape(filepath.Base(f.path))}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(loader)
	compiled, err := compiler.Compile(loader.address)
	if err == nil {
		return &Schema{Files: loader.read, compiled: compiled}, nil
	}
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		if known, ok := errors.AsType[*Error](load.Err); ok {
			return nil, known
		}
		err = load.Err
	}
	message := strings.Join(strings.Fields(strings.ReplaceAll(err.Error(), schemaFolder, "")), " ")
	return nil, errorAt(f.at(0), RuleBadSchema, "not a usable schema: %.600s", message)
}

type schemaLoader struct {
	main    File
	address string // main's
	idBase  string // the folder of main's $id, against which its relative references resolve
	read    []File
}

func (l *schemaLoader) Load(address string) (any, error) {
	file, err := l.find(address)
	if err != nil {
		return nil, err
	}
	record, err := file.JSON()
	if err != nil {
		return nil, err
	}
	doc, err := record.Value()
	if err != nil {
		return nil, err
	}
	if object, ok := doc.(map[string]any); ok && address == l.address {
		for _, key := range []string{"id", "$id"} {
			if id, ok := object[key].(string); ok {
				l.idBase = id[:strings.LastIndex(id, "/")+1]
			}
		}
	}
	l.read = append(l.read, file)
	return doc, nil
}

func (l *schemaLoader) find(address string) (File, error) {
	if address == l.address {
		return l.main, nil
	}
	name, local := strings.CutPrefix(address, schemaFolder)
	if !local && l.idBase != "" {
		name, local = strings.CutPrefix(address, l.idBase)
	}
	name, err := url.PathUnescape(name)
	if err != nil || !local || !filepath.IsLocal(name) {
		return File{}, fmt.Errorf("it refers to %s, "+
			"and nothing is read from the network or from outside the schema's folder; "+
			"put a copy in that folder and refer to it by its name", Quote(address))
	}
	if l.main.within != nil {
		return Embedded(l.main.within, name), nil
	}
	return In(filepath.Dir(l.main.path), name).As(path.Join(path.Dir(filepath.ToSlash(l.main.Name)), name)), nil
}

// Check gives all that the schema finds wrong with a record, or why it cannot be parsed.
func (s *Schema) Check(r Record) []release.Finding {
	value, err := r.Value()
	if err != nil {
		return []release.Finding{Finding(err)}
	}
	failure, failed := errors.AsType[*jsonschema.ValidationError](s.compiled.Validate(value))
	if !failed {
		return nil
	}
	return r.findings(failure, value)
}

// Decode parses a record into v if it fits the schema, and else gives what is wrong with it.
func (s *Schema) Decode(r Record, v any) []release.Finding {
	if findings := s.Check(r); len(findings) > 0 {
		return findings
	}
	if err := r.Decode(v); err != nil {
		return []release.Finding{Finding(err)}
	}
	return nil
}

// CheckLines is Check for every line of a JSON Lines file.
func (s *Schema) CheckLines(f File) (findings []release.Finding) {
	for found, err := range MapLines(f, s.Check) {
		if err != nil {
			found = []release.Finding{Finding(err)}
		}
		findings = append(findings, found...)
	}
	return findings
}
