// Package cut makes a clip's files from its source: the video, the stills, the audio, the
// transcript, or a restored story's assets. It stages them, and leaves the commit to its caller.
package cut

import (
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
)

// Parts is a set of the things that a clip consists of, each of which can be redone alone.
type Parts uint8

// The parts.
const (
	Video Parts = 1 << iota
	Stills
	Audio
	Transcript
	InPlace // the description of a source that is read where it lies

	VideoAndStills = Video | Stills
	Everything     = VideoAndStills | Audio | Transcript | InPlace
)

// Options say which files are made, and how.
type Options struct {
	Quality
	Frames int // context stills
	// NoClips makes no video. One that is there, and still right, stays.
	NoClips bool
	// Audio, if set, has only the audio and the transcript made. Other files stay as with NoClips.
	Audio *AudioFormat
	// Clamp takes what there is of a span that runs past its video's end.
	Clamp bool
	// Check decodes the frames that a splice only copies, or that NoClips skips, to find damage in them.
	Check bool
	// Spare reads a local source in place, and makes no stills of it. It makes no video either, unless SendsClips.
	Spare, SendsClips bool
	// InStudy reads a local source in place besides, so that all of a study's clips are shown alike.
	InStudy bool
}

// Quality is how clips and stills are encoded. The zero value is the default.
type Quality struct {
	MaxHeight int
	CRF       int
	NoSound   bool
	Reencode  bool
	Stills    frames.Format
}

// Job is the job for a span at this quality. It asks for no file yet.
func (q Quality) Job(start, end time.Duration) media.Job {
	return media.Job{Start: start, End: end, CRF: q.CRF, Mute: q.NoSound, Encode: q.Reencode, MaxHeight: q.MaxHeight}
}

// AudioFormat is the form of a clip's audio. The zero value is WAV, with the source's rate and channels.
type AudioFormat struct {
	FLAC           bool
	Rate, Channels int
}

// Recorded are the options as the lock states them, for a clip that has the parts of kept besides
// the wanted ones. Those keep the options that they were made with. kept may be nil.
func (o *Options) Recorded(wanted Parts, kept *manifest.Entry) (r manifest.Options) {
	if kept == nil {
		kept = &manifest.Entry{}
	}
	was := kept.Options
	switch {
	case wanted&Video != 0:
		r.NoSound, r.Reencode = o.NoSound, o.Reencode
		if o.CRF != media.DefaultCRF {
			r.CRF = o.CRF
		}
	case kept.Video != nil:
		r.NoSound, r.Reencode, r.CRF = was.NoSound, was.Reencode, was.CRF
	}
	switch {
	case wanted&(Stills|InPlace) != 0:
		r.MaxHeight = o.MaxHeight
	case kept.Fingerprint != nil || kept.InPlace != nil:
		r.MaxHeight = was.MaxHeight
	}
	switch {
	case wanted&Stills != 0:
		if !o.Stills.PNG && o.Stills.Quality != frames.DefaultQuality {
			r.StillQuality = o.Stills.Quality
		}
	case kept.Fingerprint != nil:
		r.StillQuality = was.StillQuality
	}
	switch {
	case wanted&Audio != 0:
		r.SampleRate, r.Channels = o.Audio.Rate, o.Audio.Channels
	case kept.Audio != nil:
		r.SampleRate, r.Channels = was.SampleRate, was.Channels
	}
	return r
}
