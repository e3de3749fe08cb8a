package media

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// FrameTimes lists, ascending, when each of the source's frames comes on screen.
func (s *Source) FrameTimes() ([]time.Duration, error) {
	packets, err := s.video.window(-time.Hour, s.Length+time.Hour)
	return displayTimes(s.video.clock, packets), err
}

// FrameTimes is Source.FrameTimes for an MP4 file, such as a clip. It needs no ffmpeg.
func FrameTimes(path string) ([]time.Duration, error) {
	all, _, err := KeyframeTimes(path)
	return all, err
}

// KeyframeTimes is FrameTimes, and also gives the times of the frames that need no other.
func KeyframeTimes(path string) (all, keys []time.Duration, err error) {
	movie, packets, err := readClip(path)
	if err != nil {
		return nil, nil, fmt.Errorf("%s is not an MP4 file that can be read (%w)", filepath.Base(path), err)
	}
	all = displayTimes(movie.Video.Clock, packets)
	packets = slices.DeleteFunc(packets, func(p mp4index.Sample) bool { return !p.Key })
	return all, displayTimes(movie.Video.Clock, packets), nil
}

// readClip gives an MP4 file's index, and all of its video packets.
func readClip(path string) (*mp4index.Movie, []mp4index.Sample, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	movie, err := readMovie(file)
	if err != nil || movie.Video == nil {
		return nil, nil, cmp.Or(err, errors.New("it has no video track"))
	}
	packets, err := movie.Video.Samples(-time.Hour, movie.Video.Length()+time.Hour)
	return movie, packets, err
}

func displayTimes(clock mp4index.Clock, packets []mp4index.Sample) []time.Duration {
	shown := inDisplayOrder(packets)
	times := make([]time.Duration, len(shown))
	for i, p := range shown {
		times[i] = clock.At(packets[p].PTS)
	}
	return times
}
