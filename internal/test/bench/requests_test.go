//go:build peers

package bench

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/provider"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// BenchmarkEvalVideo sends one 56 MB clip with each of 64 questions. The endpoint answers only when
// as many requests as the concurrency allows have arrived, so all of them are under way at once.
func BenchmarkEvalVideo(b *testing.B) {
	const questions, size = 64, 56_000_000
	program, out := binary(b), modeltest.LargeClip(b, size, questions)
	for _, concurrency := range []int{8, 32} {
		b.Run(fmt.Sprint("concurrency=", concurrency), func(b *testing.B) {
			for b.Loop() {
				url := modeltest.InRounds(b, concurrency, size)
				file := filepath.Join(b.TempDir(), "predictions.jsonl")
				took := measure(b, exec.Command(program, "eval", out, "--model", "m", "--base-url", url,
					"--with-video", "--concurrency", fmt.Sprint(concurrency), "-o", file))
				if lines := strings.Count(testenv.ReadFile(b, file), "\n"); lines != questions {
					b.Fatalf("%d answers, want %d", lines, questions)
				}
				b.ReportMetric(1000*took.cpu.Seconds()/questions, "cpu-ms/request")
				b.ReportMetric(took.peakMB, "peak-MB")
			}
		})
	}
}

// BenchmarkSendFrames takes a request from its cached frames to the reply. The CPU time includes the
// endpoint's, which only discards what it reads.
func BenchmarkSendFrames(b *testing.B) {
	const requests = 100
	build, err := manifest.Open(modeltest.LargeClip(b, 20_000_000, 1))
	testenv.OK(b, err)
	var sent atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, _ := io.CopyBuffer(struct{ io.Writer }{io.Discard}, r.Body, make([]byte, 64<<10))
		sent.Store(n)
		fmt.Fprint(w, `{"choices":[{"message":{"content":"A"}}],"usage":{"prompt_tokens":20000}}`)
	}))
	defer server.Close()
	endpoint, err := provider.Endpoint(chat.Environment{BaseURL: server.URL, Get: func(string) string { return "" }})
	testenv.OK(b, err)
	client := chat.New(endpoint, chat.Options{})
	for _, frames := range []int{16, 64} {
		b.Run(fmt.Sprint("frames=", frames), func(b *testing.B) {
			plan, err := request.PlanOne(build, request.Options{Model: "m", Frames: frames})
			testenv.OK(b, err)
			testenv.OK(b, plan.Prepare(b.Context(), 0)) // as in a run, so the frames come from the cache
			r, err := plan.Request(b.Context(), 0)
			testenv.OK(b, err)
			for b.Loop() {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				began := ownCPU(b)
				for range requests {
					call, err := r.Chat()
					testenv.OK(b, err)
					reply, err := client.Ask(b.Context(), call)
					testenv.OK(b, err)
					_, err = client.CheckReceived(b.Context(), call, reply)
					testenv.OK(b, err)
				}
				b.ReportMetric(1000*(ownCPU(b)-began).Seconds()/requests, "cpu-ms/request")
				runtime.ReadMemStats(&after)
				b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/1e6/requests, "allocated-MB/request")
			}
			b.ReportMetric(float64(sent.Load())/1e6, "MB/request")
		})
	}
}

func ownCPU(b *testing.B) time.Duration {
	var usage syscall.Rusage
	testenv.OK(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
