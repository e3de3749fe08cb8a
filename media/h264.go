package media

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/Eyevinn/mp4ff/avc"
	"github.com/Eyevinn/mp4ff/bits"
	"github.com/Eyevinn/mp4ff/mp4"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// A packetSource is packets whose bytes can be copied, in decoding order, with the track that describes them.
type packetSource struct {
	file    *os.File
	track   *mp4index.Track
	packets []mp4index.Sample
	units   map[int]accessUnit
	buffer  []byte
}

// An accessUnit is what the headers in one H.264 packet say of it.
type accessUnit struct {
	idr       bool // nothing after it refers to anything before it
	reference bool // later frames may need it
	framed    bool // it starts with a delimiter or parameter sets of its own
	foreign   bool // it has parameter sets that the track's description lacks
}

// config is the track's H.264 description, or nil for another codec.
func (c *packetSource) config() *avc.DecConfRec {
	if entry, ok := c.track.Entry.(*mp4.VisualSampleEntryBox); ok && entry.AvcC != nil {
		return &entry.AvcC.DecConfRec
	}
	return nil
}

func parameterSets(config *avc.DecConfRec) [][]byte {
	return slices.Concat(config.SPSnalus, config.PPSnalus)
}

const (
	nalLengthSize = 4 // mp4ff reads no track with another
	largestPacket = 1 << 28
)

// from is the packets from the i-th on.
func (c *packetSource) from(i int) *packetSource {
	if c == nil || i == 0 {
		return c
	}
	return &packetSource{file: c.file, track: c.track, packets: c.packets[i:]}
}

// unit reads the NAL unit headers of packet i.
func (c *packetSource) unit(i int) (accessUnit, error) {
	if u, ok := c.units[i]; ok {
		return u, nil
	}
	if c.packets[i].Size > largestPacket {
		return accessUnit{}, c.damaged(i)
	}
	if err := c.load(i); err != nil {
		return accessUnit{}, err
	}
	u, valid := parseUnit(c.buffer, c.config())
	if !valid {
		return u, c.damaged(i)
	}
	if c.units == nil {
		c.units = map[int]accessUnit{}
	}
	c.units[i] = u
	return u, nil
}

// load reads packet i into the buffer.
func (c *packetSource) load(i int) error {
	packet := c.packets[i]
	c.buffer = slices.Grow(c.buffer[:0], int(packet.Size))[:packet.Size]
	_, err := c.file.ReadAt(c.buffer, packet.Offset)
	if errors.Is(err, io.EOF) {
		return errTruncated(c.file)
	}
	return err
}

func (c *packetSource) damaged(i int) error {
	name := filepath.Base(c.file.Name())
	return fmt.Errorf("%s is %w: the frame at byte %d is not H.264", name, ErrDamaged, c.packets[i].Offset)
}

// cutUnit splits the first NAL unit, which is not empty, from a packet of H.264 or HEVC.
func cutUnit(packet []byte) (unit, rest []byte, valid bool) {
	if len(packet) <= nalLengthSize {
		return nil, nil, false
	}
	size, rest := int64(binary.BigEndian.Uint32(packet)), packet[nalLengthSize:]
	if size == 0 || size > int64(len(rest)) {
		return nil, nil, false
	}
	return rest[:size], rest[size:], true
}

func parseUnit(packet []byte, config *avc.DecConfRec) (u accessUnit, valid bool) {
	for len(packet) > 0 {
		unit, rest, whole := cutUnit(packet)
		if !whole {
			return u, false
		}
		header, nal := unit[0], bytes.TrimRight(unit, "\x00")
		packet = rest

		switch kind := avc.GetNaluType(header); {
		case avc.IsVideoNaluType(kind):
			// An encoder escapes every run of zeros, so this is a block that was lost or never written.
			if bytes.Contains(nal, []byte{0, 0, 0}) {
				return u, false
			}
			const refIDC = 0x60
			valid = true
			u.idr, u.reference = kind == avc.NALU_IDR, u.reference || header&refIDC != 0
		case kind == avc.NALU_AUD:
			u.framed = true
		case kind == avc.NALU_SPS || kind == avc.NALU_PPS:
			known := slices.ContainsFunc(parameterSets(config), func(set []byte) bool {
				return bytes.Equal(bytes.TrimRight(set, "\x00"), nal)
			})
			u.framed, u.reference, u.foreign = true, true, u.foreign || !known
		}
	}
	return u, valid
}

// needed lists the packets without which the wanted frames cannot be decoded: for each, the
// reference frames since its keyframe. It is nil where skipping the others is not known to be safe.
func (c *packetSource) needed(sp *span, wanted []int) ([]int, error) {
	if c == nil || c.config() == nil {
		return nil, nil
	}
	needed, scanned := slices.Clone(wanted), 0
	for _, frame := range slices.Sorted(slices.Values(wanted)) {
		key := sp.keyFor(frame)
		if u, err := c.unit(key); err != nil || !u.idr {
			return nil, err
		}
		for i := max(key, scanned); i <= frame; i++ {
			u, err := c.unit(i)
			if err != nil {
				return nil, err
			}
			if u.reference {
				needed = append(needed, i)
			}
		}
		scanned = frame + 1
	}
	slices.Sort(needed)
	return slices.Compact(needed), nil
}

// freeParameterSetID finds an id that none of the source's parameter sets has. x264 gives one id to
// both of its own.
func freeParameterSetID(config *avc.DecConfRec) (id uint, found bool) {
	taken := map[uint]bool{}
	for _, set := range parameterSets(config) {
		r := bits.NewEBSPReader(bytes.NewReader(set))
		if avc.GetNaluType(byte(r.Read(8))) == avc.NALU_SPS {
			r.Read(24) // profile, constraints and level
		}
		taken[r.ReadExpGolomb()] = true
	}
	const ids = 32
	for id < ids && taken[id] {
		id++
	}
	return id, id < ids
}

// inBand is a description's parameter sets as the start of a packet.
func inBand(config *avc.DecConfRec) []byte {
	var prefix []byte
	for _, set := range parameterSets(config) {
		prefix = append(binary.BigEndian.AppendUint32(prefix, uint32(len(set))), set...)
	}
	return prefix
}
