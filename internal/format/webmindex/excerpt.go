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
	// soundBefore and soundAfter are how far outside a span a cut reads sound.
	soundBefore = 1200 * time.Millisecond
	soundAfter  = 200 * time.Millisecond
	// interleaving is how far apart in time two tracks' neighbouring blocks may be.
	interleaving = time.Second
)

// An Excerpt is the blocks that a cut of one span needs.
type Excerpt struct {
	file   *File
	blocks []block // in the file's order
}

// Excerpt finds what a cut of [start, end) needs. Blocks keep their times, and each track its first
// one, so that playback starts when the whole file's does. A span past the end gets the last blocks,
// which tell the true length.
func (f *File) Excerpt(start, end time.Duration, soundOnly bool) (*Excerpt, error) {
	x := &Excerpt{file: f}
	if err := x.addFirstBlocks(); err != nil {
		return nil, err
	}
	s := &selection{file: f, start: start, end: end, wantsPicture: f.picture != 0 && !soundOnly}
	from := f.cueBefore(start)
	s.keyAt = f.cues[from].at
	var skipTo int64
	if len(f.sounds) > 0 {
		// A cluster of sound is ten seconds long on YouTube, and only its end may be needed.
		early := start - soundBefore
		if before := f.cueBefore(early); before < from || !s.wantsPicture {
			from, skipTo = before, f.guess(early-soundBefore/2)
		}
	}
	cluster := f.cues[from].cluster
	if from == 0 {
		cluster = f.firstCluster
	}
	err := s.choose(cluster, skipTo)
	if err == nil && s.overshot && skipTo > cluster {
		err = s.choose(cluster, 0)
	}
	if err != nil {
		return nil, err
	}
	x.blocks = append(x.blocks, s.blocks...)
	slices.SortFunc(x.blocks, func(a, b block) int { return cmp.Compare(a.start, b.start) })
	x.blocks = slices.Compact(x.blocks)
	return x, nil
}

func (x *Excerpt) addFirstBlocks() error {
	f := x.file
	unseen := slices.Clone(f.sounds)
	if f.picture != 0 {
		unseen = append(unseen, f.picture)
	}
	return f.walk(f.firstCluster, 0, func(b block) bool {
		if i := slices.Index(unseen, b.track); i >= 0 {
			x.blocks, unseen = append(x.blocks, b), slices.Delete(unseen, i, i+1)
		}
		return len(unseen) > 0
	})
}

// A selection picks a span's blocks as they pass.
type selection struct {
	file         *File
	start, end   time.Duration
	wantsPicture bool
	keyAt        time.Duration // a keyframe is due by then

	blocks     []block
	decodable  bool // a keyframe has been taken
	framesPast int
	soundPast  bool
	overshot   bool // the first block came too late for the sound
}

func (s *selection) choose(cluster, skipTo int64) error {
	f := s.file
	s.blocks, s.decodable, s.framesPast, s.soundPast, s.overshot = nil, false, 0, len(f.sounds) == 0, false
	until := f.guess(s.end)
	if s.end > f.cues[len(f.cues)-1].at+lastCluster {
		until = f.segment.end
	}
	if err := f.remote.Prefetch(max(cluster, skipTo), until); err != nil {
		return err
	}
	first := true
	err := f.walk(cluster, skipTo, func(b block) bool {
		s.overshot = s.overshot || first && skipTo > cluster && b.at > s.start-soundBefore
		first = false
		return !s.overshot && s.take(b)
	})
	if err == nil && s.wantsPicture && !s.decodable && !s.overshot {
		return noIndex("a cue does not lead to a keyframe")
	}
	return err
}

// lastCluster is longer than the last cue usually is from the end.
const lastCluster = 10 * time.Second

// take reports whether later blocks are needed.
func (s *selection) take(b block) bool {
	switch {
	case b.track == s.file.picture && s.wantsPicture:
		// Frames after the span tell how long its last one stays.
		const enoughPast = 2
		if s.decodable = s.decodable || b.key && b.at <= s.keyAt; s.decodable && s.framesPast < enoughPast {
			s.blocks = append(s.blocks, b)
			if b.at >= s.end {
				s.framesPast++
			}
		}
		s.soundPast = s.soundPast || b.at > s.end+soundAfter+interleaving
		return s.framesPast < enoughPast || !s.soundPast
	case slices.Contains(s.file.sounds, b.track):
		s.blocks = append(s.blocks, b)
		s.soundPast = s.soundPast || b.at > s.end+soundAfter
	}
	return !s.soundPast || s.wantsPicture
}

// Write writes the excerpt as a WebM file.
func (x *Excerpt) Write(w io.Writer) error {
	const timestampSize, clusterHeaderSize = 1 + 8 + 8, 4 + 8
	sizes := map[int]int64{} // of each cluster, by its first block
	total, opening := int64(len(x.file.description)), 0
	for i, b := range x.blocks {
		if i == 0 || b.cluster != x.blocks[i-1].cluster {
			opening, sizes[i] = i, timestampSize
			total += clusterHeaderSize + timestampSize
		}
		sizes[opening] += b.end - b.start
		total += b.end - b.start
	}
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	_, _ = out.Write(slices.Concat(x.file.header, appendHeader(nil, idSegment, total), x.file.description))
	for i, b := range x.blocks {
		if size, opens := sizes[i]; opens {
			header := appendHeader(appendHeader(nil, idCluster, size), idTimestamp, 8)
			_, _ = out.Write(binary.BigEndian.AppendUint64(header, uint64(b.cluster)))
		}
		data, err := x.file.read(b.start, b.end)
		if err != nil {
			return err
		}
		_, _ = out.Write(data)
	}
	return out.Flush()
}
