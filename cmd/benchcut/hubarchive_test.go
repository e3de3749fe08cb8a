package main

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/hubtest"
	"github.com/benchcut/benchcut/internal/test/testenv"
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
