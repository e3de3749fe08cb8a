package store_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/store"
	"github.com/benchcut/benchcut/internal/test/hubtest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/media"
)

func TestFramesAreFoundAgainAsTheSameVideo(t *testing.T) {
	dir, scratch := t.TempDir(), t.TempDir()
	testenv.Frames(t, filepath.Join(dir, "set", "a#fps=2", "img_%d.jpg"), 12)
	t.Setenv("BENCHCUT_CACHE", scratch)
	frames := store.Frames{Store: store.Folder{Dir: dir}, Rate: 29.97}
	found, name, err := store.Find(t.Context(), frames.Location("set/a#fps=2"))
	testenv.OK(t, err)
	var videos []string
	for s, name := range map[store.Store]string{frames: "set/a#fps=2", found: name} {
		info, err := s.Stat(name)
		testenv.OK(t, err)
		file, err := s.Open(t.Context(), name)
		testenv.OK(t, err)
		content := testenv.ReadFile(t, file.Path)
		if got := testenv.ClipNumbers(t, file.Path); !slices.Equal(got, testenv.Sequence(0, 11)) || info.Size != int64(len(content)) {
			t.Errorf("the video shows %v, and has %d bytes where Stat says %d", got, len(content), info.Size)
		}
		videos = append(videos, info.Stamp+content)
		file.Release()
	}
	if videos[0] != videos[1] {
		t.Error("the video or its stamp differs once it is found by its location")
	}
	testenv.WriteFile(t, filepath.Join(dir, "set", "a#fps=2", "img_9.jpg"), "text")
	_, err = found.Open(t.Context(), name)
	testenv.Contains(t, fmt.Sprint(err), `"img_9.jpg" is not a JPEG or PNG`)
	if left, _ := filepath.Glob(filepath.Join(scratch, "*", "*")); len(left) > 0 {
		t.Errorf("%v are left behind", left)
	}
}

func TestFramesKeepTheirColours(t *testing.T) {
	t.Setenv("BENCHCUT_CACHE", t.TempDir())
	ffmpeg, err := media.Find()
	testenv.OK(t, err)
	colours := []color.RGBA{{0, 0, 0, 255}, {255, 255, 255, 255}, {20, 20, 20, 255}, {200, 30, 40, 255}, {30, 180, 60, 255}, {40, 60, 220, 255}}
	for _, kind := range []string{
		"jpg yuvj420p", "jpg yuvj422p", "jpg yuvj444p", "jpg gray",
		"png rgb24", "png rgba", "png rgb48be", "png gray", "png gray16be", "png ya8", "png pal8",
	} {
		t.Run(kind, func(t *testing.T) {
			ext, pixels, dir := kind[:3], kind[4:], t.TempDir()
			isGrey := pixels[:2] == "gr" || pixels == "ya8"
			var want []color.Color
			for i, c := range colours {
				box := image.Rect(0, 0, 65, 49)
				var m draw.Image = image.NewPaletted(box, color.Palette{c})
				if isGrey {
					m = image.NewGray(box)
				}
				draw.Draw(m, box, image.NewUniform(c), image.Point{}, draw.Src)
				var data bytes.Buffer
				if kind == "jpg gray" { // which ffmpeg cannot write
					testenv.OK(t, jpeg.Encode(&data, m, nil))
				} else {
					testenv.OK(t, png.Encode(&data, m))
				}
				testenv.WriteFile(t, filepath.Join(dir, "made", fmt.Sprint(i, ".png")), data.String())
				want = append(want, m.At(0, 0))
			}
			name := "made"
			if kind != "jpg gray" && pixels != "pal8" {
				name = "converted"
				testenv.OK(t, os.Mkdir(filepath.Join(dir, name), 0o777))
				testenv.FFmpeg(t, "-i", dir+"/made/%d.png", "-pix_fmt", pixels, "-q:v", "1", dir+"/converted/%d."+ext)
			}
			file, err := store.Frames{Store: store.Folder{Dir: dir}, Rate: 1}.Open(t.Context(), name)
			testenv.OK(t, err)
			defer file.Release()

			clip := filepath.Join(dir, "clip.mp4")
			for _, path := range []string{file.Path, clip} {
				video, err := ffmpeg.Open(t.Context(), media.Input{Video: path})
				testenv.OK(t, err)
				defer video.Close()
				if path != clip {
					_, err = video.Cut(t.Context(), media.Job{Whole: true, Clip: clip})
					testenv.OK(t, err)
				}
				var job media.JPEGJob
				for i := range colours {
					job.Times = append(job.Times, time.Duration(i)*time.Second)
				}
				stills, err := video.JPEGs(t.Context(), job)
				testenv.OK(t, err)
				for i, still := range stills {
					m, err := jpeg.Decode(bytes.NewReader(still))
					testenv.OK(t, err)
					if got := m.At(m.Bounds().Dx()-1, m.Bounds().Dy()-1); distance(got, want[i]) > 5 {
						t.Errorf("%s shows %v for %v", filepath.Base(path), color.RGBAModel.Convert(got), want[i])
					}
				}
			}
		})
	}
}

func distance(a, b color.Color) int {
	r1, g1, b1, _ := a.RGBA()
	r2, g2, b2, _ := b.RGBA()
	apart := func(x, y uint32) int { return int(max(x, y)-min(x, y)) >> 8 }
	return max(apart(r1, r2), apart(g1, g2), apart(b1, b2))
}

func TestPackedFramesMakeTheSameVideo(t *testing.T) {
	ownCache(t)
	plain := t.TempDir()
	testenv.Frames(t, filepath.Join(plain, "a", "%d.jpg"), 40)
	testenv.Frames(t, filepath.Join(plain, "b", "%d.png"), 12)
	testenv.WriteFile(t, filepath.Join(plain, "a", "2.txt"), noise(1, 3<<20)) // which parts the frames
	files := hubtest.FilesOf(t, plain)
	for name, packing := range packings {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			pack(t, dir, packing[1], files)
			packed, err := store.Open(t.Context(), filepath.Join(dir, packing[0]))
			testenv.OK(t, err)
			for _, folder := range []string{"a", "b"} {
				want, err := content(t.Context(), store.Frames{Store: store.Folder{Dir: plain}, Rate: 3}, folder)
				testenv.OK(t, err)
				if got, err := content(t.Context(), store.Frames{Store: packed, Rate: 3}, folder); got != want {
					t.Errorf("%s gives other bytes: %v", folder, err)
				}
			}
		})
	}
}

func TestFramesThatAreABombTogetherAreRefused(t *testing.T) {
	ownCache(t)
	dir := t.TempDir()
	testenv.Frames(t, filepath.Join(dir, "%d.jpg"), 1)
	padded := testenv.ReadFile(t, filepath.Join(dir, "1.jpg")) + strings.Repeat("\x00", 20<<20)
	pack(t, dir, `zip -qr "$d/v.zip" a`, map[string]string{"a/1.jpg": padded, "a/2.jpg": padded})
	packed, err := store.Open(t.Context(), filepath.Join(dir, "v.zip"))
	testenv.OK(t, err)
	_, err = content(t.Context(), store.Frames{Store: packed, Rate: 3}, "a")
	testenv.Contains(t, fmt.Sprint(err), `"a" in v.zip`, "decompression bomb")
}
