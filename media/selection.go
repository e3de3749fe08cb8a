package media

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// errWrongFrames means that ffmpeg did not decode the frames that the source's index lists.
var errWrongFrames = errors.New("the decoded frames do not match the source's index")

// A selection picks frames from a feed by timestamp, and has ffmpeg log each one that it picks.
// Checking that log is what keeps a dropped or doubled frame from passing unnoticed.
type selection struct {
	log   string  // path
	times []int64 // ascending

	file    *os.File
	lines   *bufio.Reader
	checked int
}

// filter picks the frames. all are the feed's timestamps, ascending: one range does for frames that
// have no other between them.
func (s *selection) filter(all []int64) string {
	var runs [][2]int64
	for _, pts := range s.times {
		if n := len(runs) - 1; n >= 0 {
			if next, _ := slices.BinarySearch(all, runs[n][1]+1); next == len(all) || all[next] >= pts {
				runs[n][1] = pts
				continue
			}
		}
		runs = append(runs, [2]int64{pts, pts})
	}
	// trim ends the output after its last frame, so ffmpeg reads no further.
	return fmt.Sprintf("trim=end_pts=%d,select='%s',metadata=add:picked:1,metadata=print:picked:file=%s:direct=1",
		s.times[len(s.times)-1]+1, within(runs), filepath.Base(s.log))
}

// within is a binary search as an expression. ffmpeg limits how deep one nests, and a sum nests.
func within(runs [][2]int64) string {
	if len(runs) == 1 {
		return fmt.Sprintf("between(pts,%d,%d)", runs[0][0], runs[0][1])
	}
	half := len(runs) / 2
	return fmt.Sprintf("if(lt(pts,%d),%s,%s)", runs[half][0], within(runs[:half]), within(runs[half:]))
}

// next checks the next frame in the log. ffmpeg logs a frame before it puts it out, so this can
// follow each frame as it arrives.
func (s *selection) next() error {
	pts, err := s.readTime()
	if errors.Is(err, io.EOF) || err == nil && pts != s.times[s.checked] {
		return errWrongFrames
	}
	s.checked++
	return err
}

// finish checks the rest of the log, once ffmpeg has ended.
func (s *selection) finish() error {
	for s.checked < len(s.times) {
		if err := s.next(); err != nil {
			return err
		}
	}
	if _, err := s.readTime(); !errors.Is(err, io.EOF) {
		return errors.Join(errWrongFrames, err)
	}
	return nil
}

func (s *selection) readTime() (pts int64, err error) {
	if s.file == nil {
		if s.file, err = os.Open(s.log); errors.Is(err, os.ErrNotExist) {
			return 0, io.EOF // nothing was decoded, so the filters never started
		} else if err != nil {
			return 0, err
		}
		s.lines = bufio.NewReader(s.file)
	}
	for {
		line, err := s.lines.ReadString('\n')
		if err != nil {
			return 0, err
		}
		var count int
		if n, _ := fmt.Sscanf(line, "frame:%d pts:%d", &count, &pts); n == 2 {
			return pts, nil
		}
	}
}

// close removes the log, so that no later pass can take it for its own.
func (s *selection) close() {
	if s.file != nil {
		_ = s.file.Close()
	}
	_ = os.Remove(s.log) // there is none if ffmpeg never started
}
