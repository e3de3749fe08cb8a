package frames

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/benchcut/benchcut/media"
)

// film is a sequence of one room, in which a bright square is at place(n) in sampled frame n.
func film(count int, place func(n int) (x, y float64), mark func(n int) uint8) (r HashSequence) {
	for n := range count {
		luma := image.NewGray(image.Rect(0, 0, media.SampledFrameSize, media.SampledFrameSize))
		for i := range luma.Pix {
			luma.Pix[i] = uint8(i % media.SampledFrameSize * 3)
		}
		x, y := place(n)
		square := image.Rect(0, 0, 12, 12).Add(image.Pt(int(26+24*x), int(26+24*y)))
		draw.Draw(luma, square, image.White, image.Point{}, draw.Src)
		draw.Draw(luma, image.Rect(0, 0, 4, 4), image.NewUniform(color.Gray{mark(n)}), image.Point{}, draw.Src)
		r.Add(luma)
	}
	return r
}

func TestSharedFootageIsFoundAtAnyOffsetAndOneRoomIsNot(t *testing.T) {
	sequence := film(1000, func(n int) (x, y float64) {
		at := float64(n) / 10
		return math.Sin(at * at / 70), math.Sin(at*at/31 + at)
	}, func(int) uint8 { return 0 })
	cut := func(from, to float64) HashSequence {
		return sequence.Cut(time.Duration(from*float64(time.Second)), time.Duration(to*float64(time.Second)))
	}
	sequences := []HashSequence{cut(0, 30), cut(30, 60), cut(60, 90), cut(53.4, 60), cut(88, 100), nil}
	if got := SharedFootage(sequences, func(_, _ int) bool { return false }); !slices.Equal(got, [][2]int{{1, 3}}) || sequence.Loops() {
		t.Errorf("pairs %v; loops %v", got, sequence.Loops())
	}
}

func TestLoopingBackdropIsToldFromALoopedVideo(t *testing.T) {
	circle := func(n int) (x, y float64) { return math.Sincos(2 * math.Pi * float64(n) / 60) }
	for name, c := range map[string]struct {
		mark  func(n int) uint8
		pairs int
	}{
		"all repeats":      {func(int) uint8 { return 0 }, 1},
		"a corner differs": {func(n int) uint8 { return uint8(n / 300 * 90) }, 0},
	} {
		sequence := film(600, circle, c.mark)
		halves := []HashSequence{sequence.Cut(0, 30*time.Second), sequence.Cut(30*time.Second, time.Minute)}
		if got := SharedFootage(halves, func(_, _ int) bool { return true }); len(got) != c.pairs || !sequence.Loops() {
			t.Errorf("%s: pairs %v; loops %v", name, got, sequence.Loops())
		}
	}
}
