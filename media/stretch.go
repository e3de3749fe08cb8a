package media

import (
	"cmp"
	"slices"
	"time"
)

// Rough processor times, by which work is shared out. They change no result.
const (
	decodePerPixel   = 2 * time.Nanosecond
	compressPerPixel = 6 * time.Nanosecond
	keyframeCost     = 2                     // in other frames
	packetInputCost  = 4 * time.Millisecond  // of one more input of ffmpeg that holds chosen packets
	directInputCost  = 30 * time.Millisecond // of one that ffmpeg has to probe and seek in
)

// A stretch is the packets from a keyframe to the last that some pictures need. It is the least work that can
// be given to a decoder.
type stretch struct {
	first, last int
	pictures    []picture
	packets     []int // those that are decoded
	// restarts is set where the first packet makes a decoder forget all before it, so that the stretch
	// can follow any other in one input.
	restarts bool
	work     time.Duration
}

// packetSource is where a strategy gets the order's packets, or nil where ffmpeg reads the source itself.
func (o *jpegOrder) packetSource(how strategy) *packetSource {
	switch v := o.video; {
	case v.track != nil:
		return &packetSource{file: v.file, track: v.track, packets: o.span.packets}
	case v.blocks != nil && how == spliceAndSkip:
		return &packetSource{file: v.file, track: v.blocks.track, packets: o.span.packets}
	}
	return nil
}

// stretches plans the order's decoding, in the order of the file.
func (o *jpegOrder) stretches(how strategy) ([]stretch, error) {
	source, sp := o.packetSource(how), o.span
	perFrame := decodePerPixel * time.Duration(o.format.Width*o.format.Height)
	pictures := slices.Concat(o.pictures...)
	slices.SortFunc(pictures, func(a, b picture) int {
		return cmp.Or(cmp.Compare(sp.packets[a.frame].PTS, sp.packets[b.frame].PTS), cmp.Compare(a.frame, b.frame),
			cmp.Compare(a.size.X, b.size.X), cmp.Compare(a.size.Y, b.size.Y))
	})

	var all []stretch
	for _, p := range slices.Compact(pictures) {
		next := stretch{first: sp.keyFor(p.frame), last: p.frame, pictures: []picture{p}}
		decodedFrom, inputCost := next.first, packetInputCost
		switch {
		case how == decodeLeadIn:
			next.first, decodedFrom = 0, 0
		case source == nil:
			decodedFrom, inputCost = sp.keyFor(sp.frameAt(sp.timeOf(next.first)-seekMargin)), directInputCost
		case how == spliceAndSkip:
			role, err := source.role(o.format.Codec, next.first)
			if err != nil {
				return nil, err
			}
			if next.restarts = role.restarts; next.restarts {
				inputCost = 0
			}
		}
		if n := len(all) - 1; n >= 0 {
			previous := &all[n]
			// Decoding on is cheaper than starting again.
			near := decodedFrom <= previous.last || perFrame*time.Duration(decodedFrom-previous.last-1) < inputCost
			if near && previous.first <= next.first && len(previous.pictures) < maxStills {
				previous.last, previous.pictures = max(previous.last, p.frame), append(previous.pictures, p)
				continue
			}
			next.restarts = next.restarts && next.first > previous.last
		}
		next.work = inputCost + perFrame*time.Duration(keyframeCost+next.first-decodedFrom)
		all = append(all, next)
	}

	for i := range all {
		s := &all[i]
		if err := s.choosePackets(source, o.format.Codec, how); err != nil {
			return nil, err
		}
		s.work += perFrame * time.Duration(len(s.packets))
		for _, p := range s.pictures {
			s.work += compressPerPixel * time.Duration(p.size.X*p.size.Y)
		}
	}
	return all, nil
}

// choosePackets leaves out the frames that are not wanted and that no other refers to, where it can tell.
func (s *stretch) choosePackets(source *packetSource, codec string, how strategy) error {
	wanted := map[int]bool{s.first: true}
	for _, p := range s.pictures {
		wanted[p.frame] = true
	}
	for i := s.first; i <= s.last; i++ {
		if source != nil && how == spliceAndSkip && hasDisposableFrames(codec) {
			role, err := source.role(codec, i)
			if err != nil {
				return err
			}
			if role.disposable && !wanted[i] {
				continue
			}
		}
		s.packets = append(s.packets, i)
	}
	return nil
}
