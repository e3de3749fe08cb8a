package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/benchcut/benchcut/internal/model/prediction"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// samplingRules leave out the usual one, which "evenly spaced" stands for.
var samplingRules = map[release.Sampling]string{
	release.Ends: " from the first to the last", release.Centres: " at the middles of equal parts",
}

// inputsOf says what a run showed of a clip, whether the user or the benchmark chose that.
func inputsOf(r *prediction.Run) string {
	var text string
	o, hasFrames := r.Shown(), true
	switch rule := samplingRules[o.FrameSampling]; {
	case o.NoVideo:
		text, hasFrames = "no frames", false
	case o.WithVideo && o.MaxFrames > 0:
		text, hasFrames = fmt.Sprintf("the clip as video at %g frames per second, at most %d", o.FPS, o.MaxFrames), false
	case o.WithVideo && o.FPS > 0:
		text, hasFrames = fmt.Sprintf("the clip as video at %g frames per second", o.FPS), false
	case o.WithVideo:
		text, hasFrames = "the clip as video", false
	case o.FPS > 0 && o.MaxFrames > 0 && rule != "":
		text = fmt.Sprintf("%g frames per second, or else at most %d%s", o.FPS, o.MaxFrames, rule)
	case o.FPS > 0 && o.MaxFrames > 0:
		text = fmt.Sprintf("%g frames per second, at most %d", o.FPS, o.MaxFrames)
	case o.FPS > 0:
		text = fmt.Sprintf("%g frames per second", o.FPS)
	case cmp.Or(o.Frames, r.Stills) == 1:
		text = "1 evenly spaced frame" // every rule takes the middle one
	case o.Frames > 0 || r.Stills > 0:
		text = plural.Count(cmp.Or(o.Frames, r.Stills), "evenly spaced frame") + rule
	default:
		text, hasFrames = "only the item's own images", false
	}
	if hasFrames && o.FrameSampling == release.Keyframes {
		text += ", moved to the nearest keyframes"
	}
	if hasFrames && o.Timestamps {
		text += ", with timestamps"
	}
	if o.WithAudio {
		text += ", with audio"
	} else if o.NoAudio {
		text += ", without the audio that the benchmark has by default"
	}
	return text
}

// defaultsOf names what a run showed by its benchmark's choice and not the user's, such as "default-frames-32".
func defaultsOf(r *prediction.Run) (names []string) {
	shown := r.Conditions
	if shown.RequestOptions = r.Shown(); shown.FrameSampling == release.Inner {
		shown.FrameSampling = ""
	}
	for _, name := range shown.Variations() {
		if !slices.Contains(r.Variations(), name) {
			names = append(names, "default-"+name)
		}
	}
	return names
}

// hidesInput reports whether a run leaves out some of what its task shows.
func (r *run) hidesInput() bool {
	return r.NoVideo || r.NoTranscript || r.NoAudio || r.NoTimestamps ||
		r.Redact != "" || r.ShuffleFrames || r.Frames == 1
}

// hasEarlierDefaults reports whether the benchmark has changed what it shows since the run.
func (r *run) hasEarlierDefaults() bool {
	return r.grading.Key != nil && r.HasRequestDetails() && r.Inputs != r.grading.Key.Task.Inputs
}

// inputsNote says what the models were shown and in whose words, where a recipe decides that and the condition's name
// therefore does not tell.
func (c *condition) inputsNote() []string {
	runs := filter(c.runs(), func(r *run) bool { return r.WordingSource() != "" || r.Inputs != release.Inputs{} })
	if len(runs) == 0 {
		return nil
	}
	notes := []string{"Shown: " + inputsOf(runs[0].Run) + "."}
	if sources := distinct(runs, (*run).WordingSource); sources != nil {
		notes = append(notes, "The wording is "+list(sources)+".")
	}
	return notes
}
