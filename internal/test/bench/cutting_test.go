//go:build peers

package bench

import (
	"flag"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

const spanSeconds = 30

// A keyframe comes every 5.33 s, so these starts leave from a fifth to nearly all of one GOP to
// re-encode.
var starts = []float64{5.5, 12.4, 19.05, 25.6}

// The 8 context stills and a Task 2 item's 5.
var (
	contextStills = strings.Fields("3.333 6.667 10 13.333 16.667 20 23.333 26.667")
	optionStills  = strings.Fields("6.3 11.3 16.3 21.3 26.3")
)

// footageRelease has one clip of the footage, with one Task 2 item, for each start.
func footageRelease(b *testing.B, starts ...float64) string {
	b.Helper()
	dir, clips, items := b.TempDir(), "video_id,source,youtube_id,start_sec,end_sec\n", ""
	for i, start := range starts {
		clips += fmt.Sprintf("clip%d,youtube,%s,%.2f,%.2f\n", i, footageID, start, start+spanSeconds)
		items += fmt.Sprintf(
			`{"item_id":"clip%d__a__b__P","video":{"video_id":"clip%[1]d"},"subject":"A","target":"B",`+
				`"dimension":"P","score":1,"options_sec":[%s],"answer":"C"}`+"\n",
			i,
			strings.Join(optionStills, ","),
		)
	}
	testenv.WriteFile(b, filepath.Join(dir, "data", "videos.csv"), clips)
	testenv.WriteFile(b, filepath.Join(dir, "data", "task2_keyframe.jsonl"), items)
	return dir
}

func buildFootage(b *testing.B, release, source, out string, flags ...string) *exec.Cmd {
	b.Helper()
	args := []string{"build", release, "-o", out, "--offline", "--media", filepath.Dir(source)}
	return exec.CommandContext(b.Context(), binary(b), append(args, flags...)...)
}

var runs = flag.Int("runs", 3, "how many runs a median is taken of")

func medianOf(run func() time.Duration) float64 {
	times := make([]time.Duration, *runs)
	for i := range times {
		times[i] = run()
	}
	slices.Sort(times)
	return times[len(times)/2].Seconds()
}

// BenchmarkBuildOneClip times the whole of a build of one clip, beside the usual script and a bare
// decode of the span. Times are means over the starts; quality and size are the worst.
func BenchmarkBuildOneClip(b *testing.B) {
	for _, height := range []int{720, 360, 1080} {
		b.Run(fmt.Sprint(height, "p"), func(b *testing.B) {
			source := footage(b, height)
			var ours, script, decode, size float64
			quality := math.Inf(1)
			for _, start := range starts {
				release, from := footageRelease(b, start), fmt.Sprint(start)
				var out string
				built := medianOf(func() time.Duration {
					out = b.TempDir()
					return measure(b, buildFootage(b, release, source, out)).wall
				})
				bare := medianOf(func() time.Duration {
					args := []string{"-v", "error", "-ss", from, "-i", source, "-t", "30", "-an", "-f", "null", "-"}
					return measure(b, exec.Command("ffmpeg", args...)).wall
				})
				usual, _ := usualScript(b, source, start, "null")

				clip := filepath.Join(out, "videos", "clip0.mp4")
				first := checkBuilt(b, out, clip, start)
				mean, worst := psnr(b, clip, source, first, "null")
				grown := float64(len(testenv.ReadFile(b, clip))) / spanBytes(b, source, start)
				b.Logf(
					"from %5.2f s: build %.2f s, script %.2f s (%.1fx), decode %.2f s (%.2fx); %.1f dB, worst frame %.1f dB; size %.2fx",
					start, built, usual, usual/built, bare, built/bare, mean, worst, grown)
				ours, script, decode = ours+built, script+usual, decode+bare
				size, quality = max(size, grown), min(quality, mean)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours/float64(len(starts)), "s/clip")
			b.ReportMetric(script/ours, "x-faster-than-script")
			b.ReportMetric(ours/decode, "x-bare-decode")
			b.ReportMetric(quality, "dB")
			b.ReportMetric(size, "x-span-bytes")
		})
	}
}

// usualScript cuts a clip and its stills as a lab would.
func usualScript(b *testing.B, source string, start float64, filter string) (seconds float64, clip string) {
	b.Helper()
	dir := b.TempDir()
	args := []string{"testdata/usual_script.py", source, fmt.Sprint(start), dir, filter}
	printed := testenv.Run(b, testenv.Python(b), slices.Concat(args, contextStills, optionStills)...)
	return number(b, string(printed)), filepath.Join(dir, "clip.mp4")
}

// nudge keeps a time that is a frame's own from being rounded into the frame before.
const nudge = 1e-6

// framesOf is the footage's frames that are on screen during a span.
func framesOf(start, end float64) (first, last int) {
	return int(start*footageRate + nudge), int(end*footageRate - nudge)
}

// checkBuilt sees that what was timed is right, and returns the clip's first frame.
func checkBuilt(b *testing.B, out, clip string, start float64) (first int) {
	b.Helper()
	first, last := framesOf(start, start+spanSeconds)
	if !slices.Equal(testenv.ClipNumbers(b, clip), testenv.Sequence(first, last)) {
		b.Fatalf("the clip from %v s does not show frames %d to %d", start, first, last)
	}
	for _, moment := range slices.Concat(contextStills, optionStills) {
		at := number(b, moment)
		still := filepath.Join(out, "frames", "clip0", fmt.Sprintf("%06.0f.jpg", at*1000))
		if got, want := testenv.StillNumber(b, still), int((start+at)*footageRate+nudge); got != want {
			b.Fatalf("%s shows frame %d, want %d", still, got, want)
		}
	}
	return first
}

// psnr compares the frames of a clip that were re-encoded with the source's, after a filter.
func psnr(b *testing.B, clip, source string, first int, filter string) (mean, worst float64) {
	b.Helper()
	levels := frameLevels(b, clip, source, 0, first, filter)
	return meanLevel(levels), slices.Min(levels)
}

// frameLevels is the PSNR of each frame that differs, from a frame of the clip and one of the source on.
func frameLevels(b *testing.B, clip, source string, inClip, inSource int, filter string) (levels []float64) {
	b.Helper()
	graph := fmt.Sprintf(
		"[0:v]trim=start_frame=%d,settb=1,setpts=N[a];[1:v]trim=start_frame=%d,%s,settb=1,setpts=N[b];"+
			"[a][b]psnr=f=-:shortest=1",
		inClip,
		inSource,
		filter,
	)
	report := testenv.FFmpeg(b, "-i", clip, "-i", source, "-an", "-lavfi", graph, "-f", "null", "-")
	for _, found := range regexp.MustCompile(`psnr_avg:([\d.]+)`).FindAllStringSubmatch(string(report), -1) {
		levels = append(levels, number(b, found[1]))
	}
	return levels
}

// spanBytes is the size of the source's packets, picture and sound, within the span.
func spanBytes(b *testing.B, source string, start float64) (total float64) {
	b.Helper()
	packets := testenv.Run(b, "ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries", "packet=pts_time,size",
		source)
	for _, packet := range strings.Fields(string(packets)) {
		cells := strings.Split(packet, ",")
		if at := number(b, cells[0]); at >= start && at < start+spanSeconds {
			total += number(b, cells[1])
		}
	}
	return total
}

func number(b *testing.B, text string) float64 {
	b.Helper()
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		b.Fatal(err)
	}
	return value
}
