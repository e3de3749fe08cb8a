package frames

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestRepeatsAreTheSameMomentsAndNotTheSameRoom(t *testing.T) {
	const length, frame = 10 * time.Second, 400 * time.Millisecond
	of := func(s show, start, frame time.Duration) *Fingerprint {
		return NewFingerprint(s.sketch(start, length, frame))
	}
	quiet, other := talk, show{room: 2, face: 2, voice: 2}
	quiet.volume = 1
	prints := []*Fingerprint{
		of(talk, 0, frame),
		of(quiet, 0, frame/2),                          // another upload of it
		of(talk, time.Minute, frame),                   // the same people, later
		of(show{room: 3, face: 3, voice: 1}, 0, frame), // the same sound under other pictures
		of(other, 0, frame),
		of(other, 3330*time.Millisecond, frame), // a span that overlaps it
		of(show{room: 4}, 0, frame),
		of(show{room: 4}, time.Minute, frame), // nothing moves or speaks, so nothing is known
		nil,
		{Method: method, Picture: []byte("damaged")},
	}
	videos := make([]string, len(prints))
	for i := range videos {
		videos[i] = fmt.Sprint(i)
	}
	if got, want := Repeats(prints, videos), [][2]int{{0, 1}, {4, 5}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	videos[1] = videos[0]
	if got, want := Repeats(prints, videos), [][2]int{{4, 5}}; !slices.Equal(got, want) {
		t.Errorf("with two clips of one video: got %v, want %v", got, want)
	}
}

// manyClips are filmed in ten rooms. Every hundredth repeats the one before it, encoded otherwise.
func manyClips(n int) (prints []*Fingerprint, videos []string, repeats [][2]int) {
	const length = 30 * time.Second
	for i := range n {
		original := i
		if i%100 == 1 {
			original, repeats = i-1, append(repeats, [2]int{i - 1, i})
		}
		room, scene := rand.New(rand.NewPCG(1, uint64(original%10))), rand.New(rand.NewPCG(2, uint64(original)))
		encoder := rand.New(rand.NewPCG(3, uint64(i)))
		var walls hash
		for k := range walls {
			walls[k] = int16(room.NormFloat64() * usualSpread * hashUnit)
		}
		f := &Fingerprint{Method: method, Picture: appendTime(nil, length)}
		for _, at := range SketchTimes(length) {
			picture := walls
			for k := range picture {
				picture[k] += int16((6*scene.NormFloat64() + encoder.NormFloat64()) * hashUnit)
			}
			f.Picture = picture.append(appendTime(f.Picture, at))
		}
		for range bands * int(length/cellLength(length)) {
			f.Sound = append(f.Sound, byte(120+scene.IntN(60)))
		}
		prints, videos = append(prints, f), append(videos, fmt.Sprint(i))
	}
	return prints, videos, repeats
}

func TestRepeatsAreFoundAmongManyClips(t *testing.T) {
	prints, videos, want := manyClips(500)
	if got := Repeats(prints, videos); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkRepeats(b *testing.B) {
	for _, n := range []int{2000, 20000} {
		prints, videos, want := manyClips(n)
		b.Run(fmt.Sprint(n, "-clips"), func(b *testing.B) {
			for b.Loop() {
				if got := Repeats(prints, videos); !slices.Equal(got, want) {
					b.Fatalf("found %d pairs, want %d", len(got), len(want))
				}
			}
		})
	}
}
