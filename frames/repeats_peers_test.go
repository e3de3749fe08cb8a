//go:build peers

package frames

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/media"
)

func TestRepeatsOfRealFootage(t *testing.T) {
	ffmpeg, err := media.Find()
	if err != nil {
		t.Fatal(err)
	}
	const reupload = "-vf scale=-2:144,fps=25,eq=contrast=1.1 -crf 32 -af volume=0.6 -b:a 48k"
	var prints []*Fingerprint
	var videos []string
	for i, clip := range []struct{ footage, options string }{
		{"vtest.avi", "-t 8"},
		{"vtest.avi", "-t 8 " + reupload},
		{"vtest.avi", "-ss 10 -t 8"}, // the same still camera, later
		{"Megamind.avi", "-t 8"},
		{"Megamind.avi", "-ss 2.53 -t 8 " + reupload},
		{"movie-hello.avi", "-t 8"},
	} {
		path := filepath.Join(t.TempDir(), "clip.mp4")
		args := strings.Fields("-preset ultrafast -s 320x240 " + clip.options)
		testenv.FFmpeg(
			t,
			slices.Concat([]string{"-i", testenv.Folder(t, "BENCHCUT_FOOTAGE", clip.footage)}, args, []string{path})...)
		source, err := ffmpeg.Open(t.Context(), media.Input{Video: path})
		if err != nil {
			t.Fatal(err)
		}
		const length = 7900 * time.Millisecond
		result, err := source.Cut(t.Context(), media.Job{End: length, Sketch: SketchTimes(length)})
		source.Close()
		if err != nil {
			t.Fatal(err)
		}
		prints, videos = append(prints, NewFingerprint(result.Sketch)), append(videos, fmt.Sprint(i))
	}
	if got, want := Repeats(prints, videos), [][2]int{{0, 1}, {3, 4}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
