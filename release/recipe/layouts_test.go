package recipe_test

import (
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
	"github.com/benchcut/benchcut/release/recipe"
)

func TestFolderIsTheSameWhicheverPathIsNamedAndInACopy(t *testing.T) {
	r, err := recipe.Parse("r.yaml", `{name: mine, files: {main: {path: ["*/*.jsonl", "*.jsonl"]}}, clip: {file: $folder + "/" + .v}}`)
	if err != nil {
		t.Fatal(err)
	}
	dir := releasetest.Write(t, files{"north/rows.jsonl": `{"v": "a.mp4"}`})
	for _, below := range []string{"", "north", "north/rows.jsonl"} {
		rel, err := r.Read(filepath.Join(dir, below))
		if err != nil {
			t.Fatal(err)
		}
		want(t, rel, "north_a north/a.mp4 whole")
		kept, err := benchmarks.Open(copyOf(t, rel.Files), release.Options{Kind: "mine"})
		if err != nil {
			t.Fatal(err)
		}
		want(t, kept, "north_a north/a.mp4 whole")
	}
}

func TestWithinTriesEachKey(t *testing.T) {
	text := `{name: mine, files: {main: {path: "*.json", each: true, within: [one, two]}}, clip: {file: .v}}`
	rel := mustRead(t, text, files{"a.json": `{"one": [{"v": "a"}]}`, "b.json": `{"two": [{"v": "b"}]}`, "c.json": `[{"v": "c"}]`})
	want(t, rel, "a a whole", "b b whole", "c c whole")
}

func TestIDsGetTheirPlaceAmongThoseThatEqualThem(t *testing.T) {
	rel := mustRead(t, questions+"  id: .v\n  repeated_ids: place\n", files{"q.jsonl": `{"v": "a", "q": "1", "a": "x"}
{"v": "b", "q": "2", "a": "x"}
{"v": "a", "q": "3", "a": "x"}`})
	want(t, rel, "a a whole", "b b whole", "qa a_0 on a: 1  = x", "qa b_0 on b: 2  = x", "qa a_1 on a: 3  = x")
}
