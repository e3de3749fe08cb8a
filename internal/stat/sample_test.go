package stat

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

// clipsOf makes a sample of one stratum from each clip's values.
func clipsOf(clips ...[]float64) Sample {
	var all []Observation
	for clip, values := range clips {
		for i, value := range values {
			all = append(all, Observation{Unit: fmt.Sprint(clip, "/", i), Cluster: fmt.Sprint(clip), Value: value})
		}
	}
	return NewSample(all)
}

// singles makes a sample with a clip for each value.
func singles(values ...[]float64) Sample {
	return clipsOf(slices.Collect(slices.Chunk(slices.Concat(values...), 1))...)
}

func times(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }

func near(got Percent, want float64) bool { return math.Abs(float64(got)-want) < 0.005 }

func TestMeanWeighsStrataAlike(t *testing.T) {
	s := NewSample([]Observation{
		{Stratum: "a", Unit: "1", Value: 1}, {Stratum: "b", Unit: "1", Value: 0.5},
		{Stratum: "a", Unit: "2", Value: 1}, {Stratum: "a", Unit: "3", Value: 1},
	})
	if s.Len() != 4 || !near(*s.Mean(), 75) {
		t.Errorf("%d units with mean %v", s.Len(), *s.Mean())
	}
	if mean := NewSample(nil).Mean(); mean != nil {
		t.Errorf("no unit has mean %v", *mean)
	}
}

func TestPairKeepsCommonUnits(t *testing.T) {
	p := Pair(NewSample([]Observation{
		{Stratum: "a", Unit: "1", Value: 1}, {Stratum: "a", Unit: "2", Value: 0.5}, {Stratum: "a", Unit: "3"},
		{Stratum: "b", Unit: "1"}, {Stratum: "c", Unit: "1"},
	}), NewSample([]Observation{
		{Stratum: "b", Unit: "2"},
		{Stratum: "a", Unit: "4", Value: 1}, {Stratum: "a", Unit: "2", Value: 0.5}, {Stratum: "a", Unit: "1"},
	}))
	if p.First.Len() != 2 || p.Second.Len() != 2 || p.Mismatched != 0 {
		t.Fatalf("paired %+v", p)
	}
	if !near(*p.First.Mean(), 75) || !near(*p.Second.Mean(), 25) {
		t.Errorf("means %v and %v", *p.First.Mean(), *p.Second.Mean())
	}
}

func inVersion(v Version) Sample { return NewSample([]Observation{{Version: v}}) }

func TestPairComparesVersions(t *testing.T) {
	for _, c := range []struct {
		first, second Version
		ignore        []int
		unlike        int
	}{
		{Version{1, 2}, Version{1, 2}, nil, 0},
		{Version{1, 2}, Version{1, 3}, nil, 1},
		{Version{1, 0}, Version{0, 3}, nil, 0},
		{Version{1, 2}, Version{1, 3}, []int{1}, 0},
		{Version{1, 2}, Version{1, 3}, []int{0}, 1},
	} {
		p := Pair(inVersion(c.first), inVersion(c.second), c.ignore...)
		if p.Mismatched != c.unlike || p.First.Len() != 1-c.unlike {
			t.Errorf("%+v: %d paired, %d unlike", c, p.First.Len(), p.Mismatched)
		}
	}
}

func TestAverageIsOverUnitsOfAllRepeats(t *testing.T) {
	first := singles([]float64{1, 1, 0})
	mean := Average([]Sample{first, singles([]float64{0, 1}), singles([]float64{0, 0.5, 1})})
	if mean.Len() != 2 || !near(*mean.Mean(), 58.333) {
		t.Errorf("%d units with mean %v", mean.Len(), *mean.Mean())
	}
	if !near(*first.Mean(), 66.667) {
		t.Errorf("the first repeat became %v", *first.Mean())
	}
}

func TestAverageComparesVersions(t *testing.T) {
	repeats := []Sample{inVersion(Version{1}), inVersion(Version{2})}
	if strict, lax := Average(repeats).Len(), Average(repeats, 0).Len(); strict != 0 || lax != 1 {
		t.Errorf("kept %d, and %d without the aspect", strict, lax)
	}
}
