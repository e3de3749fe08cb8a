//go:build peers

package bench

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// BenchmarkRecipePlan recognises, reads, checks and plans tables in Kinetics' layout, up to the size
// of Kinetics-700, and writes their locks. No clip has a source, so that is all the build does.
func BenchmarkRecipePlan(b *testing.B) {
	for _, n := range []int{65000, 650000} {
		b.Run(fmt.Sprint(n, "rows"), func(b *testing.B) {
			rows := []byte("label,youtube_id,time_start,time_end,split\n")
			for i := range n {
				rows = fmt.Appendf(rows, "\"action number %d\",v%010d,%d,%d,train\n", i%700, i*7919%n, i%300, i%300+10)
			}
			table := testenv.WriteFile(b, filepath.Join(b.TempDir(), "train.csv"), string(rows))
			var summary strings.Builder
			// Missing clips make it exit 1; the summary tells that from any other failure.
			cmd := exec.Command("sh", "-c", `"$@"; [ $? = 1 ]`, "sh", binary(b), "build", table, "-o", b.TempDir(), "--offline")
			cmd.Stdout = &summary
			took := measure(b, cmd)
			testenv.Contains(b, summary.String(), fmt.Sprintf("%d clips: 0 ok, %[1]d missing", n))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took.wall.Seconds(), "s")
			b.ReportMetric(took.cpu.Seconds(), "cpu-s")
			b.ReportMetric(took.peakMB, "MB")
		})
	}
}
