package source

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// finderIn makes files, each with its own content unless it is given after "=", and a finder of
// the clips whose release lies in release/ and whose media folder is media/.
func finderIn(t *testing.T, clips []release.Clip, files ...string) (f *Finder, dir string) {
	t.Helper()
	dir = realPath(t.TempDir())
	for _, file := range append(files, "media/readme", "release/list") {
		name, content, _ := strings.Cut(file, "=")
		testenv.WriteFile(t, filepath.Join(dir, name), cmp.Or(content, name))
	}
	if err := os.Symlink(dir, filepath.Join(dir, "media", "up")); err != nil {
		t.Fatal(err)
	}
	rel := &release.Release{Root: filepath.Join(dir, "release"), Clips: clips}
	f, err := NewFinder(t.Context(), rel, Options{
		Out: filepath.Join(dir, "media", "out"), Media: []string{filepath.Join(dir, "media")},
	})
	if err != nil {
		t.Fatal(err)
	}
	return f, dir
}

func describe(dir string, candidates []Candidate) string {
	var words []string
	for _, c := range candidates {
		words = append(words, c.kind+":"+filepath.ToSlash(strings.TrimPrefix(c.path().location(), dir+string(filepath.Separator))))
	}
	return strings.Join(words, " ")
}

func TestNamedVideosAreFoundAndNeverConfused(t *testing.T) {
	wants := map[string]string{
		"beside.mp4":      "upload:release/beside.mp4",
		"footage/own":     "upload:release/footage/own.mov",
		"deep.mp4":        "upload:media/x/y/deep.mp4",
		"other.mp4":       "upload:media/other.mkv",
		"both.mkv":        "upload:media/both.mkv",
		"v1.2":            "upload:media/v1.2.mp4",
		"videos/flat.mp4": "upload:media/flat.mp4",
		"a/1.mp4":         "upload:media/set/a/1.mp4",
		"b/1.mp4":         "", // not a's, nor the one at the top
		"c/lone.mp4":      "", // not d's
		"built.mp4":       "",

		"1_plotQA/x.mp4":             "upload:media/MLVU/video/1_plotQA/x.mp4",
		"1_plotQA/y.mp4":             "upload:media/video/y.mp4",
		"star/Charades_v1_480/X.mp4": "upload:media/video/star/Charades_v1_480/X.mp4",
		"sta/sta_video/X.mp4":        "", // not star's, nor the flat one
		"train/videos/z.mp4":         "", // not val's
	}
	var clips []release.Clip
	for name := range wants {
		clips = append(clips, release.Clip{ID: stem(path.Base(name)), LocalFile: name, Start: time.Second})
	}
	f, dir := finderIn(t, clips, "release/beside.mp4", "release/footage/own.mov", "media/x/y/deep.mp4", "media/other.mkv",
		"media/both.mp4", "media/both.mkv", "media/v1.2.mp4", "media/flat.mp4", "media/set/a/1.mp4", "media/1.mp4",
		"media/d/lone.mp4", "media/out/videos/built.mp4", "media/old/benchcut.lock", "media/old/videos/built.mp4",
		"media/MLVU/video/1_plotQA/x.mp4", "media/video/y.mp4", "media/video/star/Charades_v1_480/X.mp4", "media/video/X.mp4",
		"media/val/videos/z.mp4")
	for i, clip := range clips {
		if got := describe(dir, f.Candidates(&clips[i])); got != wants[clip.LocalFile] {
			t.Errorf("%s: found %q, want %q", clip.LocalFile, got, wants[clip.LocalFile])
		}
	}
}

func TestCopiesOfOneFileDoNotConflict(t *testing.T) {
	clips := []release.Clip{{ID: "a", YouTubeID: "copied_____"}, {ID: "b", YouTubeID: "differs____"}}
	f, _ := finderIn(t, clips, "media/x/copied_____.mp4=same", "media/y/copied_____.mp4=same",
		"media/x/differs____.mp4=this", "media/y/A title [differs____].webm=that")
	for i, want := range [][]string{nil, {"x/differs____.mp4", "y/A title [differs____].webm"}} {
		if got, err := f.Candidates(&clips[i])[0].conflicts(t.Context()); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: the conflicts are %q, want %q", clips[i].ID, got, want)
		}
	}
}

func TestExcerptsBelowAMediaFolderAreKnownAsSuch(t *testing.T) {
	clips := []release.Clip{{ID: "a", YouTubeID: "-talk_00001", FromExcerpt: true}}
	f, dir := finderIn(t, clips, `media/siq2/trims.json={"-talk_00001": 4.5}`, "media/siq2/video/-talk_00001.mp4")
	testenv.Contains(t, "["+describe(dir, f.Candidates(&clips[0])), "[cut:media/siq2/video/-talk_00001.mp4")
	if trim, _ := f.LocalTrim(&clips[0]); trim != 4500*time.Millisecond {
		t.Errorf("the trim is %v", trim)
	}
}

func TestDownloadsAreFoundFromTheirRootOrVideoFolder(t *testing.T) {
	const id = "-talk_00001"
	span := release.Clip{ID: id + "_video", YouTubeID: id, Start: time.Second, End: time.Minute}
	whole := release.Clip{ID: "001", YouTubeID: id, End: release.NoEnd, EndIsLimit: true}
	for want, clip := range map[string]release.Clip{
		"clip:media/Videos/" + id + "/" + id + "_video.mp4": span,
		"upload:media/data/" + id + ".mp4":                  whole,
		"upload:media/data/" + id + ".MP4":                  whole,
		"upload:media/data/" + id + ".mkv":                  whole,
		"upload:media/MLVU/video/1_plotQA/x.mp4":            {ID: "x", LocalFile: "1_plotQA/x.mp4"},
		"upload:media/video/x.mp4":                          {ID: "x", LocalFile: "1_plotQA/x.mp4"},
		"upload:media/video/star/Charades_v1_480/X.mp4":     {ID: "x", LocalFile: "star/Charades_v1_480/X.mp4"},
	} {
		_, file, _ := strings.Cut(want, ":")
		_, dir := finderIn(t, nil, file)
		for media := path.Dir(file); media != "."; media = path.Dir(media) {
			rel := &release.Release{Root: filepath.Join(dir, "release"), Clips: []release.Clip{clip}}
			f, err := NewFinder(t.Context(), rel, Options{Media: []string{filepath.Join(dir, media)}})
			testenv.OK(t, err)
			if got := describe(dir, f.Candidates(&clip)); got != want {
				t.Errorf("in %s: found %q, want %q", media, got, want)
			}
		}
	}
}

func TestAnotherClipsVideoIsNoFinishedClip(t *testing.T) {
	clips := []release.Clip{{ID: "1", LocalFile: "src/a.mp4"}, {ID: "2", LocalFile: "src/1.mp4"}}
	f, dir := finderIn(t, clips, "media/src/a.mp4", "media/src/1.mp4", "media/chunks/1.mp4")
	if got := describe(dir, f.Candidates(&clips[0])); got != "clip:media/chunks/1.mp4 upload:media/src/a.mp4" {
		t.Errorf("found %q", got)
	}
}
