package frames

import (
	"image"
	"slices"
)

const (
	lookSide       = 32
	lookColourSide = 8 // cells each way for each of Cb and Cr
	lookBytes      = lookSide*lookSide + 2*lookColourSide*lookColourSide

	// alikeLevels is above what coding noise does to a cell, and below what a turn of a head, or
	// a mouth that opens, does to the cells that hold it.
	alikeLevels = 10
	blankLevels = 6
)

// A Look is a thumbnail of a still, for telling blank stills and pairs that look alike. Unlike a
// Fingerprint it can be viewed, so it does not belong in a lock.
type Look []byte

// NewLook makes the look of a frame.
func NewLook(frame *image.YCbCr) Look {
	look := make(Look, 0, lookBytes)
	look = look.appendMeans(frame.Rect, lookSide, frame.Y, frame.YOffset)
	look = look.appendMeans(frame.Rect, lookColourSide, frame.Cb, frame.COffset)
	return look.appendMeans(frame.Rect, lookColourSide, frame.Cr, frame.COffset)
}

// appendMeans reads a grid of points in each cell, so its cost is the same at any size.
func (l Look) appendMeans(box image.Rectangle, side int, plane []byte, offset func(x, y int) int) Look {
	const points = 6
	grid := side * points
	sums := make([]int, side*side)
	for row := range grid {
		y := box.Min.Y + (2*row+1)*box.Dy()/(2*grid)
		for column := range grid {
			x := box.Min.X + (2*column+1)*box.Dx()/(2*grid)
			sums[row/points*side+column/points] += int(plane[offset(x, y)])
		}
	}
	for _, sum := range sums {
		l = append(l, byte(sum/(points*points)))
	}
	return l
}

// Blank reports whether the still is black or of one colour, but for a mark as small as a logo.
func (l Look) Blank() bool {
	if len(l) != lookBytes {
		return false
	}
	luma, colour := l[:lookSide*lookSide], l[lookSide*lookSide:]
	return flat(luma, len(luma)/100) && flat(colour[:len(colour)/2], 2) && flat(colour[len(colour)/2:], 2)
}

func flat(cells []byte, exceptions int) bool {
	median := slices.Sorted(slices.Values(cells))[len(cells)/2]
	for _, v := range cells {
		if max(v, median)-min(v, median) > blankLevels {
			exceptions--
		}
	}
	return exceptions >= 0
}

// Alike reports whether two stills are nearly the same image: no part of them differs visibly.
func (l Look) Alike(other Look) bool {
	if len(l) != lookBytes || len(other) != lookBytes {
		return false
	}
	for i, v := range l {
		if max(v, other[i])-min(v, other[i]) > alikeLevels {
			return false
		}
	}
	return true
}
