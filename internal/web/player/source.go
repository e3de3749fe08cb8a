package player

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/Eyevinn/mp4ff/mp4"

	"github.com/benchcut/benchcut/internal/format/mp4index"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/web"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// What every browser plays, by ffmpeg's names and by those of an MP4 file.
var (
	videoCodecs = []string{"h264", "vp8", "vp9", "av1", "avc1", "avc3", "vp09", "av01"}
	audioCodecs = []string{"", "aac", "mp3", "opus", "vorbis", "flac", "mp4a", "Opus", "fLaC"}
)

// A Source is a file on this disk that a browser can play, of which clips are spans.
type Source struct {
	path  string
	times []time.Duration // of its frames
}

// OpenSource indexes the file at an absolute path. Its error says why a browser cannot show that frame by frame.
func OpenSource(ctx context.Context, path string) (*Source, error) {
	times, err := mp4Times(path) // which starts no process
	if errors.Is(err, mp4index.ErrNoIndex) {
		times, err = matroskaTimes(ctx, path)
	}
	if err == nil && len(times) == 0 {
		err = errors.New("it has no frames")
	}
	return &Source{path, times}, err
}

func mp4Times(path string) ([]time.Duration, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	x, err := indexOf(file)
	if err != nil {
		return nil, err
	}
	c := media.Container{Video: x.track.Entry.Type(), Zero: x.track.Zero}
	if x.audio != nil {
		c.Audio = x.audio.Entry.Type()
	}
	const high = 100 // later profiles have more bits or more colour
	if e, ok := x.track.Entry.(*mp4.VisualSampleEntryBox); ok && e.AvcC != nil && e.AvcC.AVCProfileIndication > high {
		return nil, errDeepH264
	}
	return x.frameTimes(), checkPlayable(c)
}

var errDeepH264 = errors.New("not every browser plays its profile of H.264")

func matroskaTimes(ctx context.Context, path string) ([]time.Duration, error) {
	ffmpeg, err := media.Find()
	if err != nil {
		return nil, err
	}
	c, err := ffmpeg.Container(ctx, path)
	switch {
	case err != nil:
		return nil, err
	case strings.Contains(c.Format, "mp4"):
		return nil, errors.New("its index does not tell when a browser shows each frame")
	case !strings.Contains(c.Format, "matroska"):
		return nil, fmt.Errorf("a browser does not play its format, %s", c.Format)
	case c.Video == "h264" && !strings.HasSuffix(c.PixelFormat, "420p"):
		return nil, errDeepH264
	}
	if err := checkPlayable(c); err != nil {
		return nil, err
	}
	source, err := ffmpeg.Open(ctx, media.Input{Video: path})
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return source.FrameTimes()
}

func checkPlayable(c media.Container) error {
	switch {
	case !slices.Contains(videoCodecs, c.Video):
		return fmt.Errorf("not every browser plays its video, which is %q", c.Video)
	case !slices.Contains(audioCodecs, c.Audio):
		return fmt.Errorf("not every browser plays its audio, which is %q", c.Audio)
	case c.Zero != 0:
		return errors.New("its timestamps do not start at 0, and browsers differ in how they count them")
	}
	return nil
}

// Video is the span of a clip that is read in place from this source.
func (s *Source) Video(entry *manifest.Entry) *Video {
	start := entry.SourceStart()
	after, _ := slices.BinarySearch(s.times, start+time.Microsecond+1) // see Frames.tolerance
	first := max(after-1, 0)
	times := s.times[first:min(first+max(entry.InPlace.Frames, 1), len(s.times))]
	return &Video{
		Path: web.FileURL(s.path), IsSource: true,
		First: release.Seconds(times[0]), Runs: runsOf(times), Zero: new(release.Seconds(-start)),
	}
}
