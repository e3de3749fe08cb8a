package build

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/benchcut/benchcut/internal/build/cut"
	"github.com/benchcut/benchcut/internal/build/source"
	"github.com/benchcut/benchcut/internal/build/state"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// A change is a difference from the last run, for which finished parts of a clip are made again.
type change struct {
	parts cut.Parts
	why   string
}

const captionsChanged = "the captions have changed"

func (t *task) changed(parts cut.Parts, format string, args ...any) {
	t.Stale |= parts
	t.changes = append(t.changes, change{parts, fmt.Sprintf(format, args...)})
}

// compareOption notes an option whose value differs. Its zero value is the default.
func compareOption[T comparable](t *task, parts cut.Parts, name option.Name, was, now T) {
	if was == now {
		return
	}
	with := func(value T) string {
		var unset T
		switch {
		case value == unset:
			return fmt.Sprint("no ", name)
		case any(value) == true:
			return name.String()
		}
		return fmt.Sprint(name, " ", value)
	}
	t.changed(parts, "the last run had %s, and this one has %s", with(was), with(now))
}

// findStale compares a record with what is asked. It opens no source, and a clip whose source has
// gone is as good as ever.
func (b *builder) findStale(t *task) {
	built := t.Old.Built
	sameInputs := built != nil && (t.Old.Inputs == "" || t.Old.Inputs == b.inputs(t.Clip))
	switch {
	case built == nil:
		t.Stale = cut.Everything
	case b.restorer != nil:
		if !sameInputs || !t.Old.Intact(built.Assets...) || built.Options != b.cutter.RecordedOfStory() {
			t.Stale = cut.Everything
		} else if b.ownStories.Changed(t.Clip, built) {
			t.changed(cut.Everything, "an image has changed")
		}
	case !sameClip(t.Old, t.Clip):
		t.changed(cut.Everything, "the release gives a different video or span")
	case !b.finder.SameOffset(built.Source, t.Clip):
		t.changed(cut.Everything, "%s", b.offsetChange(t))
	case !sameInputs && built.Source.OffsetFrom == manifest.OffsetFromMatch:
		t.changed(cut.Everything, "the lock given to %s, or the release, has changed", optionMatch)
	case !sameInputs:
		t.changed(cut.Everything, "the release gives a different video or span")
	case source.Replaced(t.Files, t.Old) && (!b.Merge || t.Old.Miss != nil): // a shard may have had another copy
		t.changed(cut.Everything, "the local video has changed")
	case built.Clamped && !b.Clamp:
		compareOption(t, cut.Everything, "clamp", true, false)
	default:
		b.compareOptions(t)
		b.findStaleFiles(t)
		b.compareInPlace(t)
	}
}

// wanted are the parts that this run wants of a clip that was built.
func (b *builder) wanted(t *task) cut.Parts {
	return b.cutter.Wanted(t.Clip, t.Old.Built, wasLocal(t.Old.Built))
}

// compareInPlace finds out whether a source is yet to be described, or was with other options.
func (b *builder) compareInPlace(t *task) {
	if b.wanted(t)&cut.InPlace == 0 {
		return
	}
	built := t.Old.Built
	if built.InPlace == nil {
		if _, isThere := source.BuiltFrom(t.Files, t.Old); isThere {
			t.Stale |= cut.InPlace
		}
		return
	}
	if built.Fingerprint == nil { // else its stills have told of that
		compareOption(t, cut.InPlace, "max-height", built.Options.MaxHeight, b.MaxHeight)
	}
	if was := built.InPlace; built.Options.MaxHeight != b.MaxHeight || was.Muted != b.NoSound ||
		was.Context != b.cutter.ContextInPlace(built) {
		t.Stale |= cut.InPlace
	}
}

// sameClip reports whether a record is of the video and span that the release now gives, whatever
// options it was built with.
func sameClip(r *state.Record, clip *release.Clip) bool {
	if r.Built.Source == nil {
		return false
	}
	reference := r.Reference
	if reference == "" && r.Built.Source.OffsetFrom != manifest.OffsetFromMatch {
		reference = r.Inputs
	}
	return r.Built.Fits(clip) && (reference == "" || reference == state.InputsDigest(clip, nil))
}

func (b *builder) offsetChange(t *task) string {
	const (
		dropped = "the last run had %s, and this one does not"
		added   = "this run has a different %s"
	)
	_, given := b.finder.Offset(t.Clip)
	switch from := t.Old.Built.Source.OffsetFrom; {
	case t.MatchTarget != nil:
		return fmt.Sprintf(added, optionMatch)
	case given:
		return fmt.Sprintf(added, option.Offset)
	case from == manifest.OffsetFromMatch:
		return fmt.Sprintf(dropped, optionMatch)
	case from == manifest.OffsetFromFlag:
		return fmt.Sprintf(dropped, option.Offset)
	}
	return "the trim has changed"
}

// compareOptions finds the finished parts that were made with other options.
func (b *builder) compareOptions(t *task) {
	built := t.Old.Built
	was, now := built.Options, b.cutter.Recorded(b.wanted(t), built) // which are the same for parts that are not wanted
	if built.Fingerprint != nil {
		compareOption(t, cut.VideoAndStills, "max-height", was.MaxHeight, now.MaxHeight)
		compareOption(t, cut.Stills, "still-quality", was.StillQuality, now.StillQuality)
	}
	if built.Video != nil {
		compareOption(t, cut.Video, "crf", was.CRF, now.CRF)
		compareOption(t, cut.Video, "no-sound", was.NoSound, now.NoSound)
		compareOption(t, cut.Video, "reencode", was.Reencode, now.Reencode)
	}
	if built.Audio != nil && b.Audio != nil {
		compareOption(t, cut.Audio, "sample-rate", was.SampleRate, now.SampleRate)
		compareOption(t, cut.Audio, "channels", was.Channels, now.Channels)
		compareOption(t, cut.Audio, "flac", path.Ext(built.Audio.Path) == ".flac", b.Audio.FLAC)
	}
	if built.Fingerprint != nil && b.Audio == nil {
		b.compareStills(t)
	}
}

func (b *builder) compareStills(t *task) {
	have, want := t.Old.Built.Stills, b.cutter.WantedStills(t.Clip, t.Old.Length)
	same := slices.EqualFunc(have, want, func(have, want manifest.Still) bool {
		return have.Path == want.Path && have.At == want.At &&
			have.Context == want.Context && have.Evidence == want.Evidence && have.Distractor == want.Distractor
	})
	switch was, now := countContext(have), countContext(want); {
	case same:
	case len(have) == 0:
		t.Stale |= cut.Stills
	case was != now:
		const frames option.Name = "frames"
		t.changed(cut.Stills, "the last run had %s %d, and this one has %s %d", frames, was, frames, now)
	case (path.Ext(have[0].Path) == ".png") != b.Stills.PNG:
		compareOption(t, cut.Stills, "png", !b.Stills.PNG, b.Stills.PNG)
	default:
		t.changed(cut.Stills, "the release's items need stills at different times")
	}
}

func countContext(stills []manifest.Still) (n int) {
	for _, still := range stills {
		if still.Context {
			n++
		}
	}
	return n
}

// findStaleFiles finds the parts that are wanted and absent, or are there and damaged or misnamed.
func (b *builder) findStaleFiles(t *task) {
	old, built, wanted := t.Old, t.Old.Built, b.wanted(t)
	check := func(part cut.Parts, present, right bool) {
		if present && !right || !present && wanted&part != 0 {
			t.Stale |= part
		}
	}

	video := built.Video
	check(cut.Video, video != nil, video != nil && video.Path == state.VideoName(t.Clip) && old.Intact(video.File))
	if b.Check && wanted&cut.Video != 0 && video != nil && video.Method == string(media.Splice) && !old.Decoded {
		t.Stale |= cut.Video
	}

	if b.Check && b.NoClips && wanted&cut.Stills != 0 && !old.Decoded {
		t.Stale |= cut.Stills // the pass that takes them does the checking
	}

	stillsIntact := built.Sheet == nil || old.Intact(*built.Sheet)
	for _, still := range built.Stills {
		stillsIntact = stillsIntact && old.Intact(still.File)
	}
	check(cut.Stills, built.Fingerprint != nil, stillsIntact)
	check(cut.Audio, built.Audio != nil, built.Audio != nil && old.Intact(built.Audio.File))

	words := built.Transcript
	check(cut.Transcript, words != nil, old.Intact(words.Files()...))
	if !b.Merge && source.TrackIsUnread(t.Files, old, b.Retry) {
		t.changed(cut.Transcript, "the video has not been searched for a subtitle track")
	}
	if words != nil && words.Text != nil && words.Model == "" { // a model's could not be made again
		alias := cmp.Or(words.Alias, &manifest.File{})
		check(cut.Transcript, true, alias.Path == b.cutter.Aliases.Name(t.Clip))
	}
}

// redoLines say how many clips each change affects.
func redoLines(subject string, counts map[change]int) []string {
	what := map[cut.Parts]string{
		cut.Video: "the video of ", cut.Stills: "the stills of ", cut.Audio: "the audio of ",
		cut.VideoAndStills: "the video and stills of ", cut.Transcript: "the transcript of ",
		cut.InPlace: "the frames of ",
	}
	var lines []string
	for c, clips := range counts {
		count := plural.Count(clips, "clip")
		lines = append(lines, fmt.Sprintf("%s redo %s%s: %s.", subject, what[c.parts], count, c.why))
	}
	slices.Sort(lines)
	return lines
}
