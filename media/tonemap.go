package media

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
)

// toneMapFile names the source's table, which sources with the same colours share. It is a table of our own
// because ffmpeg's tonemap filter needs zscale, which many builds lack, and two labs must get the same colours.
func (p frameFormat) toneMapFile() string {
	return fmt.Sprintf("tonemap-%x.cube", p.Transfer+" "+p.Primaries)
}

// ffprobe's names for the two kinds of HDR.
const (
	transferPQ  = "smpte2084"
	transferHLG = "arib-std-b67"
)

type rgb [3]float64

// writeToneMap writes the table from the source's RGB to BT.709's, as a 3D LUT.
func (p frameFormat) writeToneMap(dir string) error {
	const steps = 33
	path := filepath.Join(dir, p.toneMapFile())
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	table := fmt.Appendf(nil, "LUT_3D_SIZE %d\n", steps)
	for i := range steps * steps * steps {
		signal := rgb{float64(i % steps), float64(i / steps % steps), float64(i / steps / steps)}
		out := p.toneMap(signal.each(func(x float64) float64 { return x / (steps - 1) }))
		table = fmt.Appendf(table, "%.4f %.4f %.4f\n", out[0], out[1], out[2])
	}
	return os.WriteFile(path, table, 0o666)
}

func (p frameFormat) toneMap(signal rgb) rgb {
	const (
		gamma = 2.4 // BT.1886
		white = 203 // cd/m², HDR's reference white (BT.2408)
		knee  = 0.6 // light below this share of white is kept as it is
	)
	var light rgb // 1 is white
	switch p.Transfer {
	case transferPQ:
		light = signal.each(func(x float64) float64 { return pqNits(x) / white })
	case transferHLG:
		// BT.2100's rendering for a display of 1000 cd/m².
		scene := signal.each(hlgScene)
		gain := 1000 * math.Pow(scene.dot(rgb{0.2627, 0.6780, 0.0593}), 0.2) / white
		light = scene.each(func(x float64) float64 { return x * gain })
	default:
		light = signal.each(func(x float64) float64 { return math.Pow(x, gamma) })
	}
	if p.Primaries != "bt709" { // BT.2087's matrix
		light = rgb{
			light.dot(rgb{1.6605, -0.5876, -0.0728}),
			light.dot(rgb{-0.1246, 1.1329, -0.0083}),
			light.dot(rgb{-0.0182, -0.1006, 1.1187}),
		}
	}
	// Highlights are squeezed by one factor for all three channels, which keeps their hue.
	squeeze := 1.0
	hdr := p.Transfer == transferPQ || p.Transfer == transferHLG
	if peak := max(light[0], light[1], light[2]); hdr && peak > knee {
		over := (peak - knee) / (1 - knee)
		squeeze = (knee + (1-knee)*over/(1+over)) / peak
	}
	return light.each(func(x float64) float64 { return math.Pow(min(max(x*squeeze, 0), 1), 1/gamma) })
}

// pqNits is SMPTE ST 2084's curve.
func pqNits(signal float64) float64 {
	const m1, m2, c1, c2, c3 = 0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875
	e := math.Pow(signal, 1/m2)
	return 10000 * math.Pow(max(e-c1, 0)/(c2-c3*e), 1/m1)
}

// hlgScene undoes ARIB STD-B67's curve.
func hlgScene(signal float64) float64 {
	const a, b, c = 0.17883277, 0.28466892, 0.55991073
	if signal <= 0.5 {
		return signal * signal / 3
	}
	return (math.Exp((signal-c)/a) + b) / 12
}

func (c rgb) each(f func(float64) float64) rgb { return rgb{f(c[0]), f(c[1]), f(c[2])} }

func (c rgb) dot(weights rgb) float64 { return c[0]*weights[0] + c[1]*weights[1] + c[2]*weights[2] }
