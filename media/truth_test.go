package media

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// A truth is what ffprobe and a decode from the start say of numbered video. It shares no code with
// the package.
type truth struct {
	times   []float64 // of the frames shown, from the start of playback
	keys    []float64
	numbers []int
	beeps   []float64
	streams []probedStream
	length  float64
}

type probedStream struct {
	Index         int
	Type          string `json:"codec_type"`
	Codec         string `json:"codec_name"`
	PixelFormat   string `json:"pix_fmt"`
	Width, Height int
	Frames        int `json:"nb_frames,string"`
}

func examine(t testing.TB, path string) truth {
	t.Helper()
	var report struct {
		Format struct {
			Start  float64 `json:"start_time,string"`
			Length float64 `json:"duration,string"`
		}
		Streams []probedStream
		Packets []struct {
			Stream int      `json:"stream_index"`
			PTS    *float64 `json:"pts_time,string"`
			DTS    float64  `json:"dts_time,string"`
			Flags  string
		}
	}
	out := testenv.Run(t, "ffprobe", "-v", "error", "-of", "json", "-show_entries",
		"format=start_time,duration:stream:packet=stream_index,pts_time,dts_time,flags", "file:"+path)
	if err := json.Unmarshal(out, &report); err != nil {
		t.Fatal(err)
	}
	zero := max(report.Format.Start, 0)
	tr := truth{streams: report.Streams, length: report.Format.Length}
	for _, p := range report.Packets {
		if report.Streams[p.Stream].Type != "video" || strings.Contains(p.Flags, "D") {
			continue
		}
		if p.PTS == nil {
			p.PTS = &p.DTS
		}
		tr.times = append(tr.times, *p.PTS-zero)
		if strings.Contains(p.Flags, "K") {
			tr.keys = append(tr.keys, *p.PTS-zero)
		}
	}
	slices.Sort(tr.times)
	// One run decodes both, since starting ffmpeg is most of the cost.
	args := slices.Concat([]string{"-copyts", "-i", "file:" + path, "-map", "0:v:0"}, testenv.NumberOptions(),
		[]string{"-"})
	sound := filepath.Join(t.TempDir(), "sound")
	if len(report.Streams) > 1 {
		args = append(args, "-vn", "-ac", "1", "-f", "s16le", "-af",
			"asetpts=PTS-"+seconds(duration(zero))+"/TB,aresample=8000:async=1:min_hard_comp=0.01:first_pts=0", sound)
	}
	tr.numbers = testenv.ReadNumbers(testenv.FFmpeg(t, args...))
	if len(report.Streams) > 1 {
		raw := []byte(testenv.ReadFile(t, sound))
		samples := make([]int16, len(raw)/2)
		if _, err := binary.Decode(raw, binary.LittleEndian, samples); err != nil {
			t.Fatal(err)
		}
		tr.beeps = beepsIn(samples)
	}
	return tr
}

// beepsIn finds where beeps begin, in sound of 8000 samples a second.
func beepsIn(samples []int16) (beeps []float64) {
	lastLoud := 0
	for i, s := range samples {
		if s > 6000 || s < -6000 {
			if i-lastLoud > 400 {
				beeps = append(beeps, float64(i)/8000)
			}
			lastLoud = i
		}
	}
	return beeps
}

func duration(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds*1e6)) * time.Microsecond
}

// onScreen is the index of the frame shown at a time.
func (tr truth) onScreen(at float64) int {
	return max(0, sort.SearchFloat64s(tr.times, at+1.5e-6)-1)
}

// judge fails the test unless clip is exactly [start, end) of the source.
func (tr truth) judge(t testing.TB, clip string, start, end float64) truth {
	t.Helper()
	got := examine(t, clip)
	first, stop := tr.onScreen(start), sort.SearchFloat64s(tr.times, end-1.5e-6)
	if want := tr.numbers[first:stop]; !slices.Equal(got.numbers, want) {
		t.Fatalf("%v to %v s shows frames\n%v, want\n%v", start, end, got.numbers, want)
	}
	if v := got.streams[0]; v.Codec != "h264" || !strings.HasSuffix(v.PixelFormat, "420p") ||
		v.Frames != len(got.numbers) {
		t.Errorf("the picture is %+v, want 8-bit 4:2:0 H.264 of %d frames", v, len(got.numbers))
	}
	if got.times[0] != 0 || math.Abs(got.length-(end-start)) > 0.1 {
		t.Errorf("the clip runs from %v for %v s, want from 0 for %v s", got.times[0], got.length, end-start)
	}
	if len(got.times) == 1 {
		return got
	}
	zero := tr.times[first+1] - got.times[1]
	if math.Abs(zero-start) > 0.05 ||
		start-tr.times[first] < 0.0499 && tr.times[first]-start < 0.0499 && math.Abs(zero-tr.times[first]) > 1e-4 {
		t.Errorf("time 0 is the source's %v s, for a start of %v s and a first frame at %v s", zero, start,
			tr.times[first])
	}
	for i := 1; i < len(got.times); i++ {
		if math.Abs(got.times[i]+zero-tr.times[first+i]) > 1e-4 {
			t.Fatalf("frame %d is at %v s, want %v s", i, got.times[i], tr.times[first+i]-zero)
		}
	}
	// Each beep is heard once, and in step. Those at the very ends may be cut off.
	inside := func(beeps []float64, zero float64) []float64 {
		var kept []float64
		for _, at := range beeps {
			if at > zero+0.06 && at < zero+got.length {
				kept = append(kept, at-zero)
			}
		}
		return kept
	}
	for _, pair := range [][2][]float64{{inside(tr.beeps, zero), got.beeps}, {got.beeps, inside(tr.beeps, zero)}} {
		for _, at := range pair[0] {
			if at > 0.1 && at < got.length-0.1 &&
				!slices.ContainsFunc(pair[1], func(other float64) bool { return math.Abs(other-at) < 0.02 }) {
				t.Fatalf("beeps are heard at %v, want %v", got.beeps, inside(tr.beeps, zero))
			}
		}
	}
	return got
}

func open(t testing.TB, in Input) *Source {
	t.Helper()
	source, err := find(t).Open(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = source.Close() })
	return source
}

// cut does a job and returns its stills too.
func cut(t testing.TB, source *Source, job Job) (*Result, []Still) {
	t.Helper()
	var stills []Still
	job.OnStill = func(s Still) error {
		stills = append(stills, s)
		return nil
	}
	result, err := source.Cut(t.Context(), job)
	if err != nil {
		t.Fatalf("cutting %v to %v: %v", job.Start, job.End, err)
	}
	return result, stills
}

// cutExactly cuts a span and five stills of it, and judges them all.
func (tr truth) cutExactly(t testing.TB, source *Source, start, end float64) (*Result, string) {
	t.Helper()
	job := Job{Start: duration(start), End: duration(end), Clip: filepath.Join(t.TempDir(), "clip")}
	length := job.End - job.Start
	job.Stills = []time.Duration{length, length / 2, 0, length / 5, length * 7 / 8, length / 2}
	result, stills := cut(t, source, job)
	got := tr.judge(t, job.Clip, start, end)
	if result.Frames != len(got.numbers) || len(stills) != 5 {
		t.Fatalf("%d frames and %d stills are reported, want %d and 5", result.Frames, len(stills), len(got.numbers))
	}
	for _, s := range stills {
		i := tr.onScreen(min(start+s.At.Seconds(), end-3e-6))
		if n := numbered.Read(s.Image); n != tr.numbers[i] || math.Abs(s.SourceTime.Seconds()-tr.times[i]) > 1e-5 {
			t.Errorf("the still at %v is frame %d of %v, want %d of %v s", s.At, n, s.SourceTime, tr.numbers[i],
				tr.times[i])
		}
	}
	return result, job.Clip
}
