package study

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// watch gives each call the frames of its video, and its sound as WAV. It also gives the videos' streams.
func watch(t *testing.T, calls []modeltest.Call) (watched []modeltest.Call, streams []string) {
	t.Helper()
	for _, call := range calls {
		path := testenv.WriteFile(t, filepath.Join(t.TempDir(), "sent.mp4"), string(call.Video))
		listed := testenv.Run(t, "ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries", "stream=width,height,channels", path)
		streams = append(streams, strings.Join(strings.Fields(string(listed)), " "))
		if call.Frames = testenv.ClipNumbers(t, path); len(strings.Fields(string(listed))) > 1 {
			call.Sound = testenv.FFmpeg(t, "-i", path, "-ar", "16000", "-f", "wav", "-")
		}
		watched = append(watched, call)
	}
	return watched, slices.Compact(streams)
}

func TestASmallVideoNeedsNoClip(t *testing.T) {
	q := newQuiz(t, "a.mp4,2.5,6.5", "b.webm,7.52,11.52")
	const small = "{with-video: true, fps: 1, max-side: 96}"
	calls, streams := watch(t, q.run("", small))
	wantFrames(t, calls, []int{25, 35, 45, 55}, []int{75, 85, 95, 105})
	for _, call := range calls {
		if got := beeps(call.Sound); !slices.Equal(got, []int{5, 15, 25, 35}) {
			t.Errorf("the video with the frames %v beeps in the tenths %v", call.Frames, got)
		}
	}
	if !slices.Equal(streams, []string{"96,54 1"}) || exists(q.path("out", "videos")) {
		t.Errorf("the videos have the streams %q, or the study cut clips", streams)
	}

	testenv.OK(t, os.RemoveAll(q.path("out", ".benchcut", "inputs")))
	wantFrames(t, q.run("", small))
	calls, _ = watch(t, q.run("no-clips: true", "{with-video: true, fps: 5, max-frames: 2}"))
	wantFrames(t, calls, []int{25, 45}, []int{75, 95})
	calls, _ = watch(t, q.run("", "{with-video: true, max-side: 96}"))
	wantFrames(t, calls, testenv.Sequence(25, 64), testenv.Sequence(75, 115))

	q.film("a.mp4", 12)
	if calls = q.run("", small); len(calls) != 1 {
		t.Errorf("after one source changed, %d requests were sent", len(calls))
	}
}

func TestASmallVideoOfASilentBuildIsSilent(t *testing.T) {
	q := newQuiz(t, "a.mp4,2.54,4.54")
	const small = "{with-video: true, fps: 15}"
	if _, streams := watch(t, q.run("no-sound: true, no-clips: true", small)); !slices.Equal(streams, []string{"160,90"}) {
		t.Errorf("the video has the streams %q", streams)
	}
	if _, streams := watch(t, q.run("", small)); !slices.Equal(streams, []string{"160,90 1"}) {
		t.Errorf("with its sound again, the video has the streams %q", streams)
	}
}

// The span begins 40 ms into frame 25, so the source shows frame 25 + floor(10t + 0.4) at t.
func TestASmallVideoOfABuiltClip(t *testing.T) {
	q := newQuiz(t, "a.mp4,2.54,5.54")
	q.build(build.Options{})
	built, err := manifest.Open(q.path("out"))
	testenv.OK(t, err)
	_, err = inputs.NewCache(built).Video(t.Context(), &built.Lock.Clips[0], inputs.SmallVideo{FPS: 9}, 1000)
	if !errors.Is(err, inputs.ErrTooLarge) {
		t.Errorf("a video over its limit gave %v", err)
	}

	opts := eval.Options{Out: q.path("p.jsonl"), BaseURL: q.model.URL}
	opts.Model, opts.WithVideo, opts.FPS, opts.MaxSide = "m", true, 1.5, 112
	var shown strings.Builder
	testenv.OK(t, eval.DryRun(t.Context(), &shown, built, opts))
	testenv.Contains(t, shown.String(), "[video: a small copy of videos/", "the video's 5 frames", "1 video (about ")

	testenv.OK(t, os.Remove(q.path("out", built.Lock.Clips[0].Video.Path))) // the dry run has cached the copy
	_, err = eval.Task(t.Context(), built, opts)
	testenv.OK(t, err)
	calls, _ := watch(t, q.newCalls())
	wantFrames(t, calls, []int{25, 32, 38, 45, 52})

	opts.Timestamps = true
	if err := opts.Check(); err == nil || !strings.Contains(err.Error(), "`timestamps` does not apply") {
		t.Errorf("timestamps with a video gave %v", err)
	}
}
