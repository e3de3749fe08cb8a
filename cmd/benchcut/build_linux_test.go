package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestKilledBuildResumes(t *testing.T) { killBuilds(t, 3, 5) }

// killBuilds kills builds at seeded moments, each time with another --jobs. A build that gets to
// its end is compared with an undisturbed one, and the next starts from nothing.
func killBuilds(t *testing.T, clips, kills int) {
	w, calm := newWorkload(t, clips), t.TempDir()
	began := time.Now()
	runBenchcut(t, 0, w.args(calm, "--jobs", "1")...)
	whole, want := time.Since(began), finalFiles(t, calm)

	random, out := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	for kills > 0 {
		cmd := command(t, w.args(out, "--jobs", strconv.Itoa(1+random.IntN(4)))...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		timer := time.AfterFunc(time.Duration(random.Float64()*0.7*float64(whole)), func() { _ = cmd.Process.Kill() })
		err := cmd.Wait()
		timer.Stop()
		switch {
		case err == nil:
			wantSameFiles(t, finalFiles(t, out), want)
			out = t.TempDir()
		case cmd.ProcessState.Exited():
			t.Fatalf("a resumed build failed: %v", err)
		default:
			kills--
			wantOnlyWholeFiles(t, finalFiles(t, out), want)
		}
	}
	runBenchcut(t, 0, w.args(out)...)
	wantSameFiles(t, finalFiles(t, out), want)
	wantNoWorkingFiles(t, out)
}

func wantNoWorkingFiles(t *testing.T, out string) {
	t.Helper()
	if left, _ := filepath.Glob(filepath.Join(out, ".benchcut/runs/*/temp/*")); len(left) > 0 {
		t.Errorf("working files are left: %q", left)
	}
}

func TestNoFFmpegOutlivesABuild(t *testing.T) {
	w := newWorkload(t, 1)
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: exitInterrupted, syscall.SIGTERM: exitInterrupted, syscall.SIGKILL: -1} {
		bin, out := t.TempDir(), t.TempDir()
		pidFile := filepath.Join(bin, "pid")
		script := fmt.Sprintf("#!/bin/sh\necho $$ >%[1]q.new; mv %[1]q.new %[1]q; exec sleep 300\n", pidFile)
		if err := os.WriteFile(filepath.Join(bin, "ffmpeg"), []byte(script), 0o777); err != nil {
			t.Fatal(err)
		}
		cmd := command(t, w.args(out)...)
		cmd.Env = append(cmd.Env, "PATH="+bin+":"+os.Getenv("PATH"))
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		awaitTruth(t, "ffmpeg to start", func() bool { _, err := os.Stat(pidFile); return err == nil })
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != code {
			t.Errorf("after %v: %v, want exit %d", signal, cmd.ProcessState, code)
		}
		awaitTruth(t, "ffmpeg to end after "+signal.String(), func() bool {
			stat, err := os.ReadFile("/proc/" + strings.TrimSpace(testenv.ReadFile(t, pidFile)) + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z ")
		})
		if files := finalFiles(t, out); len(files) != 1 || files["release/clips.csv"] == "" {
			t.Errorf("after %v, %d files have final names", signal, len(files))
		}
		if signal != syscall.SIGKILL {
			wantNoWorkingFiles(t, out)
		}
		testenv.Contains(t, runBenchcut(t, 0, "status", out).stdout, "was stopped", "1 to do")
	}
}

func awaitTruth(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited a minute for", what)
		}
	}
}

// A limit on the size of files stands in for a full disk, which only root could arrange.
func TestFullDiskStopsABuildThatThenResumes(t *testing.T) {
	w, calm := newWorkload(t, 4), t.TempDir()
	runBenchcut(t, 0, w.args(calm)...)
	out := t.TempDir()
	for _, blocks := range []int{0, 4, 60} { // too few for the release, for a still, for a clip
		cmd := command(t, w.args(out, "--jobs", "1")...)
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d; exec "$0" "$@"`, blocks)}, cmd.Args...)
		result := finish(t, exitFailed, cmd)
		if testenv.Contains(t, result.stderr, "the disk is full", "resumes"); strings.Contains(result.stderr, "[1/4]") {
			t.Errorf("with %d blocks, the build went on:\n%s", blocks, result.stderr)
		}
		wantOnlyWholeFiles(t, finalFiles(t, out), finalFiles(t, calm))
	}
	runBenchcut(t, 0, w.args(out)...)
	wantSameFiles(t, finalFiles(t, out), finalFiles(t, calm))
}

func TestReadOnlyOutStopsABuildThatThenResumes(t *testing.T) {
	w := newWorkload(t, 2)
	out := filepath.Join(w.dir, "out")
	videos := filepath.Dir(testenv.WriteFile(t, filepath.Join(out, "videos", "notes.txt"), ""))
	chmod := func(mode fs.FileMode, paths ...string) {
		for _, path := range paths {
			if err := os.Chmod(path, mode); err != nil {
				t.Fatal(err)
			}
		}
	}
	unprivileged := func() *exec.Cmd { return command(t, w.args(out)...) }
	if os.Geteuid() == 0 { // whom no permission stops
		program := testenv.WriteFile(t, filepath.Join(w.dir, "benchcut"), testenv.ReadFile(t, command(t).Path))
		chmod(0o755, filepath.Dir(w.dir), w.dir, program)
		unprivileged = func() *exec.Cmd {
			cmd := command(t, w.args(out)...)
			cmd.Path, cmd.Dir, cmd.SysProcAttr = program, w.dir, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
			return cmd
		}
	}
	chmod(0o555, out, videos)
	for _, path := range []string{out, videos} {
		testenv.Contains(t, finish(t, exitFailed, unprivileged()).stderr, "the output folder is read-only", "make it writable")
		chmod(0o777, path)
	}
	testenv.Contains(t, finish(t, 0, unprivileged()).stdout, "2 ok")
}
