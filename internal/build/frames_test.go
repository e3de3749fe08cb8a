package build

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// frames writes 2 s of numbered frames at 30 a second, and gives their folder.
func (s *site) frames(pattern string, options ...string) string {
	s.Setenv("BENCHCUT_CACHE", filepath.Join(s.dir, "cache"))
	testenv.Frames(s, filepath.Join(s.dir, pattern), 60, options...)
	return filepath.Dir(filepath.Join(s.dir, pattern))
}

func (s *site) gif(name string) string {
	return s.put(name, testenv.Video{Seconds: 2, Rate: "10", Options: "-an"})
}

// ofFile is 0.2 to 1 s of a named file.
func ofFile(id, file string) release.Clip {
	return release.Clip{ID: id, LocalFile: file, Start: 200 * time.Millisecond, End: time.Second}
}

func (s *site) wantNumbers(id string, first, last int) {
	s.Helper()
	s.wantStatus(id, manifest.OK)
	if got := testenv.ClipNumbers(s, s.path(s.entry(id).Video.Path)); !slices.Equal(got, testenv.Sequence(first, last)) {
		s.Errorf("%s shows frames %v, want %d to %d", id, got, first, last)
	}
}

func TestAFolderOfFramesIsAVideo(t *testing.T) {
	s := newSite(t)
	upload, finished := ofFile("upload", ""), release.Clip{ID: "finished", Start: 5 * time.Second, End: 7 * time.Second}
	upload.YouTubeID = talk
	s.give(ofFile("dots", "v1.5"), ofFile("extension", "x/b.mp4"), finished, ofFile("own", "frames/a/"),
		ofFile("suffixed", "c.mp4"), upload)
	own := s.frames("list/frames/a/%d.jpg")
	for _, litter := range []string{".DS_Store", "Thumbs.db", "._1.jpg", "cover.jpg", "labels_1.txt"} {
		testenv.WriteFile(t, filepath.Join(own, litter), "litter")
	}
	s.frames("media/set/x/b/frame_%05d.png", "-start_number", "0")
	for _, name := range []string{"v1.5", "copy/v1.5", "c.mp4", "finished", "deep/" + talk} {
		s.must(os.CopyFS(filepath.Join(s.media, name), os.DirFS(own)))
	}
	s.captions("media/v1.5.en.vtt")

	s.build(0)
	s.wantStatus("own", manifest.Missing, "a folder of frames", "--frame-rate")
	s.wantStatus("upload", manifest.Missing, "a folder of frames", "--frame-rate")
	s.FrameRate = 30
	if summary := s.build(6); strings.Contains(printed(summary), "two-files") {
		t.Errorf("copies are taken for two videos:\n%s", printed(summary))
	}
	for _, id := range []string{"dots", "extension", "own", "suffixed", "upload"} {
		s.wantFrames(id, 6, 29)
	}
	s.wantFrames("finished", 0, 59)
	s.wantWords("dots.txt", "w0")
	s.rebuild(0)
}

func TestChangedFramesAreCutAgain(t *testing.T) {
	s := newSite(t)
	s.give(ofFile("a", "a"))
	dir := s.frames("media/a/%03d.jpg")
	s.FrameRate = 30
	s.build(1)
	s.FrameRate = 10
	s.build(1)
	s.wantNumbers("a", 2, 9)

	testenv.WriteFile(t, filepath.Join(dir, "010.jpg"), testenv.ReadFile(t, filepath.Join(dir, "050.jpg")))
	s.build(1)
	if got := testenv.ClipNumbers(t, s.path("videos/a.mp4")); got[len(got)-1] != 49 {
		t.Errorf("the clip shows %v, without the frame that was put in", got)
	}
	s.wantAsFresh()

	s.must(os.Remove(filepath.Join(dir, "004.jpg")))
	s.build(0)
	s.wantStatus("a", manifest.Failed, `the folder "a"`, `missing between "003.jpg" and "005.jpg"`, "restore")

	s.clips[0].FrameRate = 3
	_ = s.refused("--frame-rate is 10", "at 3 a second")
}

func TestADamagedFrameFailsItsClip(t *testing.T) {
	s := newSite(t)
	s.give(ofFile("a", "a"))
	frame := filepath.Join(s.frames("media/a/%d.jpg"), "12.jpg")
	data := testenv.ReadFile(t, frame)
	testenv.WriteFile(t, frame, data[:len(data)*2/3]+"\xff\xd9")
	s.FrameRate = 30
	s.build(0)
	s.wantStatus("a", manifest.Failed)
}

func TestAReleasesFramesCannotLeadOutOfIt(t *testing.T) {
	s := newSite(t)
	s.give(ofFile("folder", "linked"), ofFile("frame", "own"))
	private, own := s.frames("private/%d.jpg"), s.frames("list/own/%d.jpg")
	s.must(os.Symlink(private, filepath.Join(s.dir, "list/linked")))
	s.must(os.Remove(filepath.Join(own, "9.jpg")))
	s.must(os.Symlink(filepath.Join(private, "9.jpg"), filepath.Join(own, "9.jpg")))
	s.FrameRate = 30
	s.build(0)
	s.wantStatus("folder", manifest.Failed, "name its folder with --media")
	s.wantStatus("frame", manifest.Failed, "name its folder with --media")
}

func TestAVideoFileWinsOverFramesAndAGIF(t *testing.T) {
	s := newSite(t, "a,"+talk+",0,1")
	s.FrameRate = 10
	s.put("media/videos/"+talk+".mp4", testenv.Video{})
	s.build(1)
	s.frames("media/a/%d.jpg")
	s.frames("media/" + talk + "/%d.jpg")
	s.gif("media/" + talk + ".gif")
	s.rebuild(0)
	s.wantAsFresh()
}

func TestMVBenchsEpisodicReasoning(t *testing.T) {
	s := newSite(t)
	s.release = testenv.WriteFile(t, filepath.Join(s.dir, "MVBench/json/episodic_reasoning.json"),
		`[{"video": "castle_s07e04_seg02_clip_14", "question": "Q", "candidates": ["A", "B"], "answer": "A",
		"start": 2.0, "end": 38.32, "fps": 3}]`)
	s.frames("media/video/tvqa/frames_fps3_hq/castle_s07e04_seg02_clip_14/%05d.jpg")
	s.build(1)
	s.wantNumbers(s.open().Clips[0].ID, 5, 59)
}

func TestFramesGIFsAndSubtitlesInArchives(t *testing.T) {
	s := newSite(t)
	s.give(ofFile("frames", "frames/a"), ofFile("gif", "b.gif"), ofFile("loose", "c"), ofFile("track", "d"))
	s.frames("packed/tvqa/frames/a/%05d.jpg")
	s.gif("packed/gifs/b.gif")
	s.withTracks("packed/gifs/d.mkv", "", "t")
	s.put("list/c.mp4", testenv.Video{})
	s.srt("packed/tvqa/text/a.srt", "a")
	s.srt("packed/subs/c.en.srt", "c")
	for name, dir := range map[string]string{"tvqa.zip": "tvqa", "gifs.zip": "gifs", "subtitle.zip": "subs"} {
		var packed bytes.Buffer
		w := zip.NewWriter(&packed)
		s.must(w.AddFS(os.DirFS(filepath.Join(s.dir, "packed", dir))))
		s.must(w.Close())
		testenv.WriteFile(t, filepath.Join(s.media, name), packed.String())
	}
	s.FrameRate = 30
	s.build(4)
	s.wantFrames("frames", 6, 29)
	s.wantNumbers("gif", 2, 9)
	for id, want := range map[string]string{"frames": "a0", "loose": "c0", "track": "t0"} {
		s.wantWords(id+".txt", want)
	}
	s.rebuild(0)

	record := state.RecordIn(s.Out, "frames")
	found, name, err := store.Find(t.Context(), record.SourcePath)
	s.must(err)
	if info, err := found.Stat(name); err != nil || manifest.FromUpload+"/"+info.Stamp != record.LastTried() {
		t.Errorf("%s has the stamp %q (%v), and its record %q", record.SourcePath, info.Stamp, err, record.LastTried())
	}
}

func TestAGIFIsAVideo(t *testing.T) {
	s := newSite(t)
	preview := ofFile("preview", "")
	preview.YouTubeID = talk
	s.give(ofFile("bare", "tumblr_b"), ofFile("converted", "tumblr_c.gif"), ofFile("named", "gifs/tumblr_a.gif"), preview)
	for _, name := range []string{"list/gifs/tumblr_a.gif", "media/gifs/tumblr_b.gif", "media/" + talk + ".gif"} {
		s.gif(name)
	}
	s.put("media/tumblr_c.mp4", testenv.Video{})
	s.build(3)
	s.wantNumbers("named", 2, 9)
	s.wantNumbers("bare", 2, 9)
	s.wantFrames("converted", 6, 29)
	s.wantStatus("preview", manifest.Missing, "--offline")
	for _, still := range s.entry("named").Stills {
		if got, want := testenv.StillNumber(t, s.path(still.Path)), 2+int(still.At.Duration()/(100*time.Millisecond)); got != want {
			t.Errorf("%s shows frame %d, want %d", still.Path, got, want)
		}
	}
	s.rebuild(0)
}

func TestAGIFIsDownloaded(t *testing.T) {
	s := newSite(t)
	server, _ := s.online()
	clip := ofFile("a", "")
	clip.URL = server.AddFile("tumblr.gif", []byte(testenv.ReadFile(t, s.gif("served.gif"))))
	s.give(clip)
	s.build(1)
	s.wantNumbers("a", 2, 9)
}

func TestARecipeGivesTheFrameRate(t *testing.T) {
	s := newSite(t)
	s.frames("list/a/%d.jpg")
	testenv.WriteFile(t, s.release, "video,fps\na,10\n")
	s.recipe = testenv.WriteFile(t, filepath.Join(s.dir, "own.yaml"),
		"name: own\nfiles: {main: {path: clips.csv}}\nclip: {file: .video, frame_rate: .fps, start: 1, end: 2, id: .video}\n")
	s.build(1)
	s.wantNumbers("a", 10, 19)
	testenv.WriteFile(t, s.release, "video,fps\na,20\n")
	s.build(1)
	s.wantNumbers("a", 20, 39)
	for _, rate := range []string{"0", "-3", "NaN", "fast", "", "1e9"} {
		testenv.WriteFile(t, s.release, "video,fps\na,"+rate+"\n")
		rel, err := benchmarks.Open(s.release, release.Options{Recipe: s.recipe})
		if err == nil {
			err = fmt.Errorf("%v", rel.Findings)
		}
		testenv.Contains(t, err.Error(), "frame_rate", "from 0.001 to 1000")
	}
}

func TestWhatHasTheNameAndIsNoVideoIsNamedAsTheCause(t *testing.T) {
	s := newSite(t)
	s.give(ofFile("bare", "b"), ofFile("exact", "v/a.rmvb"), ofFile("folder", "d"), ofFile("image", "c.jpg"),
		ofFile("sidecar", "e.mp4"))
	for _, name := range []string{"list/v/a.rmvb", "media/x/b.WEBP", "media/c.jpg", "media/d/1.bmp", "media/e.json"} {
		testenv.WriteFile(t, filepath.Join(s.dir, name), "content")
	}
	s.build(0)
	for id, kind := range map[string]string{"exact": "rmvb", "bare": "webp", "image": "jpg"} {
		s.wantStatus(id, manifest.Missing, fmt.Sprintf("not read as video (.%s)", kind), "convert it")
	}
	s.wantStatus("folder", manifest.Missing, "no numbered JPEG or PNG")
	s.wantStatus("sidecar", manifest.Missing, "neither in the release's folder")
}
