package media

import (
	"errors"
	"fmt"
	"image"
	"time"
)

// An Input is a video on disk. Sound is set where the audio is in a file of its own.
type Input struct {
	Video string
	Audio string
}

// A Job is everything wanted from one span of a source, so that one pass can make it all.
type Job struct {
	Start, End time.Duration // in the source
	EndIsLimit bool          // a source that ends earlier is not short
	// Whole takes all of the source, whatever Start and End are. H.264 is then copied even where
	// it could not be spliced, and a long source is decoded only near the stills and Sketch times.
	Whole bool
	// Check decodes every frame, and not only those that are needed, so that damage in the copied
	// part of a splice is found.
	Check bool

	// Clip is the MP4 file to write, or empty for none. It holds a checked clip only if Cut
	// succeeds, so give a temporary name.
	Clip   string
	CRF    int  // x264's quality for the frames that are re-encoded; 0 means the default
	Mute   bool // leave the audio out of the clip
	Encode bool // re-encode every frame, even where a splice is safe

	MaxHeight int // scale a taller frame down to this; 0 means no limit

	// Stills are times from Start, up to the span's length. OnStill gets each distinct one once,
	// in time order.
	Stills  []time.Duration
	OnStill func(Still) error

	// Sketch asks for a sparse Sketch: the frames at these times from Start, and up to two a
	// second of those that are decoded on the way to them. Stills do not change it.
	Sketch []time.Duration

	Threads int    // for decoding; it changes no result. 0 means every core
	TempDir string // for working files; empty means the system's
}

// A Still is one decoded frame, as a player shows it.
type Still struct {
	At         time.Duration // as asked for
	SourceTime time.Duration // the frame's own timestamp
	// Image has JPEG's colours (BT.601, full range), whatever the source's were. The receiver
	// may keep it but must not change it.
	Image *image.YCbCr
}

// Method is the way that a clip was made.
type Method string

// The methods.
const (
	Splice   Method = "splice" // the source's own frames, re-encoded only at the ends
	reencode Method = "encode"
)

// A Result describes what a Job made.
type Result struct {
	Length        time.Duration // End - Start, or less where End is a limit
	Frames        int
	Width, Height int
	// Zero is how long after Start the clip's time 0 lies, within 50 ms either way. It is negative
	// where Start falls inside a frame.
	Zero time.Duration

	Method Method // empty without a clip
	Why    string // the reason for re-encoding every frame
	Sound  bool   // the clip has audio

	Sketch *Sketch
}

// The form of a Sketch.
const (
	SampledFrameSize = 64   // pixels each way, whatever the frame's shape
	SketchRate       = 8000 // samples a second
)

// A Sketch is a coarse copy of a span, for telling whether two videos show the same moments.
type Sketch struct {
	Length time.Duration
	Frames []SampledFrame // in time order
	Audio  []int16        // mono, from the span's start; nil if the source has none
}

// A SampledFrame is one sampled frame: a small copy of its luma, in full range.
type SampledFrame struct {
	At   time.Duration // when it comes on screen, from the span's start; 0 for the first frame
	Luma *image.Gray
}

// ErrDamaged means that a file's bytes are not what its index or its codec says they must be.
var ErrDamaged = errors.New("damaged")

// A ShortError means that a source does not cover a span.
type ShortError struct {
	Start, End time.Duration // the span
	Length     time.Duration // the source's
}

func (e *ShortError) Error() string {
	return fmt.Sprintf("the span is %.3f to %.3f s, but the source is %.3f s long",
		e.Start.Seconds(), e.End.Seconds(), e.Length.Seconds())
}
