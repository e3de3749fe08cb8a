package recipe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/release"
)

// This file keeps clips from giving withheld answers away.

// videoSecrets are the withheld answers about one video.
type videoSecrets struct {
	texts map[string]bool // in lower case
	spans []secretSpan
}

type secretSpan struct {
	release.Span
	itemID string
	in     *release.Clip
}

// answerIn finds an item whose withheld span is another clip than its own.
func (s *videoSecrets) answerIn(clip *release.Clip) (itemID string) {
	for _, span := range s.spans {
		if span.in.ID != clip.ID && clip.IsSpanOf(span.in, span.Span) {
			return span.itemID
		}
	}
	return ""
}

// publicClips gives the clips as they are published. Where a video's spans are withheld, its clips that no question
// needs are left out, since a dataset's clips often are those spans.
func (b *benchmark) publicClips(splits []string, withheld []release.Item) (clips []release.Clip, err error) {
	asked := map[string]bool{}
	for _, item := range b.items {
		asked[item.ClipID] = true
	}
	secrets, hiddenBy, hiddenRows := map[string]*videoSecrets{}, map[string]*taskSpec{}, map[release.Position]bool{}
	for _, item := range withheld {
		clip := b.findClip(item.ClipID)
		if clip == nil {
			continue // WithoutGold reports it
		}
		task, spec := b.task(item.Task)
		if hiddenBy[clip.ID] == nil || spec.clip != nil {
			hiddenBy[clip.ID] = spec
		}
		if spec.clip != nil { // its row has another clip too
			hiddenRows[item.Pos] = true
		}
		if secrets[clip.Video()] == nil {
			secrets[clip.Video()] = &videoSecrets{texts: map[string]bool{}}
		}
		s := secrets[clip.Video()]
		for _, text := range item.Gold {
			s.texts[strings.ToLower(text)] = true
		}
		for _, span := range item.AnswerSpans(task.AnswerOf(item)) {
			s.spans = append(s.spans, secretSpan{span, item.ID, clip})
		}
	}

	for _, clip := range b.clips {
		s, isOfSecretVideo := secrets[clip.Video()]
		if !isOfSecretVideo {
			s = new(videoSecrets)
		}
		// A clip has no split where only its items have one.
		mayBeWithheld := len(clip.Splits) == 0 && (isOfSecretVideo && !asked[clip.ID] || hiddenRows[clip.Pos])
		hidden := hiddenBy[clip.ID] != nil || mayBeWithheld ||
			slices.ContainsFunc(clip.Splits, func(split string) bool { return slices.Contains(splits, split) })
		switch answered := s.answerIn(&clip); {
		case !asked[clip.ID] && (answered != "" || hidden && s.spans != nil):
			continue
		case answered != "" && hidden:
			return nil, fmt.Errorf("nothing was published: the clip %s, which a question is about, is the withheld "+
				"span of item %s; publish the two tasks on different videos, or withhold neither",
				release.Printable(clip.ID), release.Printable(answered))
		case hidden:
			clip.Labels, clip.Captions = nil, nil
		}
		clip.Captions = slices.DeleteFunc(slices.Clone(clip.Captions), func(caption string) bool {
			return s.texts[strings.ToLower(caption)]
		})
		// That a task's own clip is one of the dataset's too would tell that the answer is all of it.
		if spec := hiddenBy[clip.ID]; spec != nil && spec.clip != nil && s.spans != nil {
			clip.OnlyAsked, clip.EndIsLimit = true, clip.EndIsLimit || spec.clip.end == nil
		}
		clips = append(clips, clip)
	}
	return clips, nil
}
