package frames

import (
	"math/bits"
	"time"

	"github.com/benchcut/benchcut/media"
)

const (
	// tick is the step in which audio is measured and offsets are searched.
	tick        = 10 * time.Millisecond
	tickSamples = int(media.SketchRate * tick / time.Second)
	// shortestCell is far longer than a period of any voice, so no pitch or word is in an envelope.
	shortestCell = 60 * time.Millisecond

	bands = 2
	// A level counts eight to each doubling of power.
	levelsPerDecibel = 8 / 3.0103
	// silence is the level of a signal 66 dB below full scale.
	silence = 64
)

// A cell is the level of a stretch of audio, then that of its treble.
type cell [bands]uint8

// cellLength divides a clip of any length into at most maxCells.
func cellLength(length time.Duration) time.Duration {
	return max(shortestCell, (length/maxCells/tick+1)*tick)
}

// power is the mean square of each band, summed over the ticks before each tick.
type power [][bands]uint64

// extend adds length of audio, which is silent where it ends early.
func (p power) extend(audio []int16, length time.Duration) power {
	if len(p) == 0 {
		p = append(p, [bands]uint64{})
	}
	var previous int64
	for range length / tick {
		n := min(tickSamples, len(audio))
		var whole, treble int64
		for _, s := range audio[:n] {
			v := int64(s)
			whole += v * v
			treble += (v - previous) * (v - previous)
			previous = v
		}
		audio = audio[n:]
		sums := p[len(p)-1]
		sums[0] += uint64(whole) / uint64(tickSamples)
		sums[1] += uint64(treble) / uint64(tickSamples)
		p = append(p, sums)
	}
	return p
}

// cell measures that many ticks from the tick first.
func (p power) cell(first, ticks int) (c cell) {
	for band := range c {
		c[band] = level((p[first+ticks][band] - p[first][band]) / uint64(ticks))
	}
	return c
}

// level is 8 log2, by the leading four bits.
func level(power uint64) uint8 {
	if power == 0 {
		return 0
	}
	octave := bits.Len64(power) - 1
	return uint8(min(8*octave+int(power<<3>>octave&7), 255))
}

// envelope is the audio's loudness over time, which is the Sound of a Fingerprint.
func envelope(sketch *media.Sketch) []byte {
	length := readTime(appendTime(nil, sketch.Length))
	p := power{}.extend(sketch.Audio, length)
	ticks := int(cellLength(length) / tick)
	var levels []byte
	heard := false
	for first := 0; first+ticks < len(p); first += ticks {
		c := p.cell(first, ticks)
		heard = heard || c[0] > silence
		levels = append(levels, c[:]...)
	}
	if !heard {
		return nil
	}
	return levels
}
