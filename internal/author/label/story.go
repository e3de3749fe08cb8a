package label

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/benchcut/benchcut/frames"
	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/format/transcript"
	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/media"
	"github.com/benchcut/benchcut/release"
)

// Stories presents a build's clips as pictures with text. It is safe for concurrent use.
type Stories struct {
	build *manifest.Build
	items func() map[string][]release.Item // by clip
}

// NewStories reads nothing yet.
func NewStories(build *manifest.Build) *Stories {
	return &Stories{build, sync.OnceValue(func() map[string][]release.Item {
		byClip := map[string][]release.Item{}
		for item := range build.Release.Items() {
			byClip[item.ClipID] = append(byClip[item.ClipID], item)
		}
		return byClip
	})}
}

// Of gives a picture story's own images, or a frame for each shot of a video.
func (s *Stories) Of(ctx context.Context, clipID string) ([]Picture, error) {
	entry, err := builtEntry(s.build, clipID)
	if err != nil {
		return nil, err
	}
	if entry.Video != nil {
		return shotStory(ctx, s.build, entry)
	}
	var story []Picture
	var texts []manifest.File
	for _, asset := range entry.Assets {
		if path.Ext(asset.Path) == ".txt" {
			texts = append(texts, asset)
		} else {
			story = append(story, Picture{Path: asset.Path})
		}
	}
	if items := s.items()[clipID]; len(items) > 0 {
		return story, s.addQuestionTexts(story, texts, items)
	}
	for i := range min(len(story), len(texts)) { // a story with no questions has a text for each image
		text, err := s.build.Read(texts[i])
		if err != nil {
			return nil, err
		}
		story[i].Text = string(text)
	}
	return story, nil
}

// addQuestionTexts divides among the pictures the texts that questions show, each of which tells the
// story from its start. A picture gets what is new in its first text, so none gives away later events.
func (s *Stories) addQuestionTexts(story []Picture, texts []manifest.File, items []release.Item) error {
	task := s.build.Release.Tasks()[0]
	prompts, err := s.build.Release.Prompts(task.Name, task.Settings[0], items)
	if err != nil {
		return err
	}
	soFar := map[int]manifest.File{} // by the last picture shown
	for _, prompt := range prompts {
		last, text := -1, -1
		for _, part := range prompt.Parts {
			switch part.Kind {
			case release.AssetImage:
				shown := slices.IndexFunc(story, func(p Picture) bool { return path.Base(p.Path) == part.Text })
				last = max(last, shown)
			case release.AssetText:
				text = slices.IndexFunc(texts, func(f manifest.File) bool { return path.Base(f.Path) == part.Text })
			default:
			}
		}
		if last >= 0 && text >= 0 {
			soFar[last] = texts[text]
		}
	}
	var told []string
	for _, last := range slices.Sorted(maps.Keys(soFar)) {
		text, err := s.build.Read(soFar[last])
		if err != nil {
			return err
		}
		words, known := strings.Fields(string(text)), 0
		for known < min(len(words), len(told)) && SameText(words[known], told[known]) {
			known++
		}
		story[last].Text, told = strings.Join(words[known:], " "), words
	}
	return nil
}

func builtEntry(build *manifest.Build, clipID string) (*manifest.Entry, error) {
	entry := build.Lock.Clip(clipID)
	if entry == nil || entry.Status != manifest.OK {
		return nil, fmt.Errorf("the build in %s lacks clip %s", build.Dir, records.Quote(clipID))
	}
	return entry, nil
}

// Images gives a story's pictures as JPEG files.
func Images(ctx context.Context, build *manifest.Build, clipID string, story []Picture) ([][]byte, error) {
	entry, err := builtEntry(build, clipID)
	if err != nil {
		return nil, err
	}
	var times []time.Duration
	for _, picture := range story {
		if picture.At != nil {
			times = append(times, picture.At.Duration())
		}
	}
	stills, err := decodeStills(ctx, build, entry, times)
	if err != nil {
		return nil, err
	}
	images := make([][]byte, len(story))
	for i, picture := range story {
		if picture.At != nil {
			images[i] = stills[picture.At.Duration()]
			continue
		}
		asset := slices.IndexFunc(entry.Assets, func(f manifest.File) bool { return f.Path == picture.Path })
		if asset < 0 {
			return nil,
				fmt.Errorf("clip %s of the build has no picture %s", records.Quote(clipID), records.Quote(picture.Path))
		}
		if images[i], err = build.Read(entry.Assets[asset]); err != nil {
			return nil, err
		}
	}
	return images, nil
}

func decodeStills(
	ctx context.Context, build *manifest.Build, entry *manifest.Entry, times []time.Duration,
) (map[time.Duration][]byte, error) {
	stills := map[time.Duration][]byte{}
	if len(times) == 0 {
		return stills, nil
	}
	source, err := openVideo(ctx, build, entry)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	_, err = source.Cut(ctx, media.Job{End: source.Length, Stills: times, OnStill: func(still media.Still) error {
		var file bytes.Buffer
		err := frames.Format{}.Encode(&file, still.Image)
		stills[still.At] = file.Bytes()
		return err
	}})
	return stills, err
}

// openVideo opens a built clip, if it is still what the lock says.
func openVideo(ctx context.Context, build *manifest.Build, entry *manifest.Entry) (*media.Source, error) {
	if entry.Video == nil {
		return nil, cmp.Or(build.CheckCut(entry), fmt.Errorf("the build has no video of clip %s", records.Quote(entry.ID)))
	}
	if err := build.Copy(io.Discard, entry.Video.File); err != nil {
		return nil, err
	}
	ffmpeg, err := media.Find()
	if err != nil {
		return nil, err
	}
	return ffmpeg.Open(ctx, media.Input{Video: filepath.Join(build.Dir, filepath.FromSlash(entry.Video.Path))})
}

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
