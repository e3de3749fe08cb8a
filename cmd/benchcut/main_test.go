package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/hubtest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// The test binary doubles as benchcut, so tests see a real process: its exit code, its two
// streams and what a signal does to it.
const asBenchcut = "BENCHCUT_TEST_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(asBenchcut) != "" {
		main()
	}
	os.Exit(m.Run())
}

// command prepares a run of benchcut that has caches of its own, no token for the Hub, and cannot leave loopback.
// Later entries of Env override these.
func command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	const closedPort = "http://127.0.0.1:1"
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(hubtest.WithoutSettings(os.Environ()), asBenchcut+"=1", "BENCHCUT_CACHE="+t.TempDir(),
		"HF_ENDPOINT="+closedPort, "HF_HOME="+t.TempDir(),
		"HTTPS_PROXY="+closedPort, "HTTP_PROXY="+closedPort, "NO_PROXY=", "no_proxy=",
		"GORACE=atexit_sleep_ms=0")
	return cmd
}

type printout struct{ stdout, stderr string }

// finish runs cmd and fails the test unless it exits with code.
func finish(t *testing.T, code int, cmd *exec.Cmd) printout {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if got := cmd.ProcessState.ExitCode(); got != code {
		t.Fatalf("benchcut %q: exit %d (%v), want %d\n%s%s", cmd.Args[1:], got, err, code, &stdout, &stderr)
	}
	return printout{stdout.String(), stderr.String()}
}

// runBenchcut runs the program and fails the test unless it exits with code.
func runBenchcut(t *testing.T, code int, args ...string) printout {
	t.Helper()
	return finish(t, code, command(t, args...))
}

func TestAWrongCallSaysWhatToGive(t *testing.T) {
	for call, want := range map[string]string{
		"--no-such-flag":           "--no-such-flag",
		"build -o out":             "found 0 arguments, expected: benchcut build RELEASE -o OUT",
		"build clips.csv":          "-o DIR is required: the DIR to build in",
		"build clips.csv --ofline": "did you mean --offline?",
		"frames v.mp4 -o stills":   "with --at, --around or --uniform",
	} {
		testenv.Contains(t, runBenchcut(t, exitUsage, strings.Fields(call)...).stderr, want)
	}
}
