package frames

import (
	"image"
	"image/color"

	"github.com/disintegration/imaging"
)

// The box that a thumbnail fits.
const thumbnailWidth, thumbnailHeight = 320, 240

// SheetImage is a frame at the size that it has on a contact sheet.
func SheetImage(frame *image.YCbCr) *image.NRGBA {
	width, height := frame.Rect.Dx(), frame.Rect.Dy()
	// Most of the way is an integer factor, which costs a fraction of a general filter.
	small := shrink(frame, min(max(1, width/thumbnailWidth, height/thumbnailHeight), width, height))
	if small.Rect.Dx() <= thumbnailWidth && small.Rect.Dy() <= thumbnailHeight {
		return small
	}
	return imaging.Fit(small, thumbnailWidth, thumbnailHeight, imaging.Linear)
}

// shrink averages brightness over squares of factor pixels, and takes colour from their middles.
func shrink(frame *image.YCbCr, factor int) *image.NRGBA {
	box := frame.Rect
	small := image.NewNRGBA(image.Rect(0, 0, box.Dx()/factor, box.Dy()/factor))
	sums := make([]int, small.Rect.Dx())
	for row := range small.Rect.Dy() {
		top := box.Min.Y + row*factor
		clear(sums)
		for y := top; y < top+factor; y++ {
			line := frame.Y[frame.YOffset(box.Min.X, y):]
			for column := range sums {
				for _, luma := range line[column*factor : (column+1)*factor] {
					sums[column] += int(luma)
				}
			}
		}
		for column, sum := range sums {
			c := frame.COffset(box.Min.X+column*factor+factor/2, top+factor/2)
			r, g, b := color.YCbCrToRGB(uint8(sum/(factor*factor)), frame.Cb[c], frame.Cr[c])
			small.SetNRGBA(column, row, color.NRGBA{r, g, b, 255})
		}
	}
	return small
}
