package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// pickEvidence answers Task 2 of the demo release from the images alone: it knows the number of
// each evidence frame, and no item's options have another item's.
func pickEvidence(m standin.Message) string {
	at := slices.IndexFunc(m.Frames[:5], func(n int) bool { return slices.Contains([]int{124, 180, 145, 212, 285, 160}, n) })
	return fmt.Sprintf("Image A is dark.\n\n**Answer:** %c", 'A'+at)
}

func always(reply string) standin.Model { return func(standin.Message) string { return reply } }

// A scoreSheet is what tests read of `score --json`.
type scoreSheet struct {
	Items         int `json:"n_items"`
	Unparsed      int
	Accuracy, Avg float64
	Figures       []struct {
		BestConstant float64 `json:"best_constant"`
	}
	Coverage struct {
		Finished bool
		LeftOut  map[string]int `json:"left_out"`
	}
}

func scoreOf(t *testing.T, args ...string) (s scoreSheet) {
	t.Helper()
	if err := json.Unmarshal([]byte(runBenchcut(t, 0, append([]string{"score", "--json"}, args...)...).stdout), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

// An evalRun is a build to ask about and a predictions file.
type evalRun struct {
	*testing.T
	out, file string
}

func newEvalRun(t *testing.T, out string) evalRun {
	return evalRun{t, out, filepath.Join(t.TempDir(), "predictions.jsonl")}
}

// command asks the endpoint at url, with none of the keys of whoever runs the tests.
func (r evalRun) command(url, flags string, env ...string) *exec.Cmd {
	cmd := command(r.T, append([]string{"eval", r.out, "--model", "m", "--base-url", url, "-o", r.file}, strings.Fields(flags)...)...)
	cmd.Env = slices.Concat(cmd.Env, []string{"BENCHCUT_API_KEY=", "PIVOTS_API_KEY=", "OPENAI_API_KEY="}, env)
	return cmd
}

func (r evalRun) ask(code int, e *modeltest.Endpoint, flags string, env ...string) printout {
	r.Helper()
	return finish(r.T, code, r.command(e.URL, flags, env...))
}

func (r evalRun) wantCalls(e *modeltest.Endpoint, want int) {
	r.Helper()
	if got := len(e.Calls()); got != want {
		r.Errorf("the endpoint got %d requests, want %d", got, want)
	}
}

func TestEval(t *testing.T) {
	t.Parallel()
	out := modeltest.Build(t, 160, 90)
	for name, test := range map[string]func(evalRun){
		"frames": testEvalFrames, "constant": testEvalConstant, "pairwise": testEvalPairwise, "like pack": testEvalAsksAsPackDoes,
		"resume": testEvalResumes, "mixing": testEvalRefusesToMix, "failures": testEvalFailures, "fatal": testEvalStopsAtOnce,
		"outage": testEvalOutage, "keys": testEvalKeys, "concurrency": testEvalConcurrency,
		"killed": func(r evalRun) { killEvals(r, 6) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newEvalRun(t, out))
		})
	}
}

func testEvalFrames(r evalRun) {
	var letters []string
	for _, flags := range []string{"", "--shuffle 0", "--shuffle 7"} {
		r := newEvalRun(r.T, r.out)
		result := r.ask(0, modeltest.Answering(r, pickEvidence), "--task 2 --concurrency 1 "+flags)
		testenv.Contains(r, result.stdout, "6 requests answered (0 unparsed)", "60 prompt and 30 completion tokens")
		if got := scoreOf(r.T, r.file); got.Accuracy != 100 || got.Items != 6 || !got.Coverage.Finished {
			r.Errorf("%s: got %+v", flags, got)
		}
		var picked string
		for _, line := range decodeEach[struct{ Pred, Raw string }](r.T, testenv.ReadFile(r, r.file), true) {
			picked += line.Pred
			testenv.Contains(r, line.Raw, "Image A is dark.")
		}
		letters = append(letters, picked)
	}
	if letters[0] != "BDAECD" || letters[1] == letters[0] || letters[2] == letters[1] {
		r.Errorf("the right letters are %q; want the release's, then two other orders", letters)
	}
}

func testEvalConstant(r evalRun) {
	for flags, c := range map[string]struct {
		reply string
		want  float64
	}{
		"--task 2":                 {"D", 33.33},                 // 2 of 6
		"--task 3":                 {"B and C", 50},              // 6 of 12 letters
		"--task 1 --setting joint": {"###[0,2,+1,1,1,1]###", 50}, // 2 of 4 on each dimension
	} {
		r := newEvalRun(r.T, r.out)
		r.ask(0, modeltest.Answering(r, always(c.reply)), flags)
		if got := scoreOf(r.T, r.file); got.Accuracy+got.Avg != c.want || got.Figures[0].BestConstant != c.want {
			r.Errorf("%s: got %+v, want %v as the score and the baseline", flags, got, c.want)
		}
	}
}

func testEvalPairwise(r evalRun) {
	e := modeltest.Answering(r, func(m standin.Message) string {
		if strings.Contains(m.Text, "from Chef to Apprentice, and then") {
			return "<think>###[0,0,0,0,0,0],[0,0,0,0,0,0]###</think>###[1,0,1,−1,1,2],[-1,1,0,-2,1,1]###"
		}
		return "I can't help with that."
	})
	r.ask(0, e, "--setting pairwise --concurrency 1")
	if got := scoreOf(r.T, r.file); got.Avg != 50 || got.Items != 24 || got.Unparsed != 12 {
		r.Errorf("got %+v", got)
	}

	// A run that died within a reply's twelve lines has the reply, and needs no second one.
	whole := testenv.ReadFile(r, r.file)
	testenv.WriteFile(r, r.file, whole[:len(whole)*3/4])
	testenv.Contains(r, runBenchcut(r.T, 0, "score", r.file).stderr, "is truncated", "is unfinished")
	r.ask(0, e, "--setting pairwise")
	if r.wantCalls(e, 2); testenv.ReadFile(r, r.file) != whole {
		r.Error("the mended file is not what the run would have written")
	}
}

func testEvalAsksAsPackDoes(r evalRun) {
	const flags = "--task 3 --shuffle 2 --temperature 0 --max-tokens 64 --param reasoning_effort=low"
	e := modeltest.Answering(r, always("A, B"))
	r.ask(0, e, flags)
	batch := packFiles(r.T, packInto(r.T, r.out, strings.Fields("--format openai --model m "+flags)...))["batch-00000-of-00001.jsonl"]
	for _, call := range e.Calls() {
		testenv.Contains(r, call.Body, `{"model":"m","max_completion_tokens":64,"max_tokens":64,"reasoning_effort":"low","temperature":0,"messages"`)
		if !strings.Contains(batch, `"body":`+strings.Replace(call.Body, `"max_tokens":64,`, "", 1)+"}\n") { // OpenAI refuses the old name
			r.Errorf("the batch lacks the request for %q", call.Text)
		}
	}
	r.wantCalls(e, 6)
}

func testEvalResumes(r evalRun) {
	e := modeltest.Answering(r, pickEvidence)
	testenv.Contains(r, r.ask(0, e, "--task 2 --dry-run").stdout, "from Chef to Apprentice?", "[image: frames/kitchen_0_30s/017400.jpg]", "6 requests would be sent", "78 images")
	if _, err := os.Stat(r.file); err == nil {
		r.Error("a dry run wrote the file")
	}
	r.wantCalls(e, 0)
	r.ask(0, e, "--task 2 --limit 2")
	if got := scoreOf(r.T, r.file).Coverage; got.Finished || got.LeftOut["unanswered"] != 4 {
		r.Errorf("coverage %+v", got)
	}
	testenv.Contains(r, r.ask(0, e, "--task 2").stdout, "4 requests answered", "2 answered earlier")
	r.ask(0, e, "--task 2")
	r.wantCalls(e, 6)
	decodeEach[struct{ Model, Messages any }](r.T, e.Calls()[0].Body, false) // no sampling option unasked
}

func testEvalRefusesToMix(r evalRun) {
	r.out = modeltest.Copy(r.T, r.out)
	e := modeltest.Answering(r, always("###1###"))
	testenv.Contains(r, r.ask(exitUsage, e, "").stderr, "choose a task")
	r.ask(0, e, "--task 1 --limit 1")
	before := testenv.ReadFile(r, r.file)
	for _, flags := range []string{"--task 2", "--model other", "--setting joint", "--no-video", "--redact", "--temperature 1", "--frames 3"} {
		testenv.Contains(r, r.ask(1, e, "--task 1 "+flags).stderr, "holds another run")
	}
	if r.wantCalls(e, 1); testenv.ReadFile(r, r.file) != before {
		r.Error("a refused run changed the file")
	}

	testenv.WriteFile(r, r.file, "my notes")
	if r.ask(1, e, "--task 1"); testenv.ReadFile(r, r.file) != "my notes" {
		r.Error("a file that holds no predictions was changed")
	}
}

func testEvalFailures(r evalRun) {
	e := modeltest.Serve(r, func(c modeltest.Call, w http.ResponseWriter) {
		w.Header().Set("Retry-After-Ms", "1")
		switch c.Number {
		case 0: // the first request gets through on its third try
			w.WriteHeader(http.StatusTooManyRequests)
		case 1, 3, 4, 5: // the second does not
			w.WriteHeader(http.StatusBadGateway)
		case 6:
			http.Error(w, `{"error":{"message":"The prompt is too long."}}`, http.StatusBadRequest)
		case 7, 8, 9:
			fmt.Fprint(w, `{"choices":[]}`)
		default:
			modeltest.Reply(w, pickEvidence(c.Message))
		}
	})
	result := r.ask(1, e, "--task 2 --concurrency 1 --retries 2")
	testenv.Contains(r, result.stderr, "HTTP 502", "The prompt is too long.", "contains no reply", "3 of the requests failed")
	if got := scoreOf(r.T, r.file); got.Accuracy != 100 || got.Items != 3 || !maps.Equal(got.Coverage.LeftOut, map[string]int{"withheld": 1, "unanswered": 3}) {
		r.Errorf("got %+v", got)
	}
	r.ask(0, e, "--task 2")
	if got := scoreOf(r.T, r.file); got.Accuracy != 100 || got.Items != 6 {
		r.Errorf("after a second run, got %+v", got)
	}
	r.wantCalls(e, 15)
}

func testEvalStopsAtOnce(r evalRun) {
	const key = "sk-invented-0123456789"
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{401, `{"error":{"message":"Incorrect API key provided: ` + key + `"}}`, "the key in PIVOTS_API_KEY is refused"},
		{404, `{"error":{"message":"No such thing.","code":"model_not_found"}}`, `the model "m" was not found`},
		{404, `{"detail":"Not Found"}`, "ends in /v1"},
		{429, `{"error":{"code":"insufficient_quota"}}`, "no credit"},
		{400, `{"error":{"message":"Unsupported value: temperature"}}`, "does not accept a sampling option"},
		{500, `{"error":{"code":500,"message":"image input is not supported - hint: provide the mmproj"}}`, "does not accept the images"},
		{200, `{"error":{"code":402,"message":"Add credits."}}`, "no credit"},
	} {
		e := modeltest.Serve(r, func(_ modeltest.Call, w http.ResponseWriter) { http.Error(w, c.body, c.status) })
		result := r.ask(1, e, "--task 1 --concurrency 1", "PIVOTS_API_KEY="+key)
		testenv.Contains(r, result.stderr, c.want)
		if r.wantCalls(e, 1); strings.Contains(result.stderr+result.stdout, key) {
			r.Errorf("the key is shown: %s", result.stderr)
		}
	}
	strict := modeltest.Serve(r, func(_ modeltest.Call, w http.ResponseWriter) {
		http.Error(w, `{"message":"At most 1 image(s) may be provided in one request."}`, http.StatusBadRequest)
	})
	testenv.Contains(r, r.ask(1, strict, "--task 1 --concurrency 1").stderr, "raise the server's limit")
	r.wantCalls(strict, 8)

	gone := httptest.NewServer(nil)
	gone.Close()
	testenv.Contains(r, finish(r.T, 1, r.command(gone.URL, "--task 1")).stderr, "cannot be reached")
}

func testEvalOutage(r evalRun) {
	down := modeltest.Serve(r, func(_ modeltest.Call, w http.ResponseWriter) { w.WriteHeader(http.StatusServiceUnavailable) })
	testenv.Contains(r, r.ask(1, down, "--task 1 --no-video --concurrency 1 --retries 0").stderr, "seems to be down")
	r.wantCalls(down, 8)

	hung := modeltest.Serve(r, func(modeltest.Call, http.ResponseWriter) { <-r.Context().Done() })
	testenv.Contains(r, r.ask(1, hung, "--task 3 --limit 1 --retries 0 --timeout 200ms").stderr, "--timeout")
}

func testEvalKeys(r evalRun) {
	for _, c := range []struct{ flags, variable, want string }{
		{"", "OPENAI_API_KEY", ""},
		{"", "PIVOTS_API_KEY", "Bearer invented"},
		{"--api-key-env OPENAI_API_KEY", "OPENAI_API_KEY", "Bearer invented"},
	} {
		e := modeltest.Answering(r, always("A, B"))
		newEvalRun(r.T, r.out).ask(0, e, "--task 3 --limit 1 "+c.flags, c.variable+"=invented", "OPENAI_ORG_ID=invented")
		header := e.Calls()[0].Header
		if got := header.Get("Authorization"); got != c.want || header.Get("OpenAI-Organization") != "" {
			r.Errorf("%s %s: the endpoint got %v", c.variable, c.flags, header)
		}
	}
}

// No reply comes until three requests wait, and a second run is refused meanwhile.
func testEvalConcurrency(r evalRun) {
	var waiting atomic.Int32
	full, proceed := make(chan struct{}), make(chan struct{})
	fill := sync.OnceFunc(func() { close(full) })
	e := modeltest.Serve(r, func(_ modeltest.Call, w http.ResponseWriter) {
		if waiting.Add(1) == 3 {
			fill()
		}
		select {
		case <-proceed:
		case <-r.Context().Done():
		}
		modeltest.Reply(w, "A, B")
	})
	first := r.command(e.URL, "--task 3 --concurrency 3")
	if err := first.Start(); err != nil {
		r.Fatal(err)
	}
	select {
	case <-full:
	case <-time.After(2 * time.Minute):
		r.Fatal("three requests were never under way at once")
	}
	testenv.Contains(r, r.ask(1, e, "--task 3").stderr, "another eval is writing")
	r.wantCalls(e, 3)
	close(proceed)
	if err := first.Wait(); err != nil {
		r.Error(err)
	}
}
