package media

import (
	"bufio"
	"errors"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// readMetadata reads what a metadata filter has printed. It calls entry for each key of each frame,
// with the frame's number and timestamp.
func readMetadata(path string, entry func(frame int, pts int64, key string, value float64)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	frame, pts := -1, int64(0)
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		if key, text, found := strings.Cut(lines.Text(), "="); found {
			value, _ := strconv.ParseFloat(text, 64) // all that are read are numbers
			entry(frame, pts, key, value)
		} else if _, text, found := strings.Cut(lines.Text(), "pts:"); found {
			frame++
			text, _, _ = strings.Cut(text, " ")
			if stated, err := strconv.ParseInt(text, 10, 64); err == nil {
				pts = stated
			}
		}
	}
	return lines.Err()
}

func fromSeconds(value float64) time.Duration {
	return max(0, time.Duration(math.Round(value*1e6))*time.Microsecond)
}

// begin adds a stretch that lasts to the source's end, unless finish is called.
func (s *Source) begin(stretches []Stretch, at time.Duration) []Stretch {
	return append(stretches, Stretch{at, s.Length})
}

func finish(stretches []Stretch, at time.Duration) {
	if len(stretches) > 0 {
		stretches[len(stretches)-1].End = at
	}
}

func (s *Source) readVideoLog(path string, d *Detection) error {
	var shots shotFinder
	var last time.Duration
	err := readMetadata(path, func(frame int, pts int64, key string, value float64) {
		last = time.Duration(pts) * time.Microsecond
		if s.video.counted && frame < len(s.video.packets) { // ffmpeg dates these a frame or two late
			last = s.video.clock.At(s.video.packets[frame].PTS)
		}
		switch key {
		case "lavfi.scd.mafd":
			shots.add(last, value)
		case "lavfi.black_start":
			d.Black = s.begin(d.Black, last)
		case "lavfi.black_end":
			finish(d.Black, last)
		case "lavfi.freezedetect.freeze_start":
			d.Frozen = s.begin(d.Frozen, fromSeconds(value))
		case "lavfi.freezedetect.freeze_end":
			finish(d.Frozen, last)
		}
	})
	if err == nil && len(shots.window) == 0 {
		return errors.New("none of its frames can be decoded")
	}
	// The filter marks every black frame, however briefly it shows.
	d.Black = slices.DeleteFunc(d.Black, func(b Stretch) bool { return b.End-b.Start < minBlack })
	d.ShotChanges = shots.finish()
	return err
}

func (s *Source) readAudioLog(path string, d *Detection) error {
	err := readMetadata(path, func(_ int, _ int64, key string, value float64) {
		switch key {
		case "lavfi.astats.Overall.RMS_level":
			d.Levels = append(d.Levels, int8(math.Round(min(max(value, lowestLevel), 0))))
		case "lavfi.silence_start":
			d.Silent = s.begin(d.Silent, fromSeconds(value))
		case "lavfi.silence_end":
			finish(d.Silent, fromSeconds(value))
		}
	})
	// A track can end before the video does.
	ends := time.Duration(len(d.Levels)) * LevelStep
	if n := len(d.Silent); s.Length-ends >= minSilent && (n == 0 || d.Silent[n-1].End < s.Length) {
		d.Silent = s.begin(d.Silent, ends)
	}
	for ; ends < s.Length; ends += LevelStep {
		d.Levels = append(d.Levels, lowestLevel)
	}
	return err
}

// A shot changes where a frame differs from the one before far more than its neighbours do from
// theirs. A fixed threshold would miss a cut within one dim room, and fire on a pan or a flash.
const (
	shotNeighbours = 3   // on either side
	minShotJump    = 3.0 // scdet's mean difference, in percent of the range
	shotContrast   = 1.6
)

// A shotFinder looks at each frame once its neighbours are known.
type shotFinder struct {
	window  []difference
	changes []time.Duration
}

type difference struct {
	at   time.Duration
	size float64
}

func (f *shotFinder) add(at time.Duration, size float64) {
	if len(f.window) == 0 {
		f.window = make([]difference, 2*shotNeighbours+1)
	}
	copy(f.window, f.window[1:])
	f.window[len(f.window)-1] = difference{at, size}
	middle, around := f.window[shotNeighbours], 0.0
	for i, d := range f.window {
		if i != shotNeighbours {
			around = max(around, d.size)
		}
	}
	if middle.size >= minShotJump && middle.size >= shotContrast*around {
		f.changes = append(f.changes, middle.at)
	}
}

func (f *shotFinder) finish() []time.Duration {
	for range shotNeighbours {
		f.add(0, 0)
	}
	return f.changes
}
