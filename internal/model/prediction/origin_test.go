package prediction

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestAnOriginMovesWithItsFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFile(t, "lab/nextqa/val.csv", "")
	t.Chdir("lab")
	// The recipe is a built-in one, though a folder has its name.
	if err := (Origin{Release: "nextqa", Recipe: "nextqa"}).Save("board/m.jsonl"); err != nil {
		t.Fatal(err)
	}
	t.Chdir("..")
	if err := os.Rename("lab", "moved"); err != nil {
		t.Fatal(err)
	}
	want := Origin{Release: filepath.Join("moved", "nextqa"), Recipe: "nextqa"}
	if got, err := OriginOf("moved/board/m.jsonl"); got != want || err != nil {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
