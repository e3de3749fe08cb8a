package webmindex

import "io"

// MayHaveSubtitles is false for a WebM or Matroska file whose head lists its tracks, with none of subtitles
// among them. The error is ErrNotWebM for a file of another kind.
func MayHaveSubtitles(file io.ReaderAt, size int64) (bool, error) {
	const subtitleType = 0x11
	offset := int64(0)
	for n := range maxTopElements {
		header := make([]byte, maxHeader)
		length, _ := file.ReadAt(header, offset) // too few bytes make no element
		e, fits := parseElement(header[:length], offset, size)
		switch {
		case n == 0 && e.id != idHeader:
			return false, ErrNotWebM
		case e.id == idSegment: // a recording does not state its size
			offset = e.body
		case !fits || e.id == idCluster || e.id == idTracks && e.end-e.body > maxElement:
			return true, nil
		case e.id == idTracks:
			tracks := make([]byte, e.end-e.body)
			if _, err := file.ReadAt(tracks, e.body); err != nil {
				return false, err
			}
			for id, entry := range children(tracks) {
				if id == idTrackEntry && number(child(entry, idTrackType)) == subtitleType {
					return true, nil
				}
			}
			return false, nil
		default:
			offset = e.end
		}
	}
	return true, nil
}
