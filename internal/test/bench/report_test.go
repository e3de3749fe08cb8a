//go:build peers

package bench

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// BenchmarkReport reports on 20 models, each under 20 conditions on 4,590 items: PIVOTSBench's
// Task 1 in size and shape, and 1,836,000 lines. Model i is right on 30 + 2i percent of the items.
func BenchmarkReport(b *testing.B) {
	const models, conditions = 20, 20
	program, dir := binary(b), b.TempDir()
	var files []string
	for model := range models {
		for condition := range conditions {
			files = append(files, filepath.Join(dir, fmt.Sprint(model, "-", condition, ".jsonl")))
			if err := os.WriteFile(files[len(files)-1], ratings(model, condition), 0o666); err != nil {
				b.Fatal(err)
			}
		}
	}
	for _, name := range []string{"report.csv", "report.html"} {
		b.Run(strings.TrimPrefix(filepath.Ext(name), "."), func(b *testing.B) {
			out := filepath.Join(b.TempDir(), name)
			for b.Loop() {
				took := measure(b, exec.Command(program, append([]string{"report", "--by", "source,dimension", "-o", out}, files...)...))
				b.ReportMetric(took.wall.Seconds(), "s")
				b.ReportMetric(took.cpu.Seconds(), "cpu-s")
				b.ReportMetric(took.peakMB, "peak-MB")
			}
			text := testenv.ReadFile(b, out)
			b.ReportMetric(float64(len(text))/1e6, "written-MB")
			// Each table has 15 columns, and the page links every cell of the tables and of the ablations.
			got, want := strings.Count(text, "<button data-runs"), 2*models*conditions*15
			if name == "report.csv" {
				rows, _ := csv.NewReader(strings.NewReader(text)).ReadAll()
				got = len(slices.DeleteFunc(rows, func(row []string) bool { return row[8] != "difference" }))
				want = conditions * 15 * models * (models - 1) / 2
			}
			if got != want {
				b.Fatalf("%s has %d figures, want %d", name, got, want)
			}
		})
	}
}

func ratings(model, condition int) []byte {
	const items, clips, fromSocialIQ = 4590, 191, 121
	run := &prediction.Run{
		Benchmark: "pivots", Title: "PIVOTSBench", Model: fmt.Sprint("model-", model), Wording: "0badcafe",
		Endpoint: "http://localhost:8000/v1", Lock: "0123456789abcdef", Version: "v1",
		Conditions: prediction.Conditions{RequestOptions: config.RequestOptions{Setting: "separate", Frames: condition}},
		Task: prediction.Task{
			Name: "1", Title: "Relationship scores", DefaultSetting: "separate", Breakdowns: []string{"dimension", "source"},
			Answer:  release.Answer{Kind: release.Rating, Min: -2, Max: 2},
			Metrics: []release.Metric{{Key: "avg", Credit: release.Exact, Pool: release.GroupMean, By: "dimension"}},
		},
		Coverage: &prediction.Coverage{Items: items, Groups: map[string]int{"dimension": 6, "source": 2}},
	}
	random := rand.New(rand.NewPCG(uint64(model), uint64(condition)))
	var lines []byte
	for i := range items {
		clip, dimension := i/6*clips/(items/6), "PIVOTS"[i%6:i%6+1]
		source := metric.Group{Group: release.Group{By: "source", Name: "social_iq_2.0"}, Size: 2910}
		if clip >= fromSocialIQ {
			source = metric.Group{Group: release.Group{By: "source", Name: "youtube"}, Size: 1680, Rank: 1}
		}
		gold, said := i*i/7%5, i*i/7%5
		if random.IntN(100) >= 30+2*model {
			said = (gold + 1 + random.IntN(4)) % 5
		}
		rec := prediction.Record{Run: run, Gold: []string{fmt.Sprint(gold - 2)}}
		rec.Answered, rec.Pred, rec.Usage = true, []string{fmt.Sprint(said - 2)}, chat.Usage{Prompt: 4000, Completion: 20}
		rec.Item = prediction.Item{
			Clip: fmt.Sprintf("v%010d_0_30s", clip), Slots: 1, Digest: fmt.Sprintf("%08x%08x", condition, i),
			Groups: []metric.Group{{Group: release.Group{By: "dimension", Name: dimension}, Size: items / 6, Rank: i % 6}, source},
		}
		rec.ItemID = fmt.Sprintf("%s__person_%d__host__%s", rec.Clip, i/6, dimension)
		rec.RequestID = "task-1/separate/" + rec.ItemID
		rec.Raw = fmt.Sprintf("The host leans forward at %d s and lets the guest finish.\n###%d###", random.IntN(30), said-2)
		lines = rec.Append(lines)
	}
	return lines
}
