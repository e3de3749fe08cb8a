package request

import (
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/model/chat"
	"github.com/benchcut/benchcut/release"
)

// showClip adds what stands for the clip as a whole: the clip itself, or frames of it with some lines of its
// subtitles between them.
func (r *Request) showClip(between []transcript.Line) error {
	p, entry := r.Plan, r.Clip
	if p.opts.SendsSmallVideo() {
		r.Parts = append(r.Parts, Part{Kind: chat.Video, Context: true, derived: true})
		return nil
	} else if p.opts.WithVideo {
		r.Parts = append(r.Parts, Part{Kind: chat.Video, File: &entry.Video.File, Context: true})
		return nil
	}
	moments, err := p.sampler().moments(entry)
	if err != nil {
		return err
	}
	stills, built := contextStills(entry), p.sampler().showsStills(entry)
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
	return nil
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
