package media

import (
	"flag"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

var (
	seed  = flag.Uint64("seed", 1, "of the random spans")
	spans = flag.Int("spans", 4, "random spans to cut from each source")
)

const (
	h264       = testenv.H264
	fragmented = " -movflags frag_keyframe+empty_moov+default_base_moof"
	vp9        = "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -pix_fmt yuv420p -g 50 -c:a libopus"
	hevc       = "-c:v libx265 -preset ultrafast -pix_fmt yuv420p -g 50 -x265-params log-level=none -c:a aac"
)

// A kind is a sort of source, and the reason that it must be re-encoded, if any.
type kind struct {
	video testenv.Video
	why   string
}

var kinds = map[string]kind{
	"h264.mp4":     {video: testenv.Video{Rate: "30000/1001"}},
	"h264-25.mp4":  {video: testenv.Video{Rate: "25", Options: h264 + " -bf 2"}},
	"h264-60.mp4":  {video: testenv.Video{Rate: "60000/1001"}},
	"h264-10.mp4":  {video: testenv.Video{Rate: "10", Options: h264 + " -g 15"}},
	"baseline.mp4": {video: testenv.Video{Options: h264 + " -profile:v baseline"}},
	"slices.mp4": {
		video: testenv.Video{Options: h264 + " -preset medium -x264-params slices=3:ref=6:bframes=8:aud=1:sps-id=3"},
	},
	"h264.mov":       {},
	"h264.mkv":       {},
	"h264.flv":       {video: testenv.Video{Options: h264 + " -ar 44100"}},
	"late-start.ts":  {video: testenv.Video{Options: h264 + " -output_ts_offset 12.5"}},
	"late-start.mkv": {video: testenv.Video{Options: h264 + " -output_ts_offset 12.5"}},
	"late-start.mp4": {video: testenv.Video{Options: h264 + " -output_ts_offset 12.5"}},
	"vfr.mp4": {
		video: testenv.Video{Options: h264 + " -vf select=lt(mod(n\\,90)\\,45)+not(mod(n\\,3)) -fps_mode vfr"},
	},
	"silent.mp4":        {video: testenv.Video{Options: h264 + " -an"}},
	"opus.mp4":          {video: testenv.Video{Options: h264 + " -c:a libopus"}},
	"fragments.mp4":     {video: testenv.Video{Options: h264 + fragmented + "+global_sidx"}},
	"unlisted.mp4":      {video: testenv.Video{Options: h264 + fragmented}},
	"one-gop.mp4":       {testenv.Video{Options: h264 + " -g 100000"}, "no keyframe"},
	"open-gop.mp4":      {testenv.Video{Options: h264 + " -x264-params open-gop=1:b-adapt=0"}, "open GOPs"},
	"open-gop.ts":       {testenv.Video{Options: h264 + " -x264-params open-gop=1:b-adapt=0"}, "open GOPs"},
	"intra-refresh.mp4": {testenv.Video{Options: h264 + " -x264-params intra-refresh=1:bframes=0"}, "did not pass"},
	"interlaced.mp4":    {testenv.Video{Height: 120, Options: h264 + " -flags +ildct"}, "interlaced"},
	"10-bit.mp4":        {testenv.Video{Options: h264 + " -pix_fmt yuv420p10le"}, "8-bit"},
	"odd-444.mp4":       {testenv.Video{Options: h264 + " -vf scale=161:91,setsar=1 -pix_fmt yuv444p"}, "4:2:0"},
	"hevc.mp4":          {testenv.Video{Options: hevc}, "hevc"},
	"hevc.ts":           {testenv.Video{Options: hevc}, "hevc"},
	"vp9.webm":          {testenv.Video{Options: vp9}, "vp9"},
	"vp9.mp4":           {testenv.Video{Options: vp9}, "vp9"},
	"vp8.webm":          {testenv.Video{Options: vp9 + " -c:v libvpx"}, "vp8"},
	"av1.webm":          {testenv.Video{Options: "-c:v libsvtav1 -preset 12 -pix_fmt yuv420p -g 50 -c:a libopus"}, "av1"},
	"hevc.mkv":          {testenv.Video{Options: hevc + " -x265-params log-level=none:open-gop=0"}, "hevc"},
	"mpeg4.mp4":         {testenv.Video{Options: "-c:v mpeg4 -q:v 4 -g 12 -bf 2 -c:a aac"}, "mpeg4"},
	"av1.mp4":           {testenv.Video{Options: "-c:v libsvtav1 -preset 12 -pix_fmt yuv420p -g 50 -c:a aac"}, "av1"},
	"mpeg4.avi": {
		testenv.Video{Rate: "24000/1001", Options: "-c:v mpeg4 -q:v 4 -g 50 -c:a libmp3lame"},
		"mpeg4",
	},
	"no-timestamps.avi": {testenv.Video{Options: h264 + " -c:a pcm_s16le"}, "no timestamps"},
	"mpeg2-b-frames.ts": {
		testenv.Video{Rate: "25", Options: "-c:v mpeg2video -q:v 4 -g 15 -bf 2 -c:a mp2"},
		"mpeg2video",
	},
	"all-keyframes.mkv": {testenv.Video{Options: "-c:v mjpeg -q:v 4 -c:a flac"}, "mjpeg"},
}

var commonKinds = []string{"h264.mp4", "h264.mkv", "late-start.ts", "vfr.mp4", "open-gop.mp4", "vp9.webm"}

func TestEveryKindOfSourceIsCutExactly(t *testing.T) { cutKinds(t, commonKinds) }

func cutKinds(t *testing.T, names []string) {
	t.Helper()
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k, source := kinds[name], open(t, Input{Video: sourceOfKind(t, name)})
			result, _ := truthOfKind(t, name).cutExactly(t, source, 3.47, 6.25)
			if (result.Method == Splice) != (k.why == "") || !strings.Contains(result.Why, k.why) {
				t.Errorf("made by %s (%s), want the reason %q", result.Method, result.Why, k.why)
			}
			if wantSound := name != "silent.mp4"; result.Sound != wantSound {
				t.Errorf("sound: %v, want %v", result.Sound, wantSound)
			}
		})
	}
}

func TestRandomSpansAreCutExactly(t *testing.T) {
	for i, name := range firstOf(t, 1,
		"h264.mp4", "slices.mp4", "vfr.mp4", "h264-10.mp4", "fragments.mp4", "late-start.ts", "open-gop.mp4", "vp9.webm",
	) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr, source := truthOfKind(t, name), open(t, Input{Video: sourceOfKind(t, name)})
			random := rand.New(rand.NewPCG(*seed, uint64(i)))
			// Most mistakes live within a few frames of a keyframe or of either end.
			landmarks := append(slices.Clone(tr.keys), source.Length.Seconds())
			moment := func() float64 {
				nudges := []float64{0, 0, 0.001, -0.001, 0.034, -0.034, 0.07, 0.101, -0.101, random.Float64()}
				at := landmarks[random.IntN(len(landmarks))] + nudges[random.IntN(len(nudges))]
				return math.Floor(min(max(at, 0), source.Length.Seconds())*1e6) / 1e6
			}
			for done := 0; done < *spans; {
				if start, end := moment(), moment(); end > start+0.005 && end > tr.times[0]+0.005 {
					tr.cutExactly(t, source, start, end)
					done++
				}
			}
		})
	}
}

func TestSpliceCopiesAllItCan(t *testing.T) {
	t.Parallel()
	path := testenv.Video{Options: h264 + " -x264-params b-adapt=0"}.Make(t, filepath.Join(t.TempDir(), "source.mp4"))
	tr, source := examine(t, path), open(t, Input{Video: path})
	hashes := func(path string) []string {
		return regexp.MustCompile(`(?m)[0-9a-f]{32}$`).
			FindAllString(string(testenv.FFmpeg(t, "-i", path, "-an", "-f", "framemd5", "-")), -1)
	}
	want := hashes(path)
	// Keyframes are at 50, 100 and 150, and every fourth frame after one is a P-frame.
	for _, c := range firstOf(t, 1, []struct{ first, last, firstCopied, lastCopied int }{
		{30, 160, 50, 158}, {50, 149, 50, 149}, {49, 150, 50, 150}, {49, 151, 50, 150}, {99, 154, 100, 154},
	}...) {
		_, clip := tr.cutExactly(t, source, float64(c.first)/30+0.001, float64(c.last)/30+0.02)
		for i, hash := range hashes(clip) {
			frame := c.first + i
			if copied := frame >= c.firstCopied && frame <= c.lastCopied; copied != (hash == want[frame]) {
				t.Errorf("frames %d to %d: frame %d copied: %v, want %v", c.first, c.last, frame, !copied, copied)
			}
		}
	}
}

func TestOptionsChangeTheClipButNotItsFrames(t *testing.T) {
	t.Parallel()
	path := testenv.Video{Seconds: 5, Width: 320, Height: 180}.Make(t, filepath.Join(t.TempDir(), "source.mp4"))
	tr, source := examine(t, path), open(t, Input{Video: path})
	try := func(job Job) (*Result, truth, string) {
		job.Start, job.End, job.Clip = time.Second, 4*time.Second, filepath.Join(t.TempDir(), "clip")
		result, _ := cut(t, source, job)
		want := tr
		if job.Mute {
			want.beeps = nil
		}
		return result, want.judge(t, job.Clip, 1, 4), testenv.ReadFile(t, job.Clip)
	}
	result, _, plain := try(Job{MaxHeight: 720})
	if result.Method != Splice || result.Height != 180 || strings.Index(plain, "moov") > strings.Index(plain, "mdat") {
		t.Errorf("got %+v, want a splice at the source's size with its index first", result)
	}
	if _, _, again := try(Job{Threads: 1, Stills: []time.Duration{2900 * time.Millisecond}}); again != plain {
		t.Error("threads and stills changed the clip's bytes")
	}
	if result, got, _ := try(Job{MaxHeight: 91, Mute: true}); result.Method != reencode || len(got.streams) != 1 ||
		got.streams[0].Width != 160 || got.streams[0].Height != 90 {
		t.Errorf("got %+v with streams %+v, want a silent 160x90 re-encode", result, got.streams)
	}
	result, _, fine := try(Job{Encode: true})
	if _, _, coarse := try(Job{Encode: true, CRF: 32}); result.Method != reencode || len(coarse) >= len(fine) {
		t.Errorf("made by %s: %d bytes by default and %d at CRF 32", result.Method, len(fine), len(coarse))
	}
}

func TestCheckRefusesAClipOfAnotherSpan(t *testing.T) {
	t.Parallel()
	source := open(t, Input{Video: sourceOfKind(t, "vfr.mp4")})
	job := Job{End: time.Second, Clip: filepath.Join(t.TempDir(), "clip")}
	cut(t, source, job)
	for want, times := range map[string][2]float64{"the span has 31": {0, 1.02}, "frame 1 of the clip": {2.91, 3.96}} {
		other, err := source.locate(duration(times[0]), duration(times[1]), false, 0)
		if err != nil {
			t.Fatal(err)
		}
		if err := checkClip(job.Clip, other, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("against %v: got %v, want %q", times, err, want)
		}
	}
}
