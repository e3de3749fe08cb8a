package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/store/storetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestFolder(t *testing.T) {
	storetest.Run(t, func(t *testing.T, dir string, files map[string]string) string {
		dir = filepath.Join(dir, "media")
		for name, content := range files {
			testenv.WriteFile(t, filepath.Join(dir, name), content)
		}
		return dir
	})
}

func TestOnlyAConfinedFolderRefusesLinksThatLeadOut(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "elsewhere", "a.mp4"), "outside")
	testenv.WriteFile(t, filepath.Join(dir, "media", "own.mp4"), "inside")
	for link, target := range map[string]string{
		"broken.mp4": "absent", "dir": "../elsewhere", "in.mp4": "own.mp4", "out.mp4": "../elsewhere/a.mp4",
	} {
		if err := os.Symlink(target, filepath.Join(dir, "media", link)); err != nil {
			t.Fatal(err)
		}
	}
	want := []store.Entry{
		{Name: "broken.mp4"}, {Name: "dir", IsDir: true}, {Name: "in.mp4"}, {Name: "out.mp4"}, {Name: "own.mp4"},
	}
	for _, confined := range []bool{false, true} {
		folder := store.Folder{Dir: filepath.Join(dir, "media"), Confined: confined}
		if got, err := folder.List("."); err != nil || !slices.Equal(got, want) {
			t.Errorf("%+v lists %v (%v), want %v", folder, got, err, want)
		}
		if _, err := folder.Stat("broken.mp4"); !errors.Is(err, store.ErrBrokenLink) {
			t.Errorf("%+v says of a broken link: %v", folder, err)
		}
		for name, content := range map[string]string{"in.mp4": "inside", "out.mp4": "outside", "dir/a.mp4": "outside"} {
			file, err := folder.Open(t.Context(), name)
			refused := confined && content == "outside"
			if (err != nil) != refused || (folder.Check(name) != nil) != refused {
				t.Errorf("%+v, %s: got %v, want it refused: %v", folder, name, err, refused)
			} else if !refused && testenv.ReadFile(t, file.Path) != content {
				t.Errorf("%+v gives another file for %s", folder, name)
			}
		}
	}
}

// Builds have recorded stamps in this form, and would redo their clips if it changed.
func TestFolderStampIsNameSizeAndTime(t *testing.T) {
	dir := t.TempDir()
	path := testenv.WriteFile(t, filepath.Join(dir, "below", "a.mp4"), "four")
	if err := os.Chtimes(path, time.Time{}, time.Unix(1700000000, 0)); err != nil {
		t.Fatal(err)
	}
	if info, err := (store.Folder{Dir: dir}).Stat("below/a.mp4"); info.Stamp != "a.mp4/4/1700000000000000000/" {
		t.Errorf("the stamp is %q (%v)", info.Stamp, err)
	}
}
