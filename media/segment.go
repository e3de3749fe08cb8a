package media

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	ffmpeg "github.com/u2takey/ffmpeg-go"
)

const (
	// segmentFrames is the length past which a segment ends at the source's next keyframe.
	segmentFrames = 200
	// maxTerms in the expressions of one run keeps ffmpeg's command line within what Windows allows.
	maxTerms = 400
)

// A segment is consecutive frames of a copy that are decoded and encoded on their own. So a long span's
// segments run on all cores, and those of many short spans share one ffmpeg.
type segment struct {
	*resampling
	first int   // its first frame's number in the copy
	picks []int // for each frame, its place among the span's frames
	terms int   // that its filters' expressions need, at most
}

func (s *segment) name() string { return strconv.Itoa(s.first) }

func (s *segment) path() string { return filepath.Join(s.dir, s.name()+".mp4") }

// divide makes segments of a copy's frames. One also ends where seeking costs less than decoding on.
func (c *resampling) divide(picks []int) []*segment {
	segments := []*segment{{resampling: c, picks: picks[:1], terms: 1}}
	for i := 1; i < len(picks); i++ {
		s := segments[len(segments)-1]
		if picks[i] != picks[i-1] && (s.terms >= maxTerms || c.worthSeeking(picks[i-1], picks[i], len(s.picks))) {
			segments = append(segments, &segment{resampling: c, first: i, picks: picks[i : i+1], terms: 1})
			continue
		}
		s.picks = picks[s.first : i+1]
		if picks[i] > picks[i-1]+1 || picks[i] == picks[i-1] && (i == 1 || picks[i-2] != picks[i]) {
			s.terms++ // a jump, or the start of a repeat
		}
	}
	return segments
}

// worthSeeking reports whether a segment of some length does well to end between two of the span's frames.
func (c *resampling) worthSeeking(from, to, length int) bool {
	last, next := c.span.frames[from], c.span.frames[to]
	if next <= last || length < segmentFrames && next-last <= minFramesToSeek {
		return false
	}
	for i := next; i > last; i-- {
		if c.span.packets[i].Key {
			return length >= segmentFrames || i-last > minFramesToSeek
		}
	}
	return false
}

// addTo makes the segment the n-th input and output of a run.
func (s *segment) addTo(out *outputs, n int, how strategy) (err error) {
	d := &decoder{Source: s.Source, how: how, span: s.span, dir: filepath.Join(out.dir, strconv.Itoa(n))}
	if how == decodeLeadIn {
		if d.span, err = s.locateAsked(longLeadIn); err != nil {
			return err
		}
	}
	if t := d.video.track; t != nil {
		d.source = &packetSource{file: d.video.file, track: t, packets: d.span.packets}
	}
	var wanted, skippable []int
	for _, pick := range slices.Compact(slices.Clone(s.picks)) {
		wanted = append(wanted, d.span.frames[pick])
	}
	if how == spliceAndSkip {
		skippable, err = d.source.needed(d.span, wanted)
	}
	if err := errors.Join(err, os.Mkdir(d.dir, 0o777)); err != nil {
		return err
	}
	f, packets, err := d.feedFor(wanted, skippable != nil)
	if err != nil {
		return err
	}
	maps.Copy(f.options, ownInput(n))
	f.options["threads"], f.options["reinit_filter"] = "1", "0"
	out.feed, out.times, out.video = f, f.timestamps(packets), input(f.path, f.options).Get(f.which)

	if !s.asked.JPEG {
		filter, options := s.h264Encoder()
		out.add(wanted, filter, "file:"+s.path(), options)
		return nil
	}
	folder, err := filepath.Abs(s.asked.Path)
	filter, options := s.jpegEncoder()
	out.add(wanted, filter, "file:"+filepath.Join(strings.ReplaceAll(folder, "%", "%%"), s.name()+"-%d.jpg"), options)
	return err
}

// picture is the filter that gives frames their size.
func (s *segment) picture(levels string) string {
	filter := s.format.filter(s.width, s.height, levels)
	if side := s.asked.Crop; side > 0 {
		filter += fmt.Sprintf(",crop=%d:%[1]d", side)
	}
	return filter
}

func (s *segment) jpegEncoder() (filter string, options ffmpeg.KwArgs) {
	matrix, levels := s.format.colours()
	from := map[string]string{
		"bt709": "bt709", "bt2020nc": "bt2020", "bt2020c": "bt2020", "smpte240m": "smpte240m", "fcc": "fcc",
	}[matrix]
	filter = s.picture(levels)
	if from != "" { // JPEG has BT.601's matrix, and not every ffmpeg converts between two without RGB
		filter += fmt.Sprintf(",scale=in_color_matrix=%s:in_range=%s:flags=accurate_rnd+full_chroma_int,format=gbrp",
			from, levels)
	}
	filter += ",scale=out_color_matrix=bt601:out_range=pc:flags=accurate_rnd,format=yuvj420p" + inOrder
	const scale = "2" // about libjpeg's quality 90
	return filter, ffmpeg.KwArgs{
		"c:v": "mjpeg", "q:v": scale, "qmin": scale, "qmax": scale, "threads": "1", "flags": "+bitexact",
		"start_number": "0",
	}
}

// h264Encoder numbers the frames evenly. Their real times are written when the segments are joined.
func (s *segment) h264Encoder() (filter string, options ffmpeg.KwArgs) {
	rate := s.rate
	tick := fmt.Sprintf("%d/%d", rate.den, rate.num)
	filter = s.picture("tv") + ",settb=" + tick + s.repeats()
	// x264 spends more on a frame that is shown for longer, which a model gains nothing from.
	shown := min(max(float64(rate.den)/float64(rate.num), 0.01), 1)
	crf := float64(cmp.Or(s.asked.CRF, resampledCRF)) + 2.4*math.Log2(shown*25)
	return filter, ffmpeg.KwArgs{
		"c:v": "libx264", "preset": "veryfast", "tune": "psnr", "crf": fmt.Sprintf("%.1f", min(max(crf, 1), 51)),
		"x264-params":   fmt.Sprintf("fps=%d/%d:force-cfr=1:stitchable=1:keyint=%d", rate.num, rate.den, segmentFrames),
		"enc_time_base": tick, "threads": "1", "use_editlist": "0",
		"bsf:v": "filter_units=remove_types=6", // x264's list of its settings can be larger than a frame
	}
}

// resampledCRF keeps a copy's frames above 42 dB of the source's.
const resampledCRF = 20

// repeats is the filter that gives each picked frame the number of its first showing, and fills the gaps.
func (s *segment) repeats() string {
	var steps [][2]int // from this picked frame on, so many repeats have gone before
	picked, repeated := 0, 0
	for i, pick := range s.picks {
		if i > 0 && pick == s.picks[i-1] {
			repeated++
			continue
		}
		if i == 0 || steps[len(steps)-1][1] != repeated {
			steps = append(steps, [2]int{picked, repeated})
		}
		picked++
	}
	if repeated == 0 {
		return ",setpts=N"
	}
	// One more frame marks the end, since the last would otherwise last as long as ffmpeg guesses.
	steps = append(steps, [2]int{picked, repeated + 1})
	return fmt.Sprintf(",tpad=stop=1:stop_mode=clone,setpts='N+%s',fps=%d/%d,trim=end_frame=%d",
		stepped(steps), s.rate.num, s.rate.den, len(s.picks))
}

// stepped is a step function of the frame's number, as a binary search.
func stepped(steps [][2]int) string {
	if len(steps) == 1 {
		return strconv.Itoa(steps[0][1])
	}
	half := len(steps) / 2
	return fmt.Sprintf("if(lt(N,%d),%s,%s)", steps[half][0], stepped(steps[:half]), stepped(steps[half:]))
}
