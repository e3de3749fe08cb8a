package media

import (
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/format/mp4index"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestAnyFileNameIsJustAName(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	for _, ext := range firstOf(t, 1, ".mkv", ".mp4") {
		plain := testenv.Video{Seconds: 3}.Make(t, filepath.Join(dir, "plain"+ext))
		tr := examine(t, plain)
		for _, name := range firstOf(t, 1, `-s3:it's a|"clip" [1]; 50%d`, "-abcDEF1234", "concat:a|b", "s3:x") {
			testenv.WriteFile(t, name+ext, testenv.ReadFile(t, plain))
			if err := os.MkdirAll(name, 0o777); err != nil {
				t.Fatal(err)
			}
			job := Job{
				Start:   time.Second,
				End:     2 * time.Second,
				Clip:    name + ".clip",
				TempDir: name,
				Sketch:  []time.Duration{0},
			}
			cut(t, open(t, Input{Video: name + ext}), job)
			tr.judge(t, job.Clip, 1, 2)
			if left, _ := os.ReadDir(name); len(left) > 0 {
				t.Errorf("working files were left: %v", left)
			}
		}
	}
}

func TestWhatIsNotVideoIsRefusedByName(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testenv.Video{Seconds: 1}.Make(t, filepath.Join(dir, "other.ts"))
	testenv.Video{Seconds: 1, Options: "-vn"}.Make(t, filepath.Join(dir, "sound.m4a"))
	for name, content := range map[string]string{
		"empty.mp4":    "",
		"page.mp4":     "<html>Sign in</html>",
		"playlist.mp4": "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
		"list.m3u8":    "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
		"concat.mp4":   "ffconcat version 1.0\nfile other.ts\n",
		"sound.mp4":    testenv.ReadFile(t, filepath.Join(dir, "sound.m4a")),
	} {
		ff, err := Find()
		if err != nil {
			t.Fatal(err)
		}
		_, err = ff.Open(t.Context(), Input{Video: testenv.WriteFile(t, filepath.Join(dir, name), content)})
		if err == nil || !strings.HasPrefix(err.Error(), name+" is not a video") ||
			strings.Contains(err.Error(), dir) ||
			strings.Contains(err.Error(), "0x") {
			t.Errorf("%s: got %v, want a refusal with no folder or address in it", name, err)
		}
	}
}

func TestDamagedSourceFailsInsteadOfGivingAPatchedFrame(t *testing.T) {
	t.Parallel()
	for _, name := range firstOf(t, 1, "source.mp4", "source.mkv", "source.ts") {
		path := testenv.Video{
			Seconds: 6,
			Width:   320,
			Height:  180,
			Options: h264 + " -an -movflags faststart",
		}.Make(
			t,
			filepath.Join(t.TempDir(), name),
		)
		whole := testenv.ReadFile(t, path)
		middle := len(whole) / 2
		noise := make([]byte, 20_000)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
		for damage, content := range map[string]string{
			"cut short": whole[:middle],
			"zeros":     whole[:middle] + strings.Repeat("\x00", len(noise)) + whole[middle+len(noise):],
			"noise":     whole[:middle] + string(noise) + whole[middle+len(noise):],
		} {
			source := open(t, Input{Video: testenv.WriteFile(t, path, content)})
			if got := stillNumbersUntil(t, source, time.Second, 0.5); got[0] != 15 {
				t.Errorf("%s, %s: got frame %d from before the damage, want 15", name, damage, got[0])
			}
			job := Job{Start: 2 * time.Second, End: 5 * time.Second, Clip: filepath.Join(t.TempDir(), "clip")}
			if result, err := source.Cut(t.Context(), job); err == nil {
				t.Errorf("%s, %s: got %+v, want an error", name, damage, result)
			}
		}
	}
}

// copying writes what is read from one file to the same place in another.
type copying struct{ from, to *os.File }

func (c copying) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.from.ReadAt(p, offset)
	_, writeErr := c.to.WriteAt(p[:n], offset)
	return n, errors.Join(err, writeErr)
}

// onlyRanges makes a copy of an MP4 file that has just the bytes which mp4index names for a span.
func onlyRanges(t *testing.T, path string, start, end time.Duration) (sparse string, share float64) {
	t.Helper()
	size := int64(len(testenv.ReadFile(t, path)))
	sparse = testenv.WriteFile(t, filepath.Join(t.TempDir(), "sparse"), strings.Repeat("\x00", int(size)))
	from, fromErr := os.Open(path)
	to, toErr := os.OpenFile(sparse, os.O_WRONLY, 0)
	if err := errors.Join(fromErr, toErr); err != nil {
		t.Fatal(err)
	}
	defer from.Close()
	defer to.Close()
	movie, err := mp4index.Read(copying{from, to}, size)
	if err != nil {
		t.Fatal(err)
	}
	ranges, err := movie.Ranges(start, end)
	for _, r := range ranges {
		_, readErr := io.Copy(io.Discard, io.NewSectionReader(copying{from, to}, r.Offset, r.Size))
		err, share = errors.Join(err, readErr), share+float64(r.Size)/float64(size)
	}
	if err != nil {
		t.Fatal(err)
	}
	return sparse, share
}

func TestASpansRangesGiveTheSameClipAsTheWholeFile(t *testing.T) {
	for _, name := range firstOf(t, 1, "h264.mp4", "fragments.mp4", "open-gop.mp4", "hevc.mp4") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			video := kinds[name].video
			video.Seconds = 20
			path := video.Make(t, filepath.Join(t.TempDir(), name))
			for _, start := range firstOf(t, 1, 10.01, 0, 15) {
				sparse, share := onlyRanges(t, path, duration(start), duration(start+5))
				var clips []string
				for _, path := range []string{path, sparse} {
					job := Job{
						Start: duration(start),
						End:   duration(start + 5),
						Clip:  filepath.Join(t.TempDir(), "clip"),
					}
					cut(t, open(t, Input{Video: path}), job)
					clips = append(clips, testenv.ReadFile(t, job.Clip))
				}
				if clips[0] != clips[1] || share > 0.45 {
					t.Errorf("from %v s: the same clip: %v, from %.0f%% of the file", start, clips[0] == clips[1],
						100*share)
				}
			}
		})
	}
}

func TestFFmpegIsFoundAndHasWhatIsNeeded(t *testing.T) {
	ff, err := Find()
	if err != nil {
		t.Fatal(err)
	}
	version, err := ff.Version(t.Context())
	lacks, lacksErr := ff.MissingFeatures(t.Context())
	if err != nil || lacksErr != nil || len(lacks) > 0 {
		t.Errorf("version: %v; lacking %v: %v", err, lacks, lacksErr)
	}
	testenv.Contains(t, string(testenv.Run(t, "ffmpeg", "-version")), "ffmpeg version "+version+" ")

	t.Setenv("PATH", t.TempDir())
	if _, err := Find(); !errors.Is(err, ErrNoFFmpeg) {
		t.Errorf("with an empty PATH: got %v, want ErrNoFFmpeg", err)
	}
}
