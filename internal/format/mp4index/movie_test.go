package mp4index

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

const listedFragments = "-movflags frag_keyframe+empty_moov+default_base_moof+global_sidx"

// layouts are ways to store one video, as ffmpeg's options before and after its input.
var layouts = map[string][2]string{
	"index last":             {"", ""},
	"index first":            {"", "-movflags faststart"},
	"no edit list":           {"", "-use_editlist 0"},
	"negative offsets":       {"", "-movflags negative_cts_offsets"},
	"hidden lead-in":         {"-ss 2.51", ""},
	"late start":             {"", "-output_ts_offset 12.5"},
	"fragments":              {"", listedFragments},
	"fragments, picture":     {"", "-an " + listedFragments},
	"fragments within a GOP": {"", "-an -frag_duration 700000 " + listedFragments},
	"fragments, edit list":   {"", "-an -movflags frag_keyframe+delay_moov+default_base_moof+global_sidx"},
}

func store(t testing.TB, source string, layout [2]string) (path string, content []byte) {
	path = filepath.Join(t.TempDir(), "stored.mp4")
	args := append(strings.Fields(layout[0]), "-i", source, "-c", "copy")
	testenv.FFmpeg(t, append(append(args, strings.Fields(layout[1])...), path)...)
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, content
}

func TestIndexAgreesWithFFprobe(t *testing.T) {
	source := testenv.Video{Seconds: 8, Rate: "30000/1001"}.Make(t, filepath.Join(t.TempDir(), "source.mp4"))
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			path, content := store(t, source, layout)
			var want struct {
				Format struct {
					Start float64 `json:"start_time,string"`
				}
				Packets []struct {
					Time      float64 `json:"pts_time,string"`
					Pos, Size int64   `json:",string"`
					Flags     string
				}
			}
			report := testenv.Run(t, "ffprobe", "-v", "error", "-of", "json", "-select_streams", "v",
				"-show_entries", "format=start_time:packet=pts_time,pos,size,flags", path)
			if err := json.Unmarshal(report, &want); err != nil {
				t.Fatal(err)
			}
			movie, err := Read(bytes.NewReader(content), int64(len(content)))
			if err != nil {
				t.Fatal(err)
			}
			got, err := movie.Video.Samples(0, time.Hour)
			if err != nil || len(got) != len(want.Packets) {
				t.Fatalf("%d samples (%v), want %d", len(got), err, len(want.Packets))
			}
			for i, p := range want.Packets {
				s := got[i]
				at := time.Duration((p.Time - max(want.Format.Start, 0)) * 1e9)
				if (movie.Video.At(s.PTS)-at).Abs() > 2*time.Microsecond || s.Range != (Range{p.Pos, p.Size}) ||
					s.Key != strings.Contains(p.Flags, "K") || s.Hidden != strings.Contains(p.Flags, "D") {
					t.Fatalf("sample %d is %+v at %v, and ffprobe has %+v at %v", i, s, movie.Video.At(s.PTS), p, at)
				}
			}
		})
	}
}

func TestUnusableFilesAreToldApart(t *testing.T) {
	source := testenv.Video{Seconds: 4}.Make(t, filepath.Join(t.TempDir(), "source.mp4"))
	_, whole := store(t, source, layouts["index last"])
	_, unlisted := store(t, source, [2]string{"", "-movflags frag_keyframe+empty_moov"})
	_, listedOneByOne := store(t, source, [2]string{"", "-an -movflags frag_keyframe+dash"})
	huge := append([]byte("\x10\x00\x00\x00moov"), make([]byte, 8)...)
	for name, file := range map[string]struct {
		content []byte
		size    int
		cause   string
	}{
		"text":            {[]byte("\x00\x00\x00\x10this is text"), 16, "not an MP4"},
		"cut short":       {whole, len(whole) / 2, "does not fit"},
		"no sidx":         {unlisted, len(unlisted), "not listed"},
		"a sidx for each": {listedOneByOne, len(listedOneByOne), "only some"},
		"oversized index": {huge, 1 << 30, "limit"},
	} {
		_, err := Read(bytes.NewReader(file.content), int64(file.size))
		if !errors.Is(err, ErrNoIndex) || !strings.Contains(err.Error(), file.cause) {
			t.Errorf("%s: got %v, want ErrNoIndex with %q", name, err, file.cause)
		}
	}
}

func FuzzRangesStayInTheFile(f *testing.F) {
	source := testenv.Video{Seconds: 0.3, Width: 32, Height: 30}.Make(f, filepath.Join(f.TempDir(), "source.mp4"))
	for _, name := range []string{"index first", "fragments"} {
		_, content := store(f, source, layouts[name])
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		movie, err := Read(bytes.NewReader(content), int64(len(content)))
		var ranges []Range
		if err == nil {
			ranges, err = movie.Ranges(100*time.Millisecond, time.Second)
		}
		if err != nil && !errors.Is(err, ErrNoIndex) {
			t.Fatalf("got %v, want ErrNoIndex", err)
		}
		var end int64
		for _, r := range ranges {
			if r.Offset < end || r.Size <= 0 || r.Offset+r.Size > int64(len(content)) {
				t.Fatalf("ranges %v are not in order within %d bytes", ranges, len(content))
			}
			end = r.Offset + r.Size
		}
	})
}
