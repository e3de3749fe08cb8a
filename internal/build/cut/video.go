package cut

import (
	"bytes"
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// groupByDecode divides clips into groups, each of which needs frames that no other does.
func (c *Cutter) groupByDecode(works []*Work) (groups [][]*Work) {
	bySource := map[*media.Source][]*Work{}
	for _, w := range works {
		bySource[w.From.Video] = append(bySource[w.From.Video], w)
	}
	for video, works := range bySource {
		jobs := make([]media.Job, len(works))
		for i, w := range works {
			jobs[i] = c.videoJobOf(w)
		}
		for _, indexes := range video.Groups(jobs) {
			group := make([]*Work, len(indexes))
			for n, i := range indexes {
				group[n] = works[i]
			}
			groups = append(groups, group)
		}
	}
	// The largest go first, so that no core is left alone with one at the end.
	slices.SortStableFunc(groups, func(a, b []*Work) int { return len(b) - len(a) })
	return groups
}

// A videoJob makes a clip's video and stills, as far as they are wanted, and its fingerprint.
type videoJob struct {
	*Work
	job    media.Job
	stills *stillSet // nil where they are kept
	wait   func(error) error
}

// cutVideos cuts one of groupByDecode's groups, in one pass over their source.
func (c *Cutter) cutVideos(ctx context.Context, works []*Work) {
	before := make([]*frames.Fingerprint, len(works))
	for i, w := range works {
		before[i] = w.Next.Built.Fingerprint
	}
	c.runVideos(ctx, works)
	for i, w := range works {
		was, now := before[i], w.Next.Built.Fingerprint
		if w.Err != nil || was == nil {
			continue
		}
		// Where the source has changed under its name, old parts would not fit the new.
		if !bytes.Equal(was.Sound, now.Sound) {
			w.drop(Audio | Transcript | InPlace)
		}
		if !reflect.DeepEqual(was, now) && w.redo&VideoAndStills != VideoAndStills {
			w.drop(VideoAndStills | InPlace)
			c.runVideos(ctx, []*Work{w})
		}
	}
}

func (c *Cutter) runVideos(ctx context.Context, works []*Work) {
	var planned []*videoJob
	var length time.Duration
	for _, w := range works {
		var p *videoJob
		if p, w.Err = c.planVideo(w); w.Err == nil {
			planned, length = append(planned, p), length+min(w.Next.Length, w.From.Length)
		}
	}
	if len(planned) == 0 {
		return
	}
	results := make([]*media.Result, len(planned))
	stopped := c.Cores.Decode(ctx, len(planned), length, func(ctx context.Context, threads int) error {
		jobs := make([]media.Job, len(planned))
		for i, p := range planned {
			p.job.Threads = threads
			p.wait = OnStills(ctx, &p.job, p.stills.add)
			jobs[i] = p.job
		}
		for i, outcome := range planned[0].From.Video.CutAll(ctx, jobs) {
			results[i], planned[i].Err = outcome.Result, planned[i].wait(outcome.Err)
		}
		return ctx.Err()
	})
	for i, p := range planned {
		switch {
		case stopped != nil && (p.Err != nil || results[i] == nil):
			p.Err = stopped
		case p.Err == nil:
			p.Err = c.recordVideo(p, results[i])
		}
	}
}

func (c *Cutter) planVideo(w *Work) (*videoJob, error) {
	clip, s := w.Clip, c.spanOf(w)
	lastNeeded := slices.Max(slices.Concat(clip.Evidence, clip.Distractors, []time.Duration{1}))
	if lastNeeded > s.length {
		return nil, &media.ShortError{Start: s.start, End: s.end, Length: w.From.Length}
	}
	w.Next.Length, w.Next.Built.Clamped = s.length, s.clamped

	p := &videoJob{Work: w, job: c.videoJobOf(w)}
	p.job.TempDir, p.job.Sketch = w.Stage.Dir, frames.SketchTimes(s.length)
	if w.redo&w.wanted&Video != 0 {
		p.job.Clip = w.Stage.Temp()
	}
	p.job.Check = c.Check && (p.job.Clip != "" || c.NoClips)
	if w.redo&Stills != 0 {
		p.stills = c.askStills(w, &p.job)
	}
	return p, nil
}

// videoJobOf is a clip's job, without the files that it is to make.
func (c *Cutter) videoJobOf(w *Work) media.Job {
	s := c.spanOf(w)
	job := c.Job(s.start, s.end)
	job.EndIsLimit, job.Whole = s.endIsLimit, w.Clip.IsWhole() && s.start == 0
	return job
}

// recordVideo puts what a job has made in its clip's record.
func (c *Cutter) recordVideo(p *videoJob, result *media.Result) (err error) {
	built := p.Next.Built
	built.Fingerprint = frames.NewFingerprint(result.Sketch)
	p.Next.Decoded = p.Next.Decoded || p.job.Check
	if p.stills != nil {
		p.stills.record()
	}
	if p.job.Clip != "" {
		err = c.recordClip(p, result)
	}
	if built.Video != nil && len(built.Stills) == 0 { // Entry.Zero has no stills to work it out from
		built.Video = new(*built.Video) // the old record may share it
		built.Video.Zero = release.Seconds(result.Zero)
	}
	return err
}

func (c *Cutter) recordClip(p *videoJob, result *media.Result) error {
	built := p.Next.Built
	built.Video = &manifest.Video{
		Method: string(result.Method), Why: result.Why,
		Frames: result.Frames, Length: release.Seconds(result.Length),
		Width: result.Width, Height: result.Height, Sound: result.Sound,
	}
	times, err := media.FrameTimes(p.job.Clip)
	if err != nil {
		return err
	}
	built.Video.SetZero(result.Zero, times)
	built.Video.File, err = p.Stage.Take(state.VideoName(p.Clip), p.job.Clip)
	return err
}
