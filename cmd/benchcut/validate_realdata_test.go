//go:build realdata

package main

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestPublishedPivotsPassesWithWarnings(t *testing.T) {
	published := testenv.Folder(t, "BENCHCUT_SHARED", "data", "pivots")
	want := map[string]int{"stale-statistics": 6, "withheld": 2, "answer-position": 1, "options-in-time-order": 1}
	check := func(dir string) {
		t.Helper()
		report, found := decodeJSON[validation](t, runBenchcut(t, 0, "validate", dir, "--json").stdout), map[string]int{}
		for _, f := range report.Findings {
			found[f.Rule]++
		}
		if !maps.Equal(found, want) || report.Clips != 3 || report.Items != 40 {
			t.Errorf("%d clips, %d items and %v, want %v", report.Clips, report.Items, found, want)
		}
	}
	check(published)
	testenv.Contains(t, runBenchcut(t, 0, "stats", published).stdout, "Always answering C scores 100.00")

	// New items and statistics pass its own schemas, and leave only what the authors withhold.
	mended := t.TempDir()
	if err := os.CopyFS(mended, os.DirFS(published)); err != nil {
		t.Fatal(err)
	}
	runBenchcut(t, 0, "candidates", mended, "-o", filepath.Join(mended, "data"), "--force")
	testenv.WriteFile(t, filepath.Join(mended, "data/stats/score_distribution.csv"), runBenchcut(t, 0, "stats", mended, "--csv").stdout)
	want = map[string]int{"withheld": 2}
	check(mended)
}
