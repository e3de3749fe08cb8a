package stat

// A Scale is what the scores 0 and 1 are written as. The zero Scale is from 0 to 100.
type Scale struct{ Low, High Percent }

// Of converts a score from 0 to 1.
func (s Scale) Of(share float64) Percent { return s.Low + s.ofDifference(share) }

func (s Scale) ofDifference(share float64) Percent {
	if s == (Scale{}) {
		return PercentOf(share)
	}
	return (s.High - s.Low) * Percent(share)
}

// WithScale is the sample with its mean, its interval and its differences on a scale.
func (s Sample) WithScale(scale Scale) Sample {
	s.scale = scale
	return s
}
