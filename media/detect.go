package media

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	ffmpeg "github.com/u2takey/ffmpeg-go"
)

// What the detectors count as a stretch worth reporting.
const (
	minBlack     = 500 * time.Millisecond
	minFrozen    = 2 * time.Second
	minSilent    = 3 * time.Second
	frozenNoise  = "0.001" // the mean difference between frames, as a share of the range
	silenceLevel = "-50dB"
)

const (
	// LevelStep is the time between two of a Detection's levels.
	LevelStep = 50 * time.Millisecond
	// SampledFrameStep is the time between two calls of DetectOptions.OnFrame.
	SampledFrameStep = 100 * time.Millisecond

	lowestLevel   = -100
	thumbnailSide = 240
)

// DetectOptions ask for more from the same decode. The zero value asks for nothing more.
type DetectOptions struct {
	// OnFrame gets the frame at every SampledFrameStep from 0 on, SampledFrameSize pixels each way. The
	// image is valid only during the call.
	OnFrame func(*image.Gray)
	// ThumbnailDir gets a small JPEG for every ThumbnailStep from 0 on: 0.jpg, 1.jpg and so on.
	ThumbnailDir  string
	ThumbnailStep time.Duration
}

// A Stretch is the time from Start up to End.
type Stretch struct{ Start, End time.Duration }

// A Detection is what ffmpeg's detectors find in a video. Each list is in time order.
type Detection struct {
	ShotChanges           []time.Duration // the first frame of each shot but the first
	Black, Frozen, Silent []Stretch
	// Levels is the audio's RMS level in dB below full scale, for every LevelStep from 0 on. It is
	// empty where there is no audio track.
	Levels []int8
}

// The working files of a detection.
const (
	videoLog = "picture.log"
	audioLog = "sound.log"
)

// Detect decodes the whole source once. It skips what cannot be decoded.
func (s *Source) Detect(ctx context.Context, o DetectOptions) (*Detection, error) {
	dir, err := makeWorkDir("")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if o.ThumbnailDir != "" {
		if o.ThumbnailDir, err = filepath.Abs(o.ThumbnailDir); err != nil {
			return nil, err
		}
	}
	cmd := s.ff.transcode(dir, s.detectors(o)...)
	cmd.lenient = true
	err = cmd.run(ctx, func(stdout io.Reader) error {
		sampled := image.NewGray(image.Rect(0, 0, SampledFrameSize, SampledFrameSize))
		for o.OnFrame != nil {
			_, err := io.ReadFull(stdout, sampled.Pix)
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return err
			}
			o.OnFrame(sampled)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	d := new(Detection)
	err = s.readVideoLog(filepath.Join(dir, videoLog), d)
	if err == nil && s.audio != nil {
		err = s.readAudioLog(filepath.Join(dir, audioLog), d)
	}
	return d, err
}

// detectors are the outputs of the one decode. Frames are shrunk by picking pixels, since
// averaging them would cost about as much as decoding.
func (s *Source) detectors(o DetectOptions) []*ffmpeg.Stream {
	// New filters would start the logs afresh; the scaler copes with a change of size by itself.
	options := ffmpeg.KwArgs{"threads": "0", "reinit_filter": "0"}
	video := s.video.open(options)
	fromZero := fmt.Sprintf("settb=AVTB,setpts=PTS-round(%s/TB),", seconds(s.video.clock.Zero))
	output := func(path, filter string, options ffmpeg.KwArgs) *ffmpeg.Stream {
		options["vf"], options["fps_mode"], options["threads"] = fromZero+filter, "passthrough", "1"
		return video.Output(path, options)
	}
	every := func(step time.Duration) string {
		return fmt.Sprintf("fps=1000/%d:start_time=0:round=up,", max(step.Milliseconds(), 1))
	}

	outputs := []*ffmpeg.Stream{output("pipe:1", strings.Join([]string{
		"scale=96:54:flags=neighbor,format=yuv420p",
		"blackdetect=d=" + seconds(minBlack),
		"freezedetect=n=" + frozenNoise + ":d=" + seconds(minFrozen),
		"format=rgb24,scdet=t=100", // in YUV it would look at brightness alone
		"metadata=print:file=" + videoLog,
	}, ","), ffmpeg.KwArgs{"f": "null"})}
	if o.OnFrame != nil {
		shrink := fmt.Sprintf("scale=%[1]d:%[1]d:flags=neighbor,scale=%[2]d:%[2]d:flags=area",
			2*SampledFrameSize, SampledFrameSize)
		filter := every(SampledFrameStep) + shrink + ",format=gray"
		outputs = append(outputs, output("pipe:1", filter, ffmpeg.KwArgs{"f": "rawvideo"}))
	}
	if o.ThumbnailDir != "" {
		width, height := s.format.size(0)
		longer := max(width, height)
		width, height = max(2, width*thumbnailSide/longer&^1), max(2, height*thumbnailSide/longer&^1)
		shrink := fmt.Sprintf("scale=%d:%d:flags=neighbor,scale=%d:%d:flags=area", 2*width, 2*height, width, height)
		names := filepath.Join(strings.ReplaceAll(o.ThumbnailDir, "%", "%%"), "%d.jpg")
		outputs = append(outputs, output("file:"+names, every(o.ThumbnailStep)+shrink+",format=yuvj420p,setsar=1",
			ffmpeg.KwArgs{"f": "image2", "start_number": "0", "q:v": "6"}))
	}
	if s.audio == nil {
		return outputs
	}
	// Given the same options, ffmpeg-go opens a file once for its video and its audio.
	audio := s.audio.open(options)
	return append(outputs, audio.Output("pipe:1", ffmpeg.KwArgs{"f": "null", "af": strings.Join([]string{
		fmt.Sprintf("asetpts=PTS-round(%s/TB)", seconds(s.audio.clock.Zero)),
		fmt.Sprintf("aresample=%d:ochl=mono:async=1:first_pts=0:filter_size=8", SketchRate),
		fmt.Sprintf("asetnsamples=%d", SketchRate*LevelStep/time.Second),
		"silencedetect=n=" + silenceLevel + ":d=" + seconds(minSilent),
		"astats=metadata=1:reset=1:measure_perchannel=none:measure_overall=RMS_level",
		"ametadata=print:file=" + audioLog,
	}, ",")}))
}
