package pack

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/build"
	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/request"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/release"
)

// listBuild builds a clip list of numbered video at 10 frames a second. Its first five clips are alike, and
// have no caption. The last begins 40 ms into frame 10, and so has lastFrames at 1.5 a second.
func listBuild(t *testing.T, opts build.Options) (out, source string) {
	t.Helper()
	dir := t.TempDir()
	source = testenv.Video{Seconds: 5, Rate: "10"}.Make(t, filepath.Join(dir, "v.mp4"))
	list := "video_id,file,start_sec,end_sec,Caption,licence\n"
	for i := range 5 {
		list += fmt.Sprintf("c%d,v.mp4,%[1]d,%d,,cc\n", i, i+1)
	}
	list += "last,v.mp4,1.04,4.04,\"A boat, at sea\",cc\n"
	return built(t, testenv.WriteFile(t, filepath.Join(dir, "clips.csv"), list), release.Options{}, opts), source
}

var lastFrames = []int{10, 17, 23, 30, 37}

func atRate(format string, fps float64) Options {
	return Options{Format: format, RequestOptions: request.Options{FPS: fps}}
}

// watch gives an MP4 file's frames, and ffprobe's list of its streams.
func watch(t *testing.T, content string) (frames []int, streams string) {
	t.Helper()
	path := testenv.WriteFile(t, filepath.Join(t.TempDir(), "clip.mp4"), content)
	listed := testenv.Run(t, "ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries",
		"stream=codec_name,width,height,avg_frame_rate", path)
	return testenv.ClipNumbers(t, path), strings.Join(strings.Fields(string(listed)), " ")
}

func TestClipsAreResampled(t *testing.T) {
	for name, how := range map[string]build.Options{
		"from clips": {Frames: 1}, "from clips without stills": {}, "from sources": {NoClips: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out, _ := listBuild(t, how)
			var log strings.Builder
			opts := atRate(formatWebDataset, 1.5)
			opts.ShortSide, opts.Progress = 72, &log
			files := packFiles(t, packedWith(t, out, opts))
			members := tarMembers(t, files["00000.tar"])
			frames, streams := watch(t, members["000000005.mp4"])
			if wantNumbers(t, "the MP4", frames, lastFrames); streams != "h264,128,72,3/2 aac,0/0" || len(members) != 18 {
				t.Errorf("it has the streams %s, among %d members", streams, len(members))
			}
			testenv.Contains(t, members["000000005.json"], `"caption":"A boat, at sea"`,
				`"fps":1.5,"width":128,"height":72,"frames":5,"duration":3.333333}`)
			testenv.Contains(t, files["README.md"], "| fps | 1.5 |", "| width | 128 |", "| frames | 2 to 5 |")
			if strings.Contains(strings.ToLower(files["README.md"]), "licence") {
				t.Errorf("the card speaks of a licence that it does not have:\n%s", files["README.md"])
			}
			testenv.Contains(t, log.String(), "columns of the clip list are not packed: licence;")
			if !maps.Equal(packFiles(t, packedWith(t, out, opts)), files) || len(files) != 4 {
				t.Errorf("the same pack differs the second time, or has the files %q", slices.Sorted(maps.Keys(files)))
			}

			opts = Options{Format: formatParquet, Crop: 90, ShardBytes: 1, RequestOptions: request.Options{NoAudio: true}}
			row := parquetRows[resampledRow](t, packFiles(t, packedWith(t, out, opts))["00005.parquet"])[0]
			if frames, streams = watch(t, string(row.Data)); len(frames) != 31 ||
				!strings.HasPrefix(streams, "h264,90,90,") || strings.Contains(streams, "aac") ||
				row.Text != "A boat, at sea" || row.Frames != 31 || row.Width != 90 || row.FPS != 10 {
				t.Errorf("%d frames in the streams %s are described as %+v", len(frames), streams, row.Resampled)
			}

			opts = atRate(formatWebDataset, 1.5)
			opts.AsFrames, frames = true, nil
			members = tarMembers(t, packFiles(t, packedWith(t, out, opts))["00000.tar"])
			for _, name := range slices.Sorted(maps.Keys(members)) {
				if strings.HasPrefix(name, "000000005.0") {
					frames = append(frames, testenv.StillNumber(t, testenv.WriteFile(t, filepath.Join(t.TempDir(), name), members[name])))
				}
			}
			wantNumbers(t, "the JPEG files", frames, lastFrames)
			lock, err := manifest.ReadBuildLock(out)
			if testenv.OK(t, err); !slices.Equal(lock.Clip("last").Captions, []string{"A boat, at sea"}) {
				t.Errorf("the lock has the captions %q", lock.Clip("last").Captions)
			}
		})
	}
}

func TestAChangedSourceIsNotResampled(t *testing.T) {
	t.Parallel()
	out, source := listBuild(t, build.Options{NoClips: true})
	testenv.Contains(t, refusal(t, out, Options{Format: formatParquet}), "6 video not built", "`fps`")
	testenv.Video{Seconds: 5, Rate: "12"}.Make(t, source)
	opts := atRate(formatParquet, 2)
	opts.Out = t.TempDir()
	testenv.Contains(t, refusal(t, out, opts), "clip c0", "changed")
	if left := packFiles(t, opts.Out); len(left) > 0 {
		t.Errorf("it left %q", slices.Collect(maps.Keys(left)))
	}
}

func TestResamplingOptionsThatCannotApplyAreRefused(t *testing.T) {
	t.Parallel()
	clips := recipeBuild(t, "", build.Options{})
	for want, opts := range map[string]Options{
		"take even numbers":                       {ShortSide: 225},
		"`crop` cannot be -2":                     {Crop: -2},
		"a `crop` of 64 does not fit":             {ShortSide: 48, Crop: 64},
		"160x90, which is too small for the crop": {Crop: 224},
		"choose one of `short-side`":              {ShortSide: 48, RequestOptions: request.Options{MaxSide: 64}},
		"writes images and no sound":              {AsFrames: true, RequestOptions: request.Options{NoAudio: true}},
		"`no-audio` applies only to resampled":    {RequestOptions: request.Options{NoAudio: true}},
		"`timestamps` is for questions":           {RequestOptions: request.Options{FPS: 2, Timestamps: true}},
	} {
		opts.Format = formatParquet
		testenv.Contains(t, refusal(t, clips, opts), want)
	}
	questions := recipeBuild(t, openQuestion, build.Options{})
	testenv.Contains(t, refusal(t, questions, Options{Format: formatParquet, Crop: 64}), "`crop` is for a dataset's clips")
	sounds := recipeBuild(t, "", build.Options{Audio: new(cut.AudioFormat)})
	testenv.Contains(t, refusal(t, sounds, atRate(formatParquet, 2)), "2 video not built")
}
