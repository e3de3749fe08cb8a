package media

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/Eyevinn/mp4ff/avc"
	"github.com/Eyevinn/mp4ff/bits"
	h265 "github.com/Eyevinn/mp4ff/hevc"
	"github.com/Eyevinn/mp4ff/mp4"
	ffmpeg "github.com/u2takey/ffmpeg-go"

	"github.com/benchcut/benchcut/internal/format/mp4index"
	"github.com/benchcut/benchcut/internal/format/webmindex"
)

// A blockIndex says where the frames of a WebM or Matroska file lie.
type blockIndex struct {
	*webmindex.Listing
	track *mp4index.Track // it has only the codec's description, as MP4 would give it
}

// listBlocks is nil for a file of another kind, and for one that only ffmpeg can make sense of.
func listBlocks(file *os.File) (*blockIndex, error) {
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	listed, err := webmindex.List(file, stat.Size())
	if errors.Is(err, webmindex.ErrNoIndex) || errors.Is(err, webmindex.ErrNotWebM) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	video, entry := listed.Tracks[listed.Video], new(mp4.VisualSampleEntryBox)
	switch video.Codec {
	case "V_VP8", "V_VP9", "V_AV1", "V_MJPEG":
	case "V_MPEG4/ISO/AVC":
		if config, err := avc.DecodeAVCDecConfRec(video.Private); err == nil {
			entry.AvcC = &mp4.AvcCBox{DecConfRec: config}
		}
	case "V_MPEGH/ISO/HEVC":
		if config, err := h265.DecodeHEVCDecConfRec(video.Private); err == nil {
			entry.HvcC = &mp4.HvcCBox{DecConfRec: config}
		}
	default:
		return nil, nil
	}
	return &blockIndex{listed, &mp4index.Track{Entry: entry}}, nil
}

// place gives a stream's packets their bytes, if the blocks are just those that the stream lists. b may be nil.
func (b *blockIndex) place(s *stream) {
	same := func(p mp4index.Sample, f webmindex.Frame) bool { return p.PTS == f.Time }
	if b == nil || s.counted || s.hadErrors || !slices.EqualFunc(s.packets, b.Frames, same) {
		return
	}
	for i, f := range b.Frames {
		s.packets[i].Range = mp4index.Range{Offset: f.Offset, Size: f.Size}
	}
	s.blocks, b.Frames = b, nil
}

// describePlainVP9 saves two starts of ffprobe for the commonest WebM file: 8-bit 4:2:0 VP9 with square pixels
// and standard colours, which starts at time 0 and whose headers all agree. It gives what playableStreams and
// listPackets would. Anything else is ffprobe's to judge, since its versions differ over it. b may be nil.
func (b *blockIndex) describePlainVP9(file *os.File) (infos []streamInfo, l listing, plain bool) {
	if b == nil || b.Tracks[b.Video].Codec != "V_VP9" || !b.StartsAtZero {
		return nil, l, false
	}
	l = listing{tick: 1, packets: make([]mp4index.Sample, len(b.Frames))}
	for i, f := range b.Frames {
		if f.Duration <= 0 || f.Key != isVP9Keyframe(f.FirstByte) || i > 0 && f.Time <= b.Frames[i-1].Time {
			return nil, l, false
		}
		l.packets[i], l.end = mp4index.Sample{PTS: f.Time, Duration: f.Duration, Key: f.Key}, f.Time+f.Duration
	}
	for i, t := range b.Tracks {
		var info streamInfo
		switch t.Kind {
		case webmindex.Video:
			first := io.NewSectionReader(file, b.Frames[0].Offset, b.Frames[0].Size)
			if info, plain = describeVP9Keyframe(first, t.Picture); !plain {
				return nil, l, false
			}
		case webmindex.Audio:
			if info.Type = "audio"; strings.HasPrefix(t.Codec, "A_AAC") {
				info.Codec = "aac"
			}
		default:
			continue
		}
		if info.Index, info.TimeBase = i, (ratio{1, 1000}); t.Default {
			info.Disposition.Default = 1
		}
		infos = append(infos, info)
	}
	return infos, l, true
}

func describeVP9Keyframe(frame io.Reader, stated webmindex.Picture) (info streamInfo, plain bool) {
	const shownKeyframeOfProfile0, syncCode = 0b1000001, 0x498342
	header := make([]byte, 9)
	if _, err := io.ReadFull(frame, header); err != nil {
		return info, false
	}
	r := bits.NewReader(bytes.NewReader(header))
	if r.Read(8)>>1 != shownKeyframeOfProfile0 || r.Read(24) != syncCode {
		return info, false
	}
	// VP9 has its own numbers for the matrices.
	matrix, plain := map[uint]uint{0: unspecifiedColour, 1: 5, 2: 1, 3: 6}[r.Read(3)]
	levels := 1 + r.Read(1)
	info = streamInfo{
		Type: "video", Codec: "vp9", PixelFormat: "yuv420p", Width: int(r.Read(16)) + 1, Height: int(r.Read(16)) + 1,
		Matrix: standardColours[matrix], Range: map[uint]string{1: "tv", 2: "pc"}[levels],
	}
	_, usualTransfer := standardColours[stated.Transfer]
	_, usualPrimaries := standardColours[stated.Primaries]
	return info, plain && stated.Plain && usualTransfer && usualPrimaries &&
		stated.Width == info.Width && stated.Height == info.Height &&
		(stated.Matrix == unspecifiedColour || stated.Matrix == matrix) && (stated.Range == 0 || stated.Range == levels)
}

// blockFeed is packetFeed for a stream that has blocks.
func (s *stream) blockFeed(path string, sp *span, packets []int) (feed, error) {
	frames := make([]webmindex.Frame, len(packets))
	for i, packet := range packets {
		p := sp.packets[packet]
		frames[i] = webmindex.Frame{Offset: p.Offset, Size: p.Size, Time: p.PTS, Key: p.Key}
	}
	f := feed{path: path, which: "v:0", options: ffmpeg.KwArgs{}}
	f.pts = func(frame int) int64 { return sp.packets[frame].PTS }
	file, err := os.Create(path)
	if err != nil {
		return f, err
	}
	if err = s.blocks.Write(file, s.file, frames); errors.Is(err, io.ErrUnexpectedEOF) {
		err = errTruncated(s.file)
	}
	return f, errors.Join(err, file.Close())
}
