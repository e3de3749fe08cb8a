package frames

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"testing"
	"time"
)

func plainPicture(width, height int, c color.RGBA) *image.YCbCr {
	y, cb, cr := color.RGBToYCbCr(c.R, c.G, c.B)
	picture := image.NewYCbCr(image.Rect(0, 0, width, height), image.YCbCrSubsampleRatio420)
	picture.Y = bytes.Repeat([]byte{y}, len(picture.Y))
	picture.Cb = bytes.Repeat([]byte{cb}, len(picture.Cb))
	picture.Cr = bytes.Repeat([]byte{cr}, len(picture.Cr))
	return picture
}

func colourDistance(a, b color.Color) int {
	x, y := color.RGBAModel.Convert(a).(color.RGBA), color.RGBAModel.Convert(b).(color.RGBA)
	apart := func(p, q uint8) int { return int(max(p, q) - min(p, q)) }
	return max(apart(x.R, y.R), apart(x.G, y.G), apart(x.B, y.B))
}

func TestFormatsKeepSizeAndColour(t *testing.T) {
	teal := color.RGBA{20, 160, 140, 255}
	for want, format := range map[string]Format{"jpeg": {}, "png": {PNG: true}} {
		var file bytes.Buffer
		if err := format.Encode(&file, plainPicture(33, 17, teal)); err != nil {
			t.Fatal(err)
		}
		still, kind, err := image.Decode(&file)
		if err != nil || kind != want || still.Bounds().Size() != image.Pt(33, 17) ||
			colourDistance(still.At(32, 16), teal) > 2 {
			t.Errorf("%s: got %s, %v, %v, %v", want, kind, still.Bounds(), still.At(32, 16), err)
		}
	}
}

func TestThumbnailKeepsShapeAndColour(t *testing.T) {
	red := color.RGBA{200, 30, 40, 255}
	for from, want := range map[image.Point]image.Point{
		{1280, 720}: {320, 180}, {720, 1280}: {135, 240}, {854, 480}: {320, 179}, {160, 90}: {160, 90}, {2, 2}: {2, 2}, {4000, 2}: {320, 1},
	} {
		got := SheetImage(plainPicture(from.X, from.Y, red))
		if got.Rect.Size() != want || colourDistance(got.At(want.X-1, want.Y-1), red) > 2 {
			t.Errorf("%v: got %v in %v, want %v", from, got.Rect.Size(), got.At(0, 0), want)
		}
	}
}

func TestContactSheetOrdersTilesAndMarksEvidence(t *testing.T) {
	shade := func(i int) color.RGBA { return color.RGBA{0, uint8(30 * i), 200, 255} }
	tiles := make([]Tile, 7)
	for i := range tiles {
		tiles[i] = Tile{
			Image:    SheetImage(plainPicture(640, 360, shade(i))),
			At:       time.Duration(i) * time.Second,
			Evidence: i == 5,
		}
	}
	var file bytes.Buffer
	if err := ContactSheet(&file, "clip", tiles); err != nil {
		t.Fatal(err)
	}
	sheet, err := jpeg.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	for i, tile := range tiles {
		x, y := 170+i%4*330, 124+i/4*214
		if got := sheet.At(x, y); colourDistance(got, shade(i)) > 4 {
			t.Errorf("tile %d is %v", i, got)
		}
		if marked := colourDistance(sheet.At(x, y+102), sheetMark.C) < 30; marked != tile.Evidence {
			t.Errorf("tile %d: marked is %v", i, marked)
		}
	}
}
