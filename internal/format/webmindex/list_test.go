package webmindex

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// Package media holds listings to ffprobe's. Here any bytes must give a refusal, or frames that can be copied.
func FuzzList(f *testing.F) {
	video := testenv.Video{Seconds: 0.2, Width: 64, Height: 60, Options: "-c:v libvpx-vp9 -pix_fmt yuv420p -c:a libopus"}
	whole := []byte(testenv.ReadFile(f, video.Make(f, filepath.Join(f.TempDir(), "seed.webm"))))
	if l, err := List(bytes.NewReader(whole), int64(len(whole))); err != nil || len(l.Frames) != 6 {
		f.Fatalf("got %+v, %v; want 6 frames", l, err)
	}
	f.Add(whole)
	f.Add(whole[:len(whole)/2])
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := List(bytes.NewReader(data), int64(len(data)))
		if errors.Is(err, ErrNoIndex) || errors.Is(err, ErrNotWebM) {
			return
		}
		testenv.OK(t, err)
		var written bytes.Buffer
		testenv.OK(t, l.Write(&written, bytes.NewReader(data), l.Frames))
		copied, err := List(bytes.NewReader(written.Bytes()), int64(written.Len()))
		testenv.OK(t, err)
		same := func(a, b Frame) bool {
			return a.Time == b.Time && a.Key == b.Key &&
				bytes.Equal(data[a.Offset:][:a.Size], written.Bytes()[b.Offset:][:b.Size])
		}
		if !slices.EqualFunc(l.Frames, copied.Frames, same) {
			t.Errorf("the frames %v were copied as %v", l.Frames, copied.Frames)
		}
	})
}
