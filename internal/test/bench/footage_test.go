//go:build peers

package bench

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/benchcut/benchcut/internal/demo/numbered"
	"github.com/benchcut/benchcut/internal/test/testenv"
)

var (
	keptSources = flag.String("sources", "", "a folder in which to keep the encoded footage for later runs")
	sizeShare   = flag.Float64("size", 1, "the share of their full size at which the cutting benchmarks run")
)

// scaled is a count or a length at the size that was asked for.
func scaled(full int) int { return max(1, int(math.Round(float64(full)**sizeShare))) }

const (
	footageID     = "realFootage"
	footageRate   = 30
	footageFrames = 60 * footageRate // after which the numbers of looped footage start again
)

// encodeOnce has ffmpeg make an upload in a folder of its own, unless it is there.
func encodeOnce(b *testing.B, folder, ext string, args func() []string) string {
	b.Helper()
	path := filepath.Join(cmp.Or(*keptSources, workDir), folder, footageID+ext)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		b.Fatal(err)
	}
	partial := filepath.Dir(path) + ".partial" + ext
	testenv.FFmpeg(b, append(args(), partial)...)
	if err := os.Rename(partial, path); err != nil {
		b.Fatal(err)
	}
	return path
}

// An encoding is a way in which uploads come. Each has a keyframe every 160 frames.
type encoding struct{ name, ext, options string }

var (
	asH264 = encoding{"h264", ".mp4", "-c:v libx264 -preset veryfast -sc_threshold 0 -bf 3 -c:a aac"}
	asVP9  = encoding{
		"vp9",
		".webm",
		"-c:v libvpx-vp9 -deadline realtime -cpu-used 7 -row-mt 1 -b:v 1500k -c:a libopus",
	}
	asAV1  = encoding{"av1", ".mp4", "-c:v libsvtav1 -preset 11 -crf 32 -c:a aac"}
	asHEVC = encoding{"hevc", ".mp4", "-c:v libx265 -preset ultrafast -crf 24 -x265-params log-level=none -c:a aac"}
)

// encodedFootage is numbered real footage with beeps.
func encodedFootage(b *testing.B, e encoding, height, seconds int) string {
	b.Helper()
	return encodeOnce(b, fmt.Sprintf("%s-%dp-%ds", e.name, height, seconds), e.ext, func() []string {
		width := height * 16 / 9
		scene := fmt.Sprintf("[0:v]setpts=N/%d/TB,fps=%[1]d,scale=%d:%d,format=yuv420p", footageRate, width, height)
		return append([]string{
			"-stream_loop", "7", "-i", testenv.Folder(b, "BENCHCUT_FOOTAGE", "cockatoo.mp4"),
			"-f", "lavfi", "-i", numbered.Sound,
			"-filter_complex", numbered.Over(scene, width, height, fmt.Sprint(footageRate)), "-map", "1:a",
			"-t", fmt.Sprint(seconds), "-g", "160", "-ac", "2",
		}, strings.Fields(e.options)...)
	})
}

// footage is a minute of it as H.264.
func footage(b *testing.B, height int) string {
	b.Helper()
	return encodedFootage(b, asH264, height, 60)
}

// loopedFootage is that minute again and again, with unbroken sound or none.
func loopedFootage(b *testing.B, height, minutes int, withSound bool) string {
	b.Helper()
	picture := encodeOnce(b, fmt.Sprintf("picture-%dp", height), ".mp4", func() []string {
		return []string{"-i", footage(b, height), "-an", "-c", "copy"}
	})
	return encodeOnce(b, fmt.Sprintf("looped-%dp-%dmin-%v", height, minutes, withSound), ".mp4", func() []string {
		args := []string{"-stream_loop", fmt.Sprint(minutes - 1), "-i", picture}
		if withSound {
			args = append(args, "-f", "lavfi", "-t", fmt.Sprint(60*minutes), "-i", numbered.Sound, "-ac", "2")
		}
		return append(args, "-c:v", "copy")
	})
}
