package request

import (
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/manifest"
	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/model/inputs"
	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// Reasons for leaving an item out, besides a clip's status.
const (
	notBuilt          = "not_built"
	fileNotBuilt      = "file_not_built"
	videoNotBuilt     = "video_not_built"
	missingTranscript = "no_transcript"
	missingAudio      = "no_sound"
	tooLarge          = "too_large"
)

// maxMedia is the size of the largest video or audio that a request holds.
const maxMedia = 256 << 20

// keepAskable keeps the prompts that the build can fill in, and counts the items of the others.
func (p *Plan) keepAskable(task release.Task, prompts []prompt) error {
	p.LeftOut = map[string]int{}
	var withoutTranscript, otherFrameCount int
	var spans metric.ImpossibleSpans // only a build knows how long a whole video is
	for _, prompt := range prompts {
		entry := p.entry(prompt.ClipID)
		lack := p.lacks(prompt.Prompt, entry)
		wanted := 0
		for _, item := range prompt.Items {
			if p.Wants(item) {
				wanted++
			}
			if lack != "" && len(item.Gold) > 0 && prompt.rotation == 0 {
				p.Run.Coverage.LeftOut[lack]++
			}
		}
		if wanted > 0 && lack == "" {
			p.prompts = append(p.prompts, prompt)
		}
		if wanted == 0 || prompt.rotation > 0 {
			continue
		}
		if lack != "" {
			p.LeftOut[lack] += wanted
			continue
		}
		if entry.Status == manifest.OK {
			spans.Add(metric.FormOf(task, prompt.Items[0]), prompt.Items[0].Gold, inputs.Length(entry))
		}
		if p.missesTranscript(prompt.Prompt, entry) {
			withoutTranscript += wanted
			p.transcripts.wanted++
		} else if !p.opts.NoTranscript && showsWords(prompt.Prompt) {
			p.transcripts.wanted++
			p.transcripts.found++
		}
		if !p.showsFrames(prompt.Prompt) {
			continue
		}
		n := len(p.sampler().evenMoments(entry))
		if n > config.FrameLimit {
			return option.Errorf("%s takes %d frames of the clip %s, and a request may have %d; set %s",
				config.FPS, n, entry.ID, config.FrameLimit, config.MaxFrames)
		}
		if p.opts.Frames == 0 && p.opts.FPS == 0 {
			p.Run.Stills = max(p.Run.Stills, n)
		}
		if task.ContextStills > 0 && n != task.ContextStills {
			otherFrameCount = n
		}
	}
	if text := spans.Warning(); text != "" {
		p.note("task %s: %s", task.Name, text)
	}
	p.explain(task, withoutTranscript, otherFrameCount)
	return nil
}

// explain notes what the user may not expect of the requests.
func (p *Plan) explain(task release.Task, withoutTranscript, otherFrameCount int) {
	if withoutTranscript > 0 {
		p.note("task %s: the build has no transcript for %s; the model is told so, unless %s leaves such items out",
			task.Name, plural.Count(withoutTranscript, "item"), config.NeedTranscript)
	}
	if otherFrameCount > 0 {
		holder := "the build has"
		if p.Run.Stills == 0 {
			holder = "a request has"
		}
		p.note("task %s: its prompt says that %d context stills follow, and %s %d; %s %[2]d makes them agree",
			task.Name, task.ContextStills, holder, otherFrameCount, config.Frames)
	}
	if n := p.LeftOut[videoNotBuilt]; n > 0 {
		p.note("task %s: %s would be shown from clips that the build does not hold; build again with its clips",
			task.Name, plural.Count(n, "item"))
	}
	if n := p.LeftOut[missingAudio]; n > 0 && !p.chosen.WithAudio {
		p.note("task %s is asked with sound, and the build has none for %s; %s asks without it",
			task.Name, plural.Count(n, "item"), config.NoAudio)
	}
	if n := p.LeftOut[tooLarge]; n > 0 {
		p.note("task %s: the video or audio of %s is over the %d MiB that a request may hold%s",
			task.Name, plural.Count(n, "item"), maxMedia>>20, smallerAdvice(p.opts))
	}
	if n := p.Run.Coverage.LeftOut[prediction.BadAnswer]; n > 0 {
		p.note("task %s: %s with a bad answer will not be scored; `benchcut validate` says why",
			task.Name, plural.Count(n, "item"))
	}
	if n := p.Run.Coverage.NoGold; n > 0 && !p.Wants(release.Item{}) {
		p.note("task %s: %s without a gold answer will not be scored", task.Name, plural.Count(n, "item"))
	}
}

// smallerAdvice ends a message about clips that cannot be sent as they are.
func smallerAdvice(o Options) string {
	if !o.SendsClip() {
		return ""
	}
	return fmt.Sprintf("; with %s or %s, a small copy is sent, which needs only the source", config.FPS, config.MaxSide)
}

// Wants reports whether an item's answer has a use: to be scored, or to be submitted.
func (p *Plan) Wants(item release.Item) bool {
	_, submits := p.Key.Release.Benchmark.(release.Submitter)
	return submits || len(item.Gold) > 0
}

// entry is a clip's entry in the lock, or an empty one if it has none.
func (p *Plan) entry(id string) *manifest.Entry {
	var entry *manifest.Entry
	if p.growing != nil {
		entry = p.growing.entry(id)
	} else {
		entry = p.Build.Lock.Clip(id)
	}
	if entry == nil {
		return &manifest.Entry{ID: id, Status: notBuilt}
	}
	return entry
}

// lacks names what keeps a prompt from being filled in, if anything does.
func (p *Plan) lacks(prompt release.Prompt, entry *manifest.Entry) string {
	shown := slices.DeleteFunc(slices.Clone(prompt.Parts), func(part release.Part) bool {
		return part.Kind == release.Text || p.drops(part)
	})
	switch {
	case len(shown) == 0 && !p.opts.WithAudio:
		return "" // it needs nothing of the build
	case entry.Status != manifest.OK:
		return string(entry.Status)
	case p.opts.NeedTranscript && p.missesTranscript(prompt, entry):
		return missingTranscript
	}
	for _, part := range shown {
		if part.Kind == release.Context {
			if lack := p.lacksContext(entry); lack != "" {
				return lack
			}
		} else if !isTranscript(part) && fileOf(part, entry) == nil {
			return fileNotBuilt
		}
	}
	switch hasAudio := entry.SoundID() != ""; {
	case !p.opts.WithAudio:
	case !hasAudio && entry.Footage() == nil:
		return videoNotBuilt
	case !hasAudio:
		return missingAudio
	case inputs.AudioSize(entry) > maxMedia:
		return tooLarge
	}
	return ""
}

func (p *Plan) lacksContext(entry *manifest.Entry) string {
	switch {
	case p.opts.SendsClip() && entry.Video == nil,
		entry.Footage() == nil && (p.opts.WithVideo || !p.sampler().showsStills(entry)):
		return videoNotBuilt
	case p.opts.SendsClip() && entry.Video.Size > maxMedia:
		return tooLarge
	case !p.opts.WithVideo && len(p.sampler().evenMoments(entry)) == 0:
		return fileNotBuilt
	}
	return ""
}

func (p *Plan) missesTranscript(prompt release.Prompt, entry *manifest.Entry) bool {
	return slices.ContainsFunc(prompt.Parts, func(part release.Part) bool {
		return isTranscript(part) && !p.drops(part) && fileOf(part, entry) == nil
	})
}
