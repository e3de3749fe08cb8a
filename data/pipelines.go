package data

import "embed"

// Pipelines holds the prompts and reply schemas of the built-in drafting pipelines, as
// pipelines/NAME.yaml.
//
//go:embed pipelines
var Pipelines embed.FS
