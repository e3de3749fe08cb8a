package frames

import (
	"cmp"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
)

// DefaultQuality is the JPEG quality of stills.
const DefaultQuality = 90

// A Format is a way to store stills. The zero value is JPEG at DefaultQuality.
type Format struct {
	PNG     bool
	Quality int // JPEG's, from 1 to 100
}

// Ext is the format's file extension, with its dot.
func (f Format) Ext() string {
	if f.PNG {
		return ".png"
	}
	return ".jpg"
}

// Encode writes a frame that has JPEG's colours.
func (f Format) Encode(w io.Writer, frame *image.YCbCr) error {
	if !f.PNG {
		return jpeg.Encode(w, frame, &jpeg.Options{Quality: cmp.Or(f.Quality, DefaultQuality)})
	}
	// Given YCbCr, the PNG encoder would convert pixel by pixel and write 16 bits a channel.
	rgb := image.NewRGBA(frame.Rect)
	draw.Draw(rgb, rgb.Rect, frame, frame.Rect.Min, draw.Src)
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, rgb)
}
