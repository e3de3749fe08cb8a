package score

import (
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// Resamples puts the ends of an interval within a few percent of its width of their true values.
const Resamples = 4000

// Interval is the 95% percentile bootstrap of the mean. Whole clips are drawn, because the items
// of one clip are not independent. One clip gives no interval.
func (o Outcomes) Interval(seed uint64) *[2]Percent {
	clips := o.byClip()
	if len(clips) < 2 {
		return nil
	}
	resample := meansOfOwnDraws
	if len(clips) <= sharedClips {
		resample = meansOfSharedDraws
	}
	means := resample(clips, len(o.strata), seed)
	slices.Sort(means)
	const tail = Resamples / 40
	return &[2]Percent{percent(means[tail]), percent(means[Resamples-1-tail])}
}

// draw picks one of n. A generator's own output, unlike rand.IntN's, is fixed for good.
func draw(random *rand.PCG, n int) uint64 { return (random.Uint64() >> 32) * uint64(n) >> 32 }

func meansOfOwnDraws(clips [][]tally, strata int, seed uint64) []float64 {
	random := rand.NewPCG(seed, 0)
	means := make([]float64, Resamples)
	totals := make([]tally, strata)
	for i := range means {
		clear(totals)
		for range clips {
			for _, t := range clips[draw(random, len(clips))] {
				totals[t.stratum].sum += t.sum
				totals[t.stratum].count += t.count
			}
		}
		present := 0.0
		for _, total := range totals {
			if total.count > 0 {
				means[i] += total.sum / total.count
				present++
			}
		}
		means[i] /= present
	}
	return means
}

// meansOfSharedDraws gives what meansOfOwnDraws does, several times as fast. The draws depend only
// on the number of clips, so the thousands of figures of a report share them, and are sums of vectors.
func meansOfSharedDraws(clips [][]tally, strata int, seed uint64) []float64 {
	times := sharedDraws.of(len(clips), seed)
	means, present := make([]float64, Resamples), make([]float64, Resamples)
	sums, counts := make([]float64, Resamples), make([]float64, Resamples)
	for stratum := range strata {
		clear(sums)
		clear(counts)
		for clip, tallies := range clips {
			for _, t := range tallies {
				if t.stratum == stratum {
					floats.AddScaled(sums, t.sum, times[clip])
					floats.AddScaled(counts, t.count, times[clip])
				}
			}
		}
		for i, count := range counts {
			if count > 0 {
				means[i] += sums[i] / count
				present[i]++
			}
		}
	}
	floats.Div(means, present)
	return means
}

// A clip's draws take 32 kB. These bound the clips of one figure that shares them, and of all.
const (
	sharedClips = 1000
	keptClips   = 3 * sharedClips
)

var sharedDraws drawCache

// A drawCache keeps how many times each clip is drawn in each resample.
type drawCache struct {
	mu    sync.Mutex
	times map[[2]uint64][][]float64
	clips int
}

func (c *drawCache) of(clips int, seed uint64) [][]float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := [2]uint64{uint64(clips), seed}
	if times, kept := c.times[key]; kept {
		return times
	}
	if c.clips += clips; c.times == nil || c.clips > keptClips {
		c.times, c.clips = map[[2]uint64][][]float64{}, clips
	}
	times := slices.Collect(slices.Chunk(make([]float64, clips*Resamples), Resamples))
	random := rand.NewPCG(seed, 0)
	for i := range Resamples {
		for range clips {
			times[draw(random, clips)][i]++
		}
	}
	c.times[key] = times
	return times
}
