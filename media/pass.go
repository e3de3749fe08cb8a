package media

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"slices"
	"strconv"

	ffmpeg "github.com/u2takey/ffmpeg-go"
)

// A pass is one run of ffmpeg, and what is made of its frames. Each list of frames is in display order.
type pass struct {
	encoding      []*cutter // whose plans' frames are encoded
	decodingAudio []*cutter // whose audio is decoded too
	stills        []int
	sampled       []int
	checked       []int // decoded only to find damage
}

func (p pass) wanted() []int {
	frames := slices.Concat(p.stills, p.sampled, p.checked)
	for _, c := range p.encoding {
		frames = append(frames, c.shared(c.plan.encoded())...)
	}
	return frames
}

// Raw frames have no timestamps, but ffmpeg complains unless they rise.
const inOrder = ",setpts=N/TB"

// outputs are those of one run of ffmpeg, with the selection of frames that each is to get.
type outputs struct {
	dir   string
	feed  feed
	times []int64 // of all the feed's packets, ascending
	video *ffmpeg.Stream

	streams    []*ffmpeg.Stream
	selections []*selection
}

// add sends frames, if there are any, through a filter to path.
func (o *outputs) add(frames []int, filter, path string, options ffmpeg.KwArgs) *selection {
	if len(frames) == 0 {
		return nil
	}
	s := &selection{log: filepath.Join(o.dir, fmt.Sprintf("picked%d.log", len(o.selections)))}
	s.times = o.feed.timestamps(frames)
	options["vf"] = o.feed.prelude + s.filter(o.times) + "," + filter
	options["fps_mode"] = "passthrough"
	o.streams = append(o.streams, o.video.Output(path, options))
	o.selections = append(o.selections, s)
	return s
}

func (o *outputs) close() {
	for _, s := range o.selections {
		s.close()
	}
}

// decode runs a pass over the packets that f holds.
func (d *decoder) decode(ctx context.Context, p pass, f feed, packets []int) error {
	err := d.decodeWith(ctx, d.threads, p, f, packets)
	if errors.Is(err, errConcealed) { // one thread never misses a corrupt frame
		return d.decodeWith(ctx, 1, p, f, packets)
	}
	return err
}

func (d *decoder) decodeWith(ctx context.Context, threads int, p pass, f feed, packets []int) error {
	f.options["threads"] = strconv.Itoa(threads)
	// New filters would start the logs afresh; the scaler copes with a change of size by itself.
	f.options["reinit_filter"] = "0"
	out := &outputs{dir: d.dir, feed: f, times: f.timestamps(packets), video: input(f.path, f.options).Get(f.which)}
	defer out.close()

	for i, c := range p.encoding {
		name := fmt.Sprintf("encoded%d.mp4", i)
		c.encodedPath = filepath.Join(d.dir, name)
		filter, options := c.encoder()
		out.add(c.shared(c.plan.encoded()), filter, name, options)
	}
	_, levels := d.format.colours()
	stills := out.add(p.stills, d.format.filter(d.width, d.height, levels)+inOrder, "pipe:1",
		ffmpeg.KwArgs{"f": "rawvideo", "threads": "1", "flush_packets": "1"})
	out.add(p.sampled, d.format.sampleFilter()+inOrder, sampledFramesFile,
		ffmpeg.KwArgs{"f": "rawvideo", "threads": "1"})
	out.add(p.checked, "null"+inOrder, "nowhere", ffmpeg.KwArgs{"f": "null"})
	for i, c := range p.decodingAudio {
		stream, err := c.sketchAudio(d.dir, fmt.Sprint("sound", i))
		if err != nil {
			return err
		}
		out.streams = append(out.streams, stream)
	}

	cmd := d.ff.transcode(d.dir, out.streams...)
	cmd.args = append([]string{"-xerror"}, cmd.args...)
	if threads != 1 {
		cmd = cmd.reporting()
	}
	err := cmd.run(ctx, func(stdout io.Reader) error {
		for _, frame := range p.stills {
			if err := d.receiveStill(stdout, stills, frame); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errWrongFrames
	}
	if err == nil && threads != 1 {
		err = checkReport(d.dir)
	}
	for _, s := range out.selections {
		err = cmp.Or(err, s.finish())
	}
	if err != nil {
		return err
	}
	return d.readSampledFrames(p.sampled)
}

// receiveStill reads one frame and, once it is known to be the right one, hands it on.
func (d *decoder) receiveStill(stdout io.Reader, stills *selection, frame int) error {
	decoded := image.NewYCbCr(image.Rect(0, 0, d.width, d.height), image.YCbCrSubsampleRatio420)
	for _, plane := range [][]byte{decoded.Y, decoded.Cb, decoded.Cr} {
		if _, err := io.ReadFull(stdout, plane); err != nil {
			return err
		}
	}
	if err := stills.next(); err != nil {
		return err
	}
	matrix, levels := d.format.colours()
	toJPEGColours(decoded, matrix, levels)
	for _, c := range d.cutters {
		for len(c.stills) > 0 && c.span.frameAt(c.stills[0])+c.offset == frame {
			still := Still{At: c.stills[0], SourceTime: d.span.timeOf(frame), Image: decoded}
			if err := c.job.OnStill(still); err != nil {
				return callerError{err}
			}
			c.stills = c.stills[1:]
		}
	}
	return nil
}
