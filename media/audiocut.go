package media

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	ffmpeg "github.com/u2takey/ffmpeg-go"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// AudioBatch is how many jobs CutSounds gives to one run of ffmpeg. Starting ffmpeg costs more than
// cutting ten seconds of audio, so callers do well to pass this many at once.
const AudioBatch = 32

// A AudioJob asks for a span of audio as a 16-bit file. Its first sample is the one at Start, and it
// has (End - Start) × Rate samples, rounded. Up to MaxShortfall at the end may be silence that the
// source lacks.
type AudioJob struct {
	From       *AudioFile
	Start, End time.Duration // an End of 0 is the source's
	EndIsLimit bool          // a source that ends earlier is not short

	Path           string // it holds the audio only if the job succeeds, so give a temporary name
	FLAC           bool   // otherwise WAV
	Rate, Channels int    // 0 means the source's

	TempDir string // for working files; empty means the system's
}

// A AudioResult describes what a SoundJob made.
type AudioResult struct {
	Length         time.Duration
	Samples        int64 // in each channel
	Rate, Channels int
}

// A AudioOutcome is how a SoundJob ended. Err is a *ShortError where the source does not cover the span.
type AudioOutcome struct {
	Result *AudioResult
	Err    error
}

// CutAudioSpans does jobs from any number of files. One that fails does not stop the others.
func (f *FFmpeg) CutAudioSpans(ctx context.Context, jobs []AudioJob) []AudioOutcome {
	outcomes := make([]AudioOutcome, len(jobs))
	for from := 0; from < len(jobs); from += AudioBatch {
		to := min(from+AudioBatch, len(jobs))
		err := f.cutAudioBatch(ctx, jobs[from:to], outcomes[from:to])
		for i := from; i < to && err != nil; i++ {
			outcomes[i] = AudioOutcome{Err: err}
			// ffmpeg does not say which input it failed on, so each is tried alone.
			if to-from > 1 && ctx.Err() == nil && worthRetrying(err) {
				outcomes[i] = f.CutAudioSpans(ctx, jobs[i:i+1])[0]
			}
		}
	}
	return outcomes
}

// cutAudioBatch fills in outcomes, or returns an error that could be any job's.
func (f *FFmpeg) cutAudioBatch(ctx context.Context, jobs []AudioJob, outcomes []AudioOutcome) error {
	dir, err := makeWorkDir(jobs[0].TempDir)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	cuts := make([]audioCut, len(jobs))
	var decoding []*ffmpeg.Stream
	for i, job := range jobs {
		cuts[i] = newAudioCut(job, dir, strconv.Itoa(i))
		output, err := cuts[i].output(ownInput(i))
		if outcomes[i].Err = err; err == nil {
			decoding = append(decoding, output)
		}
	}
	if len(decoding) == 0 {
		return nil
	}
	if err := f.transcode(dir, decoding...).skippingBadAudio().run(ctx, nil); err != nil {
		return fmt.Errorf("cutting the audio: %w", err)
	}

	var compressing []*ffmpeg.Stream
	for i, c := range cuts {
		if outcomes[i].Err != nil {
			continue
		}
		outcomes[i].Result, outcomes[i].Err = c.writeWAV()
		if outcomes[i].Err == nil && c.FLAC {
			path, err := filepath.Abs(c.Path)
			if err != nil {
				return err
			}
			wav := input(c.wavPath(), nil).Get("a:0")
			compressing = append(compressing, wav.Output("file:"+path, audioOnlyOptions("flac")))
		}
	}
	if len(compressing) == 0 {
		return nil
	}
	return f.transcode(dir, compressing...).run(ctx, nil)
}

// audioOnlyOptions is the options for a file of some format with nothing in it but the audio.
func audioOnlyOptions(format string) ffmpeg.KwArgs {
	return ffmpeg.KwArgs{"f": format, "fflags": "+bitexact", "flags": "+bitexact", "map_metadata": "-1"}
}

// resampleMargin is decoded either side of a span, since a resampler needs each sample's neighbours.
// It is a whole number of samples at every usual rate.
const resampleMargin = 40 * time.Millisecond

// An audioCut does one SoundJob. ffmpeg decodes the span with its margins, and the samples are then
// counted out here.
type audioCut struct {
	AudioJob
	dir, name string // of its working files
}

func newAudioCut(job AudioJob, dir, name string) audioCut {
	if job.End == 0 {
		const beyondAnyFile = 1000 * time.Hour
		job.End, job.EndIsLimit = beyondAnyFile, true
	}
	return audioCut{job, dir, name}
}

func (c audioCut) decodedName() string { return c.name + ".decoded.wav" }

// wavPath is where the job's samples go as WAV.
func (c audioCut) wavPath() string {
	if c.FLAC {
		return filepath.Join(c.dir, c.name+".wav")
	}
	return c.Path
}

func (c audioCut) short(length time.Duration) error {
	return &ShortError{Start: c.Start, End: c.End, Length: length}
}

// countedTimes is an expression that dates each packet of audio to the sample, although Matroska rounds
// timestamps to milliseconds. A packet that is within rounding of a whole number of packets after the
// last one's end is taken to be exactly there. Variable 0 holds that end, and 1 the candidate.
const countedTimes = "st(2,NB_SAMPLES/SR/TB);st(1,ld(0)+round((PTS-ld(0))/ld(2))*ld(2));" +
	"st(1,if(gt(N,0)*lt(abs(PTS-ld(1))*TB,0.002),ld(1),PTS));st(0,ld(1)+ld(2));round(ld(1))"

// ownInput is an option that changes nothing, but keeps ffmpeg-go from merging the n-th job's input
// with another of the same file. ffmpeg 9 can deadlock when spans of audio share one.
func ownInput(n int) ffmpeg.KwArgs {
	const defaultProbeSize = 5_000_000
	// It adds up hashes of the options, in which a change of one's last character can undo that of another's.
	return ffmpeg.KwArgs{"probesize": strconv.Itoa(defaultProbeSize+n) + ".000000000000"}
}

// output has ffmpeg decode the span and its margins. It opens the source with these options.
func (c audioCut) output(reading ffmpeg.KwArgs) (*ffmpeg.Stream, error) {
	s := c.From
	if c.Start < 0 || c.End <= c.Start {
		return nil, errEmptySpan(c.Start, c.End)
	}
	if s.Length > 0 && c.Start >= s.Length {
		return nil, c.short(s.Length)
	}
	from, to := c.Start-resampleMargin, c.End+resampleMargin

	var source *ffmpeg.Stream
	origin := -s.clock.Zero // the time of ffmpeg's timestamp 0
	switch {
	case s.track != nil && s.track.IsAAC():
		name := c.name + ".m4a"
		var err error
		if origin, err = s.writePackets(filepath.Join(c.dir, name), from, to); err != nil {
			return nil, err
		}
		source = input(name, nil).Get("a:0")
	case s.exactTimes:
		source = s.open(ffmpeg.MergeKwArgs([]ffmpeg.KwArgs{s.seekTo(from), reading}))
	default:
		source = s.open(reading) // the samples are counted from the start
	}

	filters := []string{
		"asetpts='" + countedTimes + "'",
		fmt.Sprintf("asetpts='PTS-round((%.9f)/TB)%s'", (from - origin).Seconds(), s.roundingAtStart()),
		"atrim=start=0:end=" + seconds(to-from),
		// This fills gaps, and the time before audio that starts late, with silence.
		"aresample=async=1:min_comp=0:first_pts=0:min_hard_comp=" + seconds(maxGap),
		"aformat=sample_fmts=fltp", // so that resampling comes after that, in a filter of its own
	}
	options := audioOnlyOptions("wav")
	options["af"], options["c:a"] = strings.Join(filters, ","), "pcm_s16le"
	if c.Rate > 0 {
		options["ar"] = strconv.Itoa(c.Rate)
	}
	if c.Channels > 0 {
		options["ac"] = strconv.Itoa(c.Channels)
	}
	return source.Output(c.decodedName(), options), nil
}

// roundingAtStart is a term that moves a first sample which is nearly at time 0 to exactly there.
// Matroska's timestamps are whole milliseconds, which an Opus encoder's delay is not.
func (s *stream) roundingAtStart() string {
	if s.exactTimes {
		return ""
	}
	late := fmt.Sprintf("(STARTPTS-round(%.9f/TB))", s.clock.Zero.Seconds())
	return fmt.Sprintf("-if(lt(abs(%s*TB),0.0011),%[1]s,0)", late)
}

// writeWAV takes the span's samples from those that were decoded.
func (c audioCut) writeWAV() (*AudioResult, error) {
	file, err := os.Open(filepath.Join(c.dir, c.decodedName()))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded, err := readWAV(file)
	if err != nil {
		return nil, err
	}
	rate := int64(decoded.rate)
	count := func(d time.Duration) int64 { return mp4index.Rescale(int64(d), int64(time.Second), rate) }
	lasts := func(samples int64) time.Duration { return mp4index.Clock{Timescale: rate}.At(samples) }

	skip, wanted := count(resampleMargin), count(c.End-c.Start)
	present := min(decoded.samples-skip, wanted)
	if c.From.Length > 0 {
		present = min(present, count(c.From.Length-c.Start)) // the last packet is padded
	}
	if present <= 0 || present < wanted-count(MaxShortfall) && !c.EndIsLimit {
		// Where nothing was decoded, all that is known is that the audio ends before the span.
		return nil, c.short(cmp.Or(c.From.Length, max(c.Start+lasts(present), 0)))
	}
	result := &AudioResult{Length: c.End - c.Start, Samples: wanted, Rate: decoded.rate, Channels: decoded.channels}
	if c.EndIsLimit && present < wanted {
		result.Length, result.Samples = lasts(present), present
	}
	return result, decoded.copyTo(c.wavPath(), skip, present, result.Samples)
}
