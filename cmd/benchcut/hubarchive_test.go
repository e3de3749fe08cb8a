package main

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/hubtest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/test/youtubetest"
)

// packedHubFiles is hubFiles after a script has packed its videos and subtitles.
func packedHubFiles(t *testing.T, files map[string]string, script string) map[string]string {
	t.Helper()
	testenv.Tool(t, "zip")
	dir := t.TempDir()
	for name, content := range files {
		testenv.WriteFile(t, filepath.Join(dir, name), content)
	}
	testenv.Run(t, "sh", "-ec", `cd "$1"; `+script+"; rm -r videos subtitle", "sh", dir)
	return hubtest.FilesOf(t, dir)
}

func TestArchivesOnTheHubAreFetchedOnlyAsFarAsNeeded(t *testing.T) {
	t.Parallel()
	plain := hubFiles(t, 3)
	plain["videos/unused.mp4"] = strings.Repeat(plain["videos/v2.mp4"], 30)
	for name, script := range map[string]string{
		"zip":       `zip -q0 "all videos #1.zip" videos/v* videos/unused.mp4; zip -qr subtitle.zip subtitle`,
		"split tar": `tar c videos | split -b 100k - videos.tar.part.; tar cf subtitle.tar subtitle`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, files, out, cache := hubtest.New(t), packedHubFiles(t, plain, script), t.TempDir(), t.TempDir()
			h.Commit(hubID, "main", files)
			run := func(args ...string) (sent int64, stderr string) {
				cmd := command(t, args...)
				cmd.Env = append(append(cmd.Env, h.Env()...), "BENCHCUT_CACHE="+cache)
				stderr = finish(t, 0, cmd).stderr
				for size := range maps.Values(h.Sent()) {
					sent += size
				}
				return sent, stderr
			}
			sent, stderr := run("build", hubAddress, "-o", out, "--limit", "1", "--no-clips")
			testenv.Contains(t, stderr, "Downloading 1 media file, ")
			if most := int64(len(plain["videos/v0.mp4"])) + 100_000; sent > most {
				t.Errorf("the Hub sent %d bytes, want at most %d", sent, most)
			}
			if sent, _ := run("verify", out); sent > 0 { // which finds the source by its location
				t.Errorf("the Hub sent %d bytes again", sent)
			}
			run("build", hubAddress, "-o", out, "--limit", "2")
			wantClip(t, out, "v1", 60, "Words of v1.")

			h, out = hubtest.New(t), t.TempDir()
			run("build", h.Download(t, hubID, h.Commit(hubID, "main", files)), "-o", out, "--offline")
			wantClip(t, out, "v2", 90, "Words of v2.")
		})
	}
}

func TestAnArchiveOnTheHubIsAMediaFolder(t *testing.T) {
	t.Parallel()
	h, plain, dir, out := hubtest.New(t), hubFiles(t, 1), t.TempDir(), t.TempDir()
	h.Commit(hubID, "main", packedHubFiles(t, plain, "tar czf all.tgz videos subtitle"))
	for _, name := range []string{"benchcut-recipe.yaml", "test/rows.jsonl"} {
		testenv.WriteFile(t, filepath.Join(dir, name), plain[name])
	}
	withHub(t, h, 0, "build", dir, "-o", out, "--media", hubAddress+"/all.tgz")
	wantClip(t, out, "v0", 30, "Words of v0.")
}

func TestWhatTheHubDoesNotGiveIsNotTakenFromYouTube(t *testing.T) {
	t.Parallel()
	const id = "upload_0001"
	plain := hubFiles(t, 2)
	plain["benchcut-recipe.yaml"] = strings.Replace(hubRecipe, "clip: {", `clip: {youtube: '"`+id+`"', `, 1)
	plain["test/rows.jsonl"] = `{"video": "v0", "question": "Is it?"}`
	upload := youtubetest.Split(t, testenv.Video{Seconds: 3}.Make(t, filepath.Join(t.TempDir(), "v.mp4")))
	const zips = "zip -qr videos.zip videos; zip -qr subtitle.zip subtitle"
	for name, c := range map[string]struct{ script, refused string }{
		"videos":    {zips, "videos.zip"},
		"subtitles": {zips, "subtitle.zip"},
		"a last piece": {
			"zip -qr - videos | cat >all; split -n 2 -d --additional-suffix .zip all v_; rm all; zip -qr subtitle.zip subtitle", "v_01.zip",
		},
		"a copy":      {zips + "; zip -q0 w.zip videos/v0.mp4 videos/v1.mp4", "w.zip bytes=4096-"}, // past what its index took
		"the listing": {zips, "/tree/"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, youTube := hubtest.New(t), youtubetest.New(t)
			youTube.Add(id, upload)
			files := packedHubFiles(t, plain, c.script)
			if name == "a copy" { // without a download to turn to, it must not be called a different file
				files["benchcut-recipe.yaml"] = hubRecipe
			}
			commit := h.Commit(hubID, "main", files)
			if name == "the listing" { // so that the cache has the annotations
				testenv.OK(t, os.Remove(filepath.Join(h.Download(t, hubID, commit), "videos.zip")))
			}
			h.SetFault(func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
				isRefused := strings.Contains(r.URL.Path+" "+r.Header.Get("Range"), c.refused)
				if isRefused {
					w.WriteHeader(http.StatusConflict) // which is not tried again within a run
				}
				return isRefused
			})
			wantFailureUntilMended(t, h, youTube, hubAddress+"@"+commit, "the Hub answers 409")
		})
	}
}

func TestFramesInAZipOnTheHubComeTogether(t *testing.T) {
	t.Parallel()
	h, dir, out := hubtest.New(t), t.TempDir(), t.TempDir()
	files := hubFiles(t, 3)
	for _, name := range []string{"v0", "v1", "v2"} {
		testenv.Frames(t, filepath.Join(dir, "videos", name, "%d.jpg"), 60)
		delete(files, "videos/"+name+".mp4")
	}
	files["frames.zip"] = zipOf(t, hubtest.FilesOf(t, dir))
	commit := h.Commit(hubID, "main", files)
	withHub(t, h, 0, "build", hubAddress, "-o", out, "--frame-rate", "30", "--limit", "1")
	wantClip(t, out, "v0", 60, "Words of v0.")
	requests := slices.DeleteFunc(h.Requests(), func(request string) bool { return request != "GET /cdn" })
	if sent := h.Sent()["frames.zip"]; len(requests) > 5 || sent > int64(len(files["frames.zip"]))/2 {
		t.Errorf("a third of the frames took %d requests and %d bytes", len(requests), sent)
	}
	withHub(t, h, 0, "build", hubAddress, "-o", out, "--frame-rate", "30")
	wantClip(t, out, "v2", 60, "Words of v2.")
	if testenv.ReadFile(t, h.Cached(hubID, "snapshots", commit, "frames.zip")) != files["frames.zip"] {
		t.Error("the Hub's cache has another zip")
	}

	indexes, _ := filepath.Glob(filepath.Join(h.Home, "benchcut", "archives", "*"))
	if len(indexes) != 1 {
		t.Fatalf("the cache has the indexes %v", indexes)
	}
	size := len(testenv.ReadFile(t, indexes[0]))
	testenv.Contains(t, withHub(t, h, 0, "cache", "--json").stdout, fmt.Sprintf("\"archives\": {\n    \"bytes\": %d\n", size))
	testenv.Contains(t, withHub(t, h, 0, "cache", "clear").stdout, "kB of archives' indexes")
	testenv.Contains(t, withHub(t, h, 0, "cache").stdout, "\n0 B of archives' indexes")
}
