package media

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/Eyevinn/mp4ff/mp4"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// writeClip joins the encoded frames, the copied ones and the audio, and checks the file.
func (c *cutter) writeClip() error {
	video, err := c.videoTrack()
	if err != nil {
		return err
	}
	tracks := []*track{video}
	if c.result.Sound = c.audioTrack != nil && !c.job.Mute; c.result.Sound {
		tracks = append(tracks, c.audioTrack)
	}
	c.result.Method, c.result.Why = reencode, c.plan.why
	if c.plan.copies() {
		c.result.Method = Splice
	}
	if err := writeMovieFile(c.job.Clip, tracks...); err != nil {
		return err
	}
	return checkClip(c.job.Clip, c.span, c.result.Sound)
}

// A part is a run of packets that go into a clip, and the frames that they show.
type part struct {
	*packetSource
	from, to int
	frames   []int
}

func (c *cutter) parts() ([]part, error) {
	p := c.plan
	var encoded *packetSource
	if count := len(p.head) + len(p.tail); count > 0 {
		var err error
		if encoded, err = c.openPackets(c.encodedPath); err != nil {
			return nil, err
		}
		if len(encoded.packets) != count || encoded.config() == nil {
			return nil, fmt.Errorf("the encoder made %d frames instead of %d", len(encoded.packets), count)
		}
	}
	parts := []part{
		{encoded, 0, len(p.head), p.head},
		{c.source, p.copyFrom, p.copyTo, c.span.frames[len(p.head) : len(c.span.frames)-len(p.tail)]},
		{encoded, len(p.head), len(p.head) + len(p.tail), p.tail},
	}
	return slices.DeleteFunc(parts, func(p part) bool { return len(p.frames) == 0 }), nil
}

func (c *cutter) videoTrack() (*track, error) {
	parts, err := c.parts()
	if err != nil {
		return nil, err
	}
	return c.joinParts(parts, c.sampleEntry(parts))
}

// joinParts makes a track that shows the parts' frames at the span's times.
func (c *cutter) joinParts(parts []part, entry mp4.Box) (*track, error) {
	t := &track{kind: "video", entry: entry}
	t.header.Width, t.header.Height = mp4.Fixed32(c.width<<16), mp4.Fixed32(c.height<<16)
	var times []int64
	t.timescale, times = c.span.clipTimes()

	// The n-th packet is decoded when the n-th frame would be shown, and every frame is shown skip
	// later, so that none is due before it is decoded. The edit list takes that delay out again.
	for _, p := range parts {
		first := len(t.samples)
		t.samples = append(t.samples, make([]sample, len(p.frames))...)
		shown := inDisplayOrder(p.packets[p.from:p.to])
		if len(shown) != len(p.frames) {
			return nil, errWrongFrames
		}
		for rank, i := range shown {
			u, err := p.unit(p.from + i)
			if err != nil {
				return nil, err
			}
			packet := p.packets[p.from+i]
			key := u.idr || packet.Key && len(parts) == 1
			if i == 0 && !key {
				return nil, errors.New("a part of the clip does not start with a keyframe")
			}
			n := first + i
			s := sample{from: p.file, Range: packet.Range, key: key}
			s.duration, s.shift = times[n+1]-times[n], times[first+rank]-times[n]
			// Some decoders read only the first parameter sets of a track's description.
			if u.idr && !u.framed && len(parts) > 1 {
				s.prefix = inBand(p.config())
			}
			t.samples[n], t.skip = s, max(t.skip, -s.shift)
		}
	}
	for i := range t.samples {
		t.samples[i].shift += t.skip
	}
	t.length = times[len(times)-1]
	return t, nil
}

// sampleEntry describes the track, with the parameter sets of all its parts.
func (c *cutter) sampleEntry(parts []part) mp4.Box {
	config := *parts[0].config()
	config.TrailingBytes = nil
	if len(parts) > 1 {
		other := parts[1].config()
		config.SPSnalus = slices.Concat(config.SPSnalus, other.SPSnalus)
		config.PPSnalus = slices.Concat(config.PPSnalus, other.PPSnalus)
		config.AVCLevelIndication = max(config.AVCLevelIndication, other.AVCLevelIndication)
		config.ProfileCompatibility &= other.ProfileCompatibility
	}
	entry := mp4.CreateVisualSampleEntryBox("avc1", uint16(c.width), uint16(c.height), &mp4.AvcCBox{DecConfRec: config})
	entry.CompressorName = ""
	entry.AddChild(&mp4.PaspBox{HSpacing: 1, VSpacing: 1})
	// A source may name its colours in the container alone.
	if c.plan.copies() {
		for _, box := range c.source.track.Entry.(*mp4.VisualSampleEntryBox).Children {
			if box.Type() == "colr" {
				entry.AddChild(box)
			}
		}
	}
	return entry
}

// clipTimes gives when each frame of the clip comes on screen, and last when the clip ends. The
// timescale is the source's, made fine enough for a shortened first frame.
func (sp *span) clipTimes() (timescale int64, times []int64) {
	const coarsest, finest, standard = 10_000, 1_000_000, 90_000
	timescale = sp.clock.Timescale * ((coarsest-1)/sp.clock.Timescale + 1)
	if timescale > finest {
		timescale = standard
	}
	zero, end := sp.bounds()
	ticks := func(t time.Duration) int64 { return mp4index.Rescale(int64(t-zero), int64(time.Second), timescale) }
	times = []int64{0}
	for _, frame := range sp.frames[1:] {
		times = append(times, max(ticks(sp.timeOf(frame)), times[len(times)-1]+1))
	}
	return timescale, append(times, max(ticks(end), times[len(times)-1]+1))
}

// checkClip reads a clip back and holds its frame count, timestamps and length to the source's index.
func checkClip(path string, sp *span, withAudio bool) error {
	movie, packets, err := readClip(path)
	if err != nil {
		return fmt.Errorf("the clip cannot be read back: %w", err)
	}
	if withAudio != (movie.Audio != nil) {
		return errors.New("the clip lacks its video or its audio track")
	}
	shown := inDisplayOrder(packets)
	if len(shown) != len(sp.frames) || len(packets) != len(shown) {
		return fmt.Errorf("the clip shows %d of its %d frames, and the span has %d",
			len(shown), len(packets), len(sp.frames))
	}
	const rounding = 200 * time.Microsecond
	zero, end := sp.bounds()
	for i, p := range shown {
		want := sp.timeOf(sp.frames[i]) - zero
		if i == 0 {
			want = 0
		}
		if got := movie.Video.At(packets[p].PTS); (got - want).Abs() > rounding {
			return fmt.Errorf("frame %d of the clip is at %s s, not %s s", i, seconds(got), seconds(want))
		}
	}
	last := packets[len(packets)-1]
	if got := movie.Video.At(packets[shown[len(shown)-1]].PTS + last.Duration); (got - (end - zero)).Abs() > rounding {
		return fmt.Errorf("the clip is %s s long, not %s s", seconds(got), seconds(end-zero))
	}
	return nil
}
