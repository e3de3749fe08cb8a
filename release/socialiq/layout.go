package socialiq

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/release"
)

// What the challenge's download script uses.
const (
	sampleRate = 22050
	frameRate  = 3
)

// Derive names what the challenge's download script leaves of a video.
func (*benchmark) Derive(clip release.Clip) []release.Derived {
	id := clip.ID
	return []release.Derived{
		{Kind: release.DerivedVideo, Name: "video/" + id + ".mp4"},
		{Kind: release.DerivedAudio, Name: "audio/mp3/" + id + ".mp3", Rate: sampleRate},
		{Kind: release.DerivedAudio, Name: "audio/wav/" + id + ".wav", Rate: sampleRate},
		{Kind: release.DerivedCaptions, Name: "transcript/" + id + ".vtt"},
		{
			Kind: release.DerivedFrames, Name: "frames/" + id, Rate: frameRate,
			Frame: func(n int) string { return fmt.Sprintf("%s_%03d.jpg", id, n) },
		},
	}
}

// Indexes gives current_split.json: original_split.json, less the videos that lack a file.
func (b *benchmark) Indexes(whole func(clipID string) bool) (map[string][]byte, error) {
	current := subsets{Videos: map[string]map[string][]string{}}
	for subset, splits := range b.subsets.Videos {
		current.Videos[subset] = map[string][]string{}
		for split, videos := range splits {
			current.Videos[subset][split] = slices.DeleteFunc(append([]string{}, videos...), func(id string) bool {
				return !whole(id)
			})
		}
	}
	data, err := json.Marshal(current)
	return map[string][]byte{"current_split.json": append(data, '\n')}, err
}
