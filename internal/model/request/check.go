package request

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/release"
)

// Check refuses a plan whose replies would be paid for in vain, or would be mislabelled.
func (p *Plan) Check() error {
	if err := p.Key.Release.CheckAnswers(); err != nil {
		return fmt.Errorf("no reply could be scored, so nothing is asked: %w", err)
	}
	if p.transcripts.wanted > 0 && p.transcripts.found == 0 && p.growing == nil && p.testsTranscript() {
		return fmt.Errorf("task %s, setting %s, needs subtitles or a transcript, and none of its clips in %s has any, "+
			"so nothing is asked; put caption files where the build's warnings say and build again, run `benchcut transcribe`, "+
			"or ask without them, with another %s or %s",
			p.Run.Task.Name, p.Run.Setting, p.Build.Dir, config.Setting, config.NoTranscript)
	}
	return nil
}

// testsTranscript reports whether the run is a test of the clip's words: its setting is named
// for subtitles, or the user chose it over one that shows no words. A task's usual prompt, by
// contrast, shows a transcript where there is one.
func (p *Plan) testsTranscript() bool {
	if strings.Contains(strings.ToLower(p.Run.Setting), "subtitle") {
		return true
	}
	return p.opts.Setting != "" && slices.ContainsFunc(p.Key.Task.Settings, func(setting string) bool {
		prompts, err := p.Key.Release.Prompts(p.Run.Task.Name, setting, p.Key.Items[:1])
		return err == nil && !slices.ContainsFunc(prompts, showsWords)
	})
}

// checkAblations refuses an option that would change nothing, or leave no question: a result
// would then be mislabelled.
func (p *Plan) checkAblations(prompts []release.Prompt) error {
	has := func(kinds ...release.PartKind) bool { return anyShows(prompts, kinds...) }
	refuse := func(lacking string, name option.Name) error {
		return option.Errorf("task %s, setting %s, shows no %s, so %s does not apply",
			p.Run.Task.Name, p.Run.Setting, lacking, name)
	}
	words := slices.ContainsFunc(prompts, showsWords) || has(release.AssetText)
	images := has(release.Still, release.AssetImage) || has(release.Context) && !p.opts.WithVideo
	switch o := p.chosen; {
	case o.NoVideo && has(release.Still):
		return option.Errorf("task %s asks about particular stills, so %s does not apply", p.Run.Task.Name, config.NoVideo)
	case o.NoVideo && !images:
		return refuse("images", config.NoVideo)
	case o.Detail != "" && (o.NoVideo || !images):
		return refuse("images", config.Detail)
	case o.NoTranscript && !words:
		return refuse("transcript", config.NoTranscript)
	case p.redactor != nil && !words:
		return refuse("transcript", config.Redact)
	case o.FrameOption() != "" && !has(release.Context):
		return refuse("frames of the whole clip", o.FrameOption())
	case o.WithVideo && !has(release.Context):
		return refuse("frames of the whole clip", config.WithVideo)
	case o.WithAudio && has(release.AssetText, release.AssetImage):
		return refuse("clip", config.WithAudio)
	case o.NoAudio && !p.Key.Task.Inputs.Audio:
		return refuse("audio by default", config.NoAudio)
	case o.NoTimestamps && !p.Key.Task.Inputs.Timestamps:
		return refuse("timestamps by default", config.NoTimestamps)
	}
	return nil
}
