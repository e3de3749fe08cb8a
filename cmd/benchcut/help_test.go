package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestEveryHelpEndsWithAnExample(t *testing.T) {
	t.Parallel()
	for _, cmd := range newRootCommand().Commands() {
		_, examples, found := strings.Cut(runBenchcut(t, 0, cmd.Name(), "--help").stdout, "\nExamples:\n")
		if !found || !strings.Contains(examples, "benchcut "+cmd.Name()) || strings.Contains(examples, "Flags:") {
			t.Errorf("the help of %s ends with %q, want an example of it", cmd.Name(), examples)
		}
	}
}

func TestVersionNamesTheFFmpegInUse(t *testing.T) {
	t.Parallel()
	want := strings.Fields(string(testenv.Run(t, "ffmpeg", "-version")))[2]
	testenv.Contains(t, runBenchcut(t, 0, "--version").stdout, "benchcut ", "\nffmpeg "+want+"\n")

	without := command(t, "--version")
	without.Env = append(without.Env, "PATH="+t.TempDir())
	testenv.Contains(t, finish(t, 0, without).stdout, "ffmpeg is not on PATH")
}

func TestShellCompletion(t *testing.T) {
	t.Parallel()
	check := exec.CommandContext(t.Context(), testenv.Tool(t, "bash"), "-c", "source /dev/stdin && complete -p benchcut")
	check.Stdin = strings.NewReader(runBenchcut(t, 0, "completion", "bash").stdout)
	testenv.Contains(t, finish(t, 0, check).stdout, "__start_benchcut")
	// This is how the script asks what comes next.
	testenv.Contains(t, runBenchcut(t, 0, "__complete", "bui").stdout, "build\t")
}
