package frames

import (
	"math"
	"slices"
	"time"
)

// These are decibels.
const (
	// audible is how far below a clip's loud passages audio is compared. Codecs differ in what
	// they keep under that.
	audible = 30
	// wobble is how much a codec changes the level of a cell, RMS.
	wobble = 1.0
	// maxAudioDistance is the mean difference over a stretch that no codec explains.
	maxAudioDistance = 2.5

	stretchCells = 25
)

// An audioFit holds a fingerprint's outline against the audio of a trace.
type audioFit struct {
	theirs []cell
	ours   []cell // one from each tick
	ticks  int    // in a cell
	// varies says that the outline has the ups and downs by which an offset can be measured.
	varies bool
	// interpolated says that ours are interpolated, and so differ more.
	interpolated bool
	floor        [bands]int // of theirs
}

func newAudioFit(theirs *reading, ours []cell, interpolated bool) *audioFit {
	ticks := int(cellLength(theirs.length) / tick)
	s := &audioFit{theirs: theirs.cells, ours: ours, ticks: ticks, interpolated: interpolated}
	for band := range bands {
		levels := make([]int, len(s.theirs))
		for i, c := range s.theirs {
			levels[i] = int(c[band])
		}
		slices.Sort(levels)
		loud, quiet := levels[len(levels)*97/100], levels[len(levels)/10]
		s.floor[band] = max(loud-int(math.Round(audible*levelsPerDecibel)), silence/2)
		s.varies = s.varies || float64(loud-quiet) > 6*levelsPerDecibel
	}
	return s
}

// overlap gives the cells of theirs that the trace covers, and the tick of the first of them.
func (s *audioFit) overlap(start time.Duration) (first, end, at int) {
	at = int(start.Round(tick) / tick)
	if at < 0 {
		first = (s.ticks - 1 - at) / s.ticks
	}
	end = min(len(s.theirs), (len(s.ours)-1-at+s.ticks)/s.ticks)
	return first, max(first, end), at + first*s.ticks
}

// cost is the logarithm of the share of the two outlines' variation that they do not have in common.
func (s *audioFit) cost(start time.Duration) float64 {
	first, end, at := s.overlap(start)
	if first == end {
		return 0
	}
	var unexplained, variation float64
	n := float64(end - first)
	for band := range bands {
		var a, b, aa, bb, ab int
		for i, c := range s.theirs[first:end] {
			x, y := max(int(c[band]), s.floor[band]), max(int(s.ours[at+i*s.ticks][band]), s.floor[band]-gainRoom)
			a, b, aa, bb, ab = a+x, b+y, aa+x*x, bb+y*y, ab+x*y
		}
		both := float64(aa+bb)/n - float64(a*a+b*b)/(n*n)
		variation += both
		unexplained += both - 2*(float64(ab)/n-float64(a*b)/(n*n))
	}
	const noise = bands * wobble * wobble * levelsPerDecibel * levelsPerDecibel
	return math.Log((unexplained+noise)/(variation+noise)) / 2 * n / (n + stretchCells)
}

// gainRoom lets a quieter copy keep some of its outline above the floor.
const gainRoom = 8

// nearest is the best offset for the audio alone, close to one that the video had a say in.
func (s *audioFit) nearest(start time.Duration) time.Duration {
	best := fit{start, s.cost(start)}
	for at := start - slackWithAudio; at <= start+slackWithAudio; at += tick {
		if cost := s.cost(at); cost < best.cost {
			best = fit{at, cost}
		}
	}
	return best.start
}

// mismatch says where the audio differs if the clip starts at start, or is empty.
func (s *audioFit) mismatch(start time.Duration) string {
	first, end, at := s.overlap(s.nearest(start))
	if first == end {
		return ""
	}
	differences := s.differences(s.theirs[first:end], at)
	limit := maxAudioDistance
	if s.interpolated {
		limit *= 2
	}
	var wrong []int
	width := min(stretchCells, len(differences))
	for i := range len(differences) - width + 1 {
		var sum float64
		for _, d := range differences[i : i+width] {
			sum += d
		}
		if sum/float64(width) > limit {
			wrong = append(wrong, first+i)
		}
	}
	switch cell := time.Duration(s.ticks) * tick; {
	case len(wrong) == 0:
		return ""
	case len(wrong) > (len(differences)-width)/2:
		return "the sound differs"
	default:
		from, to := wrong[0], wrong[len(wrong)-1]+width
		return "the sound differs " + during(time.Duration(from)*cell, time.Duration(to)*cell)
	}
}

// differences gives decibels for each cell, after allowing for one change of volume.
func (s *audioFit) differences(theirs []cell, at int) []float64 {
	var gains []int
	for i, c := range theirs {
		if int(c[0]) > s.floor[0] {
			gains = append(gains, int(s.ours[at+i*s.ticks][0])-int(c[0]))
		}
	}
	gain := 0
	if len(gains) > 0 {
		slices.Sort(gains)
		gain = gains[len(gains)/2]
	}
	differences := make([]float64, len(theirs))
	for i, c := range theirs {
		for band, floor := range s.floor {
			d := max(int(s.ours[at+i*s.ticks][band])-gain, floor) - max(int(c[band]), floor)
			differences[i] += math.Abs(float64(d)) / bands / levelsPerDecibel
		}
	}
	return differences
}
