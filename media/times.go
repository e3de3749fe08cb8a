package media

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// FrameTimes lists, ascending, when each of the source's frames comes on screen.
func (s *Source) FrameTimes() ([]time.Duration, error) {
	return s.video.frameTimes(s.Length)
}

// FrameTimes is Source.FrameTimes for an MP4 file, such as a clip. It needs no ffmpeg.
func FrameTimes(path string) ([]time.Duration, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	movie, err := readMovie(file)
	if err != nil {
		return nil, fmt.Errorf("%s is not an MP4 file that can be read (%w)", filepath.Base(path), err)
	}
	if movie.Video == nil {
		return nil, fmt.Errorf("%s is not a video: it has no video track", filepath.Base(path))
	}
	return trackStream(file, movie.Video).frameTimes(movie.Video.Length())
}

func (s *stream) frameTimes(length time.Duration) ([]time.Duration, error) {
	packets, err := s.window(-time.Hour, length+time.Hour)
	if err != nil {
		return nil, err
	}
	shown := inDisplayOrder(packets)
	times := make([]time.Duration, len(shown))
	for i, p := range shown {
		times[i] = s.clock.At(packets[p].PTS)
	}
	return times, nil
}
