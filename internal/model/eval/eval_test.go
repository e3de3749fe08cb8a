package eval

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// released holds a build of the demo release, and two half-finished runs on it, as commit 119b5ac
// wrote them. Its stills are not numbered.
const released = "testdata/released"

var releasedBuild = filepath.Join(released, "out")

func jobOf(t *testing.T, dir string, asked request.Options, output string) Job {
	t.Helper()
	build, err := manifest.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	if asked.Model == "" {
		asked.Model = "m"
	}
	plan, err := request.PlanOne(build, asked)
	if err != nil {
		t.Fatal(err)
	}
	return Job{Plan: plan, Output: output}
}

func newFile(t *testing.T) string { return filepath.Join(t.TempDir(), "predictions.jsonl") }

// at asks the endpoint at url one request at a time, and each once.
func at(url string) Options { return Options{BaseURL: url, Concurrency: 1, Retries: new(0)} }

func mustRun(t *testing.T, job Job, opts Options) Result {
	t.Helper()
	result, err := Run(t.Context(), job, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func onlySet(t *testing.T, path string) *prediction.Set {
	t.Helper()
	file, err := prediction.Read(path, nil)
	if err != nil || len(file.Sets) != 1 {
		t.Fatalf("want one run in %s: %+v, %v", path, file, err)
	}
	return file.Sets[0]
}

func saying(t *testing.T, reply string) *modeltest.Endpoint {
	return modeltest.Answering(t, func(standin.Message) string { return reply })
}

func TestResumesReleasedPredictions(t *testing.T) {
	for name, c := range map[string]struct {
		asked                  request.Options
		earlier, rest, records int
	}{
		"task2.jsonl": {request.Options{Task: "2", Shuffle: new(uint64(3)), Sampling: chat.Params{chat.TokenLimit: []byte("64")}}, 4, 2, 6},
		"joint.jsonl": {request.Options{Setting: "joint", Redact: true}, 1, 3, 24},
	} {
		before := testenv.ReadFile(t, filepath.Join(released, name))
		file, e := testenv.WriteFile(t, newFile(t), before), saying(t, "A")
		first := mustRun(t, jobOf(t, releasedBuild, c.asked, file), at(e.URL))
		second := mustRun(t, jobOf(t, releasedBuild, c.asked, file), at(e.URL))
		if first.Earlier != c.earlier || second.Answered != 0 || len(e.Calls()) != c.rest {
			t.Errorf("%s: got %+v, then %+v, after %d calls", name, first, second, len(e.Calls()))
		}
		set := onlySet(t, file)
		if !strings.HasPrefix(testenv.ReadFile(t, file), before) || len(set.Records) != c.records || set.Run.Endpoint != e.URL {
			t.Errorf("%s has %d records of %s", name, len(set.Records), set.Run.Identity())
		}
	}
}

func TestUnlikeRunsStayApart(t *testing.T) {
	asked, file, here, there := request.Options{Task: "2"}, newFile(t), saying(t, "A"), saying(t, "A")
	opts := at(here.URL)
	opts.Limit = 1
	mustRun(t, jobOf(t, releasedBuild, asked, file), opts)
	moved := at(there.URL)
	if _, err := Run(t.Context(), jobOf(t, releasedBuild, asked, file), moved); err == nil || !strings.Contains(err.Error(), "endpoint-moved") {
		t.Errorf("at another endpoint: %v", err)
	}
	moved.EndpointMoved = true
	if got := mustRun(t, jobOf(t, releasedBuild, asked, file), moved); got.Earlier != 1 || len(onlySet(t, file).Records) != 6 {
		t.Errorf("after a move: %+v", got)
	}

	joined := testenv.ReadFile(t, file)
	reworded, fewer := modeltest.Copy(t, releasedBuild), modeltest.Copy(t, releasedBuild)
	testenv.WriteFile(t, filepath.Join(reworded, "release", "prompts", "task2_keyframe.txt"), "Guess. {question}")
	lock, err := manifest.ReadLock(filepath.Join(fewer, manifest.LockName))
	if err != nil {
		t.Fatal(err)
	}
	for _, clip := range lock.Clips {
		if i := slices.IndexFunc(clip.Stills, func(s manifest.Still) bool { return s.Context }); i >= 0 {
			clip.Stills[i].Context = false
		}
	}
	if err := lock.Write(filepath.Join(fewer, manifest.LockName)); err != nil {
		t.Fatal(err)
	}
	for dir, url := range map[string]string{reworded: here.URL, fewer: here.URL, releasedBuild: there.URL} {
		other := newFile(t)
		mustRun(t, jobOf(t, dir, asked, other), at(url))
		joined += testenv.ReadFile(t, other)
	}
	if got, err := prediction.Read(testenv.WriteFile(t, file, joined), nil); err != nil || len(got.Sets) != 4 {
		t.Errorf("want four runs, got %+v, %v", got, err)
	}
}

func TestFailuresAreKeptApart(t *testing.T) {
	e := modeltest.Serve(t, func(c modeltest.Call, w http.ResponseWriter) {
		switch c.Number {
		case 0:
			fmt.Fprint(w, `{"choices":[{"finish_reason":"abort","message":{"content":"###A### unless"}}],"usage":{"completion_tokens":4}}`)
		case 1:
			fmt.Fprint(w, `{"choices":[{"finish_reason":"content_filter"}]}`)
		case 2:
			http.Error(w, `{"message":"At most 6 image(s) may be provided in one prompt."}`, http.StatusBadRequest)
		default:
			fmt.Fprint(w, `{"choices":[{"finish_reason":"stop","message":{"content":null,"reasoning_content":"###C###"}}]}`)
		}
	})
	file, opts := newFile(t), at(e.URL)
	run := func() Result { return mustRun(t, jobOf(t, releasedBuild, request.Options{Task: "2"}, file), opts) }
	causes := map[string]int{"aborted": 1, "refused": 1, "too_many_images": 1}
	got, set := run(), onlySet(t, file)
	if !maps.Equal(got.FailedBy, causes) || !maps.Equal(set.FailedBy, causes) || len(set.Records) != 3 || got.CompletionTokens != 4 {
		t.Errorf("got %+v, and %+v", got, set)
	}
	if first := set.Records[0]; !slices.Equal(first.Pred, []string{"C"}) || first.Reasoning != "###C###" {
		t.Errorf("an answer in the reasoning gives %+v", first)
	}
	testenv.Contains(t, testenv.ReadFile(t, prediction.FailuresPath(file)), `"raw":"###A### unless"`)

	if got := run(); got.Answered != 2 || got.RefusedEarlier != 1 || !maps.Equal(onlySet(t, file).FailedBy, map[string]int{"refused": 1}) {
		t.Errorf("the second run gives %+v", got)
	}
	opts.AskRefused = true
	if got := run(); got.Answered != 1 || len(onlySet(t, file).FailedBy) != 0 {
		t.Errorf("asking what was refused gives %+v", got)
	}
}

func TestOneBadClipHoldsUpNoOther(t *testing.T) {
	e := modeltest.Serve(t, func(c modeltest.Call, w http.ResponseWriter) {
		if strings.Contains(c.Text, "Chef") {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		modeltest.Reply(w, "1")
	})
	got := mustRun(t, jobOf(t, releasedBuild, request.Options{Task: "1"}, newFile(t)), at(e.URL))
	if got.Answered != 12 || got.Failed != 12 {
		t.Errorf("got %+v", got)
	}
}

func TestPredictionsChangedDuringTheRun(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(path string) error
		records int
	}{
		"removed": {os.Remove, 6},
		"edited": {func(path string) error {
			edited := strings.ReplaceAll(testenv.ReadFile(t, path), "It is", "That is")
			return os.Rename(testenv.WriteFile(t, path+".new", edited), path)
		}, 6},
		"emptied": {func(path string) error { return os.Truncate(path, 0) }, 4},
	} {
		file := newFile(t)
		e := modeltest.Serve(t, func(call modeltest.Call, w http.ResponseWriter) {
			if call.Number == 2 {
				if err := c.change(file); err != nil {
					t.Error(err)
				}
			}
			modeltest.Reply(w, "It is A.")
		})
		_, err := Run(t.Context(), jobOf(t, releasedBuild, request.Options{Task: "2"}, file), at(e.URL))
		if n := len(onlySet(t, file).Records); n != c.records || (err != nil) != (n < 6) {
			t.Errorf("%s: %d records, and %v", name, n, err)
		}
	}
}

func TestSeveralRunsGoByClipWithinABudget(t *testing.T) {
	jobs := []Job{
		jobOf(t, releasedBuild, request.Options{Setting: "joint"}, newFile(t)),
		jobOf(t, releasedBuild, request.Options{Setting: "pairwise"}, newFile(t)),
	}
	e, spent := saying(t, "A"), errors.New("the budget is spent")
	opts := at(e.URL)
	if size, err := Remaining(jobs[0], opts, nil); err != nil || size.Requests != 4 || size.Images != 8 || size.PromptTokens < size.Characters/4 {
		t.Errorf("got %+v, %v", size, err)
	}
	var tokens int
	var hooks Hooks
	hooks.After = func(usage chat.Usage, _ error) { tokens += usage.Prompt }
	hooks.Before = func(Size) error {
		if tokens >= 30 {
			return spent
		}
		return nil
	}
	got, err := RunAll(t.Context(), jobs, opts, hooks)
	if !errors.Is(err, spent) || got[0].Answered != 2 || got[1].Answered != 1 || got[0].Failed+got[1].Failed != 0 {
		t.Errorf("want the three requests about the first clip; got %+v, %v", got, err)
	}
}

func TestCircularRunAsksEveryRotation(t *testing.T) {
	for _, seed := range []*uint64{nil, new(uint64(5))} {
		asked, file, opts := request.Options{Task: "2", Circular: true, Shuffle: seed}, newFile(t), at(saying(t, "A").URL)
		opts.Limit = 7
		mustRun(t, jobOf(t, releasedBuild, asked, file), opts)
		opts.Limit = 0
		if got := mustRun(t, jobOf(t, releasedBuild, asked, file), opts); got.Earlier != 7 || got.Answered != 23 {
			t.Errorf("got %+v", got)
		}
		picked, right := map[string][]string{}, map[string]string{}
		for _, record := range onlySet(t, file).Records {
			picked[record.ItemID] = append(picked[record.ItemID], record.Unshuffled(record.Pred)...)
			if record.Gold[0] == "A" {
				right[record.ItemID] += record.Unshuffled(record.Pred)[0]
			}
		}
		for id, letters := range picked {
			if slices.Sort(letters); strings.Join(letters, "") != "ABCDE" {
				t.Errorf("%s: the first options were %v", id, letters)
			}
		}
		if got := slices.Sorted(maps.Values(right)); strings.Join(got, "") != "ABCDDE" {
			t.Errorf("the right options are %v in the release's letters", got)
		}
	}
}

func TestTextAloneCoversClipsThatWereNotBuilt(t *testing.T) {
	file := newFile(t)
	job := jobOf(t, releasedBuild, request.Options{Task: "1", NoVideo: true, NoTranscript: true}, file)
	mustRun(t, job, at(saying(t, "1").URL))
	if set := onlySet(t, file); len(set.Records) != set.Run.Coverage.Items || len(set.Records) <= 24 || len(set.Run.Coverage.LeftOut) > 0 {
		t.Errorf("%d records, with %+v", len(set.Records), set.Run.Coverage)
	}
}

func TestAnOutputThatIsNotPredictionsIsToldFromADamagedOne(t *testing.T) {
	for text, want := range map[string]string{
		"qid,video\nq0,v1\n":            "is not a predictions file, and was not changed; choose another name",
		"damaged\n" + `{"item_id":"a"}`: "Fix it, or move it away",
	} {
		job := jobOf(t, releasedBuild, request.Options{Task: "2"}, testenv.WriteFile(t, newFile(t), text))
		_, err := Run(t.Context(), job, at(saying(t, "A").URL))
		testenv.Contains(t, fmt.Sprint(err), want)
	}
}
