//go:build peers

package bench

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/demo/standin"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// A studyVideo is numbered footage, and what ffprobe says of it.
type studyVideo struct {
	path  string
	first int       // the number on its first frame
	times []float64 // of its frames
	keys  []int
}

func probeStudyVideo(b *testing.B, path string, first int) studyVideo {
	b.Helper()
	v := studyVideo{path: path, first: first}
	var keyTimes []float64
	listed := testenv.Run(b, "ffprobe", "-v", "error", "-select_streams", "v", "-of", "csv=p=0",
		"-show_entries", "packet=pts_time,flags", path)
	for _, packet := range strings.Fields(string(listed)) {
		at, flags, _ := strings.Cut(packet, ",")
		if v.times = append(v.times, number(b, at)); strings.HasPrefix(flags, "K") {
			keyTimes = append(keyTimes, number(b, at))
		}
	}
	slices.Sort(v.times)
	for _, at := range keyTimes {
		v.keys = append(v.keys, sort.SearchFloat64s(v.times, at))
	}
	return v
}

// sampled is the frames on screen at i/(count+1) of the video, or the keyframes nearest to those moments.
func (v studyVideo) sampled(count int, keyframes bool) (frames []int) {
	last := len(v.times) - 1
	length := v.times[last] + v.times[1] - v.times[0]
	for i := 1; i <= count; i++ {
		at := math.Round(1000*length*float64(i)/float64(count+1)) / 1000
		frame := sort.SearchFloat64s(v.times, at+nudge) - 1
		if keyframes {
			frame = slices.MinFunc(v.keys, func(a, b int) int {
				return cmp.Compare(math.Abs(v.times[a]-at), math.Abs(v.times[b]-at))
			})
		}
		frames = append(frames, frame)
	}
	return frames
}

// longVideos is four videos of looped 720p footage with sound. Each is a GOP shorter than the one before, so
// their bytes and their sampled frames differ.
func longVideos(b *testing.B, e encoding, minutes int) (videos []studyVideo) {
	b.Helper()
	picture := encodeOnce(b, "picture-"+e.name, e.ext, func() []string {
		return []string{"-i", encodedFootage(b, e, 720, 60), "-an", "-c", "copy"}
	})
	sound := encodeOnce(b, fmt.Sprintf("sound-%s-%dmin", e.name, minutes), e.ext, func() []string {
		args := []string{"-stream_loop", "-1", "-i", testenv.Folder(b, "BENCHCUT_FOOTAGE", "movie-hello.mp4"), "-vn"}
		return append(args, "-af", "asetpts=N/SR/TB", "-t", fmt.Sprint(60*minutes), "-b:a", "128k")
	})
	for i := range 4 {
		const gop, wholeGOPs = 160, footageFrames / 160
		frames := (minutes-1)*footageFrames + (wholeGOPs-i)*gop
		path := encodeOnce(b, fmt.Sprintf("study-%s-%dmin-%d", e.name, minutes, i), e.ext, func() []string {
			return []string{
				"-stream_loop", "-1", "-i", picture, "-i", sound, "-c", "copy", "-frames:v", fmt.Sprint(frames),
			}
		})
		videos = append(videos, probeStudyVideo(b, path, 0))
	}
	return videos
}

// shortVideos is clips of 15 s at 360p, each of which starts later in the footage.
func shortVideos(b *testing.B, count int) (videos []studyVideo) {
	b.Helper()
	for i := range count {
		first := 21 * (i % 60)
		path := encodeOnce(b, fmt.Sprint("study-short-", i), ".mp4", func() []string {
			args := []string{"-ss", fmt.Sprint(float64(first) / footageRate), "-i", footage(b, 360), "-t", "15", "-g", "160"}
			return append(args, strings.Fields(asH264.options)...)
		})
		videos = append(videos, probeStudyVideo(b, path, first))
	}
	return videos
}

// A studyRow is a study with one question on each video.
type studyRow struct {
	videos    []studyVideo
	frames    int
	scaled    []int // the frames' width and height, or nil for the videos' own
	keyframes bool
}

func (r studyRow) plans(keyframes bool) (plans []framePlan) {
	for _, v := range r.videos {
		plans = append(plans, framePlan{v.path, r.scaled, v.sampled(r.frames, keyframes), v.first})
	}
	return plans
}

const studyRecipe = `name: footage
format: 2
files:
  main: {path: questions.csv}
clip:
  file: .file
item:
  id: .id
  question: '"What happens in video " + .id + "?"'
  options: '["a bird looks", "nothing"]'
  answer: '0'
`

// write makes the release and the study's file, whose OUT is beside it.
func (r studyRow) write(b *testing.B, url string, concurrency int) (study string) {
	b.Helper()
	// Links need the videos' own disk.
	dir, err := os.MkdirTemp(cmp.Or(*keptSources, workDir), "study-run-")
	testenv.OK(b, err)
	b.Cleanup(func() { _ = os.RemoveAll(dir) })
	table := "id,file\n"
	for i, v := range r.videos {
		table += fmt.Sprintf("%d,video%[1]d%s\n", i, filepath.Ext(v.path))
	}
	testenv.WriteFile(b, filepath.Join(dir, "release", "questions.csv"), table)
	for i, v := range r.videos {
		testenv.OK(b, os.Link(v.path, filepath.Join(dir, "release", fmt.Sprint("video", i, filepath.Ext(v.path)))))
	}
	testenv.WriteFile(b, filepath.Join(dir, "recipe.yaml"), studyRecipe)
	run := fmt.Sprint("frames: ", r.frames)
	if r.scaled != nil {
		run += fmt.Sprint(", max-side: ", r.scaled[0])
	}
	if r.keyframes {
		run += ", sampling: keyframes"
	}
	return testenv.WriteFile(b, filepath.Join(dir, "study.yaml"), fmt.Sprintf(
		"release: release\nout: out\nbuild: {recipe: recipe.yaml, offline: true}\n"+
			"models: [{model: m, base-url: %q, concurrency: %d}]\nruns: [{%s}]\n", url, concurrency, run))
}

// A studyRun is what one whole run took, and what its endpoint saw.
type studyRun struct {
	cost
	first, last time.Duration // when the first request came and the last was answered
	overhead    float64       // OUT's bytes beside the frames, as a share of the videos'
}

var askedVideo = regexp.MustCompile(`in video (\d+)\?`)

// run does the study from nothing, on an endpoint that answers one request at a time and takes so long over each.
// The frames are checked afterwards, so that checking takes no core from the run.
func (r studyRow) run(b *testing.B, delay time.Duration) (took studyRun) {
	b.Helper()
	var (
		serving     sync.Mutex
		bodies      [][]byte
		first, last time.Time
	)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // one that is cut short fails its check
		serving.Lock()
		defer serving.Unlock()
		if bodies = append(bodies, body); len(bodies) == 1 {
			first = time.Now()
		}
		time.Sleep(delay)
		_, _ = w.Write(standin.Completion("A"))
		last = time.Now()
	}))
	defer server.Close()
	study := r.write(b, server.URL+"/v1", 8)
	cmd := exec.CommandContext(b.Context(), binary(b), "run", study)
	cmd.Env = append(os.Environ(), "BENCHCUT_CACHE="+b.TempDir())
	began := time.Now()
	took.cost = measure(b, cmd)
	server.Close()
	took.first, took.last = first.Sub(began), last.Sub(began)

	shown := map[int][]int{}
	for _, body := range bodies {
		message, err := standin.Decode(body)
		testenv.OK(b, err)
		shown[int(number(b, askedVideo.FindStringSubmatch(message.Text)[1]))] = message.Frames
	}
	for i, plan := range r.plans(r.keyframes) {
		if len(bodies) != len(r.videos) || !slices.Equal(shown[i], plan.numbers()) {
			b.Fatalf("of %d requests, that for video %d shows\n%v, want\n%v", len(bodies), i, shown[i], plan.numbers())
		}
	}
	dir := filepath.Dir(study)
	took.overhead = bytesBesideFrames(b, filepath.Join(dir, "out")) / bytesBesideFrames(b, filepath.Join(dir, "release"))
	return took
}

func bytesBesideFrames(b *testing.B, dir string) (total float64) {
	b.Helper()
	testenv.OK(b, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() && filepath.Ext(path) != ".jpg" {
			total += float64(info.Size())
		}
		return err
	}))
	return total
}

// BenchmarkStudy times the whole of a study on local videos, from the program's start to its report, on an
// endpoint that answers at once. Beside it, decord and torchcodec only write the same JPEGs.
func BenchmarkStudy(b *testing.B) {
	within768 := []int{768, 432}
	for _, row := range []struct {
		name string
		make func(*testing.B) studyRow
	}{
		{"long-h264", func(b *testing.B) studyRow { return studyRow{longVideos(b, asH264, scaled(16)), 32, within768, false} }},
		{"short-h264", func(b *testing.B) studyRow { return studyRow{shortVideos(b, scaled(60)), 16, nil, false} }},
		{"vp9", func(b *testing.B) studyRow { return studyRow{longVideos(b, asVP9, scaled(4)), 32, within768, false} }},
		{"keyframes", func(b *testing.B) studyRow { return studyRow{longVideos(b, asH264, 16), 32, within768, true} }},
	} {
		b.Run(row.name, func(b *testing.B) {
			r, all := row.make(b), map[cost]studyRun{}
			ours := all[medianCost(func() cost {
				took := r.run(b, 0)
				all[took.cost] = took
				return took.cost
			})]
			b.ReportMetric(ours.cpu.Seconds(), "cpu-s")
			b.ReportMetric(ours.first.Seconds(), "first-request-s")
			b.ReportMetric(ours.peakMB, "peak-MB")
			b.ReportMetric(100*ours.overhead, "%-of-videos-in-OUT")
			// The peers take the exact frames, which is what keyframes stand in for.
			reportBesideDecoders(b, ours.wall.Seconds(), r.plans(false))
			if r.keyframes {
				theirs, _ := timeDecoder(b, "torchcodec", r.plans(true))
				b.ReportMetric(theirs.wall.Seconds()/ours.wall.Seconds(), "x-faster-than-torchcodec-on-keyframes")
			}
		})
	}
}

// BenchmarkStudyKeepsEndpointBusy gives the share of the time from its first request to its last answer for which
// an endpoint is at work. It is made slower than the decoding by some factor.
func BenchmarkStudyKeepsEndpointBusy(b *testing.B) {
	r := studyRow{videos: shortVideos(b, scaled(60)), frames: 16}
	requests := time.Duration(len(r.videos))
	decoding := r.run(b, 0).last / requests
	for _, factor := range []float64{1.25, 2} {
		b.Run(fmt.Sprint("slower=", factor), func(b *testing.B) {
			delay := time.Duration(factor * float64(decoding))
			took := r.run(b, delay)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took.first.Seconds(), "first-request-s")
			b.ReportMetric(100*float64(requests*delay)/float64(took.last-took.first), "%-busy")
		})
	}
}
