package benchcut_test

import (
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestImportsPointDownTheTableOfLayers(t *testing.T) {
	_, table, _ := strings.Cut(testenv.ReadFile(t, "docs/architecture.md"), "\n| Layer |")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := map[string]int{}
	for row, line := range strings.Split(table, "\n")[2:] {
		for _, quoted := range regexp.MustCompile("`[^`]+`").FindAllString(strings.Split(line, "|")[2], -1) {
			folder := strings.Trim(quoted, "`")
			if _, err := os.Stat(folder); err != nil {
				t.Errorf("the table has %s: %v", folder, err)
			}
			rows[folder] = row
		}
	}
	rowOf := func(pkg string) int {
		for folder := pkg; folder != "." || pkg == "."; folder = path.Dir(folder) {
			if row, ok := rows[folder]; ok {
				return row
			}
		}
		t.Errorf("the table has no row for %s", pkg)
		return 0
	}

	const module = "github.com/benchcut/benchcut"
	listed := testenv.Run(t, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	for line := range strings.Lines(string(listed)) {
		var ours []string
		for pkg := range strings.FieldsSeq(line) {
			if below, ok := strings.CutPrefix(pkg, module); ok {
				ours = append(ours, path.Clean("."+below))
			}
		}
		if strings.HasPrefix(ours[0], "internal/test/") || ours[0] == "internal/store/storetest" {
			continue
		}
		for _, imported := range ours[1:] {
			if rowOf(imported) < rowOf(ours[0]) {
				t.Errorf("%s imports %s, which is in a row above it", ours[0], imported)
			}
		}
	}
}
