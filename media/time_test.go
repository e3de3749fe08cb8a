package media

import (
	"errors"
	"math"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestCutDoesNotStartAtTheKeyframeBefore(t *testing.T) {
	t.Parallel()
	for _, name := range firstOf(t, 1, "h264.mov", "vp9.webm") {
		video := kinds[name].video
		video.Seconds, video.Width, video.Height = 34, 96, 64
		path := video.Make(t, filepath.Join(t.TempDir(), name))
		tr := examine(t, path)
		_, clip := tr.cutExactly(t, open(t, Input{Video: path}), 3, 33)
		first := 90
		if tr.times[0] > 0 { // Opus makes some versions of ffmpeg start the picture 7 ms late
			first = 89
		}
		if got := testenv.ClipNumbers(t, clip); !slices.Equal(got, testenv.Sequence(first, 989)) {
			t.Errorf("%s: frames %d to %d, want %d to 989", name, got[0], got[len(got)-1], first)
		}
	}
}

func TestPictureAndSoundInSeparateFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	whole := testenv.Video{}.Make(t, filepath.Join(dir, "whole.mp4"))
	picture := filepath.Join(dir, "picture.mp4")
	testenv.FFmpeg(t, "-i", whole, "-an", "-c", "copy", "-movflags",
		"frag_keyframe+empty_moov+default_base_moof+global_sidx", picture)
	tr := examine(t, whole)
	for name, codec := range map[string]string{"sound.m4a": "copy", "sound.webm": "libopus"} {
		sound := filepath.Join(dir, name)
		testenv.FFmpeg(t, "-i", whole, "-vn", "-c", codec, sound)
		tr.cutExactly(t, open(t, Input{Video: picture, Audio: sound}), 2.4, 8.4)
	}
}

func TestSoundKeepsItsPlace(t *testing.T) {
	const gap = " -af aselect=not(between(t\\,3.3\\,3.6))"
	for name, options := range someOf(t, map[string]string{
		"gap.mp4":         h264 + gap,
		"gap.mkv":         h264 + gap,
		"late.mp4":        h264 + " -af atrim=start=2.5",
		"late.ts":         h264 + " -af atrim=start=2.5",
		"ends-early.mp4":  h264 + " -af atrim=end=4.5",
		"bad-packets.mkv": h264 + " -c:a mp2 -bsf:a noise=amount=not(mod(n\\,101))",
		"surround.mkv":    h264 + " -af pan=5.1|c0=c0|c1=c0|c2=c0 -c:a ac3",
	}, "gap.mp4") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := testenv.Video{Seconds: 7, Options: options}.Make(t, filepath.Join(t.TempDir(), name))
			tr, source := examine(t, path), open(t, Input{Video: path})
			_, clip := tr.cutExactly(t, source, 1.4, 6.4)
			if len(examine(t, clip).beeps) < 3 {
				t.Error("fewer than three beeps are left")
			}
			tr.cutExactly(t, source, 0.2, 1.9)
			tr.cutExactly(t, source, 5.2, 6.9)
		})
	}
}

func TestFrameTimesAreEvenAtASplice(t *testing.T) {
	t.Parallel()
	const period = 1001.0 / 60000
	path := testenv.Video{Seconds: 3, Rate: "60000/1001"}.Make(t, filepath.Join(t.TempDir(), "source.mp4"))
	tr, source := examine(t, path), open(t, Input{Video: path})
	for _, after := range firstOf(t, 1, 2.0, 1, 3) {
		_, clip := tr.cutExactly(t, source, 0.51, (100+after+0.5)*period)
		got := examine(t, clip)
		for i, at := range append(got.times, got.length) {
			if limit := 1e-5 + 1e-3*float64(i/len(got.times)); math.Abs(at-float64(i)*period) > limit {
				t.Fatalf("ending %v after a keyframe: frame %d is at %v s, want %v", after, i, at, float64(i)*period)
			}
		}
	}
}

func TestSpanPastTheEndIsShort(t *testing.T) {
	t.Parallel()
	for _, name := range firstOf(t, 1, "h264.mov", "vp9.webm") {
		source := open(t, Input{Video: kinds[name].video.Make(t, filepath.Join(t.TempDir(), name))})
		for _, job := range []Job{
			{Start: 7 * time.Second, End: 12 * time.Second},
			{Start: 7 * time.Second, End: 10200 * time.Millisecond},
			{Start: 100 * time.Second, End: 130 * time.Second},
			{Start: 11 * time.Second, End: 60 * time.Second, EndIsLimit: true},
		} {
			var short *ShortError
			if _, err := source.Cut(t.Context(), job); !errors.As(err, &short) || short.End != job.End ||
				(short.Length-10*time.Second).Abs() > 10*time.Millisecond {
				t.Errorf("%s, %v to %v: got %v, want short with a length of 10 s", name, job.Start, job.End, err)
			}
		}
		for _, job := range []Job{
			{Start: 9020 * time.Millisecond, End: 10090 * time.Millisecond},
			{Start: 9020 * time.Millisecond, End: 60 * time.Second, EndIsLimit: true},
		} {
			job.Clip = filepath.Join(t.TempDir(), "clip")
			if result, _ := cut(t, source, job); result.Length > 1070*time.Millisecond ||
				!slices.Equal(testenv.ClipNumbers(t, job.Clip), testenv.Sequence(270, 299)) {
				t.Errorf("%s, to %v: got %+v, want frames 270 to 299", name, job.End, result)
			}
		}
	}
}

func stillNumbers(t *testing.T, source *Source, at ...float64) []int {
	t.Helper()
	return stillNumbersUntil(t, source, source.Length, at...)
}

func stillNumbersUntil(t *testing.T, source *Source, end time.Duration, at ...float64) []int {
	t.Helper()
	job := Job{End: end}
	for _, s := range at {
		job.Stills = append(job.Stills, duration(s))
	}
	_, stills := cut(t, source, job)
	var numbers []int
	for _, s := range stills {
		numbers = append(numbers, numbered.Read(s.Image))
	}
	return numbers
}

func TestStillsAfterSeeksAreThoseOfADecodeFromTheStart(t *testing.T) {
	for _, name := range firstOf(t, 1,
		"open-gop.mp4", "h264.mov", "late-start.ts", "hevc.mp4", "vp9.webm", "no-timestamps.avi",
	) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			video := kinds[name].video
			video.Seconds, video.Width, video.Height = 56, 96, 64
			path := video.Make(t, filepath.Join(t.TempDir(), name))
			tr := examine(t, path)
			want := []int{tr.numbers[tr.onScreen(5)], tr.numbers[tr.onScreen(31)], tr.numbers[tr.onScreen(55)]}
			if got := stillNumbers(t, open(t, Input{Video: path}), 55, 5, 31, 5); !slices.Equal(got, want) {
				t.Errorf("got frames %v, want %v", got, want)
			}
		})
	}
}

func TestHundredsOfStills(t *testing.T) {
	t.Parallel()
	path := testenv.Video{Seconds: 45, Width: 64, Height: 60}.Make(t, filepath.Join(t.TempDir(), "source.mp4"))
	var at []float64
	var want []int
	for frame := 1; frame < 1350; frame += 3 {
		at, want = append(at, float64(frame)/30+0.01), append(want, frame)
	}
	if got := stillNumbers(t, open(t, Input{Video: path}), at...); !slices.Equal(got, want) {
		t.Errorf("got frames %v, want every third from 1", got)
	}
}

func TestVariableFrameRate(t *testing.T) {
	t.Parallel()
	// 100 frames each at 20, 10 and 30 a second.
	retime := " -vf settb=1/600,setpts=30*N+30*max(N-100\\,0)-40*max(N-200\\,0) -fps_mode passthrough -enc_time_base 1/600 -an -frames:v 300"
	path := testenv.Video{Seconds: 19, Options: h264 + retime}.Make(t, filepath.Join(t.TempDir(), "source.mp4"))
	source := open(t, Input{Video: path})
	if got := stillNumbers(t, source, 4.99, 10.05, 15.04); !slices.Equal(got, []int{99, 150, 201}) {
		t.Errorf("got frames %v, want 99, 150 and 201", got)
	}
	examine(t, path).cutExactly(t, source, 10.08, 16)
}

func TestFramesHiddenByAnEditListNeitherCountNorAppear(t *testing.T) {
	t.Parallel()
	whole := testenv.Video{Seconds: 12}.Make(t, filepath.Join(t.TempDir(), "whole.mp4"))
	path := filepath.Join(t.TempDir(), "copied.mp4")
	testenv.FFmpeg(t, "-ss", "7", "-i", whole, "-c", "copy", path)
	source := open(t, Input{Video: path})
	result, clip := examine(t, path).cutExactly(t, source, 0, 3)
	if got := testenv.ClipNumbers(t, clip); result.Method != Splice || source.Length != 5*time.Second ||
		!slices.Equal(got, testenv.Sequence(210, 299)) {
		t.Errorf("%s of a %v source shows %v, want a splice of a 5 s one with 210 to 299", result.Method, source.Length,
			got)
	}
}
