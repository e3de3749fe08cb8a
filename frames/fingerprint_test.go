package frames

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/media"
)

// A show is an endless made-up video: a room, a face in it that fills 1% of the picture and keeps
// changing, and a voice whose level changes with each syllable. Each has a seed; 0 holds it still.
type show struct {
	room, face, voice uint64
	mute              bool
	volume            int // in halves; 0 means 2
	// Other seeds take over during [from, to).
	from, to                         time.Duration
	otherRoom, otherFace, otherVoice uint64
}

var talk = show{room: 1, face: 1, voice: 1}

func scramble(seed uint64, n int) int { return int(rand.NewPCG(seed, uint64(n)).Uint64() >> 57) }

func (s show) at(t time.Duration) show {
	if s.from <= t && t < s.to {
		s.room, s.face, s.voice = s.room+s.otherRoom, s.face+s.otherFace, s.voice+s.otherVoice
	}
	return s
}

// picture has an encoder's noise, by that seed.
func (s show) picture(t time.Duration, encoder *rand.Rand) *image.Gray {
	s = s.at(t)
	luma := image.NewGray(image.Rect(0, 0, media.SampledFrameSize, media.SampledFrameSize))
	for block := range 256 {
		row := luma.Pix[block/16*4*luma.Stride+block%16*4:]
		v := 40 + scramble(s.room, block) + encoder.IntN(16)/15
		for y := range 4 {
			copy(row[y*luma.Stride:], []byte{byte(v), byte(v), byte(v), byte(v)})
		}
	}
	const gesture = 700 * time.Millisecond
	n, part := int(t/gesture), int(t%gesture*100/gesture)
	for i := 0; s.face != 0 && i < 36; i++ {
		x, y := i%6, i/6
		feature := y/2*3 + x/2
		luma.Pix[(20+y)*luma.Stride+30+x] = byte(
			60 + (scramble(s.face, 9*n+feature)*(100-part)+scramble(s.face, 9*n+9+feature)*part)/100,
		)
	}
	return luma
}

func (s show) sketch(start, length, frame time.Duration) *media.Sketch {
	encoder := rand.New(rand.NewPCG(uint64(start), uint64(frame)))
	sketch := &media.Sketch{Length: length}
	for t := start.Truncate(frame); t < start+length; t += frame {
		sketch.Frames = append(sketch.Frames, media.SampledFrame{At: max(t-start, 0), Luma: s.picture(t, encoder)})
	}
	for t := start; !s.mute && t < start+length; t += time.Millisecond {
		level := 1000
		if voice := s.at(t).voice; voice != 0 {
			level = 20 + scramble(voice, int(t/(170*time.Millisecond)))*scramble(voice, int(t/(410*time.Millisecond)))/4
		}
		v := int16(level * max(s.volume, 2) / 2)
		sketch.Audio = append(sketch.Audio, v, v, v, v, -v, -v, -v, -v)
	}
	return sketch
}

// fingerprint keeps only the frames at SketchTimes, which is the least that a build has.
func (s show) fingerprint(start, length, frame time.Duration) *Fingerprint {
	sketch := s.sketch(start, length, frame)
	all := sketch.Frames
	sketch.Frames = nil
	for _, moment := range SketchTimes(length) {
		sketch.Frames = append(sketch.Frames, all[(start+moment)/frame-start/frame])
	}
	return NewFingerprint(sketch)
}

func TestFingerprintFitsInFourKilobytesAtAnyLength(t *testing.T) {
	for _, length := range []time.Duration{time.Millisecond, 59 * time.Millisecond, 27 * time.Second, 31499 * time.Millisecond, 2699 * time.Second / 10} {
		f := NewFingerprint(talk.sketch(0, length, max(length/100, 40*time.Millisecond)))
		encoded, err := json.Marshal(f)
		if err != nil || len(encoded) > 4000 || f.Check() != nil || f.Length() != length {
			t.Errorf("%v: %d bytes, length %v, %v, %v", length, len(encoded), f.Length(), err, f.Check())
		}
	}
	for length := tick; length < 10000*time.Hour; length += length/7 + 1 {
		if cells := length / cellLength(length); cells > maxCells {
			t.Errorf("%v has %d cells", length, cells)
		}
	}
}

// Published locks hold fingerprints of this method. If this fails, the method needs a new name.
func TestFingerprintIsTheSameEverywhere(t *testing.T) {
	sketch := &media.Sketch{Length: 9 * time.Second}
	for i := range 60 {
		luma := image.NewGray(image.Rect(0, 0, media.SampledFrameSize, media.SampledFrameSize))
		for p := range luma.Pix {
			luma.Pix[p] = byte(p * p * (i + 1) / 97)
		}
		sketch.Frames = append(
			sketch.Frames,
			media.SampledFrame{At: time.Duration(i) * 150 * time.Millisecond, Luma: luma},
		)
	}
	for i := range 9 * media.SketchRate {
		sketch.Audio = append(sketch.Audio, int16(i*i%251*(i/700%90)))
	}
	encoded, err := json.Marshal(NewFingerprint(sketch))
	if got := fmt.Sprintf("%.8x", sha256.Sum256(encoded)); err != nil || got != "eee8b2d9ff44ca65" {
		t.Errorf("the digest is %s (%v)", got, err)
	}
}

func TestFingerprintFromAStrangerIsChecked(t *testing.T) {
	good := talk.fingerprint(0, 6*time.Second, 100*time.Millisecond)
	for name, c := range map[string]struct {
		change func(*Fingerprint)
		want   string
	}{
		"a later method":      {func(f *Fingerprint) { f.Method = "benchcut-9" }, `method "benchcut-9"`},
		"no picture":          {func(f *Fingerprint) { f.Picture = nil }, "damaged"},
		"picture cut short":   {func(f *Fingerprint) { f.Picture = f.Picture[:100] }, "damaged"},
		"sound cut short":     {func(f *Fingerprint) { f.Sound = f.Sound[:10] }, "damaged"},
		"a time past the end": {func(f *Fingerprint) { f.Picture[timeBytes] = 0xff }, "damaged"},
		"a length of weeks":   {func(f *Fingerprint) { f.Picture[0], f.Sound = 0xff, nil }, "longer than"},
	} {
		f := &Fingerprint{good.Method, slices.Clone(good.Picture), good.Sound}
		c.change(f)
		if err := f.Check(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", name, err, c.want)
		}
	}
}

func FuzzLocate(f *testing.F) {
	good := talk.fingerprint(0, time.Second, 100*time.Millisecond)
	f.Add(good.Picture, good.Sound)
	f.Add(good.Picture[:timeBytes+sampleBytes], []byte{})
	var dense Trace
	dense.Add(talk.sketch(0, time.Second, 100*time.Millisecond))
	f.Fuzz(func(t *testing.T, picture, sound []byte) {
		given := &Fingerprint{method, picture, sound}
		if _, err := given.Locate(&dense, Search{Reach: time.Second}); (err == nil) != (given.Check() == nil) {
			t.Errorf("Locate says %v, and Check %v", err, given.Check())
		}
		if sparse, err := given.Trace(); err == nil {
			if _, err := good.Locate(sparse, Search{Reach: time.Second}); err != nil {
				t.Error(err)
			}
		}
	})
}
