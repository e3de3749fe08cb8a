package stats

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/pivots"
)

// oneTask is a benchmark of given items.
type oneTask struct {
	release.Benchmark
	task  release.Task
	items []release.Item
}

func (b oneTask) Tasks() []release.Task         { return []release.Task{b.task} }
func (b oneTask) Items() iter.Seq[release.Item] { return slices.Values(b.items) }

func TestRatingsByDimension(t *testing.T) {
	b := oneTask{task: release.Task{
		Answer: release.Answer{Kind: release.Rating, Min: -2, Max: 2}, Breakdowns: []string{"dimension"},
		Metrics: []release.Metric{{Key: "avg", Credit: release.Exact, Pool: release.GroupMean, By: "dimension"}},
	}}
	for _, rating := range strings.Fields("P0 P0 P0 P-2 P1 I1 I1 I0 I1 I") {
		b.items = append(b.items, release.Item{Gold: strings.Fields(rating[1:]), Groups: []release.Group{{By: "dimension", Name: rating[:1]}}})
	}
	s := Of(&release.Release{Benchmark: b})
	var out strings.Builder
	const want = "dimension,-2,-1,0,1,2,total\nP,1,0,3,1,0,5\nI,0,0,1,3,0,4\n"
	if err := s.WriteDistribution(&out); err != nil || out.String() != want {
		t.Errorf("wrote %q: %v", &out, err)
	}
	if err := s.Print(&out); err != nil {
		t.Fatal(err)
	}
	// (3/5 + 3/4)/2, and (1/5 + 3/4)/2. Over items, 0 would tie with 1.
	testenv.Contains(t, out.String(), "most common answer (P 0, I 1) scores 67.50", "Always answering 1 scores 47.50", "without a gold answer: 1", "1 ██▍", "3 ███████")
}

func TestBestConstantIsTheBestOfAllReplies(t *testing.T) {
	const options = 5
	random := rand.New(rand.NewPCG(5, 6))
	for _, c := range []struct {
		credit   release.Credit
		min, max int
	}{{release.Exact, 1, 1}, {release.Exact, 1, 0}, {release.Overlap, 2, 2}, {release.F1, 1, 0}} {
		allowed := func(set []string) bool { return len(set) >= c.min && (c.max == 0 || len(set) <= c.max) }
		var sets [][]string
		for bits := range 1 << options {
			var set []string
			for i := range options {
				if bits>>i&1 == 1 {
					set = append(set, release.Letter(i))
				}
			}
			if allowed(set) {
				sets = append(sets, set)
			}
		}
		for range 50 {
			b := oneTask{task: release.Task{
				Answer:  release.Answer{Kind: release.Letters, Min: c.min, Max: c.max},
				Metrics: []release.Metric{{Credit: c.credit, Pool: release.Mean}},
			}}
			for range 1 + random.IntN(12) {
				b.items = append(b.items, release.Item{Gold: sets[random.IntN(len(sets))], Options: make([]release.Option, options)})
			}
			best := 0.0
			for _, reply := range sets {
				best = max(best, scoreOf(reply, c.credit, b.items))
			}
			got := Of(&release.Release{Benchmark: b}).Tasks[0].Constants[0]
			if math.Abs(float64(got.Score)-best) > 0.0051 || math.Abs(scoreOf(strings.Split(got.Answer, ","), c.credit, b.items)-best) > 1e-9 {
				t.Fatalf("%s: %+v, but the best reply scores %v", c.credit, got, best)
			}
		}
	}
}

func scoreOf(reply []string, credit release.Credit, items []release.Item) (sum float64) {
	for _, item := range items {
		shared := float64(len(slices.DeleteFunc(slices.Clone(reply), func(letter string) bool { return !slices.Contains(item.Gold, letter) })))
		switch {
		case credit == release.Overlap:
			sum += shared / float64(len(item.Gold))
		case credit == release.F1:
			sum += 2 * shared / float64(len(item.Gold)+len(reply))
		case slices.Equal(reply, item.Gold):
			sum++
		}
	}
	return 100 * sum / float64(len(items))
}

func TestCountsBySourceCueAndTime(t *testing.T) {
	record := func(clip, source, id, subject, rating string) string {
		return fmt.Sprintf(`{"item_id":"%s__%s","video":{"video_id":"%[1]s","source":"%[3]s","youtube_id":%s,"start_sec":5,"end_sec":35},"subject":"%[2]s","target":"T",`+
			`"scores":{"P":{"score":1,%[5]s},"I":{},"V":{},"O":{},"T":{},"S":{}}}`+"\n", clip, subject, source, id, rating)
	}
	dir := releasetest.Write(t, map[string]string{"task1_scoring.jsonl": record("a", "youtube", `"-abcDEF1234"`, "x", `"timestamp_sec":4.999,"cues":["A","G"]`) +
		record("a", "youtube", `"-abcDEF1234"`, "y", `"timestamp_sec":5,"cues":["G"]`) + record("b", "social_iq_2.0", "null", "x", `"timestamp_sec":9`)})
	var out strings.Builder
	if err := Of(releasetest.Open(t, pivots.Adapter, dir, release.Options{})).Print(&out); err != nil {
		t.Fatal(err)
	}
	testenv.Contains(t, strings.Join(strings.Fields(strings.ReplaceAll(out.String(), "█", "")), " "),
		"source clips withheld length pairs items social_iq_2.0 1 1 30s 1 6 youtube 1 0 30s 2 12 all 2 1 1m0s 3 18",
		"0-5 s 1 5-10 s 2", "A Facial expression 1 B Body posture 0", "G Gaze 2")
}
