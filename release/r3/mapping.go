package r3

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/internal/jsonfile"
)

// mappingName is what the mapping is called within a release, so that a copy opens without a flag.
const mappingName = "benchcut-mapping.json"

// A mapping is described by schemas/r3-mapping.schema.json.
type mapping struct {
	Name    string            `json:"name"`
	Columns columnNames       `json:"columns"`
	Answer  answerForm        `json:"answer"`
	Types   map[string]string `json:"types"`
	Tables  []tableMapping    `json:"tables"`
	Videos  tableMapping      `json:"videos"`
	Chains  string            `json:"chains"`
}

type tableMapping struct {
	File    string      `json:"file"`
	Task    string      `json:"task"`
	Columns columnNames `json:"columns"`
	Answer  answerForm  `json:"answer"`
}

func readMapping(file records.File) (m mapping, err error) {
	record, err := file.JSON()
	if err != nil {
		return m, err
	}
	var errs []error
	for _, finding := range records.OwnSchema("r3-mapping.schema.json").Decode(record, &m) {
		errs = append(errs, &records.Error{Finding: finding})
	}
	return m, errors.Join(errs...)
}

var questionFields = []string{"id", "video", "question", "options", "answer"}

// defaultNames are each field's columns, tried in order. docs/reference/benchmarks.md says which were seen in use.
var defaultNames = columnNames{
	"id":         {"QID"},
	"video":      {"video", "videoid"},
	"question":   {"question"},
	"options":    {"options", "candidates"},
	"answer":     {indexColumn, "answer"},
	"type":       {"question_type", "type"},
	"chain":      {"chain_id"},
	"subchains":  {"subchain_ids", "subchain_id"},
	"youtube_id": {"youtube_id"},
	"start":      {"start_sec"},
	"end":        {"end_sec"},
	"duration":   {"duration"},
	// R3 has no such columns, so they are read only where a mapping names them.
	"url": nil, "file": nil, "source": nil, "provenance": nil,
}

const (
	indexColumn  = "Answer_Index" // R3-FDT's, which counts from 0
	pickleColumn = "subtitle_path"
)

// columnNames are a mapping's columns for each field that it names. None turns the default off.
type columnNames map[string]jsonfile.Strings

// over gives the names of base, with those of c in their place.
func (c columnNames) over(base columnNames) columnNames {
	merged := columnNames{}
	maps.Copy(merged, base)
	maps.Copy(merged, c)
	return merged
}

// known lists the names that may stand in a header.
func (c columnNames) known() []string {
	return slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(c.over(defaultNames)))...)))
}

// columns are a table's columns for each field that it has, as its header spells them.
type columns map[string][]string

// bad is an error about a row's field, under the table's own name for it.
func (c columns) bad(pos release.Position, field, format string, args ...any) error {
	return records.Errorf(pos, records.RuleBadValue, c[field][0], format, args...)
}

// locate fails if the header lacks a required field or a column that the mapping names, and then shows
// a mapping to start from: frame, with the columns in place of its %s.
func (c columnNames) locate(header *records.Table, required []string, frame string) (columns, error) {
	found := columns{}
	var lacking []string
	for _, field := range slices.Sorted(maps.Keys(defaultNames)) {
		mapped, isMapped := c[field]
		if i := header.Column(defaultNames[field]...); i >= 0 && !isMapped {
			found[field] = []string{header.Header[i]}
		}
		for _, name := range mapped {
			if i := header.Column(name); i >= 0 {
				found[field] = append(found[field], header.Header[i])
			} else {
				lacking = append(lacking, fmt.Sprintf("%s (the mapping names %s)", field, records.Quote(name)))
			}
		}
		if len(mapped) == 0 && found[field] == nil && slices.Contains(required, field) {
			lacking = append(lacking, field)
		}
	}
	if len(lacking) == 0 {
		return found, nil
	}
	var quoted []string
	for _, name := range header.Header {
		quoted = append(quoted, records.Quote(name))
	}
	return nil, records.Errorf(header.Pos, records.RuleHeader, "",
		"found no column for %s. The columns are %s. Save this with each ? filled in, and pass it to %s: "+frame,
		strings.Join(lacking, ", "), plural.List(quoted, 200), option.Mapping, template(found, required))
}

// template is the JSON of a mapping's columns, as far as they are known.
func template(found columns, required []string) string {
	var pairs []string
	for _, field := range required {
		name := "?"
		if len(found[field]) == 1 {
			name = found[field][0]
		}
		quoted, _ := json.Marshal(name) // a string always marshals
		pairs = append(pairs, fmt.Sprintf("%q: %s", field, quoted))
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}
