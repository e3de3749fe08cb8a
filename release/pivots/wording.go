package pivots

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcut/benchcut/internal/format/records"
	"github.com/benchcut/benchcut/release"
)

const (
	promptsFolder  = "prompts/"
	definitionFile = "pivots_definition.md"
	questionsFile  = "questions.json"
)

// A template is a text cut at its placeholders: odd pieces are their names, without braces.
type template []string

var placeholder = regexp.MustCompile(`\{[A-Za-z_][A-Za-z0-9_]*\}`)

func parseTemplate(text string) (t template) {
	from := 0
	for _, at := range placeholder.FindAllStringIndex(text, -1) {
		t = append(t, text[from:at[0]], text[at[0]+1:at[1]-1])
		from = at[1]
	}
	return append(t, text[from:])
}

// The keys of questions.json.
const (
	askScore    = "task1"
	askJoint    = "task1_joint"
	askPairwise = "task1_pairwise"
	askFrame    = "task2"
	askCues     = "task3"
)

// defaultQuestions are the question lines, which the published release does not hold.
var defaultQuestions = map[string]string{
	askScore: "What is the score on dimension {dimension} ({dimension_name}) from {subject} to {target}?",
	askJoint: "What are the six scores from {subject} to {target}, in the order P, I, V, O, T, S?",
	askPairwise: "What are the six scores from {subject} to {target}, " +
		"and then the six from {target} to {subject}, each in the order P, I, V, O, T, S?",
	askFrame: "Which of the five images best supports the score " +
		"on dimension {dimension} ({dimension_name}) from {subject} to {target}?",
	askCues: "Which two visual cues in the image best support the score " +
		"on dimension {dimension} ({dimension_name}) from {subject} to {target}? " +
		"Choose exactly two options, and give both letters with a comma between them.",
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

// questionPlaceholders lists what a question line can hold. Task 1's may not hold their own answer.
func questionPlaceholders(key string) []string {
	all := []string{"subject", "target", "dimension", "dimension_name", "score"}
	switch key {
	case askJoint, askPairwise:
		return all[:2]
	case askScore:
		return all[:4]
	}
	return all
}

func (r *reader) readPrompts() {
	r.texts = map[string]string{}
	wordings := defaultQuestions
	if r.ownRubric {
		r.texts, wordings = r.rubric.templates(), r.rubric.questionLines()
	}
	for _, name := range append(slices.Concat(templateFiles[:]...), definitionFile) {
		if file := r.file(promptsFolder + name); r.have(file) {
			if text, err := file.Text(); r.ok(err) {
				r.texts[name] = text
			}
		}
	}
	r.questions = map[string]template{}
	for key, text := range wordings {
		r.questions[key] = parseTemplate(text)
	}
	file := r.file(promptsFolder + questionsFile)
	if !r.have(file) {
		return
	}
	whole, err := file.JSON()
	if !r.ok(err) {
		return
	}
	for member, err := range whole.Elements() {
		var text string
		if r.ok(err) && r.ok(member.Decode(&text)) {
			r.overrideQuestion(member.Pos, member.Key, text)
		}
	}
}

func (r *reader) overrideQuestion(pos release.Position, key, text string) {
	if r.questions[key] == nil {
		r.bad(pos, "", "found the key %s, expected one of %s",
			records.Quote(key), strings.Join(slices.Sorted(maps.Keys(defaultQuestions)), ", "))
		return
	}
	t := parseTemplate(text)
	for i := 1; i < len(t); i += 2 {
		if known := questionPlaceholders(key); !slices.Contains(known, t[i]) {
			r.warnings = append(r.warnings, unknownPlaceholder(pos, key, t[i], known))
			t[i] = "{" + t[i] + "}"
		}
	}
	r.questions[key] = t
}

func unknownPlaceholder(pos release.Position, field, name string, known []string) release.Finding {
	return pos.Warnf("unknown-placeholder", field,
		"found {%.80s}, which would reach the model unfilled; expected one of {%s}", name, strings.Join(known, "}, {"))
}

// fillQuestion fills in a question line.
func (b *benchmark) fillQuestion(t template, q question) string {
	var line strings.Builder
	line.Grow(160)
	for i, piece := range t {
		if i%2 == 1 {
			switch piece {
			case "subject":
				piece = q.subject
			case "target":
				piece = q.target
			case "dimension":
				piece = b.rubric.key(q.dimension)
			case "dimension_name":
				piece = b.rubric.Dimensions[q.dimension].Name
			case "score":
				if piece = "unknown"; q.score != nil {
					piece = b.rubric.signed(*q.score)
				}
			}
		}
		line.WriteString(piece)
	}
	return line.String()
}
