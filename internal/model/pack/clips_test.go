package pack

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// splitBuild has clips of mixed splits. d is in two, and e in none.
func splitBuild(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	testenv.Video{Seconds: 2, Rate: "10", Width: 160, Height: 90}.Make(t, filepath.Join(dir, "v.mp4"))
	rows := testenv.WriteFile(t, filepath.Join(dir, "rows.csv"),
		"id,end,split\na,1,val\nb,1.1,train\nc,1.2,val\nd,1.3,val\nd,1.3,train\ne,1.4,\nf,1.5,all\n")
	recipe := testenv.WriteFile(t, filepath.Join(dir, "recipe.yaml"), `name: mine
files: {main: {path: rows.csv}}
clip: {id: .id, file: '"v.mp4"', start: '0', end: .end, split: .split}
`)
	return built(t, rows, release.Options{Recipe: recipe}, build.Options{})
}

func TestSplitsHaveShardsOfTheirOwn(t *testing.T) {
	t.Parallel()
	out := splitBuild(t)
	files := packFiles(t, packed(t, out, formatParquet, request.Options{}))
	testenv.Contains(t, files["README.md"],
		`"train"`+"\n"+`    path: ["00000.parquet", "00001.parquet"]`, `"val"`+"\n"+`    path: ["00001.parquet", "00004.parquet"]`)
	var got []string
	for i := range 5 {
		for _, row := range parquetRows[mp4Row](t, files[fmt.Sprintf("%05d.parquet", i)]) {
			got = append(got, fmt.Sprint(i, row.ClipID))
		}
	}
	if got := strings.Join(got, " "); got != "0b 1d 2f 3e 4a 4c" {
		t.Errorf("the shards hold %s", got)
	}
	testenv.Contains(t, packFiles(t, packed(t, out, formatWebDataset, request.Options{Split: "val"}))["README.md"],
		"data_files:\n  - split: \"val\"\n    path: \"*.tar\"\n---")
	testenv.Contains(t, refusal(t, out, Options{Format: formatParquet, RequestOptions: request.Options{Split: "dev"}}),
		"the splits are all, train")
}

// damagedBuild has the clips a, b and c. The source of b has a damaged frame at 6 s, which the build does not decode.
func damagedBuild(t *testing.T, item string) string {
	t.Helper()
	dir := t.TempDir()
	video := testenv.Video{Seconds: 36, Rate: "5", Width: 160, Height: 90, Options: testenv.H264 + " -g 5 -an"}
	good := video.Make(t, filepath.Join(dir, "good.mp4"))
	probed := testenv.Run(t, "ffprobe", "-v", "error", "-read_intervals", "6%+#1", "-show_entries", "packet=size,pos",
		"-of", "csv=p=0", good)
	var size, at int
	_, err := fmt.Sscanf(string(probed), "%d,%d", &size, &at)
	testenv.OK(t, err)
	const headers = 24
	content := []byte(testenv.ReadFile(t, good))
	testenv.WriteFile(t, filepath.Join(dir, "also.mp4"), string(content))
	_, _ = rand.NewChaCha8([32]byte{}).Read(content[at+headers : at+size-headers])
	testenv.WriteFile(t, filepath.Join(dir, "bad.mp4"), string(content))
	rows := testenv.WriteFile(t, filepath.Join(dir, "rows.csv"),
		"id,file,split,said,label\na,good.mp4,x,Who?,me\nb,bad.mp4,y,Who?,me\nc,also.mp4,x,Who?,me\n")
	recipe := testenv.WriteFile(t, filepath.Join(dir, "recipe.yaml"), `name: mine
files: {main: {path: rows.csv}}
clip: {id: .id, file: .file, split: .split}
`+item)
	return built(t, rows, release.Options{Recipe: recipe}, build.Options{NoClips: true})
}

func TestADamagedClipIsLeftOutAndNamed(t *testing.T) {
	t.Parallel()
	for index, item := range map[string]string{indexName: "", goldName: openQuestion} {
		out, opts := damagedBuild(t, item), atRate(formatParquet, 1)
		result, err := write(t, out, opts)
		testenv.OK(t, err)
		files := packFiles(t, result.Dir)
		if result.Samples != 2 || strings.Count(files[index], "\n") != 2 || strings.Contains(files[index], `"b"`) ||
			len(result.Failed) != 1 || !errors.Is(result.Failed[0].Err, media.ErrDamaged) ||
			strings.Contains(result.String(), "packets") {
			t.Errorf("got %v, and %s has %s", result, index, files[index])
		}
		testenv.Contains(t, result.String(), "clip b, from the source bad.mp4: ", "damaged", "Replace each source")
		testenv.Contains(t, files["README.md"], "left out")

		opts.Out, opts.Split = result.Dir, "y"
		testenv.Contains(t, refusal(t, out, opts), "nothing to pack", "clip b, from the source bad.mp4")
		if !maps.Equal(packFiles(t, result.Dir), files) {
			t.Error("a pack of nothing replaced the earlier one")
		}
	}
}

func TestAnOptionOfQuestionsIsNamed(t *testing.T) {
	t.Parallel()
	out := recipeBuild(t, "", build.Options{})
	for _, given := range []string{
		"fps=2 max-frames=2", "max-frames=2", "fps=2 frames=4", "fps=2 sampling=centres", "model=m", "task=1",
		"temperature=0", "shuffle=1", "one-frame=true",
	} {
		opts, set, name := Options{Format: formatParquet}, new(option.Set), ""
		Declare(set, &opts)
		for pair := range strings.FieldsSeq(given) {
			var value string
			name, value, _ = strings.Cut(pair, "=")
			testenv.OK(t, set.Lookup(option.Name(name)).Set(value))
		}
		testenv.OK(t, set.Finish())
		if got := refusal(t, out, opts); !strings.HasPrefix(got, "`"+name+"` is for questions") || strings.Count(got, "`") != 2 {
			t.Errorf("%s: %s", given, got)
		}
	}
	both := Options{Format: formatParquet, RequestOptions: request.Options{FPS: 2, Frames: 4}}
	testenv.Contains(t, refusal(t, recipeBuild(t, openQuestion, build.Options{}), both), "choose one of `frames` and `fps`")
}

func TestNoSplitIsBlamedUnlessOneWasGiven(t *testing.T) {
	b := &manifest.Build{Dir: "out", Release: &release.Release{}}
	testenv.Contains(t, errNoClips(b, "").Error(), "out has no clips", "benchcut validate")
	b.Release.Clips = []release.Clip{{ID: "a"}}
	testenv.Contains(t, errNoClips(b, "val").Error(), "have no splits", "clip.split")
}
