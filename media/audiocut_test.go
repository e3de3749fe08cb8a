package media

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// A rising tone never repeats, so a cut that is one sample off differs from the right one by thousands.
const risingTone = "aevalsrc=0.5*sin(2*PI*(300+250*t)*t):s=48000:d=8"

func openSound(t testing.TB, path string) *AudioFile {
	t.Helper()
	sound, err := find(t).OpenAudio(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = sound.Close() })
	return sound
}

// wavSamples reads a WAV file that has nothing after its samples.
func wavSamples(t testing.TB, wav []byte) []int16 {
	t.Helper()
	_, data, _ := bytes.Cut(wav, []byte("data"))
	samples := make([]int16, binary.LittleEndian.Uint32(data)/2)
	if n, err := binary.Decode(data[4:], binary.LittleEndian, samples); err != nil || n != len(data)-4 {
		t.Fatalf("the WAV file's header gives %d bytes of %d: %v", n, len(data)-4, err)
	}
	return samples
}

// decodeSounds has ffmpeg decode files from their starts, with some output options.
func decodeSounds(t testing.TB, options string, paths ...string) [][]int16 {
	t.Helper()
	dir := t.TempDir()
	var inputs, outputs []string
	for i, path := range paths {
		inputs = append(inputs, "-i", path)
		outputs = append(outputs, strings.Fields(fmt.Sprintf("-map %d:a %s %s/%[1]d.wav", i, options, dir))...)
	}
	testenv.FFmpeg(t, append(inputs, outputs...)...)
	var all [][]int16
	for i := range paths {
		all = append(all, wavSamples(t, []byte(testenv.ReadFile(t, fmt.Sprintf("%s/%d.wav", dir, i)))))
	}
	return all
}

func furthest(a, b []int16) (most float64) {
	for i := range a {
		most = max(most, math.Abs(float64(a[i])-float64(b[i])))
	}
	return most
}

func TestSoundIsCutToTheSample(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	args := []string{"-f", "lavfi", "-i", risingTone}
	var paths []string
	for name, options := range map[string]string{
		"aac.m4a":       "-aac_pns 0 -aac_coder fast", // its noise would depend on where decoding began
		"44100.m4a":     "-aac_pns 0 -aac_coder fast -ar 44100",
		"fragments.m4a": "-aac_pns 0 -aac_coder fast -frag_duration 1000000 -movflags empty_moov+default_base_moof+global_sidx",
		"opus.webm":     "", "vorbis.ogg": "", "sound.mp3": "", "sound.flac": "", "sound.wav": "",
		"alac.m4a": "-c:a alac", "flac.mkv": "-c:a flac -ar 44100",
	} {
		paths = append(paths, filepath.Join(dir, name))
		args = append(append(args, strings.Fields(options)...), paths[len(paths)-1])
	}
	testenv.FFmpeg(t, args...)

	const rate = 16000
	spans := [][2]float64{{0, 1}, {0.01, 0.5}, {3.27, 6.07}, {6.99, 7.9}}
	var jobs []AudioJob
	for _, path := range paths {
		sound := openSound(t, path)
		if strings.HasSuffix(path, ".wav") && sound.Length != 8*time.Second {
			t.Errorf("the WAV file is %v long, want 8 s", sound.Length)
		}
		for _, span := range spans {
			jobs = append(jobs, AudioJob{
				From: sound, Start: duration(span[0]), End: duration(span[1]), Rate: rate, Channels: 1,
				Path: filepath.Join(dir, fmt.Sprint(len(jobs))),
			})
		}
	}
	wholes := decodeSounds(t, fmt.Sprint("-ar ", rate), paths...)
	for i, outcome := range find(t).CutAudioSpans(t.Context(), jobs) {
		name, span := filepath.Base(paths[i/len(spans)]), spans[i%len(spans)]
		if outcome.Err != nil {
			t.Errorf("%s, %v: %v", name, span, outcome.Err)
			continue
		}
		want := wholes[i/len(spans)][int(math.Round(span[0]*rate)):int(math.Round(span[1]*rate))]
		got := wavSamples(t, []byte(testenv.ReadFile(t, jobs[i].Path)))
		const settling = 32 // before a file's start, resamplers assume different things
		if len(got) != len(want) || outcome.Result.Samples != int64(len(want)) {
			t.Errorf("%s, %v: %d samples, reported as %+v, want %d", name, span, len(got), outcome.Result, len(want))
		} else if off := furthest(got[settling:], want[settling:]); off > 8 {
			t.Errorf("%s, %v: a sample is off by %v", name, span, off)
		}
	}
}

func TestSoundAtItsEndAndInOtherForms(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	video := testenv.Video{Seconds: 3}.Make(t, filepath.Join(dir, "video.mp4"))
	webm, silent := filepath.Join(dir, "sound.webm"), filepath.Join(dir, "silent.mp4")
	testenv.FFmpeg(t, "-i", video, "-vn", webm, "-an", "-c", "copy", silent)
	if _, err := find(t).OpenAudio(t.Context(), silent); !errors.Is(err, ErrNoAudio) {
		t.Errorf("a video with no sound: got %v, want ErrNoSound", err)
	}
	for _, path := range firstOf(t, 1, video, webm) {
		sound := openSound(t, path)
		jobs := []AudioJob{
			{Start: time.Second, End: 2 * time.Second, Channels: 2},
			{Start: time.Second, End: 2 * time.Second, Channels: 2, FLAC: true},
			{Start: 2 * time.Second, End: 3090 * time.Millisecond},
			{Start: 2 * time.Second, End: 9 * time.Second, EndIsLimit: true},
			{Start: 2 * time.Second, End: 3200 * time.Millisecond},
			{Start: 20 * time.Second, End: 30 * time.Second, EndIsLimit: true},
		}
		for i := range jobs {
			jobs[i].From, jobs[i].Path = sound, filepath.Join(dir, fmt.Sprint(i))
		}
		got := find(t).CutAudioSpans(t.Context(), jobs)
		for i, outcome := range got {
			if short := errors.As(outcome.Err, new(*ShortError)); short != (i >= 4) || !short && outcome.Err != nil {
				t.Fatalf("%s, job %d: %v", path, i, outcome.Err)
			}
		}
		if want := (AudioResult{time.Second, 48000, 48000, 2}); *got[0].Result != want || *got[1].Result != want {
			t.Errorf("%s: got %+v and %+v, want %+v", path, got[0].Result, got[1].Result, want)
		}
		both := decodeSounds(t, "", jobs[0].Path, jobs[1].Path)
		if !strings.HasPrefix(testenv.ReadFile(t, jobs[1].Path), "fLaC") || len(both[1]) != 96000 ||
			furthest(both[0], both[1]) > 0 {
			t.Errorf("%s: the FLAC file does not hold the WAV file's samples", path)
		}
		if n := len(wavSamples(t, []byte(testenv.ReadFile(t, jobs[2].Path)))); n != 52320 {
			t.Errorf("%s: a span that is nearly covered has %d samples, want 52320", path, n)
		}
		if length := got[3].Result.Length; (length - time.Second).Abs() > 25*time.Millisecond {
			t.Errorf("%s: up to a limit there is %v, want 1 s", path, length)
		}
	}
	wav, err := openSound(t, video).WAV(t.Context(), AudioJob{Rate: 8000, Channels: 1})
	if err != nil {
		t.Fatal(err)
	}
	samples := wavSamples(t, wav)
	if beeps := beepsIn(samples); len(samples) != 24000 || len(beeps) != 2 || math.Abs(beeps[1]-2) > 0.002 {
		t.Errorf("all of the sound is %d samples with beeps at %v, want 24000 and 1 and 2 s", len(samples), beeps)
	}
}

func TestTheDefaultSoundTrackIsTaken(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	plain, tr := sourceOfKind(t, "h264.mp4"), truthOfKind(t, "h264.mp4")
	codecs := map[string]string{"aac.mp4": "aac", "alac.mov": "alac", "flac.mkv": "flac"}
	for name, codec := range someOf(t, codecs, "aac.mp4", "flac.mkv") {
		path := filepath.Join(dir, name)
		testenv.FFmpeg(t, "-i", plain, "-map", "0:v", "-map", "0:a", "-map", "0:a", "-c:v", "copy", "-c:a", codec,
			"-filter:a:0", "volume=0", "-disposition:a:0", "0", "-disposition:a:1", "default", path)
		job := Job{Start: 500 * time.Millisecond, End: 3500 * time.Millisecond, Clip: path + ".clip"}
		cut(t, open(t, Input{Video: path}), job)
		wav, err := openSound(t, path).WAV(t.Context(), AudioJob{Rate: 8000, Channels: 1})
		if err != nil {
			t.Fatal(err)
		}
		inClip, alone := beepsIn(decodeSounds(t, "-ar 8000", job.Clip)[0]), beepsIn(wavSamples(t, wav))
		if len(inClip) != 3 || len(alone) != len(tr.beeps) {
			t.Errorf("%s: the clip beeps at %v and the sound alone at %v, want 3 and %d", name, inClip, alone,
				len(tr.beeps))
		}
	}
}

// ffmpeg 9 deadlocks in about one run of 200 where they share one. The test runs alone, since a
// script cannot be started while another test's fork still holds it open for writing.
func TestSpansOfOneFileEachHaveTheirOwnInput(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "sound.mkv")
	testenv.FFmpeg(t, "-f", "lavfi", "-i", risingTone, "-c:a", "flac", path)
	ff, sound := *find(t), openSound(t, path)
	script := fmt.Sprintf("#!/bin/sh\necho \"$@\" >> '%s/arguments'\nexec '%s' \"$@\"\n", dir, ff.ffmpeg)
	ff.ffmpeg = filepath.Join(dir, "ffmpeg")
	if err := os.WriteFile(ff.ffmpeg, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, outcome := range ff.CutAudioSpans(t.Context(), []AudioJob{
		{From: sound, End: time.Second, Path: filepath.Join(dir, "early.wav")},
		{From: sound, Start: 5 * time.Second, Path: filepath.Join(dir, "late.wav")},
	}) {
		if outcome.Err != nil {
			t.Fatal(outcome.Err)
		}
	}
	if args := testenv.ReadFile(t, filepath.Join(dir, "arguments")); strings.Count(args, " -i ") != 2 {
		t.Errorf("want two inputs in %s", args)
	}
}
