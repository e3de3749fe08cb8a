package media

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/mp4index"
)

// A listing is the index that ffprobe gives of a video stream. It has times, but no bytes.
type listing struct {
	packets []mp4index.Sample
	tick    int64 // ticks in one unit of ffmpeg's timestamps
	end     int64
	// counted is set where the file does not say when each frame is shown (AVI with B-frames,
	// MPEG program streams). The packets then stand for decoded frames, in the order shown, and
	// a frame is found by counting from the start.
	counted bool
	// hadErrors is set where ffprobe met errors. It skips what it cannot read, so a long pause between
	// frames is then a hole in the file, and not a still image.
	hadErrors bool
	// firstKeyAt is the byte offset of the first keyframe, where other frames come before it.
	firstKeyAt int64
}

func (f *FFmpeg) listPackets(ctx context.Context, path string, info streamInfo) (listing, error) {
	if info.Container == "gif" {
		return listGIF(path)
	}
	l := listing{tick: info.TimeBase.num}
	var decodeTimes []int64
	var err error
	startsMidGOP := false
	l.hadErrors, err = f.list(ctx, path, info.Index, "packet", "pts,dts,duration,pos,flags", func(cells []string) {
		pts, ptsErr := strconv.ParseInt(cells[0], 10, 64)
		if dts, err := strconv.ParseInt(cells[1], 10, 64); err == nil {
			decodeTimes = append(decodeTimes, dts)
		}
		duration, _ := strconv.ParseInt(cells[2], 10, 64) // 0 where unknown
		flags := cells[4]
		p := mp4index.Sample{PTS: pts * l.tick, Duration: duration * l.tick, Key: strings.Contains(flags, "K")}
		switch {
		case len(l.packets) > 0:
			p.Hidden = p.PTS < l.packets[0].PTS
		case !p.Key:
			// A recording can begin between keyframes, with frames that nothing can decode.
			startsMidGOP = true
			return
		case startsMidGOP:
			l.firstKeyAt, _ = strconv.ParseInt(cells[3], 10, 64) // 0 where unknown
		}
		p.Hidden = p.Hidden || strings.Contains(flags, "D")
		l.packets = append(l.packets, p)
		l.counted = l.counted || ptsErr != nil
	})
	if err == nil && l.counted {
		l.packets, err = f.listFrames(ctx, path, info, decodeTimes)
	}
	if err != nil {
		return l, err
	}
	shown := inDisplayOrder(l.packets)
	if len(shown) == 0 {
		return l, errors.New("it has no frames")
	}
	l.end = frameEnd(l.packets, shown, len(shown)-1)
	return l, nil
}

// listFrames decodes the stream to learn its frames' times.
func (f *FFmpeg) listFrames(
	ctx context.Context, path string, info streamInfo, decodeTimes []int64,
) ([]mp4index.Sample, error) {
	var times []int64
	_, err := f.list(ctx, path, info.Index, "frame", "best_effort_timestamp", func(cells []string) {
		at, err := strconv.ParseInt(cells[0], 10, 64)
		if n := len(times); n >= 2 && (err != nil || at <= times[n-1]) {
			at = 2*times[n-1] - times[n-2] // the last frames come out with no packet to date them
		}
		times = append(times, at)
	})
	// A frame is dated by the packet that pushes it out of the decoder, a frame or two late. Where
	// the packets are one to a frame and start with the stream, their own times are the true ones.
	if len(times) == len(decodeTimes) && len(times) > 0 && decodeTimes[0] == 0 && slices.IsSorted(decodeTimes) {
		times = decodeTimes
	}
	frames := make([]mp4index.Sample, len(times))
	for i, at := range times {
		frames[i] = mp4index.Sample{PTS: at * info.TimeBase.num, Key: i == 0}
	}
	return frames, err
}
