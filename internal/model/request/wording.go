package request

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/model/config"
	"github.com/benchcut/benchcut/release"
	"github.com/benchcut/benchcut/release/recipe"
)

// chooseWording takes the user's prompt, if there is one, in place of a setting's. It must show what the setting
// shows, since the run bears the setting's name.
func (p *Plan) chooseWording(setting string) error {
	if p.opts.Prompt == "" {
		return nil
	}
	task, first := p.Key.Task, p.Key.Items[:1]
	own, err := p.word(setting, first)
	if err != nil {
		return err
	}
	if len(own) != 1 || len(own[0].Items) != 1 || task.Answer.Kind == release.Rating ||
		anyShows(own, release.Still, release.AssetText, release.AssetImage) {
		return config.Prompt.Errorf("task %s is more than a question about a clip, so it cannot be reworded", task.Name)
	}
	var words release.PartKind
	if i := slices.IndexFunc(own[0].Parts, isTranscript); i >= 0 {
		words = own[0].Parts[i].Kind
	}
	p.wording = recipe.NewPrompt(p.opts.Prompt, words)
	reworded, err := p.word(setting, first)
	switch {
	case err != nil:
		return config.Prompt.Errorf("%w", err)
	case showsWords(own[0]) && !showsWords(reworded[0]):
		return config.Prompt.Errorf("task %s, setting %s, shows subtitles and the prompt does not; "+
			"add {subtitles} to it, or choose another %s", task.Name, setting, config.Setting)
	case !showsWords(own[0]) && showsWords(reworded[0]) && len(task.Settings) > 1:
		return config.Prompt.Errorf("the prompt shows subtitles, and task %s, setting %s, does not; "+
			"take them out, or choose another %s", task.Name, setting, config.Setting)
	}
	return nil
}

// word makes the prompts of some items.
func (p *Plan) word(setting string, items []release.Item) ([]release.Prompt, error) {
	if p.wording != nil {
		return p.wording.Ask(p.Key.Task, items)
	}
	return p.Key.Release.Prompts(p.Key.Task.Name, setting, items)
}

// wordingDigest is a digest of all that prompts say and show by default, apart from a build's files.
func wordingDigest(prompts []release.Prompt, inputs release.Inputs) string {
	hash := sha256.New()
	if inputs != (release.Inputs{}) {
		fmt.Fprintln(hash, inputs.Frames, inputs.FPS, inputs.MaxFrames, inputs.Sampling, inputs.Audio, inputs.Timestamps)
	}
	for _, prompt := range prompts {
		fmt.Fprint(hash, prompt.System)
		for _, part := range prompt.Parts {
			fmt.Fprintln(hash, partNames[part.Kind], int64(part.At), len(part.Before), len(part.Text), len(part.After))
			fmt.Fprint(hash, part.Before, part.Text, part.After)
		}
	}
	return fmt.Sprintf("%.4x", hash.Sum(nil))
}

// partNames keep stored digests from depending on the order of constants.
var partNames = map[release.PartKind]string{
	release.Text: "text", release.Transcript: "transcript", release.TimedTranscript: "timed transcript",
	release.Still: "still", release.Context: "context", release.AssetText: "asset text",
	release.AssetImage: "asset image", release.SampledTranscript: "sampled transcript",
	release.InterleavedTranscript: "interleaved transcript",
}
