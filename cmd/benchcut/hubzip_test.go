package main

import (
	"archive/zip"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/hubtest"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

type videoMMERow struct {
	Number      string   `parquet:"video_id"`
	Duration    string   `parquet:"duration"`
	Domain      string   `parquet:"domain"`
	SubCategory string   `parquet:"sub_category"`
	Video       string   `parquet:"videoID"`
	ID          string   `parquet:"question_id"`
	TaskType    string   `parquet:"task_type"`
	Question    string   `parquet:"question"`
	Options     []string `parquet:"options,list"`
	Answer      string   `parquet:"answer"`
}

func zipOf(t *testing.T, files map[string]string) string {
	t.Helper()
	var packed strings.Builder
	w := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		member, err := w.CreateHeader(&zip.FileHeader{Name: name})
		testenv.OK(t, err)
		_, err = io.WriteString(member, files[name])
		testenv.OK(t, err)
	}
	testenv.OK(t, w.Close())
	return packed.String()
}

// videoMME has the layout of that benchmark on the Hub. Video number N lasts N+4 seconds.
func videoMME(t *testing.T, count int) (files map[string]string, videoSizes []int64) {
	t.Helper()
	var rows []videoMMERow
	videos, subtitles := map[string]string{}, map[string]string{}
	for i := range count {
		id := fmt.Sprintf("video%06d", i)
		video := testenv.ReadFile(t, testenv.Video{Seconds: float64(i + 4)}.Make(t, filepath.Join(t.TempDir(), "v.mp4")))
		videos["data/"+id+".mp4"], videoSizes = video, append(videoSizes, int64(len(video)))
		subtitles["subtitle/"+id+".srt"] = "1\n00:00:00,000 --> 00:00:04,000\nWords of " + id + ".\n"
		rows = append(rows, videoMMERow{
			fmt.Sprint(i), "short", "Life", "Food", id, fmt.Sprint(i, "-1"), "Counting", fmt.Sprintf("Is it v%d?", i),
			[]string{"A. Yes.", "B. No.", "C. Both.", "D. Neither."}, "A",
		})
	}
	table := filepath.Join(t.TempDir(), "table")
	releasetest.Parquet(t, table, rows)
	return map[string]string{
		"videomme/test-00000-of-00001.parquet": testenv.ReadFile(t, table), "README.md": "A card.",
		"videos_chunked_01.zip": zipOf(t, videos), "subtitle.zip": zipOf(t, subtitles),
	}, videoSizes
}

func TestAStudyFetchesOfAZipOnlyWhatItsClipsNeed(t *testing.T) {
	t.Parallel()
	const packed = "videos_chunked_01.zip"
	h, dir := hubtest.New(t), t.TempDir()
	files, sizes := videoMME(t, 5)
	commit := h.Commit(hubID, "main", files)
	model := modeltest.Answering(t, func(standin.Message) string { return "A" })
	study := filepath.Join(dir, "study.yaml")
	run := func(limit, frames int, flags ...string) (printout, int64) {
		testenv.WriteFile(t, study, fmt.Sprintf("release: %s\nout: out\nbuild: {limit: %d}\nmodels: [{model: m, base-url: %q}]\n"+
			"runs: [{setting: all_subtitles, frames: %d}]\n", hubAddress, limit, model.URL, frames))
		printed := withHub(t, h, 0, append([]string{"run", study}, flags...)...)
		return printed, h.Sent()[packed]
	}

	printed, index := run(2, 1, "--dry-run")
	testenv.Contains(t, printed.stdout, "The build would download ")
	_, videos := run(2, 1)
	t.Logf("of %d bytes, %d were sent for the index, and %d for two videos of %d", len(files[packed]), index, videos, sizes[0]+sizes[1])
	if need := sizes[0] + sizes[1]; index > 16<<10 || index+videos < need || videos > need+8<<10 {
		t.Error("that is not just what the clips need")
	}
	wantFrames(t, model.Calls(), map[string][]int{"v0": {60}, "v1": {75}})
	testenv.Contains(t, model.Calls()[0].Text, "Words of video00000")

	if _, sent := run(2, 3, "--offline"); sent != 0 {
		t.Errorf("new frames took %d bytes", sent)
	}
	wantFrames(t, model.Calls()[2:], map[string][]int{"v0": {30, 60, 90}, "v1": {37, 75, 112}})

	if _, rest := run(5, 1); index+videos+rest != int64(len(files[packed])) {
		t.Errorf("the zip's %d bytes took %d", len(files[packed]), index+videos+rest)
	}
	wantFrames(t, model.Calls()[4:], map[string][]int{"v2": {90}, "v3": {105}, "v4": {120}})
	if testenv.ReadFile(t, h.Cached(hubID, "snapshots", commit, packed)) != files[packed] {
		t.Error("the Hub's cache has another zip")
	}
	h.Close()
	run(5, 1)
	wantNoSecretIn(t, dir, h.Home)
}

func TestADryRunDownloadsNoGzippedTar(t *testing.T) {
	t.Parallel()
	h, files, dir := hubtest.New(t), hubFiles(t, 1), t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "videos", "v0.mp4"), files["videos/v0.mp4"])
	delete(files, "videos/v0.mp4")
	files["videos.tar.gz"] = string(testenv.Run(t, "tar", "czf", "-", "-C", dir, "videos")) + strings.Repeat("\x00", 1<<20)
	h.Commit(hubID, "main", files)
	study := testenv.WriteFile(t, filepath.Join(dir, "study.yaml"),
		"release: "+hubAddress+"\nout: out\nmodels: [{model: m, base-url: 'http://127.0.0.1:1/v1'}]\nruns: [{frames: 1}]\n")
	testenv.Contains(t, withHub(t, h, 0, "run", study, "--dry-run").stderr, "downloading all its 1.1 MB")
	if sent := h.Sent()["videos.tar.gz"]; sent > 8<<10 {
		t.Errorf("%d bytes of it were sent", sent)
	}
}
