package cut

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// maxTiles is the most stills on a contact sheet, besides those that items show.
const maxTiles = 40

// WantedStills lists the stills of a clip that is length long, with names and roles.
func (o *Options) WantedStills(clip *release.Clip, length time.Duration) []manifest.Still {
	uniform := frames.Uniform(length, o.Frames)
	moments := Distinct(slices.Concat(uniform, clip.Evidence, clip.Distractors))
	stills := make([]manifest.Still, len(moments))
	for i, name := range frames.Names(moments, o.Stills.Ext()) {
		in := func(sorted []time.Duration) bool {
			_, found := slices.BinarySearch(sorted, moments[i])
			return found
		}
		stills[i] = manifest.Still{
			File:    manifest.File{Path: state.FramesDir + "/" + clip.ID + "/" + name},
			At:      release.Seconds(moments[i]),
			Context: in(uniform), Evidence: in(clip.Evidence), Distractor: in(clip.Distractors),
		}
	}
	return stills
}

// Distinct sorts moments, and has each once.
func Distinct(moments []time.Duration) []time.Duration {
	return slices.Compact(slices.Sorted(slices.Values(moments)))
}

// OnStills has job hand each still to use, with its index in job.Stills, which must be sorted. use runs
// beside the decoder, which would otherwise wait for each. Call wait with the job's error: a failure of
// use comes first, as the cause of that.
func OnStills(ctx context.Context, job *media.Job, use func(int, media.Still) error) (wait func(error) error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2) // each holds a whole frame
	moments := job.Stills
	job.OnStill = func(still media.Still) error {
		i, _ := slices.BinarySearch(moments, still.At)
		group.Go(func() error { return use(i, still) })
		return ctx.Err()
	}
	return func(err error) error { return cmp.Or(group.Wait(), err) }
}

// A stillSet stages a clip's stills as they are decoded, and keeps only small copies.
type stillSet struct {
	work       *Work
	format     frames.Format
	stills     []manifest.Still
	tiles      []frames.Tile
	thumbnails []frames.Thumbnail
	added      atomic.Int64
	sheet      *manifest.File
}

// askStills has job decode a clip's stills, for the set's add.
func (c *Cutter) askStills(w *Work, job *media.Job) *stillSet {
	stills := c.WantedStills(w.Clip, w.Next.Length)
	for _, still := range stills {
		job.Stills = append(job.Stills, still.At.Duration())
	}
	return &stillSet{
		work: w, format: c.Stills, stills: stills,
		tiles: make([]frames.Tile, len(stills)), thumbnails: make([]frames.Thumbnail, len(stills)),
	}
}

// add may be called for different stills at once. The last also stages the contact sheet, while
// ffmpeg is still at the clip's end.
func (s *stillSet) add(i int, decoded media.Still) (err error) {
	stage, id, still := s.work.Stage, s.work.Clip.ID, &s.stills[i]
	still.SourceTime = release.Seconds(decoded.SourceTime)
	shown := still.Evidence || still.Distractor
	if shown {
		s.thumbnails[i] = frames.NewThumbnail(decoded.Image)
	}
	if every := (len(s.stills) + maxTiles - 1) / maxTiles; i%every == 0 || shown && every <= 5 {
		s.tiles[i] = frames.Tile{
			Image: frames.SheetImage(decoded.Image), At: decoded.At,
			Evidence: still.Evidence, Distractor: still.Distractor,
		}
	}
	still.File, err = stage.Write(still.Path, func(w io.Writer) error { return s.format.Encode(w, decoded.Image) })
	if err != nil || s.added.Add(1) < int64(len(s.stills)) {
		return err
	}
	tiles := slices.DeleteFunc(s.tiles, func(tile frames.Tile) bool { return tile.Image == nil })
	sheet, err := stage.Write(state.SheetsDir+"/"+id+".jpg", func(w io.Writer) error {
		return frames.ContactSheet(w, id, tiles)
	})
	s.sheet = &sheet
	return err
}

// record puts the finished stills in the clip's record.
func (s *stillSet) record() {
	r := s.work.Next
	r.Built.Stills, r.Built.Sheet, r.Thumbnails = s.stills, s.sheet, map[time.Duration]frames.Thumbnail{}
	for i, thumbnail := range s.thumbnails {
		if thumbnail != nil {
			r.Thumbnails[s.stills[i].At.Duration()] = thumbnail
		}
	}
}
