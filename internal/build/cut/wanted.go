package cut

import (
	"cmp"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/release"
)

// Wanted are the parts that these options make of a clip. built is what an earlier run made of it, if any
// did, and local says that its source is one of the user's files.
//
// Replies belong to the very frames that they were about. So whatever the options, a clip whose frames
// were taken from its source, its video or its stills goes on having them from there.
func (o *Options) Wanted(clip *release.Clip, built *manifest.Entry, local bool) Parts {
	built = cmp.Or(built, &manifest.Entry{})
	usual := VideoAndStills | Transcript
	if o.NoClips {
		usual &^= Video
	}
	studied := (o.Spare || o.InStudy) && !o.NoClips && len(clip.Evidence)+len(clip.Distractors) == 0
	switch {
	case o.Audio != nil:
		return Audio | Transcript
	case !local, built.InPlace == nil && (built.Video != nil || !o.NoClips && !studied):
		return usual
	case !studied || !o.Spare || o.SendsClips:
		return usual | InPlace
	case built.Fingerprint != nil || o.choosesStills():
		return Stills | Transcript | InPlace
	}
	return Transcript | InPlace
}

// ContextInPlace is the Context of a clip that is read in place. built is as for Wanted.
func (o *Options) ContextInPlace(built *manifest.Entry) int {
	built = cmp.Or(built, &manifest.Entry{})
	switch {
	case o.Spare && o.choosesStills():
	case built.InPlace != nil && built.InPlace.Context > 0:
		return cmp.Or(o.Frames, built.InPlace.Context) // a 0 would lose where they come from
	case (o.Spare || o.InStudy) && !o.NoClips && built.Fingerprint == nil:
		return o.Frames
	}
	return 0
}

// choosesStills reports whether the user has said how stills are to be encoded, and so wants them shown.
func (o *Options) choosesStills() bool {
	return o.Stills.PNG || cmp.Or(o.Stills.Quality, frames.DefaultQuality) != frames.DefaultQuality
}
