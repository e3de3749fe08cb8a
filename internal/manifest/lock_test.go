package manifest

import (
	"errors"
	"io/fs"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

const (
	headerLine = `{"format":1,"benchmark":"clips"}` + "\n"
	goneLine   = `{"id":"a","status":"gone","reason":"removed <b>","start_sec":0,"end_sec":30}` + "\n"
	okLine     = `{"id":"b","status":"ok","start_sec":59.98,"end_sec":89.98,"assets":[{"path":"assets/b/1.jpg","size":3,"sha256":"00"}]}` + "\n"
	clean      = headerLine + goneLine + okLine
)

func readText(t *testing.T, text string) (*Lock, error) {
	t.Helper()
	return ReadLock(testenv.WriteFile(t, filepath.Join(t.TempDir(), LockName), text))
}

func TestWriteGivesBackWhatWasRead(t *testing.T) {
	l, err := readText(t, clean)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), LockName)
	if err := l.Write(path); err != nil {
		t.Fatal(err)
	}
	if got := testenv.ReadFile(t, path); got != clean {
		t.Errorf("got\n%swant\n%s", got, clean)
	}
	if l.Clip("b").Status != OK || l.Clip("c") != nil {
		t.Error("Clip finds the wrong entry")
	}
}

func TestPublishedLockReadsHoweverItWasSaved(t *testing.T) {
	want, _ := readText(t, clean)
	for name, text := range map[string]string{
		"BOM":              "\ufeff" + clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines":      "\n" + strings.ReplaceAll(clean, "\n", "\n \n"),
		"no final newline": strings.TrimSpace(clean),
		"another order":    headerLine + okLine + goneLine,
		"later keys":       strings.ReplaceAll(clean, "}\n", `,"later":[1]}`+"\n"),
	} {
		if got, err := readText(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestBadLockIsRefusedWithLineAndCause(t *testing.T) {
	withPath := func(path string) string { return strings.Replace(clean, "assets/b/1.jpg", path, 1) }
	for _, c := range []struct{ text, want string }{
		{"\n", "is empty"},
		{"<!DOCTYPE html>\n", ":1: this is not a benchcut.lock"},
		{goneLine, ":1: this is not a benchcut.lock"},
		{`{"format":2,"benchmark":{}}`, "format 2, which is newer"},
		{clean[:len(clean)-20], ":3:"},
		{clean + goneLine, `:4: clip "a" is on line 2 already`},
		{clean + headerLine, ":4: the clip has no id"},
		{strings.Replace(clean, "gone", "fine", 1), `:2: the status is "fine"`},
		{withPath("../x"), "leads out of the build"},
		{withPath("/x"), "leads out of the build"},
		{withPath(`..\\x`), "leads out of the build"},
		{withPath(""), "leads out of the build"},
		{headerLine + strings.Repeat("x", 17<<20), "longer than the limit"},
	} {
		if _, err := readText(t, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80q: got %v, want %q", c.text, err, c.want)
		}
	}
	if _, err := ReadLock(filepath.Join(t.TempDir(), LockName)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("no lock: %v", err)
	}
}

func TestAFileIsNotABuild(t *testing.T) {
	_, err := Open(testenv.WriteFile(t, filepath.Join(t.TempDir(), "qa.csv"), "question\n"))
	if err == nil || errors.Is(err, ErrNoBuild) { // a study would take that for a folder yet to be built
		t.Fatalf("got the error %v", err)
	}
	testenv.Contains(t, err.Error(), "qa.csv is a file, not a build; run `benchcut build`")
}
