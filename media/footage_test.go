//go:build peers

package media

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// smallFrames decodes a video from its start, to 64x48 grey pixels a frame.
func smallFrames(t *testing.T, path string) [][]byte {
	t.Helper()
	return slices.Collect(slices.Chunk(testenv.FFmpeg(t, "-i", path, "-map", "0:v:0", "-fps_mode", "passthrough",
		"-vf", "scale=64:48:flags=area,format=gray,setpts=N/TB", "-f", "rawvideo", "-"), 64*48))
}

// Real footage has no numbers on it, so the clip is slid along a decode of the whole source: it must
// fit best where its first frame's time says.
func TestRealFootageIsCutExactly(t *testing.T) {
	folder := testenv.Folder(t, "BENCHCUT_FOOTAGE")
	files, err := os.ReadDir(folder)
	if err != nil || len(files) == 0 {
		t.Fatalf("there is no footage in %s: %v", folder, err)
	}
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(folder, file.Name())
			source := open(t, Input{Video: path})
			job := Job{
				Start:  source.Length * 3 / 10,
				Stills: []time.Duration{0},
				Clip:   filepath.Join(t.TempDir(), "clip"),
			}
			job.End = job.Start + min(source.Length/2, 4*time.Second)
			result, _ := cut(t, source, job)
			before, err := source.locate(0, job.Start+2*tolerance, false, 0)
			if err != nil {
				t.Fatal(err)
			}

			all, clip := smallFrames(t, path), smallFrames(t, job.Clip)
			distances := make([]int, len(all)-len(clip))
			for offset := range distances {
				for i, frame := range clip {
					for p, level := range frame {
						d := int(level) - int(all[offset+i][p])
						distances[offset] += d * d
					}
				}
			}
			best := slices.Min(distances)
			got, want := slices.Index(distances, best), len(before.frames)-1
			if got != want || len(clip) != result.Frames || best > 2*64*48*len(clip) {
				t.Errorf("%d frames fit best from frame %d, with an error of %d; want %d from frame %d", len(clip), got,
					best, result.Frames, want)
			}
		})
	}
}
