package webmindex

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"
)

// The elements that are read, by their ids in the Matroska specification (RFC 9559).
const (
	idHeader         = 0x1A45DFA3
	idSegment        = 0x18538067
	idSeekHead       = 0x114D9B74
	idSeek           = 0x4DBB
	idSeekID         = 0x53AB
	idSeekPosition   = 0x53AC
	idInfo           = 0x1549A966
	idTimestampScale = 0x2AD7B1
	idTracks         = 0x1654AE6B
	idTrackEntry     = 0xAE
	idTrackNumber    = 0xD7
	idTrackType      = 0x83
	idCodec          = 0x86
	idCues           = 0x1C53BB6B
	idCuePoint       = 0xBB
	idCueTime        = 0xB3
	idCuePositions   = 0xB7
	idCueTrack       = 0xF7
	idCueCluster     = 0xF1
	idCluster        = 0x1F43B675
	idTimestamp      = 0xE7
	idSimpleBlock    = 0xA3
	idBlockGroup     = 0xA0
	idBlock          = 0xA1
	idReferenceBlock = 0xFB
)

// Those that only a listing needs.
const (
	idVoid            = 0xEC
	idCRC             = 0xBF
	idTags            = 0x1254C367
	idChapters        = 0x1043A770
	idAttachments     = 0x1941A469
	idPosition        = 0xA7
	idPreviousSize    = 0xAB
	idBlockDuration   = 0x9B
	idFlagDefault     = 0x88
	idDefaultDuration = 0x23E383
	idTrackScale      = 0x23314F
	idCodecPrivate    = 0x63A2
	idCodecDelay      = 0x56AA
	idEncodings       = 0x6D80
	idVideo           = 0xE0
	idFlagInterlaced  = 0x9A
	idPixelWidth      = 0xB0
	idPixelHeight     = 0xBA
	idDisplayWidth    = 0x54B0
	idDisplayHeight   = 0x54BA
	idDisplayUnit     = 0x54B2
	idColour          = 0x55B0
	idMatrix          = 0x55B1
	idChromaSitingX   = 0x55B7
	idChromaSitingY   = 0x55B8
	idRange           = 0x55B9
	idTransfer        = 0x55BA
	idPrimaries       = 0x55BB
)

// An element is a place in the file: its header is at start, and its content in [body, end).
type element struct {
	id               uint64
	start, body, end int64
}

// maxHeader holds the longest id and size.
const maxHeader = 12

// vint reads a number whose first byte says how long it is. The length is 0 if data holds none.
func vint(data []byte) (value uint64, length int) {
	if len(data) == 0 {
		return 0, 0
	}
	length = bits.LeadingZeros8(data[0]) + 1
	if length > min(8, len(data)) {
		return 0, 0
	}
	return number(data[:length]) &^ (1 << (7 * length)), length
}

func number(data []byte) (value uint64) {
	for _, b := range data {
		value = value<<8 | uint64(b)
	}
	return value
}

// parseElement reads the header that data begins with. It lies at offset, within a parent that ends
// at limit.
func parseElement(data []byte, offset, limit int64) (e element, ok bool) {
	_, idLength := vint(data)
	size, sizeLength := vint(data[idLength:])
	e = element{id: number(data[:idLength]), start: offset, body: offset + int64(idLength+sizeLength)}
	e.end = e.body + int64(size)
	unknownSize := size == 1<<(7*sizeLength)-1
	return e, idLength > 0 && !unknownSize && e.end <= limit
}

// children yields the id and content of each element in data, up to one that is malformed.
func children(data []byte) iter.Seq2[uint64, []byte] {
	return func(yield func(uint64, []byte) bool) {
		for rest := data; ; {
			e, ok := parseElement(rest, 0, int64(len(rest)))
			if !ok || !yield(e.id, rest[e.body:e.end]) {
				return
			}
			rest = rest[e.end:]
		}
	}
}

// child is the content of the first such element in data, or nil.
func child(data []byte, wanted uint64) []byte {
	for id, content := range children(data) {
		if id == wanted {
			return content
		}
	}
	return nil
}

// appendHeader writes an element's header, with a size of fixed width.
func appendHeader(to []byte, id uint64, size int64) []byte {
	to = append(to, bytes.TrimLeft(binary.BigEndian.AppendUint64(nil, id), "\x00")...)
	return binary.BigEndian.AppendUint64(to, 1<<56|uint64(size))
}
