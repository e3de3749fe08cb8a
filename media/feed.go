package media

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	ffmpeg "github.com/u2takey/ffmpeg-go"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// A feed is what ffmpeg decodes to get at some frames of a span.
type feed struct {
	path, which string
	options     ffmpeg.KwArgs
	prelude     string                // filters that come before the choice of frames
	pts         func(frame int) int64 // the timestamp that ffmpeg's filters see on a frame
}

// timestamps are those of some frames, ascending.
func (f feed) timestamps(frames []int) []int64 {
	times := make([]int64, len(frames))
	for i, frame := range frames {
		times[i] = f.pts(frame)
	}
	slices.Sort(times)
	return times
}

// packetFeed writes just these packets to a file of their own. ffmpeg then has nothing to seek or
// to skip, and no edit list or long index to read.
func packetFeed(path string, source *packetSource, packets []int) (feed, error) {
	chosen := make([]mp4index.Sample, len(packets))
	for i, p := range packets {
		chosen[i] = source.packets[p]
	}
	t, times := trackOfPackets(source.track, source.file, chosen)
	f := feed{path: path, which: "v:0", options: ffmpeg.KwArgs{}}
	f.pts = func(frame int) int64 {
		i, _ := slices.BinarySearch(packets, frame)
		return times[i]
	}
	return f, writeMovieFile(f.path, t)
}

// trackOfPackets holds packets one tick apart, and returns the timestamp that each has there.
func trackOfPackets(source *mp4index.Track, file *os.File, packets []mp4index.Sample) (*track, []int64) {
	order := make([]int, len(packets))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(packets[a].PTS, packets[b].PTS) })
	delay := 0 // no frame may be shown before it is decoded
	for rank, i := range order {
		delay = max(delay, i-rank)
	}
	t := &track{kind: "video", timescale: 30, entry: source.Entry, header: *source.Header}
	t.samples = make([]sample, len(packets))
	times := make([]int64, len(packets))
	for rank, i := range order {
		times[i] = int64(rank + delay)
		p := packets[i]
		t.samples[i] = sample{from: file, Range: p.Range, duration: 1, shift: times[i] - int64(i), key: p.Key}
	}
	return t, times
}

// seekMargin is how early a seek aims: MPEG-TS has no index, so a seek there lands only nearby.
const seekMargin = time.Second

// seekTo is the options that start reading a stream before a time.
func (s *stream) seekTo(t time.Duration) ffmpeg.KwArgs {
	options := ffmpeg.KwArgs{}
	if s.skipBytes > 0 {
		options["skip_initial_bytes"] = strconv.FormatInt(s.skipBytes, 10)
	}
	if t -= s.seekOrigin; t > seekMargin {
		options["ss"], options["noaccurate_seek"] = seconds(t-seekMargin), ""
	}
	return options
}

// open makes the stream an input of ffmpeg. The options may be nil, or add to those of seekTo.
func (s *stream) open(options ffmpeg.KwArgs) *ffmpeg.Stream {
	return input(s.file.Name(), ffmpeg.MergeKwArgs([]ffmpeg.KwArgs{s.seekTo(0), options})).Get(s.which)
}

// directFeed has ffmpeg read the source itself, from before the time given.
func (s *stream) directFeed(sp *span, from time.Duration) feed {
	f := feed{path: s.file.Name(), which: s.which, options: s.seekTo(from)}
	f.pts = func(frame int) int64 { return sp.packets[frame].PTS / s.tick }
	if s.counted {
		f.options, f.prelude, f.pts = ffmpeg.KwArgs{}, "setpts=N,", func(frame int) int64 { return int64(frame) }
	}
	return f
}

// remux gets at the bytes of a span's packets where the source is not MP4, by having ffmpeg copy
// them into a file that is.
func (c *cutter) remux(ctx context.Context, sp *span) (*packetSource, error) {
	from := sp.timeOf(0)
	options := c.video.seekTo(from)
	options["t"] = seconds(sp.end - from + 3*seekMargin)
	video := c.video.open(options)
	// The second output lists the packets' own timestamps, which the first is free to change.
	list, err := c.ff.transcode(c.dir,
		video.Output("remuxed.mp4", ffmpeg.KwArgs{"c": "copy", "use_editlist": "0"}),
		video.Output("pipe:1", ffmpeg.KwArgs{"c": "copy", "f": "framecrc"}),
	).output(ctx)
	if err != nil {
		return nil, err
	}
	copied, err := c.openPackets(filepath.Join(c.dir, "remuxed.mp4"))
	if err != nil {
		return nil, err
	}
	var times []int64
	for lines := bufio.NewScanner(bytes.NewReader(list)); lines.Scan(); {
		if cells := strings.Split(lines.Text(), ","); len(cells) > 2 && cells[0] == "0" {
			pts, _ := strconv.ParseInt(strings.TrimSpace(cells[2]), 10, 64) // a 0 fails the match below
			times = append(times, pts*c.video.tick)
		}
	}
	wanted := sp.packets[:slices.Max(sp.frames)+1]
	hasTime := func(p mp4index.Sample, pts int64) bool { return p.PTS == pts }
	first := slices.Index(times, wanted[0].PTS)
	if first < 0 || len(times) != len(copied.packets) || len(times)-first < len(wanted) ||
		!slices.EqualFunc(wanted, times[first:][:len(wanted)], hasTime) {
		return nil, errors.New("the source's packets cannot be copied")
	}
	copied.packets = copied.packets[first:][:len(wanted)]
	for i, p := range wanted {
		p.Range = copied.packets[i].Range
		copied.packets[i] = p
	}
	return copied, nil
}

// openPackets opens a one-track MP4 file that ffmpeg has just written, until the job is done.
func (c *cutter) openPackets(path string) (*packetSource, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	c.opened = append(c.opened, file)
	movie, err := readMovie(file)
	if err != nil {
		return nil, err
	}
	t := cmp.Or(movie.Video, movie.Audio)
	packets, err := t.Samples(math.MinInt64/2, math.MaxInt64/2)
	return &packetSource{file: file, track: t, packets: packets}, err
}

func readMovie(file *os.File) (*mp4index.Movie, error) {
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return mp4index.Read(file, stat.Size())
}
