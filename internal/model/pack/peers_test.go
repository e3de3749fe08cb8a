//go:build peers

package pack

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/modeltest"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// The real libraries must find in a dataset the same text and frames as a batch has. Every
// folder has the same name, by which the datasets library caches.
func TestPacksLoadInPython(t *testing.T) {
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	t.Setenv("HF_DATASETS_OFFLINE", "1")
	out := modeltest.Build(t, 160, 90)
	args := []string{"testdata/read_pack.py"}
	var wanted []map[string]standin.Message
	// The first has all three tasks, whose requests have 8, 13 and 1 images.
	for _, opts := range []Options{{ShardBytes: 400_000}, {RequestOptions: request.Options{NoVideo: true}}} {
		want := batchRequests(t, packed(t, out, formatOpenAI, opts.RequestOptions))
		opts.Format = formatParquet
		table := packedWith(t, out, opts)
		testenv.Contains(t, packFiles(t, table)["README.md"], "## Licence", "## Limits of use", "11 withheld")
		opts.Format = formatWebDataset
		shards := packedWith(t, out, opts)
		args = append(args, "folder", table, "folder", shards, "tars", shards, "webdataset", shards)
		wanted = append(wanted, want, want, want, want)
	}
	clips := recipeBuild(t, "", build.Options{})
	args = append(args, "clips", packed(t, clips, formatParquet, request.Options{}), "clips", packed(t, clips, formatWebDataset, request.Options{}))

	type sample struct {
		ID, Prompt, Answer string
		Frames             []int
	}
	loaded := decodeEach[[]sample](t, string(testenv.Run(t, testenv.Python(t), args...)), false)
	for i, want := range wanted {
		how := args[1+2*i]
		chef := slices.IndexFunc(loaded[i], func(s sample) bool { return strings.HasPrefix(s.ID, "task-1") && strings.HasSuffix(s.ID, chefOnPower) })
		if len(loaded[i]) != len(want) || chef < 0 || loaded[i][chef].Answer != "1" {
			t.Fatalf("%d, %s: %d samples, want %d", i, how, len(loaded[i]), len(want))
		}
		for _, s := range loaded[i] {
			if wantNumbers(t, how+" "+s.ID, s.Frames, want[s.ID].Frames); s.Prompt != want[s.ID].Text {
				t.Errorf("%s %s: the prompt is %q", how, s.ID, s.Prompt)
			}
		}
	}
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(testenv.ReadFile(t, filepath.Join(clips, "videos", "b.mp4")))))
	for _, samples := range [][]sample{loaded[len(wanted)], loaded[len(wanted)+1]} {
		if len(samples) != 2 || samples[1].ID != digest || samples[1].Prompt != "A boat" || samples[1].Answer != "rowing" {
			t.Errorf("the clips are loaded as %+v", samples)
		}
	}
}

func TestBatchIsSplitAtFiftyThousandRequests(t *testing.T) {
	out := modeltest.Build(t, 160, 90)
	modeltest.Crowd(t, out, 8334) // 50,004 scores
	files := packFiles(t, packed(t, out, formatOpenAI, request.Options{NoVideo: true}))
	for name, want := range map[string]int{"batch-00000-of-00002.jsonl": 50_000, "batch-00001-of-00002.jsonl": 4} {
		if got := strings.Count(files[name], "\n"); got != want {
			t.Errorf("%s has %d requests, want %d", name, got, want)
		}
	}
}

// The datasets library takes its columns from the first five samples, which here are unlike the last.
func TestResampledPacksLoadInPython(t *testing.T) {
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	t.Setenv("HF_DATASETS_OFFLINE", "1")
	list, _ := listBuild(t, build.Options{})
	type sample struct {
		Caption string
		About   Resampled
		Frames  []int
	}
	args, wanted := []string{"testdata/read_pack.py"}, []sample(nil)
	for out, want := range map[string]sample{
		list:                                {"A boat, at sea", Resampled{1.5, 128, 72, 5, 3.333333}, lastFrames},
		recipeBuild(t, "", build.Options{}): {"A boat", Resampled{1.5, 128, 72, 2, 1.333333}, []int{20, 26}},
	} {
		for _, asFrames := range []bool{false, true} {
			opts := atRate(formatParquet, 1.5)
			opts.ShortSide, opts.AsFrames = 72, asFrames
			table := packedWith(t, out, opts)
			opts.Format = formatWebDataset
			shards := packedWith(t, out, opts)
			args = append(args, "resampled-folder", table, "resampled-folder", shards, "resampled-webdataset", shards)
			wanted = append(wanted, want, want, want)
		}
	}
	loaded := decodeEach[[]sample](t, string(testenv.Run(t, testenv.Python(t), args...)), false)
	for i, want := range wanted {
		if got := loaded[i][len(loaded[i])-1]; !reflect.DeepEqual(got, want) {
			t.Errorf("%d, %s: the last sample is %+v, want %+v", i, args[1+2*i], got, want)
		}
	}
}

func TestClipsLoadUnderTheirOwnSplits(t *testing.T) {
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	t.Setenv("HF_DATASETS_OFFLINE", "1")
	out := splitBuild(t)
	const all = "[{train b} {train d} {all_ f} {no_split e} {val d} {val a} {val c}]"
	args, wanted := []string{"testdata/read_pack.py"}, []string(nil)
	for _, format := range []string{formatParquet, formatWebDataset} {
		args = append(args, "splits", packed(t, out, format, request.Options{}),
			"splits", packed(t, out, format, request.Options{FPS: 2, Split: "val"}))
		wanted = append(wanted, all, "[{val a} {val c} {val d}]")
	}
	loaded := decodeEach[[]struct{ Split, Clip string }](t, string(testenv.Run(t, testenv.Python(t), args...)), false)
	for i, want := range wanted {
		if got := fmt.Sprint(loaded[i]); got != want {
			t.Errorf("pack %d loads as %s, want %s", i, got, want)
		}
	}
}
