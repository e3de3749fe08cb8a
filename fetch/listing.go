package fetch

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A listing is one answer about an upload. Its URLs work for some hours.
type listing struct {
	by            resolver // nil for a plain URL
	title         string
	length, slack time.Duration // the true length is within slack of length; 0 where unknown
	offered       []*format
	formats       []*format // those chosen: the video, then the audio if that is separate
	partial       bool      // the resolver knows that it was not given every stream
	poor          string    // as in Source

	tracks []captionTrack
	// needsToken says that YouTube has captions, better than any of tracks, that it gives only for
	// a PO token.
	needsToken bool
	throttled  bool // some of the look-up was, so tracks may lack some
}

func streamName(formats []*format) string {
	var names []string
	for _, f := range formats {
		if f.itag != "" {
			names = append(names, f.String())
		}
	}
	return strings.Join(names, " + ")
}

// poorStream says why the chosen stream is likely worse than the upload's, or is empty.
func (l *listing) poorStream(limit sizeLimit) string {
	video := l.formats[0]
	apart := slices.ContainsFunc(l.offered, func(f *format) bool { return f.videoCodec != "" && f.audioCodec == "" })
	if limit.excess(video) >= 0 || apart && !l.partial {
		return ""
	}
	return onlyOffered(video.width, video.height)
}

func onlyOffered(width, height int) string {
	return fmt.Sprintf("YouTube offered only a %dx%d stream, as it does to clients that it trusts less", width, height)
}

// PoorStream is Source.PoorStream as far as a stored Source.Stream alone tells: it knows the small
// file with video and audio together that YouTube falls back on.
func PoorStream(stream string) string {
	var width, height int
	if _, err := fmt.Sscanf(stream, "itag 18 h264 %dx%d", &width, &height); err != nil {
		return ""
	}
	return onlyOffered(width, height)
}
