package label

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// The shape of a story that is told from a video.
const (
	maxPictures  = 12
	shortestShot = time.Second
	longestShot  = 8 * time.Second // a longer one is shown as several
)

// shotStory gives the middle frame of each shot, with what has been said by the shot's end.
func shotStory(ctx context.Context, build *manifest.Build, entry *manifest.Entry) ([]Picture, error) {
	source, err := openVideo(ctx, build, entry)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	detected, err := source.Detect(ctx, media.DetectOptions{})
	if err != nil {
		return nil, err
	}
	lines, err := Speech(build, entry)
	if err != nil {
		return nil, err
	}
	bounds := shotBounds(detected.ShotChanges, min(source.Length, entry.Video.Length.Duration()))
	story := make([]Picture, len(bounds)-1)
	for i := range story {
		var said []string
		for len(lines) > 0 && (lines[0].End <= bounds[i+1] || i == len(story)-1) {
			said, lines = append(said, lines[0].Text), lines[1:]
		}
		middle := ((bounds[i] + bounds[i+1]) / 2).Round(time.Millisecond)
		story[i] = Picture{At: new(release.Seconds(middle)), Text: strings.Join(said, " ")}
	}
	return story, nil
}

// Speech gives the lines of a built clip's transcript, if it has any.
func Speech(build *manifest.Build, entry *manifest.Entry) ([]transcript.Line, error) {
	t := entry.Transcript
	if t == nil || t.VTT == nil || t.Text == nil || t.Text.Size == 0 {
		return nil, nil
	}
	data, err := build.Read(*t.VTT)
	if err != nil {
		return nil, err
	}
	parsed, err := transcript.Parse(data)
	if err != nil {
		return nil, err
	}
	return parsed.Lines(), nil
}

// shotBounds gives the start of each shot and then the clip's end. It splits long shots, and joins
// the shortest to their neighbours.
func shotBounds(cuts []time.Duration, length time.Duration) []time.Duration {
	bounds := []time.Duration{0}
	longest := max(longestShot, length/maxPictures)
	for _, end := range append(slices.DeleteFunc(cuts, func(t time.Duration) bool { return t >= length }), length) {
		start := bounds[len(bounds)-1]
		parts := (end - start + longest - 1) / longest
		for part := range parts {
			bounds = append(bounds, start+(end-start)*(part+1)/parts)
		}
	}
	for len(bounds) > 2 {
		lengths := make([]time.Duration, len(bounds)-1)
		for i := range lengths {
			lengths[i] = bounds[i+1] - bounds[i]
		}
		i := slices.Index(lengths, slices.Min(lengths))
		if len(lengths) <= maxPictures && lengths[i] >= shortestShot {
			break
		}
		if i == 0 || i < len(lengths)-1 && lengths[i+1] < lengths[i-1] {
			i++
		}
		bounds = slices.Delete(bounds, i, i+1)
	}
	return bounds
}
