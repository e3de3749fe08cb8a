package media

import (
	"slices"

	"github.com/Eyevinn/mp4ff/avc"
)

// A plan says how each frame of a span gets into the clip. The frames are head, then the copied
// packets [copyFrom, copyTo), then tail. A whole re-encode is all head.
type plan struct {
	head, tail       []int
	copyFrom, copyTo int

	why     string // nothing is copied
	setID   uint   // for the encoder's parameter sets
	profile string
	// smallShare says that so few frames are encoded that their bytes hardly count. They then take
	// half the time, up to twice the bytes, and no B-frames.
	smallShare bool
}

func (p plan) copies() bool { return p.copyTo > p.copyFrom }

func (p plan) encoded() []int { return slices.Concat(p.head, p.tail) }

func encodeAll(sp *span, why string) plan { return plan{head: sp.frames, why: why, profile: "high"} }

// planSplice copies all that can safely be copied.
func planSplice(sp *span, source *packetSource, whole bool) (plan, error) {
	config := source.config()
	if config == nil || len(config.SPSnalus) == 0 {
		return encodeAll(sp, "the source does not list its parameter sets"), nil
	}
	sps, err := avc.ParseSPSNALUnit(config.SPSnalus[0], true)
	if err != nil {
		return encodeAll(sp, "the source has an unusual parameter set"), nil //nolint:nilerr // ffmpeg will judge it
	}
	// Interlacing and open GOPs matter only where parts are joined.
	noJoins := whole && sp.packets[0].Key && len(sp.frames) == len(sp.packets)
	if !sps.FrameMbsOnlyFlag && !noJoins {
		return encodeAll(sp, "the source is interlaced"), nil
	}
	setID, free := freeParameterSetID(config)
	if !free {
		return encodeAll(sp, "the source uses every parameter set id"), nil
	}
	for i := sp.keyFor(sp.frames[0]); i <= slices.Max(sp.frames); i++ {
		switch u, err := source.unit(i); {
		case err != nil:
			return plan{}, err
		case sp.packets[i].Key && !u.idr && !noJoins:
			return encodeAll(sp, "the source has open GOPs"), nil
		case u.foreign:
			return encodeAll(sp, "the source changes its parameter sets"), nil
		}
	}
	if noJoins {
		return plan{copyTo: len(sp.packets)}, nil
	}
	first := slices.IndexFunc(sp.frames, func(frame int) bool { return sp.packets[frame].Key })
	if first < 0 {
		return encodeAll(sp, "the span holds no keyframe"), nil
	}

	// Copying can stop wherever the packets so far are exactly the next frames to be shown.
	p := plan{head: sp.frames[:first], copyFrom: sp.frames[first], setID: setID, profile: profileName(config)}
	furthest := p.copyFrom
	for n, frame := range sp.frames[first:] {
		if frame < p.copyFrom {
			return encodeAll(sp, "the source shows frames out of order at a keyframe"), nil
		}
		if furthest = max(furthest, frame); furthest == p.copyFrom+n {
			p.copyTo, p.tail = furthest+1, sp.frames[first+n+1:]
		}
	}
	// A decoder that is not told how far the source reorders its frames would drop some in finding out.
	toldOfReordering := sps.VUI != nil && sps.VUI.BitstreamRestrictionFlag
	p.smallShare = toldOfReordering && 5*(len(p.head)+len(p.tail)) <= len(sp.frames)
	return p, nil
}

// profileName is x264's name for the source's profile. Keeping to it spares hardware decoders a
// restart at each join.
func profileName(config *avc.DecConfRec) string {
	switch config.AVCProfileIndication {
	case 66:
		return "baseline"
	case 77:
		return "main"
	}
	return "high"
}
