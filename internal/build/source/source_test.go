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
	}
	var clips []release.Clip
	for name := range wants {
		clips = append(clips, release.Clip{ID: stem(path.Base(name)), LocalFile: name, Start: time.Second})
	}
	f, dir := finderIn(t, clips, "release/beside.mp4", "release/footage/own.mov", "media/x/y/deep.mp4", "media/other.mkv",
		"media/both.mp4", "media/both.mkv", "media/v1.2.mp4", "media/flat.mp4", "media/set/a/1.mp4", "media/1.mp4",
		"media/d/lone.mp4", "media/out/videos/built.mp4", "media/old/benchcut.lock", "media/old/videos/built.mp4")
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
		if got := f.Candidates(&clips[i])[0].conflicts(t.Context()); !slices.Equal(got, want) {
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
