package imageseq

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestOrder(t *testing.T) {
	for names, want := range map[string]string{
		"1.jpg 10.jpg 2.jpg 3.jpg 4.jpg 5.jpg 6.jpg 7.jpg 8.jpg 9.jpg": "1.jpg 2.jpg 3.jpg 4.jpg 5.jpg 6.jpg 7.jpg 8.jpg 9.jpg 10.jpg",
		"frame_00000.png frame_00001.PNG":                              "frame_00000.png frame_00001.PNG",
		"s07e04_1.jpg s07e04_2.jpeg":                                   "s07e04_1.jpg s07e04_2.jpeg",
		"001_cam2.jpg 002_cam2.jpg":                                    "001_cam2.jpg 002_cam2.jpg",
		"v7_1.jpg":                                                     "v7_1.jpg",
		"1.jpg 2.jpg 4.jpg":                                            `frames are missing between "2.jpg" and "4.jpg"`,
		"2.jpg 3.jpg":                                                  `its first frame is "2.jpg"`,
		"01.jpg 1.jpg 2.jpg":                                           `"01.jpg" and "1.jpg" have the same number`,
		"1.jpg 1.png":                                                  `"1.jpg" and "1.png" have the same number`,
		"flow_1.jpg img_1.jpg":                                         "not named as one series",
		"1_cam1.jpg 1_cam2.jpg 2_cam1.jpg 2_cam2.jpg":                  "not named as one series",
		"1.jpg 99999999999999999999999.jpg":                            "not named as one series",
		"":                                                             "no numbered JPEG or PNG",
	} {
		ordered, err := Order(strings.Fields(names))
		if got := strings.Join(ordered, " "); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v; want %s", names, got, err, want)
		}
	}
	litter := []string{".DS_Store", "Thumbs.db", "._00001.jpg", "cover.jpg", "1.txt", "desktop.ini"}
	if i := slices.IndexFunc(litter, IsFrame); i >= 0 {
		t.Errorf("%s is taken for a frame", litter[i])
	}
}

func TestARateIsTheRatioThatItStandsFor(t *testing.T) {
	for rate, want := range map[float64]string{
		3: "3 1", 0.5: "1 2", 1.0 / 3: "1 3", 29.97: "2997 100", 30000.0 / 1001: "30000 1001", MinRate: "1 1000", 2.71828: "2718 1000",
	} {
		if got := fmt.Sprint(fraction(rate)); got != want {
			t.Errorf("%v is %s, want %s", rate, got, want)
		}
	}
}

func write(images ...[]byte) (Movie, []byte, error) {
	m, byName := Movie{Rate: 3}, map[string][]byte{}
	for i, data := range images {
		m.Frames = append(m.Frames, Frame{fmt.Sprint(i + 1), int64(len(data))})
		byName[fmt.Sprint(i+1)] = data
	}
	var file bytes.Buffer
	err := m.Write(&file, func(f Frame) ([]byte, error) { return byName[f.Name], nil })
	return m, file.Bytes(), err
}

// Locks have the hash of this file.
func TestTheBytesNeverChange(t *testing.T) {
	frame := []byte("\xff\xd8\xff\xc0\x00\x0b\x08\x00\x08\x00\x10\x01\x01\x11\x00\xff\xda\x00\x02picture\xff\xd9")
	m, file, err := write(frame, frame)
	testenv.OK(t, err)
	if !bytes.HasSuffix(file, slices.Concat(frame, frame)) || m.Size() != int64(len(file)) {
		t.Errorf("the file does not end with the images, or has %d bytes and not %d", len(file), m.Size())
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(file)); got != "b002e75aad63312b42a14909918d66bd066f9f4a96265c52d76875b72c6b0ccc" {
		t.Errorf("the file's hash is %s", got)
	}
}

func TestImagesThatAreNotOneVideo(t *testing.T) {
	encode := func(m image.Image, asPNG bool) []byte {
		var data bytes.Buffer
		if asPNG {
			testenv.OK(t, png.Encode(&data, m))
		} else {
			testenv.OK(t, jpeg.Encode(&data, m, nil))
		}
		return data.Bytes()
	}
	box := image.Rect(0, 0, 16, 8)
	good, goodPNG := encode(image.NewRGBA(box), false), encode(image.NewGray(box), true)
	withOrientation := func(n byte) []byte {
		exif := "\xff\xe1\x00\x1eExif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"
		return slices.Concat(good[:2], []byte(exif), []byte{n, 0, 0}, good[2:])
	}
	flipped := slices.Clone(goodPNG)
	flipped[len(flipped)-20] ^= 1
	for _, c := range []struct {
		second []byte
		want   string
	}{
		{encode(image.NewRGBA(image.Rect(0, 0, 8, 8)), false), `"1" is 16x8 8-bit 4:2:0 JPEG, and "2" is 8x8 8-bit 4:2:0 JPEG`},
		{encode(image.NewGray(box), false), `"2" is 16x8 8-bit grey JPEG`},
		{goodPNG, `"2" is 16x8 8-bit grey PNG`},
		{good[:len(good)-3], `"2" is cut short`},
		{goodPNG[:len(goodPNG)-3], `"2" is cut short`},
		{flipped, `"2" is cut short or damaged`},
		{nil, `"2" is not a JPEG or PNG`},
		{withOrientation(6), `"2" has an Exif tag`},
	} {
		_, _, err := write(good, c.second)
		testenv.Contains(t, fmt.Sprint(err), c.want)
	}
	_, _, err := write(good, withOrientation(1), append(slices.Clone(good), 0, 0))
	testenv.OK(t, err)
	for _, whole := range [][]byte{withOrientation(1), goodPNG} {
		for n := range whole {
			if _, err := describe(whole[:n]); err == nil {
				t.Fatalf("%d of an image's %d bytes are taken for all", n, len(whole))
			}
		}
	}
}
