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

// DefaultMaxHeight is the limit on a stream's shorter side where Options gives no MaxHeight.
const DefaultMaxHeight = 720

// A sizeLimit is Options.MaxHeight.
type sizeLimit int

// excess is by how many pixels a picture is over the limit; below it, that is negative.
func (l sizeLimit) excess(f *format) int {
	if l > 0 {
		return f.height - int(l)
	}
	return min(f.height, cmp.Or(f.width, f.height)) - DefaultMaxHeight
}

// A format is one stream of an upload, as either resolver describes it.
type format struct {
	itag           string
	picture, sound string // codec families; empty where it has no such track
	width, height  int
	fps, channels  int
	bitrate        int
	hdr            bool
	track          soundTrack
	altered        bool // upscaled, range-compressed, damaged, or only for some accounts
	length         time.Duration

	url       string
	header    http.Header
	size      int64 // 0 where unknown
	available time.Time
	ytDLP     *ytDLPResolver // set where yt-dlp can download it
	ytDLPID   string
	segmented bool // only yt-dlp can
}

// soundTrack is what YouTube says of one among an upload's several sound tracks.
type soundTrack int

const (
	dubbed   soundTrack = iota // or described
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
	if f.picture != "" {
		text += fmt.Sprintf(" %s %dx%d", f.picture, f.width, f.height)
	}
	return strings.TrimSpace(text + " " + f.sound)
}

// choose picks a picture stream and, unless that has sound or the upload has none, a sound stream.
// docs/fetching.md states the rule. It does not depend on the order of formats.
func choose(formats []*format, limit sizeLimit) ([]*format, error) {
	truest, hasSound := unmarked, false
	for _, f := range formats {
		if f.sound != "" {
			hasSound = true
			if f.picture == "" {
				truest = max(truest, f.track)
			}
		}
	}
	var pictures, sounds, combined []*format
	for _, f := range formats {
		switch {
		case f.altered || f.sound != "" && f.track < min(truest, onlyTrack):
		case f.picture != "" && f.sound != "":
			combined = append(combined, f)
		case f.picture != "":
			pictures = append(pictures, f)
		case f.sound != "" && f.track == truest:
			sounds = append(sounds, f)
		}
	}
	if hasSound && len(sounds) == 0 {
		pictures = nil
	}
	if pictures = append(pictures, combined...); len(pictures) == 0 {
		e := refused("YouTube offers no stream with the original picture and sound")
		if len(formats) > 0 {
			e.refusal = ofThisVideo
		}
		return nil, e
	}
	picture := best(pictures, func(f *format) []int { return f.pictureRank(limit) })
	if picture.sound != "" || !hasSound {
		return []*format{picture}, nil
	}
	return []*format{picture, best(sounds, (*format).soundRank)}, nil
}

// best is the format whose rank comes first.
func best(formats []*format, rank func(*format) []int) *format {
	return slices.MinFunc(formats, func(a, b *format) int {
		byItag := cmp.Or(cmp.Compare(len(a.itag), len(b.itag)), strings.Compare(a.itag, b.itag))
		return cmp.Or(slices.Compare(rank(a), rank(b)), byItag)
	})
}

func (f *format) pictureRank(limit sizeLimit) []int {
	return []int{
		max(limit.excess(f), 0), place(f.picture, "h264", "vp9", "av1"), last(f.hdr), -f.height,
		last(f.segmented), last(f.sound != ""), -f.fps,
	}
}

func (f *format) soundRank() []int {
	usual := f.itag == "140" || f.itag == "234" // the latter is the better of HLS's two, which state no bit rate
	return []int{
		last(f.segmented), last(f.channels > 2), place(f.sound, "aac", "opus", "he-aac"), last(!usual), -f.bitrate,
	}
}

func place(family string, order ...string) int {
	return slices.Index(append(order, family), family)
}

func last(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
