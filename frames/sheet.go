package frames

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"io"
	"time"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// A Tile is one still on a contact sheet.
type Tile struct {
	Image      *image.NRGBA
	At         time.Duration
	Evidence   bool
	Distractor bool
}

// The sheet's measures, in pixels.
const (
	sheetGap     = 10
	sheetBorder  = 3
	sheetLine    = 24 // the height of the title and of a caption
	sheetFont    = 14
	minTileWidth = 150 // room for a caption
)

var (
	sheetPaper = image.NewUniform(color.Gray{24})
	sheetInk   = image.NewUniform(color.Gray{235})
	sheetFaint = image.NewUniform(color.Gray{160})
	sheetMark  = image.NewUniform(color.RGBA{255, 196, 0, 255})
)

// ContactSheet writes a JPEG of one or more tiles under a title, each with its time. Evidence is
// framed and named, distractors are named.
func ContactSheet(w io.Writer, title string, tiles []Tile) error {
	typeface, err := opentype.Parse(gomedium.TTF)
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: sheetFont, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		return err
	}
	defer face.Close()

	size := image.Pt(minTileWidth, 0)
	for _, tile := range tiles {
		size = image.Pt(max(size.X, tile.Image.Rect.Dx()), max(size.Y, tile.Image.Rect.Dy()))
	}
	pitch := size.Add(image.Pt(sheetGap, sheetLine+sheetGap))
	columns, rows := grid(len(tiles))
	origin := image.Pt(sheetGap, sheetLine+sheetGap)
	sheet := image.NewRGBA(image.Rect(0, 0, origin.X+columns*pitch.X, origin.Y+rows*pitch.Y))
	draw.Draw(sheet, sheet.Rect, sheetPaper, image.Point{}, draw.Src)
	write := func(text string, ink image.Image, x, bottom int) {
		(&font.Drawer{Dst: sheet, Src: ink, Face: face, Dot: fixed.P(x, bottom-sheetFont/2)}).DrawString(text)
	}

	write(title, sheetInk, origin.X, origin.Y-sheetGap/2)
	for i, tile := range tiles {
		corner := origin.Add(image.Pt(i%columns*pitch.X, i/columns*pitch.Y))
		cell := image.Rectangle{corner, corner.Add(size).Add(image.Pt(0, sheetLine))}
		role, timeInk, roleInk := "", sheetInk, sheetFaint
		switch {
		case tile.Evidence:
			role, timeInk, roleInk = "evidence", sheetPaper, sheetPaper
			draw.Draw(sheet, cell.Inset(-sheetBorder), sheetMark, image.Point{}, draw.Src)
		case tile.Distractor:
			role = "distractor"
		}
		thumbnail := tile.Image
		centred := thumbnail.Rect.Add(corner).Add(image.Pt((size.X-thumbnail.Rect.Dx())/2, 0))
		draw.Draw(sheet, centred, thumbnail, image.Point{}, draw.Src)
		write(fmt.Sprintf("%.3f s", tile.At.Seconds()), timeInk, cell.Min.X+sheetBorder, cell.Max.Y)
		write(role, roleInk, cell.Max.X-sheetBorder-font.MeasureString(face, role).Ceil(), cell.Max.Y)
	}
	return jpeg.Encode(w, sheet, &jpeg.Options{Quality: 85})
}

// grid lays n tiles out about as wide as a screen, with rows as even as can be.
func grid(n int) (columns, rows int) {
	const widest = 5
	rows = (n + widest - 1) / widest
	return (n + rows - 1) / rows, rows
}
