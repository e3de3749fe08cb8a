//go:build peers

package bench

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/model/pack"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// BenchmarkEvalRate times whole runs, start-up included, against an endpoint that takes a fixed
// time. Each request has eight 360p stills. The limit is concurrency / delay.
func BenchmarkEvalRate(b *testing.B) {
	const delay, rounds = 500 * time.Millisecond, 18
	program, out := binary(b), modeltest.Build(b, 640, 360)
	var calls atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		due := time.After(delay)
		_, _ = io.Copy(io.Discard, r.Body)
		calls.Add(1)
		<-due
		_, _ = w.Write(standin.Completion("###1###"))
	}))
	defer server.Close()
	for _, concurrency := range []int{8, 64} {
		b.Run(fmt.Sprint("concurrency=", concurrency), func(b *testing.B) {
			requests := rounds * concurrency
			modeltest.Crowd(b, out, requests/6)
			for b.Loop() {
				calls.Store(0)
				file := filepath.Join(b.TempDir(), "predictions.jsonl")
				took := measure(b, exec.Command(program, "eval", out, "--model", "m", "--base-url", server.URL+"/v1",
					"--task", "1", "--concurrency", fmt.Sprint(concurrency), "-o", file))
				if lines := strings.Count(testenv.ReadFile(b, file), `"pred":1,`); lines != requests || calls.Load() != int64(requests) {
					b.Fatalf("%d calls gave %d answers, want %d", calls.Load(), lines, requests)
				}
				b.ReportMetric(100*float64(rounds*delay)/float64(took.wall), "%-of-limit")
				b.ReportMetric(float64(requests)/took.wall.Seconds(), "requests/s")
				b.ReportMetric(1000*took.cpu.Seconds()/float64(requests), "cpu-ms/request")
				b.ReportMetric(took.peakMB, "peak-MB")
			}
		})
	}
}

// BenchmarkPack packs two sizes of one task, so that growth in memory shows.
func BenchmarkPack(b *testing.B) {
	program, out := binary(b), modeltest.Build(b, 640, 360)
	for _, format := range pack.Formats {
		for _, requests := range []int{600, 2400} {
			b.Run(fmt.Sprintf("%s/requests=%d", format, requests), func(b *testing.B) {
				modeltest.Crowd(b, out, requests/6)
				for b.Loop() {
					dir := b.TempDir()
					took := measure(b, exec.Command(program, "pack", out, "--format", format, "--model", "m", "--task", "1", "-o", dir))
					if lines := strings.Count(testenv.ReadFile(b, filepath.Join(dir, "gold.jsonl")), "\n"); lines != requests {
						b.Fatalf("%d gold answers, want %d", lines, requests)
					}
					b.ReportMetric(float64(requests)/took.wall.Seconds(), "requests/s")
					b.ReportMetric(took.peakMB, "peak-MB")
					if err := os.RemoveAll(dir); err != nil { // it can be half a gigabyte
						b.Fatal(err)
					}
				}
			})
		}
	}
}
