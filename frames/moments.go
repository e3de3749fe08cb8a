package frames

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"
)

// Uniform gives n moments that divide length evenly, without its ends, each rounded to the
// millisecond. In a very short length, some are equal.
func Uniform(length time.Duration, n int) []time.Duration {
	moments := make([]time.Duration, n)
	for i := range moments {
		high, low := bits.Mul64(uint64(length), uint64(i+1))
		exact, _ := bits.Div64(high, low, uint64(n+1))
		moments[i] = min(time.Duration(exact).Round(time.Millisecond), length)
	}
	return moments
}

// Centres gives the middles of n equal parts of length, each rounded to the millisecond.
func Centres(length time.Duration, n int) []time.Duration {
	halves, moments := Uniform(length, max(0, 2*n-1)), make([]time.Duration, n)
	for i := range moments {
		moments[i] = halves[2*i]
	}
	return moments
}

// Ends gives n evenly spaced moments from 0 to last, where n is 2 or more. Each is rounded up to the
// millisecond, so that none falls just before the frame that begins at it.
func Ends(last time.Duration, n int) []time.Duration {
	moments := make([]time.Duration, n)
	for i := range moments {
		exact := float64(last) / float64(time.Millisecond) * float64(i) / float64(n-1)
		moments[i] = time.Duration(math.Ceil(exact-1e-6)) * time.Millisecond
	}
	return moments
}

// Around gives t and the moments 5 and 10 s either side of it, in time order. Some may be
// negative.
func Around(t time.Duration) []time.Duration {
	const step = 5 * time.Second
	return []time.Duration{t - 2*step, t - step, t, t + step, t + 2*step}
}

// stillName is the file name of the still at a moment: its milliseconds, and ext, such as ".jpg".
func stillName(at time.Duration, ext string) string {
	return fmt.Sprintf("%06d%s", at.Round(time.Millisecond).Milliseconds(), ext)
}

// Names names distinct moments that are in time order. Moments within one millisecond can still
// show different frames, so all but the first of them get a suffix: 003333.jpg, 003333_2.jpg.
func Names(moments []time.Duration, ext string) []string {
	names := make([]string, len(moments))
	first := 0
	for i, at := range moments {
		if names[i] = stillName(at, ext); names[i] != names[first] {
			first = i
		} else if i > first {
			names[i] = stillName(at, fmt.Sprintf("_%d%s", i-first+1, ext))
		}
	}
	return names
}

// Nearest moves each moment to the nearest of some others, such as a clip's keyframes. A moment stays if none lies
// within half the way to its neighbours, so no two meet or change places. All are in time order, within length.
func Nearest(moments, others []time.Duration, length time.Duration) []time.Duration {
	moved := slices.Clone(moments)
	for i, at := range moments {
		reach := length / 4
		if i > 0 {
			reach = (at - moments[i-1]) / 2
		}
		if i+1 < len(moments) && (i == 0 || (moments[i+1]-at)/2 < reach) {
			reach = (moments[i+1] - at) / 2
		}
		next, _ := slices.BinarySearch(others, at)
		for _, other := range others[max(next-1, 0):min(next+1, len(others))] {
			if distance := (other - at).Abs(); distance < reach && other < length {
				moved[i], reach = other, distance
			}
		}
	}
	return moved
}
