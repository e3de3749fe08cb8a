package request

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

const noneAtFrames = "(No subtitle is on screen at these frames.)"

// sampledLines gives the lines of a clip's WebVTT that are on screen at one of its frames. Where the server chooses
// the frames, that could be any line.
func (p *Plan) sampledLines(entry *manifest.Entry, vtt manifest.File) ([]transcript.Line, error) {
	data, err := p.Build.Read(vtt)
	if err != nil {
		return nil, err
	}
	lines, err := transcript.LinesOf(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", vtt.Path, err)
	}
	moments, err := p.sampler().moments(entry)
	if err != nil {
		return nil, err
	}
	lines = slices.DeleteFunc(lines, func(line transcript.Line) bool {
		next, _ := slices.BinarySearch(moments, line.Start)
		return !p.opts.WithVideo && (next == len(moments) || moments[next] >= line.End)
	})
	for i := range lines {
		lines[i].Text = p.redactor.Apply(lines[i].Text)
	}
	return lines, nil
}

func (p *Plan) sampledText(entry *manifest.Entry, vtt manifest.File) (string, error) {
	lines, err := p.sampledLines(entry, vtt)
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return cmp.Or(strings.Join(texts, "\n"), noneAtFrames), err
}

// interleaves reports whether subtitles can go between the frames. They would give a shuffled order away.
func (p *Plan) interleaves() bool {
	return !p.opts.NoVideo && !p.opts.WithVideo && !p.opts.ShuffleFrames
}

// interleaved gives the lines that a prompt shows between its frames, in the order of their middles.
func (p *Plan) interleaved(prompt release.Prompt, entry *manifest.Entry) ([]transcript.Line, error) {
	part := release.Part{Kind: release.InterleavedTranscript}
	vtt := fileOf(part, entry)
	if !shows(prompt, part.Kind) || !p.interleaves() || p.drops(part) || vtt == nil {
		return nil, nil
	}
	lines, err := p.sampledLines(entry, *vtt)
	slices.SortStableFunc(lines, func(a, b transcript.Line) int { return cmp.Compare(middleOf(a), middleOf(b)) })
	return lines, err
}

func middleOf(line transcript.Line) time.Duration { return (line.Start + line.End) / 2 }
