package metric

import (
	"github.com/benchcut/benchcut/internal/metric/caption"
	"github.com/benchcut/benchcut/internal/stat"
	"github.com/benchcut/benchcut/release"
)

// A corpusMetric is a figure of all the captions together.
type corpusMetric struct {
	// shares gives each caption a value, so that their mean is the figure and their variance is its variance.
	shares func(candidates [][]string, references [][][]string) []float64
	scale  stat.Scale
}

// maxCIDEr is the most that a caption can earn. Papers give 100 times the figure.
const maxCIDEr = 10

var corpusMetrics = map[release.Credit]corpusMetric{
	release.BLEU4:  {shares: bleuShares},
	release.CIDErD: {shares: ciderShares, scale: stat.Scale{High: 100 * maxCIDEr}},
}

// IsCorpus reports whether a metric is a figure of all the captions together, in which none has a credit by itself.
func IsCorpus(m release.Metric) bool { return corpusMetrics[m.Credit].shares != nil }

func corpusSample(m release.Metric, items []*Item) stat.Sample {
	var observations []stat.Observation
	var all []attempt
	for _, it := range items {
		if it.Form.Kind == release.Caption {
			observations = append(observations, stat.Observation{Unit: it.ID, Cluster: it.Clip, Version: it.Version})
			all = append(all, it.attempts[0])
		}
	}
	metric := corpusMetrics[m.Credit]
	return stat.NewCorpusSample(observations, func(kept []int) []float64 {
		candidates, references := make([][]string, len(kept)), make([][][]string, len(kept))
		for i, at := range kept {
			candidates[i], references[i] = all[at].answer.(captions).words(), all[at].gold.(captions)
		}
		return metric.shares(candidates, references)
	}).WithScale(metric.scale)
}

func ciderShares(candidates [][]string, references [][][]string) []float64 {
	scores := caption.CIDErD(candidates, references)
	for i := range scores {
		scores[i] /= maxCIDEr
	}
	return scores
}

// bleuShares linearises BLEU, which is a smooth function of summed counts: a caption's value is the figure plus the
// caption's influence on it. That is the delta method.
func bleuShares(candidates [][]string, references [][][]string) []float64 {
	counts := make([]caption.Counts, len(candidates))
	var sum caption.Counts
	for i := range counts {
		counts[i] = caption.CountsOf(candidates[i], references[i])
		for k, n := range counts[i] {
			sum[k] += n
		}
	}
	shares := make([]float64, len(counts))
	for i := range shares {
		shares[i] = sum.BLEU4()
	}
	const step = 1e-6
	for k, total := range sum {
		if total == 0 {
			continue
		}
		more, less := sum, sum
		more[k], less[k] = total*(1+step), total*(1-step)
		slope := (more.BLEU4() - less.BLEU4()) / (2 * step)
		for i := range shares {
			shares[i] += slope * (float64(len(counts))*counts[i][k]/total - 1)
		}
	}
	return shares
}
