package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// Each line of the file is a command and its flags, as a release had them. Lines are only added.
func TestEveryReleasedCommandAndFlagExists(t *testing.T) {
	for line := range strings.Lines(testenv.ReadFile(t, "testdata/released-flags.txt")) {
		path, _, _ := strings.Cut(strings.TrimSpace(line), " -")
		words := strings.Fields(line)
		depth := len(strings.Fields(path))
		cmd, _, err := newRootCommand().Find(words[1:depth])
		if err != nil || cmd.CommandPath() != path {
			t.Errorf("%s is gone", path)
			continue
		}
		cmd.InitDefaultVersionFlag()
		flags := cmd.Flags()
		flags.AddFlagSet(cmd.InheritedFlags())
		for i, word := range words[depth:] {
			if name, long := strings.CutPrefix(word, "--"); long && flags.Lookup(name) == nil {
				t.Errorf("%s has lost %s", path, word)
			} else if !long && flags.ShorthandLookup(word[1:]) != flags.Lookup(words[depth+i+1][2:]) {
				t.Errorf("%s %s no longer stands for %s", path, word, words[depth+i+1])
			}
		}
	}
}

// A message that spells a flag would mislead in a study and in the Go API. Package option names it.
func TestOnlyTheCommandLineSpellsFlags(t *testing.T) {
	var names []string
	for _, cmd := range newRootCommand().Commands() {
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, regexp.QuoteMeta(f.Name)) })
	}
	spelled := regexp.MustCompile(` (--(` + strings.Join(names, "|") + `)|-o)\b|^.--(` + strings.Join(names, "|") + `) `)
	// These write command lines, for a shell or for a reader.
	exempt := []string{"cmd", "test", "testdata", "slurm", "demo", ".git", ".tools"}
	files := token.NewFileSet()
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains(exempt, entry.Name()) {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") ||
			strings.HasPrefix(entry.Name(), "ytdlp") { // which has flags of its own
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && spelled.MatchString(literal.Value) {
				t.Errorf("%s spells %s", files.Position(literal.Pos()), spelled.FindString(literal.Value))
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
