package transcript

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// HLS sends WebVTT in segments, which downloaders join as they are. Each has a header of its own,
// where X-TIMESTAMP-MAP ties a time of its cues to one of the video's MPEG clock.

const (
	timestampMap = "X-TIMESTAMP-MAP"
	mpegRate     = 90000
	mpegWrap     = 1 << 33
)

var (
	segmentStart = regexp.MustCompile(`^\x{feff}?WEBVTT(?:\s|$)`)
	mapLocal     = regexp.MustCompile(`LOCAL:\s*(` + clock + `)`)
	mapTicks     = regexp.MustCompile(`MPEGTS:\s*(\d{1,12})\b`)
)

// A timeline puts each segment's cues on the first one's clock. That one's are taken as they stand,
// since the captions do not say at which tick the video starts.
type timeline struct {
	shift time.Duration // to add to the present segment's times

	started bool
	ticks   int64 // the last map
	local   time.Duration
}

// follow takes the next segment's map.
func (t *timeline) follow(row string) error {
	localText, ticksText := mapLocal.FindStringSubmatch(row), mapTicks.FindStringSubmatch(row)
	if localText == nil || ticksText == nil {
		return fmt.Errorf("%.80q is not a map such as %s=MPEGTS:900000,LOCAL:00:00:00.000", row, timestampMap)
	}
	local, err := parseClock(localText[1])
	if err != nil {
		return err
	}
	ticks, _ := strconv.ParseInt(ticksText[1], 10, 64) // the pattern let only digits through
	if t.started {
		passed := (ticks - t.ticks) % mpegWrap
		if passed < -mpegWrap/2 {
			passed += mpegWrap
		}
		t.shift += time.Duration(passed*int64(time.Millisecond)/(mpegRate/1000)) - (local - t.local)
	}
	t.started, t.ticks, t.local = true, ticks, local
	if t.shift.Abs() > maxTime {
		return fmt.Errorf("the segment starts past %.0f hours", maxTime.Hours())
	}
	return nil
}
