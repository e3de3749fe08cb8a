package fetch

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
	yt "github.com/benchcut/benchcut/internal/test/youtubetest"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// content is the frames and the sound of a cut.
type content struct {
	frames string
	sound  []int16
}

func cutFrom(t *testing.T, in media.Input, start, end time.Duration) (c content, err error) {
	t.Helper()
	ff, err := media.Find()
	if err != nil {
		t.Fatal(err)
	}
	source, err := ff.Open(t.Context(), in)
	if err != nil {
		return c, err
	}
	defer source.Close()
	clip := filepath.Join(t.TempDir(), "clip.mp4")
	if _, err := source.Cut(t.Context(), media.Job{Start: start, End: end, Clip: clip, Threads: 1}); err != nil {
		return c, err
	}
	raw := clip + ".raw"
	c.frames = string(testenv.Run(t, "ffmpeg", "-v", "error", "-i", clip,
		"-map", "0:v", "-f", "framecrc", "-", "-map", "0:a", "-ac", "1", "-ar", "8000", "-f", "s16le", raw))
	c.sound = samples(t, raw)
	return c, nil
}

// noise is the power of two sounds' difference, as a share of the first one's.
func noise(want, got []int16) float64 {
	var signal, difference float64
	for i := range min(len(want), len(got)) {
		signal += math.Pow(float64(want[i]), 2)
		difference += math.Pow(float64(want[i])-float64(got[i]), 2)
	}
	return difference / signal
}

func TestSpanAloneIsFetchedOfWebM(t *testing.T) {
	checkSpanAlone(t, "WebM streams")
}

// checkSpanAlone compares the clips from a fetched span and from the whole file, for some layouts.
func checkSpanAlone(t *testing.T, layouts ...string) {
	const length = 40
	dir := t.TempDir()
	both, picture, sound := filepath.Join(dir, "both.webm"), filepath.Join(dir, "v.webm"), filepath.Join(dir, "a.webm")
	opusMP4, ac3MP4 := filepath.Join(dir, "opus.mp4"), filepath.Join(dir, "ac3.mp4")
	testenv.FFmpeg(t, "-f", "lavfi", "-i", "testsrc2=s=160x90:r=10", "-f", "lavfi", "-i", "aevalsrc=sin(t*t*60+900*t)/2:s=48000",
		"-t", fmt.Sprint(length), "-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", "8", "-g", "20", "-b:v", "150k",
		"-c:a", "libopus", "-compression_level", "0", both)
	testenv.FFmpeg(t, "-i", both, "-an", "-c", "copy", "-dash", "1", picture,
		"-vn", "-c", "copy", "-dash", "1", "-cluster_time_limit", "10000", sound,
		"-c", "copy", "-strict", "-2", opusMP4, "-c:v", "copy", "-c:a", "ac3", ac3MP4)
	fragmented := filepath.Join(dir, "fragmented.mp4")
	testenv.FFmpeg(t, "-i", ac3MP4, "-vn", "-c", "copy", "-movflags", "+dash+global_sidx+delay_moov+skip_trailer",
		"-frag_duration", "10000000", fragmented)
	read := func(path string) []byte { return []byte(testenv.ReadFile(t, path)) }

	inputs := map[string]media.Input{
		"WebM streams": {Video: picture, Audio: sound}, "AC-3 in fragments": {Video: picture, Audio: fragmented},
		"a WebM file": {Video: both}, "Opus in MP4": {Video: opusMP4}, "AC-3 in MP4": {Video: ac3MP4},
	}
	for _, name := range layouts {
		t.Run(name, func(t *testing.T) {
			in := inputs[name]
			r := &rig{T: t, server: yt.New(t)}
			r.restart(Options{})
			video, size := Reference{URL: r.server.AddFile("file", read(in.Video))}, len(read(in.Video))
			if in.Audio != "" {
				r.server.Add(id, yt.Video{Length: seconds(length), Streams: []yt.Stream{
					{Itag: 247, MimeType: yt.VP9, Width: 160, Height: 90, Data: read(in.Video)},
					{Itag: 251, MimeType: yt.Opus, Data: read(in.Audio)},
				}})
				video, size = ref, size+len(read(in.Audio))
			}
			start, end := 18050*time.Millisecond, 28050*time.Millisecond
			source, err := r.Fetch(t.Context(), video, start, end)
			if err != nil {
				t.Fatal(err)
			}
			defer source.Release()
			share := float64(r.server.Sent()) / (float64(size) * 10 / length)
			t.Logf("%.2f times the span's bytes, in %d requests", share, r.count(yt.ForStream)+r.count(yt.ForFile))
			if share > 1.5 || r.logged() != "" {
				t.Errorf("%.2f times the span's bytes; log: %s", share, r.logged())
			}
			want, wantErr := cutFrom(t, in, start, end)
			got, err := cutFrom(t, media.Input{Video: source.Video, Audio: source.Audio}, start, end)
			if err := errors.Join(wantErr, err); err != nil {
				t.Fatal(err)
			}
			if got.frames != want.frames || len(got.sound) != len(want.sound) || !(noise(want.sound, got.sound) < 1e-3) {
				t.Errorf("the clip is not the whole file's: same frames %v, %d samples for %d, noise %g",
					got.frames == want.frames, len(got.sound), len(want.sound), noise(want.sound, got.sound))
			}

			r.restart(Options{})
			if source, err = r.FetchAudio(t.Context(), video, start, end); err != nil {
				t.Fatal(err)
			}
			defer source.Release()
			wantSound, gotSound := soundFrom(t, cmp.Or(in.Audio, in.Video), start, end), soundFrom(t, source.Audio, start, end)
			if len(gotSound) != len(wantSound) || !(noise(wantSound, gotSound) < 1e-3) {
				t.Errorf("the sound alone: %d samples for %d, noise %g", len(gotSound), len(wantSound), noise(wantSound, gotSound))
			}

			if source, err = r.Fetch(t.Context(), video, seconds(50), seconds(60)); err != nil {
				t.Fatal(err)
			}
			defer source.Release()
			_, err = cutFrom(t, media.Input{Video: source.Video, Audio: source.Audio}, seconds(50), seconds(60))
			if short, ok := errors.AsType[*media.ShortError](err); !ok || short.Length.Round(time.Second) != seconds(length) {
				t.Errorf("past the end: %v", err)
			}
		})
	}
}

func TestSoundAloneCostsOnlyItsSpan(t *testing.T) {
	r := newRig(t, Options{})
	source, err := r.FetchAudio(t.Context(), ref, seconds(48), seconds(68))
	if err != nil {
		t.Fatal(err)
	}
	sound := sample(t).Streams[1].Data
	holdsSpan(t, source.Audio, sound, 48, 68)
	if source.Video != "" || source.Stream != "itag 140 aac" || r.server.Sent() > int64(len(sound))*30/100 {
		t.Errorf("%d bytes of %d for %+v", r.server.Sent(), len(sound), source)
	}
}

func TestWholeVideoAfterOverlappingSpansRepeatsNoByte(t *testing.T) {
	r := newRig(t, Options{})
	r.fetch(ref, 10, 30)
	r.fetch(ref, 25, 47)
	source, err := r.Fetch(t.Context(), ref, 0, release.NoEnd)
	if err != nil {
		t.Fatal(err)
	}
	picture, sound := sample(t).Streams[0].Data, sample(t).Streams[1].Data
	if testenv.ReadFile(t, source.Video) != string(picture) || testenv.ReadFile(t, source.Audio) != string(sound) {
		t.Error("the files are not the upload's")
	}
	if size := int64(len(picture) + len(sound)); r.server.Sent() != size {
		t.Errorf("%d bytes were sent for %d", r.server.Sent(), size)
	}
}

func soundFrom(t *testing.T, path string, start, end time.Duration) []int16 {
	t.Helper()
	ff, err := media.Find()
	if err != nil {
		t.Fatal(err)
	}
	sound, err := ff.OpenAudio(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer sound.Close()
	job := media.AudioJob{From: sound, Start: start, End: end, Path: filepath.Join(t.TempDir(), "sound.wav")}
	if err := ff.CutAudioSpans(t.Context(), []media.AudioJob{job})[0].Err; err != nil {
		t.Fatal(err)
	}
	return samples(t, job.Path) // the header is the same in both, and next to nothing
}

func samples(t *testing.T, path string) []int16 {
	t.Helper()
	data := []byte(testenv.ReadFile(t, path))
	values := make([]int16, len(data)/2)
	if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil {
		t.Fatal(err)
	}
	return values
}
