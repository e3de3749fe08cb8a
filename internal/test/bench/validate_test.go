//go:build peers

package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/releasetest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/schemas"
)

// BenchmarkValidate applies every rule to 10 and 100 times the Task 1 records of the full
// PIVOTSBench, beside Python's jsonschema checking the same schema alone.
func BenchmarkValidate(b *testing.B) {
	for _, n := range []int{7650, 76500} {
		b.Run(fmt.Sprint(n, "records"), func(b *testing.B) {
			dir := releasetest.PivotsScores(b, n, 10) // the full release has 483 items for 4,590 scores
			schema := testenv.WriteFile(b, filepath.Join(dir, "data/schema/task1_scoring.schema.json"), flatSchema(b, "pivots-task1-scoring.schema.json"))
			ours := timeValidate(b, dir, (n+3)/4, 6*n)

			var passed strings.Builder
			python := exec.Command(testenv.Python(b), "testdata/check_schema.py", schema, filepath.Join(dir, "data/task1_scoring.jsonl"))
			python.Stdout = &passed
			theirs := measure(b, python).wall.Seconds()
			if passed.String() != fmt.Sprintln(n) {
				b.Fatalf("Python passed %s of %d records", &passed, n)
			}
			b.ReportMetric(theirs, "python-s")
			b.ReportMetric(theirs/ours, "times-as-fast")
		})
	}
}

// flatSchema is one of our schemas with each $ref replaced by what it names. PIVOTSBench's own have
// no references, and following them would slow Python down.
func flatSchema(b *testing.B, name string) string {
	b.Helper()
	var resolve func(file, pointer string) map[string]any
	var inline func(file string, node map[string]any) map[string]any
	resolve = func(file, pointer string) (node map[string]any) {
		data, err := schemas.Files.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(data, &node)
		}
		if err != nil {
			b.Fatal(err)
		}
		for _, step := range strings.Split(pointer, "/")[1:] {
			node = node[step].(map[string]any)
		}
		return inline(file, node)
	}
	inline = func(file string, node map[string]any) map[string]any {
		flat := map[string]any{}
		if ref, ok := node["$ref"].(string); ok {
			other, pointer, _ := strings.Cut(ref, "#")
			flat = resolve(cmp.Or(other, file), pointer)
		}
		for key, value := range node {
			if child, ok := value.(map[string]any); ok {
				value = inline(file, child)
			}
			flat[key] = value
		}
		delete(flat, "$ref")
		delete(flat, "$defs")
		return flat
	}
	return releasetest.JSON(b, resolve(name, ""))
}

// BenchmarkClipList validates lists up to the size of Kinetics-700.
func BenchmarkClipList(b *testing.B) {
	for _, n := range []int{65000, 650000} {
		b.Run(fmt.Sprint(n, "clips"), func(b *testing.B) { timeValidate(b, longClipList(b, n), n, 0) })
	}
}

func longClipList(b *testing.B, n int) string {
	b.Helper()
	list, random := []byte("video_id,youtube_id,start_sec,end_sec\n"), rand.New(rand.NewPCG(1, 2))
	for range n {
		id, start := fmt.Sprintf("%011x", random.Uint64()>>20), random.IntN(300)
		list = fmt.Appendf(list, "%s_%06d_%06d,%[1]s,%[2]d,%[3]d\n", id, start, start+10)
	}
	return testenv.WriteFile(b, filepath.Join(b.TempDir(), "videos.csv"), string(list))
}

// timeValidate reports, and gives in seconds, the median time to find a release without fault.
func timeValidate(b *testing.B, path string, clips, items int) float64 {
	b.Helper()
	peakMB := 0.0
	seconds := medianOf(func() time.Duration {
		var out strings.Builder
		cmd := exec.Command(binary(b), "validate", "--strict", "--json", path)
		cmd.Stdout = &out
		took := measure(b, cmd)
		var read struct{ Clips, Items int }
		if err := json.Unmarshal([]byte(out.String()), &read); err != nil || read.Clips != clips || read.Items != items {
			b.Fatalf("read %+v, want %d clips and %d items: %v", read, clips, items, err)
		}
		peakMB = max(peakMB, took.peakMB)
		return took.wall
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(seconds, "s")
	b.ReportMetric(peakMB, "peak-MB")
	return seconds
}
