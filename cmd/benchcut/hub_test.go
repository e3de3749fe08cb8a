package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/test/hubtest"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

const (
	hubID      = "lab/bench"
	hubAddress = "hf://datasets/" + hubID
	hubRecipe  = `name: bench
format: 2
licence: CC0
files: {main: {path: "test/*.jsonl"}}
clip: {id: .video, file: '"videos/" + .video', subtitles: '"subtitle/\(.video).srt"'}
item: {id: .video, question: .question, options: '["yes", "no"]', answer: "0"}
`
	hubAbout = `{name: Bench, version: 1.0.0, date: 2027-01-31, url: "https://example.org/bench", license: CC0-1.0,
creators: [{name: A lab}], description: Counting., sources: [Generated], method: A script., synthetic_data: true,
use_cases: Tests., limitations: Small., biases: None known., personal_information: None., social_impact: None.}`
)

// hubFiles is a dataset whose video vN lasts N+1 seconds.
func hubFiles(t *testing.T, videos int) map[string]string {
	t.Helper()
	files := map[string]string{"benchcut-recipe.yaml": hubRecipe, "LICENSE": "Free to use.\n", "train/all.jsonl": "{}"}
	for i := range videos {
		name := fmt.Sprint("v", i)
		video := testenv.Video{Seconds: float64(i + 1)}.Make(t, filepath.Join(t.TempDir(), "v.mp4"))
		files["videos/"+name+".mp4"] = testenv.ReadFile(t, video)
		files["subtitle/"+name+".srt"] = "1\n00:00:00,000 --> 00:00:01,000\nWords of " + name + ".\n"
		files["test/rows.jsonl"] += fmt.Sprintf(`{"video": %q, "question": "Is it %s?"}`+"\n", name, name)
	}
	return files
}

// withHub runs the program against a stand-in, with a token. It fails the test if a secret is printed.
func withHub(t *testing.T, h *hubtest.Hub, code int, args ...string) printout {
	t.Helper()
	cmd := command(t, args...)
	cmd.Env = slices.Concat(cmd.Env, h.Env(), []string{"HF_TOKEN=" + hubtest.Token})
	printed := finish(t, code, cmd)
	wantNoSecret(t, "the output", printed.stdout+printed.stderr)
	return printed
}

func wantNoSecret(t *testing.T, where, text string) {
	t.Helper()
	if strings.Contains(text, hubtest.Token) || strings.Contains(text, hubtest.Signature) {
		t.Errorf("%s has a secret", where)
	}
}

func wantNoSecretIn(t *testing.T, dirs ...string) {
	t.Helper()
	for _, dir := range dirs {
		testenv.OK(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				wantNoSecret(t, path, testenv.ReadFile(t, path))
			}
			return err
		}))
	}
}

// wantSent checks that these files were downloaded, each once, and no others.
func wantSent(t *testing.T, h *hubtest.Hub, files map[string]string, names ...string) {
	t.Helper()
	want := map[string]int64{}
	for _, name := range names {
		want[name] = int64(len(files[name]))
	}
	if got := h.Sent(); !maps.Equal(got, want) {
		t.Errorf("the Hub sent %v, want %v", got, want)
	}
}

func wantClip(t *testing.T, out, id string, frames int, words string) {
	t.Helper()
	if got := testenv.ClipNumbers(t, filepath.Join(out, "videos", id+".mp4")); !slices.Equal(got, testenv.Sequence(0, frames-1)) {
		t.Errorf("%s has the frames %v, want %d", id, got, frames)
	}
	testenv.Contains(t, testenv.ReadFile(t, filepath.Join(out, "transcripts", id+".txt")), words)
}

func wantPins(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	lock, err := manifest.ReadLock(filepath.Join(dir, manifest.LockName))
	testenv.OK(t, err)
	if !maps.Equal(lock.Revisions, want) {
		t.Errorf("the lock pins %v, want %v", lock.Revisions, want)
	}
}

func TestASnapshotInTheHubsCacheIsARelease(t *testing.T) {
	t.Parallel()
	h, files, out := hubtest.New(t), hubFiles(t, 2), t.TempDir()
	snapshot := h.Download(t, hubID, h.Commit(hubID, "main", files))
	runBenchcut(t, 0, "validate", snapshot)
	runBenchcut(t, 0, "build", snapshot, "-o", out, "--offline")
	wantClip(t, out, "v1", 60, "Words of v1.")

	files["videos/v0.mp4"] = files["videos/v1.mp4"]
	snapshot = h.Download(t, hubID, h.Commit(hubID, "main", files))
	runBenchcut(t, 0, "build", snapshot, "-o", out, "--offline")
	wantClip(t, out, "v0", 60, "Words of v0.")

	link := filepath.Join(snapshot, "videos", "v1.mp4")
	theirs := h.Download(t, "lab/other", h.Commit("lab/other", "main", files))
	blob, err := filepath.EvalSymlinks(filepath.Join(theirs, "videos", "v1.mp4"))
	testenv.OK(t, err)
	testenv.OK(t, os.Remove(link))
	testenv.OK(t, os.Symlink(blob, link))
	testenv.Contains(t, runBenchcut(t, 1, "build", snapshot, "-o", t.TempDir(), "--offline").stdout, "leads out of the folder")
}

func TestABuildFromTheHubFetchesWhatItNeedsAndKeepsItsCommit(t *testing.T) {
	t.Parallel()
	h, files, out := hubtest.New(t), hubFiles(t, 3), t.TempDir()
	first := h.Commit(hubID, "main", files)
	h.Restrict(hubID, hubtest.Gated)
	size := cache.FormatSize(int64(len(files["videos/v0.mp4"] + files["subtitle/v0.srt"])))
	testenv.Contains(t, withHub(t, h, 0, "build", hubAddress, "-o", out, "--limit", "1").stderr,
		"Downloading 1 annotation file", "Downloading 2 media files, "+size, "Downloaded "+size)
	wantSent(t, h, files, "benchcut-recipe.yaml", "test/rows.jsonl", "videos/v0.mp4", "subtitle/v0.srt")
	wantClip(t, out, "v0", 30, "Words of v0.")
	wantPins(t, out, map[string]string{hubAddress: first})

	moved := maps.Clone(files)
	moved["videos/v1.mp4"] = testenv.ReadFile(t, testenv.Video{Seconds: 4}.Make(t, filepath.Join(t.TempDir(), "v.mp4")))
	moved["subtitle/v1.srt"] = strings.Replace(files["subtitle/v1.srt"], "Words", "News", 1)
	second := h.Commit(hubID, "main", moved)
	testenv.OK(t, os.RemoveAll(filepath.Join(out, manifest.StateDir))) // the lock alone has the commit
	testenv.Contains(t, withHub(t, h, 0, "build", hubAddress, "-o", out, "--limit", "2").stderr,
		"keeps its pinned commit, "+first, "name "+hubAddress+"@"+second)
	wantSent(t, h, files, "videos/v1.mp4", "subtitle/v1.srt")
	wantClip(t, out, "v1", 60, "Words of v1.")

	h.Requests()
	testenv.Contains(t, withHub(t, h, 1, "build", hubAddress, "-o", out, "--offline").stdout, "--offline keeps the network off")
	if requests := h.Requests(); requests != nil {
		t.Errorf("offline, the Hub got %v", requests)
	}

	printed := withHub(t, h, 0, "build", hubAddress+"@"+second, "-o", out).stderr
	wantSent(t, h, moved, "videos/v1.mp4", "subtitle/v1.srt", "videos/v2.mp4", "subtitle/v2.srt")
	wantClip(t, out, "v1", 120, "News of v1.")
	wantPins(t, out, map[string]string{hubAddress + "@" + second: second})
	if strings.Contains(printed, "v0: ok") {
		t.Errorf("a clip whose files are the same was built again:\n%s", printed)
	}

	published := filepath.Join(t.TempDir(), "published")
	publish := []string{"publish", hubAddress + "@" + second, "--build", out, "-o", published}
	testenv.Contains(t, withHub(t, h, 2, publish...).stderr, "none is written into Hugging Face's cache")
	withHub(t, h, 0, append(publish, "--about", testenv.WriteFile(t, filepath.Join(t.TempDir(), "about.yaml"), hubAbout))...)
	wantPins(t, published, map[string]string{hubAddress + "@" + second: second})
	testenv.Contains(t, testenv.ReadFile(t, filepath.Join(published, "LICENSE")), "Free to use.")
	runBenchcut(t, 0, "validate", "--schema", "../../schemas/lock.schema.json",
		testenv.WriteFile(t, filepath.Join(t.TempDir(), "lock.jsonl"), testenv.ReadFile(t, filepath.Join(out, manifest.LockName))))
	wantNoSecretIn(t, out, published, h.Home)
}

func TestShardsGoOnWithADownloadThatWasKilled(t *testing.T) {
	t.Parallel()
	h, files, out := hubtest.New(t), hubFiles(t, 2), t.TempDir()
	first := h.Commit(hubID, "main", files)
	const video, part = "videos/v0.mp4", 10_000
	h.SetFault(func(w http.ResponseWriter, r *http.Request, proper http.Handler) bool {
		if hubtest.IsForFileServer(r) && !strings.HasPrefix(r.Header.Get("Range"), "bytes=0-") {
			<-r.Context().Done()
			return true
		}
		return hubtest.CutAfter(part)(w, r, proper)
	})
	start := func(flags ...string) *exec.Cmd {
		cmd := command(t, append([]string{"build", hubAddress, "-o", out}, flags...)...)
		cmd.Env = append(cmd.Env, h.Env()...)
		testenv.OK(t, cmd.Start())
		return cmd
	}
	killed := start("--limit", "1")
	testenv.Await(t, time.Minute, 20*time.Millisecond, func() error {
		info, err := os.Stat(h.Cached(hubID, "blobs", hubtest.BlobID(video, files[video])+".incomplete"))
		if err == nil && info.Size() < part {
			err = errors.New("what has come is not on the disk")
		}
		return err
	})
	testenv.OK(t, killed.Process.Kill())
	_ = killed.Wait() // it was killed

	h.SetFault(nil)
	h.Commit(hubID, "main", map[string]string{"README.md": "moved"})
	for _, shard := range []*exec.Cmd{start("--shard", "0/2"), start("--shard", "1/2")} {
		testenv.OK(t, shard.Wait())
	}
	withHub(t, h, 0, "build", hubAddress, "-o", out, "--merge")
	wantSent(t, h, files, "benchcut-recipe.yaml", "test/rows.jsonl", video, "videos/v1.mp4", "subtitle/v0.srt", "subtitle/v1.srt")
	wantClip(t, out, "v0", 30, "Words of v0.")
	wantPins(t, out, map[string]string{hubAddress: first})
}

func TestAMediaFolderOnTheHubIsPinnedAndItsSubtitlesAreTriedAgain(t *testing.T) {
	t.Parallel()
	h, files, out := hubtest.New(t), hubFiles(t, 1), t.TempDir()
	commit := h.Commit(hubID, "v1.0", map[string]string{"all/v0.mp4": files["videos/v0.mp4"], "all/v0.en.srt": files["subtitle/v0.srt"]})
	list := testenv.WriteFile(t, filepath.Join(t.TempDir(), "clips.csv"), "video_id,youtube_id,start_sec,end_sec\nv0,,0,1\n")
	args := []string{"build", list, "-o", out, "--media", hubAddress + "@v1.0/all"}
	h.SetFault(func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		if strings.HasSuffix(r.URL.Path, ".srt") {
			w.WriteHeader(http.StatusBadRequest)
		}
		return strings.HasSuffix(r.URL.Path, ".srt")
	})
	testenv.Contains(t, withHub(t, h, 1, args...).stdout, "the Hub answers 400")
	h.SetFault(nil)
	h.Commit(hubID, "v1.0", map[string]string{"README.md": "gone"})
	withHub(t, h, 0, args...)
	wantClip(t, out, "v0", 30, "Words of v0.")
	withHub(t, h, 0, args[:4]...)
	wantPins(t, out, map[string]string{hubAddress + "@v1.0": commit})

	testenv.Contains(t, withHub(t, h, 2, "build", list, "-o", out, "--media", hubAddress+"@v1.0/none").stderr, "does not exist")
}

func TestAStudyFromTheHub(t *testing.T) {
	t.Parallel()
	h, files, dir := hubtest.New(t), hubFiles(t, 3), t.TempDir()
	h.Commit(hubID, "main", files)
	model := modeltest.Answering(t, func(standin.Message) string { return "A" })
	study := filepath.Join(dir, "study.yaml")
	write := func(frames int) {
		testenv.WriteFile(t, study, fmt.Sprintf("release: %s\nout: out\nbuild: {limit: 2}\nmodels: [{model: m, base-url: %q}]\n"+
			"runs: [{frames: %d}]\n", hubAddress, model.URL, frames))
	}
	write(1)
	testenv.Contains(t, withHub(t, h, 0, "run", study, "--dry-run").stdout, "The build would download 4 media files, ")
	wantSent(t, h, files, "benchcut-recipe.yaml", "test/rows.jsonl")

	testenv.Contains(t, withHub(t, h, 0, "run", study).stdout, "100.0")
	wantSent(t, h, files, "videos/v0.mp4", "subtitle/v0.srt", "videos/v1.mp4", "subtitle/v1.srt")
	wantFrames(t, model.Calls(), map[string][]int{"v0": {15}, "v1": {30}})
	if printed := withHub(t, h, 0, "run", study, "--dry-run").stdout; strings.Contains(printed, "would download") {
		t.Errorf("a finished study has downloads:\n%s", printed)
	}

	replies := testenv.WriteFile(t, filepath.Join(dir, "replies.jsonl"), `{"item_id": "v0", "reply": "A"}`)
	imported := filepath.Join(dir, "imported.jsonl")
	withHub(t, h, 0, "import", replies, "--release", hubAddress, "--model", "other", "-o", imported)
	withHub(t, h, 0, "score", imported, "--release", hubAddress)
	withHub(t, h, 0, "stats", hubAddress+"/")
	if printed := withHub(t, h, 0, "score", imported).stderr; strings.Contains(printed, "out of date") {
		t.Errorf("the release that it was imported for is not found:\n%s", printed)
	}

	h.Requests()
	withHub(t, h, 0, "run", study, "--offline")
	if requests := h.Requests(); requests != nil {
		t.Errorf("offline, the Hub got %v", requests)
	}
	h.Close()
	write(3)
	withHub(t, h, 0, "run", study)
	wantFrames(t, model.Calls()[2:], map[string][]int{"v0": {7, 15, 22}, "v1": {15, 30, 45}})
	testenv.Contains(t, withHub(t, h, 0, "validate", hubAddress).stderr, "cannot be reached, so the cached commit")
	wantNoSecretIn(t, dir, h.Home)
}

// wantFrames checks the frames of each request, by the name in its question.
func wantFrames(t *testing.T, calls []modeltest.Call, want map[string][]int) {
	t.Helper()
	got := map[string][]int{}
	for _, call := range calls {
		_, name, _ := strings.Cut(call.Text, "Is it ")
		name, _, _ = strings.Cut(name, "?")
		got[name] = call.Frames
	}
	if len(calls) != len(want) || !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("%d requests showed the frames %v, want %v", len(calls), got, want)
	}
}
