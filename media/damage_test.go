package media

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// changeFrame changes the bytes of the keyframe before a time in an MP4 file, but not its headers.
func changeFrame(t *testing.T, path string, at float64, change func([]byte)) {
	t.Helper()
	movie, _, err := readClip(path)
	if err != nil {
		t.Fatal(err)
	}
	packets, err := movie.Video.Samples(duration(at), duration(at+1))
	if err != nil {
		t.Fatal(err)
	}
	const headers = 24
	content := []byte(testenv.ReadFile(t, path))
	change(content[packets[0].Offset:][headers : packets[0].Size-headers])
	testenv.WriteFile(t, path, string(content))
}

func scramble(t *testing.T, path string, at float64) {
	t.Helper()
	changeFrame(t, path, at, func(b []byte) { _, _ = rand.NewChaCha8([32]byte{}).Read(b) })
}

func TestDamageInTheCopiedPartIsNamed(t *testing.T) {
	t.Parallel()
	intact := sourceOfKind(t, "h264.mp4")
	copied := func() string {
		return testenv.WriteFile(t, filepath.Join(t.TempDir(), "source.mp4"), testenv.ReadFile(t, intact))
	}
	// The span has the GOPs from 1.67, 3.34 and 5.01 s; the second is copied and never decoded.
	job := Job{Start: time.Second, End: 6 * time.Second, Clip: filepath.Join(t.TempDir(), "clip"), Check: true}
	if result, _ := cut(t, open(t, Input{Video: intact}), job); result.Method != Splice {
		t.Errorf("an intact source was checked and made by %s (%s)", result.Method, result.Why)
	}
	if err := open(t, Input{Video: job.Clip}).Check(t.Context()); err != nil {
		t.Errorf("an intact clip: %v", err)
	}

	zeros, noise := copied(), copied()
	changeFrame(t, zeros, 4, func(b []byte) { clear(b[len(b)/2:]) })
	scramble(t, noise, 4)
	if _, err := open(t, Input{Video: noise}).Cut(t.Context(), job); !errors.Is(err, ErrDamaged) {
		t.Errorf("noise, with a check: got %v, want ErrDamaged", err)
	}
	job.Check = false
	if _, err := open(t, Input{Video: zeros}).Cut(t.Context(), job); !errors.Is(err, ErrDamaged) {
		t.Errorf("zeros, with no check: got %v, want ErrDamaged", err)
	}
	cut(t, open(t, Input{Video: noise}), job)
	if err := open(t, Input{Video: job.Clip}).Check(t.Context()); !errors.Is(err, ErrDamaged) {
		t.Errorf("a clip into which noise was copied: got %v, want ErrDamaged", err)
	}
}

func TestTransportStreamThatStartsInMidGOP(t *testing.T) {
	for _, name := range firstOf(t, 1, "late-start.ts", "open-gop.ts", "hevc.ts", "mpeg2-b-frames.ts") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole := sourceOfKind(t, name)
			content := testenv.ReadFile(t, whole)
			// A capture starts at any byte, and not only at one of the stream's 188-byte packets.
			path := testenv.WriteFile(t, filepath.Join(t.TempDir(), name), content[len(content)/10+7:])
			source, tr := open(t, Input{Video: path}), truthOfKind(t, name)
			lost := open(t, Input{Video: whole}).Length - source.Length
			key := tr.keys[slices.IndexFunc(tr.keys, func(at float64) bool { return at > lost.Seconds()+0.05 })]

			for _, span := range [][2]float64{{0, 3}, {3.31, 5.5}} {
				job := Job{Start: duration(span[0]), End: duration(span[1]), Clip: filepath.Join(t.TempDir(), "clip")}
				job.Stills = []time.Duration{0}
				result, stills := cut(t, source, job)
				first := tr.onScreen(max(key, lost.Seconds()+span[0]))
				want := tr.numbers[first : tr.onScreen(lost.Seconds()+span[1]-3e-6)+1]
				if got := testenv.ClipNumbers(t, job.Clip); !slices.Equal(got, want) ||
					numbered.Read(stills[0].Image) != want[0] {
					t.Errorf("%v s shows\n%v, want\n%v", span, got, want)
				}
				files, err := source.JPEGs(t.Context(), JPEGJob{Times: []time.Duration{job.Start}})
				testenv.OK(t, err)
				tr.checkJPEGs(t, name, JPEGJob{Times: []time.Duration{duration(tr.times[first])}}, files)
				if !result.Sound || (result.Method == Splice) != (kinds[name].why == "") {
					t.Errorf("%v s: got %+v", span, result)
				}
			}
		})
	}
}

// With several threads, ffmpeg can put out a patched frame before it fails.
func TestDamageInTheLastStillIsNamed(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "source.mp4")
	scramble(t, testenv.WriteFile(t, path, testenv.ReadFile(t, sourceOfKind(t, "h264.mp4"))), 4)
	job := Job{Whole: true, Stills: someFrames.Times, OnStill: func(Still) error { return nil }, Threads: 2}
	if _, err := open(t, Input{Video: path}).Cut(t.Context(), job); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v, want ErrDamaged", err)
	}
}

// A frame that lacks a slice is patched up with no error, and only a flag on it says so. Threads can lose the flag.
func TestConcealmentIsFoundWithAnyThreads(t *testing.T) {
	t.Parallel()
	video := testenv.Video{Seconds: 3, Rate: "10", Options: testenv.H264 + " -g 10 -slices 2 -an"}
	path := video.Make(t, filepath.Join(t.TempDir(), "source.mp4"))
	movie, _, err := readClip(path)
	testenv.OK(t, err)
	packets, err := movie.Video.Samples(duration(1.5), duration(2))
	testenv.OK(t, err)
	content := []byte(testenv.ReadFile(t, path))
	const fillerUnit = 12
	frame := content[packets[0].Offset:]
	frame[4+binary.BigEndian.Uint32(frame)+4] = fillerUnit // was the second slice
	source := open(t, Input{Video: testenv.WriteFile(t, path, string(content))})
	for threads := range 9 {
		_, err := source.Cut(t.Context(), Job{Whole: true, Check: true, Threads: threads})
		if !errors.Is(err, ErrDamaged) || strings.Contains(err.Error(), "packets") {
			t.Errorf("%d threads: got %v, want ErrDamaged and no working file's name", threads, err)
		}
	}
}

// HEVC's decoder only logs some damage, and VP9's fails on some with no message. Most goes unnoticed by either.
func TestDamageThatADecoderNoticesIsNamed(t *testing.T) {
	for name, codec := range map[string]string{
		"hevc": "-c:v libx265 -x265-params log-level=none", "vp9": "-c:v libvpx-vp9 -deadline realtime",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			video := testenv.Video{Seconds: 1, Rate: "5", Options: codec + " -pix_fmt yuv420p -an"}
			path := video.Make(t, filepath.Join(t.TempDir(), "source.mp4"))
			intact := testenv.ReadFile(t, path)
			noticed := 0
			for seed := byte(0); seed < 100 && noticed < 3; seed++ {
				changeFrame(t, testenv.WriteFile(t, path, intact), 0, func(b []byte) {
					_, _ = rand.NewChaCha8([32]byte{seed}).Read(b[4*int(seed):])
				})
				plain := exec.CommandContext(t.Context(), "ffmpeg", "-v", "error", "-i", path, "-f", "null", "-")
				if said, err := plain.CombinedOutput(); err == nil && len(said) == 0 {
					continue
				}
				if err := open(t, Input{Video: path}).Check(t.Context()); !errors.Is(err, ErrDamaged) {
					t.Errorf("seed %d: got %v, want ErrDamaged", seed, err)
				}
				noticed++
			}
			if noticed == 0 {
				t.Error("ffmpeg noticed none of the damage")
			}
		})
	}
}
