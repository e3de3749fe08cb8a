package archive

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"golang.org/x/text/encoding/charmap"
)

// Go's archive/zip cannot read a zip that spans several files, and does not tell where a member lies
// without reading there. So the directory is read here, as PKWARE's APPNOTE.TXT lays it out.

const (
	localMagic, localSize     = "PK\x03\x04", 30
	entryMagic, entrySize     = "PK\x01\x02", 46
	endMagic, endSize         = "PK\x05\x06", 22
	locatorMagic, locatorSize = "PK\x06\x07", 20
	end64Magic, end64Size     = "PK\x06\x06", 56

	maxField     = math.MaxUint16 // bytes in a name, an extra field or a comment
	maxDirectory = 1 << 30
	maxSpans     = 10_000
)

func u16(b []byte) int64 { return int64(binary.LittleEndian.Uint16(b)) }
func u32(b []byte) int64 { return int64(binary.LittleEndian.Uint32(b)) }

// u64 saturates far below overflow, so that its results can be added up.
func u64(b []byte) int64 { return int64(min(binary.LittleEndian.Uint64(b), 1<<60)) }

// A SpannedError says of how many files a zip consists, where it was given another number.
type SpannedError int

func (e SpannedError) Error() string {
	return fmt.Sprintf("it is the last of %d files that `zip -s` wrote; give them their names again", int(e))
}

// A directory is where a zip's entries lie.
type directory struct {
	offset, size int64
	// starts gives the place from which the offsets of each span count.
	starts []int64
}

func findDirectory(src Source) (d directory, err error) {
	sizes := src.Sizes()
	total := sum(sizes)
	tail, err := readTail(src, total)
	if err != nil {
		return d, err
	}
	at := len(tail)
	for {
		if at = bytes.LastIndex(tail[:at], []byte(endMagic)); at < 0 {
			return d, ErrCutShort
		}
		if end := tail[at:]; len(end) >= endSize && u16(end[20:]) <= int64(len(end)-endSize) {
			break
		}
	}
	end := tail[at:]
	lastSpan, span, size, offset := u16(end[4:]), u16(end[6:]), u32(end[12:]), u32(end[16:])
	if at64 := at - locatorSize - end64Size; at64 >= 0 && string(tail[at64:at64+4]) == end64Magic &&
		string(tail[at-locatorSize:][:4]) == locatorMagic {
		at, end = at64, tail[at64:]
		lastSpan, span, size, offset = u32(end[16:]), u32(end[20:]), u64(end[40:]), u64(end[48:])
	}
	d = directory{offset: total - int64(len(tail)-at) - size, size: size}
	switch {
	case lastSpan >= maxSpans || span > lastSpan:
		return d, damaged("its last record is invalid")
	case size > maxDirectory:
		return d, fmt.Errorf("its directory is larger than the limit of %d MiB; split it", maxDirectory>>20)
	case lastSpan > 0 && lastSpan+1 != int64(len(sizes)):
		return d, SpannedError(lastSpan + 1)
	case lastSpan > 0:
		for i := range sizes {
			d.starts = append(d.starts, sum(sizes[:i]))
		}
		if d.starts[span]+offset != d.offset {
			return d, damaged("its directory is not where it should be")
		}
	case d.offset < offset && len(sizes) == 1:
		return d, ErrLastPart
	case d.offset < offset:
		return d, ErrCutShort
	default: // other data may come first, as in a zip that unpacks itself
		d.starts = []int64{d.offset - offset}
	}
	return d, nil
}

func (x *Index) readZip(ctx context.Context, src Source) error {
	d, err := findDirectory(src)
	if err != nil || d.size == 0 {
		return err
	}
	stream, err := src.Stream(ctx, d.offset, d.size)
	if err != nil {
		return err
	}
	defer stream.Close()
	entries := bufio.NewReaderSize(stream, bufferSize)
	buffer := make([]byte, entrySize+3*maxField)
	for left := d.size; left > 0; {
		if _, err := io.ReadFull(entries, buffer[:entrySize]); err != nil {
			return explain(err)
		}
		if string(buffer[:4]) != entryMagic {
			return damaged("its directory is invalid")
		}
		entry := buffer[:entrySize+u16(buffer[28:])+u16(buffer[30:])+u16(buffer[32:])]
		if _, err := io.ReadFull(entries, entry[entrySize:]); err != nil {
			return explain(err)
		}
		left -= int64(len(entry))
		if err := x.addZipEntry(entry, d.starts); err != nil {
			return err
		}
	}
	switch {
	case x.setExtents(d.offset):
		return nil
	case len(d.starts) > 1:
		return damaged("a part is cut short, or its files overlap")
	}
	return errors.New("its files overlap, as those of a decompression bomb do; get a copy that you can trust")
}

var methods = map[int64]string{9: "deflate64", 12: "bzip2", 14: "LZMA", 93: "zstd", 95: "xz", 98: "PPMd"}

func (x *Index) addZipEntry(entry []byte, starts []int64) (err error) {
	const (
		stored, deflated  = 0, 8
		encrypted         = 1
		unix              = 3
		typeMask, regular = 0o170000, 0o100000
	)
	flags, method, span := u16(entry[8:]), u16(entry[10:]), u16(entry[34:])
	m := Member{
		CRC: binary.LittleEndian.Uint32(entry[16:]), Packed: u32(entry[20:]), Size: u32(entry[24:]),
		Offset: u32(entry[42:]), Deflated: method == deflated,
	}
	rawName := entry[entrySize:][:u16(entry[28:])]
	extra := entry[entrySize+len(rawName):][:u16(entry[30:])]
	wide := extraField(extra, 0x0001) // zip64's values, for those that did not fit
	for _, value := range []*int64{&m.Size, &m.Packed, &m.Offset} {
		if *value == math.MaxUint32 && len(wide) >= 8 {
			*value, wide = u64(wide), wide[8:]
		}
	}
	if span == math.MaxUint16 && len(wide) >= 4 {
		span = u32(wide)
	}
	name := decodeName(rawName, extra)
	if m.Name, err = safeName(name); err != nil || strings.HasSuffix(name, "/") || strings.HasSuffix(name, `\`) {
		return err
	}
	if len(starts) == 1 {
		span = 0
	}
	switch fileType := u16(entry[40:]) & typeMask; {
	case len(x.Members) == maxMembers:
		return errTooMany
	case span >= int64(len(starts)):
		return damaged("its directory is invalid")
	case flags&encrypted != 0:
		m.Refusal = "it is encrypted; unpack it first, with its password"
	case entry[5] == unix && fileType != 0 && fileType != regular:
		m.Refusal = refuseLink
	case method != stored && method != deflated:
		m.Refusal = fmt.Sprintf("it is packed with %s, and only stored and deflated files are read; unpack it first",
			cmp.Or(methods[method], fmt.Sprint("method ", method)))
	case isBomb(m.Size, m.Packed):
		m.Refusal = errBomb.Error()
	}
	m.Offset += starts[span]
	x.Members = append(x.Members, m)
	return nil
}

func extraField(extra []byte, id int64) []byte {
	for len(extra) >= 4 && u16(extra[2:]) <= int64(len(extra)-4) {
		field := extra[4:][:u16(extra[2:])]
		if u16(extra) == id {
			return field
		}
		extra = extra[4+len(field):]
	}
	return nil
}

// decodeName ignores the flag for UTF-8, which many programs do not set.
func decodeName(raw, extra []byte) string {
	if unicode := extraField(extra, 0x7075); len(unicode) > 5 && u32(unicode[1:]) == int64(crc32.ChecksumIEEE(raw)) {
		return string(unicode[5:])
	}
	if !utf8.Valid(raw) {
		raw, _ = charmap.CodePage437.NewDecoder().Bytes(raw) // every byte has a meaning
	}
	return string(raw)
}

// setExtents lets each member reach to the next, since only its own header tells where its data starts.
// It reports whether each has room for that.
func (x *Index) setExtents(end int64) bool {
	slices.SortFunc(x.Members, func(a, b Member) int { return cmp.Compare(a.Offset, b.Offset) })
	for i := len(x.Members) - 1; i >= 0; i-- {
		m := &x.Members[i]
		if m.Offset+localSize+m.Packed > end {
			return false
		}
		m.Extent, end = min(end-m.Offset, localSize+2*maxField+m.Packed), m.Offset
	}
	return true
}

// openZipMember reads past a member's header.
func openZipMember(r *bufio.Reader, m *Member) (io.Reader, error) {
	var header [localSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	if string(header[:4]) != localMagic {
		return nil, damaged("its header is not where the directory says")
	}
	if _, err := r.Discard(int(u16(header[26:]) + u16(header[28:]))); err != nil || !m.Deflated {
		return r, err
	}
	return flate.NewReader(r), nil
}

// readTail reads the end records, and the room for a comment only if there may be one, since a store may download it.
func readTail(src io.ReaderAt, total int64) (tail []byte, err error) {
	for _, comment := range []int64{0, maxField} {
		tail = make([]byte, min(total, end64Size+locatorSize+endSize+comment))
		if _, err = src.ReadAt(tail, total-int64(len(tail))); err != nil {
			return nil, err
		}
		if end := tail[max(0, len(tail)-endSize):]; len(end) == endSize && string(end[:4]) == endMagic && u16(end[20:]) == 0 {
			break
		}
	}
	return tail, nil
}
