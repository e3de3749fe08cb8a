package webmindex

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"slices"
	"time"
)

const (
	// audioBefore and audioAfter are how far outside a span a cut reads audio.
	audioBefore = 1200 * time.Millisecond
	audioAfter  = 200 * time.Millisecond
	// interleaving is how far apart in time two tracks' neighbouring blocks may be.
	interleaving = time.Second
)

// A Part is the blocks that a cut of one span needs.
type Part struct {
	file   *File
	blocks []block // in the file's order
}

// Part finds what a cut of [start, end) needs. Blocks keep their times, and each track its first
// one, so that playback starts when the whole file's does. A span past the end gets the last blocks,
// which tell the true length.
func (f *File) Part(start, end time.Duration, audioOnly bool) (*Part, error) {
	blocks, err := f.firstBlocks()
	if err != nil {
		return nil, err
	}
	s := &selection{file: f, start: start, end: end, wantsVideo: f.videoTrack != 0 && !audioOnly}
	from := f.cueBefore(start)
	s.keyAt = f.cues[from].at
	var skipTo int64
	if len(f.audioTracks) > 0 {
		// A cluster of audio is ten seconds long on YouTube, and only its end may be needed.
		early := start - audioBefore
		if before := f.cueBefore(early); before < from || !s.wantsVideo {
			from, skipTo = before, f.estimateOffset(early-audioBefore/2)
		}
	}
	cluster := f.cues[from].cluster
	if from == 0 {
		cluster = f.firstCluster
	}
	err = s.choose(cluster, skipTo)
	if err == nil && s.overshot && skipTo > cluster {
		err = s.choose(cluster, 0)
	}
	if err != nil {
		return nil, err
	}
	blocks = append(blocks, s.blocks...)
	slices.SortFunc(blocks, func(a, b block) int { return cmp.Compare(a.start, b.start) })
	return &Part{f, slices.Compact(blocks)}, nil
}

func (f *File) firstBlocks() (blocks []block, err error) {
	unseen := slices.Clone(f.audioTracks)
	if f.videoTrack != 0 {
		unseen = append(unseen, f.videoTrack)
	}
	err = f.walk(f.firstCluster, 0, func(b block) bool {
		if i := slices.Index(unseen, b.track); i >= 0 {
			blocks, unseen = append(blocks, b), slices.Delete(unseen, i, i+1)
		}
		return len(unseen) > 0
	})
	return blocks, err
}

// A selection picks a span's blocks as they pass.
type selection struct {
	file       *File
	start, end time.Duration
	wantsVideo bool
	keyAt      time.Duration // a keyframe is due by then

	blocks     []block
	decodable  bool // a keyframe has been taken
	framesPast int
	audioPast  bool
	overshot   bool // the first block came too late for the audio
}

func (s *selection) choose(cluster, skipTo int64) error {
	f := s.file
	s.blocks, s.decodable, s.framesPast, s.audioPast, s.overshot = nil, false, 0, len(f.audioTracks) == 0, false
	until := f.estimateOffset(s.end)
	if s.end > f.cues[len(f.cues)-1].at+lastCluster {
		until = f.segment.end
	}
	if err := f.remote.Prefetch(max(cluster, skipTo), until); err != nil {
		return err
	}
	first := true
	err := f.walk(cluster, skipTo, func(b block) bool {
		s.overshot = s.overshot || first && skipTo > cluster && b.at > s.start-audioBefore
		first = false
		return !s.overshot && s.take(b)
	})
	if err == nil && s.wantsVideo && !s.decodable && !s.overshot {
		return noIndex("a cue does not lead to a keyframe")
	}
	return err
}

// lastCluster is longer than the last cue usually is from the end.
const lastCluster = 10 * time.Second

// take reports whether later blocks are needed.
func (s *selection) take(b block) bool {
	switch {
	case b.track == s.file.videoTrack && s.wantsVideo:
		// Frames after the span tell how long its last one stays.
		const enoughPast = 2
		if s.decodable = s.decodable || b.key && b.at <= s.keyAt; s.decodable && s.framesPast < enoughPast {
			s.blocks = append(s.blocks, b)
			if b.at >= s.end {
				s.framesPast++
			}
		}
		s.audioPast = s.audioPast || b.at > s.end+audioAfter+interleaving
		return s.framesPast < enoughPast || !s.audioPast
	case slices.Contains(s.file.audioTracks, b.track):
		s.blocks = append(s.blocks, b)
		s.audioPast = s.audioPast || b.at > s.end+audioAfter
	}
	return !s.audioPast || s.wantsVideo
}

// Write writes the part as a WebM file.
func (p *Part) Write(w io.Writer) error {
	const timestampSize, clusterHeaderSize = 1 + 8 + 8, 4 + 8
	sizes := map[int]int64{} // of each cluster, by its first block
	total, opening := int64(len(p.file.description)), 0
	for i, b := range p.blocks {
		if i == 0 || b.cluster != p.blocks[i-1].cluster {
			opening, sizes[i] = i, timestampSize
			total += clusterHeaderSize + timestampSize
		}
		sizes[opening] += b.end - b.start
		total += b.end - b.start
	}
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	_, _ = out.Write(slices.Concat(p.file.header, appendHeader(nil, idSegment, total), p.file.description))
	for i, b := range p.blocks {
		if size, opens := sizes[i]; opens {
			header := appendHeader(appendHeader(nil, idCluster, size), idTimestamp, 8)
			_, _ = out.Write(binary.BigEndian.AppendUint64(header, uint64(b.cluster)))
		}
		data, err := p.file.read(b.start, b.end)
		if err != nil {
			return err
		}
		_, _ = out.Write(data)
	}
	return out.Flush()
}
