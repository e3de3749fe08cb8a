package data

import (
	"embed"
	"io/fs"
)

//go:embed studies
var studies embed.FS

// Studies holds the papers' studies for `benchcut run`, each as NAME.yaml.
func Studies() fs.FS {
	sub, err := fs.Sub(studies, "studies")
	if err != nil {
		panic(err)
	}
	return sub
}
