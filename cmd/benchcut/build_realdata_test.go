//go:build realdata

package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/internal/test/youtubetest"
)

// The published PIVOTSBench release, from each kind of source, before a judge that shares no code
// with benchcut.
func TestRealReleaseFromEachSource(t *testing.T) {
	const id, clip, trim = "4AmVjblOvy4", "4AmVjblOvy4_0_30s", 59.98
	release := testenv.Folder(t, "BENCHCUT_SHARED", "data", "pivots")
	trims := testenv.Folder(t, "BENCHCUT_SHARED", "data", "socialiq2", "trims.json")
	oracle := func(t *testing.T, args ...string) {
		t.Helper()
		testenv.Run(t, testenv.Folder(t, "BENCHCUT_SHARED", "tools", "oracle"), args...)
	}
	runBenchcut(t, 0, "validate", release)

	siq2, media := t.TempDir(), t.TempDir()
	testenv.WriteFile(t, filepath.Join(siq2, "trims.json"), testenv.ReadFile(t, trims))
	cut, upload := testenv.WriteFile(t, filepath.Join(siq2, "video", id+".mp4"), ""), filepath.Join(media, id+".mp4")
	oracle(t, "make", "h264-25", cut, "60", "160x90")
	oracle(t, "make", "h264", upload, "95", "160x90")
	captions := youtubetest.Counting(95)
	testenv.WriteFile(t, filepath.Join(siq2, "transcript", id+".json3"), captions.Body)
	testenv.WriteFile(t, filepath.Join(media, id+".en.json3"), captions.Body)

	server, video := youtubetest.New(t), youtubetest.Split(t, upload)
	video.Captions = []youtubetest.Captions{captions}
	server.Add(id, video)
	server.AddFile("trims.json", []byte(testenv.ReadFile(t, trims)))

	for _, c := range []struct {
		kind, source string
		start        float64
		lastWord     string
		flags        []string
	}{
		{manifest.FromExcerpt, cut, 0, "w29", []string{"--siq2", siq2, "--offline"}},
		{manifest.FromUpload, upload, trim, "w89", []string{"--media", media, "--trims", trims, "--offline"}},
		{manifest.FromYouTube, upload, trim, "w89", nil},
	} {
		t.Run(c.kind, func(t *testing.T) {
			out := t.TempDir()
			result := runIn(t, "", server.Env(), 0, append([]string{"build", release, "-o", out}, c.flags...)...)
			testenv.Contains(t, result.stdout, "withheld: figure1_left, figure1_right", "3 clips: 1 ok (1 built now), 2 withheld")
			built, err := manifest.ReadLock(filepath.Join(out, manifest.LockName))
			if err != nil {
				t.Fatal(err)
			}
			entry := built.Clip(clip)
			if entry.Source.Kind != c.kind || len(entry.Stills) != 16 {
				t.Errorf("the source is %+v and there are %d stills, want %s and 16", entry.Source, len(entry.Stills), c.kind)
			}
			after := func(seconds float64) string { return fmt.Sprintf("%.3f", c.start+seconds) }
			oracle(t, "clip", c.source, after(0), after(30), filepath.Join(out, "videos", clip+".mp4"))
			for _, still := range entry.Stills {
				oracle(t, "still", c.source, after(still.At.Duration().Seconds()), filepath.Join(out, still.Path))
			}
			if words := strings.Fields(testenv.ReadFile(t, filepath.Join(out, "transcripts", clip+".txt"))); len(words) != 30 || words[29] != c.lastWord {
				t.Errorf("the transcript is %q, want 30 words up to %s", words, c.lastWord)
			}
			for _, task := range []string{"1", "2", "3"} {
				requests := t.TempDir()
				runBenchcut(t, 0, "pack", out, "--format", "openai", "--model", "gpt-5", "--task", task, "-o", requests)
				testenv.Contains(t, testenv.ReadFile(t, filepath.Join(requests, "gold.jsonl")), clip)
			}
		})
	}
}
