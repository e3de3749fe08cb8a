//go:build peers

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/slurm"
	"github.com/benchcut/benchcut/internal/test/slurmtest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestSubmitOnSlurm(t *testing.T) {
	slurmtest.Start(t)
	t.Setenv("SLURM_ARRAY_TASK_ID", "1") // as within another array
	t.Setenv("SBATCH_PARTITION", "main")
	t.Chdir(t.TempDir())
	const uploads, out = "it's $(media)", "100%j; 'out'"
	list := "video_id,youtube_id,start_sec,end_sec\n"
	for n := range 4 {
		list += fmt.Sprintf("a%[1]d,upload-000%[1]d,0.5,1.5\nb%[1]d,upload-000%[1]d,1,2\n", n)
	}
	testenv.WriteFile(t, "clips.csv", list)
	upload := testenv.ReadFile(t, testenv.Video{Seconds: 2.5}.Make(t, filepath.Join(uploads, "upload-0000.mp4")))
	addUpload := func(n int) { testenv.WriteFile(t, filepath.Join(uploads, fmt.Sprintf("upload-000%d.mp4", n)), upload) }
	addUpload(1)
	addUpload(2)

	build := []string{"clips.csv", "--media", uploads, "--offline", "--frames", "2"}
	call := slices.Concat([]string{"submit", "-o", out, "--shards", "3", "--concurrent-shards", "2", "--json"}, build)
	submit := func(more ...string) (jobs slurm.Jobs) {
		t.Helper()
		if err := json.Unmarshal([]byte(runBenchcut(t, 0, slices.Concat(call, more)...).stdout), &jobs); err != nil {
			t.Fatal(err)
		}
		return jobs
	}
	wantLockOfOneRun := func(code int) {
		t.Helper()
		single := t.TempDir()
		runBenchcut(t, code, append([]string{"build", "-o", single}, build...)...)
		if got, want := testenv.ReadFile(t, filepath.Join(out, manifest.LockName)), testenv.ReadFile(t, filepath.Join(single, manifest.LockName)); got != want {
			t.Errorf("the jobs' lock is\n%s\nand a single run's\n%s", got, want)
		}
	}

	refused := runBenchcut(t, exitFailed, append(slices.Clone(call), "--partition", "nowhere")...)
	testenv.Contains(t, refused.stderr, "nowhere", "was not submitted")

	jobs := submit("--partition", "other", "--time", "7", "--", "--hold", "--comment", "a $b; 'c'")
	queue := testenv.Run(t, "squeue", "--noheader", "--sort=i", "--format=%i|%P|%l|%k|%E")
	testenv.Contains(t, string(queue), jobs.Array+"_[0-2%2]|other|7:00|a $b; 'c'|", jobs.Merge+"|other|7:00|a $b; 'c'|afterany:"+jobs.Array)
	testenv.Contains(t, runBenchcut(t, exitFailed, call...).stderr, "scancel "+jobs.Array+" "+jobs.Merge)

	// One upload is missing, so a shard fails, and the lock is merged all the same.
	testenv.Run(t, "scontrol", "release", jobs.Array+","+jobs.Merge)
	slurmtest.Drain(t)
	wantLockOfOneRun(exitFailed)
	testenv.Contains(t, testenv.ReadFile(t, filepath.Join(jobs.Logs, jobs.Merge+"-merge.log")), "8 clips: 6 ok, 2 missing")
	clip := filepath.Join(out, "videos", "a1.mp4")
	before, err := os.Stat(clip)
	if err != nil {
		t.Fatal(err)
	}

	addUpload(3)
	jobs = submit()
	slurmtest.Drain(t)
	wantLockOfOneRun(0)
	var logs string
	for shard := range 3 {
		logs += testenv.ReadFile(t, filepath.Join(jobs.Logs, fmt.Sprintf("%s-shard-%d.log", jobs.Array, shard)))
	}
	if after, err := os.Stat(clip); err != nil || !os.SameFile(before, after) || strings.Count(logs, "built now") != 1 || !strings.Contains(logs, "(2 built now)") {
		t.Errorf("the second submission did more than the two missing clips (%v):\n%s", err, logs)
	}
	if got := testenv.ClipNumbers(t, filepath.Join(out, "videos", "a3.mp4")); !slices.Equal(got, testenv.Sequence(15, 44)) {
		t.Errorf("a3 shows the frames %v", got)
	}
}
