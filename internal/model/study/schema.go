package study

import (
	"encoding/json"
	"strings"

	"github.com/spf13/pflag"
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
	Others      *bool              `json:"additionalProperties,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	MinItems    int                `json:"minItems,omitempty"`
	Minimum     *int               `json:"minimum,omitempty"`
	Above       *int               `json:"exclusiveMinimum,omitempty"`
	Definitions map[string]*schema `json:"definitions,omitempty"`
}

// Schema is the JSON Schema of a study, made from the flags that its keys stand for.
func Schema(commands Commands) ([]byte, error) {
	names := func(description string) *schema {
		return &schema{
			Description: description, Type: []string{"string", "array"}, Items: &schema{Type: []string{"string"}},
		}
	}
	number := []string{"number"}
	model, run := object("A model, with any flags of eval."), object("A run, with any flags of eval. They replace a model's own.")
	asking := flagsSchema("", commands.Eval().Flags, true).Properties
	for name := range asking {
		model.Properties[name] = &schema{Ref: "#/definitions/" + name}
		run.Properties[name] = model.Properties[name]
	}
	delete(run.Properties, "model")
	run.Properties[forKey] = names("The names or tags of the only models to ask.")
	model.Required = []string{"model"}
	model.Properties[tagsKey] = names("Names by which a run can choose this model.")
	price := object("The cost of a million tokens.")
	price.Required = []string{"input", "output"}
	for _, name := range price.Required {
		price.Properties[name] = &schema{Type: number, Minimum: new(0)}
	}
	model.Properties[priceKey] = price

	root := object("What `benchcut run` builds, asks and reports. Paths count from this file.")
	root.Schema, root.Title = "http://json-schema.org/draft-07/schema#", "A benchcut study"
	root.Required, root.Definitions = []string{releaseKey, outKey, modelsKey}, asking
	root.Properties = map[string]*schema{
		releaseKey: {Description: "The benchmark's folder or file.", Type: []string{"string"}},
		outKey: {
			Description: "The folder of the build, the predictions and the report.", Type: []string{"string"},
		},
		buildKey:            flagsSchema("The flags of build.", commands.Build(".").Flags, false),
		reportKey:           flagsSchema("The flags of report.", commands.Report().Flags, false),
		modelsKey:           {Type: []string{"array"}, MinItems: 1, Items: model},
		runsKey:             {Type: []string{"array"}, MinItems: 1, Items: run},
		string(MaxRequests): {Description: "Send at most so many requests.", Type: []string{"integer"}, Above: new(0)},
		string(MaxCost): {
			Description: "Spend at most so much, by the models' prices.", Type: number, Above: new(0),
		},
	}
	return json.MarshalIndent(root, "", "  ")
}

func object(description string) *schema {
	return &schema{
		Description: description, Type: []string{"object"}, Properties: map[string]*schema{}, Others: new(false),
	}
}

// flagsSchema lets a key have a list of values if its flag can be repeated, or with lists.
func flagsSchema(description string, flags *pflag.FlagSet, lists bool) *schema {
	s := object(description)
	for _, name := range flagNames(flags) {
		flag := flags.Lookup(name)
		_, usage := pflag.UnquoteUsage(flag)
		key := &schema{Description: asKeys(usage), Type: typesOf(flag)}
		if lists || repeatable(flag) {
			key.Items, key.Type = &schema{Type: typesOf(flag)}, append(key.Type, "array")
		}
		s.Properties[name] = key
	}
	return s
}

func typesOf(flag *pflag.Flag) []string {
	switch kind := flag.Value.Type(); {
	case kind == "bool":
		return []string{"boolean", "null"}
	case kind == "float64":
		return []string{"number", "null"}
	case kind == "N" || strings.Contains(kind, "int"):
		return []string{"integer", "null"}
	case takesPairs(flag):
		return []string{"string", "object", "null"}
	}
	return []string{"string", "number", "null"}
}
