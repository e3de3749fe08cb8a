package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/store/storetest"
	"github.com/benchcut/benchcut/internal/test/hubtest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestHub(t *testing.T) {
	h := hubtest.New(t).Use(t)
	storetest.Run(t, func(_ *testing.T, _ string, files map[string]string) string {
		below := map[string]string{"outside.txt": "not the store's"}
		for name, content := range files {
			below["data/"+name] = content
		}
		h.Commit("lab/set", "main", below)
		return "hf://datasets/lab/set/data"
	})
}

func stampOf(t *testing.T, s store.Store, name string) string {
	t.Helper()
	info, err := s.Stat(name)
	testenv.OK(t, err)
	return info.Stamp
}

func TestAFileOnTheHubIsFoundAgainWithoutARequest(t *testing.T) {
	const name = "a b/c@d#1%20?.bin"
	h := hubtest.New(t).Use(t)
	commit := h.Commit("lab/set", "main", map[string]string{"data/" + name: "first"})
	s, err := store.Open(t.Context(), "hf://datasets/lab/set/data")
	testenv.OK(t, err)
	_, err = s.Open(t.Context(), name)
	testenv.OK(t, err)
	testenv.Contains(t, s.Location(name), "@"+commit+"/")

	h.Commit("lab/set", "main", map[string]string{"data/" + name: "first", "README.md": "new"})
	later, err := store.Open(t.Context(), "hf://datasets/lab/set/data")
	testenv.OK(t, err)
	if stampOf(t, later, name) != stampOf(t, s, name) || later.(store.Announcer).DownloadSize(name) != 0 {
		t.Error("a commit that leaves the file alone changes its stamp, or has it downloaded again")
	}

	h.Close()
	t.Setenv("HF_ENDPOINT", h.URL+"/elsewhere") // so that nothing of this process's memory is used
	found, foundName, err := store.Find(t.Context(), s.Location(name))
	testenv.OK(t, err)
	file, err := found.Open(t.Context(), foundName)
	testenv.OK(t, err)
	if testenv.ReadFile(t, file.Path) != "first" || stampOf(t, found, foundName) != stampOf(t, s, name) {
		t.Error("Find gives another file")
	}
}

func TestTheStampOfASnapshotsFileChangesWithItsBlob(t *testing.T) {
	h := hubtest.New(t)
	stamps := map[string]bool{}
	for _, content := range []string{"one", "two", "one"} {
		dir := h.Download(t, "lab/set", h.Commit("lab/set", "main", map[string]string{"a.bin": content}))
		testenv.OK(t, os.Chtimes(filepath.Join(dir, "a.bin"), time.Unix(1, 0), time.Unix(1, 0))) // as in a container's image
		stamps[stampOf(t, store.Folder{Dir: dir, Confined: true}, "a.bin")] = true
	}
	if len(stamps) != 2 {
		t.Errorf("two blobs have the stamps %v", stamps)
	}
}

func TestOnlyAFileOfItsOwnHasALocalPath(t *testing.T) {
	h, dir := hubtest.New(t).Use(t), t.TempDir()
	commit := h.Commit("lab/set", "main", map[string]string{"a.mp4": "video", "v.zip": "packed"})
	snapshot, address := h.Download(t, "lab/set", commit), "hf://datasets/lab/set@"+commit
	unpacked := testenv.WriteFile(t, filepath.Join(dir, "v.zip", "a.mp4"), "video")
	for location, want := range map[string]string{
		address + "/a.mp4": filepath.Join(snapshot, "a.mp4"), address + "/v.zip/a.mp4": "",
		filepath.Join(snapshot, "v.zip", "a.mp4"): "", dir + "#fps=3": "", "": "",
		unpacked: unpacked, filepath.Join(dir, "moved.mp4"): filepath.Join(dir, "moved.mp4"),
	} {
		if got := store.LocalPath(location); got != want {
			t.Errorf("%s lies at %q, want %q", location, got, want)
		}
	}
}

func TestAnIndexFromWrongRangesDoesNotOutlastTheWholeDownload(t *testing.T) {
	h, dir := hubtest.New(t).Use(t), t.TempDir()
	pack := func(first string) string {
		testenv.WriteFile(t, filepath.Join(dir, "a"), first)
		testenv.WriteFile(t, filepath.Join(dir, "b"), "second")
		return string(testenv.Run(t, "tar", "cf", "-", "-C", dir, "a", "b"))
	}
	h.Commit("lab/set", "main", map[string]string{"v.tar": pack("the right one")})
	h.SetFault(h.Alter("v.tar", pack("stale")))
	s, err := store.Open(t.Context(), "hf://datasets/lab/set/v.tar")
	testenv.OK(t, err)
	h.SetFault(nil)
	if err := s.(*store.Archive).Download(t.Context()); !errors.Is(err, store.ErrWrongBytes) {
		t.Fatalf("the download gives %v", err)
	}
	s, err = store.Open(t.Context(), "hf://datasets/lab/set/v.tar")
	testenv.OK(t, err)
	file, err := s.Open(t.Context(), "a")
	testenv.OK(t, err)
	defer file.Release()
	testenv.Contains(t, testenv.ReadFile(t, file.Path), "the right one")
}
