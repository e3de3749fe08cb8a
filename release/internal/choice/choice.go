// Package choice holds what the adapters of multiple-choice benchmarks share: lettering options,
// and writing prompts.
package choice

import (
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/metric"
	"github.com/benchcut/benchcut/release"
)

// MaxOptions is how many options have a letter.
const MaxOptions = 26

// Unletter takes "A. ", "(B) ", "C: " and the like off options, so that they can be shuffled and
// lettered again. It does so only if each option has its own letter: "A. Smith" may be a name.
func Unletter(options []string) (texts []string, lettered bool) {
	for i, option := range options {
		rest, found := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(option), "("), release.Letter(i))
		if !found || rest == "" || !strings.ContainsAny(rest[:1], ".:)") {
			return options, false
		}
		texts = append(texts, strings.TrimSpace(rest[1:]))
	}
	return texts, true
}

// Options are the options that have these texts.
func Options(texts []string) []release.Option {
	options := make([]release.Option, len(texts))
	for i, text := range texts {
		options[i].Text = strings.TrimSpace(text)
	}
	return options
}

// Index is the place of the option that a letter names among count options, or -1.
func Index(letter string, count int) int {
	if len(letter) != 1 || letter[0] < 'A' || int(letter[0]-'A') >= count {
		return -1
	}
	return int(letter[0] - 'A')
}

// Listed gives an item's options a line each, after their letters or their own labels.
func Listed(item release.Item) string {
	var text strings.Builder
	for i, option := range item.Options {
		switch {
		case item.Labels == nil:
			text.WriteString(release.Letter(i) + ". ")
		case strings.Contains(item.Labels[i], " "):
			text.WriteString(item.Labels[i] + ": ")
		default:
			text.WriteString(item.Labels[i] + ". ")
		}
		text.WriteString(option.Text + "\n")
	}
	return text.String()
}

// Prompt asks one item: first what is shown, then the question, its options and how to reply.
func Prompt(item release.Item, shown []release.Part, reply string) release.Prompt {
	text := "Question: " + item.Question + "\n" + Listed(item) + "\n" + reply
	parts := slices.Concat(shown, []release.Part{{Text: text}})
	return release.Prompt{ID: item.ID, ClipID: item.ClipID, Parts: parts, Items: []release.Item{item}}
}

// PromptEach asks each item for one letter, after the same parts.
func PromptEach(items []release.Item, shown []release.Part) []release.Prompt {
	prompts := make([]release.Prompt, len(items))
	for i, item := range items {
		prompts[i] = Prompt(item, shown, metric.Form{Answer: One}.Instruction())
	}
	return prompts
}

// Frames shows a clip's context stills.
var Frames = release.Part{Kind: release.Context, Before: "Frames from the video, in order:\n", After: "\n\n"}

// Transcript shows the words that are spoken in a clip.
var Transcript = release.Part{Kind: release.Transcript, Before: "What is said in the video:\n", After: "\n\n"}

// One is the answer to a question with one right option.
var One = release.Answer{Kind: release.Letters, Min: 1, Max: 1}

// Accuracy is the share of right answers.
var Accuracy = release.Metric{Key: "accuracy", Credit: release.Exact, Pool: release.Mean}
