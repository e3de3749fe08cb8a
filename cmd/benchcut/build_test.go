package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// A workload is a clip list and the upload that its clips come from.
type workload struct{ dir, list, media string }

func newWorkload(t *testing.T, clips int) workload {
	dir := t.TempDir()
	w := workload{dir: dir, media: filepath.Dir(testenv.Video{Seconds: 8}.Make(t, filepath.Join(dir, "media", "-upload_001.mp4")))}
	testenv.WriteFile(t, filepath.Join(w.media, "-upload_001.en.vtt"), "WEBVTT\n\n00:02.000 --> 00:03.000\nhello\n")
	rows := "video_id,youtube_id,start_sec,end_sec\n"
	for n := range clips {
		rows += fmt.Sprintf("-clip%d,-upload_001,%.1f,%.1f\n", n, 0.7*float64(n), 0.7*float64(n)+3)
	}
	w.list = testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), rows)
	return w
}

func (w workload) args(out string, flags ...string) []string {
	return append([]string{"build", w.list, "-o", out, "--media", w.media, "--offline"}, flags...)
}

// finalFiles gives the content of a build's files, by name, leaving out its working state.
func finalFiles(t *testing.T, out string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(out), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".benchcut" {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			files[name] = testenv.ReadFile(t, filepath.Join(out, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestBuildRefusesBadCalls(t *testing.T) {
	dir := t.TempDir()
	list := testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), "video_id,youtube_id,start_sec,end_sec\na,-upload_001,0,1\n")
	out := filepath.Join(dir, "out")
	for _, c := range []struct {
		code  int
		words string
		args  []string
	}{
		{exitFailed, "release", []string{t.TempDir()}},
		{exitFailed, "nothing.csv", []string{filepath.Join(dir, "nothing.csv")}},
		{exitFailed, "not a benchcut.lock", []string{list, "--match", list}},
		{exitUsage, "I from 0 to N-1", []string{list, "--shard", "4/4"}},
		{exitUsage, "ID=SECONDS", []string{list, "--offset", "59.98"}},
		{exitUsage, "two different offsets", []string{list, "--offset", "-upload_001=1", "--offset", "-upload_001=-1"}},
		{exitUsage, "not a clip or YouTube id", []string{list, "--offset", "b=1"}},
		{exitUsage, "from 0 to 10000", []string{list, "--frames", "10001"}},
		{exitUsage, "it takes a folder", []string{list, "--media", filepath.Join(dir, "nothing")}},
	} {
		testenv.Contains(t, runBenchcut(t, c.code, append([]string{"build", "-o", out}, c.args...)...).stderr, c.words)
	}
	bare := command(t, "build", list, "-o", out)
	bare.Env = append(bare.Env, "PATH="+t.TempDir())
	testenv.Contains(t, finish(t, exitUsage, bare).stderr, "ffmpeg", "install")
	testenv.Contains(t, runBenchcut(t, exitFailed, "status", dir).stderr, "holds no build")
	if _, err := os.Stat(out); err == nil {
		t.Error("a refused build made its folder")
	}

	authors := testenv.WriteFile(t, filepath.Join(out, manifest.LockName), `{"format":1,"benchmark":"cliplist"}`)
	testenv.Contains(t, runBenchcut(t, exitUsage, "build", list, "-o", out, "--match", authors).stderr, "copy it")
}

func TestBuildGoesOnPastABrokenLine(t *testing.T) {
	w, out := newWorkload(t, 1), t.TempDir()
	testenv.WriteFile(t, w.list, testenv.ReadFile(t, w.list)+"late,-upload_001,7,9\nbroken,-upload_001,soon,9\n")
	result := runBenchcut(t, exitFailed, w.args(out, "--offset", "-upload_001=0.5")...)
	testenv.Contains(t, result.stderr, "clips.csv:4", "-clip0: ok in ")
	testenv.Contains(t, result.stdout, "short: late\n  why:  the span is 7.500 to 9.500 s", "1 ok (1 built now), 1 short")
	if first := testenv.ClipNumbers(t, filepath.Join(out, "videos", "-clip0.mp4"))[0]; first != 15 {
		t.Errorf("the good clip starts at frame %d, want 15", first)
	}

	var status build.Summary
	if err := json.Unmarshal([]byte(runBenchcut(t, 0, "status", out, "--json").stdout), &status); err != nil {
		t.Fatal(err)
	}
	if status.Statuses[manifest.OK] != 1 || status.Misses[len(status.Misses)-1].IDs[0] != "late" {
		t.Errorf("the status is %+v", status)
	}
}

// testdata/build-format-1 was written by the first release. Never make it again: it stands for the
// builds that users have.
func TestStoredBuildStillOpens(t *testing.T) {
	const stored = "testdata/build-format-1"
	for _, withState := range []bool{true, false} {
		out := filepath.Join(t.TempDir(), "out")
		err := os.CopyFS(out, os.DirFS(stored))
		if err == nil && !withState {
			err = os.RemoveAll(filepath.Join(out, ".benchcut"))
		}
		if err != nil {
			t.Fatal(err)
		}
		runBenchcut(t, 0, "validate", filepath.Join(out, manifest.LockName), "--schema", "../../schemas/lock.schema.json")
		testenv.Contains(t, runBenchcut(t, 0, "status", out).stdout, "2 clips: 1 ok, 1 withheld")
		testenv.Contains(t, runBenchcut(t, 0, "verify", out, "--against", filepath.Join(stored, manifest.LockName)).stdout, "1 identical")
		rerun := runBenchcut(t, 0, "build", filepath.Join(out, manifest.ReleaseDir), "-o", out, "--offline", "--frames", "2")
		if !strings.HasSuffix(rerun.stdout, "2 clips: 1 ok, 1 withheld\n") {
			t.Errorf("a rerun did not take the build as finished:\n%s", rerun.stdout)
		}
		wantSameFiles(t, finalFiles(t, out), finalFiles(t, stored))
	}
}

func wantSameFiles(t *testing.T, got, want map[string]string) {
	t.Helper()
	wantOnlyWholeFiles(t, got, want)
	if len(got) != len(want) {
		t.Errorf("the build has %d files, want %d", len(got), len(want))
	}
}

func wantOnlyWholeFiles(t *testing.T, got, want map[string]string) {
	t.Helper()
	for name, content := range got {
		if whole, known := want[name]; !known || content != whole {
			t.Errorf("%s has %d bytes that are not the finished build's %d", name, len(content), len(whole))
		}
	}
}

// testdata/build-with-digests was written by the first release too, and is never made again. Its
// records have every kind of digest: of a plain clip, of a matched one, and of a failure that lasts.
func TestStoredBuildIsResumedWithoutWork(t *testing.T) {
	const stored = "testdata/build-with-digests"
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(stored)); err != nil {
		t.Fatal(err)
	}
	sources, _ := filepath.Glob(filepath.Join(dir, "media", "*"))
	for _, path := range sources { // the records know them by their times
		if err := os.Chtimes(path, time.Time{}, time.Unix(1700000000, 0)); err != nil {
			t.Fatal(err)
		}
	}
	rerun := command(t, "build", "out/release", "-o", "out", "--media", "media", "--offline", "--frames", "1",
		"--match", "authors.lock")
	rerun.Dir = dir
	said := finish(t, exitFailed, rerun)
	if said.stderr != "" || !strings.HasSuffix(said.stdout, "3 clips: 2 ok, 1 short\n") {
		t.Errorf("the rerun found work to do:\n%s%s", said.stderr, said.stdout)
	}
	wantSameFiles(t, finalFiles(t, filepath.Join(dir, "out")), finalFiles(t, filepath.Join(stored, "out")))
}

// A lock names options without their flags, and the first releases' locks with them.
func TestAdviceInALockIsShownWithFlags(t *testing.T) {
	dir := t.TempDir()
	list := testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), "video_id,youtube_id,start_sec,end_sec\na,-upload_001,0,1\n")
	out := filepath.Join(dir, "out")
	said := runBenchcut(t, exitFailed, "build", list, "-o", out, "--offline").stdout
	testenv.Contains(t, said, "run without --offline, or give --media")
	if lock := testenv.ReadFile(t, filepath.Join(out, manifest.LockName)); strings.Contains(lock, "--") {
		t.Errorf("the lock spells a flag: %s", lock)
	}
	testenv.Contains(t, runBenchcut(t, 0, "status", out, "--list", "missing").stdout, "and --offline keeps")
	testenv.Contains(t, runBenchcut(t, 0, "verify", out, "--json").stdout, "and --offline keeps")
	testenv.Contains(t, runBenchcut(t, 0, "status", "testdata/build-format-1").stdout, "put it in a --media folder")
}
