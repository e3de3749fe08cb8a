//go:build realdata

package main

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// The full Task 1 is unpublished, but how often each score occurs in it is.
func TestBestConstantOfThePublishedScores(t *testing.T) {
	t.Parallel()
	table := testenv.ReadFile(t, testenv.Folder(t, "BENCHCUT_SHARED", "data", "pivots", "data", "stats", "score_distribution.csv"))
	var lines strings.Builder
	for _, row := range strings.Fields(table)[1:] {
		cells, pair := strings.Split(row, ","), 0
		for i, cell := range cells[1:6] {
			count, _ := strconv.Atoi(cell)
			for range count {
				fmt.Fprintf(&lines, `{"item_id":"clip%d__a%d__b__%s","pred":0,"gold":%d}`+"\n", pair%191, pair, cells[0], i-2)
				pair++
			}
		}
	}
	got := scoreOf(t, testenv.WriteFile(t, filepath.Join(t.TempDir(), "zero.jsonl"), lines.String()))
	if got.Items != 4590 || got.Figures[0].BestConstant != 50.09 || got.Avg != 26.93 { // 1,236 scores are 0
		t.Errorf("got %+v", got)
	}
}
