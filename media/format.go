package media

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A frameFormat is what a source's frames are like, and how to make ordinary ones of them: upright,
// with square pixels, 8-bit 4:2:0 and of standard dynamic range. Stills and re-encoded frames both
// come from those.
type frameFormat struct {
	streamInfo
	turned   bool // it has a display matrix, which ffmpeg applies before our filters
	sideways bool
}

// maxSide is the widest or tallest frame that is accepted; 8K video is 7680 wide.
const maxSide = 16384

func newFrameFormat(info streamInfo) (frameFormat, error) {
	p := frameFormat{streamInfo: info}
	if info.Width <= 0 || info.Height <= 0 || info.PixelFormat == "" {
		return p, errors.New("its first frame cannot be decoded")
	}
	for _, data := range info.SideData {
		if data.Rotation != nil {
			p.turned, p.sideways = true, math.Mod(math.Abs(math.Round(*data.Rotation)), 180) == 90
		}
	}
	if width, height := p.size(0); max(width, height) > maxSide {
		return p, fmt.Errorf("its frames are %dx%d, and the limit is %d each way", width, height, maxSide)
	}
	return p, nil
}

// size is the frame size as shown, in the even numbers that 4:2:0 needs.
func (p frameFormat) size(maxHeight int) (width, height int) {
	w, h := float64(p.Width), float64(p.Height)
	if p.PixelAspect.known() {
		w *= float64(p.PixelAspect.num) / float64(p.PixelAspect.den)
	}
	if p.sideways {
		w, h = h, w
	}
	if limit := float64(maxHeight &^ 1); maxHeight > 0 && h > limit {
		w, h = w*limit/h, limit
	}
	return even(w), even(h)
}

// sizeWithin is size, scaled down so that neither side is over the limit.
func (p frameFormat) sizeWithin(maxHeight, longest int) (width, height int) {
	width, height = p.size(maxHeight)
	if longest <= 0 || max(width, height) <= longest {
		return width, height
	}
	factor := float64(longest&^1) / float64(max(width, height))
	return even(float64(width) * factor), even(float64(height) * factor)
}

func even(x float64) int { return max(2, 2*int(math.Round(x/2))) }

// altered says why ordinary frames differ from the coded ones, or is empty where they do not.
func (p frameFormat) altered(maxHeight int) string {
	width, height := p.size(maxHeight)
	switch {
	case p.PixelFormat != "yuv420p" && p.PixelFormat != "yuvj420p":
		return "the source is " + p.PixelFormat + ", not 8-bit 4:2:0"
	case p.toneMapped():
		return "the source has HDR or wide-gamut colours"
	case p.turned:
		return "the source is rotated"
	case width != p.Width || height != p.Height:
		return "the picture is scaled"
	}
	return ""
}

func (p frameFormat) toneMapped() bool {
	return p.Transfer == transferPQ || p.Transfer == transferHLG || p.Primaries == "bt2020"
}

func (p frameFormat) isRGB() bool {
	return p.Matrix == "gbr" || slices.ContainsFunc([]string{"rgb", "bgr", "gbr", "pal"}, func(name string) bool {
		return strings.Contains(p.PixelFormat, name)
	})
}

// codedRange is the source's range of levels: "tv" (16 to 235) or "pc" (0 to 255).
func (p frameFormat) codedRange() string {
	if p.Range == "pc" || strings.HasPrefix(p.PixelFormat, "yuvj") || strings.HasPrefix(p.PixelFormat, "gray") {
		return "pc"
	}
	return "tv"
}

// colours are the matrix and range of ordinary frames: the source's own wherever possible, since a
// splice mixes those frames with the source's.
func (p frameFormat) colours() (matrix, levels string) {
	if p.toneMapped() || p.isRGB() {
		return "bt709", "tv"
	}
	return p.Matrix, p.codedRange()
}

// filter makes ordinary frames of a given size and range. Tone mapping needs the table
// that writeToneMap makes.
func (p frameFormat) filter(width, height int, levels string) string {
	scale := fmt.Sprintf("scale=%d:%d:in_range=%s", width, height, p.codedRange())
	toBT709 := ":out_color_matrix=bt709:out_range=" + levels +
		",format=yuv420p,setsar=1,setparams=colorspace=bt709:range=" + levels
	switch {
	case p.toneMapped():
		return scale + ",format=gbrp16le,lut3d=" + p.toneMapFile() +
			",setparams=color_primaries=bt709:color_trc=bt709,scale=iw:ih" + toBT709
	case p.PixelFormat == "pal8": // the scaler would convert a palette by BT.601, whatever it is told
		return fmt.Sprintf("scale=iw:ih,format=rgb24,scale=%d:%d", width, height) + toBT709
	case p.isRGB():
		return fmt.Sprintf("scale=%d:%d", width, height) + toBT709
	}
	return scale + ":out_range=" + levels + ",format=yuv420p,setsar=1,setparams=range=" + levels
}
