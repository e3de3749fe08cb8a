package eval

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

// buildQuestions builds a CSV of open questions in dir, whose rows are file, start, end, question and answer.
func buildQuestions(t *testing.T, dir, rows string, stills int) string {
	t.Helper()
	testenv.WriteFile(t, filepath.Join(dir, "questions.csv"), "file,start,end,question,answer\n"+rows)
	recipe := testenv.WriteFile(t, filepath.Join(dir, "recipe.yaml"), `name: questions
files: {main: {path: questions.csv, format: csv}}
records: .
clip: {file: .file, start: .start, end: .end}
item: {id: .file, question: .question, answer: .answer}
`)
	rel, err := benchmarks.Open(filepath.Join(dir, "questions.csv"), release.Options{Recipe: recipe})
	if err != nil {
		t.Fatal(err)
	}
	out := filepath.Join(t.TempDir(), "out")
	if summary, err := build.Run(t.Context(), rel, build.Options{Out: out, Media: []string{dir}, Frames: stills}); err != nil || summary.Failed() {
		t.Fatalf("%v: %+v", err, summary)
	}
	return out
}

// The span begins 40 ms into frame 10, so the source shows frame 10 + floor(10t + 0.4) at t.
func TestInputs(t *testing.T) {
	dir := t.TempDir()
	testenv.Video{Seconds: 5, Rate: "10", Width: 320, Height: 180}.Make(t, filepath.Join(dir, "a.mp4"))
	out := buildQuestions(t, dir, "a.mp4,1.04,4.04,What is it?,12\n", 2)
	sent := func(asked request.Options) modeltest.Call {
		t.Helper()
		e, file := saying(t, "12"), newFile(t)
		mustRun(t, jobOf(t, out, asked, file), at(e.URL))
		record := onlySet(t, file).Records[0]
		if !slices.Equal(record.Pred, []string{"12"}) || !slices.Equal(record.Gold, record.Pred) || record.Question != "What is it?" {
			t.Errorf("an open answer is stored as %+v", record)
		}
		return e.Calls()[0]
	}

	for _, c := range []struct {
		asked request.Options
		want  []int
	}{
		{request.Options{}, []int{20, 30}},
		{request.Options{Frames: 1}, []int{25}},
		{request.Options{Frames: 7}, []int{14, 17, 21, 25, 29, 32, 36}},
		{request.Options{FPS: 1.5, MaxFrames: 5}, []int{10, 17, 23, 30, 37}},
		{request.Options{FPS: 30, MaxFrames: 2}, []int{20, 30}},
		{request.Options{ShuffleFrames: true}, []int{30, 20}},
		{request.Options{NoVideo: true, WithAudio: true}, nil},
	} {
		if got := sent(c.asked).Frames; !slices.Equal(got, c.want) {
			t.Errorf("%+v: got frames %v, want %v", c.asked, got, c.want)
		}
	}

	small := request.Options{MaxSide: 160, Timestamps: true, Detail: "low", System: "Be brief.", WithAudio: true}
	call := sent(small)
	testenv.Contains(t, call.Body, `{"role":"system","content":"Be brief."}`, `[1 s]"},{"type":"image_url"`, `"detail":"low"}},{"type":"text","text":"[2 s]"}`)
	wantBeeps(t, call.Message)
	r, err := jobOf(t, out, small, "").Plan.Request(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	cached := filepath.Join(out, r.Parts[1].File.Path)
	size, _, err := image.DecodeConfig(strings.NewReader(testenv.ReadFile(t, cached)))
	if err != nil || size.Width != 160 || size.Height != 90 || !slices.Equal(call.Frames, []int{20, 30}) {
		t.Errorf("got frames %v of %+v, %v", call.Frames, size, err)
	}
	testenv.WriteFile(t, cached, strings.Repeat("x", int(r.Parts[1].File.Size)))
	if sent(small).Body != call.Body {
		t.Error("a damaged frame was not made again")
	}

	video := sent(request.Options{WithVideo: true})
	clip := filepath.Join(out, r.Clip.Video.Path)
	if string(video.Video) != testenv.ReadFile(t, clip) || video.Frames != nil || video.Sound != nil {
		t.Errorf("got %d bytes of video, and frames %v", len(video.Video), video.Frames)
	}

	var shown bytes.Buffer
	dry := Options{RequestOptions: small, BaseURL: "http://127.0.0.1:1/v1"}
	dry.Model = "m"
	if err := DryRun(t.Context(), &shown, jobOf(t, out, small, "").Plan.Build, dry); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, shown.String(), fmt.Sprintf("has %d bytes, with 2 images, 3 s of audio; the clip is shown as 2 frames", len(call.Body)))

	if err := os.Remove(clip); err != nil {
		t.Fatal(err)
	}
	if small.Model = "other"; !slices.Equal(sent(small).Frames, call.Frames) {
		t.Error("another model did not get the cached frames")
	}
}

// wantBeeps checks 3 s of audio that begins 40 ms into a beep, and so has the next from 0.96 to 1.06 s.
func wantBeeps(t *testing.T, m standin.Message) {
	t.Helper()
	_, data, _ := bytes.Cut(m.Sound, []byte("data"))
	samples := make([]int16, (len(data)-4)/2)
	if _, err := binary.Decode(data[4:], binary.LittleEndian, samples); err != nil {
		t.Fatal(err)
	}
	peak := func(ms int) int16 { return slices.Max(samples[ms*inputs.AudioRate/1000:][:160]) }
	if ms := 1000 * len(samples) / inputs.AudioRate; ms < 2950 || ms > 3100 || peak(1020) < 5000 || peak(900) > 500 || peak(1150) > 500 {
		t.Errorf("%d ms of sound, with peaks of %d, %d and %d around the second beep", ms, peak(900), peak(1020), peak(1150))
	}
}

func TestInputsThatABuildLacks(t *testing.T) {
	noClips := jobOf(t, releasedBuild, request.Options{Task: "2"}, "").Plan.Build
	if _, _, err := request.Plans(noClips, request.Options{WithVideo: true}); err == nil {
		t.Error("requests with video were planned on a build without clips")
	}
	for _, asked := range []request.Options{{WithAudio: true}, {Frames: 5}} {
		asked.Task = "2"
		job := jobOf(t, releasedBuild, asked, newFile(t))
		if _, err := Run(t.Context(), job, at("http://127.0.0.1:1/v1")); err == nil || job.Plan.LeftOut["video_not_built"] != 6 {
			t.Errorf("%+v on a build without clips: %v, %v", asked, err, job.Plan.LeftOut)
		}
	}
}
