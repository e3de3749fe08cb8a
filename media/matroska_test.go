package media

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

func TestBlocksTellWhatFFprobeWould(t *testing.T) {
	t.Parallel()
	const altRef = " -deadline good -cpu-used 5 -auto-alt-ref 1 -lag-in-frames 16"
	cases := []struct {
		name, options string
		plain, placed bool
	}{
		{"opus.webm", vp9, true, true},
		{"silent.webm", vp9 + " -an -r 12", true, true},
		{"ntsc.webm", vp9 + " -r 30000/1001 -c:a libvorbis", true, true},
		{"alt-ref.webm", vp9 + altRef, true, true},
		{"uneven.webm", vp9 + ` -vf select=mod(n\,7) -fps_mode vfr`, true, true},
		{"sound-first.mkv", vp9 + " -map 1 -map 1 -map 0 -c:a aac -disposition:a:0 0 -disposition:a:1 default", true, true},
		{"709.webm", vp9 + " " + tagged("bt709", "bt709", "tv", "yuv420p") + ":color_primaries=bt709:color_trc=bt709", true, true},
		{"full.webm", vp9 + " " + tagged("bt601", "bt470bg", "pc", "yuv420p"), true, true},
		{"no-cues.webm", vp9, true, true},
		{"hdr.webm", vp9 + " " + tagged("bt2020", "bt2020nc", "tv", "yuv420p") + ":color_trc=smpte2084", false, true},
		{"10-bit.webm", vp9 + " -pix_fmt yuv420p10le", false, true},
		{"anamorphic.webm", vp9 + " -vf setsar=4/3", false, true},
		{"late.webm", vp9 + " -output_ts_offset 12.5", false, true},
		{"b-frames.mkv", h264, false, true},
		{"live.webm", vp9 + " -live 1", false, false},
		{"cut-short.webm", vp9, false, false},
		{"zeros.webm", vp9, false, false},
	}
	dir := t.TempDir()
	args := []string{"-f", "lavfi", "-i", "testsrc2=s=96x64:r=30:d=2", "-f", "lavfi", "-i", "sine=r=48000:d=2"}
	for _, c := range cases {
		args = append(append(args, strings.Fields(c.options)...), filepath.Join(dir, c.name))
	}
	testenv.FFmpeg(t, args...)
	for name, change := range map[string]func(string) string{
		"no-cues.webm":   func(s string) string { return strings.ReplaceAll(s, "\x1C\x53\xBB\x6B", "\x10\x43\xA7\x70") }, // now chapters
		"cut-short.webm": func(s string) string { return s[:len(s)/2] },
		"zeros.webm":     func(s string) string { return s[:len(s)/2] + strings.Repeat("\x00", 4000) + s[len(s)/2+4000:] },
	} {
		path := filepath.Join(dir, name)
		testenv.WriteFile(t, path, change(testenv.ReadFile(t, path)))
	}

	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(dir, c.name)
			ours, err := new(FFmpeg).Open(t.Context(), Input{Video: path}) // it can start no program
			if (err == nil) != c.plain {
				t.Fatalf("opening it without ffprobe: %v", err)
			}
			if !c.plain {
				ours = open(t, Input{Video: path})
			}
			defer ours.Close()
			if placed := ours.video.blocks != nil; placed != c.placed {
				t.Fatalf("the packets have their bytes: %v", placed)
			}
			file, err := os.Open(path)
			testenv.OK(t, err)
			defer file.Close()
			probed := &Source{ff: find(t)}
			testenv.OK(t, probed.indexProbed(t.Context(), file, true, nil))
			if got, want := effectOf(ours), effectOf(probed); !reflect.DeepEqual(got, want) {
				t.Errorf("the blocks say\n%+v, and ffprobe\n%+v", got, want)
			}
		})
	}
}

// effectOf is all of a source that decides what is made of it.
func effectOf(s *Source) []any {
	width, height := s.format.size(0)
	matrix, levels := s.format.colours()
	effect := []any{s.Length, s.format.Codec, width, height, strings.TrimPrefix(matrix, "unknown"), levels, s.format.altered(0)}
	for _, st := range []*stream{s.video, s.audio} {
		if st == nil {
			continue
		}
		copied := *st
		copied.file, copied.blocks, copied.packets = nil, nil, nil
		for _, p := range st.packets {
			p.Offset, p.Size = 0, 0
			copied.packets = append(copied.packets, p)
		}
		effect = append(effect, copied)
	}
	return effect
}
