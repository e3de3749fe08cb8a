package score

import (
	"encoding/binary"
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
	d := sharedDraws.of(len(clips), seed)
	means, present, sums := make([]float64, Resamples), make([]float64, Resamples), make([]float64, Resamples)
	for stratum := range strata {
		clear(sums)
		sizes := make([]float64, len(clips))
		for clip, tallies := range clips {
			for _, t := range tallies {
				if t.stratum == stratum {
					floats.AddScaled(sums, t.sum, d.times[clip])
					sizes[clip] = t.count
				}
			}
		}
		for i, count := range d.counts(sizes) {
			if count > 0 {
				means[i] += sums[i] / count
				present[i]++
			}
		}
	}
	floats.Div(means, present)
	return means
}

// A vector of resamples takes 32 kB. These bound the clips of a figure that shares its draws, and
// the vectors that are kept.
const (
	sharedClips = 1000
	keptVectors = 3 * sharedClips
)

// draws are the resamples of some number of clips.
type draws struct {
	times   [][]float64 // by clip, how many times each resample has it
	cache   *drawCache
	counted map[string][]float64
}

// counts gives the number of units in each resample, from those of each clip. All models that
// answered the same items have the same.
func (d *draws) counts(sizes []float64) []float64 {
	key, _ := binary.Append(nil, binary.LittleEndian, sizes) // they have a fixed size
	d.cache.mu.Lock()
	defer d.cache.mu.Unlock()
	counts := d.counted[string(key)]
	if counts == nil {
		counts = make([]float64, Resamples)
		for clip, size := range sizes {
			floats.AddScaled(counts, size, d.times[clip])
		}
		d.counted[string(key)] = counts
		d.cache.vectors++
	}
	return counts
}

var sharedDraws drawCache

// A drawCache forgets everything when it is full.
type drawCache struct {
	mu      sync.Mutex
	kept    map[[2]uint64]*draws
	vectors int
}

func (c *drawCache) of(clips int, seed uint64) *draws {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.kept == nil || c.vectors > keptVectors {
		c.kept, c.vectors = map[[2]uint64]*draws{}, 0
	}
	key := [2]uint64{uint64(clips), seed}
	if c.kept[key] == nil {
		times := slices.Collect(slices.Chunk(make([]float64, clips*Resamples), Resamples))
		random := rand.NewPCG(seed, 0)
		for i := range Resamples {
			for range clips {
				times[draw(random, clips)][i]++
			}
		}
		c.kept[key], c.vectors = &draws{times, c, map[string][]float64{}}, c.vectors+clips
	}
	return c.kept[key]
}
