package webmindex

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

type inMemory struct{ *bytes.Reader }

func (inMemory) Prefetch(_, _ int64) error { return nil }

func open(data []byte) (*File, error) { return Read(inMemory{bytes.NewReader(data)}, int64(len(data))) }

// sample is 20 s with a keyframe every 3 s, and sound whose bit rate is far from even.
func sample(t testing.TB) (both, sound string) {
	both, sound = filepath.Join(t.TempDir(), "both.webm"), filepath.Join(t.TempDir(), "sound.webm")
	testenv.FFmpeg(t, "-f", "lavfi", "-i", "testsrc2=s=64x36:r=10:d=20",
		"-f", "lavfi", "-i", "aevalsrc='random(0)*gt(mod(t,10),7)':s=8000:d=20",
		"-c:v", "libvpx", "-deadline", "realtime", "-g", "30", "-c:a", "libopus", "-compression_level", "0", both)
	testenv.FFmpeg(t, "-i", both, "-vn", "-c", "copy", "-dash", "1", "-cluster_time_limit", "10000", sound)
	return both, sound
}

func allBlocks(t *testing.T, f *File) (blocks []block) {
	t.Helper()
	if err := f.walk(f.firstCluster, 0, func(b block) bool { blocks = append(blocks, b); return true }); err != nil {
		t.Fatal(err)
	}
	return blocks
}

func TestPartHasEveryBlockThatASpanNeedsAndOnlyTrueOnes(t *testing.T) {
	both, sound := sample(t)
	dice := rand.New(rand.NewPCG(1, 2))
	for _, path := range []string{both, sound} {
		f, err := open([]byte(testenv.ReadFile(t, path)))
		if err != nil {
			t.Fatal(err)
		}
		all := allBlocks(t, f)
		packets := testenv.Run(t, "ffprobe", "-v", "error", "-show_entries", "packet=pts", "-of", "csv", path)
		if want := bytes.Count(packets, []byte("packet,")); len(all) != want {
			t.Fatalf("%d blocks, and ffprobe finds %d", len(all), want)
		}
		for range 100 {
			start := time.Duration(dice.IntN(220)) * 100 * time.Millisecond
			end := start + time.Duration(1+dice.IntN(5000))*time.Millisecond
			x, err := f.Part(start, end, false)
			if err != nil {
				t.Fatal(err)
			}
			var key time.Duration
			for _, b := range all {
				if b.track == f.videoTrack && b.key && b.at <= start {
					key = b.at
				}
			}
			found := 0
			for _, b := range all {
				needed := b.at >= start-audioBefore && b.at <= end+audioAfter
				if b.track == f.videoTrack {
					needed = b.at >= key && b.at < end+100*time.Millisecond
				}
				if slices.Contains(x.blocks, b) {
					found++
				} else if needed {
					t.Fatalf("%s, %v to %v: the block of track %d at %v is missing", path, start, end, b.track, b.at)
				}
			}
			if found != len(x.blocks) {
				t.Fatalf("%s, %v to %v: %d blocks are not the file's", path, start, end, len(x.blocks)-found)
			}
		}
	}
}

func FuzzPart(f *testing.F) {
	both, _ := sample(f)
	f.Add([]byte(testenv.ReadFile(f, both)))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := open(data)
		var x *Part
		if err == nil {
			x, err = file.Part(4*time.Second, 5*time.Second, false)
		}
		if err == nil {
			err = x.Write(io.Discard)
		}
		if err != nil && !errors.Is(err, ErrNoIndex) && !errors.Is(err, ErrNotWebM) {
			t.Fatal(err)
		}
	})
}
