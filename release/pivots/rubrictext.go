package pivots

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Definition describes the scale and the dimensions for a prompt.
func (r *Rubric) Definition() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Each score is a whole number from %d to %d, and tells how one person stands to another.\n\n",
		r.Scale.Min, r.Scale.Max)
	for _, d := range r.Dimensions {
		line := fmt.Sprintf("- %s (%s): from %d, %s, to %d, %s. %s",
			d.Key, d.Name, r.Scale.Min, d.Low, r.Scale.Max, d.High, d.Definition)
		text.WriteString(strings.TrimSpace(line) + "\n")
		for score := r.Scale.Min; score <= r.Scale.Max; score++ {
			if level := d.Levels[strconv.Itoa(score)]; level != "" {
				fmt.Fprintf(&text, "  - %d: %s\n", score, level)
			}
		}
	}
	return text.String()
}

// signed shows a plus only on a scale that has a minus.
func (r *Rubric) signed(score int8) string {
	if score > 0 && r.Scale.Min < 0 {
		return fmt.Sprintf("%+d", score)
	}
	return strconv.Itoa(int(score))
}

// describe gives a score with its meaning, or with the end of the scale that it leans to.
func (r *Rubric) describe(dimension int, score int8) string {
	d := r.Dimensions[dimension]
	meaning := d.Levels[strconv.Itoa(int(score))]
	if expectedRank := 2*int(score) - r.Scale.Min - r.Scale.Max; meaning == "" && expectedRank > 0 {
		meaning = d.High
	} else if meaning == "" && expectedRank < 0 {
		meaning = d.Low
	}
	if meaning == "" {
		return r.signed(score)
	}
	return r.signed(score) + " (" + meaning + ")"
}

// questionLines are defaultQuestions for any dimensions.
func (r *Rubric) questionLines() map[string]string {
	order := "in the order " + strings.Join(r.Keys(), ", ") + "?"
	lines := maps.Clone(defaultQuestions)
	lines[askJoint] = "What are the scores from {subject} to {target}, " + order
	lines[askPairwise] = "What are the scores from {subject} to {target}, " +
		"and then those from {target} to {subject}, each " + order
	return lines
}

// templates are the files of prompts/ for a release that has a rubric and no wording of its own.
// They show the form of a reply with letters for numbers, so that no example draws a model's answer.
func (r *Rubric) templates() map[string]string {
	const (
		scene    = "The pictures and the speech come from one short scene. "
		scales   = "\n\nThe scales:\n{definition}\n"
		material = scales + "What is said:\n{transcript}\n\n{question}\n\n"
		judge    = "Judge how one person in it stands to another."
	)
	numbers := fmt.Sprintf("a whole number from %d to %d", r.Scale.Min, r.Scale.Max)
	one := "End with ###N###, where N is " + numbers + ".\n"
	row := "[" + strings.Join(slices.Repeat([]string{"N"}, len(r.Dimensions)), ",") + "]"
	each := "###, where each N is " + numbers + ".\n"
	first := r.Dimensions[0]
	example := fmt.Sprintf(" As an example, the score on %s is %d where this holds throughout: %s.",
		first.Name, r.Scale.Max, first.High)
	task1 := templateFiles[scoring]
	return map[string]string{
		definitionFile: r.Definition(),
		task1[0]:       scene + judge + material + one,
		task1[1]:       scene + judge + material + "End with ###" + row + each,
		task1[2]: scene + "Judge how each of two people in it stands to the other." + material +
			"End with ###" + row + "," + row + each,
		task1[3]: scene + "First note what you see and hear, then weigh it. " + judge + material + one,
		task1[4]: scene + judge + example + material + one,
		templateFiles[keyFrame][0]: "The first five pictures are the options A to E. Eight more show the whole scene." +
			scales + "{question}\n\nEnd with ###X###, where X is an option's letter.\n",
		templateFiles[causal][0]: "The picture is one moment of a short scene." +
			scales + "{question}\n{options}\n\nEnd with ###X,Y###, where X and Y are options' letters.\n",
	}
}
