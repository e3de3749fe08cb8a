package slurm

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestUsersTextStaysText(t *testing.T) {
	const odd = `a b'c"d $(touch made) ; ` + "`touch made`" + ` $HOME *%s#é`
	dir := filepath.Join(t.TempDir(), odd)
	program := testenv.WriteFile(t, filepath.Join(dir, "show"), "#!/bin/sh\nprintf '%s\\n' \"$PWD\" \"$@\"\n")
	if err := os.Chmod(program, 0o777); err != nil {
		t.Fatal(err)
	}
	b := Build{
		Program: program, Dir: dir, Release: "-" + odd, Out: odd, Flags: []string{"--out=" + odd, `--media=~\`},
		Shards: 8, Concurrent: 3, Options: []string{"--comment", odd},
	}
	if err := b.Check(); err != nil {
		t.Fatal(err)
	}
	for task, first := range map[string][]string{
		"0": {"build", "--shard", "0/8", "--concurrent-shards", "3", "--jobs", "2"},
		"":  {"build", "--merge", "--jobs", "2"},
	} {
		sh := exec.CommandContext(t.Context(), testenv.Tool(t, "sh"), "-c", b.Script())
		sh.Dir, sh.Env = t.TempDir(), append(os.Environ(), taskVariable+"="+task, "SLURM_CPUS_ON_NODE=2")
		out, err := sh.CombinedOutput()
		want := slices.Concat([]string{dir}, first, b.Flags, []string{"--", b.Release, ""})
		if got := strings.Split(string(out), "\n"); err != nil || !slices.Equal(got, want) {
			t.Errorf("got  %q, %v\nwant %q", got, err, want)
		}
	}
}

func TestThePaceIsDividedAmongTheShardsThatRunAtOnce(t *testing.T) {
	for concurrent, want := range map[int][]string{
		0: {" --array=0-3 ", " --concurrent-shards 4 "},
		2: {" --array=0-3%2 ", " --concurrent-shards 2 "},
		9: {" --array=0-3 ", " --concurrent-shards 4 "},
	} {
		b := Build{Shards: 4, Concurrent: concurrent}
		testenv.Contains(t, b.Script(), want...)
	}
}

func TestRefusals(t *testing.T) {
	for want, b := range map[string]Build{
		"line break":        {Release: "a\n#SBATCH --partition=b"},
		"control character": {Options: []string{"--comment=a\r"}},
		`drops a \`:         {Out: `a\b`},
		"use `shards`":      {Options: []string{"-a0-9"}},
		"use `dry-run`":     {Options: []string{"--qos=low", "--test-only"}},
		`"job.sh" is not`:   {Options: []string{"--qos=low", "job.sh"}},
		`"--" is not`:       {Options: []string{"--"}},
	} {
		if err := b.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	fine := Build{Options: []string{"-p", "gpu", "--exclusive", "--wait-all-nodes=1", "--account=lab"}}
	if err := fine.Check(); err != nil {
		t.Error(err)
	}
}
