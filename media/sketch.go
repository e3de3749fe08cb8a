package media

import (
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"time"

	ffmpeg "github.com/u2takey/ffmpeg-go"
)

func (c *cutter) sketching() bool { return c.dense || len(c.job.Sketch) > 0 }

// chooseSampledFrames picks the frames at the job's times and, in each stretch that has none of those,
// the first frame that has to be decoded anyway.
func (c *cutter) chooseSampledFrames() ([]int, error) {
	sp := c.span
	if c.dense {
		return sp.frames, nil
	}
	if !c.sketching() {
		return nil, nil
	}
	const maxStretches = 240
	width := max(500*time.Millisecond, sp.length()/maxStretches)
	stretch := func(frame int) time.Duration { return max(sp.timeOf(frame)-sp.start, 0) / width }

	var asked []int
	covered := map[time.Duration]bool{}
	for _, at := range c.job.Sketch {
		asked = append(asked, sp.frameAt(at))
		covered[stretch(sp.frameAt(at))] = true
	}
	passed, err := c.source.needed(sp, asked)
	// Where frames cannot be skipped, all are passed on the way, unless the decoder seeks.
	const longestWithoutSeeking = 2 * time.Minute
	passesAll := passed == nil && (!c.job.Whole || sp.length() <= longestWithoutSeeking)
	var chosen []int
	for _, frame := range sp.frames {
		_, free := slices.BinarySearch(passed, frame)
		if slices.Contains(asked, frame) || (free || passesAll) && !covered[stretch(frame)] {
			chosen, covered[stretch(frame)] = append(chosen, frame), true
		}
	}
	return chosen, err
}

// sampleFilter shrinks a frame to the size of a SampledFrame.
func (p frameFormat) sampleFilter() string {
	shrink := fmt.Sprintf("scale=%d:%d:flags=area:out_range=pc", SampledFrameSize, SampledFrameSize)
	if p.toneMapped() || p.isRGB() {
		return p.filter(4*SampledFrameSize, 4*SampledFrameSize, "tv") + "," + shrink + ",format=gray"
	}
	return shrink + ":in_range=" + p.codedRange() + ",format=gray"
}

const sampledFramesFile = "sampled.gray"

// readSampledFrames collects the small copies that a pass made of these frames.
func (d *decoder) readSampledFrames(frames []int) error {
	if len(frames) == 0 {
		return nil
	}
	pixels, err := os.ReadFile(filepath.Join(d.dir, sampledFramesFile))
	if err != nil {
		return err
	}
	const size = SampledFrameSize * SampledFrameSize
	if len(pixels) != len(frames)*size {
		return errWrongFrames
	}
	box := image.Rect(0, 0, SampledFrameSize, SampledFrameSize)
	for i, frame := range frames {
		d.sampled[frame] = &image.Gray{Pix: pixels[i*size:][:size], Stride: SampledFrameSize, Rect: box}
	}
	return nil
}

// sketchAudio is an output that decodes the span's audio for its sketch. Its files go in dir.
func (c *cutter) sketchAudio(dir, name string) (*ffmpeg.Stream, error) {
	from, to := name+".m4a", name+".s16"
	c.samplesPath = filepath.Join(dir, to)
	filter := fmt.Sprintf("aresample=%d:ochl=mono:async=1:first_pts=0:filter_size=8", SketchRate)
	output := input(from, nil).Get("a:0").Output(to, ffmpeg.KwArgs{"af": filter, "f": "s16le"})
	return output, writeMovieFile(filepath.Join(dir, from), c.audioTrack)
}

// readSketch collects what the decoder made for the job's sketch.
func (c *cutter) readSketch(d *decoder) (*Sketch, error) {
	sketch := &Sketch{Length: c.span.length()}
	for _, frame := range c.sampled {
		g := SampledFrame{Luma: d.sampled[frame+c.offset]}
		if frame != c.span.frames[0] {
			g.At = c.span.timeOf(frame) - c.span.start
		}
		sketch.Frames = append(sketch.Frames, g)
	}
	if c.audioTrack == nil {
		return sketch, nil
	}

	raw, err := os.ReadFile(c.samplesPath)
	if err != nil {
		return nil, err
	}
	// The audio was cut from the clip's time 0, which is up to a frame from the span's start.
	const period = time.Second / SketchRate
	zero, _ := c.span.bounds()
	lead := int((c.span.start - zero) / period)
	sketch.Audio = make([]int16, sketch.Length/period)
	for i := max(0, -lead); i < min(len(sketch.Audio), len(raw)/2-lead); i++ {
		sketch.Audio[i] = int16(binary.LittleEndian.Uint16(raw[2*(i+lead):]))
	}
	return sketch, nil
}
