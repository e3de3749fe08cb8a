package media

import (
	"encoding/binary"
	"slices"

	h265 "github.com/Eyevinn/mp4ff/hevc"
	"github.com/Eyevinn/mp4ff/mp4"
)

// A role is what a packet's own headers say of its place among the others. The zero value is always safe.
// An index's keyframe flag is not enough: it is also set in open GOPs, and by muxers that do not know better.
type role struct {
	restarts   bool // nothing from it on depends on anything before it
	disposable bool // nothing depends on it
}

func hasDisposableFrames(codec string) bool { return codec == "h264" || codec == "hevc" }

// role reads packet i, of the codec that ffprobe so names.
func (c *packetSource) role(codec string, i int) (role, error) {
	switch codec {
	case "mjpeg", "png", "prores":
		return role{restarts: c.packets[i].Key}, nil
	case "h264":
		if c.config() == nil {
			return role{}, nil
		}
		u, err := c.unit(i)
		return role{restarts: u.idr, disposable: !u.reference}, err
	}
	if size := c.packets[i].Size; size == 0 || size > largestPacket {
		return role{}, nil
	}
	if err := c.load(i); err != nil {
		return role{}, err
	}
	switch codec {
	case "hevc":
		if entry, ok := c.track.Entry.(*mp4.VisualSampleEntryBox); ok && entry.HvcC != nil {
			return hevcRole(c.buffer, &entry.HvcC.DecConfRec), nil
		}
	case "vp8":
		return role{restarts: c.buffer[0]&1 == 0}, nil
	case "vp9":
		return role{restarts: isVP9Keyframe(c.buffer[0])}, nil
	case "av1":
		return role{restarts: isAV1Keyframe(c.buffer)}, nil
	}
	return role{}, nil
}

func hevcRole(packet []byte, config *h265.DecConfRec) role {
	// A frame that is marked as no reference may still be one for higher temporal layers.
	sets := config.GetNalusForType(h265.NALU_SPS)
	layered := len(sets) == 0 || slices.ContainsFunc(sets, func(sps []byte) bool { return len(sps) < 3 || sps[2]&0x0E != 0 })
	r, hasSlices := role{restarts: true, disposable: !layered}, false
	for len(packet) > 0 {
		unit, rest, valid := cutUnit(packet)
		if !valid {
			return role{}
		}
		packet = rest
		switch kind := h265.GetNaluType(unit[0]); {
		case kind < h265.NALU_VPS:
			hasSlices = true
			r.restarts = r.restarts && (kind == h265.NALU_IDR_W_RADL || kind == h265.NALU_IDR_N_LP)
			r.disposable = r.disposable && kind <= h265.NALU_RASL_N && kind%2 == 0
		case kind != h265.NALU_AUD && kind != h265.NALU_SEI_PREFIX && kind != h265.NALU_SEI_SUFFIX:
			r.disposable = false
		}
	}
	if !hasSlices {
		return role{}
	}
	return r
}

// isVP9Keyframe reads a frame's first byte: a marker, the profile, show_existing_frame and frame_type.
func isVP9Keyframe(first byte) bool {
	const profile3 = 0x30 // which has one more bit before the flags
	if first&profile3 == profile3 {
		return first&0xC6 == 0x80
	}
	return first&0xCC == 0x80
}

// isAV1Keyframe reports whether a temporal unit's first frame is a keyframe that is shown at once.
func isAV1Keyframe(packet []byte) bool {
	const frameHeader, frame, hasExtension, hasSize = 3, 6, 4, 2
	for len(packet) > 2 && packet[0]&hasSize != 0 {
		kind, rest := packet[0]>>3, packet[1:]
		if packet[0]&hasExtension != 0 {
			rest = rest[1:]
		}
		size, n := binary.Uvarint(rest)
		if n <= 0 || size > uint64(len(rest)-n) {
			return false
		}
		if kind == frameHeader || kind == frame {
			return size > 0 && rest[n]>>4 == 1 // show_existing_frame 0, frame_type 0, show_frame 1
		}
		packet = rest[n+int(size):]
	}
	return false
}
