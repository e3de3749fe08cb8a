package output

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

var report = Kind{Name: "report", Recognize: Containing("We scored")}

func write(t *testing.T, k Kind, path, text string) {
	t.Helper()
	if err := k.WriteBytes(path, []byte(text)); err != nil || testenv.ReadFile(t, path) != text {
		t.Fatalf("%s was not written: %v", path, err)
	}
}

func refuses(t *testing.T, k Kind, path, why string) {
	t.Helper()
	was := testenv.ReadFile(t, path)
	for _, err := range []error{k.Check(path), k.WriteBytes(path, []byte("new")), k.Remove(path)} {
		if !errors.As(err, new(*Refusal)) || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want a refusal that %s", err, why)
		}
	}
	if testenv.ReadFile(t, path) != was {
		t.Errorf("%s was changed", path)
	}
}

func TestOnlyOnesOwnUnchangedFileIsReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, report, "a/r.md", "We scored 1")
	write(t, report, "a/r.md", "We scored 2")
	if err := os.Rename("a", "moved"); err != nil {
		t.Fatal(err)
	}
	write(t, report, "moved/r.md", "We scored 3")
	refuses(t, Kind{Name: "subset"}, "moved/r.md", "is not a subset that benchcut wrote")
	testenv.WriteFile(t, "moved/r.md", "We scored 4")
	refuses(t, report, "moved/r.md", "has been changed")

	testenv.WriteFile(t, "paid.jsonl", "{}")
	refuses(t, report, "paid.jsonl", "is not a report")
	write(t, report, "paid.jsonl", "{}") // nothing is lost
	testenv.WriteFile(t, "empty", "")
	write(t, report, "empty", "We scored 5")
	if left, _ := filepath.Glob("*/.partial-*"); left != nil {
		t.Errorf("left %v", left)
	}
}

func TestAnUnrecordedFileOfTheKindIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFile(t, "r.md", "We scored, and edited")
	testenv.WriteFile(t, "r.md.bak", "mine")
	var log strings.Builder
	write(t, report.To(&log), "r.md", "We scored 1")
	testenv.Contains(t, log.String(), "r.md.bak2")
	if got := testenv.ReadFile(t, "r.md.bak") + "|" + testenv.ReadFile(t, "r.md.bak2"); got != "mine|We scored, and edited" {
		t.Errorf("kept %q", got)
	}
}

func TestAFolderCountsWithAllItsFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	place := func(text string) error {
		testenv.WriteFile(t, "staged/a.txt", text)
		return report.Place("staged", "out/images")
	}
	if err := errors.Join(place("1"), place("2")); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, "out/images/mine.txt", "")
	if err := place("3"); !errors.As(err, new(*Refusal)) || testenv.ReadFile(t, "out/images/a.txt") != "2" {
		t.Errorf("got %v", err)
	}
}

func TestLinksDevicesAndAddresses(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, report, "paper/r.md", "1")
	if err := os.Symlink("paper/r.md", "link.md"); err != nil {
		t.Fatal(err)
	}
	if write(t, report, "link.md", "2"); testenv.ReadFile(t, "paper/r.md") != "2" {
		t.Error("the link was replaced")
	}
	if err := report.WriteBytes(os.DevNull, []byte("1")); err != nil {
		t.Error(err)
	}
	for _, address := range []string{"s3://bucket/r.md", "gs:/bucket/r.md", "hf://datasets/a"} {
		if err := report.WriteBytes(address, []byte("1")); err == nil || !strings.Contains(err.Error(), "only to local paths") {
			t.Errorf("%s: got %v", address, err)
		}
	}
	write(t, Kind{Name: "still", LedgerDir: "."}, "stills/1.jpg", "1")
	write(t, Kind{Name: "still", LedgerDir: "."}, "stills/1.jpg", "2")
	if names, _ := os.ReadDir("stills"); len(names) != 1 {
		t.Errorf("the folder has %v", names)
	}
}

func TestALedgerThatWasReplacedIsReadAgain(t *testing.T) {
	dir, kind := t.TempDir(), Kind{Name: "report"}
	first, second, ledger := filepath.Join(dir, "a"), filepath.Join(dir, "b"), filepath.Join(dir, LedgerName)
	if err := kind.WriteBytes(first, []byte("text")); err != nil || !kind.Recorded(first) {
		t.Fatal(err)
	}
	text, err := os.ReadFile(ledger)
	if err != nil {
		t.Fatal(err)
	}
	// It keeps its size and its inode.
	if err := os.WriteFile(ledger, []byte(strings.Replace(string(text), `"a"`, `"b"`, 1)), 0o666); err != nil {
		t.Fatal(err)
	}
	if kind.Recorded(first) || !kind.Recorded(second) {
		t.Error("the earlier ledger still counts")
	}
	if err := os.Remove(ledger); err != nil || kind.Recorded(second) {
		t.Errorf("a removed ledger still counts: %v", err)
	}
}

func BenchmarkCheckOfManyFiles(b *testing.B) {
	dir, kind := b.TempDir(), Kind{Name: "still"}
	paths := make([]string, 10000)
	for i := range paths {
		paths[i] = filepath.Join(dir, strconv.Itoa(i))
		if err := errors.Join(os.WriteFile(paths[i], []byte("text"), 0o666), kind.Adopt(paths[i])); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if err := kind.Check(paths...); err != nil {
			b.Fatal(err)
		}
	}
}
