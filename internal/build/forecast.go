package build

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/build/source"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/hub"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// A Forecast tells what RunFor would make of a finished build, by its own plan. It writes nothing.
type Forecast struct {
	builder       *builder
	clipsByChange map[change]int
	recorded      func(*task) *source.Origin
	retried       int // failed clips that would be tried again
}

// NewForecast refuses what RunFor would refuse before it touches the folder.
func NewForecast(ctx context.Context, study Study, rel *release.Release, opts Options) (*Forecast, error) {
	opts.Merge = true // this machine needs no ffmpeg
	ctx = hub.DryRun(ctx)
	b, err := newBuilder(ctx, rel, opts)
	if err != nil {
		return nil, err
	}
	b.Merge, ctx = false, b.withHub(ctx)
	b.serve(study)
	recorded := func(t *task) *source.Origin { return b.finder.Recorded(ctx, t.Request, t.Old) }
	return &Forecast{builder: b, clipsByChange: map[change]int{}, recorded: recorded}, nil
}

// Clip gives what a clip's entry in the lock would become. A file that would be made from other inputs
// has a placeholder for its hash. It gives nil for a clip that failed and would be tried again.
func (f *Forecast) Clip(clip *release.Clip, entry manifest.Entry) *manifest.Entry {
	b := f.builder
	if b.restorer != nil { // only restoring a story would tell
		return &entry
	}
	t := &task{}
	t.Clip, t.MatchTarget, t.Files = clip, b.finder.MatchTarget(clip), b.finder.Candidates(clip)
	t.Old = state.RecordIn(b.Out, clip.ID)
	if entry.Status != manifest.OK {
		t.Stale = cut.Everything
		if _, settled := b.settle(t); settled {
			return &entry
		}
		f.retried++
		return nil
	}
	if t.Old.Built == nil { // the build was copied without its state
		t.Old = &state.Record{Built: &entry, Length: entry.Length()}
	}
	b.findStale(t)
	if len(t.changes) > 0 {
		if why, _ := b.settle(t); why != nil {
			return &manifest.Entry{ID: entry.ID, Status: why.Status}
		}
	} else if source.Superseded(t.Files, t.Old) {
		t.changed(cut.Everything, "there is a new source")
	}
	if t.Stale != cut.Everything &&
		(b.finder.CaptionsDiffer(clip, t.Files, t.Old) || source.TrackIsUnread(t.Files, t.Old, b.Retry)) {
		entry.Transcript = f.transcript(t)
	}

	var changed cut.Parts
	newLook := entry.Options.StillQuality != b.cutter.Recorded(b.wanted(t), &entry).StillQuality
	for _, c := range t.changes {
		f.clipsByChange[c]++
		changed |= c.parts
		newLook = newLook || c.parts&cut.VideoAndStills == cut.VideoAndStills
	}
	if changed&cut.Video != 0 && entry.Video != nil {
		entry.Video = b.forecastVideo(*entry.Video)
	}
	if entry.InPlace != nil && b.Audio == nil {
		entry.InPlace = b.forecastInPlace(t, changed == cut.Everything)
	}
	switch {
	case b.Audio == nil:
		entry.Stills = forecastStills(entry.Stills, b.cutter.WantedStills(clip, t.Old.Length), newLook)
	case changed&cut.Audio != 0 || entry.Audio == nil:
		entry.Audio = &manifest.Audio{Length: release.Seconds(t.Old.Length)}
		entry.Audio.SHA256 = placeholder(entry.ID)
	}
	return &entry
}

// transcript is what a clip's new captions would give. It notes a change only where the words or their times
// would differ, since a file that was merely touched or copied changes no request.
func (f *Forecast) transcript(t *task) *manifest.Transcript {
	was := cmp.Or(t.Old.Built.Transcript, &manifest.Transcript{})
	words := transcript.FromLines([]transcript.Line{{Text: placeholder(t.Clip.ID)}}) // only a download would tell
	now := &manifest.Transcript{}
	if read := f.recorded(t).Captions; read != nil {
		captions := read()
		if captions.Track != nil {
			captions = captions.Track()
		}
		if words, now.Missing = captions.Transcript, captions.Missing; words != nil {
			words = words.Cut(captions.Start, captions.Start+t.Old.Length)
		}
	}
	if words != nil {
		name := state.TranscriptsDir + "/" + t.Clip.ID
		now.Text, now.VTT = manifest.PlannedFile(name+".txt", words.Text()), manifest.PlannedFile(name+".vtt", words.VTT())
	}
	if words == nil && (was.VTT == nil || was.Model != "") ||
		words != nil && was.VTT != nil && was.VTT.SHA256 == now.VTT.SHA256 {
		return was
	}
	if !source.TrackIsUnread(t.Files, t.Old, f.builder.Retry) { // which findStale has noted
		t.changed(cut.Transcript, captionsChanged)
	}
	return now
}

// Redone says what would be made again of the clips so far, and why.
func (f *Forecast) Redone() []string {
	lines := redoLines("The build would", f.clipsByChange)
	if f.retried > 0 {
		lines = append(lines, "The build would try again "+plural.Count(f.retried, "clip")+" that failed.")
	}
	return lines
}

// placeholder differs between files, so that requests which show different ones are not taken for equal.
func placeholder(name string) string { return "new " + name }

func (b *builder) forecastVideo(v manifest.Video) *manifest.Video {
	v.SHA256, v.Sound = placeholder(v.Path), v.Sound && !b.NoSound
	v.Width, v.Height = b.scaled(v.Width, v.Height)
	return &v
}

func (b *builder) forecastInPlace(t *task, newSource bool) *manifest.Footage {
	built := t.Old.Built
	f := *built.InPlace
	f.Sound = (f.Sound || f.Muted) && !b.NoSound
	if f.Context = b.cutter.ContextInPlace(built); newSource || built.Options.MaxHeight != b.MaxHeight {
		f.SHA256 = placeholder(built.ID)
		f.Width, f.Height = b.scaled(f.Width, f.Height)
	}
	return &f
}

func (b *builder) scaled(width, height int) (int, int) {
	if 0 < b.MaxHeight && b.MaxHeight < height {
		return width * b.MaxHeight / height, b.MaxHeight
	}
	return width, height
}

// forecastStills keeps the file of each still that is wanted as it is, since it would get the same bytes.
func forecastStills(have, want []manifest.Still, newLook bool) []manifest.Still {
	for i, still := range want {
		same := slices.IndexFunc(have, func(old manifest.Still) bool {
			return old.At == still.At && path.Ext(old.Path) == path.Ext(still.Path)
		})
		if same >= 0 && !newLook {
			want[i].File, want[i].SourceTime = have[same].File, have[same].SourceTime
		} else {
			want[i].SHA256 = placeholder(still.Path)
		}
	}
	return want
}
