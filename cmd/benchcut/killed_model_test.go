package main

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// killWhen starts cmd and kills it once event returns. event must also return when ctx is done, which
// means that the process has ended. The result says whether it died of the kill; any other end but
// success fails the test.
func killWhen(t *testing.T, cmd *exec.Cmd, event func(ctx context.Context)) (killed bool) {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ctx, ended := context.WithCancel(context.Background())
	go func() {
		defer ended()
		_ = cmd.Wait() // its state is checked below
	}()
	event(ctx)
	_ = cmd.Process.Kill() // it may have ended
	<-ctx.Done()
	killed = cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL
	if !killed && !cmd.ProcessState.Success() {
		t.Fatalf("%q failed by itself (%v):\n%s", cmd.Args[1:], cmd.ProcessState, &stderr)
	}
	return killed
}

// nthChange is an event that happens when the names in dir have been seen to change n times.
func nthChange(dir string, n int) func(context.Context) {
	list := func() []string {
		names, _ := fs.Glob(os.DirFS(dir), "[^.]*") // the pattern is valid
		return names
	}
	last := list()
	return func(ctx context.Context) {
		for n > 0 && ctx.Err() == nil {
			if names := list(); !slices.Equal(names, last) {
				last, n = names, n-1
			}
		}
	}
}

// killPacks kills packs that replace one another in one folder, by turns while they write their files
// and while they move them into place. Whatever shows there must be a whole file of one pack, and with
// gold.jsonl all of that pack. Nothing holds a pack back, so one that finishes first does not count.
func killPacks(t *testing.T, out string, kills int) {
	variants := [][]string{
		strings.Fields("--format openai --model m --shard-size 200kB"),
		strings.Fields("--format inspect --task 2"),
		strings.Fields("--format webdataset --shard-size 200kB"),
	}
	var whole []map[string]string
	for _, flags := range variants {
		whole = append(whole, packFiles(t, packInto(t, out, flags...)))
	}

	dir, random := t.TempDir(), rand.New(rand.NewPCG(9, 9))
	watched := []string{filepath.Join(dir, ".benchcut-pack", "partial"), dir}
	for i, landed := 0, 0; landed < kills; i++ {
		if i == 50*kills {
			t.Fatalf("only %d of %d kills landed in an unfinished pack", landed, i)
		}
		variant := i % len(variants)
		cmd := command(t, append([]string{"pack", out, "-o", dir}, variants[variant]...)...)
		killed := killWhen(t, cmd, nthChange(watched[landed%2], 1+random.IntN(4)))

		left := packFiles(t, dir)
		_, complete := left["gold.jsonl"]
		if !slices.ContainsFunc(whole, func(pack map[string]string) bool {
			joined := maps.Clone(pack)
			maps.Copy(joined, left)
			return maps.Equal(joined, pack) && (!complete || len(left) == len(pack))
		}) {
			t.Fatalf("kill %d left %q", i, slices.Sorted(maps.Keys(left)))
		}
		if killed && !maps.Equal(left, whole[variant]) {
			landed++
		}
	}
	runBenchcut(t, 0, append([]string{"pack", out, "-o", dir}, variants[0]...)...)
	if !maps.Equal(packFiles(t, dir), whole[0]) {
		t.Error("the pack after the kills differs from an undisturbed one")
	}
}

// killEvals kills each run as the endpoint sends a random reply. The endpoint holds back all but the
// next few replies, so no run can finish first. No run may ask again what the file answers.
func killEvals(r evalRun, kills int) {
	const concurrency, linesPerReply = 3, 6
	flags := fmt.Sprint("--setting joint --no-video --endpoint-moved --concurrency ", concurrency)
	cooks := 8*kills + 8
	r.out = modeltest.Copy(r.T, r.out)
	modeltest.Crowd(r, r.out, cooks)
	port := regexp.MustCompile(`127\.0\.0\.1:\d+`)
	sortedLines := func(path string) []string {
		return slices.Sorted(strings.Lines(port.ReplaceAllString(testenv.ReadFile(r, path), "")))
	}
	const reply = "###[1,0,1,-1,1,0]###"
	undisturbed := newEvalRun(r.T, r.out)
	undisturbed.ask(0, modeltest.Answering(r, always(reply)), flags)

	random := rand.New(rand.NewPCG(9, 9))
	for i := range kills {
		kept, _ := os.ReadFile(r.file) // there is none at first
		last, due := random.IntN(5), make(chan struct{})
		var repeated atomic.Int32
		e := modeltest.Serve(r, func(c modeltest.Call, w http.ResponseWriter) {
			_, cook, _ := strings.Cut(c.Text, "from Cook ")
			if strings.Contains(string(kept), "__cook_"+strings.Fields(cook)[0]+"__apprentice__S") {
				repeated.Add(1)
			}
			if c.Number >= last+concurrency {
				<-r.Context().Done()
				return
			}
			modeltest.Reply(w, reply)
			if c.Number == last {
				_ = http.NewResponseController(w).Flush() // the run may be gone
				close(due)
			}
		})
		if !killWhen(r.T, r.command(e.URL, flags), func(ctx context.Context) {
			select {
			case <-due:
			case <-ctx.Done():
			}
		}) {
			r.Fatalf("run %d ended before its kill", i)
		}
		// A worker stores its reply before it sends its next request.
		least := strings.Count(string(kept), "\n") + linesPerReply*(len(e.Calls())-concurrency)
		lines := strings.Count(testenv.ReadFile(r, r.file), "\n")
		if lines < least || lines >= linesPerReply*cooks {
			r.Fatalf("kill %d left %d lines, want at least %d and fewer than %d", i, lines, least, linesPerReply*cooks)
		}
		if repeated.Load() > 0 {
			r.Fatalf("run %d asked again for a reply that it had", i)
		}
		if lines > 0 && scoreOf(r.T, r.file).Coverage.Finished {
			r.Fatalf("kill %d left a file that passes for finished", i)
		}
	}
	r.ask(0, modeltest.Answering(r, always(reply)), flags)
	if got := sortedLines(r.file); len(got) != linesPerReply*cooks || !slices.Equal(got, sortedLines(undisturbed.file)) {
		r.Errorf("the resumed run has %d lines, which differ from an undisturbed run's", len(got))
	}
	if entries, _ := os.ReadDir(filepath.Dir(r.file)); len(entries) != 3 { // the file, its lock and its origin
		r.Errorf("beside the predictions lie %v", entries)
	}
}
