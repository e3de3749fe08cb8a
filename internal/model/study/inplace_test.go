package study

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/eval"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// A quiz is a recipe's release of numbered videos at 10 frames a second, with a keyframe every 5 s.
type quiz struct {
	t     *testing.T
	dir   string
	model *modeltest.Endpoint
	asked int
}

// newQuiz takes rows of a video's name, a start and an end. Each row's question is its number.
func newQuiz(t *testing.T, rows ...string) *quiz {
	t.Helper()
	q := &quiz{t: t, dir: t.TempDir(), model: modeltest.Answering(t, func(standin.Message) string { return "red" })}
	table := "video,start,end,q,a\n"
	for n, row := range rows {
		table += fmt.Sprintf("%s,question-%d,red\n", row, n)
		if name, _, _ := strings.Cut(row, ","); !exists(q.path("release", name)) {
			q.film(name, 20)
		}
	}
	testenv.WriteFile(t, q.path("release", "quiz.csv"), table)
	testenv.WriteFile(t, q.path("quiz.yaml"), "name: quiz\nfiles: {main: {path: quiz.csv}}\n"+
		"clip: {file: .video, start: .start, until: .end}\nitem: {question: .q, answer: .a}\n")
	return q
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (q *quiz) path(names ...string) string {
	return filepath.Join(append([]string{q.dir}, names...)...)
}

func (q *quiz) film(name string, seconds float64) {
	options := map[string]string{
		".webm": "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -g 50 -c:a libopus",
		".avi":  "-c:v mpeg4 -q:v 3 -g 50 -sc_threshold 1000000000 -c:a pcm_s16le",
	}
	testenv.Video{Seconds: seconds, Rate: "10", Options: options[filepath.Ext(name)]}.Make(q.t, q.path("release", name))
}

func (q *quiz) study(buildKeys, runs string) string {
	return testenv.WriteFile(q.t, q.path("study.yaml"), fmt.Sprintf(
		"release: release\nout: out\nbuild: {recipe: quiz.yaml, offline: true, %s}\n"+
			"models: [{model: m, base-url: %q, concurrency: 2}]\nruns: [%s]\n", buildKeys, q.model.URL, runs))
}

// run does a study that must succeed, and returns the requests that it sent.
func (q *quiz) run(buildKeys, runs string) []modeltest.Call {
	q.t.Helper()
	var log, listed strings.Builder
	if _, err := Run(q.t.Context(), q.study(buildKeys, runs), Options{Progress: &log}); err != nil {
		q.t.Fatalf("%v\n%s", err, &log)
	}
	_, err := Run(q.t.Context(), q.study(buildKeys, runs), Options{DryRun: true, Output: &listed})
	if err != nil || totalRow.FindStringSubmatch(listed.String())[2] != "0" {
		q.t.Errorf("a dry run of the finished study gives %v\n%s", err, &listed)
	}
	return q.newCalls()
}

func (q *quiz) newCalls() []modeltest.Call {
	calls := q.model.Calls()[q.asked:]
	q.asked += len(calls)
	return calls
}

func (q *quiz) build(opts build.Options) {
	q.t.Helper()
	rel, err := benchmarks.Open(q.path("release"), release.Options{Recipe: q.path("quiz.yaml")})
	testenv.OK(q.t, err)
	opts.Out, opts.Frames = q.path("out"), build.DefaultFrames
	if summary, err := build.Run(q.t.Context(), rel, opts); err != nil || summary.Failed() {
		q.t.Fatalf("%v: %+v", err, summary)
	}
}

func (q *quiz) eval(out string, frames int) (eval.Result, error) {
	built, err := manifest.Open(out)
	testenv.OK(q.t, err)
	opts := eval.Options{Out: filepath.Join(q.t.TempDir(), "p.jsonl"), BaseURL: q.model.URL}
	opts.Model, opts.Frames = "m", frames
	return eval.Task(q.t.Context(), built, opts)
}

var questionNumber = regexp.MustCompile(`question-\d+`)

func framesByQuestion(calls []modeltest.Call) map[string][]int {
	frames := map[string][]int{}
	for _, call := range calls {
		frames[questionNumber.FindString(call.Text)] = call.Frames
	}
	return frames
}

func wantFrames(t *testing.T, calls []modeltest.Call, want ...[]int) {
	t.Helper()
	wanted := map[string][]int{}
	for n, frames := range want {
		wanted[fmt.Sprint("question-", n)] = frames
	}
	if got := framesByQuestion(calls); len(calls) != len(want) || !reflect.DeepEqual(got, wanted) {
		t.Errorf("%d requests showed %v, want %v", len(calls), got, wanted)
	}
}

// beeps gives the tenths of a second in which a WAV file of 16 kHz is loud.
func beeps(wav []byte) (tenths []int) {
	_, samples, _ := bytes.Cut(wav, []byte("data"))
	for tenth, chunk := range slices.Collect(slices.Chunk(samples[4:], 3200)) {
		loud := 0
		for i := 0; i+1 < len(chunk); i += 2 {
			if level := int16(binary.LittleEndian.Uint16(chunk[i:])); level > 4000 || level < -4000 {
				loud++
			}
		}
		if loud > 800 {
			tenths = append(tenths, tenth)
		}
	}
	return tenths
}

func TestAStudyReadsItsVideosInPlace(t *testing.T) {
	q := newQuiz(t, "a.mp4,0,3600", "a.mp4,2.5,6.5", "b.webm,7.52,11.52", "c.avi,12.5,16.5")
	calls := q.run("", "{frames: 3, with-audio: true}")
	wantFrames(t, calls, []int{50, 100, 150}, []int{35, 45, 55}, []int{85, 95, 105}, []int{135, 145, 155})
	for _, call := range calls {
		if got := beeps(call.Sound); call.Frames[0] != 50 && !slices.Equal(got, []int{5, 15, 25, 35}) {
			t.Errorf("the span with the frames %v beeps in the tenths %v", call.Frames, got)
		}
	}
	for _, folder := range []string{"videos", "frames", "sheets"} {
		if exists(q.path("out", folder)) {
			t.Errorf("the study wrote %s", folder)
		}
	}
	lock, err := manifest.ReadBuildLock(q.path("out"))
	testenv.OK(t, err)
	for _, entry := range lock.Clips {
		if want := sha256.Sum256([]byte(testenv.ReadFile(t, q.path("release", entry.Source.Name)))); entry.InPlace.SHA256 != fmt.Sprintf("%x", want) {
			t.Errorf("the lock does not identify %s: %+v", entry.Source.Name, entry.InPlace)
		}
	}

	wantFrames(t, q.run("frames: 1", "{}"), []int{100}, []int{45}, []int{95}, []int{145})
	wantFrames(t, q.run("frames: 1", "{frames: 2, sampling: ends}"), []int{0, 199}, []int{25, 64}, []int{75, 115}, []int{125, 164})
}

func TestRepliesOutlastWhatIsBuiltLater(t *testing.T) {
	const runs = "{}, {frames: 3, with-audio: true}"
	q := newQuiz(t, "a.mp4,2.5,6.5", "b.webm,7.5,11.5")
	if n := len(q.run("", runs)); n != 4 {
		t.Fatalf("%d requests were sent", n)
	}
	calls := q.run("", runs+", {with-video: true}")
	if len(calls) != 2 || len(calls[0].Video) == 0 || len(calls[1].Video) == 0 {
		t.Errorf("a run that sends clips made %d requests", len(calls))
	}
	later := time.Now().Add(time.Hour)
	for name, edit := range map[string]func(){
		"a build":         func() { q.build(build.Options{}) },
		"other stills":    func() { q.build(build.Options{Quality: cut.Quality{Stills: frames.Format{PNG: true}}}) },
		"no clips":        func() { q.build(build.Options{NoClips: true}) },
		"a touched video": func() { testenv.OK(t, os.Chtimes(q.path("release", "a.mp4"), later, later)) },
		"lost state":      func() { testenv.OK(t, os.RemoveAll(q.path("out", manifest.StateDir))) },
	} {
		if edit(); len(q.run("", runs)) != 0 {
			t.Errorf("after %s, requests were sent again", name)
		}
	}
}

func TestAnEarlierBuildKeepsItsClips(t *testing.T) {
	q := newQuiz(t, "a.mp4,2.5,6.5")
	q.build(build.Options{})
	lock := testenv.ReadFile(t, q.path("out", manifest.LockName))
	wantFrames(t, q.run("", "{frames: 3}"), []int{35, 45, 55})
	later := time.Now().Add(time.Hour)
	testenv.OK(t, os.Chtimes(q.path("release", "a.mp4"), later, later))
	if len(q.run("", "{frames: 3}")) != 0 || testenv.ReadFile(t, q.path("out", manifest.LockName)) != lock ||
		strings.Contains(lock, "in_place") {
		t.Error("the study changed a build that had its clips")
	}
}

func TestAChangedSourceIsNoticedAndItsFramesGo(t *testing.T) {
	q := newQuiz(t, "a.mp4,0,3600", "b.webm,0,3600")
	q.run("", "{frames: 1}")
	folders := func() []string {
		names, _ := filepath.Glob(q.path("out", cache.InputsDir, "*"))
		return names
	}
	before := folders()
	q.film("a.mp4", 10)
	_, err := q.eval(q.path("out"), 1)
	if err == nil || len(q.newCalls()) > 0 {
		t.Fatalf("eval went on with a changed source: %v", err)
	}
	testenv.Contains(t, err.Error(), "a.mp4 has changed")
	wantFrames(t, q.run("", "{frames: 1}"), []int{50})
	if kept := slices.DeleteFunc(folders(), func(name string) bool { return !slices.Contains(before, name) }); len(kept) != 1 {
		t.Errorf("of the frames in %v, those in %v are left", before, kept)
	}

	// With no state left, only the lock's hash tells.
	testenv.OK(t, os.RemoveAll(q.path("out", manifest.StateDir)))
	q.film("a.mp4", 14)
	wantFrames(t, q.run("", "{frames: 1}"), []int{70})
}

func TestASourceIsFollowedWhenItMoves(t *testing.T) {
	q := newQuiz(t, "a.mp4,0,3600")
	q.run("", "{frames: 1}")
	testenv.OK(t, os.Mkdir(q.path("videos"), 0o777))
	testenv.OK(t, os.Rename(q.path("release", "a.mp4"), q.path("videos", "a.mp4")))
	if len(q.run("", "{frames: 1}")) != 0 {
		t.Error("a reply went with its source")
	}
	result, err := q.eval(q.path("out"), 4)
	if err != nil || result.FailedBy["other"] != 1 {
		t.Errorf("with no source, got %+v, %v", result, err)
	}
	wantFrames(t, q.run("media: videos", "{frames: [1, 3]}"), []int{50, 100, 150})

	moved := filepath.Join(t.TempDir(), "moved")
	testenv.OK(t, os.Rename(q.dir, moved))
	_, err = q.eval(filepath.Join(moved, "out"), 4)
	testenv.OK(t, err)
	wantFrames(t, q.newCalls(), []int{40, 80, 120, 160})
}

func TestFramesAreTakenAfterNoClips(t *testing.T) {
	q := newQuiz(t, "a.mp4,2.5,6.5")
	q.build(build.Options{})
	q.film("a.mp4", 12)
	q.build(build.Options{NoClips: true})
	_, err := q.eval(q.path("out"), 3)
	testenv.OK(t, err)
	if wantFrames(t, q.newCalls(), []int{35, 45, 55}); exists(q.path("out", "videos", "a_2.5_6.5.mp4")) {
		t.Error("the old clip is still there")
	}
}

func TestKeyframesAreLabelledWithTheirOwnTimes(t *testing.T) {
	for name, prepare := range map[string]func(*quiz){"in place": func(*quiz) {}, "clips": func(q *quiz) { q.build(build.Options{}) }} {
		t.Run(name, func(t *testing.T) {
			q := newQuiz(t, "a.mp4,0,3600", "a.mp4,3,18")
			prepare(q)
			var listed strings.Builder
			_, err := Run(t.Context(), q.study("", "{frames: 2, sampling: [inner, keyframes]}"), Options{DryRun: true, Output: &listed})
			if err != nil || totalRow.FindStringSubmatch(listed.String())[2] != "4" {
				t.Errorf("got %v from the dry run\n%s", err, &listed)
			}
			calls := q.run("", "{frames: 2, sampling: keyframes, timestamps: true}")
			wantFrames(t, calls, []int{50, 150}, []int{100, 150})
			testenv.Contains(t, calls[0].Text+calls[1].Text, "[5 s]", "[15 s]", "[7 s]", "[12 s]")
			// Only one keyframe lies within half a step of each moment, and most moments have none.
			wantFrames(t, q.run("", "{frames: 9, sampling: keyframes}"),
				[]int{20, 40, 60, 80, 100, 120, 140, 160, 180}, []int{50, 60, 75, 90, 100, 120, 135, 150, 165})
			wantFrames(t, q.run("", "{frames: 2, timestamps: true}"), []int{66, 133}, []int{80, 130})
		})
	}
}

func TestADryRunKnowsTheKeyframesOfAClipThatStartsWithinAFrame(t *testing.T) {
	q := newQuiz(t, "a.mp4,3.04,18.04")
	q.build(build.Options{})
	wantFrames(t, q.run("", "{frames: 2, sampling: keyframes}"), []int{100, 150})
}

// wrapFFmpeg puts some lines of shell before each run of the program, and returns a folder that they have as $notes.
func wrapFFmpeg(t *testing.T, program, lines string) string {
	t.Helper()
	dir, own := t.TempDir(), testenv.Tool(t, program)
	script := fmt.Sprintf("#!/bin/sh\nnotes=%q\n%s\nexec %q \"$@\"\n", dir, lines, own)
	testenv.OK(t, os.WriteFile(filepath.Join(dir, program), []byte(script), 0o777))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return dir
}

func TestSamplingsShareOnePass(t *testing.T) {
	runsOfFFmpeg := func(runs string) int {
		q := newQuiz(t, "a.mp4,2.5,6.5")
		notes := wrapFFmpeg(t, "ffmpeg", `case "$*" in *-version*) ;; *) echo run >>"$notes/runs" ;; esac`)
		q.run("", runs)
		return strings.Count(testenv.ReadFile(t, filepath.Join(notes, "runs")), "run")
	}
	if one, several := runsOfFFmpeg("{frames: 4}"), runsOfFFmpeg("{frames: [1, 2, 4]}"); several != one {
		t.Errorf("three samplings ran ffmpeg %d times, and one %d times", several, one)
	}
}

func TestRequestsStartBeforeTheBuildEnds(t *testing.T) {
	q := newQuiz(t, "a.mp4,0,3600", "z.avi,0,3600")
	notes := wrapFFmpeg(t, "ffprobe", `case "$*" in *z.avi*) until [ -e "$notes/asked" ]; do sleep 0.05; done ;; esac`)
	q.model = modeltest.Serve(t, func(_ modeltest.Call, w http.ResponseWriter) {
		testenv.WriteFile(t, filepath.Join(notes, "asked"), "")
		modeltest.Reply(w, "red")
	})
	// The default run makes the same requests as the other.
	wantFrames(t, q.run("frames: 3", "{frames: [null, 3]}"), []int{50, 100, 150}, []int{50, 100, 150})

	built, err := manifest.Open(q.path("out"))
	testenv.OK(t, err)
	lock, err := built.LockDigest()
	testenv.OK(t, err)
	files, _ := filepath.Glob(q.path("out", predictionsDir, "*.jsonl"))
	for _, file := range files {
		if text := testenv.ReadFile(t, file); len(files) != 2 || strings.Count(text, `"lock":"`+lock) != 2 {
			t.Errorf("%s does not have two replies that cite the lock %s:\n%s", file, lock, text)
		}
	}
}

func TestARequestThatFailsEarlyIsNotSentTwice(t *testing.T) {
	q := newQuiz(t, "a.mp4,0,3600", "a.mp4,1,2")
	q.model = modeltest.Serve(t, func(call modeltest.Call, w http.ResponseWriter) {
		if strings.Contains(call.Text, "question-0") {
			http.Error(w, `{"error":{"message":"too long"}}`, http.StatusBadRequest)
			return
		}
		modeltest.Reply(w, "red")
	})
	got, err := Run(t.Context(), q.study("", "{frames: 1}"), Options{})
	if err == nil || got.Answered != 1 || got.Failed != 1 || got.Earlier != 0 || len(q.newCalls()) != 2 {
		t.Errorf("got %+v and %v, after %d requests", got, err, q.asked)
	}
}

func TestAModelThatRefusesAudioStillDoesItsOtherRuns(t *testing.T) {
	q := newQuiz(t, "a.mp4,0,4", "a.mp4,4,8", "gone.mp4,0,4")
	testenv.OK(t, os.Remove(q.path("release", "gone.mp4")))
	q.model = modeltest.Serve(t, func(call modeltest.Call, w http.ResponseWriter) {
		if call.Sound != nil {
			http.Error(w, `{"error":{"message":"audio input is not supported"}}`, http.StatusBadRequest)
			return
		}
		modeltest.Reply(w, "red")
	})
	got, err := Run(t.Context(), q.study("", "{with-video: true}, {frames: 2, with-audio: true}"), Options{})
	if err == nil || got.Answered != 2 || len(got.Reports) == 0 {
		t.Fatalf("got %+v and %v", got, err)
	}
	testenv.Contains(t, err.Error(), "audio", "could not be built")
}

func TestFramesOutlastADiskThatIsAway(t *testing.T) {
	q := newQuiz(t, "a.mp4,0,4", "b.mp4,4,8")
	q.run("", "{frames: 1}")
	testenv.OK(t, os.Rename(q.path("release", "a.mp4"), q.path("a.mp4")))
	if _, err := Run(t.Context(), q.study("frames: 2", "{frames: 1}"), Options{}); err == nil {
		t.Error("a clip that could not be described again was passed over")
	}
	if kept, _ := filepath.Glob(q.path("out", cache.InputsDir, "*", "*", "*.jpg")); len(kept) != 2 {
		t.Errorf("the cache has %v", kept)
	}
	if len(q.run("", "{frames: 1}")) != 0 {
		t.Error("the reply did not come back")
	}
}

func TestNothingOutsideABuildIsReadAsItsCache(t *testing.T) {
	q := newQuiz(t, "a.mp4,0,4")
	q.run("", "{frames: 1}")
	notes, _ := filepath.Glob(q.path("out", cache.InputsDir, "*", "*", "ffmpeg.txt"))
	testenv.OK(t, os.Remove(notes[0]))
	testenv.OK(t, os.Symlink(testenv.WriteFile(t, q.path("private"), "PRIVATE"), notes[0]))
	testenv.OK(t, os.RemoveAll(q.path("out", predictionsDir)))
	wantFrames(t, q.run("", "{frames: 1}"), []int{20})
	files, _ := filepath.Glob(q.path("out", predictionsDir, "*.jsonl"))
	if strings.Contains(testenv.ReadFile(t, files[0]), "PRIVATE") {
		t.Error("the predictions have text from outside the build")
	}
}

func TestCachedFramesMayVanishDuringARun(t *testing.T) {
	q := newQuiz(t, "a.mp4,0,3600", "a.mp4,1,3", "a.mp4,1,3", "a.mp4,5,7", "a.mp4,5,7", "a.mp4,9,11")
	q.model = modeltest.Serve(t, func(_ modeltest.Call, w http.ResponseWriter) {
		_ = os.RemoveAll(q.path("out", cache.InputsDir)) // it may be written to meanwhile
		modeltest.Reply(w, "red")
	})
	wantFrames(t, q.run("", "{frames: 1, with-audio: true}"), []int{100}, []int{20}, []int{20}, []int{60}, []int{60}, []int{100})
}

func TestABuildThatCannotBeWrittenToIsEvaluated(t *testing.T) {
	t.Setenv("BENCHCUT_CACHE", t.TempDir())
	q := newQuiz(t, "a.mp4,2.5,6.5")
	q.build(build.Options{})
	testenv.WriteFile(t, q.path("out", cache.InputsDir), "") // permissions would not stop root
	_, err := q.eval(q.path("out"), 3)
	testenv.OK(t, err)
	wantFrames(t, q.newCalls(), []int{35, 45, 55})

	user, err := cache.New("", 0)
	testenv.OK(t, err)
	if removed, err := user.ClearInputs(); err != nil || removed.Builds != 1 || removed.Bytes < 3000 {
		t.Errorf("the cache had %v, %v", removed, err)
	}
	if left, err := user.InputsUsage(); err != nil || left.Bytes != 0 {
		t.Errorf("the cache still has %v, %v", left, err)
	}
}
