package frames

import (
	"image"
	"math/rand/v2"
	"testing"
)

// paint makes a noisy 640x360 picture of one colour, with a white box on it.
func paint(seed uint64, luma, cb byte, box image.Rectangle) Thumbnail {
	picture := image.NewYCbCr(image.Rect(0, 0, 640, 360), image.YCbCrSubsampleRatio420)
	noise := rand.New(rand.NewPCG(seed, 0))
	for i := range picture.Y {
		if picture.Y[i] = luma + byte(noise.IntN(12)); image.Pt(i%640, i/640).In(box) {
			picture.Y[i] = 255
		}
	}
	for i := range picture.Cb {
		picture.Cb[i], picture.Cr[i] = cb, 128
	}
	return NewThumbnail(picture)
}

func TestLook(t *testing.T) {
	logo, person := image.Rect(600, 10, 630, 30), image.Rect(200, 80, 300, 360)
	for name, c := range map[string]struct{ got, want bool }{
		"black is blank":              {paint(1, 0, 128, image.Rectangle{}).Blank(), true},
		"blue is blank":               {paint(1, 40, 240, image.Rectangle{}).Blank(), true},
		"black with a logo is blank":  {paint(1, 0, 128, logo).Blank(), true},
		"a person is not blank":       {paint(1, 0, 128, person).Blank(), false},
		"other noise is alike":        {paint(1, 90, 128, person).Alike(paint(2, 90, 128, person)), true},
		"a small step is not alike":   {paint(1, 90, 128, person).Alike(paint(1, 90, 128, person.Add(image.Pt(6, 0)))), false},
		"another colour is not alike": {paint(1, 90, 128, person).Alike(paint(1, 90, 200, person)), false},
		"no look is not alike":        {Thumbnail(nil).Alike(nil), false},
	} {
		if c.got != c.want {
			t.Errorf("wrong: %s", name)
		}
	}
}
