package media

import (
	"cmp"
	"errors"
	"fmt"
)

// ErrCropTooLarge means that a frame is smaller than the square that is to be cut from it.
var ErrCropTooLarge = errors.New("too small for the crop")

// Scaling is the size of a copy's frames. Its steps are taken in this order, and 0 leaves one out. Sizes
// are those of the upright picture with square pixels, and are rounded down to even numbers.
type Scaling struct {
	MaxHeight int // scale a taller frame down to this, as in a Job
	ShortSide int // scale up or down until the shorter side is this long
	MaxSide   int // scale a frame with a longer side down to this
	Crop      int // keep a square of this size from the centre
}

// Size is what becomes of a frame of some size.
func (s Scaling) Size(width, height int) (int, int, error) {
	width, height, err := s.beforeCrop(frameFormat{streamInfo: streamInfo{Width: width, Height: height}}.size(s.MaxHeight))
	return cmp.Or(s.Crop, width), cmp.Or(s.Crop, height), err
}

// beforeCrop takes the steps between MaxHeight and Crop.
func (s Scaling) beforeCrop(width, height int) (int, int, error) {
	scale := func(side, to int) {
		factor := float64(to&^1) / float64(side)
		width, height = even(float64(width)*factor), even(float64(height)*factor)
	}
	if s.ShortSide > 0 {
		scale(min(width, height), s.ShortSide)
	}
	if s.MaxSide > 0 && max(width, height) > s.MaxSide {
		scale(max(width, height), s.MaxSide)
	}
	switch {
	case max(width, height) > maxSide:
		return 0, 0, fmt.Errorf("its frames would be %dx%d, and the limit is %d each way", width, height, maxSide)
	case s.Crop < 0 || s.Crop%2 != 0:
		return 0, 0, fmt.Errorf("a crop is an even number of pixels, and %d is not", s.Crop)
	case s.Crop > min(width, height):
		return 0, 0, fmt.Errorf("its frames are %dx%d, which is %w", width, height, ErrCropTooLarge)
	}
	return width, height, nil
}
