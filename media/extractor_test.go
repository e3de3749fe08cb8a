package media

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// checkJPEGs holds files to the frames that are on screen at the job's times.
func (tr truth) checkJPEGs(t *testing.T, name string, job JPEGJob, files [][]byte) {
	t.Helper()
	if len(files) != len(job.Times) {
		t.Fatalf("%s: got %d frames of %d", name, len(files), len(job.Times))
	}
	for i, file := range files {
		picture, err := jpeg.Decode(bytes.NewReader(file))
		testenv.OK(t, err)
		if got, want := numbered.Read(picture), tr.numbers[tr.onScreen(job.Times[i].Seconds())]; got != want {
			t.Errorf("%s at %v: frame %d, want %d", name, job.Times[i], got, want)
		}
		if width := picture.Bounds().Dx(); job.MaxSide > 0 && width != job.MaxSide {
			t.Errorf("%s at %v: a width of %d, want %d", name, job.Times[i], width, job.MaxSide)
		}
	}
}

// A call is the arguments and results of Extractor.JPEGs.
type call struct {
	ctx    context.Context
	source *Source
	jobs   []JPEGJob
	files  [][][]byte
	err    error
}

// together makes the calls before the extractor gets its one worker, so that they share its runs.
func together(t *testing.T, e *Extractor, calls ...*call) (wait func()) {
	t.Helper()
	e.workers, e.finished = 0, time.Hour
	var group sync.WaitGroup
	for i, c := range calls {
		group.Go(func() { c.files, c.err = e.JPEGs(c.ctx, c.source, c.jobs...) })
		testenv.Await(t, time.Minute, time.Millisecond, func() error {
			e.mu.Lock()
			defer e.mu.Unlock()
			if len(e.queue) <= i {
				return errors.New("the call is not queued")
			}
			return nil
		})
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.workers = 1
	e.dispatch()
	return group.Wait
}

func keyframesOf(t *testing.T, source *Source) []time.Duration {
	t.Helper()
	survey, err := source.Survey(Job{Whole: true})
	testenv.OK(t, err)
	return survey.Keyframes
}

func TestSourcesGiveTheirFramesInAnyCompany(t *testing.T) { extractKinds(t, commonKinds) }

func extractKinds(t *testing.T, names []string) {
	t.Helper()
	var calls []*call
	for _, name := range names {
		source := open(t, Input{Video: sourceOfKind(t, name)})
		keys := keyframesOf(t, source)
		last := keys[len(keys)-1]
		// In an open GOP, the frame before a keyframe is stored after it.
		few := JPEGJob{Times: []time.Duration{source.Length, last, max(last-time.Millisecond, 0), 500 * time.Millisecond}}
		small := JPEGJob{Times: []time.Duration{2500 * time.Millisecond, 500 * time.Millisecond}, MaxSide: 128}
		calls = append(calls, &call{ctx: t.Context(), source: source, jobs: []JPEGJob{few, {}, small}})
	}
	together(t, find(t).NewExtractor(), calls...)()

	for i, c := range calls {
		t.Run(names[i], func(t *testing.T) {
			t.Parallel()
			testenv.OK(t, c.err)
			tr := truthOfKind(t, names[i])
			for n, job := range c.jobs {
				tr.checkJPEGs(t, names[i], job, c.files[n])
			}
			// Here the frames come of decoding all that lie before them.
			every := JPEGJob{Times: slices.Clone(c.jobs[0].Times)}
			for _, at := range tr.times {
				every.Times = append(every.Times, duration(at))
			}
			files, err := c.source.JPEGs(t.Context(), every)
			testenv.OK(t, err)
			tr.checkJPEGs(t, names[i], every, files)
			if !reflect.DeepEqual(files[:len(c.files[0])], c.files[0]) {
				t.Error("the files differ with what else is asked for")
			}

			counted, runs := countingRuns(t, c.source)
			keys := JPEGJob{Times: keyframesOf(t, counted)}
			e := counted.ff.NewExtractor()
			e.workers = 1
			both, err := e.JPEGs(t.Context(), counted, keys, c.jobs[2])
			testenv.OK(t, err)
			tr.checkJPEGs(t, names[i], keys, both[0])
			if n := runs("mjpeg"); n != 1 && names[i] != "intra-refresh.mp4" {
				t.Errorf("ffmpeg ran %d times", n)
			}
		})
	}
}

// Every other packet of the source is overwritten, so decoding any of them would fail.
func TestOnlyTheNeededPacketsAreDecoded(t *testing.T) {
	for _, name := range firstOf(t, 2,
		"h264.mkv", "vp9.webm", "h264.mp4", "vp9.mp4", "vp8.webm", "av1.mp4", "av1.webm", "hevc.mkv", "hevc.mp4", "open-gop.mp4",
	) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			video := kinds[name].video
			video.Seconds, video.Width, video.Height = 5.5, 320, 180
			path := video.Make(t, filepath.Join(t.TempDir(), name))
			tr, source := examine(t, path), open(t, Input{Video: path})
			packets, err := source.video.window(0, time.Hour)
			testenv.OK(t, err)
			content := []byte(testenv.ReadFile(t, path))
			for _, p := range packets {
				if !p.Key {
					copy(content[p.Offset:][:p.Size], bytes.Repeat([]byte{0xFF}, int(p.Size)))
				}
			}
			testenv.WriteFile(t, path, string(content))
			job := JPEGJob{Times: keyframesOf(t, source)}
			files, err := source.JPEGs(t.Context(), job)
			if err != nil || len(files) != 4 {
				t.Fatalf("got %d keyframes: %v", len(files), err)
			}
			tr.checkJPEGs(t, name, job, files)
			if _, err := source.JPEGs(t.Context(), JPEGJob{Times: []time.Duration{time.Second}}); err == nil {
				t.Error("a frame that was overwritten is given")
			}
		})
	}
}

// Their packets have the same timestamps, so only their frames tell them apart.
func TestSourcesOfOneShapeKeepTheirOwnFrames(t *testing.T) {
	t.Parallel()
	const sources = 12
	dir := t.TempDir()
	path := func(i int) string { return filepath.Join(dir, fmt.Sprint(i)) }
	args := []string{"-f", "lavfi", "-i", numbered.Picture(64, 60, "30")}
	for i := range sources {
		options := fmt.Sprintf("%s -vf trim=start_frame=%d,setpts=PTS-STARTPTS -frames:v 4 -f mp4", h264, i)
		args = append(append(args, strings.Fields(options)...), path(i))
	}
	testenv.FFmpeg(t, args...)
	var calls []*call
	for i := range sources {
		job := JPEGJob{Times: []time.Duration{0}}
		calls = append(calls, &call{ctx: t.Context(), source: open(t, Input{Video: path(i)}), jobs: []JPEGJob{job}})
	}
	together(t, find(t).NewExtractor(), calls...)()
	for i, c := range calls {
		testenv.OK(t, c.err)
		truth{times: []float64{0}, numbers: []int{i}}.checkJPEGs(t, path(i), c.jobs[0], c.files[0])
	}
}

var someFrames = JPEGJob{Times: []time.Duration{time.Second, 4 * time.Second}}

func TestSmallCallsShareARunAndDamageStaysWithItsOwn(t *testing.T) {
	t.Parallel()
	source, runs := countingRuns(t, open(t, Input{Video: sourceOfKind(t, "h264.mp4")}))
	noise := testenv.WriteFile(t, filepath.Join(t.TempDir(), "noise.mp4"), testenv.ReadFile(t, sourceOfKind(t, "h264.mp4")))
	scramble(t, noise, 4)
	newCall := func(source *Source) *call {
		return &call{ctx: t.Context(), source: source, jobs: []JPEGJob{someFrames}}
	}

	intact := []*call{newCall(source), newCall(source), newCall(source), newCall(source)}
	together(t, source.ff.NewExtractor(), intact[:2]...)()
	if n := runs("mjpeg"); n != 1 {
		t.Errorf("ffmpeg ran %d times for two calls", n)
	}
	damaged := newCall(open(t, Input{Video: noise}))
	together(t, source.ff.NewExtractor(), intact[2], damaged, intact[3])()
	if !errors.Is(damaged.err, ErrDamaged) {
		t.Errorf("the damaged source: got %v", damaged.err)
	}
	for _, c := range intact {
		testenv.OK(t, c.err)
		truthOfKind(t, "h264.mp4").checkJPEGs(t, "h264.mp4", someFrames, c.files[0])
	}
}

// hangingOn is an ffmpeg that never ends when a word is among its arguments. It then makes the file at started.
func hangingOn(t *testing.T, word string) (ff *FFmpeg, started string) {
	t.Helper()
	script := filepath.Join(t.TempDir(), "ffmpeg")
	text := fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *%s*) touch \"$0.started\"; exec sleep 600;; esac\nexec '%s' \"$@\"\n",
		word, find(t).ffmpeg)
	testenv.Run(t, "install", testenv.WriteFile(t, script+".txt", text), script)
	return &FFmpeg{ffmpeg: script}, script + ".started"
}

func TestACallThatHangsOrIsCancelledHarmsNoOther(t *testing.T) {
	for _, cancelled := range []bool{true, false} {
		t.Run(fmt.Sprint("cancelled=", cancelled), func(t *testing.T) {
			t.Parallel()
			source := open(t, Input{Video: sourceOfKind(t, "h264.mp4")})
			ff, started := hangingOn(t, "scale=96:54")
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			hung := &call{ctx: ctx, source: source, jobs: []JPEGJob{{Times: someFrames.Times, MaxSide: 96}}}
			other := &call{ctx: t.Context(), source: source, jobs: []JPEGJob{someFrames}}
			e, want := ff.NewExtractor(), "context canceled"
			if !cancelled {
				e.patience, want = 3*time.Second, "ffmpeg did not give the frames within"
			}
			wait := together(t, e, hung, other)
			if cancelled {
				testenv.Await(t, time.Minute, time.Millisecond, func() error {
					_, err := os.Stat(started)
					return err
				})
				cancel()
			}
			wait()
			if hung.err == nil || !strings.Contains(hung.err.Error(), want) {
				t.Errorf("got %v, want %q", hung.err, want)
			}
			testenv.OK(t, other.err)
			truthOfKind(t, "h264.mp4").checkJPEGs(t, "h264.mp4", someFrames, other.files[0])
		})
	}
}

func TestManyFramesAreSharedOutAndFitACommandLine(t *testing.T) {
	t.Parallel()
	video := testenv.Video{Seconds: 50, Width: 64, Height: 60, Options: h264 + " -an -g 1000"}
	path := video.Make(t, filepath.Join(t.TempDir(), "long.mkv"))
	tr, source := examine(t, path), open(t, Input{Video: path})
	var job JPEGJob
	for i := 0; i < len(tr.times); i += 2 {
		job.Times = append(job.Times, duration(tr.times[i]))
	}
	script := filepath.Join(t.TempDir(), "ffmpeg")
	text := fmt.Sprintf("#!/bin/sh\nall=\"$*\"\n[ ${#all} -lt 32000 ] && exec '%s' \"$@\"\n", source.ff.ffmpeg)
	testenv.Run(t, "install", testenv.WriteFile(t, script+".txt", text), script)
	files, err := (&FFmpeg{ffmpeg: script}).NewExtractor().JPEGs(t.Context(), source, job, JPEGJob{Times: job.Times, MaxSide: 62})
	testenv.OK(t, err)
	tr.checkJPEGs(t, "long.mkv", job, files[0])
	tr.checkJPEGs(t, "long.mkv", job, files[1])
}
