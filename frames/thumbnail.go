package frames

import (
	"image"
	"slices"
)

const (
	thumbnailSide       = 32
	thumbnailColourSide = 8 // cells each way for each of Cb and Cr
	thumbnailBytes      = thumbnailSide*thumbnailSide + 2*thumbnailColourSide*thumbnailColourSide

	// alikeLevels is above what coding noise does to a cell, and below what a turn of a head, or
	// a mouth that opens, does to the cells that hold it.
	alikeLevels = 10
	blankLevels = 6
)

// A Thumbnail is a tiny copy of a still, for telling blank stills and pairs that look alike. Unlike a
// Fingerprint it can be viewed, so it does not belong in a lock.
type Thumbnail []byte

// NewThumbnail makes the thumbnail of a frame.
func NewThumbnail(frame *image.YCbCr) Thumbnail {
	thumbnail := make(Thumbnail, 0, thumbnailBytes)
	thumbnail = thumbnail.appendMeans(frame.Rect, thumbnailSide, frame.Y, frame.YOffset)
	thumbnail = thumbnail.appendMeans(frame.Rect, thumbnailColourSide, frame.Cb, frame.COffset)
	return thumbnail.appendMeans(frame.Rect, thumbnailColourSide, frame.Cr, frame.COffset)
}

// appendMeans reads a grid of points in each cell, so its cost is the same at any size.
func (t Thumbnail) appendMeans(box image.Rectangle, side int, plane []byte, offset func(x, y int) int) Thumbnail {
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
		t = append(t, byte(sum/(points*points)))
	}
	return t
}

// Blank reports whether the still is black or of one colour, but for a mark as small as a logo.
func (t Thumbnail) Blank() bool {
	if len(t) != thumbnailBytes {
		return false
	}
	luma, colour := t[:thumbnailSide*thumbnailSide], t[thumbnailSide*thumbnailSide:]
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
func (t Thumbnail) Alike(other Thumbnail) bool {
	if len(t) != thumbnailBytes || len(other) != thumbnailBytes {
		return false
	}
	for i, v := range t {
		if max(v, other[i])-min(v, other[i]) > alikeLevels {
			return false
		}
	}
	return true
}
