package pivots

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing/fstest"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/schemas"
)

const commonSchema = "pivots-common.schema.json"

// schemaName is what a release calls the schema of a task's file.
func schemaName(taskFile string) string {
	return strings.TrimSuffix(taskFile, ".jsonl") + ".schema.json"
}

// ownSchemaName is the name in package schemas of what a release calls name.
func ownSchemaName(name string) string {
	return "pivots-" + strings.ReplaceAll(name, "_", "-")
}

// schemaFiles are the files of data/schema/: benchcut's own schemas, with the rubric's scale and dimensions.
func (r *Rubric) schemaFiles() map[string][]byte {
	var scores []*int
	for _, score := range r.Scores() {
		scores = append(scores, &score)
	}
	ratings := map[string]json.RawMessage{}
	for _, key := range r.Keys() {
		ratings[key] = json.RawMessage(`{"$ref": "#/$defs/rating"}`)
	}
	files := map[string][]byte{commonSchema: must(fs.ReadFile(schemas.Files, commonSchema))}
	for _, name := range taskFiles {
		files[schemaName(name)] = must(fs.ReadFile(schemas.Files, ownSchemaName(schemaName(name))))
	}
	task1 := schemaName(taskFiles[scoring])
	files[commonSchema] = replaced(files[commonSchema], append(scores, nil), "$defs", "score", "enum")
	files[commonSchema] = replaced(files[commonSchema], r.Keys(), "$defs", "dimension", "enum")
	files[task1] = replaced(files[task1], r.Keys(), "properties", "scores", "required")
	files[task1] = replaced(files[task1], ratings, "properties", "scores", "properties")
	return files
}

// schema compiles one of schemaFiles.
func (r *Rubric) schema(name string) *records.Schema {
	inMemory := fstest.MapFS{}
	for name, data := range r.schemaFiles() {
		inMemory[name] = &fstest.MapFile{Data: data}
	}
	return must(records.Embedded(inMemory, name).Schema())
}

// replaced is a JSON object with value at the end of a path of keys.
func replaced(object []byte, value any, path ...string) []byte {
	if len(path) == 0 {
		return must(json.Marshal(value))
	}
	var members map[string]json.RawMessage
	must(members, json.Unmarshal(object, &members))
	members[path[0]] = replaced(members[path[0]], value, path[1:]...)
	return must(json.MarshalIndent(members, "", "  "))
}

// must is for work on the embedded schemas, which fails only if they are broken.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("benchcut's own schemas: %w", err))
	}
	return value
}
