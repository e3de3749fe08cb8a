package build

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// The files of builtSite's clip a.
const (
	videoA  = "videos/a.mp4"
	sheetA  = "sheets/a.jpg"
	firstA  = "frames/a/001000.jpg"
	secondA = "frames/a/002000.jpg"
	textA   = "transcripts/a.txt"
	vttA    = "transcripts/a.vtt"
	listed  = "release/clips.csv"
)

const rowA = "a," + talk + ",1,4"

func builtSite(t *testing.T, moreRows ...string) *site {
	s := newSite(t, append(moreRows, rowA)...)
	s.upload(talk)
	s.captions("media/" + talk + ".en.vtt")
	s.build(1 + len(moreRows))
	return s
}

func TestFinishedBuildNeedsNeitherFFmpegNorSource(t *testing.T) {
	s := builtSite(t)
	want := s.contents()
	ffmpeg, ffprobe := s.count("ffmpeg"), s.count("ffprobe")
	s.rebuild(0)
	s.Media = nil
	s.rebuild(0)

	moved := filepath.Join(s.dir, "moved")
	s.must(os.Rename(s.Out, moved))
	s.Out, s.release = moved, filepath.Join(moved, manifest.ReleaseDir)
	s.rebuild(0)
	s.must(os.RemoveAll(s.path(manifest.StateDir))) // as 'cp -r out/*' leaves it
	s.rebuild(0)
	s.must(os.Remove(s.path(manifest.LockName)))
	s.rebuild(0)

	s.wantContents(want)
	if n := ffmpeg() + ffprobe(); n > 0 {
		t.Errorf("the reruns started %d programs", n)
	}
}

func TestOptionRebuildsOnlyWhatItTouches(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*Options)
		touched []string
	}{
		"crf":           {func(o *Options) { o.CRF = 40 }, []string{videoA}},
		"no sound":      {func(o *Options) { o.NoSound = true }, []string{videoA}},
		"reencode":      {func(o *Options) { o.Reencode = true }, []string{videoA}},
		"still quality": {func(o *Options) { o.Stills.Quality = 50 }, []string{firstA, secondA}},
		"png":           {func(o *Options) { o.Stills.PNG = true }, []string{firstA, secondA, "frames/a/001000.png", "frames/a/002000.png"}},
		"frames":        {func(o *Options) { o.Frames = 1 }, []string{firstA, secondA, "frames/a/001500.jpg", sheetA}},
		"no frames":     {func(o *Options) { o.Frames = 0 }, []string{firstA, secondA, sheetA}},
		"max height":    {func(o *Options) { o.MaxHeight = 72 }, []string{videoA, firstA, secondA, sheetA}},
	} {
		t.Run(name, func(t *testing.T) {
			s := builtSite(t)
			c.change(&s.Options)
			s.rebuild(1, c.touched...)
			s.wantFrames("a", 30, 119)
			s.rebuild(0)
			s.wantAsFresh()
		})
	}
}

func TestNewStillsEncodeNoVideo(t *testing.T) {
	s := builtSite(t)
	s.wrap("ffmpeg", `case "$*" in *libx264*) exit 1;; esac`)
	s.Frames = 5
	s.build(1)
	s.CRF = 30
	s.build(0) // which shows that the wrapper notices an encode
}

func TestNoClipsMakesNoVideoAndKeepsOneThatIsRight(t *testing.T) {
	s := newSite(t, rowA)
	s.upload(talk)
	s.NoClips = true
	s.build(1)
	if _, err := os.Stat(s.path(videoA)); err == nil || s.entry("a").Video != nil || len(s.entry("a").Stills) != 2 {
		t.Fatalf("want two stills and no video, got %+v", s.entry("a"))
	}
	s.NoClips, s.CRF = false, 30
	s.rebuild(1, videoA)

	s.NoClips, s.CRF = true, 0
	s.rebuild(0)
	s.Stills.Quality = 50
	s.rebuild(1, firstA, secondA)
	s.NoClips, s.CRF = false, 30
	s.rebuild(0)

	s.NoClips = true
	s.list("a," + talk + ",2,5")
	s.rebuild(1, videoA, firstA, secondA, sheetA, listed)
	if s.entry("a").Video != nil {
		t.Error("the video of the old span is still listed")
	}
}

func TestDamagedFilesAloneAreRedone(t *testing.T) {
	s := builtSite(t, "b,"+talk+",5,6", "c,"+talk+",6,7", "d,"+talk+",7,8")
	want := s.contents()
	s.must(os.Truncate(s.path(videoA), 1000))
	s.must(os.Truncate(s.path("videos/b.mp4"), 0))
	s.must(os.Remove(s.path("frames/b/000333.jpg")))
	testenv.WriteFile(t, s.path("transcripts/c.txt"), "w9\n")
	s.rebuild(3, videoA, "videos/b.mp4", "frames/b/000333.jpg", "transcripts/c.txt")
	s.wantContents(want)

	// A change that keeps the size and the time is found once verify has pointed at the clip.
	info, err := os.Stat(s.path(textA))
	s.must(err)
	testenv.WriteFile(t, s.path(textA), "w3\nw2\nw1\n")
	s.must(os.Chtimes(s.path(textA), time.Time{}, info.ModTime()))
	s.rebuild(0)
	s.must(state.NoteDamage(s.Out, []string{"a"}))
	s.rebuild(1, textA)

	testenv.WriteFile(t, s.recordOf("d"), `{"built": {"id`)
	s.build(1)
	s.wantContents(want)
}

func TestEditedReleaseRebuildsWhatChanged(t *testing.T) {
	s := builtSite(t, "b,"+talk+",5,6")
	s.list("a,"+talk+",2,5", "b,"+talk+",5,6,,renamed.mp4,words.txt")
	s.rebuild(2, listed, videoA, firstA, secondA, sheetA, textA, vttA, "videos/b.mp4", "videos/renamed.mp4", "transcripts/words.txt")
	s.wantFrames("a", 60, 149)
	s.wantAsFresh()
}

func TestClipsThatSwapFileNamesKeepBoth(t *testing.T) {
	s := newSite(t, "a,"+talk+",1,2,,x.mp4", "b,"+talk+",3,4,,y.mp4")
	s.upload(talk)
	s.build(2)
	s.list("a,"+talk+",1,2,,y.mp4", "b,"+talk+",3,4,,x.mp4")
	s.build(2)
	s.wantFrames("a", 30, 59)
	s.wantFrames("b", 90, 119)
}

func TestReplacedSourceIsCutAgain(t *testing.T) {
	s := builtSite(t)
	s.put("media/"+talk+".mp4", testenv.Video{Options: "-vf trim=start=1,setpts=PTS-STARTPTS -an " + testenv.H264})
	s.build(1)
	s.wantFrames("a", 60, 149)
}

func TestFailureLosesNothingThatWasBuilt(t *testing.T) {
	s := builtSite(t)
	want := s.contents()
	testenv.WriteFile(t, filepath.Join(s.media, talk+".mp4"), "no longer video")
	s.rebuild(0)
	s.wantStatus("a", manifest.Failed, "is not a video")
	s.must(os.Remove(filepath.Join(s.media, talk+".mp4")))

	testenv.WriteFile(t, filepath.Join(s.media, "a.mp4"), "a finished clip that is no video")
	summary := s.rebuild(0)
	testenv.Contains(t, printed(summary), "source-unusable: a", "is not a video")
	if s.wantContents(want); !summary.Failed() {
		t.Error("an unusable source counts as a success")
	}

	s.Frames = 3
	s.rebuild(0)
	s.wantStatus("a", manifest.Failed, "is not a video")
	s.Frames, s.Media = 2, nil
	s.rebuild(0)
	s.wantContents(want)
}
