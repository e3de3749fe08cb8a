//go:build peers

package bench

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/model/runner"
	"github.com/benchcut/benchcut/internal/test/drafttest"
)

// BenchmarkDraftKeepsTheEndpointBusy drafts 1,000 clips through an endpoint whose replies take a
// fixed time, and gives the mean share of the allowed requests that were under way, from the
// process's start to its end. One reply in ten needs a repair.
func BenchmarkDraftKeepsTheEndpointBusy(b *testing.B) {
	const clips, latency = 1000, 200 * time.Millisecond
	out := drafttest.Crowd(b, drafttest.Build(b, drafttest.Footage(b, b.TempDir())), clips).Dir
	for _, c := range []struct {
		pipeline    string
		concurrency int
	}{{"pivots", runner.DefaultConcurrency}, {"pivots", 32}, {"chains", 32}} {
		pipeline, concurrency := c.pipeline, c.concurrency
		b.Run(fmt.Sprint(pipeline, "/", concurrency), func(b *testing.B) {
			var mu sync.Mutex
			var calls, underWay, most int
			var busy time.Duration
			endpoint := drafttest.Serve(b, func(c drafttest.Call) drafttest.Response {
				began, response := time.Now(), drafttest.Good(c)
				mu.Lock()
				calls, underWay = calls+1, underWay+1
				most, response.CutOff = max(most, underWay), calls%10 == 0
				mu.Unlock()
				time.Sleep(latency - time.Since(began))
				mu.Lock()
				defer mu.Unlock()
				underWay, busy = underWay-1, busy+time.Since(began)
				return response
			})
			var wall, cpu, resumed time.Duration
			peak := 0.0
			for b.Loop() {
				args := []string{
					"draft", out, "--pipeline", pipeline, "--model", "m", "--base-url", endpoint.URL,
					"--concurrency", fmt.Sprint(concurrency), "-o", filepath.Join(b.TempDir(), "drafts.jsonl"),
				}
				spent := measure(b, exec.Command(binary(b), args...))
				wall, cpu, peak = wall+spent.wall, cpu+spent.cpu, max(peak, spent.peakMB)
				resumed += measure(b, exec.Command(binary(b), args...)).wall
				endpoint.Take()
			}
			if most > concurrency {
				b.Errorf("%d requests were under way at once", most)
			}
			b.ReportMetric(100*busy.Seconds()/wall.Seconds()/float64(concurrency), "%busy")
			b.ReportMetric(float64(calls)/float64(b.N), "requests")
			b.ReportMetric(1000*cpu.Seconds()/float64(calls), "cpu-ms/request")
			b.ReportMetric(peak, "peak-MB")
			b.ReportMetric(resumed.Seconds()/float64(b.N), "s/resume")
		})
	}
}
