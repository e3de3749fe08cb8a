package drafttest

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/annotatetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// Build builds a release with four context stills a clip, and opens the result.
func Build(t testing.TB, path string, media ...string) *manifest.Build {
	t.Helper()
	build := annotatetest.Build(t, path, benchcut.BuildOptions{Media: media, Frames: 4})
	for _, entry := range build.Lock.Clips {
		if entry.Status != manifest.OK {
			t.Fatalf("a clip was not built: %+v", entry)
		}
	}
	return build
}

// Crowd is a build of n clips, clip0000 and so on, that all have the files of the first clip of from.
// It is for asking about, not for building on.
func Crowd(t testing.TB, from *manifest.Build, n int) *manifest.Build {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "out")
	first := from.Lock.Clips[0]
	for _, file := range first.Files() {
		testenv.WriteFile(t, filepath.Join(dir, file.Path), testenv.ReadFile(t, filepath.Join(from.Dir, file.Path)))
	}
	lock, list := manifest.Lock{Header: from.Lock.Header}, "video_id,youtube_id,start_sec,end_sec\n"
	for i := range n {
		first.ID = fmt.Sprintf("clip%04d", i)
		lock.Clips = append(lock.Clips, first)
		list += fmt.Sprintf("%s,v%010d,%s,%s\n", first.ID, i, first.Start, first.End)
	}
	testenv.WriteFile(t, filepath.Join(dir, manifest.ReleaseDir, from.Release.Files[0].Name), list)
	if err := lock.Write(filepath.Join(dir, manifest.LockName)); err != nil {
		t.Fatal(err)
	}
	crowd, err := manifest.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return crowd
}

// Footage writes a clip list with one clip, "kitchen": 2 to 22 s of a numbered video beside it, with
// captions. Its frame at x seconds has the number 10x + 20.
func Footage(t testing.TB, dir string) (list string) {
	t.Helper()
	video := testenv.Video{Seconds: 23, Rate: "10", Options: testenv.H264 + " -an"}
	video.Make(t, filepath.Join(dir, "tapes", "day one.mp4"))
	testenv.WriteFile(t, filepath.Join(dir, "tapes", "day one.en.vtt"), "WEBVTT\n\n"+
		"00:00:03.000 --> 00:00:05.000\nMind the pot, {schema} and all.\n\n"+
		"00:00:10.000 --> 00:00:12.000\nWho is at the door?\n\n"+
		"00:00:18.000 --> 00:00:20.000\nIt was my brother all along.\n")
	return testenv.WriteFile(t, filepath.Join(dir, "clips.csv"),
		"video_id,file,start_sec,end_sec\nkitchen,tapes/day one.mp4,2,22\n")
}
