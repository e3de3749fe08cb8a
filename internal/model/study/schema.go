package study

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/report"
	"github.com/benchcut/benchcut/internal/sys/option"
)

// A schema is as much of JSON Schema as a study needs.
type schema struct {
	Schema      string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Others      any                `json:"additionalProperties,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	MinItems    int                `json:"minItems,omitempty"`
	Minimum     *int               `json:"minimum,omitempty"`
	Above       *int               `json:"exclusiveMinimum,omitempty"`
	Definitions map[string]*schema `json:"definitions,omitempty"`
}

// Schema is the JSON Schema of a study, made from the options that its keys stand for.
func Schema() ([]byte, error) {
	names := func(description string) *schema {
		return &schema{
			Description: description, Type: []string{"string", "array"}, Items: &schema{Type: []string{"string"}},
		}
	}
	number := []string{"number"}
	model := object("A model, with any flags of eval.")
	run := object("A run, with any flags of eval. They replace a model's own.")
	evalKeys := sectionSchema("", declared(eval.Declare), true).Properties
	for name := range evalKeys {
		model.Properties[name] = &schema{Ref: "#/definitions/" + name}
		run.Properties[name] = model.Properties[name]
	}
	delete(run.Properties, "model")
	run.Properties[forKey] = names("The names or tags of the only models to ask.")
	model.Required = []string{"model"}
	model.Properties[tagsKey] = names("Names by which a run can choose this model.")
	price := object("The cost of a million tokens.")
	price.Required = []string{"input", "output"}
	for _, name := range []string{"input", "cached", "output"} {
		price.Properties[name] = &schema{Type: number, Minimum: new(0)}
	}
	model.Properties[priceKey] = price

	root := object("What `benchcut run` builds, asks and reports. Paths are relative to this file.")
	root.Schema, root.Title = "http://json-schema.org/draft-07/schema#", "A benchcut study"
	root.Required, root.Definitions = []string{releaseKey, outKey, modelsKey}, evalKeys
	root.Properties = map[string]*schema{
		releaseKey: {Description: "The benchmark's folder or file.", Type: []string{"string"}},
		outKey: {
			Description: "The folder of the build, the predictions and the report.", Type: []string{"string"},
		},
		buildKey:       sectionSchema("The flags of build.", declared(declareBuild), false),
		reportKey:      sectionSchema("The flags of report.", declared(report.Declare), false),
		modelsKey:      {Type: []string{"array"}, MinItems: 1, Items: model},
		runsKey:        {Type: []string{"array"}, MinItems: 1, Items: run},
		maxRequestsKey: {Description: "Send at most so many requests.", Type: []string{"integer"}, Above: new(0)},
		judgePricesKey: {Description: "The price of each judge, by its name.", Type: []string{"object"}, Others: price},
		maxCostKey: {
			Description: "Spend at most so much, by the models' prices.", Type: number, Above: new(0),
		},
	}
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

func object(description string) *schema {
	return &schema{
		Description: description, Type: []string{"object"}, Properties: map[string]*schema{}, Others: false,
	}
}

// sectionSchema lets a key have a list of values if its option can be repeated, or with lists.
func sectionSchema(description string, set *option.Set, lists bool) *schema {
	s := object(description)
	for _, o := range set.Options {
		types := []string{"string", "number", "null"}
		if own, ok := typeOfKind[o.Kind]; ok {
			types = own
		}
		key := &schema{Description: strings.ReplaceAll(o.Help, "`", ""), Type: types}
		if lists || o.Repeatable {
			key.Items, key.Type = &schema{Type: types}, slices.Concat(types, []string{"array"})
		}
		s.Properties[string(o.Name)] = key
	}
	return s
}

var typeOfKind = map[option.Kind][]string{
	option.Switch:  {"boolean", "null"},
	option.Number:  {"number", "null"},
	option.Integer: {"integer", "null"},
	option.Pair:    {"string", "object", "null"},
}
