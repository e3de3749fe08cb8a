package media

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	ffmpeg "github.com/u2takey/ffmpeg-go"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// cutAudio cuts the span's audio in one piece, whatever is done to the video. It is nil where
// the source has none during the span.
func (c *cutter) cutAudio(ctx context.Context, zero, end time.Duration) (*track, error) {
	if c.audio == nil {
		return nil, nil
	}
	aac, err := c.copiedAudio(ctx, zero, end)
	if err != nil {
		return nil, err
	}
	if aac == nil {
		return c.encodeAudio(ctx, c.audio.open(c.audio.seekTo(zero)), zero+c.audio.clock.Zero, end-zero)
	}
	t := aacTrack(aac, zero, end)
	if t == nil || !t.hasGaps() && !c.speechAudio {
		return t, nil
	}
	// Readers that count samples would be out of step after a gap, so it is filled with silence.
	// Audio that is to be smaller takes the same way.
	const uneven = "uneven.m4a"
	if err := writeMovieFile(filepath.Join(c.dir, uneven), t); err != nil {
		return nil, err
	}
	return c.encodeAudio(ctx, input(uneven, nil).Get("a:0"), 0, end-zero)
}

// copiedAudio is the AAC packets around a span, or nil where the audio has to be encoded. Outside MP4,
// getting at the packets is worth its cost only for a whole video.
func (c *cutter) copiedAudio(ctx context.Context, zero, end time.Duration) (*packetSource, error) {
	if t := c.audio.track; t != nil && t.IsAAC() {
		packets, err := t.Samples(zero-aacOverlap, end)
		return &packetSource{file: c.audio.file, track: t, packets: packets}, err
	}
	if !c.job.Whole || !c.audio.isAAC {
		return nil, nil
	}
	const name = "remuxed.m4a"
	offset := seconds(-c.audio.clock.Zero)
	output := c.audio.open(nil).Output(name, ffmpeg.KwArgs{"c": "copy", "f": "mp4", "output_ts_offset": offset})
	var remuxed *packetSource
	err := c.ff.transcode(c.dir, output).run(ctx, nil)
	if err == nil {
		remuxed, err = c.openPackets(filepath.Join(c.dir, name))
	}
	if err != nil && worthRetrying(err) {
		return nil, ctx.Err() // decoding can skip the packets that copying failed on
	} else if err != nil {
		return nil, err
	}
	remuxed.track.Zero = 0 // the file's times are the source's, even if its audio starts late
	return remuxed, nil
}

// maxGap is how far audio may stray from its timestamps before it is put right.
const maxGap = 15 * time.Millisecond

// hasGaps reports whether an audio track's packets, which all hold equally many samples, stray from
// an even pace.
func (t *track) hasGaps() bool {
	durations := make([]int64, len(t.samples))
	for i, s := range t.samples {
		durations[i] = s.duration
	}
	usual := slices.Sorted(slices.Values(durations))[len(durations)/2]
	var drift int64
	for _, d := range durations[:len(durations)-1] {
		if drift += d - usual; (mp4index.Clock{Timescale: t.timescale}).At(drift).Abs() > maxGap {
			return true
		}
	}
	return false
}

// aacOverlap of audio before a clip lets the decoder settle. With the packet that it falls in, it
// stays under the 45 ms that a reader which ignores edit lists may be out of step.
const aacOverlap = 20 * time.Millisecond

// aacTrack takes the AAC packets that cover [zero, end), and an edit list that plays just that.
func aacTrack(source *packetSource, zero, end time.Duration) *track {
	clock := source.track.Clock
	t := &track{kind: "audio", timescale: clock.Timescale, entry: source.track.Entry}
	var begins, ends time.Duration
	for _, p := range source.packets {
		from, to := clock.At(p.PTS), clock.At(p.PTS+p.Duration)
		if to <= zero-aacOverlap || from >= end || p.Hidden && from > zero {
			continue
		}
		if len(t.samples) == 0 {
			begins = from
		}
		t.samples = append(t.samples, sample{from: source.file, Range: p.Range, duration: p.Duration, key: true})
		ends = to
	}
	ticks := func(d time.Duration) int64 {
		return mp4index.Rescale(int64(max(d, 0)), int64(time.Second), t.timescale)
	}
	t.delay, t.skip, t.length = ticks(begins-zero), ticks(zero-begins), ticks(min(ends, end)-max(begins, zero))
	if len(t.samples) == 0 || t.length == 0 {
		return nil
	}
	return t
}

// encodeAudio makes AAC of the audio from ffmpeg's timestamp zero on. It is nil where there is none.
func (c *cutter) encodeAudio(ctx context.Context, source *ffmpeg.Stream, zero, length time.Duration) (*track, error) {
	const name = "encoded.m4a"
	// aresample fills gaps and drops overlaps, which would otherwise move all the audio after them.
	filter := fmt.Sprintf("asetpts=PTS-(%s)/TB,atrim=start=0:end=%s,aresample=async=1:min_hard_comp=%s:first_pts=0,"+
		"aformat=sample_rates=48000|44100:channel_layouts=stereo|mono", seconds(zero), seconds(length), seconds(maxGap))
	options := ffmpeg.KwArgs{"af": filter, "c:a": "aac", "aac_coder": "fast", "flags": "+bitexact", "f": "mp4"}
	if c.speechAudio {
		options["ac"], options["ar"], options["b:a"] = "1", "16000", "24k"
	}
	if err := c.ff.transcode(c.dir, source.Output(name, options)).skippingBadAudio().run(ctx, nil); err != nil {
		return nil, fmt.Errorf("cutting the audio: %w", err)
	}
	encoded, err := c.openPackets(filepath.Join(c.dir, name))
	if errors.Is(err, mp4index.ErrNoIndex) {
		return nil, nil // ffmpeg writes no track when it gets no samples
	} else if err != nil {
		return nil, err
	}
	return aacTrack(encoded, 0, length), nil
}

// ExportAudio writes a video's audio in one channel, as "mp3" or "wav".
func (f *FFmpeg) ExportAudio(ctx context.Context, from, to, format string, rate int) error {
	if format != "mp3" && format != "wav" {
		return fmt.Errorf("audio can be written as mp3 or wav, not %q", format)
	}
	options := audioOnlyOptions(format)
	options["ac"], options["ar"] = "1", fmt.Sprint(rate)
	return f.transcode("", input(from, nil).Get("a:0").Output("file:"+to, options)).run(ctx, nil)
}
