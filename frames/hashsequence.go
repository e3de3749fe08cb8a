package frames

import (
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/benchcut/benchcut/media"
)

// A HashSequence is the hashes of a stretch of video at every media.SampledFrameStep. Unlike a Fingerprint it is
// dense enough to show repeated footage at any offset without the help of audio.
type HashSequence []byte

// Add appends the next sampled frame.
func (r *HashSequence) Add(luma *image.Gray) { *r = hashFrame(luma).append(*r) }

// Cut copies the part from start to end.
func (r HashSequence) Cut(start, end time.Duration) HashSequence {
	place := func(t time.Duration) int { return min(int(t/media.SampledFrameStep)*hashBytes, len(r)) }
	return slices.Clone(r[place(start+media.SampledFrameStep-1):max(place(end), place(start+media.SampledFrameStep-1))])
}

func (r HashSequence) hashes() []hash {
	var hashes []hash
	for packed := range slices.Chunk(r[:len(r)/hashBytes*hashBytes], hashBytes) {
		hashes = append(hashes, readHash(packed))
	}
	return hashes
}

const (
	// minSharedFrames is the shortest footage that counts as a repeat: 5 s.
	minSharedFrames = int(5 * time.Second / media.SampledFrameStep)
	// motionLag is how far apart the sampled frames are whose change is compared. Two sequences' frames can
	// be half a step out, which must be small beside it.
	motionLag = 10
	// minMotion is a change that rounding alone does not make.
	minMotion = 0.3
	// maxMotionMismatch bounds the mean difference between two sequences' changes, as a share of their size. It
	// is 0 for a copy, about 0.3 for one that is re-encoded and half a step out, and 1 for other footage.
	maxMotionMismatch = 0.45
	// codingNoise is how far two encodings of one frame, with the same settings, are apart.
	codingNoise = 2.0
	// indexStride thins the sampled frames among which neighbours are sought.
	indexStride = 3
)

// Loops reports whether the sequence's start repeats three times in a row, as an animated backdrop does.
func (r HashSequence) Loops() bool {
	hashes := r.hashes()
	start := hashes[:min(2*minSharedFrames, len(hashes))]
	for period := motionLag; 2*period < len(hashes); period++ {
		if sequencesMatch(start, hashes[period:], minSharedFrames, false) &&
			sequencesMatch(start, hashes[2*period:], minSharedFrames, false) {
			return true
		}
	}
	return false
}

// SharedFootage finds the pairs of sequences that show some of the same moments, as indexes, the lower
// first and in order. The pairs for which exact is true must have the very same frames: where a
// backdrop loops, moving alike proves nothing.
func SharedFootage(sequences []HashSequence, exact func(a, b int) bool) [][2]int {
	type place struct{ sequence, frame int }
	var (
		hashes = make([][]hash, len(sequences))
		all    []indexedFrame
		places []place  // of each frame
		owners []string // so that no frame meets one of its own sequence
	)
	for r, sequence := range sequences {
		hashes[r] = sequence.hashes()
		owner := strconv.Itoa(r)
		for g, h := range hashes[r] {
			if g%indexStride == 0 && h.size() > flicker { // a blank frame is in many videos
				all = append(all, indexedFrame{clip: len(all), hash: h, nearest: -1, distance: nearFrames})
				places, owners = append(places, place{r, g}), append(owners, owner)
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range trees {
		findNearest(all, owners, random)
	}

	// Each frame and its nearest propose an offset between their sequences.
	type alignment struct{ a, b, offset int }
	tried, found := map[alignment]bool{}, map[[2]int]bool{}
	for _, frame := range all {
		if frame.nearest < 0 {
			continue
		}
		a, b := places[frame.clip], places[frame.nearest]
		if a.sequence > b.sequence {
			a, b = b, a
		}
		pair, ours, theirs := [2]int{a.sequence, b.sequence}, hashes[a.sequence], hashes[b.sequence]
		minFrames := min(minSharedFrames, min(len(ours), len(theirs))/2)
		for near := -indexStride / 2; near <= indexStride/2 && !found[pair]; near++ {
			offset := a.frame - b.frame + near
			if proposed := (alignment{a.sequence, b.sequence, offset}); !tried[proposed] {
				tried[proposed] = true
				if sequencesMatch(ours[max(offset, 0):], theirs[max(-offset, 0):], minFrames, exact(pair[0], pair[1])) {
					found[pair] = true
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
}

// sequencesMatch reports whether, for minFrames frames in a row, two sequences look alike and change in
// the same way. Two moments in one room have only the first in common.
func sequencesMatch(ours, theirs []hash, minFrames int, exact bool) bool {
	lag := max(1, min(motionLag, minFrames/3))
	window := max(minFrames-lag, 2)
	// These are running sums. excess is the distance that coding and motion do not account for.
	excess, mismatch := []float64{0}, []float64{0}
	for i := lag; i < min(len(ours), len(theirs)); i++ {
		ourChange, theirChange := ours[i].minus(ours[i-lag]), theirs[i].minus(theirs[i-lag])
		share := 1.0
		if moved := math.Hypot(ourChange.size(), theirChange.size()); moved > minMotion {
			share = ourChange.distance(theirChange) / moved
		}
		n := len(excess)
		allowed := codingNoise
		if !exact {
			allowed = recoded + ours[i].distance(ours[i-1])
		}
		excess = append(excess, excess[n-1]+ours[i].distance(theirs[i])-allowed)
		mismatch = append(mismatch, mismatch[n-1]+share)
		mean := func(sums []float64) float64 { return (sums[n] - sums[n-window]) / float64(window) }
		if n >= window && mean(excess) <= 0 && mean(mismatch) <= maxMotionMismatch {
			return true
		}
	}
	return false
}
