package frames

import (
	"fmt"
	"math"
	"time"
)

// Distances are grey levels, RMS, as hash.distance gives them.
const (
	// noiseFloor is the distance below which a closer fit is luck.
	noiseFloor = 0.25
	// recoded is how far another encoding, size or colour matrix can move a frame.
	recoded = 8.0
	// flicker is how much of that can come and go between two frames of a still image.
	flicker = 1.5

	// jitter is how far a change of frame rate can move a frame in time.
	jitter = 70 * time.Millisecond
)

// A videoFit holds a fingerprint's frames against those of a trace.
type videoFit struct {
	samples []sample
	trace   *Trace
	// costs has, for each sample and each frame, the logarithm of their distance less its mean
	// over the trace. So a sample that is as near to every frame counts for nothing.
	costs [][]float32
}

func newVideoFit(samples []sample, trace *Trace) *videoFit {
	p := &videoFit{samples: samples, trace: trace}
	for _, s := range samples {
		row := make([]float32, len(trace.frames))
		var sum float64
		for i, frame := range trace.frames {
			cost := math.Log(s.hash.distance(frame.hash) + noiseFloor)
			row[i] = float32(cost)
			sum += cost
		}
		for i := range row {
			row[i] -= float32(sum / float64(len(row)))
		}
		p.costs = append(p.costs, row)
	}
	return p
}

// frameFor is the frame of the trace that is on screen at a time, if the trace has it.
func (p *videoFit) frameFor(at time.Duration) (int, bool) {
	if p.trace.sparse {
		i := p.trace.frameAt(at + jitter)
		return i, (p.trace.frames[i].at - at).Abs() <= jitter
	}
	return p.trace.frameAt(at), at >= 0 && at <= p.trace.length
}

// cost adds how near the frames are to how alike they change from each sample to the next. In a
// still room only the second tells, since what an encoder does to the room drops out of it. The
// cost is infinite where too few samples can be compared.
func (p *videoFit) cost(start time.Duration) float64 {
	var sum float64
	count, before := 0, -1
	for i, s := range p.samples {
		frame, ok := p.frameFor(start + s.at)
		if !ok {
			before = -1
			continue
		}
		count++
		sum += float64(p.costs[i][frame])
		if before >= 0 {
			theirs := s.hash.minus(p.samples[i-1].hash)
			ours := p.trace.frames[frame].hash.minus(p.trace.frames[before].hash)
			change := math.Hypot(theirs.size(), ours.size())
			sum += math.Log((theirs.distance(ours) + noiseFloor) / (change + noiseFloor))
		}
		before = frame
	}
	if count < min(2, len(p.samples)) {
		return math.Inf(1)
	}
	// A few samples agree by chance more easily than many.
	return sum / float64(count+2)
}

// align moves start to where the same frames come on screen together, if the video shows
// where that is. Stills are cut at frame boundaries, so a few milliseconds can matter.
func (p *videoFit) align(start, reach, expected time.Duration) time.Duration {
	if p.trace.sparse {
		return start
	}
	best, worst := fit{start, math.Inf(1)}, math.Inf(-1)
	for at := (start - reach).Truncate(time.Millisecond); at <= start+reach; at += time.Millisecond {
		cost := p.cost(at)
		if cost < best.cost {
			best = fit{at, cost}
		}
		worst = max(worst, cost)
	}
	if worst-best.cost < costMargin {
		best = fit{start, p.cost(start)}
	}
	if (best.start-expected).Abs() <= slackWithAudio/2 && p.cost(expected) < best.cost+costMargin {
		return expected
	}
	return best.start
}

// A pair is a sample and the frame of the trace that stands for it.
type pair struct {
	at           time.Duration
	theirs, ours hash
	// motion is how much the video changes in a frame's time there. At another frame rate the
	// very frame may be gone.
	motion float64
}

func (p *videoFit) pairs(start time.Duration) []pair {
	frames := p.trace.frames
	var pairs []pair
	for i, s := range p.samples {
		at := start + s.at
		best, ok := p.frameFor(at)
		if !ok {
			continue
		}
		for j := p.trace.frameAt(at - jitter); !p.trace.sparse && j <= p.trace.frameAt(at+jitter); j++ {
			if p.costs[i][j] < p.costs[i][best] {
				best = j
			}
		}
		var motion float64
		for _, other := range frames[max(best-1, 0):min(best+2, len(frames))] {
			share := min(1, heldFrame.Seconds()/(other.at-frames[best].at).Abs().Seconds())
			motion = max(motion, frames[best].hash.distance(other.hash)*math.Sqrt(share))
		}
		pairs = append(pairs, pair{s.at, s.hash, frames[best].hash, motion})
	}
	return pairs
}

// mismatch says where the video differs if the clip starts at start, or is empty.
func (p *videoFit) mismatch(start time.Duration) string {
	pairs := p.pairs(start)
	var wrong []time.Duration
	for _, pair := range pairs {
		if pair.theirs.distance(pair.ours) > recoded+pair.motion {
			wrong = append(wrong, pair.at)
		}
	}
	switch {
	case len(wrong) > len(pairs)*3/4 || differsThroughout(pairs):
		return "the picture differs"
	case len(wrong) > 0:
		return "the picture differs " + during(wrong[0], wrong[len(wrong)-1])
	case motionDiffers(pairs):
		return "the scene is alike, but what moves in it differs"
	}
	return ""
}

// differsThroughout looks at the mean of the pairs' differences. Fast motion excuses much in each
// pair, but it averages out, and what is other in every frame does not.
func differsThroughout(pairs []pair) bool {
	if len(pairs) < 3 {
		return false
	}
	var sums [hashSums]int
	for _, pair := range pairs {
		for i, d := range pair.theirs.minus(pair.ours) {
			sums[i] += int(d)
		}
	}
	var mean hash
	for i, sum := range sums {
		mean[i] = int16(sum / len(pairs))
	}
	var squares float64
	for _, pair := range pairs {
		d := pair.theirs.minus(pair.ours).distance(mean)
		squares += d * d
	}
	standardError := math.Sqrt(squares / float64(len(pairs)*(len(pairs)-1)))
	return mean.size() > recoded+standardError
}

// motionDiffers compares the changes from sample to sample. The background, and what an
// encoder did to it, drops out of them; a face that fills a hundredth of the frame does not.
func motionDiffers(pairs []pair) bool {
	var informative, disagreeing int
	var largest float64
	for i, a := range pairs {
		for _, b := range pairs[:i] {
			theirs, ours := a.theirs.minus(b.theirs), a.ours.minus(b.ours)
			change := max(theirs.size(), ours.size())
			largest = max(largest, change)
			// A coarse encoding flickers by itself, so a change on one side alone must be larger.
			noise := max(flicker, 2*(flicker-min(theirs.size(), ours.size())))
			if change < noise+math.Hypot(a.motion, b.motion) || change > 2*recoded {
				continue
			}
			informative++
			if theirs.distance(ours) > 0.8*change {
				disagreeing++
			}
		}
	}
	// Two encodings of a still image can both flicker, each in its own way. Their changes then
	// disagree everywhere, though nothing moves.
	moves := largest > 2*flicker
	return moves && disagreeing >= min(3, len(pairs)-1) && disagreeing > informative/4
}

func during(first, last time.Duration) string {
	if first == last {
		return fmt.Sprintf("at %.1f s", first.Seconds())
	}
	return fmt.Sprintf("between %.1f and %.1f s", first.Seconds(), last.Seconds())
}
