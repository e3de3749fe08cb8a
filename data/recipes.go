package data

import (
	"embed"
	"io/fs"
)

//go:embed recipes/*.yaml
var recipeFiles embed.FS

// Recipes holds the built-in recipes, each as NAME.yaml.
func Recipes() fs.FS {
	recipes, err := fs.Sub(recipeFiles, "recipes")
	if err != nil {
		panic(err)
	}
	return recipes
}
