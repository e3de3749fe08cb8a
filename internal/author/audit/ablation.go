package audit

import (
	"cmp"
	"fmt"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
)

// ablation says how a run was kept from watching or hearing the clip, if it was.
func (ru *run) ablation() (check, how, advice string) {
	shown := ru.Shown()
	if !ru.HasRequestDetails() { // it records only how it differs from the benchmark's defaults
		shown = ru.Over(ru.task.Inputs)
	}
	switch {
	case shown.NoVideo && shown.WithAudio:
		return "audio-only", "with the sound and no video", "Drop or rewrite the items that are solved by the sound alone."
	case shown.NoVideo:
		return "no-video", "with no video", "Drop or rewrite the items that are solved without the video."
	case shown.Frames == 1 || shown.MaxFrames == 1:
		return "one-frame", "from one frame", "Ask about what changes in the clip, which no single frame shows."
	case shown.ShuffleFrames:
		return "shuffled-frames", "from shuffled frames", "Ask about what depends on the order of events."
	case ru.task.Inputs.Audio && !shown.WithAudio && !shown.WithVideo:
		return "no-audio", "with no sound", "Drop or rewrite the items that are solved without the sound."
	}
	return "", "", ""
}

func (ru *run) sawWholeClip() bool {
	check, _, _ := ru.ablation()
	return check == ""
}

// ablationCheck scores an ablated run, beside the same model's ordinary one if there is one.
func (ru *run) ablationCheck() *Check {
	name, how, advice := ru.ablation()
	if name == "" {
		return nil
	}
	c := Check{Name: name, Task: ru.task.Name, Run: ru.name(), Advice: advice}
	c.Message = fmt.Sprintf("Ask %s %s.", cmp.Or(ru.Model, ru.Name), how)
	for _, other := range ru.task.runs {
		alike := other.Model == ru.Model && other.Setting == ru.Setting && other.metric == ru.metric
		if alike && other.sawWholeClip() && len(other.scores.outcomes) > 0 {
			c.Message += fmt.Sprintf(" With the whole clip it scores %.1f.", figureOf(other.scores.outcomes).Score)
			break
		}
	}
	if judge := ru.JudgeOf(ru.metric); judge != "" {
		c.Message += fmt.Sprintf(" Its answers were judged by the model %s.", judge)
		c.Run += ", judged by " + judge
	}
	switch m := ru.metric; {
	case m.Credit == release.JudgeScore:
		c.Message += fmt.Sprintf(" The score is %s, as a percentage of its scale.", m.Key)
	case m.Pool == release.Consistency:
		c.Message += " The score is the share of right items, and not of groups."
	case m != ru.Metrics[0] && metric.JudgeOf(m) == "":
		c.Message += fmt.Sprintf(" The score is %s, since %s gives no answer a credit here.", m.Key, ru.Metrics[0].Key)
	}
	if !ru.hasChance() {
		c.kind, c.Message = untested, c.Message+" Chance is not known, so this is never flagged."
	}
	return ru.scores.measure(c)
}
