package media_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"path/filepath"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
	"github.com/benchcut/benchcut/media"
)

// A GIF of four cells, each black or white. Every frame but the first draws only one.
func TestGIFHasItsOwnDelaysAndDisposal(t *testing.T) {
	const cell, black, white, transparent = 16, 0, 1, 2
	steps := []struct {
		place, colour int
		delay         int
		disposal      byte
		from          time.Duration // in ms
		shows         string
	}{
		{0, black, 0, 0, 0, "...."},
		{0, white, 1, gif.DisposalNone, 100, "#..."},
		{1, white, 2, gif.DisposalPrevious, 200, "##.."},
		{2, white, 150, gif.DisposalNone, 220, "#.#."},
		{2, transparent, 7, gif.DisposalNone, 1720, "#.#."},
		{0, black, 5, gif.DisposalNone, 1790, "..#."},
		{3, black, 0, gif.DisposalBackground, 1840, "..#."},
		{2, black, 0, 0, 1940, "...#"},
		{1, white, 30, 0, 2040, ".#.#"},
	}
	const length = 2340 * time.Millisecond
	opaque := color.Palette{color.Black, color.White}
	animation := &gif.GIF{Config: image.Config{ColorModel: opaque, Width: 4*cell + 1, Height: cell + 1}, BackgroundIndex: white}
	var job media.JPEGJob
	for i, step := range steps {
		frame := image.NewPaletted(image.Rect(step.place*cell, 0, (step.place+1)*cell, cell), opaque)
		if i == 0 {
			frame = image.NewPaletted(image.Rect(0, 0, 4*cell+1, cell+1), opaque)
		}
		if step.colour == transparent {
			frame.Palette = color.Palette{color.Black, color.White, color.Transparent}
		}
		frame.Pix = bytes.Repeat([]byte{byte(step.colour)}, len(frame.Pix))
		animation.Image, animation.Delay = append(animation.Image, frame), append(animation.Delay, step.delay)
		animation.Disposal = append(animation.Disposal, step.disposal)
		until := length
		if i+1 < len(steps) {
			until = steps[i+1].from * time.Millisecond
		}
		job.Times = append(job.Times, step.from*time.Millisecond, until-time.Millisecond)
	}
	var data bytes.Buffer
	testenv.OK(t, gif.EncodeAll(&data, animation))
	dir := t.TempDir()
	ffmpeg, err := media.Find()
	testenv.OK(t, err)
	open := func(name, content string) (*media.Source, error) {
		source, err := ffmpeg.Open(t.Context(), media.Input{Video: testenv.WriteFile(t, filepath.Join(dir, name), content)})
		if err == nil {
			t.Cleanup(func() { _ = source.Close() })
		}
		return source, err
	}
	check := func(name, content string, first int) *media.Source {
		source, err := open(name, content)
		testenv.OK(t, err)
		start := steps[first].from * time.Millisecond
		if source.Length != length-start {
			t.Fatalf("%s lasts %v, want %v", name, source.Length, length-start)
		}
		var moved media.JPEGJob
		for _, at := range job.Times[2*first:] {
			moved.Times = append(moved.Times, at-start)
		}
		stills, err := source.JPEGs(t.Context(), moved)
		testenv.OK(t, err)
		for i, still := range stills {
			m, err := jpeg.Decode(bytes.NewReader(still))
			testenv.OK(t, err)
			got := ""
			for place := range 4 {
				level, _, _, _ := m.At(place*cell+cell/2, cell/2).RGBA()
				got += string(".#"[level>>15])
			}
			if want := steps[first+i/2].shows; got != want {
				t.Errorf("%s shows %s at %v, want %s", name, got, moved.Times[i], want)
			}
		}
		return source
	}
	source := check("a.gif", data.String(), 0)
	check("no trailer.gif", data.String()[:data.Len()-1], 0)
	clip := filepath.Join(dir, "clip.mp4")
	_, err = source.Cut(t.Context(), media.Job{Start: 200 * time.Millisecond, End: length, Clip: clip, Check: true})
	testenv.OK(t, err)
	check("copy of the clip.mp4", testenv.ReadFile(t, clip), 2)

	_, err = open("short.gif", data.String()[:data.Len()-5])
	testenv.Contains(t, fmt.Sprint(err), "short.gif", "ends within a frame")
}
