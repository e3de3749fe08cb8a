package media

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/Eyevinn/mp4ff/avc"
	"github.com/Eyevinn/mp4ff/mp4"
	"github.com/Eyevinn/mp4ff/sei"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// describeTrack tells what an MP4 track's frames are like, from its description and its first frame.
func (f *FFmpeg) describeTrack(ctx context.Context, file *os.File, t *mp4index.Track) (streamInfo, error) {
	first, err := t.First()
	if err != nil {
		return streamInfo{}, err
	}
	packet, err := io.ReadAll(io.NewSectionReader(file, first.Offset, min(first.Size, largestPacket)))
	if err != nil {
		return streamInfo{}, err
	}
	if info, plain := describePlainH264(t, packet); plain {
		return info, nil
	}
	return f.probeFirstFrame(ctx, file, t, first)
}

// probeFirstFrame gives ffprobe the first frame alone: it would parse a long index again, and a partly
// downloaded file has only the span's bytes.
func (f *FFmpeg) probeFirstFrame(
	ctx context.Context, file *os.File, t *mp4index.Track, first mp4index.Sample,
) (streamInfo, error) {
	var movie bytes.Buffer
	single, _ := trackOfPackets(t, file, []mp4index.Sample{first})
	if err := writeMovie(&movie, single); err != nil {
		return streamInfo{}, err
	}
	infos, err := f.streams(ctx, "pipe:0", movie.Bytes())
	if err != nil {
		return streamInfo{}, err
	}
	if len(infos) == 0 {
		return streamInfo{}, errors.New("ffprobe finds no video track in it")
	}
	return infos[0], nil
}

// describePlainH264 saves a start of ffprobe for the commonest source: upright 8-bit 4:2:0 H.264 with
// square pixels and standard colours, whose headers all agree. Anything else is ffprobe's to judge.
func describePlainH264(t *mp4index.Track, firstPacket []byte) (info streamInfo, plain bool) {
	entry, ok := t.Entry.(*mp4.VisualSampleEntryBox)
	if !ok || entry.AvcC == nil || len(entry.AvcC.SPSnalus) == 0 || t.Header.Matrix != mp4.UnityMatrix() ||
		!isPlainKeyframe(firstPacket, &entry.AvcC.DecConfRec) {
		return info, false
	}
	if t.Header.Width != mp4.Fixed32(entry.Width)<<16 || t.Header.Height != mp4.Fixed32(entry.Height)<<16 {
		return info, false
	}
	// A spliced clip has two parameter sets.
	colours := make([]colourCodes, len(entry.AvcC.SPSnalus))
	for i, set := range entry.AvcC.SPSnalus {
		if colours[i], plain = plainSPS(set, entry); !plain || colours[i] != colours[0] {
			return info, false
		}
	}
	if slices.ContainsFunc(entry.Children, colours[0].mayBeChangedBy) {
		return info, false
	}
	info = streamInfo{Codec: "h264", Width: int(entry.Width), Height: int(entry.Height), PixelFormat: "yuv420p"}
	info.Matrix = standardColours[colours[0].matrix]
	if colours[0].fullRange {
		info.Range = "pc"
	}
	return info, true
}

// colourCodes are the numbers that H.273 gives to ways of coding colour.
type colourCodes struct {
	primaries, transfer, matrix uint
	fullRange                   bool
}

const unspecifiedColour = 2

// standardColours are the codes of BT.709 and BT.601, with ffprobe's names for their matrices.
var standardColours = map[uint]string{1: "bt709", unspecifiedColour: "", 5: "bt470bg", 6: "smpte170m"}

func plainSPS(set []byte, entry *mp4.VisualSampleEntryBox) (colours colourCodes, plain bool) {
	const chroma420 = 1
	sps, err := avc.ParseSPSNALUnit(set, true)
	if err != nil || sps.ChromaFormatIDC != chroma420 || sps.BitDepthLumaMinus8 != 0 || sps.BitDepthChromaMinus8 != 0 ||
		sps.Width != uint(entry.Width) || sps.Height != uint(entry.Height) {
		return colours, false
	}
	colours = colourCodes{primaries: unspecifiedColour, transfer: unspecifiedColour, matrix: unspecifiedColour}
	vui := sps.VUI
	if vui == nil {
		return colours, true
	}
	if vui.ColourDescriptionFlag {
		colours.primaries, colours.transfer = vui.ColourPrimaries, vui.TransferCharacteristics
		colours.matrix = vui.MatrixCoefficients
	}
	colours.fullRange = vui.VideoFullRangeFlag
	for _, code := range []uint{colours.primaries, colours.transfer, colours.matrix} {
		if _, standard := standardColours[code]; !standard {
			return colours, false
		}
	}
	return colours, vui.SampleAspectRatioWidth == vui.SampleAspectRatioHeight
}

// mayBeChangedBy reports whether a box of a track's description could change how frames are shown.
func (c colourCodes) mayBeChangedBy(box mp4.Box) bool {
	switch box := box.(type) {
	case *mp4.AvcCBox, *mp4.BtrtBox:
		return false
	case *mp4.PaspBox:
		return box.HSpacing != box.VSpacing
	case *mp4.ColrBox:
		return c != colourCodes{
			primaries: uint(box.ColorPrimaries), transfer: uint(box.TransferCharacteristics),
			matrix: uint(box.MatrixCoefficients), fullRange: box.FullRangeFlag,
		}
	}
	return true
}

// isPlainKeyframe is false for a packet with parameter sets of its own, or with messages other than
// timing and the encoder's name: some of those rotate the frames or make them HDR.
func isPlainKeyframe(packet []byte, config *avc.DecConfRec) bool {
	if u, valid := parseUnit(packet, config); !valid || !u.idr || u.foreign {
		return false
	}
	units, err := avc.GetNalusFromSample(packet)
	for _, unit := range units {
		if avc.GetNaluType(unit[0]) != avc.NALU_SEI {
			continue
		}
		messages, err := sei.ExtractSEIData(bytes.NewReader(unit[1:]))
		harmless := []uint{sei.SEIBufferingPeriodType, sei.SEIPicTimingType, sei.SEIUserDataUnregisteredType}
		unknown := func(m sei.SEIData) bool { return !slices.Contains(harmless, m.Type()) }
		if err != nil || slices.ContainsFunc(messages, unknown) {
			return false
		}
	}
	return err == nil
}
