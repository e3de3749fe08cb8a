package stats

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/benchmarks"
)

func TestEveryAnswerType(t *testing.T) {
	rel, err := benchmarks.Open(releasetest.EveryType(t), release.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s := Of(rel)
	tasks := map[string]*Task{}
	for _, task := range s.Tasks {
		tasks[task.Name] = task
	}
	for _, c := range []struct {
		got  any
		want string
	}{
		{tasks["yes_no"].Answers, "[{yes 5} {no 4}]"},
		{tasks["grounded"].Answers, "[{A 5} {B 4} {C 0}]"},
		{tasks["mixed"].Answers, "[{A 2} {B 1} {C 0} {21.5 1} {24.5 1} {27.5 1}]"},
		{tasks["mixed"].Types, "[{letters 3} {number 3} {spans 3}]"},
		{tasks["span"].SpanStarts, "[{0 5 18}]"},
		{tasks["grounded"].SpanLengths, "[{0 5 18}]"},
		{tasks["caption"].Constants, "[]"},
		{tasks["judged"].Constants[0].Metric, "exact_match"},
		{tasks["span"].Constants[0].Score.Round(0), "100"},
	} {
		if got := fmt.Sprint(c.got); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
	var out strings.Builder
	if err := s.Print(&out); err != nil || strings.Contains(out.String(), "Right answers\n  By") {
		t.Errorf("%v in %s", err, &out)
	}
	testenv.Contains(t, out.String(), "each kind's best answer (k0 A, k1 ", "Lengths of spans")
}
