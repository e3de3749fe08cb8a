package media

import (
	"cmp"
	"context"
	"errors"
	"image"
	"path/filepath"
	"slices"
)

const (
	// maxStills in one pass keeps ffmpeg's command line within what Windows allows.
	maxStills = 400
	// minFramesToSeek is how many frames cost more to decode than another start of ffmpeg.
	minFramesToSeek = 200
)

// A decoder gets the frames that one or more jobs need, and hands them to those jobs. It names a
// frame by its index in a span that covers them all.
type decoder struct {
	*Source
	cutters []*cutter
	how     strategy

	dir           string
	width, height int
	threads       int

	span    *span
	source  *packetSource // the span's packets, or nil where only ffmpeg can get at them
	sampled map[int]*image.Gray
}

func newDecoder(cutters []*cutter, how strategy) (d *decoder, err error) {
	first := cutters[0]
	if how == decodeLeadIn {
		job := first.job
		if first.span, err = first.locate(job.Start, job.End, job.EndIsLimit, longLeadIn); err != nil {
			return nil, err
		}
	}
	d = &decoder{
		Source: first.Source, cutters: cutters, how: how, span: first.span, sampled: map[int]*image.Gray{},
		dir: first.dir, width: first.width, height: first.height, threads: first.job.Threads,
	}
	if len(cutters) > 1 {
		start, end := first.job.Start, first.job.End
		for _, c := range cutters {
			start, end = min(start, c.job.Start), max(end, c.job.End)
		}
		if d.span, err = d.locate(start, end, true, 0); err != nil {
			return nil, err
		}
	}
	for _, c := range cutters {
		if c.offset = slices.Index(d.span.packets, c.span.packets[0]); c.offset < 0 {
			return nil, errors.New("the spans do not share their packets")
		}
	}
	if t := d.video.track; t != nil {
		d.source = &packetSource{file: d.video.file, track: t, packets: d.span.packets}
	}
	return d, nil
}

// shared gives frames of the job's span their indexes in the decoder's.
func (c *cutter) shared(frames []int) []int {
	moved := make([]int, len(frames))
	for i, frame := range frames {
		moved[i] = frame + c.offset
	}
	return moved
}

// runPasses decodes all that the jobs want.
func (d *decoder) runPasses(ctx context.Context) (err error) {
	all := d.wholePass()
	var skippable []int
	if d.how == spliceAndSkip {
		if skippable, err = d.source.needed(d.span, all.wanted()); err != nil {
			return err
		}
	}
	seeking := skippable == nil && len(all.encoding) == 0 && len(all.checked) == 0 && d.how != decodeLeadIn
	for _, p := range d.divide(all, seeking) {
		if len(p.wanted()) == 0 {
			continue
		}
		f, packets, err := d.feedFor(p.wanted(), skippable != nil)
		if err != nil {
			return err
		}
		if err := d.decode(ctx, p, f, packets); err != nil {
			return err
		}
	}
	return nil
}

// wholePass is the pass that would do everything.
func (d *decoder) wholePass() pass {
	var p pass
	for _, c := range d.cutters {
		if len(c.plan.encoded()) > 0 {
			p.encoding = append(p.encoding, c)
		}
		if c.audioTrack != nil && (c.sketching() || c.job.Check) {
			p.decodingAudio = append(p.decodingAudio, c)
		}
		if c.job.Check {
			p.checked = append(p.checked, c.shared(c.span.frames)...)
		}
		// Those that an earlier attempt handed on are decoded again, or damage in them would be forgotten.
		for _, at := range c.job.Stills {
			p.stills = append(p.stills, c.span.frameAt(at)+c.offset)
		}
		p.sampled = append(p.sampled, c.shared(c.sampled)...)
	}
	p.stills, p.sampled, p.checked = d.ordered(p.stills), d.ordered(p.sampled), d.ordered(p.checked)
	return p
}

// ordered sorts frames into the order in which they are shown, and drops repeats.
func (d *decoder) ordered(frames []int) []int {
	slices.SortFunc(frames, func(a, b int) int {
		return cmp.Or(cmp.Compare(d.span.packets[a].PTS, d.span.packets[b].PTS), cmp.Compare(a, b))
	})
	return slices.Compact(frames)
}

// divide splits a pass where its stills are very many or, if seeking, where its frames lie far apart.
func (d *decoder) divide(all pass, seeking bool) []pass {
	passes := []pass{{encoding: all.encoding, decodingAudio: all.decodingAudio, checked: all.checked}}
	frames := d.ordered(slices.Concat(all.stills, all.sampled))
	for i, frame := range frames {
		full := len(passes[len(passes)-1].stills) == maxStills
		if full || seeking && i > 0 && d.span.keyFor(frame)-frames[i-1] > minFramesToSeek {
			passes = append(passes, pass{})
		}
		p := &passes[len(passes)-1]
		if len(all.stills) > 0 && all.stills[0] == frame {
			p.stills, all.stills = append(p.stills, frame), all.stills[1:]
		}
		if len(all.sampled) > 0 && all.sampled[0] == frame {
			p.sampled, all.sampled = append(p.sampled, frame), all.sampled[1:]
		}
	}
	return passes
}

// feedFor makes a feed that has the wanted frames, and lists the span's packets that it holds.
func (d *decoder) feedFor(wanted []int, skipping bool) (f feed, packets []int, err error) {
	from, to := len(d.span.packets), slices.Max(wanted)
	for _, frame := range wanted {
		if frame < from || d.span.packets[frame].PTS < d.span.packets[from].PTS {
			from = min(from, d.span.keyFor(frame))
		}
	}
	start := d.span.timeOf(from)
	if d.how == decodeLeadIn {
		from, start = 0, 0
	}
	if d.source == nil {
		to = len(d.span.packets) - 1 // ffmpeg reads on past the last that is wanted
	}
	if skipping {
		if packets, err = d.source.needed(d.span, wanted); err != nil {
			return f, nil, err
		}
	} else {
		for i := from; i <= to; i++ {
			packets = append(packets, i)
		}
	}
	if d.source == nil {
		return d.video.directFeed(d.span, start), packets, nil
	}
	f, err = packetFeed(filepath.Join(d.dir, "packets.mp4"), d.source, packets)
	return f, packets, err
}
