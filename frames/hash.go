package frames

import (
	"image"
	"math"

	"github.com/benchcut/benchcut/media"
)

const (
	hashSide  = 32 // a frame is reduced to this many cells each way
	hashSums  = 32
	hashBytes = hashSums * 3 / 2 // 12 bits each

	// A frame is brought to this spread of brightness before it is hashed, so that a change of
	// range or contrast does not count. A flatter frame than leastSpread is amplified no further.
	usualSpread = 64
	leastSpread = 24
	// hashUnit is how many steps of a sum make one grey level.
	hashUnit = 8
)

// A hash is a count sketch of a frame: each cell is added to, or taken from, one of a few sums.
// The distance between two hashes estimates the RMS difference between the frames, however
// small that is. A hash of bits would not do: it spends them on the room, and two moments of one
// conversation get the same bits.
type hash [hashSums]int16

// scatter gives each cell its sum and its sign. The generator is spelled out because the table
// is part of the lock's format.
var scatter = func() (table [hashSide * hashSide]struct{ sum, sign int8 }) {
	for i := range table {
		table[i].sum, table[i].sign = int8(i%hashSums), int8(i/hashSums%2*2-1)
	}
	state := uint64(1)
	for i := len(table) - 1; i > 0; i-- {
		state = state*6364136223846793005 + 1442695040888963407
		j := (state >> 33) % uint64(i+1)
		table[i], table[j] = table[j], table[i]
	}
	return table
}()

func hashFrame(luma *image.Gray) hash {
	const (
		pixels = 4 // in a cell
		cells  = hashSide * hashSide
		// This compiles only if a sampled frame is two pixels to a cell each way.
		_ = uint(media.SampledFrameSize-2*hashSide) + uint(2*hashSide-media.SampledFrameSize)
	)
	var sums [hashSums]int64
	var total, squares int64
	for y := range hashSide {
		upper, lower := luma.Pix[2*y*luma.Stride:], luma.Pix[(2*y+1)*luma.Stride:]
		for x, to := range scatter[y*hashSide:][:hashSide] {
			v := int64(upper[2*x]) + int64(upper[2*x+1]) + int64(lower[2*x]) + int64(lower[2*x+1])
			// Each sum has as many cells of either sign, so the mean brightness drops out.
			sums[to.sum] += int64(to.sign) * v
			total += v
			squares += v * v
		}
	}
	// IEEE 754 fixes the result of a square root, so this is the same on every machine.
	spread := max(int64(math.Sqrt(float64(cells*squares-total*total))), leastSpread*pixels*cells)
	const rootOfCellsPerSum = 5657 // thousandths
	var h hash
	for i, sum := range sums {
		v := sum * cells * usualSpread * hashUnit * 1000 / (spread * rootOfCellsPerSum)
		h[i] = int16(min(max(v, -2048), 2047))
	}
	return h
}

func (h hash) append(b []byte) []byte {
	for i := 0; i < hashSums; i += 2 {
		first, second := uint16(h[i]+2048), uint16(h[i+1]+2048)
		b = append(b, byte(first>>4), byte(first<<4|second>>8), byte(second))
	}
	return b
}

func readHash(b []byte) (h hash) {
	for i := 0; i < hashSums; i, b = i+2, b[3:] {
		h[i] = (int16(b[0])<<4 | int16(b[1])>>4) - 2048
		h[i+1] = (int16(b[1]&15)<<8 | int16(b[2])) - 2048
	}
	return h
}

// minus is the hash of the difference between two frames.
func (h hash) minus(other hash) hash {
	for i := range h {
		h[i] -= other[i]
	}
	return h
}

// size is in grey levels, RMS.
func (h hash) size() float64 {
	var squares int64
	for _, v := range h {
		squares += int64(v) * int64(v)
	}
	return math.Sqrt(float64(squares)/hashSums) / hashUnit
}

func (h hash) distance(other hash) float64 { return h.minus(other).size() }
