package build

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// make stages those parts of a clip that are stale or that from changes, and returns its record.
func (c *crew) make(ctx context.Context, t *task, from *origin, stage *stage) (*record, error) {
	clip := t.clip
	allowance := timeLimitFactor * min(clip.End-clip.Start, from.video.Length)
	if authors := c.sought(clip); authors != nil {
		err := c.withCores(ctx, func(int) error {
			return c.limited(ctx, allowance, func(ctx context.Context) error { return from.seek(ctx, authors) })
		})
		if err != nil {
			return nil, err
		}
	}

	next, redo := c.carryOver(t, from)
	start := clip.Start + from.Offset.Duration()
	if redo&(videoPart|stillsPart) != 0 {
		err := c.withCores(ctx, func(threads int) error {
			return c.limited(ctx, allowance, func(ctx context.Context) error {
				was := next.Built.Fingerprint
				err := c.cut(ctx, clip, from, redo, threads, stage, next)
				if err == nil && redo != allParts && !reflect.DeepEqual(was, next.Built.Fingerprint) {
					// The source has changed under its name, and old parts would not fit the new.
					redo = allParts
					err = c.cut(ctx, clip, from, redo, threads, stage, next)
				}
				return err
			})
		})
		if err != nil {
			return nil, err
		}
	}

	if b := next.Built; c.NoClips && b.Video != nil { // it was kept, so it has the old options
		was := t.old.Built.Options
		b.Options.CRF, b.Options.NoSound, b.Options.Reencode = was.CRF, was.NoSound, was.Reencode
	}

	words := from.captions()
	if redo&transcriptPart != 0 || words.words != nil || next.Built.Transcript.Text == nil {
		if err := c.stageTranscript(stage, next, clip, words, start); err != nil {
			return nil, err
		}
	}
	return next, nil
}

// carryOver starts a clip's next record with what still holds of the old, and says what does not.
func (b *builder) carryOver(t *task, from *origin) (next *record, redo parts) {
	clip, old := t.clip, t.old
	next = &record{Built: &manifest.Entry{
		ID: clip.ID, Status: manifest.OK, Start: release.Seconds(clip.Start), End: release.Seconds(clip.End), Source: &from.Source,
	}}
	redo = allParts
	if t.stale != allParts && *old.Built.Source == from.Source &&
		(from.Name == "" || len(old.Tried) == 0 || old.Tried[len(old.Tried)-1] == from.tried[len(from.tried)-1]) {
		next, redo = new(*old), t.stale
		next.Built, next.Miss, next.Attempt = new(*old.Built), nil, ""
	}
	next.Inputs, next.Tried, next.Built.Options = b.inputs(clip), from.tried, b.recorded()
	return next, redo
}

// cut makes the wanted parts, and the fingerprint, in one pass over the source.
func (b *builder) cut(ctx context.Context, clip *release.Clip, from *origin, redo parts, threads int, stage *stage, r *record) error {
	job := b.job(clip.Start+from.Offset.Duration(), clip.End+from.Offset.Duration())
	job.EndIsLimit, job.Threads, job.TempDir = clip.EndIsLimit, threads, stage.dir
	r.Length = job.End - job.Start
	if clip.EndIsLimit {
		r.Length = min(job.End, from.video.Length) - job.Start
	}
	if last := slices.Max(slices.Concat(clip.Evidence, clip.Distractors, []time.Duration{1})); last > r.Length {
		return &media.ShortError{Start: job.Start, End: job.End, Length: from.video.Length}
	}
	job.Sketch = frames.SketchTimes(r.Length)
	if redo&videoPart != 0 && !b.NoClips {
		job.Clip = filepath.Join(stage.dir, "clip.mp4")
	}
	album := newAlbum(stage, b.Stills, clip.ID, b.wantedStills(clip, r.Length))
	if redo&stillsPart != 0 {
		job.Stills = album.moments()
	}

	result, err := cutWithStills(ctx, from.video, job, album.add)
	if err != nil {
		return err
	}
	r.Built.Fingerprint = frames.NewFingerprint(result.Sketch)
	if redo&stillsPart != 0 {
		album.enter(r)
	}
	if redo&videoPart != 0 {
		r.Built.Video = nil
	}
	if job.Clip != "" {
		r.Built.Video = &manifest.Video{
			Method: string(result.Method), Why: result.Why, Frames: result.Frames, Length: release.Seconds(result.Length),
			Width: result.Width, Height: result.Height, Sound: result.Sound,
		}
		r.Built.Video.File, err = stage.take(videoName(clip), job.Clip)
	}
	return err
}
