package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestSubmitsScriptMakesTheBuildThatItsFlagsDescribe(t *testing.T) {
	t.Parallel()
	first, second, out := t.TempDir(), filepath.Join(t.TempDir(), "a, b's"), filepath.Join(t.TempDir(), "out")
	testenv.Video{Seconds: 2}.Make(t, filepath.Join(first, releasetest.Traffic+".mp4"))
	testenv.Video{Seconds: 2}.Make(t, filepath.Join(second, releasetest.Picnic+".mp4"))
	build := []string{
		releasetest.SocialIQ(t), "--split", "val,test", "--media", first, "--media", second, "--offset", releasetest.Picnic + "=0.5",
		"--offline", "--frames", "1", "--crf", "30", "--png", "--timeout", "1h30m", "--layout",
	}
	script := runBenchcut(t, 0, slices.Concat([]string{"submit", "-o", out, "--shards", "2", "--dry-run"}, build)...).stdout
	if _, err := os.Stat(out); err == nil {
		t.Error("a dry run made OUT")
	}
	for _, task := range []string{"1", "0", ""} {
		sh := exec.CommandContext(t.Context(), testenv.Tool(t, "sh"), "-c", script)
		sh.Env = slices.Concat(command(t).Env, []string{"SLURM_ARRAY_TASK_ID=" + task})
		finish(t, 0, sh)
	}
	single := t.TempDir()
	runBenchcut(t, 0, append([]string{"build", "-o", single}, build...)...)
	for _, name := range []string{manifest.LockName, "layout/audio/wav/" + releasetest.Picnic + ".wav"} {
		if testenv.ReadFile(t, filepath.Join(out, name)) != testenv.ReadFile(t, filepath.Join(single, name)) {
			t.Errorf("the jobs' %s differs from a single run's", name)
		}
	}
}

func TestSubmitRefusesBeforeItQueues(t *testing.T) {
	t.Parallel()
	call := []string{"submit", releasetest.FDT(t), "-o", filepath.Join(t.TempDir(), "out"), "--shards", "2"}
	for want, more := range map[string][]string{
		"sbatch is not on PATH": nil,
		"use --shards":          {"--", "--array=0-9"},
		"it takes a folder":     {"--media", "nowhere"},
		"no layout of its own":  {"--layout"},
	} {
		cmd := command(t, slices.Concat(call, more)...)
		cmd.Env = append(cmd.Env, "PATH="+t.TempDir())
		testenv.Contains(t, finish(t, exitUsage, cmd).stderr, want)
	}
}
