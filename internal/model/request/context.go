package request

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/release"
)

// showClip adds what stands for the clip as a whole: the clip itself, or frames of it with some lines of its
// subtitles between them.
func (r *Request) showClip(between []transcript.Line) {
	p, entry := r.Plan, r.Clip
	if p.opts.WithVideo {
		r.Parts = append(r.Parts, Part{Kind: chat.Video, File: &entry.Video.File, Context: true})
		return
	}
	moments, stills, built := p.moments(entry), contextStills(entry), p.showsStills(entry)
	for _, i := range p.frameOrder(len(moments), entry.ID) {
		for ; len(between) > 0 && middleOf(between[0]) < moments[i]; between = between[1:] {
			r.addLine(between[0].Text + "\n")
		}
		if p.opts.Timestamps {
			r.addLine(fmt.Sprintf("[%s s]", release.Seconds(moments[i])))
		}
		part := Part{Kind: chat.Image, Context: true, At: moments[i], derived: !built}
		if built {
			part.File = &stills[i].File
		}
		r.Parts = append(r.Parts, part)
	}
	for _, line := range between {
		r.addLine(line.Text + "\n")
	}
}

// frameOrder is the order in which n frames are shown. A shuffled one is never that of time.
func (p *Plan) frameOrder(n int, clipID string) []int {
	order := permutation(n, 0, clipID)
	switch {
	case !p.opts.ShuffleFrames:
		slices.Sort(order)
	case slices.IsSorted(order):
		slices.Reverse(order)
	}
	return order
}

// moments are the times of the frames that stand for a clip, in order.
func (p *Plan) moments(entry *manifest.Entry) []time.Duration {
	length := inputs.Length(entry)
	atRate := int(math.Ceil(length.Seconds()*p.opts.FPS - 1e-6))
	var moments []time.Duration
	switch o := p.opts; {
	case o.Frames > 0:
		moments = p.spaced(entry, o.Frames)
	case o.FPS > 0 && o.MaxFrames > 0 && atRate > o.MaxFrames:
		moments = p.spaced(entry, o.MaxFrames)
	case o.FPS > 0:
		for i := range min(max(1, atRate), 1_000_000) {
			// Rounding up to a millisecond keeps a moment from falling just before the frame that begins at it.
			moments = append(moments, time.Duration(math.Ceil(float64(i)*1000/o.FPS-1e-6))*time.Millisecond)
		}
	case cmp.Or(o.FrameSampling, release.Inner) != release.Inner:
		moments = p.spaced(entry, len(contextStills(entry)))
	default:
		for _, still := range contextStills(entry) {
			moments = append(moments, still.At.Duration())
		}
	}
	return slices.Compact(moments)
}

// spaced gives n evenly spaced moments of a clip.
func (p *Plan) spaced(entry *manifest.Entry, n int) []time.Duration {
	length := inputs.Length(entry)
	switch {
	case p.opts.FrameSampling == release.Centres:
		return frames.Centres(length, n)
	case p.opts.FrameSampling == release.Ends && n > 1:
		lastFrame := length - time.Millisecond
		if video := entry.Video; video != nil && video.Frames > 0 {
			lastFrame = time.Duration(float64(length) * float64(video.Frames-1) / float64(video.Frames))
		}
		moments := frames.Ends(lastFrame, n)
		// That estimate assumes a constant rate, and the last frame must not be missed at any.
		moments[n-1] = max(moments[n-1], (length - time.Millisecond).Truncate(time.Millisecond))
		return moments
	}
	return frames.Uniform(length, n)
}

// showsStills reports whether the build's context stills are the frames that are asked for.
func (p *Plan) showsStills(entry *manifest.Entry) bool {
	if side := p.opts.MaxSide; side > 0 && (entry.Video == nil || max(entry.Video.Width, entry.Video.Height) > side) {
		return false
	}
	return slices.EqualFunc(contextStills(entry), p.moments(entry), func(still manifest.Still, at time.Duration) bool {
		return still.At.Duration() == at
	})
}

func contextStills(entry *manifest.Entry) []manifest.Still {
	return slices.DeleteFunc(slices.Clone(entry.Stills), func(still manifest.Still) bool { return !still.Context })
}
