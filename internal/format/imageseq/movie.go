package imageseq

import (
	"io"
	"math"

	"github.com/Eyevinn/mp4ff/mp4"
)

// The range of rates, in frames a second.
const (
	MinRate = 0.001
	MaxRate = 1000
)

// maxImageBytes is more than an 8K frame takes as a 16-bit PNG.
const maxImageBytes = 256 << 20

// A Frame is one image of a Movie.
type Frame struct {
	Name string
	Size int64
}

// A Movie shows each of its frames for as long, the first at time 0.
type Movie struct {
	Frames []Frame
	Rate   float64 // from MinRate to MaxRate
}

// Size is how many bytes Write writes.
func (m Movie) Size() int64 {
	size := int64(0)
	for _, box := range m.head(picture{codec: "jpeg"}) {
		size += int64(box.Size())
	}
	return size
}

// Write writes the file, with the bytes that read gives for each frame. Locks have the file's hash, so the same
// images must always give the same bytes.
func (m Movie) Write(w io.Writer, read func(Frame) ([]byte, error)) error {
	const replace = "replace it, or make a video file of the frames"
	var first picture
	for i, frame := range m.Frames {
		if frame.Size > maxImageBytes {
			return refuse(replace, "%q is larger than the limit of %d MiB", frame.Name, maxImageBytes>>20)
		}
		data, err := read(frame)
		if err != nil {
			return err
		}
		p, err := describe(data)
		switch {
		case int64(len(data)) != frame.Size:
			return refuse("run again", "%q changed while it was read", frame.Name)
		case err != nil:
			return refuse(replace, "%q %v", frame.Name, err)
		case min(p.width, p.height) < 1 || max(p.width, p.height) > math.MaxUint16:
			return refuse(replace, "%q is %v, which no video can be", frame.Name, p)
		case i > 0 && p != first:
			return refuse("save all the frames in one size and format",
				"%q is %v, and %q is %v", m.Frames[0].Name, first, frame.Name, p)
		case i == 0:
			first = p
			for _, box := range m.head(p) {
				if err := box.Encode(w); err != nil {
					return err
				}
			}
		}
		if _, err := w.Write(data); err != nil {
			return err
		}
	}
	return nil
}

// head is the boxes that come before the images. The last one's size includes them.
func (m Movie) head(p picture) []mp4.Box {
	timescale, step := fraction(m.Rate)
	count := uint32(len(m.Frames))
	trak := mp4.CreateEmptyTrak(1, timescale, "video", "und")
	trak.Mdia.Hdlr.Name = "frames"
	trak.Tkhd.Width, trak.Tkhd.Height = mp4.Fixed32(p.width<<16), mp4.Fixed32(p.height<<16)
	header := mp4.CreateMvhd()
	header.Timescale, header.NextTrackID, header.Duration = timescale, 2, uint64(count)*uint64(step)
	trak.Tkhd.Duration, trak.Mdia.Mdhd.Duration = header.Duration, header.Duration

	entry := mp4.CreateVisualSampleEntryBox(p.codec, uint16(p.width), uint16(p.height), nil)
	entry.CompressorName = ""
	table := trak.Mdia.Minf.Stbl
	table.Stsd.AddChild(entry)
	table.Stts.SampleCount, table.Stts.SampleTimeDelta = []uint32{count}, []uint32{step}
	_ = table.Stsc.AddEntry(1, count, 1) // fails only if the first chunk is not 1
	table.Stsz.SampleNumber, table.Stco.ChunkOffset = count, []uint32{0}
	var payload uint64
	for _, frame := range m.Frames {
		table.Stsz.SampleSize = append(table.Stsz.SampleSize, uint32(frame.Size))
		payload += uint64(frame.Size)
	}

	ftyp, moov := mp4.NewFtyp("isom", 0x200, []string{"isom"}), mp4.NewMoovBox()
	mdat := &mp4.MdatBox{LargeSize: true}
	moov.AddChild(header)
	moov.AddChild(trak)
	mdat.SetLazyDataSize(payload)
	table.Stco.ChunkOffset[0] = uint32(ftyp.Size() + moov.Size() + mdat.HeaderSize())
	return []mp4.Box{ftyp, moov, mdat}
}

// fraction finds the ratio that a rate stands for, such as 1/3 or 30000/1001, or else the nearest in thousandths.
// With maxFrames, its denominator keeps a duration within 32 bits.
func fraction(rate float64) (frames, seconds uint32) {
	for den := 1.0; den <= 1001; den++ {
		if num := math.Round(rate * den); math.Abs(num-rate*den) < 1e-6 {
			return uint32(num), uint32(den)
		}
	}
	return uint32(math.Round(rate * 1000)), 1000
}
