package media

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestHeadersTellWhatFFprobeWould(t *testing.T) {
	t.Parallel()
	cases := []struct {
		options string
		plain   bool
	}{
		{"", true},
		{"-profile:v baseline -vf scale=100:62,setsar=1", true},
		{tagged("bt709", "bt709", "tv", "yuv420p") + ":color_primaries=bt709:color_trc=bt709", true},
		{tagged("bt601", "bt470bg", "pc", "yuv420p"), true},
		{tagged("bt2020", "bt2020nc", "tv", "yuv420p") + ":color_primaries=bt2020:color_trc=smpte2084", false},
		{"-x264-params alternative-transfer=arib-std-b67", false},
		{"-vf setsar=4/3", false},
		{"-pix_fmt yuv420p10le", false},
		{"-pix_fmt yuv422p", false},
	}
	dir := t.TempDir()
	path := func(i int) string { return filepath.Join(dir, string(rune('a'+i))+".mp4") }
	args := []string{"-f", "lavfi", "-i", "testsrc2=s=96x64:d=0.1"}
	for i, c := range cases {
		args = append(append(args, strings.Fields("-c:v libx264 "+c.options)...), path(i))
	}
	testenv.FFmpeg(t, args...)

	for i, c := range cases {
		file, err := os.Open(path(i))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		movie, err := readMovie(file)
		if err != nil {
			t.Fatal(err)
		}
		first, _ := movie.Video.First()
		info, plain := describePlainH264(movie.Video, []byte(testenv.ReadFile(t, path(i)))[first.Offset:][:first.Size])
		if plain != c.plain {
			t.Errorf("%q is plain: %v", c.options, plain)
		}
		if !plain {
			continue
		}
		probed, err := find(t).probeFirstFrame(t.Context(), file, movie.Video, first)
		if err != nil {
			t.Fatal(err)
		}
		effect := func(p frameFormat) [6]any {
			width, height := p.size(0)
			matrix, levels := p.colours()
			return [6]any{p.Codec, width, height, matrix, levels, p.altered(0)}
		}
		if got, want := effect(frameFormat{streamInfo: info}), effect(frameFormat{streamInfo: probed}); got != want {
			t.Errorf("%q: the headers say %v, and ffprobe %v", c.options, got, want)
		}
	}
}
