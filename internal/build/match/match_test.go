package match

import (
	"errors"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/media"
)

func seconds[N int | float64](n N) time.Duration {
	return time.Duration(math.Round(float64(n) * 1e9))
}

func open(t *testing.T, path string) *media.Source {
	t.Helper()
	ffmpeg, err := media.Find()
	if err != nil {
		t.Fatal(err)
	}
	source, err := ffmpeg.Open(t.Context(), media.Input{Video: path})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { source.Close() })
	return source
}

// fingerprint is made as a build makes it.
func fingerprint(t *testing.T, source *media.Source, start, end time.Duration) *frames.Fingerprint {
	t.Helper()
	result, err := source.Cut(t.Context(), media.Job{Start: start, End: end, Sketch: frames.SketchTimes(end - start)})
	if err != nil {
		t.Fatal(err)
	}
	return frames.NewFingerprint(result.Sketch)
}

func entry(f *frames.Fingerprint) *manifest.Entry {
	return &manifest.Entry{Status: manifest.OK, Fingerprint: f}
}

// The numbered video beeps every second, so only its picture tells one second from another.
func TestFindIsExactToTheFrame(t *testing.T) {
	dir := t.TempDir()
	path := testenv.Video{Seconds: 32}.Make(t, filepath.Join(dir, "original.mp4"))
	authors := entry(fingerprint(t, open(t, path), seconds(6), seconds(12)))

	trimmed := filepath.Join(dir, "trimmed.mp4")
	testenv.FFmpeg(t, "-i", path, "-ss", "1.4", "-s", "128x72", "-preset", "ultrafast", "-crf", "30", trimmed)
	source := open(t, trimmed)
	for _, stated := range []float64{4.6, 4.7, 0, 16.7, 60} {
		start, err := Find(t.Context(), source, authors, seconds(stated))
		if err != nil || start < seconds(4.6) || start > seconds(4.602) {
			t.Errorf("from %v s: %v, %v; want 4.6 s", stated, start, err)
		}
	}
}

const slide = "testsrc2=s=160x90:r=10,trim=end_frame=1,loop=-1:1,noise=alls=6:allf=t"

func renderer(t *testing.T) func(name, graph string, options ...string) *media.Source {
	dir := t.TempDir()
	return func(name, graph string, options ...string) *media.Source {
		path := filepath.Join(dir, name)
		testenv.FFmpeg(t, append(append([]string{"-f", "lavfi", "-i", graph, "-t", "14", "-preset", "ultrafast"}, options...), path)...)
		return open(t, path)
	}
}

// Each keyframe of a coarse encoding redraws a slide a little differently.
func TestFlickerOfASlideIsNotMotion(t *testing.T) {
	render := renderer(t)
	authors := fingerprint(t, render("slide.mp4", slide, "-g", "40"), seconds(2), seconds(8))
	for _, crf := range []string{"35", "38"} {
		trace, err := Trace(t.Context(), render(crf+".mp4", slide, "-crf", crf, "-g", "23"), 0, seconds(14))
		if err != nil {
			t.Fatal(err)
		}
		for start := time.Duration(0); start <= seconds(8); start += seconds(0.4) {
			if m, err := authors.Locate(trace, frames.Search{Expected: start}); err != nil || !m.Found {
				t.Errorf("CRF %s, from %v: %+v, %v; want a match", crf, start, m, err)
			}
		}
	}
}

func TestFindDoesNotGuess(t *testing.T) {
	render := renderer(t)
	moving := render("moving.mp4", "testsrc2=s=160x90:r=10")
	clip := fingerprint(t, moving, seconds(2), seconds(8))
	later := *clip
	later.Method = "benchcut-9"

	for name, c := range map[string]struct {
		source  *media.Source
		authors *manifest.Entry
		want    string
	}{
		"another video": {render("other.mp4", "testsrc=s=160x90:r=10"), entry(clip), "the picture differs"},
		"only half of it": {
			render("late.mp4", "testsrc2=s=160x90:r=10,trim=start=5,setpts=PTS-STARTPTS"), entry(clip), "no confident match",
		},
		"all but its start": {
			render("trimmed.mp4", "testsrc2=s=160x90:r=10,trim=start=2.1,setpts=PTS-STARTPTS"), entry(clip), "but for its first 0.10 s",
		},
		"all but its end": {render("ended.mp4", "testsrc2=s=160x90:r=10:d=7.6"), entry(clip), "but for its last 0.40 s"},
		"a silent slide": {
			render("slide2.mp4", slide, "-crf", "35", "-g", "23"),
			entry(fingerprint(t, render("slide.mp4", slide, "-g", "40"), seconds(2), seconds(8))), "still or repeats",
		},
		"a loop": {
			render("loop.mp4", "testsrc2=s=160x90:r=10,trim=end_frame=20,loop=-1:20,setpts=N/10/TB", "-crf", "28"),
			entry(fingerprint(t, moving, 0, seconds(2))), "repeats",
		},
		"an unknown method":   {moving, entry(&later), `method "benchcut-9"`},
		"no fingerprint":      {moving, entry(nil), "no fingerprint"},
		"a clip they lack":    {moving, nil, "does not have this clip"},
		"a clip they've lost": {moving, &manifest.Entry{Status: manifest.Gone}, "does not have this clip"},
	} {
		start, err := Find(t.Context(), c.source, c.authors, seconds(2))
		if !errors.Is(err, ErrNoMatch) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, %v; want no match, because of %q", name, start, err, c.want)
		}
	}
}
