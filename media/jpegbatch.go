package media

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	ffmpeg "github.com/u2takey/ffmpeg-go"
)

const (
	// maxBatchPixels bounds memory, since each input has a decoder that holds a dozen frames to the end.
	maxBatchPixels = 16 * 1280 * 720
	// maxBatchText keeps the command line within the 32,767 characters that Windows allows. The others are
	// the most that its parts take.
	maxBatchText = 30_000
	inputText    = 400
	outputText   = 800
	pictureText  = 60
)

// A jpegBatch is the work of one run of ffmpeg.
type jpegBatch struct {
	shares       []*batchShare
	work         time.Duration
	pixels, text int
}

// A batchShare is one extraction's part of a batch.
type batchShare struct {
	*extraction
	taken  []stretch
	inputs []*batchInput
	made   map[picture][]byte
}

// A batchInput is stretches that one decoder takes in turn.
type batchInput struct {
	packets []int
	frames  map[image.Point][]int // of each size, in the order shown
}

// add reports whether there was room for a stretch. There always is for the first.
func (b *jpegBatch) add(x *extraction, s stretch) bool {
	share := &batchShare{extraction: x, made: map[picture][]byte{}}
	if n := len(b.shares) - 1; n >= 0 && b.shares[n].extraction == x {
		share = b.shares[n]
	}
	in := &batchInput{frames: map[image.Point][]int{}}
	pixels, text := x.format.Width*x.format.Height, inputText+len(x.video.file.Name())
	if n := len(share.taken) - 1; n >= 0 && s.restarts && s.first > share.taken[n].last {
		in, pixels, text = share.inputs[len(share.inputs)-1], 0, 0
	}
	newSizes := map[image.Point]bool{}
	for _, p := range s.pictures {
		if in.frames[p.size] == nil {
			newSizes[p.size] = true
		}
	}
	text += outputText*len(newSizes) + pictureText*len(s.pictures)
	if len(b.shares) > 0 && (pixels > 0 && b.pixels+pixels > maxBatchPixels || b.text+text > maxBatchText) {
		return false
	}

	if len(share.taken) == 0 {
		b.shares = append(b.shares, share)
		x.held.Add(1)
	}
	if len(in.packets) == 0 {
		share.inputs = append(share.inputs, in)
	}
	share.taken, in.packets = append(share.taken, s), append(in.packets, s.packets...)
	for _, p := range s.pictures {
		in.frames[p.size] = append(in.frames[p.size], p.frame)
	}
	b.work, b.pixels, b.text = b.work+s.work, b.pixels+pixels, b.text+text
	return true
}

// A jpegOutput is a file in which ffmpeg writes some frames at one size, one after another.
type jpegOutput struct {
	selection
	share  *batchShare
	path   string
	size   image.Point
	frames []int
}

// run makes every share's files, or none.
func (b *jpegBatch) run(ctx context.Context, ff *FFmpeg) error {
	dir, err := makeWorkDir("")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	var outputs []*jpegOutput
	// The arguments are not left to ffmpeg-go's graph. It tells inputs apart by a weak hash, and could give an
	// output the frames of another source, with timestamps that would pass the check.
	var reading, writing []string
	inputs, skipping := 0, false
	for _, share := range b.shares {
		skipping = skipping || share.how == spliceAndSkip && share.format.Codec == "hevc"
		if share.format.toneMapped() {
			if err := share.format.writeToneMap(dir); err != nil {
				return err
			}
		}
		for _, in := range share.inputs {
			f, times, err := share.feed(filepath.Join(dir, fmt.Sprint("packets", inputs)), in)
			if err != nil {
				return err
			}
			// New filters would start the logs afresh; the scaler copes with a change of size by itself.
			f.options["threads"], f.options["reinit_filter"] = "1", "0"
			reading = append(reading, inputArgs(f.path, f.options)...)
			for size, frames := range in.frames {
				name := filepath.Join(dir, fmt.Sprint(len(outputs)))
				o := &jpegOutput{share: share, path: name + ".mjpeg", size: size, frames: frames}
				o.log, o.times = name+".log", f.timestamps(frames)
				// ffmpeg works on the output whose time is earliest. With these times it finishes one input
				// before the next, whose frames would push the first's out of the processor's cache.
				filter := fmt.Sprintf("%s%s,%s,settb=1,setpts=N+%d",
					f.prelude, o.filter(times), share.format.jpegFilter(size), inputs*maxBatchText/pictureText)
				outputs = append(outputs, o)
				writing = append(writing, "-map", fmt.Sprint(inputs, ":", f.which))
				writing = append(append(writing, jpegOptions(filter)...), filepath.Base(o.path))
			}
			inputs++
		}
	}

	cmd := ff.transcodeArgs(dir, slices.Concat([]string{"-xerror"}, reading, writing))
	cmd.log = new(stderrLog)
	if err := cmd.run(ctx, nil); err != nil {
		return err
	}
	// HEVC's decoder makes up a frame that is missing, and only says so.
	if skipping && strings.Contains(cmd.log.String(), "Could not find ref") {
		return errWrongFrames
	}
	for _, o := range outputs {
		if err := o.collect(); err != nil {
			return err
		}
	}
	return nil
}

// feed makes what ffmpeg reads for an input, at path if it needs a file. It also returns the timestamps of
// all the frames that may lie among the wanted ones.
func (s *batchShare) feed(path string, in *batchInput) (f feed, times []int64, err error) {
	packets := in.packets
	switch source := s.packetSource(s.how); {
	case source == nil:
		from := s.span.timeOf(packets[0])
		if s.how == decodeLeadIn {
			from = 0
		}
		const maxReorder = 32 // ffmpeg reads on past the last packet that is wanted
		last := packets[len(packets)-1]
		for i := last + 1; i < min(last+maxReorder, len(s.span.packets)); i++ {
			packets = append(packets, i)
		}
		f = s.video.directFeed(s.span, from)
		return f, f.timestamps(packets), nil
	case s.video.track == nil:
		f, err = s.video.blockFeed(path, s.span, packets)
	default:
		f, err = packetFeed(path, source, packets)
	}
	if err != nil {
		return f, nil, err
	}
	if s.how == spliceAndSkip {
		f.options["nofind_stream_info"] = "" // probing would decode the first frames twice
	}
	return f, f.timestamps(packets), nil
}

func jpegOptions(filter string) []string {
	const scale = "2" // about libjpeg's quality 90
	return ffmpeg.ConvertKwargsToCmdLineArgs(ffmpeg.KwArgs{
		"vf": filter, "fps_mode": "passthrough", "enc_time_base": "1", "f": "mjpeg",
		"c:v": "mjpeg", "q:v": scale, "qmin": scale, "qmax": scale, "threads": "1", "flags": "+bitexact",
		// Tables made for each frame would save 4% of the bytes, and take 60% longer.
		"huffman": "default",
		// Without these, older versions convert the frames to a format that differs only in its name.
		"strict": "unofficial", "color_range": "pc",
	})
}

// collect hands the output's files to its share, if ffmpeg picked just the frames that it was asked for.
func (o *jpegOutput) collect() error {
	defer o.close()
	if err := o.finish(); err != nil {
		return err
	}
	content, err := os.ReadFile(o.path)
	if err != nil {
		return err
	}
	// JPEG escapes this marker in coded data, and the fixed tables do not hold it.
	endOfImage := []byte{0xFF, 0xD9}
	files := bytes.SplitAfter(content, endOfImage)
	if len(files) != len(o.frames)+1 || len(files[len(o.frames)]) > 0 {
		return errWrongFrames
	}
	for i, frame := range o.frames {
		o.share.made[picture{frame, o.size}] = slices.Clip(files[i])
	}
	return nil
}
