package draft

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/benchcut/benchcut/internal/author/label"
)

// loadStory finds the story's pictures. They are kept in the journal, since a video's take a decode.
func (w *storyWork) loadStory() error {
	identity := []string{storyStage, w.clip.ID}
	for _, file := range w.entry.Files() {
		identity = append(identity, file.SHA256)
	}
	key := digest(identity...)
	if old, found := w.journal.find(key); !found || json.Unmarshal(old.Reply, &w.clip.Story) != nil {
		if w.offline && !w.summary.wantsExample() {
			w.summary.notAsked(behavioursStage, w.clip.ID, prompt{})
			return errNotAsked
		}
		if err := w.findStory(key); err != nil {
			return err
		}
	}
	images := sync.OnceValues(func() (images [][]byte, err error) {
		defer w.takeDecoder()()
		images, err = label.Images(w.ctx, w.build, w.clip.ID, w.clip.Story)
		for i := 0; i < len(images) && err == nil; i++ {
			images[i], err = shrink(images[i], w.MaxSide)
		}
		return images, err
	})
	for i, p := range w.clip.Story {
		w.pictures = append(w.pictures, picture{
			id: key, before: fmt.Sprintf("Picture %d:\n", i+1), after: strings.TrimRight("\n"+p.Text, "\n") + "\n",
			load: func() ([]byte, error) {
				all, err := images()
				if err != nil {
					return nil, err
				}
				return all[i], nil
			},
		})
	}
	return nil
}

func (w *storyWork) findStory(key string) (err error) {
	defer w.takeDecoder()()
	if w.clip.Story, err = w.stories.Of(w.ctx, w.clip.ID); err != nil {
		return err
	}
	story, err := json.Marshal(w.clip.Story)
	if err != nil {
		return err
	}
	return w.journal.add(entry{Key: key, Clip: w.clip.ID, Step: label.Step{Stage: storyStage}, Reply: story})
}

func (r *run) takeDecoder() (release func()) {
	r.decoding <- struct{}{}
	return func() { <-r.decoding }
}
