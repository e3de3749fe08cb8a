package frames

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

const (
	// Frames are sorted into leaves of near neighbours by each of several random trees, and only
	// those in one leaf are compared. That takes n log n, also where all frames show one room.
	trees    = 6
	leafSize = 24
	// nearFrames is the distance within which two frames can be of one shot.
	nearFrames = 2 * recoded
	// leastOverlap is the least footage that two clips must share to be matched by audio.
	leastOverlap = 4 * time.Second
)

// Repeats finds the pairs of clips that show the same moments, as indexes, the lower first. videos
// names each clip's video, and two clips of one video are never a pair. Clips that start together
// are matched by video or by audio, and those that only overlap need audio. Fingerprints that
// fail Check are skipped.
func Repeats(prints []*Fingerprint, videos []string) [][2]int {
	readings := make([]*reading, len(prints))
	var all []indexedFrame
	for clip, f := range prints {
		if r, err := f.read(); err == nil {
			readings[clip] = r
			for _, s := range r.samples {
				if s.hash.size() > flicker { // a blank frame is in many videos
					all = append(all, indexedFrame{clip: clip, hash: s.hash, nearest: -1, distance: nearFrames})
				}
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range trees {
		findNearest(all, videos, random)
	}

	candidates := map[[2]int]bool{}
	for _, frame := range all {
		if frame.nearest >= 0 {
			candidates[[2]int{min(frame.clip, frame.nearest), max(frame.clip, frame.nearest)}] = true
		}
	}
	pairs := slices.SortedFunc(maps.Keys(candidates), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	return slices.DeleteFunc(pairs, func(pair [2]int) bool {
		a, b := pair[0], pair[1]
		identical := bytes.Equal(prints[a].Picture, prints[b].Picture) && bytes.Equal(prints[a].Sound, prints[b].Sound)
		return !identical && !movesAlike(readings[a], readings[b]) && !audioMatches(readings[a], readings[b])
	})
}

// An indexedFrame knows the clip of another video that has the nearest frame found so far.
type indexedFrame struct {
	clip, nearest int
	hash          hash
	distance      float64
	side          int64 // where it lies along the direction of the present split
}

// findNearest halves the frames along the line between two of them, until few are left.
func findNearest(frames []indexedFrame, videos []string, random *rand.Rand) {
	if len(frames) <= leafSize {
		for i := range frames {
			for j := range i {
				if a, b := &frames[i], &frames[j]; videos[a.clip] != videos[b.clip] {
					distance := a.hash.distance(b.hash)
					a.keepIfNearer(b, distance)
					b.keepIfNearer(a, distance)
				}
			}
		}
		return
	}
	direction := frames[random.IntN(len(frames))].hash.minus(frames[random.IntN(len(frames))].hash)
	for i := range frames {
		frames[i].side = 0
		for k, v := range frames[i].hash {
			frames[i].side += int64(v) * int64(direction[k])
		}
	}
	// The middle of a sample is near enough to the median, and saves a sort.
	var sample [9]int64
	for i := range sample {
		sample[i] = frames[random.IntN(len(frames))].side
	}
	slices.Sort(sample[:])
	low := 0
	for i := range frames {
		if frames[i].side < sample[len(sample)/2] {
			frames[low], frames[i] = frames[i], frames[low]
			low++
		}
	}
	low = cmp.Or(low, len(frames)/2) // equal frames can be parted anywhere
	findNearest(frames[:low], videos, random)
	findNearest(frames[low:], videos, random)
}

func (f *indexedFrame) keepIfNearer(other *indexedFrame, distance float64) {
	if distance < f.distance {
		f.nearest, f.distance = other.clip, distance
	}
}

// movesAlike reports whether two clips that start together have the same frames, and change in the
// same way between them. Two moments in one still room have only the first in common.
func movesAlike(a, b *reading) bool {
	var ours, theirs []hash
	for _, s := range a.samples {
		i := slices.IndexFunc(b.samples, func(other sample) bool { return (other.at - s.at).Abs() <= jitter })
		if i >= 0 {
			ours, theirs = append(ours, s.hash), append(theirs, b.samples[i].hash)
		}
	}
	const leastFrames = 4
	if len(ours) < leastFrames {
		return false
	}
	var moved, differed, distance float64
	for i := 1; i < len(ours); i++ {
		ourChange, theirChange := ours[i].minus(ours[i-1]), theirs[i].minus(theirs[i-1])
		moved += math.Hypot(ourChange.size(), theirChange.size())
		differed += ourChange.distance(theirChange)
		distance += ours[i].distance(theirs[i])
	}
	steps := float64(len(ours) - 1)
	return distance/steps <= nearFrames && moved/steps > flicker && differed < 0.4*moved
}

// audioMatches reports whether two loudness envelopes rise and fall together at one offset, and at no other.
// A hum or a beat fits in many places, and says nothing.
func audioMatches(a, b *reading) bool {
	if len(a.cells) == 0 || len(b.cells) == 0 {
		return false
	}
	step := max(cellLength(a.length), cellLength(b.length))
	ours, theirs := a.loudness(step), b.loudness(step)
	least := max(int(leastOverlap/step), min(len(ours), len(theirs))/3, stretchCells)
	var fitting []int
	for shift := least - len(theirs); shift <= len(ours)-least; shift++ {
		x, y := ours[max(shift, 0):], theirs[max(-shift, 0):]
		// A rough look at every eleventh level rules out nearly all offsets.
		n := min(len(x), len(y))
		if n >= least && correlation(x[:n], y[:n], min(11, n/12)) > 0.6 && correlation(x[:n], y[:n], 1) > 0.88 {
			fitting = append(fitting, shift)
		}
	}
	return len(fitting) > 0 && time.Duration(fitting[len(fitting)-1]-fitting[0])*step <= max(apart, 3*step)
}

// loudness is the level at every step, less its mean over the second around it. Without that, a
// slow swell would match any other.
func (r *reading) loudness(step time.Duration) []float64 {
	width := cellLength(r.length)
	loudest := slices.MaxFunc(r.cells, func(a, b cell) int { return cmp.Compare(a[0], b[0]) })[0]
	floor := float64(loudest) - audible*levelsPerDecibel
	level := func(i int) float64 { return max(float64(r.cells[min(max(i, 0), len(r.cells)-1)][0]), floor) }
	levels := make([]float64, time.Duration(len(r.cells))*width/step)
	for i := range levels {
		// Neighbours are blended, since two clips' cells do not start together.
		at := int(time.Duration(i) * step / width)
		levels[i] = (level(at-1) + 2*level(at) + level(at+1)) / 4
		const around = 7
		for near := at - around; near <= at+around; near++ {
			levels[i] -= level(near) / (2*around + 1)
		}
	}
	return levels
}

// correlation is of every stride-th value of two series whose means are near 0. It is 0 where
// either hardly varies.
func correlation(x, y []float64, stride int) float64 {
	var xx, yy, xy float64
	for i := 0; i < len(x); i += stride {
		xx, yy, xy = xx+x[i]*x[i], yy+y[i]*y[i], xy+x[i]*y[i]
	}
	const noise = wobble * levelsPerDecibel / 2
	if least := float64(len(x)/stride) * noise * noise; xx < least || yy < least {
		return 0
	}
	return xy / math.Sqrt(xx*yy)
}
