package recipe

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

// NewPrompt takes what PromptProgram gives. words is how it shows subtitles, or 0 for the whole transcript.
func NewPrompt(program string, words release.PartKind) *Prompt {
	p := newProgram("prompt", program, release.Position{File: "the prompt's file"}, nil)
	p.column = "the prompt"
	return &Prompt{p, words}
}

var (
	placeholder  = regexp.MustCompile(`\{(?:question|options|instruction|frames|subtitles)\}`)
	placeholders = map[string]string{
		"{question}": ".question", "{options}": ".listed", "{instruction}": ".instruction",
		"{frames}": `{show: "frames"}`, "{subtitles}": `{show: "subtitles"}`,
	}
)

// PromptProgram gives the program of a user's own prompt. A file whose name ends in .jq has one, and any other has
// a text with placeholders.
func PromptProgram(path, text string) (string, error) {
	if len(text) > recipeFormat.MaxBytes {
		return "", fmt.Errorf("%s is over the limit of %d KiB for a prompt", path, recipeFormat.MaxBytes>>10)
	}
	if strings.EqualFold(filepath.Ext(path), ".jq") {
		_, err := newProgram("", text, release.Position{File: path}, nil).code()
		return text, err
	}
	if strings.Contains(text, `\(.question`) {
		return "", records.Errorf(release.Position{File: path}, ruleRecipe, "",
			"it looks like a jq program; end its name in .jq, or write {question} and {options}")
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	var parts []string
	done := 0
	for _, at := range placeholder.FindAllStringIndex(text, -1) {
		parts, done = append(parts, string(encode(text[done:at[0]])), placeholders[text[at[0]:at[1]]]), at[1]
	}
	parts = append(parts, string(encode(text[done:])))
	return guards(parts) + "[" + strings.Join(parts, ", ") + "]", nil
}

// guards make a program fail where its text leaves out what the model needs in order to answer.
func guards(parts []string) (program string) {
	for _, needed := range [][2]string{{"{question}", `.type != "caption"`}, {"{options}", `.options != []`}} {
		if !slices.Contains(parts, placeholders[needed[0]]) {
			program += fmt.Sprintf(`if %s then error("it has no %s; put that where it belongs") end | `, needed[1], needed[0])
		}
	}
	return program
}
