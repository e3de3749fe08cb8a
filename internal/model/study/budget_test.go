package study

import (
	"fmt"
	"math"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// pricedStudy has open questions, and an endpoint that reports this usage for each reply. It rejects the
// questions from number 20 on.
func pricedStudy(t *testing.T, questions int, usage, keys string) (path string, server *modeltest.Endpoint) {
	t.Helper()
	dir, table := t.TempDir(), "id,video,q,a\n"
	for i := range questions {
		table += fmt.Sprintf("%d,v.mp4,Question %[1]d?,answer %[1]d\n", i)
	}
	testenv.WriteFile(t, filepath.Join(dir, "open.csv"), table)
	testenv.WriteFile(t, filepath.Join(dir, "open.yaml"),
		"name: open\nfiles: {main: {path: open.csv}}\nclip: {file: .video}\nitem: {id: .id, question: .q, answer: .a}\n")
	testenv.Video{Seconds: 1}.Make(t, filepath.Join(dir, "v.mp4"))
	server = modeltest.Serve(t, func(c modeltest.Call, w http.ResponseWriter) {
		if regexp.MustCompile(`Question [2-9]\d`).MatchString(c.Text) || strings.Contains(c.Body, `"model":"picky"`) {
			http.Error(w, "Too much media: 107 images > 100", http.StatusBadRequest)
			return
		}
		fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"content":"Correct"}}],"usage":{%s}}`, usage)
	})
	text := "release: open.csv\nout: out\nbuild: {recipe: open.yaml, offline: true, frames: 1}\n" +
		strings.ReplaceAll(keys, "URL", server.URL)
	return testenv.WriteFile(t, filepath.Join(dir, "study.yaml"), text), server
}

func TestWhatAStudySpends(t *testing.T) {
	const (
		plain    = `"prompt_tokens":1000,"completion_tokens":10`
		thinking = plain + `,"total_tokens":101000`
		cached   = plain + `,"prompt_tokens_details":{"cached_tokens":800}`
		free     = "models: [{model: m, base-url: 'URL', price: {input: 0, output: 0}}]\n"
		judged   = "runs: [{judge: j, judge-base-url: 'URL'}]\n"
	)
	priced := func(price string) string { return "models: [{model: m, base-url: 'URL', price: {" + price + "}}]\n" }
	for name, c := range map[string]struct {
		usage, keys string
		requests    int
		cost        float64
		says        string
	}{
		"thinking":             {thinking, priced("input: 0, output: 10") + "max-cost: 3.5", 3, 3, "max-cost is 3.5"},
		"cached tokens":        {cached, priced("input: 1000, cached: 100, output: 0"), 20, 20 * 0.28, "cost 5.60"},
		"cached, at no price":  {cached, priced("input: 1000, output: 0"), 20, 20, "cost 20.00"},
		"estimates too high":   {plain, priced("input: 0, output: 1000") + "max-cost: 0.45", 20, 0.2, "cost 0.20"},
		"a judge":              {thinking, free + judged + "judge-prices: {j: {input: 0, output: 10}}\nmax-cost: 2.5", 22, 2, "judges; cost 2.00"},
		"a model as the judge": {plain, priced("input: 1000, output: 0") + "runs: [{judge: m, judge-base-url: 'URL'}]", 40, 40, "judges; cost 20.00"},
		"a judge of no price":  {plain, free + judged + "max-cost: 1", 40, 0, "max-cost cannot count the judge j"},
	} {
		t.Run(name, func(t *testing.T) {
			path, server := pricedStudy(t, 20, c.usage, c.keys)
			var log strings.Builder
			got, err := Run(t.Context(), path, Options{Progress: &log})
			if len(server.Calls()) != c.requests || math.Abs(got.Cost-c.cost) > 1e-9 {
				t.Errorf("%d requests cost %g, want %d for %g; %v", len(server.Calls()), got.Cost, c.requests, c.cost, err)
			}
			testenv.Contains(t, fmt.Sprint(&log, err), c.says)
		})
	}
}

func TestAFirstRequestHoldsUpOthersOnlyForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := &account{budget: newBudget(0, 100), price: &price{output: 1e6}}
		began := time.Now()
		for n := range 3 {
			if err := a.before(chat.Usage{Completion: 1}); err != nil || time.Since(began) != time.Duration(n)*firstReplyWait {
				t.Errorf("request %d went after %v: %v", n, time.Since(began), err)
			}
		}
		a.after(chat.Usage{}, &chat.Error{Cause: chat.TimedOut})
		a.after(chat.Usage{}, &chat.Error{Cause: chat.Rejected})
		if a.cost != 2 {
			t.Errorf("the cost is %g, want 1 for the request that timed out and 1 for that under way", a.cost)
		}
	})
}

func TestOnlyAServerThatNeverAnsweredIsGivenUp(t *testing.T) {
	path, server := pricedStudy(t, 80, "", "models: [{model: picky, base-url: 'URL', concurrency: 1}]")
	_, err := Run(t.Context(), path, Options{})
	testenv.Contains(t, fmt.Sprint(err), "rejects every request", "Too much media")
	if n := len(server.Calls()); n != 24 {
		t.Errorf("%d requests were sent, want 16 and a sample of 8", n)
	}

	path, server = pricedStudy(t, 80, "", "models: [{model: m, base-url: 'URL', concurrency: 1}]")
	for _, want := range []int{80, 80 + 60} {
		_, err := Run(t.Context(), path, Options{})
		if n := len(server.Calls()); n != want || strings.Contains(fmt.Sprint(err), "rejects every") {
			t.Errorf("%d requests were sent, want %d; %v", n, want, err)
		}
	}
}
