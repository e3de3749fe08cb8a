//go:build peers

package recipe_test

import (
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release/recipe"
)

func TestParquetFromPyarrowKeepsItsNestingAndNulls(t *testing.T) {
	const rows = `[{"v":"a","l":["x",null],"ll":[[1,2.5],[]],"n":7141686631676808454,"s":[{"k":"z","ok":true}]},` +
		`{"v":"b","l":[],"ll":null,"n":null,"s":null}]`
	path := filepath.Join(t.TempDir(), "a.parquet")
	testenv.Run(t, testenv.Python(t), "-c", "import json, sys, pyarrow, pyarrow.parquet; "+
		"pyarrow.parquet.write_table(pyarrow.Table.from_pylist(json.loads(sys.argv[1])), sys.argv[2])", rows, path)
	r, err := recipe.Parse("r.yaml", "name: a\nfiles: {main: {path: a.parquet}}\nclip: {file: .v, labels: '{row: del(.v)}'}")
	if err != nil {
		t.Fatal(err)
	}
	rel, err := r.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	want(t, rel,
		`a a whole {"row":{"l":["x",null],"ll":[[1,2.5],[]],"n":7141686631676808454,"s":[{"k":"z","ok":true}]}}`,
		`b b whole {"row":{"l":[],"ll":null,"n":null,"s":null}}`)
}
