package media

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

// barsVideo encodes upright bars of these colours, as H.264 unless the options say otherwise.
func barsVideo(t *testing.T, name, options string, bars []color.RGBA) string {
	t.Helper()
	picture := image.NewRGBA(image.Rect(0, 0, 32*len(bars), 64))
	for i := range len(picture.Pix) / 4 {
		picture.SetRGBA(i%picture.Rect.Dx(), i/picture.Rect.Dx(), bars[i%picture.Rect.Dx()/32])
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		t.Fatal(err)
	}
	still := testenv.WriteFile(t, filepath.Join(t.TempDir(), "bars.png"), encoded.String())
	path := filepath.Join(t.TempDir(), name)
	args := []string{"-loop", "1", "-i", still, "-t", "2", "-c:v", "libx264", "-qp", "4", "-g", "20"}
	testenv.FFmpeg(t, append(append(args, strings.Fields(options)...), path)...)
	return path
}

// checkBars cuts a clip and holds a still of the source, and stills of both halves of the clip, to want.
func checkBars(t *testing.T, path string, want []color.RGBA) *Result {
	t.Helper()
	job := Job{
		Start:  400 * time.Millisecond,
		End:    1800 * time.Millisecond,
		Stills: []time.Duration{0},
		Clip:   filepath.Join(t.TempDir(), "clip"),
	}
	source := open(t, Input{Video: path})
	result, stills := cut(t, source, job)
	frames, err := source.JPEGs(t.Context(), JPEGJob{Times: []time.Duration{0}})
	if err != nil {
		t.Fatal(err)
	}
	compressed, err := jpeg.Decode(bytes.NewReader(frames[0]))
	if err != nil {
		t.Fatal(err)
	}
	pictures := []image.Image{stills[0].Image, compressed}
	// ffmpeg reads the clip by its tags, so this also tells whether those are true.
	for _, at := range []string{"0.1", "1"} {
		shown, err := png.Decode(bytes.NewReader(testenv.FFmpeg(t, "-i", job.Clip, "-ss", at, "-frames:v", "1",
			"-vf", "scale=flags=accurate_rnd+full_chroma_int,format=rgb24", "-c:v", "png", "-f", "image2pipe", "-")))
		if err != nil {
			t.Fatal(err)
		}
		pictures = append(pictures, shown)
	}
	for n, picture := range pictures {
		limit := uint8(4)
		if picture == compressed {
			limit += 2 // what JPEG itself loses near an edge
		}
		for i, w := range want {
			got := color.RGBAModel.Convert(picture.At(32*i+16, 32)).(color.RGBA)
			off := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
			if max(off(got.R, w.R), off(got.G, w.G), off(got.B, w.B)) > limit {
				t.Errorf("%s: bar %d is %v, want %v", []string{"still", "JPEG", "clip's start", "clip's middle"}[n], i,
					got, w)
			}
		}
	}
	return result
}

func tagged(matrix, tag, levels, format string) string {
	return fmt.Sprintf(
		"-vf scale=out_color_matrix=%s:out_range=%s:flags=accurate_rnd,format=%s,setparams=colorspace=%s:range=%[2]s",
		matrix, levels, format, tag)
}

func TestColoursDoNotShift(t *testing.T) {
	bars := []color.RGBA{
		{255, 255, 255, 255}, {191, 191, 0, 255}, {0, 191, 191, 255}, {0, 191, 0, 255}, {191, 0, 191, 255},
		{255, 0, 0, 255}, {0, 0, 191, 255}, {10, 10, 10, 255}, {224, 172, 140, 255},
	}
	for name, c := range someOf(t, map[string]struct {
		options string
		method  Method
	}{
		"601.mp4":      {tagged("bt601", "smpte170m", "tv", "yuv420p"), Splice},
		"untagged.mp4": {tagged("bt601", "unknown", "tv", "yuv420p"), Splice},
		"709.mp4":      {tagged("bt709", "bt709", "tv", "yuv420p"), Splice},
		"709-full.mp4": {tagged("bt709", "bt709", "pc", "yuv420p"), Splice},
		"601-full.mkv": {tagged("bt601", "bt470bg", "pc", "yuv420p"), Splice},
		"444-full.mp4": {tagged("bt709", "bt709", "pc", "yuv444p"), reencode},
		"10-bit.mp4":   {tagged("bt709", "bt709", "tv", "yuv420p10le"), reencode},
		"rgb.mkv":      {"-c:v ffv1 -pix_fmt bgr0", reencode},
	}, "709.mp4", "444-full.mp4") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if result := checkBars(t, barsVideo(t, name, c.options, bars), bars); result.Method != c.method {
				t.Errorf("made by %s (%s), want %s", result.Method, result.Why, c.method)
			}
		})
	}
}

func TestHDRIsToneMapped(t *testing.T) {
	grey := func(level uint8) color.RGBA { return color.RGBA{level, level, level, 255} }
	// BT.2408 puts 18% grey (26 cd/m²) at 38% of both signals, and white (203 cd/m²) at 75% of HLG
	// and 58% of PQ. With gamma 2.4, 26/203 is level 108; white is squeezed to 0.8, level 232.
	for transfer, white := range someOf(t, map[string]uint8{transferHLG: 191, transferPQ: 148}, transferHLG) {
		t.Run(transfer, func(t *testing.T) {
			t.Parallel()
			options := tagged("bt2020", "bt2020nc", "tv", "yuv420p10le") +
				":color_primaries=bt2020:color_trc=" + transfer
			path := barsVideo(t, "hdr.mp4", options, []color.RGBA{grey(0), grey(97), grey(white)})
			checkBars(t, path, []color.RGBA{grey(0), grey(108), grey(232)})
		})
	}
}

func TestWideGamutIsConverted(t *testing.T) {
	t.Parallel()
	// BT.709's (200, 100, 80) in BT.2020's primaries, by the inverse of BT.2087's matrix.
	options := tagged("bt2020", "bt2020nc", "tv", "yuv420p10le") + ":color_primaries=bt2020:color_trc=bt709"
	checkBars(t, barsVideo(t, "wide.mp4", options, []color.RGBA{{172, 111, 87, 255}, {128, 128, 128, 255}}),
		[]color.RGBA{{200, 100, 80, 255}, {128, 128, 128, 255}})
}

// setMatrix writes the first track's display matrix. ffmpeg's option for it differs between versions.
func setMatrix(t *testing.T, path string, matrix [4]int32) {
	t.Helper()
	content := []byte(testenv.ReadFile(t, path))
	for i, field := range []int{0, 1, 3, 4} {
		binary.BigEndian.PutUint32(content[bytes.Index(content, []byte("tkhd"))+44+4*field:], uint32(matrix[i]))
	}
	testenv.WriteFile(t, path, string(content))
}

func TestPictureIsShownAsAPlayerShowsIt(t *testing.T) {
	const one = 1 << 16
	for name, c := range someOf(t, map[string]struct {
		stored string   // a filter that lays the picture down
		matrix [4]int32 // the track's, which stands it up again
	}{
		"90 degrees":        {"transpose=cclock", [4]int32{0, one, -one, 0}},
		"180 degrees":       {"hflip,vflip", [4]int32{-one, 0, 0, -one}},
		"270 degrees":       {"transpose=clock", [4]int32{0, -one, one, 0}},
		"non-square pixels": {"scale=120:90,setsar=4/3", [4]int32{one, 0, 0, one}},
	}, "90 degrees") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := testenv.Video{
				Seconds: 4,
				Options: h264 + " -movflags faststart -vf " + c.stored,
			}.Make(
				t,
				filepath.Join(t.TempDir(), "phone.mp4"),
			)
			setMatrix(t, path, c.matrix)

			job := Job{
				Start:  time.Second,
				End:    3 * time.Second,
				Stills: []time.Duration{time.Second},
				Clip:   filepath.Join(t.TempDir(), "clip"),
			}
			_, stills := cut(t, open(t, Input{Video: path}), job)
			if size, n := stills[0].Image.Rect.Size(), numbered.Read(
				stills[0].Image,
			); size != image.Pt(160, 90) ||
				n != 60 {
				t.Errorf("the still is %v and shows %d, want 160x90 and 60", size, n)
			}
			files, err := open(t, Input{Video: path}).JPEGs(t.Context(), JPEGJob{Times: []time.Duration{2 * time.Second}})
			testenv.OK(t, err)
			compressed, err := jpeg.Decode(bytes.NewReader(files[0]))
			testenv.OK(t, err)
			if size, n := compressed.Bounds().Size(), numbered.Read(compressed); size != image.Pt(160, 90) || n != 60 ||
				bytes.Contains(files[0], []byte("Exif")) {
				t.Errorf("the JPEG is %v and shows %d, want 160x90 and 60, and no rotation of its own", size, n)
			}
			got := examine(t, path).judge(t, job.Clip, 1, 3)
			if v := got.streams[0]; got.numbers[1] != 31 || v.Width != 160 || v.Height != 90 {
				t.Errorf("the clip is %+v and its second frame shows %d, want 160x90 and 31", v, got.numbers[1])
			}
		})
	}
}

func TestSourceThatChangesItsSize(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	whole := testenv.Video{Seconds: 6}.Make(t, filepath.Join(dir, "whole.mp4"))
	var joined []byte
	for _, filter := range []string{"trim=end=3", "trim=start=3,scale=320:180"} {
		joined = append(
			joined,
			testenv.FFmpeg(t, "-copyts", "-i", whole, "-an", "-vf", filter, "-fps_mode", "passthrough",
				"-c:v", "libx264", "-preset", "ultrafast", "-g", "40", "-f", "mpegts", "-")...)
	}
	path := testenv.WriteFile(t, filepath.Join(dir, "joined.ts"), string(joined))
	tr := examine(t, whole)
	tr.beeps = nil
	if result, _ := tr.cutExactly(t, open(t, Input{Video: path}), 2, 5); result.Method != reencode {
		t.Errorf("made by %s, want a re-encode", result.Method)
	}
	// ffmpeg takes the join in MPEG-TS for a lost packet, if it decodes across it.
	copied := filepath.Join(dir, "joined.mkv")
	testenv.FFmpeg(t, "-i", path, "-c", "copy", copied)
	files, err := open(t, Input{Video: copied}).JPEGs(t.Context(), someFrames)
	testenv.OK(t, err)
	tr.checkJPEGs(t, copied, JPEGJob{Times: someFrames.Times, MaxSide: 160}, files)
}
