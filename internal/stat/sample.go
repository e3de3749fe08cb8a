package stat

import (
	"cmp"
	"hash/fnv"
	"slices"
)

// A Sample holds the score of each unit. Its mean is the unweighted mean of its strata's means, where the
// strata of one parent count as one. Units of one cluster, usually a clip, are not assumed to be independent.
type Sample struct {
	strata   []stratum
	clusters int // above every outcome's cluster
	scale    Scale
	corpus   *corpus
}

type stratum struct {
	name     string
	parent   string
	outcomes []outcome // sorted by unit
}

// An outcome holds no pointer, since a large report keeps millions.
type outcome struct {
	unit    uint64 // a hash of its name
	value   float64
	cluster int32
	version Version
}

// An Observation is one unit's score, from 0 to 1. A unit is an item, or a group of items that
// is scored as a whole.
type Observation struct {
	Stratum, Unit, Cluster string
	Parent                 string // of the stratum, in a nested mean
	Value                  float64
	Version                Version
}

// A Version identifies the form in which a unit was asked, by a hash of each of its parts. Two outcomes are paired
// only if they agree in every part that both know. 0 is unknown.
type Version [5]uint32

func (v Version) matches(other Version) bool {
	for i := range v {
		if v[i] != other[i] && v[i] != 0 && other[i] != 0 {
			return false
		}
	}
	return true
}

// NewSample gathers observations. Within a stratum, each unit has one.
func NewSample(observations []Observation) Sample {
	var s Sample
	strata, clusters := map[[2]string]int{}, map[string]int32{}
	for _, o := range observations {
		key := [2]string{o.Parent, o.Stratum}
		at, known := strata[key]
		if !known {
			at, strata[key] = len(s.strata), len(s.strata)
			s.strata = append(s.strata, stratum{name: o.Stratum, parent: o.Parent})
		}
		cluster, known := clusters[o.Cluster]
		if !known {
			cluster = int32(len(clusters))
			clusters[o.Cluster] = cluster
		}
		s.strata[at].outcomes = append(s.strata[at].outcomes, outcome{hashOf(o.Unit), o.Value, cluster, o.Version})
	}
	for i := range s.strata {
		outcomes := slices.Clone(s.strata[i].outcomes) // without the room that append left
		slices.SortFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.unit, b.unit) })
		s.strata[i].outcomes = outcomes
	}
	s.clusters = len(clusters)
	return s
}

func hashOf(name string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name))
	return hash.Sum64()
}

// Len is the number of units.
func (s Sample) Len() int {
	n := 0
	for _, st := range s.strata {
		n += len(st.outcomes)
	}
	return n
}

// Mean is the figure, or nil if it has no unit.
func (s Sample) Mean() *Percent {
	if len(s.strata) == 0 {
		return nil
	}
	return new(s.scale.Of(s.mean()))
}

func (s Sample) mean() float64 {
	var sum float64
	shares := s.shares()
	var weights float64
	for i, st := range s.strata {
		weight := shares[0] / shares[i] // equal ones are exactly 1, so that no rounding is added
		sum, weights = sum+weight*st.mean(), weights+weight
	}
	return sum / weights
}

// shares gives the inverse of each stratum's weight in the mean.
func (s Sample) shares() []float64 {
	siblings := map[string]int{}
	for _, st := range s.strata {
		siblings[st.parent]++
	}
	shares := make([]float64, len(s.strata))
	for i, st := range s.strata {
		shares[i] = float64(len(siblings) * siblings[st.parent])
	}
	return shares
}

func (st stratum) mean() float64 {
	var sum float64
	for _, o := range st.outcomes {
		sum += o.value
	}
	return sum / float64(len(st.outcomes))
}

// A Paired is two samples on the same units, in the same order and the same clusters.
type Paired struct {
	First, Second Sample
	// Mismatched counts the units that both had in different versions, and that are left out.
	Mismatched int
}

// Pair keeps the units that two samples have in the same version. It does not compare the parts
// of a version that ignore lists.
func Pair(first, second Sample, ignore ...int) Paired {
	p := Paired{
		First:  Sample{clusters: first.clusters, scale: first.scale, corpus: first.corpus},
		Second: Sample{clusters: first.clusters, scale: second.scale, corpus: second.corpus},
	}
	for _, st := range first.strata {
		at := slices.IndexFunc(second.strata, func(other stratum) bool {
			return other.name == st.name && other.parent == st.parent
		})
		if at < 0 {
			continue
		}
		rest := second.strata[at].outcomes
		most := min(len(st.outcomes), len(rest))
		firsts, seconds := make([]outcome, 0, most), make([]outcome, 0, most)
		for _, own := range st.outcomes {
			for len(rest) > 0 && rest[0].unit < own.unit {
				rest = rest[1:]
			}
			if len(rest) == 0 || rest[0].unit != own.unit {
				continue
			}
			other := rest[0]
			other.cluster, rest = own.cluster, rest[1:]
			version := own.version
			for _, part := range ignore {
				version[part] = 0
			}
			if version.matches(other.version) {
				firsts, seconds = append(firsts, own), append(seconds, other)
			} else {
				p.Mismatched++
			}
		}
		if len(firsts) > 0 {
			p.First.strata = append(p.First.strata, stratum{st.name, st.parent, firsts})
			p.Second.strata = append(p.Second.strata, stratum{st.name, st.parent, seconds})
		}
	}
	p.First.rescore(first.Len())
	p.Second.rescore(second.Len())
	return p
}

// Average is each unit's mean over repeats of a run, on the units that all of them have in the same
// version, except for the parts that ignore lists.
func Average(repeats []Sample, ignore ...int) Sample {
	mean := repeats[0]
	for done, next := range repeats[1:] {
		p := Pair(mean, next, ignore...)
		for i, st := range p.First.strata {
			for j, added := range p.Second.strata[i].outcomes {
				st.outcomes[j].value += (added.value - st.outcomes[j].value) / float64(done+2)
			}
		}
		mean = p.First
		mean.corpus = nil // it would give the first repeat's values
	}
	return mean
}

// On keeps the units that other has too, in whatever version.
func (s Sample) On(other Sample) Sample {
	every := make([]int, len(Version{}))
	for i := range every {
		every[i] = i
	}
	return Pair(s, other, every...).First
}
