package publish

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/internal/sys/option"
	"github.com/benchcut/benchcut/internal/sys/plural"
	"github.com/benchcut/benchcut/release"
)

// A taskSheet is what the card says of how a task is asked and scored.
type taskSheet struct {
	Name, Title string
	Facts       []string
}

func (p *publication) taskSheets() (sheets []taskSheet) {
	for _, task := range p.tasks {
		var forms []string
		withheld := false
		for item := range p.release.Items() {
			if item.Task != task.Name {
				continue
			}
			if form := answerInWords(task.AnswerOf(item)); !slices.Contains(forms, form) {
				forms = append(forms, form)
			}
			withheld = withheld || p.withholdsItem(item)
		}
		facts := []string{
			"Answer: " + cmp.Or(strings.Join(forms, "; or "), answerInWords(task.Answer)),
			"Settings, the default first: " + strings.Join(task.Settings, ", "),
		}
		if shown := inputsInWords(task.Inputs); shown != "" {
			facts = append(facts, "Shown by default: "+shown)
		}
		if task.Split != "" {
			facts = append(facts, "Default split: "+task.Split)
		}
		if task.Optional {
			facts = append(facts, "It is optional, and is asked only where it is named")
		}
		facts = append(facts, p.metricFacts(task)...)
		if withheld {
			facts = append(facts, p.submissionFacts(task)...)
		}
		sheets = append(sheets, taskSheet{task.Name, task.Title, facts})
	}
	return sheets
}

func (p *publication) metricFacts(task release.Task) (facts []string) {
	var public []release.Metric
	for _, published := range p.release.Tasks() {
		if published.Name == task.Name {
			public = published.Metrics
		}
	}
	for i, m := range task.Metrics {
		fact := "Metric "
		if i == 0 {
			fact = "Headline metric "
		}
		if fact += m.Key + ": " + metricInWords(m); !slices.Contains(public, m) {
			fact += ". Only the authors can compute it, since its groups are withheld"
		}
		facts = append(facts, fact)
	}
	return facts
}

func (p *publication) submissionFacts(task release.Task) []string {
	rewriter, ok := p.release.Benchmark.(release.Rewriter)
	if !ok {
		return nil
	}
	extension := rewriter.ReadableSubmission(task.Name)
	if extension == "" {
		p.note("`benchcut import` may not read the submissions to task %s, whose JSON and JSON Lines shapes are "+
			"both the recipe's own; take one of them out of the recipe.", task.Name)
		return nil
	}
	return []string{fmt.Sprintf(
		"To have withheld answers scored, send the authors the file that benchcut score PREDICTIONS %s answers%s writes",
		option.Name("submission"), extension)}
}

func answerInWords(form release.Answer) string {
	spans := "ranked spans"
	if form.Max == 1 {
		spans = "a span"
	}
	switch {
	case form.Kind == release.Letters && form.Max == 1:
		return "one option"
	case form.Kind == release.Letters && form.Max == form.Min:
		return plural.Count(form.Max, "option")
	}
	return map[release.AnswerKind]string{
		release.Letters: "one option or several", release.Rating: fmt.Sprintf("a rating from %d to %d", form.Min, form.Max),
		release.Open: "a short text", release.YesNo: "yes or no", release.Number: "a number", release.Caption: "a caption",
		release.Spans: spans, release.Grounded: "one option and " + spans,
	}[form.Kind]
}

func inputsInWords(in release.Inputs) string {
	if in == (release.Inputs{}) {
		return ""
	}
	shown := []string{"the build's stills"}
	switch {
	case in.Frames > 0:
		shown[0] = plural.Count(in.Frames, "frame")
	case in.MaxFrames > 0:
		shown[0] = fmt.Sprintf("%g frames a second, up to %d", in.FPS, in.MaxFrames)
	case in.FPS > 0:
		shown[0] = fmt.Sprintf("%g frames a second", in.FPS)
	}
	if in.Sampling != "" {
		shown = append(shown, "spaced by the rule "+string(in.Sampling))
	}
	if in.Timestamps {
		shown = append(shown, "each with its time")
	}
	if in.Audio {
		shown = append(shown, "and the sound")
	}
	return strings.Join(shown, ", ")
}

var creditsInWords = map[release.Credit]string{
	release.Exact: "exact match", release.Overlap: "recall of the gold", release.F1: "F1",
	release.RelativeAccuracy: "relative accuracy", release.Rounded: "match to two decimals",
	release.IoU: "IoU of the first span", release.IoP: "IoP of the first span", release.SetIoU: "IoU of all the spans",
	release.AveragePrecision: "average precision", release.BLEU4: "BLEU-4", release.CIDErD: "CIDEr-D",
	release.RougeL: "ROUGE-L", release.Judge: "a judge model's verdict, by the recipe's prompt",
}

func metricInWords(m release.Metric) string {
	text := cmp.Or(creditsInWords[m.Credit], string(m.Credit))
	if m.Credit == release.JudgeScore {
		text = fmt.Sprintf("a judge model's score from %d to %d, by the recipe's prompt", m.Scale[0], m.Scale[1])
	}
	if m.AtLeast != "" {
		text += " at a threshold of " + strings.ReplaceAll(string(m.AtLeast), ",", ", ")
	}
	if m.NeedsChoice {
		text += ", if the option is right too"
	}
	switch {
	case metric.IsCorpus(m):
		return text + " of all the captions together"
	case m.Pool == release.Consistency:
		return "the share of groups by " + m.By + " in which every answer is right"
	case m.Within != "":
		return fmt.Sprintf("%s; the mean over %s of the means over %s", text, m.Within, m.By)
	case m.Pool == release.GroupMean:
		return text + "; the mean over " + m.By
	}
	return text + "; the mean over items"
}

// missingSubtitles gives one of the files of subtitles that the release names and the folder lacks, or is empty.
func (p *publication) missingSubtitles() (example string) {
	n := 0
	for _, clip := range p.release.Clips {
		if len(clip.Subtitles) > 0 {
			n, example = n+1, cmp.Or(example, clip.Subtitles[0])
		}
	}
	if n > 0 {
		p.note("The files of subtitles of %s, such as %s, are not included, and the dataset card says so; "+
			"say in %s where users get them.", plural.Count(n, "clip"), example, AboutName)
	}
	return example
}
