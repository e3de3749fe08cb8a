package manifest

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/cache"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// Footage describes a clip, and the file that its frames and sound are taken from.
type Footage struct {
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`

	Frames int             `json:"frames"`
	Length release.Seconds `json:"length_sec"`
	Width  int             `json:"width"`
	Height int             `json:"height"`
	Sound  bool            `json:"sound"`

	// Muted says that a source's sound, if it has any, is left out.
	Muted bool `json:"muted,omitempty"`
	// Context is how many evenly spaced frames of a source take the place of context stills.
	Context int `json:"context_frames,omitempty"`
	// KeySteps are the milliseconds from the clip's start to a source's first keyframe, and on to each
	// later one, as varints.
	KeySteps []byte `json:"keyframes,omitempty"`
}

// SetKeyframes records ascending times from the clip's start.
func (f *Footage) SetKeyframes(times []time.Duration) {
	var previous time.Duration
	f.KeySteps = nil
	for _, at := range times {
		at = MomentOf(at)
		f.KeySteps = binary.AppendUvarint(f.KeySteps, uint64((at - previous).Milliseconds()))
		previous = at
	}
}

// Keyframes gives the times that SetKeyframes recorded.
func (f *Footage) Keyframes() (times []time.Duration) {
	var at time.Duration
	for rest := f.KeySteps; ; {
		step, n := binary.Uvarint(rest)
		if n <= 0 {
			return times
		}
		at += time.Duration(step) * time.Millisecond
		times, rest = append(times, at), rest[n:]
	}
}

// MomentOf is the first whole millisecond at which the frame with a given timestamp is on screen.
func MomentOf(frame time.Duration) time.Duration {
	return (frame - tolerance + time.Millisecond - 1).Truncate(time.Millisecond)
}

// Footage describes the source if that is read in place, or else the clip's video. It is nil where there is neither.
func (e *Entry) Footage() *Footage {
	if v := e.Video; v != nil && e.InPlace == nil {
		return &Footage{
			Size: v.Size, SHA256: v.SHA256,
			Frames: v.Frames, Length: v.Length, Width: v.Width, Height: v.Height, Sound: v.Sound,
		}
	}
	return e.InPlace
}

// OnlyInPlace reports whether a study has read the clip's source in place, and nothing has made its video, stills
// or fingerprint.
func (e *Entry) OnlyInPlace() bool { return e.InPlace != nil && e.Fingerprint == nil }

// CheckCut refuses a clip that is OnlyInPlace, for a command that needs its video, stills or fingerprint.
func (b *Build) CheckCut(e *Entry) error {
	if !e.OnlyInPlace() {
		return nil
	}
	return fmt.Errorf("clip %s has no video, stills or fingerprint, since a study read its source in place; "+
		"run `benchcut build` on the release with %s %s to make them", records.Quote(e.ID), option.Out, b.Dir)
}

// SourceStart is the time in the source at which the clip starts.
func (e *Entry) SourceStart() time.Duration {
	if e.Source == nil {
		return e.Start.Duration()
	}
	return (e.Start + e.Source.Offset).Duration()
}

// FootageID changes when the clip's frames or sound do, and is empty without Footage. Requests' digests
// have it, so how it is made must not change.
func (e *Entry) FootageID() string {
	switch f := e.InPlace; {
	case f != nil:
		span := fmt.Sprintln(f.SHA256, int64(e.SourceStart()), int64(f.Length), f.Width, f.Height)
		return fmt.Sprintf("%x", sha256.Sum256([]byte(span)))
	case e.Video != nil:
		return e.Video.SHA256
	}
	return ""
}

// SoundID is FootageID for the clip's sound, and is empty if the build has none.
func (e *Entry) SoundID() string {
	if e.Audio != nil {
		return e.Audio.SHA256
	}
	if f := e.Footage(); f != nil && f.Sound {
		return e.FootageID()
	}
	return ""
}

// NoteInputs adds the folders in which the clip's frames and sound are cached.
func (e *Entry) NoteInputs(folders map[string]bool) {
	for _, id := range []string{e.FootageID(), e.SoundID()} {
		if id != "" {
			folders[cache.InputsOf(id)] = true
		}
	}
}
