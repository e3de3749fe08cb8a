package build

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// maxTiles is the most stills on a contact sheet, besides those that items show.
const maxTiles = 40

// wantedStills lists the stills of a clip that is length long, with names and roles.
func (b *builder) wantedStills(clip *release.Clip, length time.Duration) []manifest.Still {
	context := frames.Uniform(length, b.Frames)
	moments := distinct(slices.Concat(context, clip.Evidence, clip.Distractors))
	stills := make([]manifest.Still, len(moments))
	for i, name := range frames.Names(moments, b.Stills.Ext()) {
		in := func(sorted []time.Duration) bool { _, found := slices.BinarySearch(sorted, moments[i]); return found }
		stills[i] = manifest.Still{
			File: manifest.File{Path: framesDir + "/" + clip.ID + "/" + name}, At: release.Seconds(moments[i]),
			Context: in(context), Evidence: in(clip.Evidence), Distractor: in(clip.Distractors),
		}
	}
	return stills
}

func distinct(moments []time.Duration) []time.Duration {
	return slices.Compact(slices.Sorted(slices.Values(moments)))
}

// cutWithStills runs job, and hands each of its stills to use, with its index in job.Stills, which
// must be sorted. use runs beside the decoder, which would otherwise wait for it.
func cutWithStills(ctx context.Context, source *media.Source, job media.Job, use func(int, media.Still) error) (*media.Result, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2) // each holds a whole picture
	job.OnStill = func(still media.Still) error {
		i, _ := slices.BinarySearch(job.Stills, still.At)
		group.Go(func() error { return use(i, still) })
		return ctx.Err()
	}
	result, err := source.Cut(ctx, job)
	return result, cmp.Or(group.Wait(), err) // a failure of use is the cause of Cut's
}

// An album takes in a clip's stills as they are decoded, and keeps only small copies.
type album struct {
	stage  *stage
	format frames.Format
	id     string
	stills []manifest.Still
	tiles  []frames.Tile
	looks  []frames.Look
	added  atomic.Int64
	sheet  *manifest.File
}

func newAlbum(stage *stage, format frames.Format, id string, stills []manifest.Still) *album {
	return &album{
		stage: stage, format: format, id: id, stills: stills,
		tiles: make([]frames.Tile, len(stills)), looks: make([]frames.Look, len(stills)),
	}
}

func (a *album) moments() []time.Duration {
	moments := make([]time.Duration, len(a.stills))
	for i, still := range a.stills {
		moments[i] = still.At.Duration()
	}
	return moments
}

// add may be called for different stills at once. The last also stages the contact sheet, while
// ffmpeg is still at the clip's end.
func (a *album) add(i int, decoded media.Still) (err error) {
	still := &a.stills[i]
	still.SourceTime = release.Seconds(decoded.SourceTime)
	shown := still.Evidence || still.Distractor
	if shown {
		a.looks[i] = frames.NewLook(decoded.Image)
	}
	if every := (len(a.stills) + maxTiles - 1) / maxTiles; i%every == 0 || shown && every <= 5 {
		a.tiles[i] = frames.Tile{Thumbnail: frames.Thumbnail(decoded.Image), At: decoded.At, Evidence: still.Evidence, Distractor: still.Distractor}
	}
	still.File, err = a.stage.write(still.Path, func(w io.Writer) error { return a.format.Encode(w, decoded.Image) })
	if err != nil || a.added.Add(1) < int64(len(a.stills)) {
		return err
	}
	tiles := slices.DeleteFunc(a.tiles, func(tile frames.Tile) bool { return tile.Thumbnail == nil })
	sheet, err := a.stage.write(sheetsDir+"/"+a.id+".jpg", func(w io.Writer) error { return frames.ContactSheet(w, a.id, tiles) })
	a.sheet = &sheet
	return err
}

// enter puts the finished album in a record.
func (a *album) enter(r *record) {
	r.Built.Stills, r.Built.Sheet, r.Looks = a.stills, a.sheet, map[time.Duration]frames.Look{}
	for i, look := range a.looks {
		if look != nil {
			r.Looks[a.stills[i].At.Duration()] = look
		}
	}
}
