// Package numbered makes video in which every frame shows its own number, and reads the numbers
// back. A clip or a still cut from it therefore tells which frames it holds. The demo and the
// tests are built on it.
//
// The number is 16 black or white cells along the top fifteenth of the picture, the lowest bit
// first. The sound beeps for a tenth of a second at each whole second.
package numbered

import (
	"fmt"
	"image"
	"image/color"
)

const cells = 16

// Picture is an ffmpeg lavfi graph for moving, numbered picture. rate is frames per second, such
// as "30" or "30000/1001".
func Picture(width, height int, rate string) string {
	return Over(fmt.Sprintf("testsrc2=s=%dx%d:r=%s", width, height, rate), width, height, rate)
}

// Over numbers the frames of another lavfi graph, of that size and rate.
func Over(scene string, width, height int, rate string) string {
	return fmt.Sprintf("%s[scene];nullsrc=s=%dx1:r=%s,format=gray,geq=lum='255*mod(floor(N/pow(2,X)),2)',"+
		"scale=%d:%d:flags=neighbor[number];[scene][number]overlay=shortest=1", scene, cells, rate, width, height/15)
}

// Sound is an ffmpeg lavfi graph for the beeps.
const Sound = "sine=f=1000:r=48000:samples_per_frame=480,volume='5*lt(mod(t+0.001,1),0.1)':eval=frame"

// Read returns the number that a frame shows.
func Read(frame image.Image) int {
	box := frame.Bounds()
	number := 0
	for bit := range cells {
		at := frame.At(box.Min.X+(2*bit+1)*box.Dx()/(2*cells), box.Min.Y+box.Dy()/30)
		if color.GrayModel.Convert(at).(color.Gray).Y > 127 {
			number |= 1 << bit
		}
	}
	return number
}
