//go:build peers

package main

import (
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// The real libraries must find in a dataset the same text and frames as a batch has. The
// second dataset's folder has the first one's name, by which the datasets library caches.
func TestPacksLoadInPython(t *testing.T) {
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	t.Setenv("HF_DATASETS_OFFLINE", "1")
	out := modeltest.Build(t, 160, 90)
	type sample struct {
		ID, Prompt, Answer string
		Frames             []int
	}
	for _, variation := range []string{"--shard-size=200kB", "--no-video"} {
		want := batchRequests(t, packInto(t, out, "--format", "openai", "--model", "m", variation))
		for _, format := range []string{"parquet", "webdataset"} {
			dir := packInto(t, out, "--format", format, variation)
			samples := decodeEach[sample](t, string(testenv.Run(t, testenv.Python(t), "testdata/read_pack.py", format, dir)), false)
			if len(samples) != len(want) || !strings.HasSuffix(samples[0].ID, chefOnPower) || samples[0].Answer != "1" {
				t.Fatalf("%s %s: %d samples, want %d; the first is %+v", format, variation, len(samples), len(want), samples[0])
			}
			for _, s := range samples {
				if wantNumbers(t, format+" "+s.ID, s.Frames, want[s.ID].Frames); s.Prompt != want[s.ID].Text {
					t.Errorf("%s %s: the prompt is %q", format, s.ID, s.Prompt)
				}
			}
			if format == "parquet" {
				testenv.Contains(t, packFiles(t, dir)["README.md"], "## Licence", "## Limits of use", "11 withheld")
			}
		}
	}
}

func TestBatchIsSplitAtFiftyThousandRequests(t *testing.T) {
	t.Parallel()
	out := modeltest.Build(t, 160, 90)
	modeltest.Crowd(t, out, 8334) // 50,004 scores
	files := packFiles(t, packInto(t, out, "--format", "openai", "--model", "m", "--no-video"))
	for name, want := range map[string]int{"batch-00000-of-00002.jsonl": 50_000, "batch-00001-of-00002.jsonl": 4} {
		if got := strings.Count(files[name], "\n"); got != want {
			t.Errorf("%s has %d requests, want %d", name, got, want)
		}
	}
}

func TestPackAndEvalKilledFiftyTimes(t *testing.T) {
	t.Parallel()
	out := modeltest.Build(t, 160, 90)
	killPacks(t, out, 50)
	killEvals(newEvalRun(t, out), 50)
}
