package imageseq

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// A picture is what all the frames of a video must have in common. Package image does not tell a JPEG's
// subsampling, or whether a file is whole, without decoding it.
type picture struct {
	codec         string // the name of its sample entry
	width, height int
	pixels        string // how they are stored
}

func (p picture) String() string { return fmt.Sprintf("%dx%d %s", p.width, p.height, p.pixels) }

var (
	errCutShort = errors.New("is cut short or damaged")
	// Versions of ffmpeg differ in whether they obey the tag, and so do the benchmarks' own loaders.
	errTurned = errors.New("has an Exif tag that turns or mirrors it")
)

const pngSignature = "\x89PNG\r\n\x1a\n"

// describe goes by an image's content, whatever its name says.
func describe(data []byte) (picture, error) {
	if chunks, isPNG := bytes.CutPrefix(data, []byte(pngSignature)); isPNG {
		return describePNG(chunks)
	}
	if segments, isJPEG := bytes.CutPrefix(data, []byte{0xff, 0xd8}); isJPEG {
		return describeJPEG(segments)
	}
	return picture{}, errors.New("is not a JPEG or PNG image")
}

func describePNG(data []byte) (picture, error) {
	const framing, palette = 12, 3
	colours := map[byte]string{0: "grey", 2: "RGB", palette: "palette", 4: "grey and alpha", 6: "RGBA"}
	p, hasPalette := picture{codec: "png "}, false
	for len(data) >= framing {
		size := int64(binary.BigEndian.Uint32(data))
		if size > int64(len(data)-framing) || crc32.ChecksumIEEE(data[4:8+size]) != binary.BigEndian.Uint32(data[8+size:]) {
			break
		}
		switch name, body := string(data[4:8]), data[8:8+size]; {
		case name == "IHDR" && size >= 10:
			p.width, p.height = int(binary.BigEndian.Uint32(body)), int(binary.BigEndian.Uint32(body[4:]))
			p.pixels = fmt.Sprintf("%d-bit %s PNG", body[8], colours[body[9]])
			if hasPalette = body[9] == palette; hasPalette { // of any depth, it is decoded alike
				p.pixels = "palette PNG"
			}
		case name == "tRNS" && !hasPalette:
			p.pixels += " with a transparent colour"
		case name == "eXIf" && isTurned(body):
			return p, errTurned
		case name == "IEND" && p.pixels != "":
			return p, nil
		}
		data = data[framing+size:]
	}
	return p, errCutShort
}

func describeJPEG(data []byte) (picture, error) {
	const baseline, progressive, startOfScan, app1 = 0xc0, 0xc2, 0xda, 0xe1
	p := picture{codec: "jpeg"}
	for len(data) >= 4 && data[0] == 0xff {
		marker, end := data[1], 2+int(binary.BigEndian.Uint16(data[2:]))
		if marker == 0xff { // padding
			data = data[1:]
			continue
		}
		if end < 4 || end > len(data) {
			break
		}
		switch body := data[4:end]; {
		case baseline <= marker && marker <= progressive && len(body) >= 9:
			p.height, p.width = int(binary.BigEndian.Uint16(body[1:])), int(binary.BigEndian.Uint16(body[3:]))
			p.pixels = fmt.Sprintf("%d-bit %s JPEG", body[0], subsampling(body[6:]))
		case marker == app1 && isTurned(bytes.TrimPrefix(body, []byte("Exif\x00\x00"))):
			return p, errTurned
		case marker == startOfScan && p.pixels == "":
			return p, errors.New("is neither a baseline nor a progressive JPEG")
		case marker == startOfScan && bytes.Contains(data[end:], []byte{0xff, 0xd9}):
			return p, nil
		}
		data = data[end:]
	}
	return p, errCutShort
}

// subsampling names the layout of a JPEG's components, which have three bytes each.
func subsampling(components []byte) string {
	if len(components) < 6 {
		return "grey"
	}
	luma, chroma := components[1], components[4]
	ratio := [2]byte{luma >> 4 / max(chroma>>4, 1), luma & 15 / max(chroma&15, 1)}
	name, known := map[[2]byte]string{{1, 1}: "4:4:4", {2, 1}: "4:2:2", {2, 2}: "4:2:0"}[ratio]
	if !known || len(components) != 9 {
		return fmt.Sprintf("%d-channel %dx%d", len(components)/3, ratio[0], ratio[1])
	}
	return name
}

// isTurned reports whether Exif data gives an orientation other than upright.
func isTurned(exif []byte) bool {
	const orientation, entrySize = 0x112, 12
	if len(exif) < 8 {
		return false
	}
	order := map[string]binary.ByteOrder{"II": binary.LittleEndian, "MM": binary.BigEndian}[string(exif[:2])]
	if order == nil || int64(order.Uint32(exif[4:]))+2 > int64(len(exif)) {
		return false
	}
	directory := exif[order.Uint32(exif[4:]):]
	entries := directory[2:]
	for left := order.Uint16(directory); left > 0 && len(entries) >= entrySize; left-- {
		if order.Uint16(entries) == orientation {
			return order.Uint16(entries[8:]) > 1
		}
		entries = entries[entrySize:]
	}
	return false
}
