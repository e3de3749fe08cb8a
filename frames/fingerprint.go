package frames

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/benchcut/benchcut/media"
)

// method names the arithmetic of this file, hash.go and envelope.go. Any change to what they
// store needs a new name, since published locks outlive releases of benchcut.
const method = "benchcut-1"

const (
	// The two limits keep a fingerprint within 4 KB of JSON.
	maxSamples = 39
	maxCells   = 450

	longestClip    = 24 * time.Hour
	contextMoments = 8
	// heldFrame is how long a frame can be on screen before it is taken for a pause in the video.
	heldFrame = 200 * time.Millisecond
)

// A Fingerprint tells whether two clips show the same moments, and shows nothing itself.
type Fingerprint struct {
	Method string `json:"method"`
	// Picture is the clip's length, then a few frames in time order, each as its time and its
	// hash. Times are milliseconds in four bytes, big-endian.
	Picture []byte `json:"picture"`
	// Sound is a pair of levels for each of the equal cells into which the clip divides. It is
	// empty for a silent clip.
	Sound []byte `json:"sound,omitempty"`
}

// A sample is one frame of a clip.
type sample struct {
	at   time.Duration
	hash hash
}

const (
	timeBytes   = 4
	sampleBytes = timeBytes + hashBytes
)

// SketchTimes are the moments for the media.Job.Sketch that NewFingerprint is given. They are the
// default context moments, which a build decodes in any case.
func SketchTimes(length time.Duration) []time.Duration { return Uniform(length, contextMoments) }

// NewFingerprint makes the fingerprint of a sketch, or returns nil if there is no frame in it.
// The same sketch gives the same bytes on every machine.
func NewFingerprint(sketch *media.Sketch) *Fingerprint {
	if sketch == nil || len(sketch.Frames) == 0 {
		return nil
	}
	packed := appendTime(nil, sketch.Length)
	for _, sampled := range chooseFrames(sketch) {
		packed = hashFrame(sampled.Luma).append(appendTime(packed, sampled.At))
	}
	return &Fingerprint{Method: method, Picture: packed, Sound: envelope(sketch)}
}

// appendTime rounds up, so that a frame is on screen at its stored time.
func appendTime(b []byte, t time.Duration) []byte {
	return binary.BigEndian.AppendUint32(b, uint32((max(t, 0)+time.Millisecond-1)/time.Millisecond))
}

func readTime(b []byte) time.Duration {
	return time.Duration(binary.BigEndian.Uint32(b)) * time.Millisecond
}

// chooseFrames takes the frames at SketchTimes, which every build of a clip has in common, and
// then each time the frame that is furthest from those already taken.
func chooseFrames(sketch *media.Sketch) []media.SampledFrame {
	var chosen []media.SampledFrame
	gaps := slices.Repeat([]time.Duration{sketch.Length + 1}, len(sketch.Frames))
	take := func(sampled media.SampledFrame) {
		chosen = append(chosen, sampled)
		for i, other := range sketch.Frames {
			gaps[i] = min(gaps[i], (other.At - sampled.At).Abs())
		}
	}
	next := 0
	for _, moment := range SketchTimes(sketch.Length) {
		for next < len(sketch.Frames) && sketch.Frames[next].At <= moment {
			next++
		}
		sampled := sketch.Frames[max(next-1, 0)]
		if moment-sampled.At > heldFrame {
			sampled.At = moment
		}
		if len(chosen) == 0 || chosen[len(chosen)-1].At < sampled.At {
			take(sampled)
		}
	}
	for len(chosen) < maxSamples {
		widest := slices.Max(gaps)
		if widest < heldFrame {
			break
		}
		take(sketch.Frames[slices.Index(gaps, widest)])
	}
	slices.SortFunc(chosen, func(a, b media.SampledFrame) int { return cmp.Compare(a.At, b.At) })
	return chosen
}

// A reading is a fingerprint, unpacked.
type reading struct {
	length  time.Duration
	samples []sample
	cells   []cell
}

// Check reports why f, which may come from an untrusted lock, cannot be compared with anything.
func (f *Fingerprint) Check() error {
	_, err := f.read()
	return err
}

func (f *Fingerprint) read() (*reading, error) {
	if f == nil {
		return nil, errors.New("there is no fingerprint")
	}
	if f.Method != method {
		return nil, fmt.Errorf("the fingerprint has method %.40q, and this benchcut reads %q; "+
			"use the benchcut that wrote the lock", f.Method, method)
	}
	damaged := errors.New("the fingerprint is damaged; get a new copy of the lock")
	count := len(f.Picture) / sampleBytes
	if count == 0 || count > maxSamples || len(f.Picture) != timeBytes+count*sampleBytes {
		return nil, damaged
	}
	r := &reading{length: readTime(f.Picture)}
	if r.length > longestClip {
		return nil, fmt.Errorf("the fingerprint is of a clip longer than %.0f hours, which is too long to search",
			longestClip.Hours())
	}
	var last time.Duration
	for b := range slices.Chunk(f.Picture[timeBytes:], sampleBytes) {
		s := sample{readTime(b), readHash(b[timeBytes:])}
		if s.at < last || s.at > r.length {
			return nil, damaged
		}
		r.samples, last = append(r.samples, s), s.at
	}
	if r.length == 0 || len(f.Sound) != 0 && len(f.Sound) != bands*int(r.length/cellLength(r.length)) {
		return nil, damaged
	}
	for b := range slices.Chunk(f.Sound, bands) {
		r.cells = append(r.cells, cell(b))
	}
	return r, nil
}

// Length is that of the clip, or 0 if f fails Check.
func (f *Fingerprint) Length() time.Duration {
	r, err := f.read()
	if err != nil {
		return 0
	}
	return r.length
}
