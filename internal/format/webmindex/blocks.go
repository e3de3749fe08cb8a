package webmindex

import (
	"encoding/binary"
	"slices"
	"time"
)

// A block is one frame, or a few of audio.
type block struct {
	element
	track   uint64
	cluster int64 // its cluster's timestamp
	at      time.Duration
	key     bool
}

// maxBlockHeader holds a track's number, a time and flags.
const maxBlockHeader = 11

// walk calls visit with each block from the cluster at offset on, until it returns false. With
// skipTo inside that cluster, it may leave out the blocks before that place.
func (f *File) walk(offset, skipTo int64, visit func(block) bool) error {
	for offset < f.segment.end {
		cluster, err := f.element(offset, f.segment.end)
		if err != nil {
			return err
		}
		if offset = cluster.end; cluster.id != idCluster {
			continue
		}
		if more, err := f.walkCluster(cluster, skipTo, visit); !more || err != nil {
			return err
		}
	}
	return nil
}

func (f *File) walkCluster(cluster element, skipTo int64, visit func(block) bool) (more bool, err error) {
	timestamp := int64(-1)
	for offset := cluster.body; offset < cluster.end; {
		e, err := f.element(offset, cluster.end)
		if err != nil {
			return false, err
		}
		offset = e.end
		switch e.id {
		case idTimestamp:
			data, err := f.read(e.body, e.end)
			if err != nil {
				return false, err
			}
			timestamp = int64(number(data))
			if offset, err = f.findBlock(offset, skipTo, cluster.end); err != nil {
				return false, err
			}
		case idSimpleBlock, idBlockGroup:
			b, err := f.readBlock(e, timestamp)
			if err != nil || !visit(b) {
				return false, err
			}
		}
	}
	return true, nil
}

func (f *File) readBlock(e element, timestamp int64) (block, error) {
	b := block{element: e, cluster: timestamp}
	end := e.end
	if e.id == idSimpleBlock {
		end = min(end, e.body+maxBlockHeader)
	}
	data, err := f.read(e.body, end)
	if err != nil {
		return b, err
	}
	if e.id == idBlockGroup {
		b.key, data = child(data, idReferenceBlock) == nil, child(data, idBlock)
	}
	track, n := vint(data)
	if n == 0 || len(data) < n+3 || timestamp < 0 {
		return b, noIndex("a block has no time")
	}
	b.track = track
	b.at = time.Duration(timestamp+int64(int16(binary.BigEndian.Uint16(data[n:])))) * f.tick
	b.key = b.key || e.id == idSimpleBlock && data[n+2]&0x80 != 0
	return b, nil
}

// findBlock returns the start of a block at or after skipTo, or else fallback. Nothing lists a
// cluster's blocks, so one is known by beginning a chain of them: sureChain in a row, or fewer that
// end exactly where the cluster does. Each matches some twenty bits.
func (f *File) findBlock(fallback, skipTo, clusterEnd int64) (int64, error) {
	const window, sureChain = 64 << 10, 4
	if skipTo <= fallback || skipTo >= clusterEnd {
		return fallback, nil
	}
	for start := skipTo; start < min(skipTo+window, clusterEnd); start++ {
		offset := start
		for n := 0; ; n++ {
			if n == sureChain || offset == clusterEnd && n > 1 {
				return start, nil
			}
			next, err := f.afterBlock(offset, clusterEnd, window)
			if err != nil {
				return 0, err
			}
			if offset = next; next == 0 {
				break
			}
		}
	}
	return fallback, nil
}

// afterBlock is the end of what looks like a simple block of at most maxSize at offset, or else 0.
func (f *File) afterBlock(offset, limit, maxSize int64) (int64, error) {
	data, err := f.read(offset, min(offset+maxHeader+maxBlockHeader, limit))
	if err != nil {
		return 0, err
	}
	e, ok := parseElement(data, offset, limit)
	if !ok || e.id != idSimpleBlock || e.end-e.body > maxSize {
		return 0, nil
	}
	head := data[e.body-offset:]
	track, n := vint(head)
	const unusedFlags = 0x70
	if n != 1 || len(head) < 4 || head[3]&unusedFlags != 0 ||
		track != f.videoTrack && !slices.Contains(f.audioTracks, track) {
		return 0, nil
	}
	return e.end, nil
}
