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
)

// mappingName is what the mapping is called within a release, so that a copy opens without a flag.
const mappingName = "benchcut-mapping.json"

// A mapping is described by schemas/r3-mapping.schema.json.
type mapping struct {
	Name    string            `json:"name"`
	Columns columnNames       `json:"columns"`
	Answer  string            `json:"answer"`
	Types   map[string]string `json:"types"`
	Tables  []tableMapping    `json:"tables"`
	Videos  tableMapping      `json:"videos"`
	Chains  string            `json:"chains"`
}

type tableMapping struct {
	File    string      `json:"file"`
	Task    string      `json:"task"`
	Columns columnNames `json:"columns"`
	Answer  string      `json:"answer"`
}

func readMapping(file records.File) (m mapping, err error) {
	record, err := file.JSON()
	if err != nil {
		return m, err
	}
	var errs []error
	for _, finding := range records.OwnSchema("r3-mapping.schema.json").Check(record) {
		errs = append(errs, &records.Error{Finding: finding})
	}
	if len(errs) > 0 {
		return m, errors.Join(errs...)
	}
	return m, record.Decode(&m)
}

// A field is what a column means.
type field string

const (
	fieldID         field = "id"
	fieldVideo      field = "video"
	fieldQuestion   field = "question"
	fieldOptions    field = "options"
	fieldAnswer     field = "answer"
	fieldType       field = "type"
	fieldChain      field = "chain"
	fieldSubchains  field = "subchains"
	fieldYouTubeID  field = "youtube_id"
	fieldStart      field = "start"
	fieldEnd        field = "end"
	fieldDuration   field = "duration"
	fieldURL        field = "url"
	fieldFile       field = "file"
	fieldSource     field = "source"
	fieldProvenance field = "provenance"
)

var questionFields = []field{fieldID, fieldVideo, fieldQuestion, fieldOptions, fieldAnswer}

// defaultNames are tried in order. docs/benchmarks.md says which of them were seen in use.
var defaultNames = map[field][]string{
	fieldID:        {"QID"},
	fieldVideo:     {"video", "videoid"},
	fieldQuestion:  {"question"},
	fieldOptions:   {"options", "candidates"},
	fieldAnswer:    {indexColumn, "answer"},
	fieldType:      {"question_type", "type"},
	fieldChain:     {"chain_id"},
	fieldSubchains: {"subchain_ids", "subchain_id"},
	fieldYouTubeID: {"youtube_id"},
	fieldStart:     {"start_sec"},
	fieldEnd:       {"end_sec"},
	fieldDuration:  {"duration"},
	// R3 has no such columns, so they are read only where a mapping names them.
	fieldURL: nil, fieldFile: nil, fieldSource: nil, fieldProvenance: nil,
}

const (
	indexColumn  = "Answer_Index" // R3-FDT's, which counts from 0
	pickleColumn = "subtitle_path"
)

// columnNames are a mapping's columns for each field that it names.
type columnNames map[field]names

// names are one column, several, or none.
type names []string

func (n *names) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*n = names{""}
		return json.Unmarshal(data, &(*n)[0])
	}
	return json.Unmarshal(data, (*[]string)(n))
}

// over gives the names of base, with those of c in their place.
func (c columnNames) over(base columnNames) columnNames {
	merged := columnNames{}
	maps.Copy(merged, base)
	maps.Copy(merged, c)
	return merged
}

// known lists the names that may stand in a header.
func (c columnNames) known() (all []string) {
	for f, defaults := range defaultNames {
		if mapped, found := c[f]; found {
			defaults = mapped
		}
		all = append(all, defaults...)
	}
	slices.Sort(all)
	return all
}

// columns are where a table has each field.
type columns map[field][]int

func (c columns) of(f field) int {
	if len(c[f]) == 0 {
		return -1
	}
	return c[f][0]
}

func (c columns) all() []int { return slices.Concat(slices.Collect(maps.Values(c))...) }

// locate finds the fields in a header. It fails if the header lacks a required field or a column
// that the mapping names, and then shows a mapping to start from, by way of frame.
func (c columnNames) locate(header *records.Table, required []field, frame string) (columns, error) {
	found := columns{}
	var lacking []string
	for _, f := range slices.Sorted(maps.Keys(defaultNames)) {
		mapped, isMapped := c[f]
		if i := header.Column(defaultNames[f]...); i >= 0 && !isMapped {
			found[f] = []int{i}
		}
		for _, name := range mapped {
			if i := header.Column(name); i >= 0 {
				found[f] = append(found[f], i)
			} else {
				lacking = append(lacking, fmt.Sprintf("%s (the mapping names %s)", f, records.Quote(name)))
			}
		}
		if len(mapped) == 0 && found[f] == nil && slices.Contains(required, f) {
			lacking = append(lacking, string(f))
		}
	}
	if len(lacking) == 0 {
		return found, nil
	}
	return nil, failure(header.Pos, records.RuleHeader,
		"found no column for %s. The columns are %s. Save this with each ? filled in, and pass it to %s: "+frame,
		strings.Join(lacking, ", "), quoteAll(header.Header), option.Name("mapping"),
		found.template(header.Header, required))
}

func quoteAll(names []string) string {
	quoted := make([]string, min(len(names), maxColumns))
	for i := range quoted {
		quoted[i] = records.Quote(names[i])
	}
	return strings.Join(quoted, ", ")
}

// template is the JSON of a mapping's columns, as far as they are known.
func (c columns) template(header []string, required []field) string {
	var pairs []string
	for _, f := range required {
		name := "?"
		if len(c[f]) == 1 {
			name = header[c.of(f)]
		}
		quoted, _ := json.Marshal(name) // a string always marshals
		pairs = append(pairs, fmt.Sprintf("%q: %s", f, quoted))
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}
