package fetch

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// defaultMaxHeight is the limit on a stream's shorter side where Options gives no MaxHeight.
const defaultMaxHeight = 720

// A sizeLimit is Options.MaxHeight.
type sizeLimit int

// excess is by how many pixels a video is over the limit; below it, that is negative.
func (l sizeLimit) excess(f *format) int {
	if l > 0 {
		return f.height - int(l)
	}
	return min(f.height, cmp.Or(f.width, f.height)) - defaultMaxHeight
}

// A format is one stream of an upload, as either resolver describes it.
type format struct {
	itag                   string
	videoCodec, audioCodec string // codec families; empty where it has no such track
	width, height          int
	fps, channels          int
	bitrate                int
	hdr                    bool
	track                  audioTrack
	altered                bool // upscaled, range-compressed, damaged, or only for some accounts
	length                 time.Duration

	url       string
	header    http.Header
	size      int64 // 0 where unknown
	available time.Time
	ytDLP     *ytDLPResolver // set where yt-dlp can download it
	ytDLPID   string
	segmented bool // only yt-dlp can
}

// audioTrack is what YouTube says of one among an upload's several audio tracks.
type audioTrack int

const (
	dubbed   audioTrack = iota // or described
	unmarked                   // one of several
	shownByDefault
	onlyTrack
	original
)

var codecFamilies = []struct{ prefix, family string }{
	{"avc", "h264"}, {"h264", "h264"}, {"vp9", "vp9"}, {"vp09", "vp9"}, {"av01", "av1"},
	{"mp4a.40.5", "he-aac"}, {"mp4a", "aac"}, {"aac", "aac"}, {"opus", "opus"},
}

func codecFamily(codec string) string {
	codec = strings.ToLower(strings.TrimSpace(codec))
	for _, known := range codecFamilies {
		if strings.HasPrefix(codec, known.prefix) {
			return known.family
		}
	}
	family, _, _ := strings.Cut(codec, ".")
	return fmt.Sprintf("%.12s", printable(cmp.Or(family, "unknown")))
}

// mark applies a stream's xtags, such as "acont=dubbed:lang=de".
func (f *format) mark(xtags string) {
	for tag := range strings.FieldsFuncSeq(xtags, func(r rune) bool { return r == ':' || r == '&' }) {
		switch {
		case tag == "sr=1" || tag == "drc=1" || tag == "vb=1":
			f.altered = true
		case tag == "acont=original":
			f.track = original
		case strings.HasPrefix(tag, "acont=dubbed") || tag == "acont=descriptive":
			f.track = dubbed
		}
	}
}

// param is a parameter of the stream's URL.
func (f *format) param(name string) string {
	u, err := url.Parse(f.url)
	if err != nil {
		return ""
	}
	return u.Query().Get(name)
}

// String is the same whichever resolver found the format.
func (f *format) String() string {
	text := fmt.Sprintf("itag %.20s", printable(f.itag))
	if f.videoCodec != "" {
		text += fmt.Sprintf(" %s %dx%d", f.videoCodec, f.width, f.height)
	}
	return strings.TrimSpace(text + " " + f.audioCodec)
}

// choose picks a video stream and, unless that has audio or the upload has none, an audio stream.
// docs/reference/fetching.md states the rule. It does not depend on the order of formats.
func choose(formats []*format, limit sizeLimit) ([]*format, error) {
	bestTrack, hasAudio := unmarked, false
	for _, f := range formats {
		if f.audioCodec != "" {
			hasAudio = true
			if f.videoCodec == "" {
				bestTrack = max(bestTrack, f.track)
			}
		}
	}
	var videos, audios, combined []*format
	for _, f := range formats {
		switch {
		case f.altered || f.audioCodec != "" && f.track < min(bestTrack, onlyTrack):
		case f.videoCodec != "" && f.audioCodec != "":
			combined = append(combined, f)
		case f.videoCodec != "":
			videos = append(videos, f)
		case f.audioCodec != "" && f.track == bestTrack:
			audios = append(audios, f)
		}
	}
	if hasAudio && len(audios) == 0 {
		videos = nil
	}
	if videos = append(videos, combined...); len(videos) == 0 {
		e := refused("YouTube offers no stream with the original video and audio")
		if len(formats) > 0 {
			e.refusal = ofThisVideo
		}
		return nil, e
	}
	video := best(videos, func(f *format) []int { return f.videoRank(limit) })
	if video.audioCodec != "" || !hasAudio {
		return []*format{video}, nil
	}
	return []*format{video, best(audios, (*format).audioRank)}, nil
}

// best is the format whose rank comes first.
func best(formats []*format, rank func(*format) []int) *format {
	return slices.MinFunc(formats, func(a, b *format) int {
		byItag := cmp.Or(cmp.Compare(len(a.itag), len(b.itag)), strings.Compare(a.itag, b.itag))
		return cmp.Or(slices.Compare(rank(a), rank(b)), byItag)
	})
}

func (f *format) videoRank(limit sizeLimit) []int {
	return []int{
		max(limit.excess(f), 0), rankIn(f.videoCodec, "h264", "vp9", "av1"), rankLast(f.hdr), -f.height,
		rankLast(f.segmented), rankLast(f.audioCodec != ""), -f.fps,
	}
}

func (f *format) audioRank() []int {
	usual := f.itag == "140" || f.itag == "234" // the latter is the better of HLS's two, which state no bit rate
	return []int{
		rankLast(f.segmented), rankLast(f.channels > 2), rankIn(f.audioCodec, "aac", "opus", "he-aac"),
		rankLast(!usual), -f.bitrate,
	}
}

func rankIn(family string, order ...string) int {
	return slices.Index(append(order, family), family)
}

func rankLast(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
