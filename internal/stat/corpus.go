package stat

import "slices"

// A corpus scores units whose values depend on which others are scored with them.
type corpus struct {
	places map[uint64]int // of each unit among the observations
	score  func(kept []int) []float64
}

// NewCorpusSample is NewSample for one stratum of such units. score gives the values of the observations at some
// places, in rising order. It is asked again wherever a pairing leaves units out.
func NewCorpusSample(observations []Observation, score func(kept []int) []float64) Sample {
	s := NewSample(observations)
	s.corpus = &corpus{map[uint64]int{}, score}
	for i, o := range observations {
		s.corpus.places[hashOf(o.Unit)] = i
	}
	s.rescore(0)
	return s
}

// rescore gives a corpus its values, unless it still has the number of units that they were computed for.
func (s Sample) rescore(scored int) {
	if s.corpus == nil || len(s.strata) == 0 || s.Len() == scored {
		return
	}
	outcomes := s.strata[0].outcomes
	kept := make([]int, len(outcomes))
	for i, o := range outcomes {
		kept[i] = s.corpus.places[o.unit]
	}
	slices.Sort(kept)
	values := s.corpus.score(kept)
	for i, o := range outcomes {
		at, _ := slices.BinarySearch(kept, s.corpus.places[o.unit])
		outcomes[i].value = values[at]
	}
}
