package mp4index

import (
	"encoding/binary"
	"io"
	"slices"
)

// HasSubtitles reports whether a file has a track of subtitles, of any kind. It reads only the headers of some
// boxes, and no table. The error is ErrNoIndex for a file that is not MP4.
func HasSubtitles(file io.ReaderAt, size int64) (bool, error) {
	m := &Movie{file: file, size: size}
	movies := m.find(Range{0, size}, "moov")
	if len(movies) == 0 {
		return false, noIndex("no moov box")
	}
	// Chapters' titles are a text track too, which another track refers to as such.
	var chapters []uint32
	for _, list := range m.find(movies[0], "trak", "tref", "chap") {
		for at := int64(0); at < min(list.Size, 4*maxTopBoxes); at += 4 {
			chapters = append(chapters, binary.BigEndian.Uint32(m.word(list, at)))
		}
	}
	isChapters := func(header Range) bool {
		idAt := 12 + 8*int64(m.word(header, 0)[0]) // version 1 has longer dates
		return slices.Contains(chapters, binary.BigEndian.Uint32(m.word(header, idAt)))
	}
	for _, trak := range m.find(movies[0], "trak") {
		for _, handler := range m.find(trak, "mdia", "hdlr") {
			kind := string(m.word(handler, 8))
			if slices.Contains([]string{"sbtl", "subt", "subp", "clcp", "text"}, kind) &&
				!slices.ContainsFunc(m.find(trak, "tkhd"), isChapters) {
				return true, nil
			}
		}
	}
	return false, nil
}

// find gives the content of each box at a path of names within parent, up to one that is malformed.
func (m *Movie) find(parent Range, path ...string) (found []Range) {
	if len(path) == 0 {
		return []Range{parent}
	}
	const maxChildren = 256
	for n, offset := 0, parent.Offset; n < maxChildren && offset < parent.Offset+parent.Size; n++ {
		h, err := m.header(offset)
		if err != nil {
			break
		}
		if h.name == path[0] {
			found = append(found, m.find(Range{offset + 8, h.Size - 8}, path[1:]...)...)
		}
		offset += h.Size
	}
	return found
}

// word is four bytes of a box's content, or zeros.
func (m *Movie) word(box Range, at int64) []byte {
	if raw, _ := m.read(Range{box.Offset + at, 4}); raw != nil && at+4 <= box.Size {
		return raw
	}
	return make([]byte, 4)
}
