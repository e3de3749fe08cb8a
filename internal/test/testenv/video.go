package testenv

import (
	"bytes"
	"cmp"
	"image"
	_ "image/jpeg" // stills
	_ "image/png"  // stills
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/numbered"
)

// H264 are ffmpeg's options for the usual kind of source: B-frames, a keyframe every 50 frames.
const H264 = "-c:v libx264 -preset ultrafast -coder 1 -pix_fmt yuv420p -sc_threshold 0 -g 50 -bf 3 -b-pyramid normal " +
	"-c:a aac -aac_coder fast"

// Video describes numbered video (see package numbered). The zero value is 10 s of 160x90 H264
// at 30 frames a second, with beeps.
type Video struct {
	Seconds       float64
	Width, Height int
	Rate          string
	Options       string // ffmpeg's output options, split at spaces
}

// Make writes the video, and its folder, and returns its path.
func (v Video) Make(t testing.TB, path string) string {
	t.Helper()
	OK(t, os.MkdirAll(filepath.Dir(path), 0o777))
	args := []string{
		"-f", "lavfi", "-i", numbered.Picture(cmp.Or(v.Width, 160), cmp.Or(v.Height, 90), cmp.Or(v.Rate, "30")),
		"-f", "lavfi", "-i", numbered.Sound,
		"-t", strconv.FormatFloat(cmp.Or(v.Seconds, 10), 'f', -1, 64),
	}
	args = append(args, strings.Fields(cmp.Or(v.Options, H264))...)
	FFmpeg(t, append(args, "file:"+path)...)
	return path
}

// FFmpeg runs ffmpeg quietly and returns its standard output.
func FFmpeg(t testing.TB, args ...string) []byte {
	t.Helper()
	return Run(t, "ffmpeg", append([]string{"-v", "error", "-y", "-nostdin"}, args...)...)
}

// ClipNumbers decodes numbered video from its start and returns the number on each frame.
func ClipNumbers(t testing.TB, path string) []int {
	t.Helper()
	return NumbersOfClips(t, path)[0]
}

// NumbersOfClips is ClipNumbers for several files, at the cost of one start of ffmpeg.
func NumbersOfClips(t testing.TB, paths ...string) [][]int {
	t.Helper()
	dir := t.TempDir()
	decoded := func(i int) string { return filepath.Join(dir, strconv.Itoa(i)) }
	var inputs, outputs []string
	for i, path := range paths {
		inputs = append(inputs, "-threads", "1", "-i", "file:"+path)
		outputs = slices.Concat(outputs, []string{"-map", strconv.Itoa(i) + ":v:0"}, NumberOptions())
		outputs = append(outputs, "file:"+decoded(i))
	}
	FFmpeg(t, append(inputs, outputs...)...)
	numbers := make([][]int, len(paths))
	for i := range paths {
		numbers[i] = ReadNumbers([]byte(ReadFile(t, decoded(i))))
	}
	return numbers
}

// NumberOptions are ffmpeg's options for an output that ReadNumbers reads.
func NumberOptions() []string {
	return strings.Fields("-fps_mode passthrough -vf scale=64:60:flags=neighbor,format=gray,setpts=N/TB -f rawvideo")
}

// ReadNumbers returns the number on each frame of such an output.
func ReadNumbers(raw []byte) (numbers []int) {
	const width, height = 64, 60
	box := image.Rect(0, 0, width, height)
	for pixels := range slices.Chunk(raw, width*height) {
		numbers = append(numbers, numbered.Read(&image.Gray{Pix: pixels, Stride: width, Rect: box}))
	}
	return numbers
}

// StillNumber returns the number on a JPEG or PNG still of numbered video.
func StillNumber(t testing.TB, path string) int {
	t.Helper()
	still, _, err := image.Decode(bytes.NewBufferString(ReadFile(t, path)))
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return numbered.Read(still)
}

// Sequence is first, first+1, ... last: the numbers that an exact clip shows.
func Sequence(first, last int) []int {
	var numbers []int
	for n := first; n <= last; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

// Frames writes count frames of numbered video, from frame 0, as images. pattern is a path such as dir/%05d.jpg, and
// options are ffmpeg's for the output.
func Frames(t testing.TB, pattern string, count int, options ...string) {
	t.Helper()
	OK(t, os.MkdirAll(filepath.Dir(pattern), 0o777))
	args := []string{"-f", "lavfi", "-i", numbered.Picture(160, 90, "30"), "-frames:v", strconv.Itoa(count), "-q:v", "3"}
	FFmpeg(t, slices.Concat(args, options, []string{pattern})...)
}
