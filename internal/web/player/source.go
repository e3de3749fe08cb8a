package player

import (
	"cmp"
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

// What browsers play, by ffmpeg's names and by those of an MP4 file.
var (
	videoCodecs = []string{"h264", "vp8", "vp9", "av1", "avc1", "avc3", "vp09", "av01"}
	audioCodecs = []string{"", "aac", "mp3", "opus", "vorbis", "flac", "mp4a", "Opus", "fLaC"}
)

// A Source is a file on this disk that a browser can play, of which clips are spans.
type Source struct {
	path  string
	times []time.Duration // of its frames; there is at least one
	// needsChromium is for a file in which Firefox, with no sign of it, shows another frame than is asked for.
	needsChromium bool
}

// OpenSource indexes the file at an absolute path. Its error says why a browser cannot show that frame by frame.
func OpenSource(ctx context.Context, path string) (*Source, error) {
	s := &Source{path: path}
	err := s.readMP4() // which starts no process
	if errors.Is(err, mp4index.ErrNoIndex) {
		err = s.readMatroska(ctx)
	}
	return s, err
}

func (s *Source) readMP4() error {
	file, err := os.Open(s.path)
	if err != nil {
		return err
	}
	defer file.Close()
	x, err := indexOf(file)
	if err != nil {
		return err
	}
	const high = 100 // later profiles have more bits or more colour
	if e, ok := x.track.Entry.(*mp4.VisualSampleEntryBox); ok && e.AvcC != nil && e.AvcC.AVCProfileIndication > high {
		return errors.New("not every browser plays its profile of H.264")
	}
	s.times = x.frameTimes()
	s.needsChromium = s.times[0] != 0 || x.packets[0].Hidden
	c := media.Container{Video: x.track.Entry.Type(), Zero: x.track.Zero}
	if x.audio != nil {
		c.Audio = x.audio.Entry.Type()
	}
	return checkPlayable(c)
}

func (s *Source) readMatroska(ctx context.Context) error {
	ffmpeg, err := media.Find()
	if err != nil {
		return err
	}
	c, err := ffmpeg.Container(ctx, s.path)
	switch {
	case err != nil:
		return err
	case strings.Contains(c.Format, "mp4"):
		return errors.New("its index does not tell when a browser shows each frame")
	case !strings.Contains(c.Format, "matroska"):
		return fmt.Errorf("a browser does not play its format, %s", c.Format)
	}
	if err := checkPlayable(c); err != nil {
		return err
	}
	source, err := ffmpeg.Open(ctx, media.Input{Video: s.path})
	if err != nil {
		return err
	}
	defer source.Close()
	if s.times, err = source.FrameTimes(); err != nil || len(s.times) == 0 {
		return cmp.Or(err, errors.New("it has no frames"))
	}
	const opusDelay = 7 * time.Millisecond // by which muxers put off the video
	s.needsChromium = c.Video == "h264" || s.times[0] > opusDelay
	return nil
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
		Path: web.FileURL(s.path), IsSource: true, NeedsChromium: s.needsChromium,
		First: release.Seconds(times[0]), Runs: runsOf(times), Zero: new(release.Seconds(-start)),
	}
}
