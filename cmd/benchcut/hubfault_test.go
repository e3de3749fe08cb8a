package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/hubtest"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/test/youtubetest"
)

// wantFailureUntilMended builds from a Hub that has a fault, and again without it. YouTube must not stand in.
func wantFailureUntilMended(t *testing.T, h *hubtest.Hub, youTube *youtubetest.Server, address, cause string) {
	t.Helper()
	out := t.TempDir()
	build := func(code int) {
		cmd := throughStandIn(t, youTube, "build", address, "-o", out)
		cmd.Env = append(cmd.Env, h.Env()...)
		finish(t, code, cmd)
	}
	build(1)
	testenv.Contains(t, testenv.ReadFile(t, filepath.Join(out, manifest.LockName)), `"failed"`, cause)
	h.SetFault(nil)
	build(0)
	wantClip(t, out, "v0", 30, "Words of v0.")
	if asked := youTube.Requests(youtubetest.ForPlayer); len(asked) > 0 {
		t.Errorf("YouTube was asked %d times", len(asked))
	}
}

func TestBytesThatCameDamagedFailTheClipAndAreFetchedAgain(t *testing.T) {
	t.Parallel()
	const id = "upload_0001"
	plain := hubFiles(t, 2)
	plain["benchcut-recipe.yaml"] = strings.Replace(hubRecipe, "clip: {", `clip: {youtube: '"`+id+`"', `, 1)
	plain["test/rows.jsonl"] = `{"video": "v0", "question": "Is it?"}`
	upload := youtubetest.Split(t, testenv.Video{Seconds: 3}.Make(t, filepath.Join(t.TempDir(), "v.mp4")))
	const (
		subtitles = "zip -qr0 subtitle.zip subtitle videos/v1.mp4; "
		zip       = subtitles + "zip -q0 videos.zip videos/v0.mp4 videos/v1.mp4"
		tar       = subtitles + "tar cf videos.tar videos/v0.mp4 videos/v1.mp4"
		onlyOne   = subtitles + "tar cf videos.tar -b 1 videos/v0.mp4"
	)
	for name, c := range map[string]struct{ script, file, old, cause string }{
		"a whole tar":       {onlyOne, "videos.tar", "x264", "does not have the hash"},
		"a zip's file":      {zip, "videos.zip", "x264", "checksum is wrong"},
		"a zip's directory": {zip, "videos.zip", "PK\x01\x02", "videos.zip cannot be read"},
		"a tar's header":    {tar, "videos.tar", "v0.mp4", "no tar header"},
		"a tar's file":      {tar, "videos.tar", "moov", "v0.mp4"},
		"subtitles":         {zip, "subtitle.zip", "Words", "checksum is wrong"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, youTube := hubtest.New(t), youtubetest.New(t)
			youTube.Add(id, upload)
			files := packedHubFiles(t, plain, c.script)
			h.Commit(hubID, "main", files)
			h.SetFault(h.Alter(c.file, strings.ReplaceAll(files[c.file], c.old, "_"+c.old[1:])))
			wantFailureUntilMended(t, h, youTube, hubAddress, c.cause)
		})
	}
}

func TestAnUnreadableArchiveOfSubtitlesLeavesFinishedClipsAlone(t *testing.T) {
	t.Parallel()
	h, out := hubtest.New(t), t.TempDir()
	plain := hubFiles(t, 3)
	plain["benchcut-recipe.yaml"] = strings.Replace(hubRecipe, `, subtitles: '"subtitle/\(.video).srt"'`, "", 1)
	files := packedHubFiles(t, plain, "zip -qr videos.zip videos; tar cf subtitle.tar subtitle")
	h.Commit(hubID, "main", files)
	withHub(t, h, 0, "build", hubAddress, "-o", out, "--limit", "1")
	withHub(t, h, 0, "cache", "clear")
	h.SetFault(h.Alter("subtitle.tar", strings.ReplaceAll(files["subtitle.tar"], ".srt", "_srt")))
	printed := withHub(t, h, 1, "build", hubAddress, "-o", out, "--limit", "2")
	testenv.Contains(t, printed.stdout, "1 ok, 1 failed", "may have its subtitles")
	wantClip(t, out, "v0", 30, "Words of v0.")
	if strings.Contains(printed.stderr, "v0") || strings.Contains(printed.stderr, "redo") {
		t.Errorf("a finished clip was touched:\n%s", printed.stderr)
	}
}

func TestASourceThatHasLeftTheCacheIsNotDownloadedUnannounced(t *testing.T) {
	t.Parallel()
	h, plain, dir := hubtest.New(t), hubFiles(t, 3), t.TempDir()
	files := packedHubFiles(t, plain, "tar cf videos.tar videos; tar cf subtitle.tar subtitle")
	h.Commit(hubID, "main", files)
	model := modeltest.Answering(t, func(standin.Message) string { return "A" })
	study, out := filepath.Join(dir, "study.yaml"), filepath.Join(dir, "out")
	run := func(code, frames int) printout {
		testenv.WriteFile(t, study, fmt.Sprintf("release: %s\nout: out\nbuild: {limit: 2}\nmodels: [{model: m, base-url: %q}]\n"+
			"runs: [{frames: %d}]\n", hubAddress, model.URL, frames))
		return withHub(t, h, code, "run", study)
	}
	empty := func() {
		testenv.OK(t, os.RemoveAll(filepath.Join(h.Home, "hub")))
		withHub(t, h, 0, "cache", "clear")
		h.Sent()
	}
	run(0, 1)
	empty()
	testenv.Contains(t, run(0, 1).stderr, "the page lacks frames")
	if sent := h.Sent()["videos.tar"]; sent >= int64(len(plain["videos/v0.mp4"]+plain["videos/v1.mp4"]))/2 {
		t.Errorf("%d bytes of the videos were sent", sent)
	}
	h.Requests()
	testenv.Contains(t, withHub(t, h, 1, "verify", out, "--offline").stdout, "2 missing", "--offline keeps the network off")
	withHub(t, h, 0, "review", out, "--offline")
	if requests := h.Requests(); requests != nil {
		t.Errorf("offline, the Hub got %v", requests)
	}
	testenv.Contains(t, withHub(t, h, 0, "verify", out).stderr, "Downloading 2 sources, ", "Downloading v1.mp4, ")

	empty()
	h.SetFault(h.Alter("videos.tar", strings.ReplaceAll(files["videos.tar"], "x264", "y264")))
	testenv.Contains(t, run(1, 3).stderr, "Downloading v0.mp4, ", "another hash than in the build")
	h.SetFault(nil)
	run(0, 3)
	wantFrames(t, model.Calls()[2:], map[string][]int{"v0": {7, 15, 22}, "v1": {15, 30, 45}})
}
