package annotate_test

import (
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/benchcut/benchcut/internal/author/annotate"
	"github.com/benchcut/benchcut/internal/author/label"
	"github.com/benchcut/benchcut/internal/author/rating"
	"github.com/benchcut/benchcut/internal/manifest"
)

func init() { sessionTests["a full disk"] = testFullDisk }

// fillDisk lets this process write a few more bytes to the file at path, as a disk that is nearly
// full would, until the function that it gives is called.
func fillDisk(t *testing.T, path string) (free func()) {
	var usual syscall.Rlimit
	info, err := os.Stat(path)
	if err == nil {
		err = syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual)
	}
	if err == nil {
		err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(info.Size()) + 20, Max: usual.Max})
	}
	if err != nil {
		t.Fatal(err)
	}
	return func() {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
			t.Fatal(err)
		}
	}
}

func testFullDisk(t *testing.T, build *manifest.Build) {
	ana := person(t, build, "ana")
	page, _ := rate(t, ana, annotate.RateOptions{})
	// The limit holds for each file of the process, so this one must be larger than the log that go test keeps.
	page.Save("second", label.Sheet{label.WholeClip: {Rejected: true, Reason: strings.Repeat("long ", 200_000)}})
	page.Save("first", label.Sheet{"person/a": {Name: "chef"}})

	save := annotate.Save{Clip: "first", Basis: page.View("first").Basis, Answers: map[label.Key]*label.Answer{"person/b": {Name: "boy"}}}
	free := fillDisk(t, ana.Out)
	first, why := page.Do(page.Request("api/save", save))
	second, _ := page.Do(page.Request("api/save", save))
	free()
	if first != http.StatusInternalServerError || second != first || !strings.Contains(why, ana.Out) {
		t.Errorf("on a full disk, saving gives %d and %d: %s", first, second, why)
	}
	if answers := page.View("first").Answers; len(answers) != 1 {
		t.Errorf("the page is told that %v is saved", answers)
	}

	page.Save("first", label.Sheet{"person/b": {Name: "boy"}})
	if file, err := rating.Read(ana.Out); err != nil || len(file.Clips["first"].Answers) != 2 {
		t.Errorf("once there is room, the file has %+v: %v", file, err)
	}
}
