// Package media cuts exact clips and decodes exact frames. It alone starts ffmpeg.
//
// Which frames a span holds is worked out here, from the source's index, in integers. ffmpeg is
// then asked for those frames by timestamp, and what it decoded is checked against the request.
// Clips are written here too, so their timing never depends on ffmpeg's version.
package media

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	ffmpeg "github.com/u2takey/ffmpeg-go"
)

// ErrNoFFmpeg means that ffmpeg or ffprobe is not installed.
var ErrNoFFmpeg = errors.New("install ffmpeg 5.1 or later " +
	"(apt install ffmpeg, brew install ffmpeg, or conda install -c conda-forge ffmpeg)")

// FFmpeg is an installed ffmpeg and ffprobe.
type FFmpeg struct{ ffmpeg, ffprobe string }

// Find looks for ffmpeg and ffprobe on PATH.
func Find() (*FFmpeg, error) {
	var paths []string
	for _, name := range []string{"ffmpeg", "ffprobe"} {
		path, err := exec.LookPath(name)
		if err != nil {
			return nil, fmt.Errorf("%s is not on PATH: %w", name, ErrNoFFmpeg)
		}
		paths = append(paths, path)
	}
	return &FFmpeg{ffmpeg: paths[0], ffprobe: paths[1]}, nil
}

// Version is ffmpeg's version, as it gives it.
func (f *FFmpeg) Version(ctx context.Context) (string, error) {
	words, err := f.ask(ctx, "-version")
	if err != nil {
		return "", err
	}
	if len(words) < 3 || words[1] != "version" {
		return "", fmt.Errorf("%s does not give its version", f.ffmpeg)
	}
	return words[2], nil
}

var releaseNumber = regexp.MustCompile(`^n?(\d+(?:\.\d+)+)`)

// ShortVersion is Version without what a packager added, such as 5.1.9. A snapshot has no such number,
// and keeps its whole name.
func (f *FFmpeg) ShortVersion(ctx context.Context) (string, error) {
	version, err := f.Version(ctx)
	if m := releaseNumber.FindStringSubmatch(version); m != nil {
		return m[1], nil
	}
	return version, err
}

// MissingFeatures lists the encoders and filters that cutting needs and this ffmpeg was built without.
func (f *FFmpeg) MissingFeatures(ctx context.Context) ([]string, error) {
	var lacking []string
	for list, needed := range map[string][]string{
		"-encoders": {"libx264", "aac", "mjpeg", "flac"},
		"-filters":  {"select", "metadata", "scale", "setparams", "lut3d", "colorspace", "sidedata", "aresample"},
	} {
		words, err := f.ask(ctx, list)
		if err != nil {
			return nil, err
		}
		for _, name := range needed {
			if !slices.Contains(words, name) {
				lacking = append(lacking, name)
			}
		}
	}
	slices.Sort(lacking)
	return lacking, nil
}

func (f *FFmpeg) ask(ctx context.Context, option string) ([]string, error) {
	out, err := command{program: f.ffmpeg, args: []string{option}}.output(ctx)
	return strings.Fields(string(out)), err
}

// transcode is an ffmpeg command that writes these outputs, run in dir.
func (f *FFmpeg) transcode(dir string, outputs ...*ffmpeg.Stream) command {
	return f.transcodeArgs(dir, ffmpeg.MergeOutputs(outputs...).GetArgs())
}

// transcodeArgs is transcode for inputs and outputs that are spelt out.
func (f *FFmpeg) transcodeArgs(dir string, files []string) command {
	// ffmpeg-go would put the global options last, and loses its context when given any.
	args := []string{"-nostdin", "-y", "-copyts", "-filter_threads", "1"}
	return command{program: f.ffmpeg, dir: dir, args: append(args, files...)}
}

// containers are the formats that hold their own media. The others, playlists above all, would let
// a file make ffmpeg open other files or addresses.
const containers = "mov,matroska,avi,mpegts,mpeg,ogg,flv,asf,nut,mxf,ivf,dv,rm,gif,aac,mp3,wav,flac"

// input opens a local file, whatever its name looks like.
func input(path string, options ffmpeg.KwArgs) *ffmpeg.Stream {
	return ffmpeg.Input("file:"+path, options, onlyThisFile())
}

// inputArgs is input, spelt out.
func inputArgs(path string, options ffmpeg.KwArgs) []string {
	all := ffmpeg.MergeKwArgs([]ffmpeg.KwArgs{options, onlyThisFile()})
	return append(ffmpeg.ConvertKwargsToCmdLineArgs(all), "-i", "file:"+path)
}

func onlyThisFile() ffmpeg.KwArgs {
	return ffmpeg.KwArgs{"protocol_whitelist": "file", "format_whitelist": containers}
}

// seconds writes a time as ffmpeg reads it; ffmpeg-go would print small ones with an exponent.
func seconds(t time.Duration) string { return strconv.FormatFloat(t.Seconds(), 'f', 6, 64) }
