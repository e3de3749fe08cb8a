//go:build peers

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// workDir outlives single benchmarks, so that they can share the binary and slow fixtures.
var workDir string

func TestMain(m *testing.M) {
	var err error
	if workDir, err = os.MkdirTemp("", "benchcut-bench-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(workDir)
	m.Run()
}

var buildBinary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(workDir, "benchcut")
	cmd := exec.Command("go", "build", "-o", path, "../../../cmd/benchcut")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return path, nil
})

// binary is the path of a benchcut built from this tree.
func binary(b *testing.B) string {
	b.Helper()
	path, err := buildBinary()
	if err != nil {
		b.Fatal(err)
	}
	return path
}

// A cost is what one run took, its children included.
type cost struct {
	wall, cpu time.Duration
	peakMB    float64 // of the largest single process
}

// measure runs cmd, which must succeed.
func measure(b *testing.B, cmd *exec.Cmd) cost {
	b.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	// Linux starts a child's peak at its parent's, which a large fixture has raised.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // resets it; other systems have no such file
	began := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	state := cmd.ProcessState
	return cost{
		wall:   time.Since(began),
		cpu:    state.UserTime() + state.SystemTime(),
		peakMB: float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024,
	}
}
