package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release/recipe"
)

func newRecipesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "recipes [NAME]",
		Short: "List the datasets that are read as published, or print one's recipe",
		Long: `List the built-in recipes, each with its dataset's licence, its citation and where to
get its files. With a NAME, print that recipe, to copy and change.

A recipe is a short YAML file that says how a dataset's rows become clips and
questions. Every command that takes a RELEASE takes --recipe NAME or FILE, and
recognises the built-in datasets without it.`,
		Example: `  benchcut recipes
  benchcut recipes nextqa > my-recipe.yaml
  benchcut build val.csv --recipe my-recipe.yaml --media videos -o out`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return recipe.Names(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		recipes := recipe.BuiltIn()
		if len(args) == 1 {
			for _, r := range recipes {
				if strings.EqualFold(r.Name, args[0]) {
					return printRecipe(cmd, r, asJSON)
				}
			}
			return option.Errorf("there is no built-in recipe %q; choose one of %s",
				args[0], strings.Join(recipe.Names(), ", "))
		}
		if asJSON {
			return printJSON(cmd, recipes)
		}
		for _, r := range recipes {
			holds := "clips and labels"
			if r.HasQuestions() {
				holds = "questions"
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s: %s, %s\n  Licence:  %s\n  Citation: %s\n  Files:    %s\n\n",
				r.Name, r.Title, holds, r.Licence, r.Citation, r.Download)
		}
		return nil
	}
	return cmd
}

func printRecipe(cmd *cobra.Command, r *recipe.Recipe, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, struct {
			*recipe.Recipe
			Text string `json:"text"`
		}{r, r.Text})
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), r.Text)
	return err
}
