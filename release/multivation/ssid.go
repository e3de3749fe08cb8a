package multivation

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/internal/sys/option"
)

const ssidImages = "SSID_Images"

type ssidAnnotation struct {
	StoryID records.ID `json:"story_id"`
	Order   records.ID `json:"image_order"`
	ImageID records.ID `json:"youtube_image_id"` // a number, and no YouTube id
	Text    string     `json:"storytext"`
}

func (a ssidAnnotation) number() int {
	n, _ := strconv.Atoi(string(a.Order)) // an unreadable order leaves the file's own
	return n
}

// An ssidSplit is one of SSID's files, or why it cannot be read.
type ssidSplit struct {
	stories map[records.ID][]ssidAnnotation
	err     error
}

func (c *datasets) readSSID(name string) ssidSplit {
	paths := c.files[name]
	if len(paths) == 0 {
		return ssidSplit{err: missingf("SSID's %s was not found; download SSID's annotations and images, "+
			"and name their folder with %s", name, option.Media)}
	}
	var file struct {
		Annotations [][]ssidAnnotation `json:"annotations"`
	}
	split := ssidSplit{stories: map[records.ID][]ssidAnnotation{}}
	split.err = records.Named(paths[0]).As(name).Decode(&file)
	for _, a := range slices.Concat(file.Annotations...) {
		split.stories[a.StoryID] = append(split.stories[a.StoryID], a)
	}
	return split
}

func (c *datasets) ssidStory(o *storyMapping) (story sourceStory, err error) {
	name := "SSID_" + o.Split + ".json"
	split, known := c.ssid[name]
	if !known {
		split = c.readSSID(name)
		c.ssid[name] = split
	}
	if split.err != nil {
		return story, split.err
	}
	annotations := split.stories[o.StoryID]
	if len(annotations) == 0 {
		return story, missingf("%s has no story %s; download SSID's annotations again", name, o.StoryID)
	}
	slices.SortStableFunc(annotations, func(a, b ssidAnnotation) int { return cmp.Compare(a.number(), b.number()) })
	var imageIDs []records.ID
	for _, a := range annotations {
		imageIDs = append(imageIDs, a.ImageID)
		story.passages = append(story.passages, passage{a.number(), strings.TrimSpace(a.Text)})
	}
	if !slices.Equal(imageIDs, o.ImageIDs) {
		return story, fmt.Errorf("story %s of %s has the images %.200v, and the mapping expects %v; "+
			"this is another version of SSID", o.StoryID, name, imageIDs, o.ImageIDs)
	}
	return story, nil
}
