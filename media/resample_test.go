package media

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"sync"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// resampleAll does jobs at once. They all wait for one core, so they share its runs.
func resampleAll(t *testing.T, jobs ...ResampleJob) ([]*ResampleResult, []error) {
	r := jobs[0].From.ff.NewResampler()
	r.idle = 0
	results, errs := make([]*ResampleResult, len(jobs)), make([]error, len(jobs))
	var running sync.WaitGroup
	for i, job := range jobs {
		queued, ended := len(r.waiting), make(chan struct{})
		running.Go(func() {
			defer close(ended)
			results[i], errs[i] = r.Resample(t.Context(), job)
		})
		for arrived := false; !arrived; {
			select {
			case <-ended:
				arrived = true
			case <-time.After(time.Millisecond):
				r.mu.Lock()
				arrived = len(r.waiting) > queued
				r.mu.Unlock()
			}
		}
	}
	r.idle = 1
	r.enqueue(nil)
	running.Wait()
	return results, errs
}

// resample gives jobs their paths, and does them. They must succeed.
func resample(t *testing.T, jobs ...ResampleJob) (results []*ResampleResult, paths []string) {
	t.Helper()
	for i := range jobs {
		if jobs[i].Path = filepath.Join(t.TempDir(), "100%d"); jobs[i].JPEG {
			testenv.OK(t, os.Mkdir(jobs[i].Path, 0o777))
		}
		paths = append(paths, jobs[i].Path)
	}
	results, errs := resampleAll(t, jobs...)
	testenv.OK(t, errors.Join(errs...))
	return results, paths
}

// atRate is the numbers of the frames on screen at a job's rate.
func (tr truth) atRate(job ResampleJob) (numbers []int) {
	for k := 0.0; k/job.FPS < (job.End-job.Start).Seconds()-1e-9; k++ {
		at := min(job.Start.Seconds()+math.Ceil(k*1000/job.FPS-1e-6)/1000, job.End.Seconds()-3e-6)
		numbers = append(numbers, tr.numbers[tr.onScreen(at)])
	}
	return numbers
}

// judgeAtRate fails the test unless a file has the job's frames at an even rate, and its sound in step.
func (tr truth) judgeAtRate(t *testing.T, job ResampleJob, result *ResampleResult, path string) {
	t.Helper()
	got, want := examine(t, path), tr.atRate(job)
	if !slices.Equal(got.numbers, want) {
		t.Fatalf("at %v a second, it shows\n%v, want\n%v", job.FPS, got.numbers, want)
	}
	for k, at := range got.times {
		if math.Abs(at-float64(k)/job.FPS) > 1e-4 {
			t.Fatalf("at %v a second, frame %d is at %v s", job.FPS, k, at)
		}
	}
	if v := got.streams[0]; result.Frames != len(want) || result.Width != v.Width || result.Height != v.Height ||
		math.Abs(result.Length.Seconds()-got.length) > 0.002 || result.Sound != (len(got.streams) > 1) {
		t.Errorf("the result is %+v, and the file %+v for %v s", result, got.streams, got.length)
	}
	heard := tr.beeps[sort.SearchFloat64s(tr.beeps, job.Start.Seconds()):sort.SearchFloat64s(tr.beeps, job.End.Seconds())]
	if job.Mute {
		heard = nil
	}
	if !slices.EqualFunc(got.beeps, heard, func(a, b float64) bool { return math.Abs(a+job.Start.Seconds()-b) < 0.02 }) {
		t.Errorf("beeps are heard at %v, want the source's %v from %v", got.beeps, heard, job.Start)
	}
}

func TestResampledFramesAreThoseOnScreen(t *testing.T) {
	for name := range someOf(t, maps.Clone(kinds), "h264.mp4", "vfr.mp4", "late-start.ts", "vp9.webm") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr := truthOfKind(t, name)
			span := ResampleJob{From: open(t, Input{Video: sourceOfKind(t, name)}), Start: duration(2.31), End: duration(6.52)}
			slow, fast, every, frames := span, span, span, span
			slow.FPS, slow.MaxSide, slow.SpeechAudio = 1.5, 128, true
			fast.FPS = 70.3 // above every source's
			every.ShortSide = 120
			frames.FPS, frames.JPEG, frames.End = 45, true, duration(3.2)
			results, paths := resample(t, slow, fast, every, frames)

			tr.judgeAtRate(t, slow, results[0], paths[0])
			tr.judgeAtRate(t, fast, results[1], paths[1])
			if got := tr.judge(t, paths[2], 2.31, 6.52); results[2].Frames != len(got.numbers) ||
				got.streams[0].Height != 120 || results[0].Width != 128 {
				t.Errorf("the results are %+v and %+v", results[0], results[2])
			}
			var numbers []int
			for _, path := range results[3].JPEGs {
				numbers = append(numbers, testenv.StillNumber(t, path))
			}
			if want := tr.atRate(frames); !slices.Equal(numbers, want) {
				t.Errorf("the JPEG files show %v, want %v", numbers, want)
			}
		})
	}
}

func TestResamplingALongSpanJoinsItsSegments(t *testing.T) {
	t.Parallel()
	path := testenv.Video{Seconds: 50, Width: 96, Height: 60}.Make(t, filepath.Join(t.TempDir(), "long.mp4"))
	tr, source := examine(t, path), open(t, Input{Video: path})
	var jobs []ResampleJob
	for _, fps := range []float64{0.07, 12, 31, 0.001} {
		job := ResampleJob{From: source, Start: duration(0.5), End: duration(49.5), FPS: fps, Mute: fps > 1}
		c, err := newResampling(t.Context(), job)
		testenv.OK(t, err)
		if c.cleanUp(); len(c.segments) < 3 && fps > 0.001 {
			t.Fatalf("at %v a second it has %d segments", fps, len(c.segments))
		}
		jobs = append(jobs, job)
	}
	results, paths := resample(t, jobs...)
	for i, job := range jobs {
		tr.judgeAtRate(t, job, results[i], paths[i])
	}
}

func TestShortSpansShareARunAndKeepTheirBytes(t *testing.T) {
	t.Parallel()
	source, runs := countingRuns(t, open(t, Input{Video: sourceOfKind(t, "h264.mp4")}))
	var jobs []ResampleJob
	for i := range 6 {
		jobs = append(jobs, ResampleJob{From: source, Start: duration(float64(i / 2)), End: 5 * time.Second, FPS: 2})
	}
	_, together := resample(t, jobs...)
	if n := runs("libx264"); n != 1 {
		t.Errorf("ffmpeg ran %d times", n)
	}
	if _, alone := resample(t, jobs[3]); testenv.ReadFile(t, alone[0]) != testenv.ReadFile(t, together[3]) {
		t.Error("a job's bytes depend on the other jobs")
	}
}

func TestAResampleJobFailsAlone(t *testing.T) {
	t.Parallel()
	path, dir := sourceOfKind(t, "h264.mp4"), t.TempDir()
	good := open(t, Input{Video: path})
	packets, err := good.video.window(0, time.Second)
	testenv.OK(t, err)
	content := []byte(testenv.ReadFile(t, path))
	copy(content[packets[0].Offset+packets[0].Size/2:], bytes.Repeat([]byte{0xff}, int(packets[0].Size/4)))
	damaged := open(t, Input{Video: testenv.WriteFile(t, filepath.Join(dir, "damaged.mp4"), string(content))})

	job := ResampleJob{From: good, Start: duration(0.5), End: duration(2.5), FPS: 2, Path: filepath.Join(dir, "small")}
	broken, late, narrow := job, job, job
	broken.From, broken.Path, late.End, narrow.Crop = damaged, filepath.Join(dir, "broken"), 8*time.Second, 100
	results, errs := resampleAll(t, broken, late, narrow, job)
	if !errors.Is(errs[0], ErrDamaged) || !errors.As(errs[1], new(*ShortError)) ||
		!errors.Is(errs[2], ErrCropTooLarge) || errs[3] != nil {
		t.Fatalf("the errors are %v", errs)
	}
	truthOfKind(t, "h264.mp4").judgeAtRate(t, job, results[3], job.Path)
}

// The crop keeps the middle two of six bars. Two sources are stored on their side or squeezed.
func TestResampledPictureHasItsColoursAndItsCentre(t *testing.T) {
	black, red, skin := color.RGBA{0, 0, 0, 255}, color.RGBA{191, 0, 0, 255}, color.RGBA{224, 172, 140, 255}
	bars := []color.RGBA{black, black, red, skin, black, black}
	grey := func(level uint8) color.RGBA { return color.RGBA{level, level, level, 255} }
	hlg := tagged("bt2020", "bt2020nc", "tv", "yuv420p10le") + ":color_primaries=bt2020:color_trc=" + transferHLG
	for name, c := range map[string]struct {
		options    string
		bars, want []color.RGBA
	}{
		"709.mp4":      {tagged("bt709", "bt709", "tv", "yuv420p"), bars, bars[2:4]},
		"601-full.mkv": {tagged("bt601", "bt470bg", "pc", "yuv420p"), bars, bars[2:4]},
		"rgb.mkv":      {"-c:v ffv1 -pix_fmt bgr0", bars, bars[2:4]},
		"squeezed.mp4": {"-vf scale=96:64,setsar=2,format=yuv420p", bars, bars[2:4]},
		"turned.mp4":   {"-vf transpose=cclock,format=yuv420p -movflags faststart", bars, bars[2:4]},
		"hlg.mp4":      {hlg, []color.RGBA{black, grey(97), grey(191), black}, []color.RGBA{grey(108), grey(232)}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := barsVideo(t, name, c.options, c.bars)
			if name == "turned.mp4" {
				setMatrix(t, path, [4]int32{0, 1 << 16, -1 << 16, 0})
			}
			video := ResampleJob{From: open(t, Input{Video: path}), End: time.Second, FPS: 2, CRF: 6}
			video.Scaling = Scaling{ShortSide: 96, Crop: 96}
			frames := video
			frames.JPEG = true
			results, paths := resample(t, video, frames)
			// ffmpeg reads the file by its tags, so this also tells whether those are true.
			shown, err1 := png.Decode(bytes.NewReader(testenv.FFmpeg(t, "-i", "file:"+paths[0], "-frames:v", "1",
				"-vf", "scale=flags=accurate_rnd+full_chroma_int,format=rgb24", "-c:v", "png", "-f", "image2pipe", "-")))
			still, err2 := jpeg.Decode(bytes.NewBufferString(testenv.ReadFile(t, results[1].JPEGs[1])))
			testenv.OK(t, cmp.Or(err1, err2))
			for kind, picture := range map[string]image.Image{"MP4": shown, "JPEG": still} {
				for _, x := range []int{8, 39, 56, 87} {
					got, want := color.RGBAModel.Convert(picture.At(x, 48)).(color.RGBA), c.want[x/48]
					off := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
					if size := picture.Bounds().Size(); size != image.Pt(96, 96) ||
						max(off(got.R, want.R), off(got.G, want.G), off(got.B, want.B)) > 4 {
						t.Errorf("the %s is %v, and %v at %d; want %v", kind, size, got, x, want)
					}
				}
			}
		})
	}
}
