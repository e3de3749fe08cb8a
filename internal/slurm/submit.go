package slurm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/sys/atomicfile"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/shell"
)

// ErrNoSlurm means that this machine cannot submit jobs.
var ErrNoSlurm = errors.New("sbatch is not on PATH")

// Jobs are what a Build was submitted as.
type Jobs struct {
	Array   string `json:"array_job"`
	Merge   string `json:"merge_job"`
	Cluster string `json:"cluster,omitempty"` // where sbatch names one
	Logs    string `json:"logs"`
}

func (j *Jobs) String() string {
	return fmt.Sprintf("Job array %s builds the shards, and job %s then merges the lock.\nTheir logs go to %s.\n",
		j.Array, j.Merge, j.Logs)
}

func (j *Jobs) clusterOptions() []string {
	if j.Cluster == "" {
		return nil
	}
	return []string{"--clusters=" + j.Cluster}
}

// Submit queues the jobs. What sbatch has to say goes to log.
func (b *Build) Submit(ctx context.Context, log io.Writer) (*Jobs, error) {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return nil, fmt.Errorf("%w; run this on the cluster's login node, or see the script with %s",
			ErrNoSlurm, dryRunOption)
	}
	jobs := &Jobs{Logs: b.logDir()}
	record := filepath.Join(jobs.Logs, "jobs.json")
	if err := b.checkIdle(ctx, record); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(jobs.Logs, 0o777); err != nil { // Slurm fails a job whose log has no folder
		return nil, err
	}
	var err error
	if jobs.Array, jobs.Cluster, err = b.sbatch(ctx, b.arrayOptions(), log); err != nil {
		return nil, fmt.Errorf("the job array was not submitted: %w", err)
	}
	jobs.Merge, _, err = b.sbatch(ctx, append(b.mergeOptions(jobs.Array), jobs.clusterOptions()...), log)
	if err != nil {
		err = fmt.Errorf("job array %s is queued, but not the job that merges the lock (%w); "+
			"when the shards have ended, run 'benchcut build %s' with the same flags",
			jobs.Array, err, option.Name("merge"))
	}
	data, _ := json.Marshal(jobs) // strings always marshal
	return jobs, errors.Join(err, atomicfile.WriteBytes(record, data))
}

// A site's wrapper of sbatch may print more than this line.
var jobLine = regexp.MustCompile(`(?m)^(\d+)(?:;(\S+))?$`)

func (b *Build) sbatch(ctx context.Context, options []string, log io.Writer) (id, cluster string, err error) {
	cmd := exec.CommandContext(ctx, "sbatch", options...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(b.Script()), log
	// Submitted from within another array, the merge would inherit its index and take itself for a shard.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, taskVariable+"=") })
	out, err := cmd.Output()
	if err != nil {
		return "", "", fmt.Errorf("sbatch: %w", err)
	}
	found := jobLine.FindSubmatch(out)
	if found == nil {
		return "", "", fmt.Errorf("sbatch printed %.200q instead of a job id", out)
	}
	return string(found[1]), string(found[2]), nil
}

// checkIdle fails while the last submission's jobs are queued or running. A second set would find
// its shards locked, or double the download rate.
func (b *Build) checkIdle(ctx context.Context, record string) error {
	var last Jobs
	if data, err := os.ReadFile(record); err != nil || json.Unmarshal(data, &last) != nil {
		return nil //nolint:nilerr // no record, no jobs to wait for
	}
	ids := strings.Fields(last.Array + " " + last.Merge)
	options := []string{
		"--noheader", "--format=%F", "--states=PENDING,RUNNING,SUSPENDED", "--jobs=" + strings.Join(ids, ","),
	}
	// It fails on ids that Slurm has forgotten.
	out, _ := exec.CommandContext(ctx, "squeue", append(options, last.clusterOptions()...)...).Output()
	if slices.ContainsFunc(strings.Fields(string(out)), func(id string) bool { return slices.Contains(ids, id) }) {
		const format = "the jobs last submitted for %s have not ended; wait for them, or stop them with 'scancel %s'"
		return fmt.Errorf(format, b.Out, shell.Quote(append(last.clusterOptions(), ids...)...))
	}
	return nil
}
