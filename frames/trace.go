package frames

import (
	"slices"
	"sort"
	"time"

	"github.com/benchcut/benchcut/media"
)

// A Trace is the stretch of video in which a fingerprint is looked for: a hash of every frame,
// and the power of its audio. The zero value is empty.
type Trace struct {
	length time.Duration
	frames []sample
	power  power

	// A trace of a fingerprint has only a few frames, and audio only in cells.
	sparse bool
	cells  []cell
}

// Add extends the trace by a sketch of every frame. A long video can be added piece by piece,
// in whole seconds.
func (t *Trace) Add(sketch *media.Sketch) {
	for _, sampled := range sketch.Frames {
		t.frames = append(t.frames, sample{t.length + sampled.At, hashFrame(sampled.Luma)})
	}
	t.power = t.power.extend(sketch.Audio, sketch.Length)
	t.length += sketch.Length
}

// Trace stands in for a clip that was not kept. What is found in it is always weak.
func (f *Fingerprint) Trace() (*Trace, error) {
	r, err := f.read()
	if err != nil {
		return nil, err
	}
	return &Trace{length: r.length, frames: r.samples, sparse: true, cells: r.cells}, nil
}

// frameAt is the index of the frame on screen at a time, or of the first frame before that.
func (t *Trace) frameAt(at time.Duration) int {
	return max(sort.Search(len(t.frames), func(i int) bool { return t.frames[i].at > at })-1, 0)
}

// frameTime is how long a frame usually lasts.
func (t *Trace) frameTime() time.Duration {
	if t.sparse || len(t.frames) < 2 {
		return 0
	}
	gaps := make([]time.Duration, len(t.frames)-1)
	for i := range gaps {
		gaps[i] = t.frames[i+1].at - t.frames[i].at
	}
	slices.Sort(gaps)
	return gaps[len(gaps)/2]
}

// audio is the cell of that many ticks which starts at each tick, or nil for silence.
func (t *Trace) audio(ticks int) []cell {
	var cells []cell
	for first := 0; first+ticks < len(t.power); first++ {
		cells = append(cells, t.power.cell(first, ticks))
	}
	own := int(cellLength(t.length) / tick)
	for first := 0; first <= (len(t.cells)-1)*own; first++ {
		var between cell
		i, part := first/own, first%own
		before, after := t.cells[i], t.cells[min(i+1, len(t.cells)-1)]
		for band := range between {
			between[band] = uint8((int(before[band])*(own-part) + int(after[band])*part) / own)
		}
		cells = append(cells, between)
	}
	if !slices.ContainsFunc(cells, func(c cell) bool { return c[0] > silence }) {
		return nil
	}
	return cells
}

// Length is how much video the trace covers.
func (t *Trace) Length() time.Duration { return t.length }
