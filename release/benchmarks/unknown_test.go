package benchmarks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

func TestAnUnknownParquetFileGetsARecipeThatReadsIt(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "quiz.parquet")
	releasetest.Parquet(t, path, []struct {
		Video    string   `parquet:"video"`
		Question string   `parquet:"question"`
		Options  []string `parquet:"options,list"`
		Answer   string   `parquet:"answer"`
	}{{"porch.mp4", "Who knocks?", []string{"A friend", "A stranger"}, "B"}})
	for _, at := range []string{dir, path} {
		_, err := Open(at, release.Options{})
		if err == nil || strings.Contains(err.Error(), "R3") || strings.Contains(err.Error(), "mapping") {
			t.Fatalf("got the error %v", err)
		}
		_, starter, _ := strings.Cut(err.Error(), "pass it with `recipe`:\n\n")
		rel, err := Open(at, release.Options{Recipe: testenv.WriteFile(t, filepath.Join(t.TempDir(), "r.yaml"), starter)})
		if err != nil {
			t.Fatal(err)
		}
		if items := slices.Collect(rel.Items()); len(items) != 1 || items[0].ClipID != "porch" || items[0].Gold[0] != "B" {
			t.Errorf("got %+v", items)
		}
	}
}

func TestADamagedParquetFileIsNotTakenForAClipList(t *testing.T) {
	_, err := Open(testenv.WriteFile(t, filepath.Join(t.TempDir(), "a.parquet"), "version 1\n"), release.Options{})
	if err == nil || !strings.Contains(err.Error(), "not a whole Parquet file") {
		t.Errorf("got the error %v", err)
	}
}

func TestWhatIsNotRecognisedPointsToRecipes(t *testing.T) {
	dir := t.TempDir()
	_, err := Open(dir, release.Options{})
	testenv.Contains(t, fmt.Sprint(err), "your own dataset with `recipe`, or choose with `benchmark`")

	path := testenv.WriteFile(t, filepath.Join(dir, "quiz.csv"), "Question text,Film\nWhy?,porch\n")
	_, err = Open(path, release.Options{})
	first, rest, _ := strings.Cut(fmt.Sprint(err), "\n")
	testenv.Contains(t, first, "quiz.csv: no built-in recipe fits it.")
	testenv.Contains(t, rest, "Nor is it a clip list", "the header lacks video_id", "name: my-quiz")
}
